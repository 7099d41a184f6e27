//! The searchable list that adds a node, or finds one.

use super::Canvas;
use super::board::{Board, to_glam};
use super::card::title;
use super::catalog::{self, Offer};
use super::ink::Ink;
use super::plug::{End, plug};
use crate::base::{Name, Problem};
use crate::document::{Input, Wire};
use crate::edit::metrics::Shape;
use crate::edit::{self, Editing};
use crate::editor::widgets::fit_text;
use crate::editor::widgets::fuzzy::Fuzzy;
use crate::library::{Signature, Type};
use egui::{Align2, Area, FontId, Frame, Id, Key, Modifiers, Order, Pos2, Rect, ScrollArea, Sense, TextEdit, Ui, vec2};
use std::sync::Arc;

const WIDTH: f32 = 300.0;
const ROW: f32 = 22.0;
const VISIBLE_ROWS: usize = 11;
const DOC_HEIGHT: f32 = 50.0;

/// What most graphs are made of: listed first, and first among equal matches.
const COMMON: [&str; 12] = [
    "multiply",
    "add",
    "mix",
    "smoothstep",
    "noise",
    "fresnel",
    "gradient_sample",
    "texture_sample",
    "color",
    "time",
    "uv",
    "position",
];

#[derive(Clone)]
pub enum Purpose {
    Add,
    /// Adds a node at the loose end of a wire.
    Plug(End),
    /// Adds a node in the wire that ends at this input.
    Splice(Name, Name),
    Find,
}

enum Choice {
    Add(Offer),
    Go(Name),
}

struct Entry {
    title: String,
    signature: Arc<Signature>,
    /// More words that find it.
    words: Vec<String>,
    choice: Choice,
}

pub struct Palette {
    purpose: Purpose,
    /// Where it opened: on the screen, and on the board.
    at: Pos2,
    spot: Pos2,
    entries: Vec<Entry>,
    query: String,
    /// Indices of entries, best first, each with the word that matched if its title did not.
    matches: Vec<(usize, Option<usize>)>,
    highlighted: usize,
    is_new: bool,
}

impl Palette {
    pub fn loose_wire(&self) -> Option<(&End, Pos2)> {
        if let Purpose::Plug(end) = &self.purpose { Some((end, self.spot)) } else { None }
    }

    fn search(&mut self) {
        let mut fuzzy = Fuzzy::new(&self.query);
        let is_browsing = self.query.trim().is_empty();
        let mut scored = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let words = entry.words.iter().enumerate();
            // A node's own name comes before another's alias, however common that other is.
            let doubt = |word: &str| if word == entry.signature.op { 1 } else { 30 };
            let by_word = words
                .filter_map(|(word, text)| Some((fuzzy.score(text)?.saturating_sub(doubt(text)), Some(word))))
                .max();
            let by_category = fuzzy.score(&entry.signature.category).filter(|&score| score > 1000).map(|_| (500, None));
            let best = by_word
                .into_iter()
                .chain(by_category)
                .chain(fuzzy.score(&entry.title).map(|score| (score, None)))
                .max_by_key(|best| best.0);
            let rank = COMMON.iter().rev().position(|op| *op == entry.signature.op).map_or(0, |rank| 12 + rank as u32);
            scored.extend(
                best.map(|(score, word)| (std::cmp::Reverse(score + rank), index, word.filter(|_| !is_browsing))),
            );
        }
        scored.sort_unstable();
        self.matches = scored.into_iter().map(|(_, index, word)| (index, word)).collect();
        self.highlighted = 0;
    }

    fn chosen(&self) -> Option<&Entry> {
        Some(&self.entries[self.matches.get(self.highlighted)?.0])
    }

    /// Gives whether the highlighted entry was taken.
    fn contents(&mut self, ui: &mut Ui, id: Id) -> bool {
        ui.set_width(WIDTH);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let page = VISIBLE_ROWS as isize * (pressed(Key::PageDown) - pressed(Key::PageUp));
        let (step, mut is_taken) = (pressed(Key::ArrowDown) - pressed(Key::ArrowUp) + page, pressed(Key::Enter) > 0);
        let hint = if matches!(self.purpose, Purpose::Find) { "Find a node" } else { "Search nodes" };
        ui.memory_mut(|memory| memory.request_focus(id));
        let has_changed =
            ui.add(TextEdit::singleline(&mut self.query).id(id).hint_text(hint).desired_width(WIDTH)).changed();
        if has_changed {
            self.search();
        }
        self.highlighted = self.highlighted.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));

        let (ink, height) = (Ink::of(ui.visuals()), VISIBLE_ROWS as f32 * ROW);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut list = ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
            if has_changed || step != 0 || self.is_new {
                list = list.vertical_scroll_offset(self.highlighted.saturating_sub(VISIBLE_ROWS - 3) as f32 * ROW);
            }
            list.show_rows(ui, ROW, self.matches.len(), |ui, rows| {
                for row in rows {
                    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW), Sense::click());
                    if response.clicked()
                        || response.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO)
                    {
                        self.highlighted = row;
                    }
                    is_taken |= response.clicked();
                    self.paint_row(ui, ink, rect, row);
                }
            });
        });
        ui.separator();
        let (_, room) = ui.allocate_space(vec2(WIDTH, DOC_HEIGHT));
        let doc = self.chosen().map_or("Nothing matches.", |entry| &entry.signature.doc);
        let mut job = egui::text::LayoutJob::simple(
            doc.replace('\n', " ").replace('`', ""),
            FontId::proportional(12.0),
            ink.text,
            WIDTH,
        );
        job.wrap.max_rows = 3;
        ui.painter().galley(room.min, ui.painter().layout_job(job), ink.text);
        is_taken
    }

    fn paint_row(&self, ui: &Ui, ink: Ink, rect: Rect, row: usize) {
        let (index, word) = self.matches[row];
        let (entry, painter) = (&self.entries[index], ui.painter());
        if row == self.highlighted {
            painter.rect_filled(rect, 4.0, ui.visuals().selection.bg_fill);
        }
        painter.circle_filled(rect.left_center() + vec2(10.0, 0.0), 4.5, ink.title(&entry.signature));
        let mut room = rect.with_min_x(rect.left() + 21.0).with_max_x(rect.right() - 10.0);
        room.max.x -= 8.0
            + fit_text(
                painter,
                room,
                Align2::RIGHT_CENTER,
                &entry.signature.category,
                FontId::proportional(11.0),
                ink.weak,
            );
        room.min.x +=
            8.0 + fit_text(painter, room, Align2::LEFT_CENTER, &entry.title, FontId::proportional(13.0), ink.strong);
        let word = word.map_or("", |word| &entry.words[word]);
        fit_text(painter, room, Align2::LEFT_CENTER, word, FontId::proportional(12.0), ink.weak);
    }
}

fn entries(editing: &mut Editing, board: &Board, purpose: &Purpose) -> Vec<Entry> {
    let (given, wanted) = match purpose {
        Purpose::Find => {
            let nodes = editing.graph().nodes.iter().zip(board.nodes.values());
            let found = nodes.map(|((id, node), shown)| {
                let signature = shown.shape.signature.clone();
                let params = node.inputs.iter().filter_map(|(_, input)| {
                    if let Input::Param(name) = input { Some(name.to_string()) } else { None }
                });
                let words = params.chain([signature.title.clone(), node.text.chars().take(200).collect()]).collect();
                Entry { title: title(id, node, &signature).into(), signature, words, choice: Choice::Go(id.clone()) }
            });
            return found.collect();
        }
        Purpose::Add => (None, None),
        Purpose::Plug(end @ End::Output(_)) => (Some(end.ty(board)), None),
        Purpose::Plug(end) => (None, Some(end.ty(board))),
        Purpose::Splice(id, port) => {
            let ty = End::Input(id.clone(), Some(port.clone())).ty(board);
            (Some(ty), Some(ty))
        }
    };
    let fits = |offer: &Offer| given.is_none_or(|ty| offer.takes(ty)) && wanted.is_none_or(|ty| offer.gives(ty));
    let entry = |offer: Offer| {
        let signature = offer.signature.clone();
        let op = Some(signature.op.to_string()).filter(|_| offer.node.subgraph().is_none());
        let words = signature.aliases.iter().cloned().chain(op).collect();
        Entry { title: signature.title.clone(), signature, words, choice: Choice::Add(offer) }
    };
    catalog::offers(editing).into_iter().filter(fits).map(entry).collect()
}

/// Wires a node that has just been added as its purpose says.
fn connect(editing: &mut Editing, board: &Board, purpose: &Purpose, id: &Name) -> Result<(), Problem> {
    let Some(signature) = editing.signature(id) else { return Ok(()) };
    match purpose {
        Purpose::Plug(held @ End::Output(_)) => {
            let port = edit::best_input(&signature, held.ty(board)).or(signature.inputs.first());
            plug(editing, [held, &End::Input(id.clone(), port.map(|port| port.name.clone()))])
        }
        Purpose::Plug(held) => {
            let port =
                edit::best_output(&signature, held.ty(board)).map(|output| signature.outputs[output].name.clone());
            plug(editing, [held, &End::Output(Wire { node: id.clone(), port })])
        }
        Purpose::Splice(to, port) => editing.splice(id, to, port),
        Purpose::Add | Purpose::Find => Ok(()),
    }
}

/// The graph with this offer taken. A node that would feed nothing yet is shown as the colour.
fn rehearse(editing: &mut Editing, board: &Board, purpose: &Purpose, offer: &Offer) -> Option<()> {
    let id = editing.add(offer.node.clone(), glam::Vec2::ZERO).remove(0);
    connect(editing, board, purpose, &id).ok()?;
    if let Purpose::Plug(End::Output(_)) = purpose {
        let (output, _) = editing.graph().nodes.iter().find(|(_, node)| node.op == "output")?;
        let color = End::Input(output.clone(), Some("color".into()));
        edit::best_output(&offer.signature, Type::Rgb)?;
        connect(editing, board, &Purpose::Plug(color), &id).ok()?;
    }
    Some(())
}

impl Canvas {
    pub(super) fn open_palette(&mut self, editing: &mut Editing, at: Pos2, purpose: Purpose) {
        let entries = entries(editing, &self.board, &purpose);
        let (spot, query, matches) = (self.view.board(at), String::new(), Vec::new());
        self.palette = Some(Palette { purpose, at, spot, entries, query, matches, highlighted: 0, is_new: true });
    }

    pub(super) fn show_palette(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(mut palette) = self.palette.take() else { return };
        let id = Id::new("node palette");
        // A popup's first frame only measures it, and its text field would miss what is typed then.
        if palette.is_new {
            ui.input_mut(|input| {
                input.events.retain(|event| {
                    let egui::Event::Text(text) = event else { return true };
                    palette.query += text;
                    false
                });
            });
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id.with("query")));
            palette.search();
        }
        // A wire from an input comes from the right, so the list keeps clear of it.
        let pivot =
            if matches!(palette.purpose, Purpose::Plug(End::Input(..))) { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
        let area = Area::new(id).order(Order::Foreground).pivot(pivot).fixed_pos(palette.at - vec2(0.0, 16.0));
        let shown = area
            .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, |ui| palette.contents(ui, id.with("query"))).inner);
        let is_dismissed = !std::mem::take(&mut palette.is_new) && super::menu::is_dismissed(ui, shown.response.rect);
        if is_dismissed || shown.inner && palette.chosen().is_some() {
            self.trial = None;
            ui.memory_mut(|memory| memory.surrender_focus(id.with("query")));
            palette
                .chosen()
                .filter(|_| !is_dismissed)
                .into_iter()
                .for_each(|entry| self.take(editing, &palette, entry));
            if self.typing.is_none() {
                editing.document.end_step();
            }
            return ui.ctx().request_repaint();
        }
        match (palette.chosen().map(|entry| &entry.choice), &palette.purpose) {
            (Some(Choice::Add(offer)), purpose @ (Purpose::Plug(_) | Purpose::Splice(..))) => {
                let (key, board) = (id.with(palette.matches[palette.highlighted].0), std::mem::take(&mut self.board));
                self.try_out(editing, key, |copy| rehearse(copy, &board, purpose, offer).is_some());
                self.board = board;
            }
            _ => self.trial = None,
        }
        self.palette = Some(palette);
    }

    fn take(&mut self, editing: &mut Editing, palette: &Palette, entry: &Entry) {
        let offer = match &entry.choice {
            Choice::Go(id) => return self.reveal([id.clone()]),
            Choice::Add(offer) => offer,
        };
        if let (Some(param), Purpose::Plug(End::Input(id, Some(port)))) = (&offer.param, &palette.purpose) {
            return editing.set_input(id, port, Input::Param(param.clone()));
        }
        let id = self.add(editing, offer.node.clone(), to_glam(palette.spot));
        if let Err(problem) = connect(editing, &self.board, &palette.purpose, &id) {
            self.tell(problem);
        }
        let shape = Shape::of(editing.source(), &editing.graph().nodes[&id]);
        let handle = match palette.purpose {
            Purpose::Plug(End::Output(_)) => shape.input_port(0),
            Purpose::Plug(End::Input(..)) => glam::vec2(shape.size.x, shape.input_port(0).y),
            Purpose::Splice(..) => shape.size / 2.0,
            Purpose::Add | Purpose::Find => glam::Vec2::ZERO,
        };
        let corners =
            self.selection.iter().map(|id| (id.clone(), glam::Vec2::from(editing.graph().layout[id]) - handle));
        let corners: Vec<_> = corners.collect();
        edit::place(editing.document, corners);
        if matches!(palette.purpose, Purpose::Splice(..)) {
            self.make_room(editing, &id);
        } else {
            self.make_way(editing);
        }
        if offer.node.op == "note" {
            self.start_text(editing, super::typing::TextTarget::Note(id));
        }
    }
}
