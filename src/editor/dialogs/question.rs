//! The plainest dialog: a question with a few answers.

use super::modal::{buttons, modal};
use crate::editor::session::prompt::{Body, Question};
use crate::editor::theme::ThemeColors;
use egui::{Label, RichText, Ui};

/// Gives the index of the answer, once there is one.
pub fn show<S>(ctx: &egui::Context, question: &Question<S>) -> Option<usize> {
    let width = match question.body {
        Body::Text(_) | Body::List(_) => 420.0,
        Body::Report(_) => 640.0,
    };
    modal(ctx, &question.title, width, |ui| {
        ui.label(RichText::new(&question.title).heading().strong());
        ui.add_space(4.0);
        let labels: Vec<_> = question.answers.iter().map(|answer| answer.label.as_str()).collect();
        let listed = if matches!(question.body, Body::List(_)) { labels.len() - 1 } else { 0 };
        let body = egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            match &question.body {
                Body::Text(text) | Body::List(text) => _ = ui.label(text),
                Body::Report(text) => report(ui, text),
            }
            list(ui, &labels[..listed])
        });
        let pressed = buttons(ui, &labels[listed..]);
        body.inner.or(pressed.map(|index| listed + index))
    })
}

/// Gives the index of the one that was clicked.
fn list(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    let mut chosen = None;
    for (index, label) in labels.iter().enumerate() {
        let button = egui::Button::new(*label).truncate().min_size(egui::vec2(ui.available_width(), 26.0));
        if ui.add(button).clicked() {
            chosen = Some(index);
        }
    }
    chosen
}

fn report(ui: &mut Ui, text: &str) {
    let frame = egui::Frame::none().fill(ThemeColors::of(ui.visuals()).well).rounding(4.0).inner_margin(8.0);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(text.trim_end()).monospace()).selectable(true));
    });
}
