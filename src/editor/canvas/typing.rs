//! Typing in place: the name of a node, an input, a parameter or a frame, and the words of a note.
//!
//! Each keystroke goes into the document, inside one open undo step.

use super::Canvas;
use super::board::Board;
use super::card::{TEXT_SIZE, title};
use crate::base::{Name, Problem};
use crate::document::Document;
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE, Look, ROW, TITLE, WIDTH};
use crate::edit::{self, Editing, Ids};
use crate::editor::widgets::{NameField, select_all};
use egui::{Align, FontId, Key, Rect, TextEdit, Ui, UiBuilder, Vec2, vec2};

/// The smallest field on the screen, however far out the view is.
const LEAST_SIZE: Vec2 = vec2(130.0, 20.0);

/// What a name is being typed for. Its [`NameField`] knows which one.
pub enum RenameTarget {
    Node,
    /// An input of this node.
    Port(Name),
    /// A parameter, at one input that uses it.
    Param {
        node: Name,
        port: Name,
    },
}

/// Text that nothing else refers to.
pub enum TextTarget {
    Note(Name),
    FrameTitle(Name),
}

pub enum Typing {
    Name { target: RenameTarget, field: NameField },
    Text { target: TextTarget, text: String, original: String, is_new: bool },
}

impl Typing {
    fn rect(&self, board: &Board) -> Option<Rect> {
        let row = |id: &Name, port: &Name| {
            let node = board.nodes.get(id)?;
            let corner = node.rect.min + vec2(8.0, node.shape.row_top(node.shape.row_of(port)?));
            Some(Rect::from_min_size(corner, vec2(WIDTH - 16.0, ROW)))
        };
        match self {
            Typing::Name { target: RenameTarget::Node, field } => {
                Some(Rect::from_min_size(board.nodes.get(field.key())?.rect.min, vec2(WIDTH, TITLE)))
            }
            Typing::Name { target: RenameTarget::Port(node), field } => row(node, field.key()),
            Typing::Name { target: RenameTarget::Param { node, port }, .. } => row(node, port),
            Typing::Text { target: TextTarget::Note(id), .. } => Some(board.nodes.get(id)?.rect),
            Typing::Text { target: TextTarget::FrameTitle(id), .. } => {
                let corner = board.frames.iter().find(|frame| frame.id == *id)?.rect.min;
                Some(Rect::from_min_size(corner + vec2(FRAME_MARGIN - 4.0, 6.0), vec2(WIDTH, FRAME_TITLE - 6.0)))
            }
        }
    }
}

impl RenameTarget {
    fn rename(&self, editing: &mut Editing, from: &Name, text: &str) -> Result<Name, Problem> {
        let text = text.trim();
        match self {
            RenameTarget::Node => return edit::rename_node(editing.document, from, text),
            RenameTarget::Port(node) => editing.rename_port(node, from, text)?,
            RenameTarget::Param { .. } => edit::rename_param(editing.document, from, text)?,
        }
        Ok(text.into())
    }
}

impl TextTarget {
    fn write(&self, document: &mut Document, text: &str) {
        match self {
            TextTarget::Note(id) => edit::set_text(document, id, text),
            TextTarget::FrameTitle(id) => edit::update_frame(document, id, |frame| frame.title = text.into()),
        }
    }
}

impl Canvas {
    /// Starts typing a node's name, or a note's words.
    pub(super) fn start_typing_on(&mut self, editing: &mut Editing, node: usize) {
        let id = self.board.id(node).clone();
        let shape = &self.board.nodes[node].shape;
        if shape.look == Look::Note {
            return self.start_text(editing, TextTarget::Note(id));
        }
        let text = title(&id, &editing.graph().nodes[&id], &shape.signature).to_owned();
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
        let Some(rect) = typing.rect(&self.board) else {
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
        self.board.follow_rename(from, &to);
        if let Some(solo) = self.solo.as_mut().filter(|solo| solo.node == *from) {
            solo.node = to.clone();
        }
        self.selection = Ids::from_iter([to]);
    }

    /// Closes the text field, if there is one, and ends its undo step. A note with no words goes.
    pub(super) fn end_typing(&mut self, editing: &mut Editing) {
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
