//! Carries out commands and drops.

use crate::base::Problem;
use crate::document::{Input, Node};
use crate::edit::{self, Alignment, Editing, Ids, layout};
use crate::editor::canvas::api::{CanvasRequest, ParamDrag};
use crate::editor::canvas::command::CanvasCommand;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::{InputId, to_glam};
use crate::editor::canvas::geometry::view::ZOOM_STEP;
use crate::editor::canvas::state::{Canvas, DeferredAction};
use crate::editor::canvas::tools::catalog;
use crate::editor::canvas::tools::gesture::MoveEnd;
use crate::editor::canvas::tools::palette::PaletteMode;
use crate::editor::canvas::tools::typing::TextTarget;
use crate::library::Type;
use egui::{Context, DragAndDrop, Ui, Vec2, ViewportCommand, vec2};

impl Canvas {
    pub(super) fn run_deferred(&mut self, context: &Context, editing: &mut Editing, action: DeferredAction) {
        match action {
            DeferredAction::Command(command) if self.is_enabled(command) => self.perform(context, editing, command),
            DeferredAction::Command(_) => {}
            DeferredAction::Reveal => {
                // A problem or a line of code may name a node that has gone since.
                self.selection.retain(|id| self.geometry.nodes.contains_key(id));
                self.view.reveal(self.geometry.bounds_of(&self.selection));
            }
            DeferredAction::Follow => self.view.follow(self.geometry.bounds_of(&self.selection).expand(8.0)),
            DeferredAction::DropImage(file, purpose) => match catalog::node_for_image(editing, &file, purpose) {
                Ok(node) => {
                    self.add_nearby(editing, node, self.view.to_graph(self.insertion_point()));
                }
                Err(problem) => self.tell(problem),
            },
        }
        self.end_step_unless_typing(editing);
    }

    fn perform(&mut self, context: &Context, editing: &mut Editing, command: CanvasCommand) {
        use CanvasCommand::*;
        let geometry = &self.geometry;
        let selection = &self.selection;
        let insertion_point = self.view.to_graph(self.insertion_point());
        match command {
            Copy | Cut => {
                context.copy_text(editing.copy(selection, |id| geometry.position(id)));
                if command == Cut {
                    self.remove_selection(editing, Editing::remove);
                }
            }
            Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Duplicate => self.duplicate(editing),
            Delete => self.remove_selection(editing, Editing::remove),
            Dissolve => self.remove_selection(editing, Editing::dissolve),
            SelectAll => self.selection = geometry.nodes.keys().cloned().collect(),
            SelectUpstream => self.selection = edit::upstream(editing.graph(), selection.iter().cloned()),
            SelectDownstream => self.selection = edit::downstream(editing.graph(), selection.iter().cloned()),
            Find => self.open_palette(editing, self.view.rect.center_top() + vec2(-150.0, 20.0), PaletteMode::Find),
            AddNode => {
                let mode = match self.pointer.map(|pointer| self.hit(pointer)) {
                    Some(Hit::Wire(node, row)) => PaletteMode::Splice(geometry.input(node, row)),
                    _ => PaletteMode::Add,
                };
                self.open_palette(editing, self.insertion_point(), mode);
            }
            Note => {
                let note = self.add_nearby(editing, Node::new("note"), insertion_point);
                self.start_text(editing, TextTarget::Note(note));
            }
            Rename => {
                if let Some(node) = self.only_selected() {
                    self.start_typing_on(editing, node);
                } else if let Some(frame) = self.selected_frame() {
                    self.start_text(editing, TextTarget::FrameTitle(frame.clone()));
                }
            }
            Mute => {
                let is_any_unmuted = selection.iter().any(|id| !editing.graph().nodes[id].muted);
                edit::set_muted(editing.document, selection, is_any_unmuted);
            }
            Solo => match self.only_selected() {
                Some(node) => self.toggle_solo(node, None),
                None => self.solo = None,
            },
            Portal => self.toggle_portal(editing),
            FollowPortal => {
                if let Some(node) = self.only_selected() {
                    self.reveal(self.geometry.other_portal_ends(node));
                }
            }
            Frame => {
                let frame = edit::add_frame(editing.document, "Frame", selection);
                self.start_text(editing, TextTarget::FrameTitle(frame));
            }
            Unframe => edit::leave_frames(editing.document, selection),
            MakeSubgraph => self.make_subgraph(editing),
            Enter => {
                if let Some(subgraph) = self.selected_subgraph() {
                    self.requests.push(CanvasRequest::Enter(subgraph.clone()));
                }
            }
            BakeTexture => self.requests.extend(selection.iter().next().cloned().map(CanvasRequest::BakeTexture)),
            BakeFlipbook => {
                let selected = self.only_selected().map(|node| geometry.id(node).clone());
                self.requests.push(CanvasRequest::BakeFlipbook(selected));
            }
            Grab => self.gesture = self.start_move(editing, insertion_point, MoveEnd::Click),
            Tidy => self.tidy(editing),
            AlignLeft => self.align(editing, Alignment::Left),
            AlignRight => self.align(editing, Alignment::Right),
            AlignTop => self.align(editing, Alignment::Top),
            AlignBottom => self.align(editing, Alignment::Bottom),
            SpreadAcross => self.align(editing, Alignment::SpreadAcross),
            SpreadDown => self.align(editing, Alignment::SpreadDown),
            FrameSelection if !selection.is_empty() => self.view.frame(geometry.bounds_of(selection)),
            FrameAll | FrameSelection => self.view.frame(geometry.bounds()),
            ZoomIn | ZoomOut => {
                let factor = ZOOM_STEP.powi(if command == ZoomIn { 2 } else { -2 });
                self.view.zoom_about(self.pointer.unwrap_or(self.view.rect.center()), factor, geometry.bounds());
            }
            Minimap => self.hides_minimap = !self.hides_minimap,
            Heat => self.shows_costs = !self.shows_costs,
        }
    }

    /// The copies go to the pointer if it is over no node, or else under the originals.
    fn duplicate(&mut self, editing: &mut Editing) {
        let bounds = self.geometry.bounds_of(&self.selection);
        let corner = match self.pointer.filter(|&pointer| self.hit(pointer).node().is_none()) {
            Some(pointer) => self.view.to_graph(pointer),
            None => bounds.left_bottom() + Vec2::DOWN * if self.selection.len() == 1 { 24.0 } else { 96.0 },
        };
        let copies = editing.duplicate(&self.selection, |id| self.geometry.position(id), to_glam(corner - bounds.min));
        self.select_new(editing, copies);
    }

    /// A graph with neither an output nor a result gives nothing, so the last of them stays.
    fn remove_selection<'a>(&mut self, editing: &mut Editing<'a>, remove: fn(&mut Editing<'a>, &Ids)) {
        let mut ids = self.selection.clone();
        let sinks = editing.graph().nodes.iter().filter(|(_, node)| edit::is_sink(node));
        let sinks: Vec<_> = sinks.map(|(id, _)| id).collect();
        if let Some(&first) = sinks.first()
            && sinks.iter().all(|sink| ids.contains(*sink))
        {
            ids.remove(first);
            if ids.is_empty() {
                self.tell(Problem::error("a graph needs its output, so that node stays"));
            }
        }
        remove(editing, &ids);
    }

    fn align(&self, editing: &mut Editing, alignment: Alignment) {
        self.geometry.pin_before_moving(editing, self.selection.iter());
        let nodes = self.selection.iter().map(|id| (id.clone(), self.geometry.nodes[id].bounds())).collect();
        edit::align(editing.document, nodes, alignment);
    }

    /// Lays out the selection where it is, or else the whole graph.
    fn tidy(&mut self, editing: &mut Editing) {
        let is_all = self.selection.len() < 2;
        let fresh = layout::tidy_only(editing.source(), |id| is_all || self.selection.contains(id));
        let mut offset = glam::Vec2::ZERO;
        if is_all {
            self.run(CanvasCommand::FrameAll);
        } else {
            let least = fresh.values().map(|&corner| glam::Vec2::from(corner)).reduce(glam::Vec2::min);
            offset = to_glam(self.geometry.bounds_of(&self.selection).min) - least.unwrap_or_default();
        }
        self.geometry.pin_before_moving(editing, fresh.keys());
        edit::place(editing.document, fresh.into_iter().map(|(id, corner)| (id, glam::Vec2::from(corner) + offset)));
    }

    /// A parameter dropped on an input feeds it, and one dropped on the canvas gets a node.
    pub(super) fn take_dropped_param(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(pointer) = self.pointer.filter(|_| ui.input(|input| input.pointer.any_released())) else { return };
        let Some(dragged) = DragAndDrop::payload::<ParamDrag>(ui.ctx()) else { return };
        let ParamDrag(name) = &*dragged;
        let Some(ty) = editing.graph().params.get(name).map(|param| Type::of(&param.value)) else { return };
        match self.hit(pointer) {
            Hit::Input(index, row) | Hit::Row(index, row) if row < self.geometry.nodes[index].inputs.len() => {
                let InputId { node, port } = self.geometry.input(index, row);
                if self.geometry.nodes[index].metrics.port(row).ty.accepts(ty) {
                    editing.set_input(&node, &port, Input::Param(name.clone()));
                } else {
                    self.tell(Problem::error(format!("`{port}` does not take a {}", ty.name())));
                }
            }
            _ => {
                self.add_nearby(editing, catalog::node_for_param(name, ty), self.view.to_graph(pointer));
            }
        }
        editing.document.end_step();
    }
}
