//! File choosers, drawn inside the window so that they work on any desktop or none.

use super::Editor;
use super::dialogs::{Dialog, Question};
use super::widgets::select_all;
use egui::{Align2, Id, Key};
use egui_file_dialog::{DialogState, FileDialog};
use egui_phosphor::regular as icon;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
