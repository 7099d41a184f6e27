//! The WGSL that an export would hold, tied line by line to the nodes.

use crate::base::Name;
use crate::codegen;
use crate::compile::Program;
use crate::editor::Editor;
use crate::editor::command::Command;
use crate::editor::sheet::SheetId;
use crate::editor::status::count;
use crate::editor::task::Task;
use crate::editor::theme::{self, Palette, rgb};
use crate::wgsl::{TokenKind, is_reserved, tokens};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Layout, Sense, TextFormat, Ui, vec2};
use egui_phosphor::regular as icon;
use rustc_hash::FxHashSet;
use std::ops::Range;
use std::sync::Arc;

const ROW_HEIGHT: f32 = 16.0;
const FONT: FontId = FontId::monospace(11.5);

struct Line {
    bytes: Range<usize>,
    node: Option<Name>,
}

struct Listing {
    sheet: SheetId,
    text: String,
    lines: Vec<Line>,
    /// The characters in the longest line.
    columns: usize,
}

impl Listing {
    fn new(sheet: SheetId, program: &Program) -> Listing {
        let codegen::Wgsl { text, node_lines, .. } = codegen::wgsl(program);
        let range = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let mut lines: Vec<_> =
            text.lines().map(|line| Line { bytes: range(line)..range(line) + line.len(), node: None }).collect();
        for (line, node) in node_lines {
            lines.get_mut(line).into_iter().for_each(|line| line.node = Some(node.clone()));
        }
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        Listing { sheet, text, lines, columns }
    }
}

#[derive(Default)]
pub struct CodePanel {
    listing: Option<Listing>,
    task: Option<Task<Listing>>,
    /// What the listing, or the task if there is one, was made from.
    program: Option<Arc<Program>>,
    /// The selection that was last scrolled to.
    followed: Option<(SheetId, FxHashSet<Name>)>,
}

impl Editor {
    pub(in crate::editor) fn code_panel(&mut self, ui: &mut Ui) -> Option<()> {
        let shown = self.exported()?;
        let program = self.workspace.program(shown)?;
        self.code.refresh(ui.ctx(), shown, program);
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::toolbar(ui, |ui| {
            let lines = self.code.listing.as_ref().map_or(0, |listing| listing.lines.len());
            ui.add_space(4.0);
            ui.label(theme::weak(ui, format!("WGSL, {}", count(lines, "line"))));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.tool(ui, icon::EXPORT, Command::Export);
                self.tool(ui, icon::COPY, Command::CopyCode);
                if let Some(plan) = self.workspace.get_mut(shown).and_then(|sheet| sheet.export.as_mut()) {
                    ui.checkbox(&mut plan.on_save, "Export on save").on_hover_text(plan.path.display().to_string());
                }
            });
        });
        let canvas = &mut self.workspace.get_mut(shown)?.canvas;
        let clicked = self.code.show(ui, shown, canvas.selection())?;
        // The line is already in view, so the view stays.
        self.code.followed = Some((shown, [clicked.clone()].into_iter().collect()));
        canvas.reveal([clicked]);
        self.workspace.activate(Some(shown));
        Some(())
    }
}

impl CodePanel {
    pub fn is_working(&self) -> bool {
        self.task.is_some()
    }

    pub fn collect(&mut self) {
        self.listing = Task::finish(&mut self.task).or(self.listing.take());
    }

    fn refresh(&mut self, ctx: &egui::Context, sheet: SheetId, program: Arc<Program>) {
        if self.task.is_none() && !self.program.as_ref().is_some_and(|old| Arc::ptr_eq(old, &program)) {
            self.program = Some(program.clone());
            self.task = Some(Task::spawn(ctx, move || Listing::new(sheet, &program)));
        }
    }

    /// Gives the node of the line that was clicked.
    fn show(&mut self, ui: &mut Ui, sheet: SheetId, selection: &FxHashSet<Name>) -> Option<Name> {
        let palette = Palette::of(ui.visuals());
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, palette.well);
        let listing = self.listing.as_ref().filter(|listing| listing.sheet == sheet)?;
        let is_selected = |line: &Line| line.node.as_ref().is_some_and(|node| selection.contains(node));
        let mut area = egui::ScrollArea::both().id_salt(sheet).auto_shrink(false).drag_to_scroll(false);
        if self.followed.as_ref().is_none_or(|(old_sheet, old)| *old_sheet != sheet || old != selection) {
            let is_new = self.followed.replace((sheet, selection.clone())).is_none_or(|(old, _)| old != sheet);
            // At first the graph's own lines matter more than the header above them.
            let first_own = || listing.lines.iter().position(|line| line.node.is_some()).filter(|_| is_new);
            if let Some(row) = listing.lines.iter().position(is_selected).or_else(first_own) {
                area = area.vertical_scroll_offset((row as f32 - 3.0).max(0.0) * ROW_HEIGHT);
            }
        }
        let advance = ui.fonts(|fonts| fonts.glyph_width(&FONT, '0'));
        let gutter = advance * (listing.lines.len().max(1).ilog10() + 2) as f32;
        let mut clicked = None;
        area.show_rows(ui, ROW_HEIGHT, listing.lines.len(), |ui, rows| {
            let width = ui.available_width().max(gutter + advance * (listing.columns + 4) as f32);
            for row in rows {
                let line = &listing.lines[row];
                let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
                if is_selected(line) {
                    ui.painter().rect_filled(rect, 0.0, palette.accent_fill.gamma_multiply(0.7));
                } else if line.node.is_some() && response.hovered() {
                    ui.painter().rect_filled(rect, 0.0, palette.panel);
                }
                let number = rect.left_center() + vec2(gutter, 0.0);
                let color = if line.node.is_some() { palette.accent } else { palette.weak.gamma_multiply(0.7) };
                ui.painter().text(number, Align2::RIGHT_CENTER, row + 1, FONT, color);
                let code = ui.painter().layout_job(highlighted(&listing.text[line.bytes.clone()], ui.visuals()));
                ui.painter().galley(number + vec2(advance * 1.5, -code.size().y / 2.0), code, palette.text);
                if line.node.is_some() && response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    clicked = line.node.clone();
                }
            }
        });
        clicked
    }
}

fn highlighted(line: &str, visuals: &egui::Visuals) -> LayoutJob {
    let shade = |dark, light| rgb(if visuals.dark_mode { dark } else { light });
    let mut job = LayoutJob::default();
    for token in tokens(line) {
        let is_call = line[token.end()..].starts_with('(');
        let color = match token.kind {
            TokenKind::Comment => shade(0x7f9a84, 0x4d7355),
            TokenKind::Number => shade(0xf0b27a, 0xa84c00),
            TokenKind::Member if line[..token.start].ends_with('@') => shade(0xe6cf7a, 0x806400),
            TokenKind::Word if is_call => shade(0x7cc4ff, 0x0a58ad),
            TokenKind::Word if is_reserved(token.text) => shade(0xcf9bf5, 0x8030b8),
            _ => Color32::PLACEHOLDER,
        };
        job.append(token.text, 0.0, TextFormat::simple(FONT, color));
    }
    job
}
