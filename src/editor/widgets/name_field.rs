//! A text field that renames something in the document at each keystroke, within one undo step.

use super::field::select_all;
use crate::base::{Name, Problem};
use crate::document::Document;
use egui::{Id, Key, Response, TextEdit, Ui};

/// Keep one for as long as a name is being typed. Each frame, call [`NameField::show`] and then [`NameField::apply`].
pub struct NameField {
    /// The key of what is being renamed, as the open undo step found it.
    original: Name,
    /// Its key in the document now.
    current: Name,
    /// What the field held at the start. A node is shown by its title, which is not its key.
    original_text: String,
    text: String,
    /// The text when it was last tried, and the last text that was accepted.
    tried: String,
    accepted: String,
    /// Why `text` was not accepted.
    refusal: Option<Box<Problem>>,
    /// The document's state when the step began.
    state: u64,
    focus: Focus,
}

#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Wanted,
    Held,
    Lost,
}

impl NameField {
    /// Starts an undo step, with `text` selected.
    pub fn new(document: &mut Document, key: Name, text: &str) -> NameField {
        document.end_step();
        NameField {
            original: key.clone(),
            current: key,
            original_text: text.into(),
            text: text.into(),
            tried: text.into(),
            accepted: text.into(),
            refusal: None,
            state: document.state(),
            focus: Focus::Wanted,
        }
    }

    /// The key of what is being renamed, as the document has it now.
    pub fn key(&self) -> &Name {
        &self.current
    }

    /// Whether the user has left the field. The caller then calls [`NameField::finish`].
    pub fn is_left(&self) -> bool {
        self.focus == Focus::Lost
    }

    /// `add` styles the field and adds it to `ui`. `id` must not depend on the name. Escape restores the text.
    pub fn show(&mut self, ui: &mut Ui, id: Id, add: impl FnOnce(&mut Ui, TextEdit) -> Response) -> Response {
        if self.focus == Focus::Wanted {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui.ctx(), id, &self.text);
        }
        let response = add(ui, TextEdit::singleline(&mut self.text).id(id));
        self.focus = if ui.memory(|memory| memory.has_focus(id)) { Focus::Held } else { Focus::Lost };
        if self.is_left() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.text.clone_from(&self.original_text);
        }
        response
    }

    /// Brings the document up to date with the text. `rename` takes a key and a text, and gives the new key.
    /// If it refuses, the last name that it accepted stays.
    ///
    /// Each rename starts from the original, so that a name that was only passed through leaves no trace.
    pub fn apply(
        &mut self,
        document: &mut Document,
        mut rename: impl FnMut(&mut Document, &Name, &str) -> Result<Name, Problem>,
    ) {
        if self.text == self.tried {
            return;
        }
        self.tried.clone_from(&self.text);
        if self.state != document.state() {
            // Something else ended the step, so what had been typed by then is the new starting point.
            self.state = document.state();
            self.original = self.current.clone();
            self.original_text.clone_from(&self.accepted);
        }
        let mut try_text = |text: &str| {
            document.cancel_step();
            if text == self.original_text { Ok(self.original.clone()) } else { rename(document, &self.original, text) }
        };
        match try_text(&self.text) {
            Ok(key) => {
                self.current = key;
                self.accepted.clone_from(&self.text);
                self.refusal = None;
            }
            Err(refusal) => {
                self.current = try_text(&self.accepted).unwrap_or_else(|_| self.original.clone());
                self.refusal = Some(Box::new(refusal));
            }
        }
    }

    /// Says why the text was not accepted, if it was not. The caller ends the undo step.
    pub fn finish(self) -> Result<(), Problem> {
        self.refusal.map_or(Ok(()), |refusal| Err(*refusal))
    }
}
