//! What pressing, dragging and letting go does. One gesture is one undo step.

use super::board::to_glam;
use super::hit::{Hit, crosses};
use super::palette::Purpose;
use super::plug::{End, WireDrag};
use super::typing::TextTarget;
use super::{Canvas, CanvasCommand, wires};
use crate::base::Name;
use crate::document::{Edit, Input, Node};
use crate::edit::metrics::REROUTE;
use crate::edit::{self, Editing, Ids};
use crate::library::Body;
use egui::{CursorIcon, Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui, Vec2};

/// How far the pointer moves before a press becomes a drag, in points.
const SLACK: f32 = 4.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
/// Holding Ctrl snaps a moved node to this.
const SNAP: f32 = 24.0;

#[derive(Default)]
pub enum Gesture {
    #[default]
    None,
    /// Not yet a click or a drag.
    Press {
        at: Pos2,
        button: PointerButton,
        modifiers: Modifiers,
        is_double: bool,
    },
    Pan {
        last: Pos2,
    },
    Select {
        corner: Pos2,
        kept: Ids,
    },
    Move(Move),
    Wire(WireDrag),
    /// A stroke that removes the wires that it crosses.
    Cut(Vec<Pos2>),
}

pub struct Move {
    grab: Pos2,
    corners: Vec<(Name, Pos2)>,
    /// The nodes whose automatic positions this gesture saved.
    pinned: Vec<Name>,
    /// Whether it is one node with no wires, which may be dropped into one.
    is_loose: bool,
    /// Begun by a key, so no button is held.
    ends_on_click: bool,
    /// The input whose wire it would be dropped into.
    pub splice: Option<(Name, Name)>,
    /// The frame that it would be dropped into.
    pub frame: Option<Name>,
}

/// Where a button went down in this frame. egui's own record is gone if the button also came up.
pub fn press(ui: &Ui) -> Option<(Pos2, PointerButton)> {
    ui.input(|input| {
        input.events.iter().rev().find_map(|event| match *event {
            Event::PointerButton { pos, button, pressed: true, .. } => Some((pos, button)),
            _ => None,
        })
    })
}

impl Canvas {
    /// `is_claimed` leaves the primary button to the control under the pointer.
    pub(super) fn begin_gesture(&mut self, ui: &Ui, is_claimed: bool) {
        let Some((at, button)) = press(ui) else { return };
        let is_on_canvas = self.view.rect.shrink(2.0).contains(at)
            && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        self.view.is_untouched &= !is_on_canvas;
        if !is_on_canvas || !matches!(self.gesture, Gesture::None) || is_claimed && button == PointerButton::Primary {
            return;
        }
        let (time, modifiers) = ui.input(|input| (input.time, input.modifiers));
        let is_second = |(then, there): (f64, Pos2)| time - then < DOUBLE_CLICK_SECONDS && there.distance(at) < SLACK;
        // A slow frame can hold both presses.
        let is_here = |event: &&Event| matches!(event, Event::PointerButton { pos, pressed: true, .. } if pos.distance(at) < SLACK);
        let is_double =
            self.last_press.is_some_and(is_second) || ui.input(|input| input.events.iter().filter(is_here).count() > 1);
        self.last_press = (button == PointerButton::Primary && !is_double).then_some((time, at));
        self.gesture = Gesture::Press { at, button, modifiers, is_double };
        ui.ctx().request_repaint();
    }

    pub(super) fn continue_gesture(&mut self, ui: &Ui, editing: &mut Editing) {
        let mut gesture = std::mem::take(&mut self.gesture);
        if matches!(gesture, Gesture::None) {
            return;
        }
        let (pointer, modifiers) = ui.input(|input| (input.pointer.latest_pos(), input.modifiers));
        let needs_button = !matches!(gesture, Gesture::Move(Move { ends_on_click: true, .. }));
        let is_released = ui.input(|input| needs_button && !input.pointer.any_down() || input.pointer.any_released());
        let is_cancelled = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        // A second press in the same frame has already moved the pointer on.
        let release = ui.input(|input| {
            input.events.iter().find_map(|event| match *event {
                Event::PointerButton { pos, pressed: false, .. } => Some(pos),
                _ => None,
            })
        });
        let Some(pointer) = release.or(pointer).filter(|_| !is_cancelled) else {
            if is_released || is_cancelled {
                self.cancel(editing, gesture);
            } else {
                self.gesture = gesture;
            }
            return;
        };
        if let Gesture::Press { at, button, modifiers, .. } = gesture
            && at.distance(pointer) > SLACK
        {
            gesture = self.start_drag(editing, at, button, modifiers);
        }
        self.drag(ui, editing, &mut gesture, pointer, modifiers);
        if !is_released {
            self.gesture = gesture;
            return;
        }
        self.trial = None;
        match gesture {
            Gesture::Press { at, button: PointerButton::Secondary, .. } => self.open_menu(editing, at),
            Gesture::Press { at, button: PointerButton::Primary, is_double: true, .. } => {
                self.double_click(editing, at)
            }
            Gesture::Press { at, button: PointerButton::Primary, modifiers, .. } => self.click(editing, at, modifiers),
            Gesture::Move(moving) => self.drop_nodes(editing, moving),
            Gesture::Wire(drag) => self.drop_wire(editing, drag, pointer),
            Gesture::Cut(stroke) => {
                let near = self.board.links.iter().filter(|link| wires::may_touch(link, Rect::from_points(&stroke)));
                for (id, port) in
                    near.filter(|link| crosses(link, &stroke)).map(|link| self.board.input(link.to, link.row))
                {
                    editing.disconnect(&id, &port);
                }
            }
            _ => {}
        }
        if self.typing.is_none() {
            editing.document.end_step();
        }
    }

    /// Puts back what the gesture moved, so that it makes no step.
    fn cancel(&mut self, editing: &mut Editing, gesture: Gesture) {
        self.trial = None;
        if let Gesture::Move(Move { corners, pinned, .. }) = gesture {
            self.board.move_nodes(editing, corners.into_iter());
            pinned.into_iter().for_each(|id| editing.document.apply(Edit::Position(id, None)));
            editing.document.end_step();
        }
    }

    /// The nodes that pressing here takes hold of.
    pub(super) fn nodes_at(&self, hit: Hit) -> Ids {
        let members = match hit {
            Hit::FrameTitle(frame) => self.board.frames[frame].members.clone(),
            _ => Vec::from_iter(hit.node()),
        };
        members.into_iter().map(|node| self.board.id(node).clone()).collect()
    }

    fn start_drag(&mut self, editing: &mut Editing, at: Pos2, button: PointerButton, modifiers: Modifiers) -> Gesture {
        let (hit, grab, graph) = (self.hit(at), self.view.board(at), editing.graph());
        let adds = modifiers.shift || modifiers.command;
        match hit {
            _ if button == PointerButton::Secondary && modifiers.command => Gesture::Cut(vec![grab]),
            _ if button != PointerButton::Primary || modifiers.alt => Gesture::Pan { last: at },
            Hit::Output(node, output) => {
                Gesture::Wire(WireDrag::new(graph, End::Output(self.board.wire(node, output)), None))
            }
            Hit::Input(node, row) | Hit::Wire(node, row) => {
                let is_wired = self.board.nodes[node].inputs.get(row).is_some_and(|socket| socket.is_wired);
                Gesture::Wire(match is_wired.then(|| self.board.written(graph, node, row)).flatten() {
                    Some(Input::Wire(wire)) => {
                        WireDrag::new(graph, End::Output(wire.clone()), Some(self.board.input(node, row)))
                    }
                    _ => WireDrag::new(graph, End::input(&self.board, node, row), None),
                })
            }
            Hit::Nothing => {
                Gesture::Select { corner: grab, kept: if adds { self.selection.clone() } else { Ids::default() } }
            }
            Hit::Node(_) | Hit::Row(..) | Hit::FrameTitle(_) => {
                let held = self.nodes_at(hit);
                if !modifiers.shift && !held.is_subset(&self.selection) {
                    self.selection.clear();
                }
                self.selection.extend(held);
                self.start_move(editing, grab, false)
            }
        }
    }

    pub(super) fn start_move(&self, editing: &mut Editing, grab: Pos2, ends_on_click: bool) -> Gesture {
        let pinned = self.board.pin_before_moving(editing, self.selection.iter());
        let nodes = || self.selection.iter().map(|id| (id, &self.board.nodes[id]));
        let is_wired = nodes().any(|(_, node)| node.inputs.iter().chain(&node.outputs).any(|socket| socket.is_wired));
        let corners = nodes().map(|(id, node)| (id.clone(), node.rect.min)).collect();
        let is_loose = self.selection.len() == 1 && !is_wired;
        Gesture::Move(Move { grab, corners, pinned, is_loose, ends_on_click, splice: None, frame: None })
    }

    fn drag(&mut self, ui: &Ui, editing: &mut Editing, gesture: &mut Gesture, pointer: Pos2, modifiers: Modifiers) {
        // Dragging past the edge scrolls.
        let beyond = self.view.rect.clamp(pointer) - pointer;
        if beyond != Vec2::ZERO && matches!(gesture, Gesture::Move(_) | Gesture::Wire(_) | Gesture::Select { .. }) {
            let seconds = ui.input(|input| input.stable_dt).min(0.05);
            self.view.pan(beyond.clamp(Vec2::splat(-80.0), Vec2::splat(80.0)) * 10.0 * seconds);
            ui.ctx().request_repaint();
        }
        let point = self.view.board(pointer);
        match gesture {
            Gesture::Pan { last } => {
                self.view.pan(pointer - std::mem::replace(last, pointer));
                ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            }
            Gesture::Select { corner, kept } => {
                let inside = self.board.nodes_in(Rect::from_two_pos(*corner, point), kept).into_iter();
                self.selection = inside.map(|node| self.board.id(node).clone()).chain(kept.iter().cloned()).collect();
            }
            Gesture::Move(moving) => self.move_nodes(editing, moving, point, modifiers.command),
            Gesture::Wire(drag) => self.drag_wire(editing, drag, pointer),
            Gesture::Cut(stroke) => stroke.extend((stroke.last() != Some(&point)).then_some(point)),
            Gesture::None | Gesture::Press { .. } => {}
        }
    }

    fn move_nodes(&mut self, editing: &mut Editing, moving: &mut Move, point: Pos2, snaps: bool) {
        let Some((first, corner)) = moving.corners.first() else { return };
        let mut offset = point - moving.grab;
        if snaps {
            offset = ((corner.to_vec2() + offset) / SNAP).round() * SNAP - corner.to_vec2();
        }
        self.board.move_nodes(editing, moving.corners.iter().map(|(id, corner)| (id.clone(), *corner + offset)));

        let board = &self.board;
        let is_moved =
            |frame: &super::board::Region| frame.members.iter().any(|&node| self.selection.contains(board.id(node)));
        let under = board.frames.iter().rfind(|frame| frame.rect.contains(point));
        moving.frame = under.filter(|_| !board.frames.iter().any(is_moved)).map(|frame| frame.id.clone());

        let rect = board.bounds_of(&self.selection);
        let link = moving.is_loose.then(|| self.wire_near(rect.center(), rect.size().min_elem() / 2.0)).flatten();
        let input = link.map(|link| board.input(link.to, link.row));
        if input != moving.splice {
            moving.splice = input.filter(|(id, port)| editing.can_splice(first, id, port));
        }
        match &moving.splice {
            Some(input @ (id, port)) => {
                self.try_out(editing, egui::Id::new(input), |copy| copy.splice(first, id, port).is_ok())
            }
            None => self.trial = None,
        }
    }

    fn drop_nodes(&mut self, editing: &mut Editing, moving: Move) {
        if let (Some((id, port)), [(middle, _)]) = (&moving.splice, &moving.corners[..])
            && editing.splice(middle, id, port).is_ok()
        {
            self.make_room(editing, middle);
        }
        if let Some(frame) = &moving.frame {
            edit::join_frame(editing.document, frame, &self.selection);
        }
    }

    fn click(&mut self, editing: &mut Editing, at: Pos2, modifiers: Modifiers) {
        let hit = self.hit(at);
        let held = self.nodes_at(hit);
        match hit {
            Hit::Wire(node, row) | Hit::Input(node, row)
                if modifiers.alt && row < self.board.nodes[node].inputs.len() =>
            {
                let (id, port) = self.board.input(node, row);
                editing.disconnect(&id, &port);
            }
            Hit::Output(node, output) if modifiers.shift && modifiers.command => self.toggle_solo(node, Some(output)),
            Hit::Node(node) | Hit::Row(node, _) if modifiers.shift && modifiers.command => self.toggle_solo(node, None),
            _ if !modifiers.shift && !modifiers.command => self.selection = held,
            _ if held.is_subset(&self.selection) => self.selection.retain(|id| !held.contains(id)),
            _ => self.selection.extend(held),
        }
    }

    fn double_click(&mut self, editing: &mut Editing, at: Pos2) {
        match self.hit(at) {
            Hit::Nothing => self.open_palette(editing, at, Purpose::Add),
            Hit::FrameTitle(frame) => {
                self.start_text(editing, TextTarget::FrameTitle(self.board.frames[frame].id.clone()))
            }
            Hit::Wire(node, row) => self.add_reroute(editing, self.board.input(node, row), self.view.board(at)),
            Hit::Node(node) | Hit::Row(node, _) => match self.board.nodes[node].shape.signature.body {
                Body::Subgraph(_) => self.run(CanvasCommand::Enter),
                _ => self.run(CanvasCommand::Rename),
            },
            Hit::Input(..) | Hit::Output(..) => {}
        }
    }

    pub(super) fn add_reroute(&mut self, editing: &mut Editing, (id, port): (Name, Name), center: Pos2) {
        let reroute = self.add(editing, Node::new("reroute"), to_glam(center) - REROUTE / 2.0);
        if let Err(problem) = editing.splice(&reroute, &id, &port) {
            editing.remove(&Ids::from_iter([reroute]));
            self.tell(problem);
        }
    }
}
