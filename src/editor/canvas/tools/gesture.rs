//! What the pointer is doing between a press and a release.

use super::wire_drag::WireDrag;
use crate::base::Name;
use crate::edit::Ids;
use crate::editor::canvas::geometry::parts::InputId;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};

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
    /// Where the pointer and each node's corner were at the start, in the graph's coordinates.
    pub start: Pos2,
    pub corners: Vec<(Name, Pos2)>,
    /// The nodes whose automatic positions this gesture saved.
    pub pinned: Vec<Name>,
    /// Whether it is one node with no wires, which may be dropped into one.
    pub is_unwired: bool,
    pub ends_on: MoveEnd,
    /// The input whose wire it would be dropped into.
    pub splice: Option<InputId>,
    /// The frame that it would be dropped into.
    pub frame: Option<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MoveEnd {
    Release,
    /// Begun by a key, so no button is held.
    Click,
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

/// Whether Escape, or a press outside `rect`, closes a popup.
pub fn is_dismissed(ui: &Ui, rect: Rect) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        || press(ui).is_some_and(|(at, _)| !rect.contains(at))
}
