//! What pressing, dragging and letting go does. One gesture is one undo step.

use crate::document::{Edit, Input};
use crate::edit::{self, Editing, Ids};
use crate::editor::canvas::command::CanvasCommand;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::{InputId, Region};
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::tools::gesture::{Gesture, Move, MoveEnd, press};
use crate::editor::canvas::tools::palette::PaletteMode;
use crate::editor::canvas::tools::pending_edit::PendingEdit;
use crate::editor::canvas::tools::typing::TextTarget;
use crate::editor::canvas::tools::wire_drag::{WireDrag, WireEnd};
use crate::library::Body;
use egui::{CursorIcon, Event, Id, Key, Modifiers, PointerButton, Pos2, Rect, Ui, Vec2};

/// How far the pointer moves before a press becomes a drag, in points.
const DRAG_THRESHOLD: f32 = 4.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
/// Holding Ctrl snaps a moved node to this.
const SNAP: f32 = 24.0;

impl Canvas {
    /// `is_over_control` leaves the primary button to the control under the pointer.
    pub(super) fn begin_gesture(&mut self, ui: &Ui, is_over_control: bool) {
        let Some((at, button)) = press(ui) else { return };
        let is_on_top = ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        if !is_on_top || !self.view.rect.shrink(2.0).contains(at) {
            return;
        }
        self.view.is_untouched = false;
        if !matches!(self.gesture, Gesture::None) || is_over_control && button == PointerButton::Primary {
            return;
        }
        let time = ui.input(|input| input.time);
        let is_near = |other: Pos2| other.distance(at) < DRAG_THRESHOLD;
        let follows_press =
            self.last_press.is_some_and(|(then, there)| time - then < DOUBLE_CLICK_SECONDS && is_near(there));
        // A slow frame can hold both presses.
        let is_press_here =
            |event: &&Event| matches!(event, Event::PointerButton { pos, pressed: true, .. } if is_near(*pos));
        let is_double = follows_press || ui.input(|input| input.events.iter().filter(is_press_here).count() > 1);
        self.last_press = (button == PointerButton::Primary && !is_double).then_some((time, at));
        self.gesture = Gesture::Press { at, button, modifiers: ui.input(|input| input.modifiers), is_double };
        ui.ctx().request_repaint();
    }

    pub(super) fn continue_gesture(&mut self, ui: &Ui, editing: &mut Editing) {
        let mut gesture = std::mem::take(&mut self.gesture);
        if matches!(gesture, Gesture::None) {
            return;
        }
        let needs_button = !matches!(gesture, Gesture::Move(Move { ends_on: MoveEnd::Click, .. }));
        let is_released = ui.input(|input| needs_button && !input.pointer.any_down() || input.pointer.any_released());
        let is_cancelled = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        // A second press in the same frame has already moved the pointer on.
        let pointer = ui.input(|input| {
            let release = input.events.iter().find_map(|event| match *event {
                Event::PointerButton { pos, pressed: false, .. } => Some(pos),
                _ => None,
            });
            release.or(input.pointer.latest_pos())
        });
        let Some(pointer) = pointer.filter(|_| !is_cancelled) else {
            if is_released || is_cancelled {
                self.cancel(editing, gesture);
            } else {
                self.gesture = gesture;
            }
            return;
        };
        if let Gesture::Press { at, button, modifiers, .. } = gesture
            && at.distance(pointer) > DRAG_THRESHOLD
        {
            gesture = self.start_drag(editing, at, button, modifiers);
        }
        self.drag(ui, editing, &mut gesture, pointer);
        if is_released {
            self.release(editing, gesture, pointer);
        } else {
            self.gesture = gesture;
        }
    }

    fn release(&mut self, editing: &mut Editing, gesture: Gesture, pointer: Pos2) {
        self.pending = None;
        match gesture {
            Gesture::Press { at, button: PointerButton::Secondary, .. } => self.open_menu(editing, at),
            Gesture::Press { at, button: PointerButton::Primary, is_double: true, .. } => {
                self.double_click(editing, at)
            }
            Gesture::Press { at, button: PointerButton::Primary, modifiers, .. } => self.click(editing, at, modifiers),
            Gesture::Move(moving) => self.drop_nodes(editing, moving),
            Gesture::Wire(drag) => self.drop_wire(editing, drag, pointer),
            Gesture::Cut(stroke) => {
                let around = Rect::from_points(&stroke);
                let near = self.geometry.wires.iter().filter(|wire| !wire.is_portal && wire.path.may_touch(around));
                for wire in near.filter(|wire| wire.path.is_cut_by(&stroke)) {
                    let InputId { node, port } = self.geometry.input(wire.to, wire.row);
                    editing.disconnect(&node, &port);
                }
            }
            _ => {}
        }
        self.end_step_unless_typing(editing);
    }

    /// Puts back what the gesture moved, so that it makes no step.
    fn cancel(&mut self, editing: &mut Editing, gesture: Gesture) {
        self.pending = None;
        if let Gesture::Move(Move { corners, pinned, .. }) = gesture {
            self.geometry.move_nodes(editing, corners.into_iter());
            for id in pinned {
                editing.document.apply(Edit::Position(id, None));
            }
            editing.document.end_step();
        }
    }

    fn start_drag(&mut self, editing: &mut Editing, at: Pos2, button: PointerButton, modifiers: Modifiers) -> Gesture {
        let start = self.view.to_graph(at);
        let graph = editing.graph();
        match self.hit(at) {
            _ if button == PointerButton::Secondary && modifiers.command => Gesture::Cut(vec![start]),
            _ if button != PointerButton::Primary || modifiers.alt => Gesture::Pan { last: at },
            Hit::Output(node, output) => {
                Gesture::Wire(WireDrag::new(graph, WireEnd::Output(self.geometry.wire(node, output)), None))
            }
            Hit::Input(node, row) | Hit::Wire(node, row) => {
                let is_wired = self.geometry.nodes[node].inputs.get(row).is_some_and(|port| port.is_wired);
                if is_wired && let Some(Input::Wire(wire)) = self.geometry.written(graph, node, row) {
                    let detached = self.geometry.input(node, row);
                    Gesture::Wire(WireDrag::new(graph, WireEnd::Output(wire.clone()), Some(detached)))
                } else {
                    Gesture::Wire(WireDrag::new(graph, WireEnd::at_row(&self.geometry, node, row), None))
                }
            }
            Hit::Nothing => {
                let kept = if modifiers.shift || modifiers.command { self.selection.clone() } else { Ids::default() };
                Gesture::Select { corner: start, kept }
            }
            hit @ (Hit::Node(_) | Hit::Row(..) | Hit::PortalStart(..) | Hit::FrameTitle(_)) => {
                let pressed = hit.nodes(&self.geometry);
                if !modifiers.shift && !pressed.is_subset(&self.selection) {
                    self.selection.clear();
                }
                self.selection.extend(pressed);
                self.start_move(editing, start, MoveEnd::Release)
            }
        }
    }

    pub(super) fn start_move(&self, editing: &mut Editing, start: Pos2, ends_on: MoveEnd) -> Gesture {
        let pinned = self.geometry.pin_before_moving(editing, self.selection.iter());
        let nodes = || self.selection.iter().map(|id| (id, &self.geometry.nodes[id]));
        let is_wired = nodes().any(|(_, node)| node.inputs.iter().chain(&node.outputs).any(|port| port.is_wired));
        let corners = nodes().map(|(id, node)| (id.clone(), node.rect.min)).collect();
        let is_unwired = self.selection.len() == 1 && !is_wired;
        Gesture::Move(Move { start, corners, pinned, is_unwired, ends_on, splice: None, frame: None })
    }

    fn drag(&mut self, ui: &Ui, editing: &mut Editing, gesture: &mut Gesture, pointer: Pos2) {
        // Dragging past the edge scrolls.
        let beyond = self.view.rect.clamp(pointer) - pointer;
        if beyond != Vec2::ZERO && matches!(gesture, Gesture::Move(_) | Gesture::Wire(_) | Gesture::Select { .. }) {
            let seconds = ui.input(|input| input.stable_dt).min(0.05);
            self.view.pan(beyond.clamp(Vec2::splat(-80.0), Vec2::splat(80.0)) * 10.0 * seconds);
            ui.ctx().request_repaint();
        }
        let point = self.view.to_graph(pointer);
        match gesture {
            Gesture::Pan { last } => {
                self.view.pan(pointer - *last);
                *last = pointer;
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            Gesture::Select { corner, kept } => {
                let inside = self.geometry.nodes_touching(Rect::from_two_pos(*corner, point));
                self.selection = kept.clone();
                self.selection.extend(inside.into_iter().map(|node| self.geometry.id(node).clone()));
            }
            Gesture::Move(moving) => self.move_nodes(editing, moving, point, ui.input(|input| input.modifiers)),
            Gesture::Wire(drag) => {
                drag.hover(&self.geometry, self.hit(pointer));
                match &drag.target {
                    Some(end) => {
                        PendingEdit::update(&mut self.pending, editing, Id::new(end), |copy| drag.commit(copy))
                    }
                    None => self.pending = None,
                }
            }
            Gesture::Cut(stroke) if stroke.last() != Some(&point) => stroke.push(point),
            Gesture::Cut(_) | Gesture::None | Gesture::Press { .. } => {}
        }
    }

    fn move_nodes(&mut self, editing: &mut Editing, moving: &mut Move, point: Pos2, modifiers: Modifiers) {
        let Some((first, corner)) = moving.corners.first() else { return };
        let mut offset = point - moving.start;
        if modifiers.command {
            offset = ((corner.to_vec2() + offset) / SNAP).round() * SNAP - corner.to_vec2();
        }
        self.geometry.move_nodes(editing, moving.corners.iter().map(|(id, corner)| (id.clone(), *corner + offset)));

        let geometry = &self.geometry;
        let is_moved = |frame: &Region| frame.members.iter().any(|&node| self.selection.contains(geometry.id(node)));
        let under = geometry.frames.iter().rfind(|frame| frame.rect.contains(point));
        moving.frame = under.filter(|_| !geometry.frames.iter().any(is_moved)).map(|frame| frame.id.clone());

        if !moving.is_unwired {
            return;
        }
        let rect = geometry.bounds_of(&self.selection);
        let wire = geometry.wire_near(rect.center(), rect.size().min_elem() / 2.0);
        let input = wire.map(|wire| geometry.input(wire.to, wire.row));
        if input != moving.splice {
            moving.splice = input.filter(|input| editing.can_splice(first, &input.node, &input.port));
        }
        match &moving.splice {
            Some(input) => {
                let splice = |copy: &mut Editing| copy.splice(first, &input.node, &input.port);
                PendingEdit::update(&mut self.pending, editing, Id::new(input), splice);
            }
            None => self.pending = None,
        }
    }

    fn drop_nodes(&mut self, editing: &mut Editing, moving: Move) {
        self.geometry.forget_routes();
        if let Some(input) = &moving.splice
            && let [(middle, _)] = &moving.corners[..]
            && editing.splice(middle, &input.node, &input.port).is_ok()
        {
            self.make_room(editing, middle);
        }
        if let Some(frame) = &moving.frame {
            edit::join_frame(editing.document, frame, &self.selection);
        }
    }

    /// On the empty canvas a detached wire goes, and a new one opens the palette.
    fn drop_wire(&mut self, editing: &mut Editing, drag: WireDrag, pointer: Pos2) {
        if let Some(refusal) = drag.refusal {
            self.tell(refusal);
        } else if drag.target.is_some() || drag.detached.is_some() {
            if let Err(problem) = drag.commit(editing) {
                self.tell(problem);
            }
        } else if self.view.rect.contains(pointer) && self.hit(pointer).node().is_none() {
            self.open_palette(editing, pointer, PaletteMode::Connect(drag.fixed));
        }
    }

    fn click(&mut self, editing: &mut Editing, at: Pos2, modifiers: Modifiers) {
        let hit = self.hit(at);
        let pressed = hit.nodes(&self.geometry);
        match hit {
            Hit::Wire(index, row) | Hit::Input(index, row)
                if modifiers.alt && row < self.geometry.nodes[index].inputs.len() =>
            {
                let InputId { node, port } = self.geometry.input(index, row);
                editing.disconnect(&node, &port);
            }
            Hit::Output(node, output) if modifiers.shift && modifiers.command => self.toggle_solo(node, Some(output)),
            Hit::Node(node) | Hit::Row(node, _) if modifiers.shift && modifiers.command => self.toggle_solo(node, None),
            _ if !modifiers.shift && !modifiers.command => self.selection = pressed,
            _ if pressed.is_subset(&self.selection) => self.selection.retain(|id| !pressed.contains(id)),
            _ => self.selection.extend(pressed),
        }
    }

    fn double_click(&mut self, editing: &mut Editing, at: Pos2) {
        let hit = self.hit(at);
        if self.follow_portal(hit) {
            return;
        }
        match hit {
            Hit::Nothing => self.open_palette(editing, at, PaletteMode::Add),
            Hit::FrameTitle(frame) => {
                self.start_text(editing, TextTarget::FrameTitle(self.geometry.frames[frame].id.clone()));
            }
            Hit::Wire(node, row) => self.add_reroute(editing, &self.geometry.input(node, row), self.view.to_graph(at)),
            Hit::Node(node) | Hit::Row(node, _) => match self.geometry.nodes[node].metrics.signature.body {
                Body::Subgraph(_) => self.run(CanvasCommand::Enter),
                _ => self.run(CanvasCommand::Rename),
            },
            Hit::Input(..) | Hit::Output(..) | Hit::PortalStart(..) => {}
        }
    }
}
