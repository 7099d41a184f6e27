//! Modal questions and file choosers, drawn inside the window so that they work on any desktop or none.

use super::Editor;
use super::theme::{self, Palette};
use super::widgets::select_all;
use crate::base::{Place, Problem, Problems};
use egui::{Align, Align2, Color32, Id, Key, Layout, Modifiers, Order, Sense, Ui, vec2};
use egui_file_dialog::{DialogState, FileDialog};
use egui_phosphor::regular as icon;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

/// A kind of file: its name in the chooser, and its extensions, the usual one first.
#[derive(Clone, Copy)]
pub struct FileType(pub &'static str, pub &'static [&'static str]);

impl FileType {
    pub const GRAPH: FileType = FileType("Graphs", &["ron"]);
    pub const SCENE: FileType = FileType("Scenes", &["ron"]);
    pub const IMAGE: FileType = FileType("Images", &["png", "jpg", "jpeg", "tga", "hdr", "exr"]);
    pub const STRIP: FileType = FileType("Light volumes", &["exr", "png"]);
    pub const PICTURE: FileType = FileType("Pictures", &["png"]);
    pub const MODEL: FileType = FileType("glTF models", &["glb", "gltf"]);
    pub const UNITY: FileType = FileType("Unity Shader Graphs", &["shadergraph", "shadersubgraph"]);

    fn only(self, dialog: FileDialog) -> FileDialog {
        dialog.add_file_filter(self.0, Arc::new(move |path: &Path| self.matches(path))).default_file_filter(self.0)
    }

    pub fn matches(self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| self.1.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }
}

type Chosen = Box<dyn FnOnce(&mut Editor, PathBuf)>;

pub struct FileChooser {
    dialog: FileDialog,
    /// When saving: what the name must end in.
    saving: Option<FileType>,
    /// The field that holds the name, once it has shown.
    name_field: Option<Id>,
    then: Chosen,
}

impl FileChooser {
    pub fn open(
        title: &str,
        kind: FileType,
        folder: PathBuf,
        then: impl FnOnce(&mut Editor, PathBuf) + 'static,
    ) -> Self {
        let mut dialog = kind.only(file_dialog(title, folder));
        dialog.select_file();
        FileChooser { dialog, saving: None, name_field: None, then: Box::new(then) }
    }

    pub fn save(
        title: &str,
        kind: FileType,
        suggested: &Path,
        then: impl FnOnce(&mut Editor, PathBuf) + 'static,
    ) -> Self {
        let name = suggested.file_name().unwrap_or_default().to_string_lossy();
        let mut dialog = kind.only(file_dialog(title, suggested.with_file_name(""))).default_file_name(&name);
        dialog.save_file();
        FileChooser { dialog, saving: Some(kind), name_field: None, then: Box::new(then) }
    }

    pub fn folder(title: &str, folder: PathBuf, then: impl FnOnce(&mut Editor, PathBuf) + 'static) -> Self {
        let mut dialog = file_dialog(title, folder);
        dialog.select_directory();
        FileChooser { dialog, saving: None, name_field: None, then: Box::new(then) }
    }

    fn finish(self, editor: &mut Editor, mut path: PathBuf) {
        let Some(kind) = self.saving.filter(|kind| !kind.matches(&path)) else { return (self.then)(editor, path) };
        path.add_extension(kind.1[0]);
        if !path.exists() {
            return (self.then)(editor, path);
        }
        // The chooser asked only about the name as it was typed.
        editor.ask_to_replace(path, self.then);
    }
}

impl Editor {
    pub(super) fn ask_to_replace(&mut self, path: PathBuf, then: impl FnOnce(&mut Editor, PathBuf) + 'static) {
        let question = Question::new("Replace the file?", format!("{} already exists.", path.display()));
        self.open_dialog(question.answer("Replace", move |editor| then(editor, path)).cancel("Cancel"));
    }
}

fn file_dialog(title: &str, folder: PathBuf) -> FileDialog {
    let mut dialog = FileDialog::new()
        .title(title)
        .initial_directory(folder)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([720.0, 420.0])
        .show_devices(!cfg!(target_os = "linux"))
        .default_file_icon(icon::FILE)
        .default_folder_icon(icon::FOLDER_SIMPLE);
    let labels = dialog.labels_mut();
    (labels.open_button, labels.save_button, labels.cancel_button) = ("Open".into(), "Save".into(), "Cancel".into());
    dialog
}

impl Dialog for FileChooser {
    fn show(mut self: Box<Self>, editor: &mut Editor) -> Option<Box<dyn Dialog>> {
        match self.dialog.update(&editor.ctx).state() {
            DialogState::Open => {
                let ctx = &editor.ctx;
                match (self.name_field, ctx.memory(|memory| memory.focused())) {
                    // Typing replaces the suggested name.
                    (None, Some(field)) if self.saving.is_some() => {
                        self.name_field = Some(field);
                        select_all(ctx, field, &self.dialog.config_mut().default_file_name);
                    }
                    // The chooser would spend this Escape on leaving the field.
                    (Some(field), _)
                        if ctx.memory(|memory| memory.had_focus_last_frame(field))
                            && ctx.input(|input| input.key_pressed(Key::Escape)) =>
                    {
                        return None;
                    }
                    _ => {}
                }
                return Some(self);
            }
            DialogState::Selected(path) => self.finish(editor, path),
            _ => {}
        }
        None
    }
}
