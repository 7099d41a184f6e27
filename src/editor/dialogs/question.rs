//! The plainest dialog: a question with a few answers.

use super::modal::{buttons, modal};
use crate::editor::session::prompt::{Body, Question};
use crate::editor::theme::ThemeColors;
use egui::{Label, RichText, Ui};

/// Gives the index of the answer, once there is one.
pub fn show<S>(ctx: &egui::Context, question: &Question<S>) -> Option<usize> {
    let width = match question.body {
        Body::Text(_) => 420.0,
        Body::Report(_) => 640.0,
    };
    modal(ctx, &question.title, width, |ui| {
        ui.label(RichText::new(&question.title).heading().strong());
        ui.add_space(4.0);
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| match &question.body {
            Body::Text(text) => _ = ui.label(text),
            Body::Report(text) => report(ui, text),
        });
        buttons(ui, &question.answers.iter().map(|answer| answer.label).collect::<Vec<_>>())
    })
}

fn report(ui: &mut Ui, text: &str) {
    let frame = egui::Frame::none().fill(ThemeColors::of(ui.visuals()).well).rounding(4.0).inner_margin(8.0);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(text.trim_end()).monospace()).selectable(true));
    });
}
