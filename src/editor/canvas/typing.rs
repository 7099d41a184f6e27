//! Typing in place: the name of a node, an input, a parameter or a frame, and the words of a note.

use super::Canvas;
use super::board::Board;
use super::card::{TEXT_SIZE, title};
use crate::base::{Name, Problem};
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE, Look, ROW, TITLE, WIDTH};
use crate::edit::{self, Editing, Ids};
use crate::editor::widgets::select_all;
use egui::{FontId, Key, Rect, TextEdit, Ui, UiBuilder, Vec2, vec2};

pub enum Subject {
    Node(Name),
    Note(Name),
    Port(Name, Name),
    /// A parameter, at one input that uses it.
    Param {
        node: Name,
        port: Name,
        name: Name,
    },
    Frame(Name),
}

impl Subject {
    pub fn of_node(board: &Board, node: usize) -> Subject {
        let id = board.id(node).clone();
        if board.nodes[node].shape.look == Look::Note { Subject::Note(id) } else { Subject::Node(id) }
    }

    fn rect(&self, board: &Board) -> Option<Rect> {
        Some(match self {
            Subject::Note(id) => board.nodes.get(id)?.rect,
            Subject::Node(id) => Rect::from_min_size(board.nodes.get(id)?.rect.min, vec2(WIDTH, TITLE)),
            Subject::Port(id, port) | Subject::Param { node: id, port, .. } => {
                let node = board.nodes.get(id)?;
                Rect::from_min_size(
                    node.rect.min + vec2(8.0, node.shape.row_top(node.shape.row_of(port)?)),
                    vec2(WIDTH - 16.0, ROW),
                )
            }
            Subject::Frame(id) => {
                let corner = board.frames.iter().find(|frame| frame.id == *id)?.rect.min;
                Rect::from_min_size(corner + vec2(FRAME_MARGIN - 4.0, 6.0), vec2(WIDTH, FRAME_TITLE - 6.0))
            }
        })
    }
}

pub struct Typing {
    subject: Subject,
    original: String,
    text: String,
    is_new: bool,
}

impl Canvas {
    pub(super) fn start_typing(&mut self, editing: &Editing, subject: Subject) {
        let graph = editing.graph();
        let text = match &subject {
            Subject::Node(id) => editing.signature(id).map(|signature| title(id, &graph.nodes[id], &signature).into()),
            Subject::Note(id) => graph.nodes.get(id).map(|note| note.text.clone()),
            Subject::Port(_, name) | Subject::Param { name, .. } => Some(name.to_string()),
            Subject::Frame(id) => graph.frames.get(id).map(|frame| frame.title.clone()),
        };
        self.typing = text.map(|text| Typing { subject, original: text.clone(), text, is_new: true });
    }

    /// Gives whether the pointer is on the text field.
    pub(super) fn show_typing(&mut self, ui: &mut Ui, editing: &mut Editing) -> bool {
        let Some(mut typing) = self.typing.take() else { return false };
        let Some(rect) = typing.subject.rect(&self.board).map(|rect| self.view.screen_rect(rect)) else { return false };
        let (id, rect) =
            (ui.id().with("typing"), Rect::from_min_size(rect.min, rect.size().max(Vec2::new(130.0, 20.0))));
        let rect = rect.translate(
            (self.view.rect.max - rect.max).min(Vec2::ZERO) + (self.view.rect.min - rect.min).max(Vec2::ZERO),
        );
        let is_note = matches!(typing.subject, Subject::Note(_));
        if std::mem::take(&mut typing.is_new) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui.ctx(), id, &typing.text);
        }
        let editor = if is_note {
            TextEdit::multiline(&mut typing.text).desired_rows(2)
        } else {
            TextEdit::singleline(&mut typing.text)
        };
        let editor = editor.id(id).font(FontId::proportional((TEXT_SIZE * self.view.zoom).round().max(12.0)));
        let editor = if is_note { editor } else { editor.vertical_align(egui::Align::Center) };
        let response = ui.new_child(UiBuilder::new().max_rect(rect)).add_sized(rect.size(), editor);
        if ui.memory(|memory| memory.has_focus(id)) {
            self.typing = Some(typing);
        } else {
            // A note can be long, so Escape leaves it rather than throwing it away.
            let is_kept =
                is_note || typing.text != typing.original && !ui.input(|input| input.key_pressed(Key::Escape));
            if is_kept {
                self.finish_typing(editing, &typing).unwrap_or_else(|problem| self.tell(problem));
            }
            editing.document.end_step();
        }
        self.pointer.is_some_and(|pointer| response.rect.contains(pointer))
    }

    fn finish_typing(&mut self, editing: &mut Editing, typing: &Typing) -> Result<(), Problem> {
        let text = typing.text.trim();
        match &typing.subject {
            Subject::Node(id) => {
                let renamed = edit::rename_node(editing.document, id, text)?;
                self.board.follow_rename(id, &renamed);
                self.solo.iter_mut().filter(|solo| solo.node == *id).for_each(|solo| solo.node = renamed.clone());
                self.selection = Ids::from_iter([renamed]);
            }
            Subject::Note(id) if text.is_empty() => editing.remove(&Ids::from_iter([id.clone()])),
            Subject::Note(id) => edit::set_text(editing.document, id, text),
            Subject::Port(id, port) => editing.rename_port(id, port, text)?,
            Subject::Param { name, .. } => edit::rename_param(editing.document, name, text)?,
            Subject::Frame(id) => edit::update_frame(editing.document, id, |frame| frame.title = text.into()),
        }
        Ok(())
    }
}
