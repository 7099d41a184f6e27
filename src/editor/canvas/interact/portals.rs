//! Makes, names, follows and removes portals.

use super::menu::{Items, list};
use crate::base::{Name, Problem};
use crate::document::{Input, Node, Wire};
use crate::edit::{self, Editing};
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::{InputId, PortalGeometry};
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::title::title;
use crate::editor::canvas::tools::palette::{Palette, PaletteMode};
use crate::editor::canvas::tools::typing::RenameTarget;
use crate::editor::canvas::tools::wire_drag::WireEnd;
use crate::library::Type;
use egui::{Pos2, Ui};
use std::cell::LazyCell;

impl Canvas {
    /// Makes a portal of the wire or output under the pointer, or else of the selected node's first wired output.
    /// One that is a portal becomes a wire again.
    pub(super) fn toggle_portal(&mut self, editing: &mut Editing) {
        let hit = self.pointer.map_or(Hit::Nothing, |pointer| self.hit(pointer));
        if let Some((node, row)) = self.geometry.portal_end_at(hit) {
            let InputId { node, port } = self.geometry.input(node, row);
            return editing.set_portal(&node, &port, false);
        }
        let (node, output) = match (hit, self.selected_output()) {
            (Hit::Wire(node, row), _) => return self.make_portal_of_wire(editing, &self.geometry.input(node, row)),
            (Hit::Output(node, output) | Hit::PortalStart(node, output), _) | (_, Some((node, output))) => {
                (node, output)
            }
            _ => return self.tell(Problem::error("point at a wire or an output, or select a node")),
        };
        let from = self.geometry.wire(node, output);
        if self.geometry.portal_out_of(node, output).is_some() {
            editing.close_portal(&from);
        } else {
            self.make_portal_of_output(editing, &from);
        }
    }

    /// The only selected node, and the output that has a portal or would best get one.
    fn selected_output(&self) -> Option<(usize, usize)> {
        let node = self.only_selected()?;
        let outputs = self.geometry.nodes[node].outputs.iter().enumerate().filter(|(_, port)| port.ty != Type::Zone);
        let (output, _) = outputs.min_by_key(|(_, port)| (port.portal.is_none(), !port.is_wired))?;
        Some((node, output))
    }

    pub(super) fn make_portal_of_selection(&mut self, editing: &mut Editing) {
        match self.selected_output() {
            Some((node, output)) => self.make_portal_of_output(editing, &self.geometry.wire(node, output)),
            None => self.tell(Problem::error("select the node whose value the portal should carry")),
        }
    }

    /// Asks for a name, unless the wire's output has a portal already.
    pub(super) fn make_portal_of_wire(&mut self, editing: &mut Editing, input: &InputId) {
        let Some((node, row)) = self.geometry.row_of(input) else { return };
        let Some(Input::Wire(from)) = self.geometry.written(editing.graph(), node, row).cloned() else { return };
        editing.set_portal(&input.node, &input.port, true);
        if self.portal_from(&from).is_none() {
            self.start_naming_portal(editing, &from, self.geometry.nodes[node].input_port(row));
        }
    }

    pub(super) fn make_portal_of_output(&mut self, editing: &mut Editing, from: &Wire) {
        editing.open_portal(from);
        if let Some(port) = WireEnd::Output(from.clone()).position(&self.geometry) {
            self.start_naming_portal(editing, from, port);
        }
    }

    fn portal_from(&self, from: &Wire) -> Option<&PortalGeometry> {
        let (node, output) = self.geometry.output_of(from)?;
        self.geometry.portal_out_of(node, output)
    }

    fn start_naming_portal(&mut self, editing: &mut Editing, from: &Wire, port: Pos2) {
        if let Some(name) = editing.portal_name(from) {
            self.start_renaming(editing, RenameTarget::Portal { from: from.clone(), port }, &name);
        }
    }

    /// Goes to the other end of the portal here, and gives whether there is one.
    pub(super) fn follow_portal(&mut self, hit: Hit) -> bool {
        let geometry = &self.geometry;
        let ends = match hit {
            Hit::Output(node, output) | Hit::PortalStart(node, output) => {
                geometry.portal_out_of(node, output).map(|portal| geometry.portal_readers(portal))
            }
            _ => geometry
                .portal_end_at(hit)
                .and_then(|(node, row)| geometry.portal_into(node, row))
                .map(|portal| [geometry.id(portal.node).clone()].into_iter().collect()),
        };
        let is_portal = ends.is_some();
        if let Some(ends) = ends.filter(|ends| !ends.is_empty()) {
            self.reveal(ends);
        }
        is_portal
    }

    /// Wires the palette's loose input to a portal. With no such input, it adds a reroute that reads the portal.
    pub(super) fn use_portal(&mut self, editing: &mut Editing, palette: &Palette, from: &Wire) {
        let input = match &palette.mode {
            PaletteMode::Connect(end) => end.clone(),
            _ => {
                let node = self.add(editing, Node::new("reroute"), palette.graph_position);
                WireEnd::Input(InputId { node, port: "x".into() })
            }
        };
        match input.connect_through(editing, &WireEnd::Output(from.clone()), true) {
            Ok(()) if matches!(palette.mode, PaletteMode::Add) => self.make_way(editing),
            Ok(()) => {}
            Err(problem) => self.tell(problem),
        }
    }

    /// The portals that an input could read and does not, with their sources.
    pub(super) fn suitable_portals(
        &self,
        editing: &Editing,
        input: &InputId,
        written: Option<&Input>,
    ) -> Vec<(Name, Wire)> {
        // Finding it reads the whole graph, in each frame of the menu.
        let onward = LazyCell::new(|| edit::downstream(editing.graph(), [input.node.clone()]));
        let named = |portal: &PortalGeometry| (portal.name.clone(), self.geometry.wire(portal.node, portal.output));
        let suits = |(_, from): &(Name, Wire)| {
            !onward.contains(&from.node)
                && editing.fits(from, &input.node, &input.port).is_ok()
                && written != Some(&Input::Wire(from.clone()))
        };
        self.geometry.portals.iter().map(named).filter(suits).collect()
    }

    /// What the menu of an input offers for its wire.
    pub(super) fn portal_end_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, input: &InputId) {
        let Some((node, row)) = self.geometry.row_of(input) else { return };
        let Some(portal) = self.geometry.portal_into(node, row) else {
            if self.geometry.nodes[node].inputs[row].is_wired && items.clicked(ui, "Make Portal") {
                self.make_portal_of_wire(editing, input);
            }
            return;
        };
        let from = self.geometry.wire(portal.node, portal.output);
        if items.clicked(ui, "Go to Source") {
            self.reveal([from.node.clone()]);
        }
        if items.clicked(ui, "Rename Portal") {
            self.start_naming_portal(editing, &from, self.geometry.nodes[node].input_port(row));
        }
        if items.clicked(ui, "Show as a Wire") {
            editing.set_portal(&input.node, &input.port, false);
        }
    }

    /// The menu of an output.
    pub(super) fn output_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, from: &Wire) {
        let Some((node, output)) = self.geometry.output_of(from) else { return items.close() };
        if self.geometry.nodes[node].outputs[output].ty.is_number() && items.clicked(ui, "Show Alone") {
            self.toggle_solo(node, Some(output));
        }
        let Some(portal) = self.geometry.portal_out_of(node, output) else {
            if items.clicked(ui, "Make Portal") {
                self.make_portal_of_output(editing, from);
            }
            return;
        };
        let uses: Vec<_> = portal.wires.iter().map(|&wire| self.geometry.wires[wire]).collect();
        if items.clicked(ui, "Rename Portal") {
            self.start_naming_portal(editing, from, self.geometry.nodes[node].output_port(output));
        }
        if items.clicked(ui, if uses.is_empty() { "Remove Portal" } else { "Show as Wires" }) {
            editing.close_portal(from);
        }
        if uses.is_empty() {
            return;
        }
        list(ui, |ui| {
            for wire in uses {
                let InputId { node: id, port } = self.geometry.input(wire.to, wire.row);
                let Some(reader) = editing.graph().nodes.get(&id) else { continue };
                let reader = title(&id, reader, &self.geometry.nodes[wire.to].metrics.signature);
                if items.clicked(ui, &format!("Go to “{reader}”, {port}")) {
                    self.reveal([id]);
                }
            }
        });
    }
}
