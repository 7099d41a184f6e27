//! The WGSL that an export would hold, tied line by line to the nodes; or the graph's function in another language.

use super::text::count;
use crate::base::{Name, Problem};
use crate::codegen::{self, Function, Language};
use crate::compile::{Options, compile};
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::{Commands, Request};
use crate::editor::session::graph_tab::TabId;
use crate::editor::session::sources::Sources;
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors, rgb};
use crate::task::{Task, TaskPool};
use crate::wgsl::{TokenKind, is_reserved, tokens};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Layout, Sense, TextFormat, Ui, vec2};
use egui_phosphor::regular as icon;
use rustc_hash::FxHashSet;
use std::ops::Range;

const ROW_HEIGHT: f32 = 16.0;
const FONT: FontId = FontId::monospace(11.5);

const LANGUAGES: [Language; 3] = [Language::Wgsl, Language::Glsl, Language::Hlsl];

struct Line {
    bytes: Range<usize>,
    /// Those whose code is in it, its own first.
    nodes: Vec<Name>,
}

struct Listing {
    tab: TabId,
    text: String,
    lines: Vec<Line>,
    /// The characters in the longest line.
    columns: usize,
}

impl Listing {
    fn new(tab: TabId, language: Language, sources: &Sources) -> Result<Listing, Problem> {
        let project = sources.project()?;
        let program = compile(project.source(), &Options::default());
        let (text, node_lines) = if language == Language::Wgsl {
            let shader = codegen::wgsl_for(&program, sources.faces_camera(&project));
            (shader.text, shader.node_lines)
        } else {
            let text = Function::new(&program).and_then(|function| function.text(language, &[]));
            (text.unwrap_or_else(|problem| language.comment(&problem.headline())), Default::default())
        };
        let range = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let mut lines: Vec<_> =
            text.lines().map(|line| Line { bytes: range(line)..range(line) + line.len(), nodes: Vec::new() }).collect();
        for (line, node) in node_lines.iter() {
            if let Some(line) = lines.get_mut(line) {
                line.nodes.push(node.clone());
            }
        }
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        Ok(Listing { tab, text, lines, columns })
    }
}

/// What a listing is made from.
#[derive(PartialEq)]
struct Version {
    tab: TabId,
    language: Language,
    shader_revisions: Vec<u64>,
    files_revision: u64,
}

pub struct CodePanel {
    tasks: TaskPool,
    language: Language,
    listing: Option<Listing>,
    task: Option<Task<Listing>>,
    /// Of the task, or if there is none of the listing.
    version: Option<Version>,
    /// The selection that was last scrolled to.
    followed: Option<(TabId, FxHashSet<Name>)>,
}

impl CodePanel {
    pub fn new(tasks: &TaskPool) -> CodePanel {
        CodePanel {
            tasks: tasks.clone(),
            language: Language::Wgsl,
            listing: None,
            task: None,
            version: None,
            followed: None,
        }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.task.is_some()
    }

    pub fn collect(&mut self) {
        if let Some(result) = Task::take_result(&mut self.task) {
            self.listing = result.ok();
        }
    }

    /// `selection` is the active graph's.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, selection: &FxHashSet<Name>, commands: &mut Commands) {
        let Some(id) = session.exported_tab() else { return };
        let is_current = self.refresh(session, id);
        let is_active = session.tabs.active_id() == Some(id);
        let Some(tab) = session.tabs.get_mut(id) else { return };
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::toolbar(ui, |ui| {
            let lines = self.listing.as_ref().map_or(0, |listing| listing.lines.len());
            ui.add_space(4.0);
            for language in LANGUAGES {
                let tip = if language == Language::Wgsl {
                    "The whole shader."
                } else {
                    "The graph's function, as Only the function exports it."
                };
                ui.selectable_value(&mut self.language, language, language.label()).on_hover_text(tip);
            }
            ui.label(theme::weak(ui, if is_current { count(lines, "line") } else { "updating…".into() }));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                commands.icon_button(ui, icon::EXPORT, Command::Export);
                if self.language == Language::Wgsl {
                    commands.icon_button(ui, icon::COPY, Command::CopyCode);
                } else if theme::icon_button(ui, icon::COPY, false).on_hover_text("Copy this code").clicked()
                    && let Some(listing) = &self.listing
                {
                    ui.ctx().copy_text(listing.text.clone());
                }
                if let Some(plan) = &mut tab.export {
                    ui.checkbox(&mut plan.on_save, "Export on save").on_hover_text(plan.path.display().to_string());
                }
            });
        });
        let nothing = FxHashSet::default();
        if let Some(node) = self.show_listing(ui, id, if is_active { selection } else { &nothing }) {
            // The line is already in view, so the view stays.
            self.followed = Some((id, [node.clone()].into_iter().collect()));
            commands.requests.push(Request::Reveal { file: tab.file.clone(), node });
        }
    }

    /// Tells whether the listing is current. An export has its values in its code, so a drag's end is waited for.
    fn refresh(&mut self, session: &mut Session, tab: TabId) -> bool {
        let shader_revisions = session.tabs.iter().map(|tab| tab.document.shader_revision()).collect();
        let language = self.language;
        let version = Some(Version { tab, language, shader_revisions, files_revision: session.files.revision() });
        if self.version != version
            && self.task.is_none()
            && !session.activity.is_mid_gesture
            && let Some(sources) = session.sources(tab)
        {
            self.task = Some(self.tasks.spawn("writing the code", move || Listing::new(tab, language, &sources)));
            self.version = version;
            return false;
        }
        self.version == version && self.task.is_none()
    }

    /// Gives the node of the line that was clicked.
    fn show_listing(&mut self, ui: &mut Ui, tab: TabId, selection: &FxHashSet<Name>) -> Option<Name> {
        let colors = ThemeColors::of(ui.visuals());
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, colors.well);
        let listing = self.listing.as_ref().filter(|listing| listing.tab == tab)?;
        let is_selected = |line: &Line| line.nodes.iter().any(|node| selection.contains(node));
        let mut area = egui::ScrollArea::both().id_salt(tab).auto_shrink(false).drag_to_scroll(false);
        if self.followed.as_ref().is_none_or(|(old_tab, old)| *old_tab != tab || old != selection) {
            let is_new = self.followed.replace((tab, selection.clone())).is_none_or(|(old, _)| old != tab);
            // At first the graph's own lines matter more than the header above them.
            let first_own = || listing.lines.iter().position(|line| !line.nodes.is_empty()).filter(|_| is_new);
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
                    ui.painter().rect_filled(rect, 0.0, colors.accent_fill.gamma_multiply(0.7));
                } else if !line.nodes.is_empty() && response.hovered() {
                    ui.painter().rect_filled(rect, 0.0, colors.panel);
                }
                let number = rect.left_center() + vec2(gutter, 0.0);
                let color = if !line.nodes.is_empty() { colors.accent } else { colors.weak.gamma_multiply(0.7) };
                ui.painter().text(number, Align2::RIGHT_CENTER, row + 1, FONT, color);
                let code = ui.painter().layout_job(highlighted(&listing.text[line.bytes.clone()], ui.visuals()));
                ui.painter().galley(number + vec2(advance * 1.5, -code.size().y / 2.0), code, colors.text);
                if !line.nodes.is_empty() && response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    clicked = line.nodes.first().cloned();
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
