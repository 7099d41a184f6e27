//! The bar along the bottom: the last thing that happened, and the state of the graph.

use crate::base::Problem;
use crate::editor::commands::command::Command;
use crate::editor::commands::panel::Panel;
use crate::editor::commands::queue::Commands;
use crate::editor::panels::text::{capitalized, count};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use egui::{Align, Layout, Margin, RichText};
use egui_phosphor::regular as icon;

/// How long a message stays, in seconds.
const LIFETIME: f64 = 8.0;

#[derive(Default)]
pub struct StatusBar {
    message: String,
    is_warning: bool,
    shown_at: Option<f64>,
}

impl StatusBar {
    pub fn tell(&mut self, message: &str) {
        *self = StatusBar { message: capitalized(message), is_warning: false, shown_at: None };
    }

    pub fn warn(&mut self, message: &str) {
        self.tell(message);
        self.is_warning = true;
    }

    /// An old message goes with the next frame that is drawn anyway, so that it does not wake an idle editor.
    fn show_message(&mut self, ui: &mut egui::Ui) -> bool {
        let now = ui.input(|input| input.time);
        if self.message.is_empty() || now - *self.shown_at.get_or_insert(now) > LIFETIME {
            return false;
        }
        let colors = ThemeColors::of(ui.visuals());
        let (sign, color) =
            if self.is_warning { (icon::WARNING, colors.warning) } else { (icon::CHECK, colors.accent) };
        ui.add(egui::Label::new(RichText::new(format!("{sign} {}", self.message)).color(color)).truncate());
        true
    }

    pub fn show(
        &mut self,
        ctx: &egui::Context,
        session: &Session,
        problems: &[Problem],
        is_on_picture: bool,
        commands: &mut Commands,
    ) {
        let frame = egui::Frame::none()
            .fill(ThemeColors::of(&ctx.style().visuals).backdrop)
            .inner_margin(Margin::symmetric(10.0, 1.0));
        let panel = egui::TopBottomPanel::bottom("status").frame(frame).exact_height(24.0).show_separator_line(false);
        panel.show(ctx, |ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            ui.spacing_mut().item_spacing.x = 14.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                summary(ui, session, problems, commands);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if !self.show_message(ui) {
                        ui.add(egui::Label::new(theme::weak(ui, hint(ctx, session, is_on_picture))).truncate());
                    }
                });
            });
        });
    }
}

fn hint(ctx: &egui::Context, session: &Session, is_on_picture: bool) -> String {
    let commands = format!("{}: all commands", Command::CommandPalette.keys(ctx));
    match session.tabs.active() {
        None => commands,
        Some(_) if is_on_picture => {
            "Drag: orbit     Middle or Shift+drag: pan     Wheel: zoom     Click: select     F: frame".into()
        }
        Some(_) => format!("Space: add a node     Middle drag: pan     Wheel: zoom     F: frame     {commands}"),
    }
}

fn summary(ui: &mut egui::Ui, session: &Session, problems: &[Problem], commands: &mut Commands) {
    let colors = ThemeColors::of(ui.visuals());
    if let Some(tab) = session.tabs.active() {
        let errors = problems.iter().filter(|problem| problem.is_error()).count();
        let text = match (errors, problems.len()) {
            (0, 0) => theme::weak(ui, format!("{} No problems", icon::CHECK_CIRCLE)),
            (0, all) => RichText::new(format!("{} {}", icon::WARNING, count(all, "warning"))).color(colors.warning),
            _ => RichText::new(format!("{} {}", icon::X_CIRCLE, count(errors, "error"))).color(colors.error),
        };
        if ui.add(egui::Button::new(text).frame(false)).clicked() {
            commands.run(Command::Show(Panel::Problems));
        }
        ui.label(theme::weak(ui, count(tab.graph().nodes.len(), "node")));
    }
    if let Some(doing) = session.doing() {
        ui.label(RichText::new(capitalized(doing) + "…").color(colors.accent));
    }
    if let Some((file, share)) = crate::scene::loading_models().first() {
        progress(ui, *share, format!("Loading {}", file.stem()));
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(100));
    }
    if let Some((done, frames)) = session.recorder.progress() {
        stop_button(ui, commands, Command::StopRecording);
        progress(ui, done as f32 / frames as f32, format!("Recording frame {} of {frames}", frames.min(done + 1)));
    }
    if let Some(share) = session.graph_baker.progress() {
        stop_button(ui, commands, Command::StopBaking);
        progress(ui, share, format!("Baking, {:.0}%", share * 100.0));
    }
    if let Some(share) = session.scene().and_then(|scene| scene.baker.progress()) {
        progress(ui, share, "Baking light".into());
    }
}

fn progress(ui: &mut egui::Ui, share: f32, text: String) {
    let fill = ThemeColors::of(ui.visuals()).accent;
    ui.add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(6.0).fill(fill));
    ui.label(theme::weak(ui, text));
}

fn stop_button(ui: &mut egui::Ui, commands: &mut Commands, command: Command) {
    if ui.add(egui::Button::new(format!("{} Stop", icon::STOP)).small()).clicked() {
        commands.run(command);
    }
}
