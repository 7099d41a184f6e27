//! The bar along the bottom: the last thing that happened, and the state of the graph.

use super::Editor;
use super::command::Command;
use super::dock::Panel;
use super::theme::{self, Palette};
use egui::{Align, Layout, Margin, RichText};
use egui_phosphor::regular as icon;

/// How long a message stays, in seconds.
const LIFETIME: f64 = 8.0;

#[derive(Default)]
pub struct Status {
    message: String,
    is_warning: bool,
    shown_at: Option<f64>,
}

impl Status {
    pub fn tell(&mut self, message: impl Into<String>) {
        *self = Status { message: message.into(), is_warning: false, shown_at: None };
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        *self = Status { message: message.into(), is_warning: true, shown_at: None };
    }

    /// An old message goes with the next frame that is drawn anyway, so that it does not wake an idle editor.
    fn show(&mut self, ui: &mut egui::Ui) -> bool {
        let now = ui.input(|input| input.time);
        if self.message.is_empty() || now - *self.shown_at.get_or_insert(now) > LIFETIME {
            return false;
        }
        let palette = Palette::of(ui.visuals());
        let (sign, color) =
            if self.is_warning { (icon::WARNING, palette.warning) } else { (icon::CHECK, palette.accent) };
        ui.add(egui::Label::new(RichText::new(format!("{sign} {}", self.message)).color(color)).truncate());
        true
    }
}

impl Editor {
    pub(super) fn status_bar(&mut self, ctx: &egui::Context) {
        let frame = egui::Frame::none()
            .fill(Palette::of(&ctx.style().visuals).backdrop)
            .inner_margin(Margin::symmetric(10.0, 1.0));
        egui::TopBottomPanel::bottom("status").frame(frame).exact_height(24.0).show_separator_line(false).show(
            ctx,
            |ui| {
                ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
                ui.spacing_mut().item_spacing.x = 14.0;
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.summary(ui);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        if !self.status.show(ui) {
                            ui.add(egui::Label::new(theme::weak(ui, self.hint(ctx))).truncate());
                        }
                    });
                });
            },
        );
    }

    fn hint(&self, ctx: &egui::Context) -> String {
        let commands = format!("{}: all commands", Command::Commands.keys(ctx));
        match self.workspace.active() {
            None => commands,
            Some(_) if self.view.is_hovered => {
                "Drag: orbit     Middle or Shift+drag: pan     Wheel: zoom     Click: select, and open its graph".into()
            }
            Some(_) => format!("Space: add a node     Middle drag: pan     Wheel: zoom     F: frame     {commands}"),
        }
    }

    fn summary(&mut self, ui: &mut egui::Ui) {
        let Some(sheet) = self.workspace.active() else { return };
        let palette = Palette::of(ui.visuals());
        let errors = self.problems.iter().filter(|problem| problem.is_error()).count();
        let text = match (errors, self.problems.len()) {
            (0, 0) => theme::weak(ui, format!("{} No problems", icon::CHECK_CIRCLE)),
            (0, all) => RichText::new(format!("{} {}", icon::WARNING, count(all, "warning"))).color(palette.warning),
            _ => RichText::new(format!("{} {}", icon::X_CIRCLE, count(errors, "error"))).color(palette.error),
        };
        if ui.add(egui::Button::new(text).frame(false)).clicked() {
            self.queue.push(Command::Show(Panel::Problems));
        }
        ui.label(theme::weak(ui, count(sheet.graph().nodes.len(), "node")));
        if let Some(job) = self.jobs.first() {
            ui.label(RichText::new(format!("{}…", job.doing)).color(palette.accent));
        }
        if let Some(share) = self.stage().and_then(|stage| stage.baker.progress()) {
            ui.add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(6.0).fill(palette.accent));
            ui.label(theme::weak(ui, "Baking light"));
        }
    }
}

/// Such as "1 node" or "3 nodes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
