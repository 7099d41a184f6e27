//! Typing in place. Each keystroke goes into the document, inside one open undo step.

use crate::base::{Location, Name};
use crate::document::Document;
use crate::edit::metrics::NodeStyle;
use crate::edit::{Editing, Ids};
use crate::editor::canvas::paint::drawing::TEXT_SIZE;
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::title::title;
use crate::editor::canvas::tools::typing::{RenameTarget, TextTarget, Typing};
use crate::editor::widgets::{NameField, select_all};
use crate::project::Imports;
use egui::{Align, FontId, Key, Rect, TextEdit, Ui, UiBuilder, Vec2, vec2};

/// The smallest field on the screen, however far out the view is.
const LEAST_SIZE: Vec2 = vec2(130.0, 20.0);

impl Canvas {
    /// Closes the text field that is open on the canvas, if any, and ends its undo step. What was typed stays.
    pub fn finish_typing(&mut self, document: &mut Document, file: &Location, imports: &mut Imports) {
        self.end_typing(&mut Editing { document, file, imports });
    }

    /// Starts typing a node's name, or a note's words.
    pub(super) fn start_typing_on(&mut self, editing: &mut Editing, node: usize) {
        let id = self.geometry.id(node).clone();
        let metrics = &self.geometry.nodes[node].metrics;
        if metrics.style == NodeStyle::Note {
            return self.start_text(editing, TextTarget::Note(id));
        }
        let text = title(&id, &editing.graph().nodes[&id], &metrics.signature).to_owned();
        let field = NameField::new(editing.document, id, &text);
        self.typing = Some(Typing::Name { target: RenameTarget::Node, field });
    }

    pub(super) fn start_renaming(&mut self, editing: &mut Editing, target: RenameTarget, name: &Name) {
        self.typing = Some(Typing::Name { target, field: NameField::new(editing.document, name.clone(), name) });
    }

    /// The open undo step goes on, so a new note or frame is one step with its words.
    pub(super) fn start_text(&mut self, editing: &Editing, target: TextTarget) {
        let text = match &target {
            TextTarget::Note(id) => editing.graph().nodes.get(id).map(|note| note.text.clone()),
            TextTarget::FrameTitle(id) => editing.graph().frames.get(id).map(|frame| frame.title.clone()),
        };
        self.typing = text.map(|text| Typing::Text { target, original: text.clone(), text, is_new: true });
    }

    /// Gives whether the pointer is on the text field.
    pub(super) fn show_typing(&mut self, ui: &mut Ui, editing: &mut Editing) -> bool {
        let Some(typing) = &mut self.typing else { return false };
        let Some(rect) = typing.rect(&self.geometry) else {
            self.end_typing(editing);
            return false;
        };
        let rect = self.view.screen_rect(rect);
        let rect = Rect::from_min_size(rect.min, rect.size().max(LEAST_SIZE));
        let into_view =
            (self.view.rect.max - rect.max).min(Vec2::ZERO) + (self.view.rect.min - rect.min).max(Vec2::ZERO);
        let rect = rect.translate(into_view);
        let id = ui.id().with("typing");
        let font = FontId::proportional((TEXT_SIZE * self.view.zoom).round().max(12.0));
        let add = |ui: &mut Ui, editor: TextEdit| {
            ui.new_child(UiBuilder::new().max_rect(rect)).add_sized(rect.size(), editor.font(font))
        };

        let response = match typing {
            Typing::Name { target, field } => {
                let response = field.show(ui, id, |ui, editor| add(ui, editor.vertical_align(Align::Center)));
                let before = field.key().clone();
                let Editing { document, file, imports } = editing;
                field.apply(document, |document, from, text| {
                    target.rename(&mut Editing { document, file, imports }, from, text)
                });
                if matches!(target, RenameTarget::Node) && *field.key() != before {
                    let renamed = field.key().clone();
                    self.follow_rename(&before, renamed);
                }
                response
            }
            Typing::Text { target, text, original, is_new } => {
                if std::mem::take(is_new) {
                    ui.memory_mut(|memory| memory.request_focus(id));
                    select_all(ui.ctx(), id, text);
                }
                let editor = match target {
                    TextTarget::Note(_) => TextEdit::multiline(text).desired_rows(2),
                    TextTarget::FrameTitle(_) => TextEdit::singleline(text).vertical_align(Align::Center),
                };
                let response = add(ui, editor.id(id));
                if response.changed() {
                    target.write(editing.document, text.trim());
                }
                // A note can be long, so Escape leaves it rather than throwing it away.
                if matches!(target, TextTarget::FrameTitle(_)) && ui.input(|input| input.key_pressed(Key::Escape)) {
                    target.write(editing.document, original);
                }
                response
            }
        };
        if !ui.memory(|memory| memory.has_focus(id)) {
            self.end_typing(editing);
        }
        self.pointer.is_some_and(|pointer| response.rect.contains(pointer))
    }

    fn follow_rename(&mut self, from: &Name, to: Name) {
        self.geometry.follow_rename(from, &to);
        if let Some(solo) = self.solo.as_mut().filter(|solo| solo.node == *from) {
            solo.node = to.clone();
        }
        self.selection = Ids::from_iter([to]);
    }

    /// A note with no words goes.
    fn end_typing(&mut self, editing: &mut Editing) {
        match self.typing.take() {
            None => return,
            Some(Typing::Name { field, .. }) => {
                if let Err(refusal) = field.finish() {
                    self.tell(refusal);
                }
            }
            Some(Typing::Text { target: TextTarget::Note(id), text, .. }) if text.trim().is_empty() => {
                editing.remove(&Ids::from_iter([id]));
            }
            Some(Typing::Text { .. }) => {}
        }
        editing.document.end_step();
    }
}
