//! The Record dialog.

use super::modal::{Reply, buttons_where, modal, number_fields};
use crate::editor::panels::text::count;
use crate::editor::session::recorder::RecordPlan;
use crate::editor::session::state::Session;
use crate::editor::theme;
use crate::render::{FrameRange, MAX_FPS, MAX_FRAMES, MAX_GIF_FPS, MAX_PICTURE_SIDE};
use egui::{DragValue, RichText, Ui};

const FIRST_WIDTH: u32 = 640;
/// For a graph with no keys.
const FIRST_SECONDS: f32 = 4.0;

pub struct RecordDialog {
    plan: RecordPlan,
    /// The viewport's, which the size keeps while only its width is changed.
    aspect: f32,
}

impl RecordDialog {
    pub fn new(session: &Session, aspect: f32) -> RecordDialog {
        let size = [FIRST_WIDTH, height_for(FIRST_WIDTH, aspect)];
        let first = RecordPlan { is_gif: true, size, range: FrameRange { from: 0.0, until: FIRST_SECONDS, fps: 25 } };
        let mut plan = session.recorder.last_plan.unwrap_or(first);
        if let Some(until) = session.shown_tab().and_then(|tab| tab.graph().animation_end()) {
            plan.range = FrameRange { from: 0.0, until, ..plan.range };
        }
        RecordDialog { plan, aspect }
    }

    pub fn show(&mut self, ctx: &egui::Context, session: &Session) -> Reply<RecordPlan> {
        let Some(root) = session.tabs.root() else { return Reply::Cancelled };
        let answer = modal(ctx, "record", 400.0, |ui| {
            ui.add(egui::Label::new(RichText::new(format!("Record {}", root.name())).heading().strong()).truncate());
            ui.add_space(6.0);
            number_fields(ui, |ui| self.fields(ui));
            ui.add_space(4.0);
            let frames = self.plan.range.count();
            match frames {
                Some(frames) => {
                    let preset =
                        root.shown_preset().map(|name| format!(", with the preset {name}")).unwrap_or_default();
                    let frames = count(frames as usize, "frame");
                    ui.label(theme::weak(ui, format!("{frames} from the viewport's camera{preset}.")))
                }
                None => {
                    let text = format!("It must end after it starts, by {MAX_FRAMES} frames at most.");
                    ui.colored_label(ui.visuals().error_fg_color, text)
                }
            };
            buttons_where(ui, &["Record…", "Cancel"], frames.is_some())
        });
        match answer {
            Some(0) => Reply::Chosen(self.plan),
            Some(_) => Reply::Cancelled,
            None => Reply::Open,
        }
    }

    fn fields(&mut self, ui: &mut Ui) {
        let RecordPlan { is_gif, size: [width, height], range } = &mut self.plan;
        theme::field(ui, "Format", |ui| {
            let formats = [(true, "GIF", "One file that loops"), (false, "PNG frames", "NAME_0000.png and so on")];
            theme::choice(ui, is_gif, &formats);
        });
        theme::field(ui, "Size", |ui| {
            if ui.add(DragValue::new(width).range(1..=MAX_PICTURE_SIDE)).changed() {
                *height = height_for(*width, self.aspect);
            }
            ui.label(theme::weak(ui, "by"));
            if ui.add(DragValue::new(height).range(1..=MAX_PICTURE_SIDE)).changed() {
                self.aspect = *width as f32 / *height as f32;
            }
            ui.label(theme::weak(ui, "pixels"));
        });
        theme::field(ui, "Time", |ui| {
            ui.add(theme::number(&mut range.from, 0.0..=1e6).prefix("from ").suffix(" s"));
            ui.add(theme::number(&mut range.until, 0.0..=1e6).prefix("to ").suffix(" s"));
        });
        theme::field(ui, "Frame rate", |ui| {
            let most = if *is_gif { MAX_GIF_FPS } else { MAX_FPS };
            ui.add(DragValue::new(&mut range.fps).range(1..=most).speed(0.2).suffix(" a second"));
        });
    }
}

/// It is even, as video encoders need.
fn height_for(width: u32, aspect: f32) -> u32 {
    (2 * (width as f32 / aspect / 2.0).round() as u32).clamp(2, MAX_PICTURE_SIDE)
}
