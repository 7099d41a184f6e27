//! The searchable list that adds a node, or finds one.

use super::catalog::{self, CatalogEntry};
use super::gesture::is_dismissed;
use super::wire_drag::WireEnd;
use crate::base::Name;
use crate::document::{Input, Wire, display_name};
use crate::edit::Editing;
use crate::editor::canvas::colors::CanvasColors;
use crate::editor::canvas::geometry::graph::CanvasGeometry;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::canvas::title::title;
use crate::editor::widgets::fit_text;
use crate::editor::widgets::fuzzy::Fuzzy;
use crate::library::{Library, Signature, Type};
use egui::text::LayoutJob;
use egui::{
    Align2, Area, Event, FontId, Frame, Id, Key, Modifiers, Order, Pos2, Rect, ScrollArea, Sense, TextEdit, Ui, vec2,
};
use std::cmp::Reverse;
use std::sync::Arc;

const WIDTH: f32 = 300.0;
const ROW: f32 = 22.0;
const VISIBLE_ROWS: usize = 11;
const DOC_HEIGHT: f32 = 50.0;

const NEW_PORTAL: &str = "Names this value, or the selected node's, so that any input can read it with no wire.";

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
pub enum PaletteMode {
    Add,
    /// Adds a node at the loose end of a wire.
    Connect(WireEnd),
    /// Adds a node in the wire that ends at this input.
    Splice(InputId),
    Find,
}

pub enum Choice {
    Add(CatalogEntry),
    Reveal(Name),
    /// Of the output, the wire or the selected node that the palette was opened for.
    MakePortal,
    /// The one that starts at this output.
    UsePortal(Wire),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaletteOutcome {
    Open,
    Chosen,
    Dismissed,
}

struct Entry {
    title: String,
    signature: Arc<Signature>,
    /// More words that find it.
    words: Vec<String>,
    choice: Choice,
}

/// An entry that the query finds.
struct Match {
    entry: usize,
    score: u32,
    /// The word that matched, if the title did not.
    word: Option<usize>,
}

pub struct Palette {
    pub mode: PaletteMode,
    /// Where it opened.
    screen_position: Pos2,
    pub graph_position: Pos2,
    entries: Vec<Entry>,
    query: String,
    /// The best first.
    matches: Vec<Match>,
    highlighted: usize,
    is_new: bool,
}

impl Palette {
    pub fn new(
        editing: &mut Editing,
        geometry: &CanvasGeometry,
        mode: PaletteMode,
        screen_position: Pos2,
        graph_position: Pos2,
    ) -> Palette {
        let entries = match mode {
            PaletteMode::Find => graph_entries(editing, geometry),
            _ => [portal_entries(geometry, &mode), catalog_entries(editing, geometry, &mode)]
                .into_iter()
                .flatten()
                .collect(),
        };
        Palette {
            mode,
            screen_position,
            graph_position,
            entries,
            query: String::new(),
            matches: Vec::new(),
            highlighted: 0,
            is_new: true,
        }
    }

    /// Which entry is highlighted, whatever the query.
    pub fn choice_index(&self) -> Option<usize> {
        Some(self.matches.get(self.highlighted)?.entry)
    }

    pub fn choice(&self) -> Option<&Choice> {
        Some(&self.entries[self.choice_index()?].choice)
    }

    pub fn show(&mut self, ui: &Ui) -> PaletteOutcome {
        let id = Id::new("node palette");
        let query_id = id.with("query");
        // A popup's first frame only measures it, and its text field would miss what is typed then.
        if self.is_new {
            ui.input_mut(|input| {
                input.events.retain(|event| {
                    let Event::Text(text) = event else { return true };
                    self.query += text;
                    false
                });
            });
            ui.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(query_id));
            self.search();
        }
        // A wire from an input comes from the right, so the list keeps clear of it.
        let is_from_input = matches!(&self.mode, PaletteMode::Connect(end) if !end.is_output());
        let pivot = if is_from_input { Align2::RIGHT_TOP } else { Align2::LEFT_TOP };
        let area =
            Area::new(id).order(Order::Foreground).pivot(pivot).fixed_pos(self.screen_position - vec2(0.0, 16.0));
        let shown = area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, |ui| self.contents(ui, query_id)).inner);
        let was_new = std::mem::take(&mut self.is_new);
        let outcome = if !was_new && is_dismissed(ui, shown.response.rect) {
            PaletteOutcome::Dismissed
        } else if shown.inner && self.choice().is_some() {
            PaletteOutcome::Chosen
        } else {
            return PaletteOutcome::Open;
        };
        ui.memory_mut(|memory| memory.surrender_focus(query_id));
        outcome
    }

    fn search(&mut self) {
        let mut fuzzy = Fuzzy::new(&self.query);
        let entries = self.entries.iter().enumerate();
        self.matches = entries.filter_map(|(index, entry)| entry.best_match(index, &mut fuzzy)).collect();
        self.matches.sort_by_key(|found| Reverse(found.score));
        self.highlighted = 0;
    }

    /// Gives whether the highlighted entry was taken.
    fn contents(&mut self, ui: &mut Ui, id: Id) -> bool {
        ui.set_width(WIDTH);
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let pages = pressed(Key::PageDown) - pressed(Key::PageUp);
        let step = pressed(Key::ArrowDown) - pressed(Key::ArrowUp) + pages * VISIBLE_ROWS as isize;
        let mut is_taken = pressed(Key::Enter) > 0;
        let hint = if matches!(self.mode, PaletteMode::Find) { "Find a node" } else { "Search nodes" };
        ui.memory_mut(|memory| memory.request_focus(id));
        let has_changed =
            ui.add(TextEdit::singleline(&mut self.query).id(id).hint_text(hint).desired_width(WIDTH)).changed();
        if has_changed {
            self.search();
        }
        self.highlighted = self.highlighted.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));

        let colors = CanvasColors::of(ui.visuals());
        let height = VISIBLE_ROWS as f32 * ROW;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut list = ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false);
            if has_changed || step != 0 || self.is_new {
                list = list.vertical_scroll_offset(self.highlighted.saturating_sub(VISIBLE_ROWS - 3) as f32 * ROW);
            }
            let has_pointer_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
            list.show_rows(ui, ROW, self.matches.len(), |ui, rows| {
                for row in rows {
                    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW), Sense::click());
                    if response.clicked() || response.hovered() && has_pointer_moved {
                        self.highlighted = row;
                    }
                    is_taken |= response.clicked();
                    self.paint_row(ui, colors, rect, row);
                }
            });
        });
        ui.separator();
        let (_, room) = ui.allocate_space(vec2(WIDTH, DOC_HEIGHT));
        let doc = self.choice_index().map_or("Nothing matches.", |entry| &self.entries[entry].signature.doc);
        let doc = doc.replace('\n', " ").replace('`', "");
        let mut job = LayoutJob::simple(doc, FontId::proportional(12.0), colors.text, WIDTH);
        job.wrap.max_rows = 3;
        ui.painter().galley(room.min, ui.painter().layout_job(job), colors.text);
        is_taken
    }

    fn paint_row(&self, ui: &Ui, colors: CanvasColors, rect: Rect, row: usize) {
        let entry = &self.entries[self.matches[row].entry];
        let painter = ui.painter();
        if row == self.highlighted {
            painter.rect_filled(rect, 4.0, ui.visuals().selection.bg_fill);
        }
        painter.circle_filled(rect.left_center() + vec2(10.0, 0.0), 4.5, colors.title(&entry.signature));
        let write =
            |room, align, text, size, color| fit_text(painter, room, align, text, FontId::proportional(size), color);
        let mut room = rect.with_min_x(rect.left() + 21.0).with_max_x(rect.right() - 10.0);
        room.max.x -= 8.0 + write(room, Align2::RIGHT_CENTER, &entry.signature.category, 11.0, colors.weak);
        room.min.x += 8.0 + write(room, Align2::LEFT_CENTER, &entry.title, 13.0, colors.strong);
        if let Some(word) = self.matches[row].word.filter(|_| !self.query.trim().is_empty()) {
            write(room, Align2::LEFT_CENTER, &entry.words[word], 12.0, colors.weak);
        }
    }
}

impl Entry {
    fn best_match(&self, index: usize, fuzzy: &mut Fuzzy) -> Option<Match> {
        let mut candidates = Vec::new();
        for (word, text) in self.words.iter().enumerate() {
            // A node's own name comes before another's alias, however common that other is.
            let penalty = if *text == self.signature.op { 1 } else { 30 };
            if let Some(score) = fuzzy.score(text) {
                candidates.push(Match { entry: index, score: score.saturating_sub(penalty), word: Some(word) });
            }
        }
        // A category counts only from its first letters, and for less than any name that starts so.
        if fuzzy.score(&self.signature.category).is_some_and(|score| score > 1000) {
            candidates.push(Match { entry: index, score: 500, word: None });
        }
        if let Some(score) = fuzzy.score(&self.title) {
            candidates.push(Match { entry: index, score, word: None });
        }
        let best = candidates.into_iter().max_by_key(|found| found.score)?;
        let bonus = COMMON.iter().rev().position(|op| *op == self.signature.op).map_or(0, |rank| 12 + rank as u32);
        Some(Match { score: best.score + bonus, ..best })
    }
}

/// The graph's own nodes.
fn graph_entries(editing: &Editing, geometry: &CanvasGeometry) -> Vec<Entry> {
    let mut entries = Vec::new();
    for ((id, node), shown) in editing.graph().nodes.iter().zip(geometry.nodes.values()) {
        let signature = shown.metrics.signature.clone();
        let mut words = Vec::new();
        for (_, input) in node.inputs.iter() {
            if let Input::Param(name) = input {
                words.push(name.to_string());
            }
        }
        words.extend(node.portals.values().map(Name::to_string));
        words.extend([signature.title.clone(), node.text.chars().take(200).collect()]);
        let title = title(id, node, &signature).into();
        entries.push(Entry { title, signature, words, choice: Choice::Reveal(id.clone()) });
    }
    entries
}

/// A new portal where the palette has an output, and the graph's portals where it has an input or nothing.
fn portal_entries(geometry: &CanvasGeometry, mode: &PaletteMode) -> Vec<Entry> {
    let entry = |title: &str, doc: String, choice: Choice| {
        let reroute = Library::builtin().signature("reroute").expect("the library has a reroute");
        let signature = Signature { op: Name::default(), category: "Portals".into(), doc, ..Signature::clone(reroute) };
        let words = ["portal", "named reroute", "local variable"].map(String::from).into();
        Entry { title: title.into(), signature: Arc::new(signature), words, choice }
    };
    let wanted = match mode {
        PaletteMode::Connect(end) if !end.is_output() => Some(end.ty(geometry)),
        PaletteMode::Add => None,
        _ => return vec![entry("Portal", NEW_PORTAL.into(), Choice::MakePortal)],
    };
    let mut entries = Vec::new();
    for portal in &geometry.portals {
        let given = geometry.nodes[portal.node].outputs[portal.output].ty;
        if wanted.map_or(given != Type::Zone, |wanted| wanted.accepts(given)) {
            let doc = format!("Reads “{}” with no wire.", display_name(geometry.id(portal.node)));
            entries.push(entry(&portal.name, doc, Choice::UsePortal(geometry.wire(portal.node, portal.output))));
        }
    }
    entries.extend(wanted.is_none().then(|| entry("Portal", NEW_PORTAL.into(), Choice::MakePortal)));
    entries
}

/// What can be added, and wired as the mode says.
fn catalog_entries(editing: &mut Editing, geometry: &CanvasGeometry, mode: &PaletteMode) -> Vec<Entry> {
    let fits = |entry: &CatalogEntry| match mode {
        PaletteMode::Add | PaletteMode::Find => true,
        PaletteMode::Connect(end) if end.is_output() => entry.takes(end.ty(geometry)),
        PaletteMode::Connect(end) => entry.gives(end.ty(geometry)),
        PaletteMode::Splice(input) => {
            let ty = WireEnd::Input(input.clone()).ty(geometry);
            entry.takes(ty) && entry.gives(ty)
        }
    };
    let listed = |entry: CatalogEntry| {
        let signature = entry.signature.clone();
        let mut words = signature.aliases.clone();
        if entry.node.subgraph().is_none() {
            words.push(signature.op.to_string());
        }
        Entry { title: signature.title.clone(), signature, words, choice: Choice::Add(entry) }
    };
    catalog::entries(editing).into_iter().filter(fits).map(listed).collect()
}
