//! The stack of modal dialogs, and the plainest kind: a question with a few answers.

use super::Editor;
use super::theme::{self, Palette};
use crate::base::{Place, Problem, Problems};
use egui::{Align, Align2, Color32, Id, Key, Layout, Modifiers, Order, Sense, Ui, vec2};

/// What to do once a dialog has been answered.
pub type Then = Box<dyn FnOnce(&mut Editor)>;

pub trait Dialog {
    /// Gives itself back for as long as it stays open.
    fn show(self: Box<Self>, editor: &mut Editor) -> Option<Box<dyn Dialog>>;
}

impl Editor {
    /// Shows a dialog ahead of any that are waiting.
    pub(super) fn open_dialog(&mut self, dialog: impl Dialog + 'static) {
        self.dialogs.push(Box::new(dialog));
        self.ctx.memory_mut(|memory| {
            memory.stop_text_input();
            memory.close_popup();
        });
        self.ctx.request_repaint();
    }

    /// Whether a dialog is open.
    pub fn is_asking(&self) -> bool {
        !self.dialogs.is_empty()
    }

    pub(super) fn show_dialog(&mut self) {
        let Some(dialog) = self.dialogs.pop() else { return };
        let place = self.dialogs.len();
        match dialog.show(self) {
            Some(dialog) => self.dialogs.insert(place, dialog),
            None => self.ctx.request_repaint(),
        }
    }

    /// Says why something that the user asked for did not happen.
    pub(super) fn report(&mut self, title: &str, problems: impl Into<Problems>) {
        let problems = problems.into();
        let question = match &problems.0[..] {
            // With no line to point at, a sentence reads better than a compiler's report.
            [only] if only.place == Place::File => Question::new(title, only.to_string()),
            _ => Question { report: problems.to_string(), ..Question::new(title, "") },
        };
        self.open_dialog(question.cancel("OK"));
    }

    /// The value, or `None` after reporting the problem.
    pub(super) fn attempt<T>(&mut self, title: &str, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.report(title, problem)).ok()
    }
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

/// A dialog's buttons, from the right. Gives the index of the one pressed: Enter is the first and Escape the last.
pub fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(10.0);
    let mut chosen = None;
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().button_padding.x = 16.0;
        for (index, &label) in labels.iter().enumerate() {
            let button = if index == 0 { theme::primary_button(ui, label) } else { egui::Button::new(label) };
            if ui.add(button.min_size(vec2(0.0, 26.0))).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
        .or_else(|| pressed(ui, Key::Enter).then_some(0))
        .or_else(|| pressed(ui, Key::Escape).then(|| labels.len() - 1))
}

pub struct Question {
    title: String,
    text: String,
    /// Shown as the command line would print it.
    report: String,
    answers: Vec<(&'static str, Then)>,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Question {
        Question { title: title.into(), text: text.into(), report: String::new(), answers: Vec::new() }
    }

    /// The first answer is the one that Enter gives, so it must lose nothing.
    pub fn answer(mut self, label: &'static str, then: impl FnOnce(&mut Editor) + 'static) -> Question {
        self.answers.push((label, Box::new(then)));
        self
    }

    /// The last answer, which Escape gives.
    pub fn cancel(self, label: &'static str) -> Question {
        self.answer(label, |_| {})
    }
}

impl Dialog for Question {
    fn show(mut self: Box<Self>, editor: &mut Editor) -> Option<Box<dyn Dialog>> {
        let chosen = modal(&editor.ctx, &self.title, if self.report.is_empty() { 420.0 } else { 640.0 }, |ui| {
            ui.label(egui::RichText::new(&self.title).heading().strong());
            ui.add_space(4.0);
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                if self.report.is_empty() {
                    ui.label(&self.text);
                    return;
                }
                egui::Frame::none().fill(Palette::of(ui.visuals()).well).rounding(4.0).inner_margin(8.0).show(
                    ui,
                    |ui| {
                        ui.set_width(ui.available_width());
                        ui.add(
                            egui::Label::new(egui::RichText::new(self.report.trim_end()).monospace()).selectable(true),
                        );
                    },
                );
            });
            buttons(ui, &self.answers.iter().map(|answer| answer.0).collect::<Vec<_>>())
        });
        let Some(index) = chosen else { return Some(self) };
        self.answers.swap_remove(index).1(editor);
        None
    }
}
