//! What every dialog is made of.

use crate::editor::theme;
use egui::{Align, Align2, Color32, Id, Key, Layout, Modifiers, Order, Sense, Ui, vec2};

/// How a dialog stands after a frame.
pub enum Reply<T> {
    Open,
    Chosen(T),
    Cancelled,
}

/// Dims the window, keeps the pointer from it, and shows `contents` above.
pub fn modal<R>(ctx: &egui::Context, name: &str, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let screen = ctx.screen_rect();
    let veil = egui::Area::new(Id::new("veil")).order(Order::Foreground).fixed_pos(screen.min).fade_in(false);
    let veil = veil.show(ctx, |ui| {
        ui.painter().rect_filled(screen, 0.0, Color32::from_black_alpha(120));
        ui.allocate_rect(screen, Sense::click_and_drag());
    });
    let area = egui::Area::new(Id::new(("dialog", name))).order(Order::Foreground).fade_in(false);
    let shown = area.anchor(Align2::CENTER_TOP, vec2(0.0, screen.height() * 0.14)).show(ctx, |ui| {
        let framed = |ui: &mut Ui| {
            ui.set_width(width.min(screen.width() - 60.0));
            contents(ui)
        };
        egui::Frame::window(ui.style()).inner_margin(16.0).show(ui, framed).inner
    });
    ctx.set_sublayer(veil.response.layer_id, shown.response.layer_id);
    shown.inner
}

pub fn pressed(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// Shows a dialog's numbers. The Enter that ends one of them does not press the first button too.
pub fn number_fields<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let is_typing = ui.memory(|memory| memory.focused().is_some());
    let shown = contents(ui);
    if is_typing {
        pressed(ui, Key::Enter);
    }
    shown
}

/// A dialog's buttons, from the right. Gives the index of the one pressed: Enter is the first and Escape the last.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    buttons_where(ui, labels, true)
}

/// Like [`buttons`], with the first greyed out unless it `is_allowed`.
pub fn buttons_where(ui: &mut Ui, labels: &[&str], is_allowed: bool) -> Option<usize> {
    ui.add_space(10.0);
    let mut chosen = None;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding.x = 16.0;
        for (index, &label) in labels.iter().enumerate() {
            let button = if index == 0 { theme::primary_button(ui, label) } else { egui::Button::new(label) };
            if ui.add_enabled(is_allowed || index > 0, button.min_size(vec2(0.0, 26.0))).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
        .or_else(|| (pressed(ui, Key::Enter) && is_allowed).then_some(0))
        .or_else(|| pressed(ui, Key::Escape).then(|| labels.len() - 1))
}
