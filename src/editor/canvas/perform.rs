//! Carries out commands, keys and drops.

use super::board::{to_egui, to_glam};
use super::hit::Hit;
use super::palette::Purpose;
use super::typing::TextTarget;
use super::view::ZOOM_STEP;
use super::{Canvas, CanvasCommand, CanvasRequest, Errand, ParamDrag, catalog};
use crate::base::{Location, Name, Problem};
use crate::document::{Input, Node};
use crate::edit::{self, Alignment, Editing, Ids, layout};
use crate::library::{Body, Type};
use egui::{Context, DragAndDrop, Event, Key, Modifiers, Pos2, Ui, Vec2, ViewportCommand};

/// How far an arrow key moves the selection.
const NUDGE: f32 = 8.0;

impl Canvas {
    pub(super) fn take_keys(&mut self, ui: &Ui, editing: &mut Editing) {
        if self.is_busy() || ui.ctx().wants_keyboard_input() || ui.memory(|memory| memory.any_popup_open()) {
            return;
        }
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        let mut follows_shortcut = false;
        events.retain(|event| {
            // A shortcut's own letter is not typed, but in a slow frame the letters after it are meant for the palette.
            let is_own_letter = std::mem::take(&mut follows_shortcut) && matches!(event, Event::Text(_));
            let opens_palette =
                matches!(self.errands.last(), Some(Errand::Command(CanvasCommand::AddNode | CanvasCommand::Find)));
            follows_shortcut = !opens_palette && self.take_event(editing, event);
            self.view.is_untouched &= !follows_shortcut;
            !follows_shortcut && !is_own_letter
        });
        ui.input_mut(|input| input.events = events);
    }

    fn take_event(&mut self, editing: &mut Editing, event: &Event) -> bool {
        let arrows = [
            (Key::ArrowLeft, Vec2::LEFT),
            (Key::ArrowRight, Vec2::RIGHT),
            (Key::ArrowUp, Vec2::UP),
            (Key::ArrowDown, Vec2::DOWN),
        ];
        match *event {
            Event::Copy if !self.selection.is_empty() => self.run(CanvasCommand::Copy),
            Event::Cut => self.run(CanvasCommand::Cut),
            Event::Paste(ref text) => {
                let pasted = editing.paste(text, to_glam(self.view.board(self.spot())));
                self.select_new(editing, pasted);
            }
            Event::Key { key: Key::Escape, pressed: true, .. } if self.solo.is_some() => self.solo = None,
            Event::Key { key, modifiers, pressed: true, .. } => {
                let is_meant = |command: &&CanvasCommand| {
                    command
                        .shortcuts()
                        .iter()
                        .any(|keys| keys.logical_key == key && modifiers.matches_exact(keys.modifiers))
                };
                if let Some(&command) = CanvasCommand::ALL.iter().find(is_meant) {
                    self.run(command);
                } else if let Some((_, way)) =
                    arrows.iter().find(|arrow| arrow.0 == key && modifiers == Modifiers::NONE)
                {
                    let corners = self.selection.iter().filter_map(|id| Some((id.clone(), self.board.position(id)?)));
                    let moved = corners.map(|(id, corner)| (id, corner + to_glam(*way * NUDGE))).collect();
                    self.place(editing, moved);
                } else {
                    return false;
                }
            }
            _ => return false,
        }
        editing.document.end_step();
        true
    }

    /// Where on the screen new things go: at the pointer, or else near the middle.
    fn spot(&self) -> Pos2 {
        self.pointer.unwrap_or(self.view.rect.lerp_inside(Vec2::splat(0.35)))
    }

    fn place(&self, editing: &mut Editing, corners: Vec<(Name, glam::Vec2)>) {
        self.board.pin_before_moving(editing, corners.iter().map(|(id, _)| id));
        edit::place(editing.document, corners);
    }

    /// Adds and selects a node, as near to `corner` as there is room.
    fn add_nearby(&mut self, editing: &mut Editing, node: Node, corner: glam::Vec2) -> Name {
        let id = self.add(editing, node, corner);
        self.make_way(editing);
        id
    }

    /// Keeps the selection, which is new, from covering other nodes.
    pub(super) fn make_way(&self, editing: &mut Editing) {
        let others = self.board.nodes.iter().filter(|(id, _)| !self.selection.contains(*id));
        editing.make_way(&self.selection, others.map(|(id, node)| (id.clone(), node.block())).collect());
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

    /// Adds and selects a node. One that lands in a frame joins it.
    pub(super) fn add(&mut self, editing: &mut Editing, node: Node, corner: glam::Vec2) -> Name {
        let ids = editing.add(node, corner);
        self.selection = ids.iter().cloned().collect();
        self.errands.push(Errand::Follow);
        if let Some(frame) = self.board.frames.iter().rfind(|frame| frame.rect.contains(to_egui(corner).to_pos2())) {
            edit::join_frame(editing.document, &frame.id, &self.selection);
        }
        ids[0].clone()
    }

    fn select_new(&mut self, editing: &mut Editing, new: Result<Ids, Problem>) {
        match new {
            Ok(ids) if ids.is_empty() => {}
            Ok(ids) => {
                self.selection = ids;
                self.errands.push(Errand::Follow);
                self.make_way(editing);
            }
            Err(problem) => self.tell(problem),
        }
    }

    fn only_selected(&self) -> Option<usize> {
        self.selection
            .iter()
            .next()
            .filter(|_| self.selection.len() == 1)
            .and_then(|id| self.board.nodes.get_index_of(id))
    }

    /// The frame whose nodes are exactly the selection.
    pub(super) fn selected_frame(&self) -> Option<&Name> {
        let is_selected = |&node: &usize| self.selection.contains(self.board.id(node));
        let same_size = self.board.frames.iter().filter(|frame| frame.members.len() == self.selection.len());
        same_size.into_iter().find(|frame| frame.members.iter().all(is_selected)).map(|frame| &frame.id)
    }

    pub(super) fn selected_subgraph(&self) -> Option<&Location> {
        if let Body::Subgraph(file) = &self.board.nodes[self.only_selected()?].shape.signature.body {
            Some(file)
        } else {
            None
        }
    }

    pub(super) fn toggle_solo(&mut self, node: usize, output: Option<usize>) {
        let outputs = &self.board.nodes[node].outputs;
        let output = output.or_else(|| outputs.iter().position(|socket| socket.ty.is_number()));
        let wire = output.filter(|&output| outputs[output].ty.is_number()).map(|output| self.board.wire(node, output));
        self.solo = wire.filter(|wire| self.solo.as_ref() != Some(wire));
    }

    pub(super) fn run_errand(&mut self, context: &Context, editing: &mut Editing, errand: Errand) {
        match errand {
            Errand::Command(command) if self.is_enabled(command) => self.perform(context, editing, command),
            Errand::Command(_) => {}
            Errand::Reveal => self.view.reveal(self.board.bounds_of(&self.selection)),
            Errand::Follow => self.view.follow(self.board.bounds_of(&self.selection).expand(8.0)),
            Errand::Drop(file) => match catalog::node_for_file(editing, &file) {
                Ok(node) => drop(self.add_nearby(editing, node, to_glam(self.view.board(self.spot())))),
                Err(problem) => self.tell(problem),
            },
        }
        // A new note or frame is one step with the words typed into it.
        if self.typing.is_none() {
            editing.document.end_step();
        }
    }

    fn perform(&mut self, context: &Context, editing: &mut Editing, command: CanvasCommand) {
        use CanvasCommand::*;
        let (board, selection) = (&self.board, &self.selection);
        match command {
            Copy | Cut => {
                context.copy_text(editing.copy(selection, |id| board.position(id)));
                if command == Cut {
                    self.remove_selection(editing, Editing::remove);
                }
            }
            Paste => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Duplicate => {
                let bounds = board.bounds_of(selection);
                let bare = self.pointer.filter(|&pointer| self.hit(pointer).node().is_none());
                let below = bounds.left_bottom() + Vec2::DOWN * if selection.len() == 1 { 24.0 } else { 96.0 };
                let offset = to_glam(bare.map_or(below, |pointer| self.view.board(pointer)) - bounds.min);
                let copies = editing.duplicate(selection, |id| board.position(id), offset);
                self.select_new(editing, copies);
            }
            Delete => self.remove_selection(editing, Editing::remove),
            Dissolve => self.remove_selection(editing, Editing::dissolve),
            SelectAll => self.selection = board.nodes.keys().cloned().collect(),
            SelectUpstream => self.selection = edit::upstream(editing.graph(), selection.iter().cloned()),
            SelectDownstream => self.selection = edit::downstream(editing.graph(), selection.iter().cloned()),
            Find => self.open_palette(editing, self.view.rect.center_top() + Vec2::new(-150.0, 20.0), Purpose::Find),
            AddNode => {
                let wire = self.pointer.and_then(|pointer| match self.hit(pointer) {
                    Hit::Wire(node, row) => Some(board.input(node, row)),
                    _ => None,
                });
                self.open_palette(
                    editing,
                    self.spot(),
                    wire.map_or(Purpose::Add, |(id, port)| Purpose::Splice(id, port)),
                );
            }
            Note => {
                let note = self.add_nearby(editing, Node::new("note"), to_glam(self.view.board(self.spot())));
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
                let is_any_live = selection.iter().any(|id| !editing.graph().nodes[id].muted);
                edit::set_muted(editing.document, selection, is_any_live);
            }
            Solo => match self.only_selected() {
                Some(node) => self.toggle_solo(node, None),
                None => self.solo = None,
            },
            Frame => {
                let frame = edit::add_frame(editing.document, "Frame", selection);
                self.start_text(editing, TextTarget::FrameTitle(frame));
            }
            Unframe => edit::leave_frames(editing.document, selection),
            MakeSubgraph => match editing.can_make_subgraph(selection) {
                Ok(()) => self.requests.push(CanvasRequest::MakeSubgraph),
                Err(problem) => self.tell(problem),
            },
            Enter => self.requests.extend(self.selected_subgraph().cloned().map(CanvasRequest::Enter)),
            Grab => self.gesture = self.start_move(editing, self.view.board(self.spot()), true),
            Tidy => self.tidy(editing),
            AlignLeft => self.align(editing, Alignment::Left),
            AlignRight => self.align(editing, Alignment::Right),
            AlignTop => self.align(editing, Alignment::Top),
            AlignBottom => self.align(editing, Alignment::Bottom),
            SpreadAcross => self.align(editing, Alignment::SpreadAcross),
            SpreadDown => self.align(editing, Alignment::SpreadDown),
            FrameSelection if !selection.is_empty() => self.view.frame(board.bounds_of(selection)),
            FrameAll | FrameSelection => self.view.frame(board.bounds),
            ZoomIn | ZoomOut => {
                let factor = ZOOM_STEP.powi(if command == ZoomIn { 2 } else { -2 });
                self.view.zoom_about(self.pointer.unwrap_or(self.view.rect.center()), factor, board.bounds);
            }
            Minimap => self.hides_minimap ^= true,
            Heat => self.shows_heat ^= true,
        }
    }

    /// A graph with neither an output nor a result gives nothing, so the last of them stays.
    fn remove_selection<'a>(&mut self, editing: &mut Editing<'a>, remove: fn(&mut Editing<'a>, &Ids)) {
        let ends = editing.graph().nodes.iter().filter(|(_, node)| matches!(node.op.as_str(), "output" | "result"));
        let (ends, mut ids) = (ends.map(|(id, _)| id).collect::<Vec<_>>(), self.selection.clone());
        if ends.iter().all(|end| ids.contains(*end))
            && ends.first().is_some_and(|end| ids.remove(*end))
            && ids.is_empty()
        {
            self.tell(Problem::error("a graph needs its output, so that node stays"));
        }
        remove(editing, &ids);
    }

    fn align(&self, editing: &mut Editing, alignment: Alignment) {
        self.board.pin_before_moving(editing, self.selection.iter());
        let blocks = self.selection.iter().map(|id| (id.clone(), self.board.nodes[id].block())).collect();
        edit::align(editing.document, blocks, alignment);
    }

    /// Lays out the selection where it is, or else the whole graph.
    fn tidy(&mut self, editing: &mut Editing) {
        let is_all = self.selection.len() < 2;
        let fresh = layout::tidy_only(editing.source(), |id| is_all || self.selection.contains(id));
        let least = fresh.values().map(|&corner| glam::Vec2::from(corner)).reduce(glam::Vec2::min).unwrap_or_default();
        let offset = if is_all { glam::Vec2::ZERO } else { to_glam(self.board.bounds_of(&self.selection).min) - least };
        self.place(editing, fresh.into_iter().map(|(id, corner)| (id, glam::Vec2::from(corner) + offset)).collect());
        self.errands.extend(is_all.then_some(Errand::Command(CanvasCommand::FrameAll)));
    }

    /// A parameter dropped on an input feeds it, and one dropped on the canvas gets a node.
    pub(super) fn take_dropped_param(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(pointer) = self.pointer.filter(|_| ui.input(|input| input.pointer.any_released())) else { return };
        let Some(dragged) = DragAndDrop::payload::<ParamDrag>(ui.ctx()) else { return };
        let Some(ty) = editing.graph().params.get(&dragged.0).map(|param| Type::of(&param.value)) else { return };
        match self.hit(pointer) {
            Hit::Input(node, row) | Hit::Row(node, row) if row < self.board.nodes[node].inputs.len() => {
                let (id, port) = self.board.input(node, row);
                match self.board.nodes[node].shape.port(row).ty.accepts(ty) {
                    true => editing.set_input(&id, &port, Input::Param(dragged.0.clone())),
                    false => self.tell(Problem::error(format!("`{port}` does not take a {}", ty.name()))),
                }
            }
            _ => drop(self.add_nearby(
                editing,
                catalog::node_for_param(&dragged.0, ty),
                to_glam(self.view.board(pointer)),
            )),
        }
        editing.document.end_step();
    }
}
