//! The canvas's shortcuts.

use crate::edit::{self, Editing};
use crate::editor::canvas::command::CanvasCommand;
use crate::editor::canvas::geometry::parts::to_glam;
use crate::editor::canvas::state::{Canvas, DeferredAction};
use egui::{Event, Key, Modifiers, Ui, Vec2};

/// How far an arrow key moves the selection.
const NUDGE: f32 = 8.0;

impl Canvas {
    pub(super) fn take_keys(&mut self, ui: &Ui, editing: &mut Editing) {
        if self.is_busy() || ui.ctx().wants_keyboard_input() || ui.memory(|memory| memory.any_popup_open()) {
            return;
        }
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        let mut was_shortcut = false;
        events.retain(|event| {
            // A shortcut's own letter is not typed, but in a slow frame the letters after it are meant for the palette.
            let is_own_letter = was_shortcut && matches!(event, Event::Text(_));
            let opens_palette = matches!(
                self.deferred.last(),
                Some(DeferredAction::Command(CanvasCommand::AddNode | CanvasCommand::Find))
            );
            was_shortcut = !opens_palette && self.take_event(editing, event);
            if was_shortcut {
                self.view.is_untouched = false;
            }
            !was_shortcut && !is_own_letter
        });
        ui.input_mut(|input| input.events = events);
    }

    /// Gives whether the event was a shortcut.
    fn take_event(&mut self, editing: &mut Editing, event: &Event) -> bool {
        match *event {
            Event::Copy if !self.selection.is_empty() => self.run(CanvasCommand::Copy),
            Event::Cut => self.run(CanvasCommand::Cut),
            Event::Paste(ref text) => {
                let pasted = editing.paste(text, to_glam(self.view.to_graph(self.insertion_point())));
                self.select_new(editing, pasted);
            }
            Event::Key { key: Key::Escape, pressed: true, .. } if self.solo.is_some() => self.solo = None,
            Event::Key { key, modifiers, pressed: true, .. } => {
                if let Some(command) = CanvasCommand::of_key(key, modifiers) {
                    self.run(command);
                } else if let Some(direction) = arrow_direction(key).filter(|_| modifiers == Modifiers::NONE) {
                    self.nudge(editing, direction * NUDGE);
                } else {
                    return false;
                }
            }
            _ => return false,
        }
        editing.document.end_step();
        true
    }

    fn nudge(&self, editing: &mut Editing, offset: Vec2) {
        self.geometry.pin_before_moving(editing, self.selection.iter());
        let moved = |id| Some((Clone::clone(id), self.geometry.position(id)? + to_glam(offset)));
        edit::place(editing.document, self.selection.iter().filter_map(moved));
    }
}

fn arrow_direction(key: Key) -> Option<Vec2> {
    match key {
        Key::ArrowLeft => Some(Vec2::LEFT),
        Key::ArrowRight => Some(Vec2::RIGHT),
        Key::ArrowUp => Some(Vec2::UP),
        Key::ArrowDown => Some(Vec2::DOWN),
        _ => None,
    }
}
