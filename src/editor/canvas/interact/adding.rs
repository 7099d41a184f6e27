//! Puts new nodes on the canvas, clear of the others.

use crate::base::{Name, Problem};
use crate::document::{Node, Wire};
use crate::edit::metrics::{REROUTE, WIDTH};
use crate::edit::{self, Editing, Ids};
use crate::editor::canvas::geometry::parts::{InputId, to_glam};
use crate::editor::canvas::state::{Canvas, DeferredAction};
use egui::{Pos2, vec2};

impl Canvas {
    /// Adds and selects a node. One that lands in a frame joins it.
    pub(super) fn add(&mut self, editing: &mut Editing, node: Node, corner: Pos2) -> Name {
        let ids = editing.add(node, to_glam(corner));
        self.selection = ids.iter().cloned().collect();
        self.deferred.push(DeferredAction::Follow);
        if let Some(frame) = self.geometry.frames.iter().rfind(|frame| frame.rect.contains(corner)) {
            edit::join_frame(editing.document, &frame.id, &self.selection);
        }
        ids[0].clone()
    }

    /// Adds and selects a node, as near to `corner` as there is room.
    pub(super) fn add_nearby(&mut self, editing: &mut Editing, node: Node, corner: Pos2) -> Name {
        let id = self.add(editing, node, corner);
        self.make_way(editing);
        id
    }

    pub(super) fn add_reroute(&mut self, editing: &mut Editing, input: &InputId, center: Pos2) {
        let reroute = self.add(editing, Node::new("reroute"), center - egui::Vec2::splat(REROUTE / 2.0));
        if let Err(problem) = editing.splice(&reroute, &input.node, &input.port) {
            editing.remove(&Ids::from_iter([reroute]));
            self.tell(problem);
        }
    }

    /// Puts a Split into the wire that ends at this input, which then gets one of its components.
    pub(super) fn take_component(&mut self, editing: &mut Editing, input: &InputId, component: &str) {
        let Some((node, row)) = self.geometry.row_of(input) else { return };
        let corner = self.geometry.nodes[node].input_port(row) - vec2(1.3 * WIDTH, 0.0);
        let split = self.add(editing, Node::new("split"), corner);
        let onward = Wire { node: split.clone(), port: Some(component.into()) };
        let spliced = editing.splice(&split, &input.node, &input.port);
        match spliced.and_then(|()| editing.connect(onward, &input.node, &input.port)) {
            Ok(()) => self.make_room(editing, &split),
            Err(problem) => {
                editing.remove(&Ids::from_iter([split]));
                self.tell(problem);
            }
        }
    }

    /// Selects what was pasted or duplicated, and moves it clear.
    pub(super) fn select_new(&mut self, editing: &mut Editing, new: Result<Ids, Problem>) {
        match new {
            Ok(ids) if ids.is_empty() => {}
            Ok(ids) => {
                self.selection = ids;
                self.deferred.push(DeferredAction::Follow);
                self.make_way(editing);
            }
            Err(problem) => self.tell(problem),
        }
    }

    /// Keeps the selection, which is new, from covering other nodes.
    pub(super) fn make_way(&self, editing: &mut Editing) {
        let others = self.geometry.nodes.iter().filter(|(id, _)| !self.selection.contains(*id));
        editing.make_way(&self.selection, others.map(|(id, node)| (id.clone(), node.bounds())).collect());
    }

    /// Fits the selected node into the wire that it was put in. Among automatic positions, only it moves.
    pub(super) fn make_room(&self, editing: &mut Editing, id: &Name) {
        let graph = editing.graph();
        if graph.nodes.keys().all(|id| graph.layout.contains_key(id)) {
            editing.make_room(id);
        } else {
            self.make_way(editing);
        }
    }
}
