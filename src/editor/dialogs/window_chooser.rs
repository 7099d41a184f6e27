//! File choosers drawn inside the window, for desktops that have none of their own.

use super::modal::Reply;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::prompt::Access;
use crate::editor::widgets::select_all;
use egui::{Align2, Id, Key};
use egui_file_dialog::{DialogMode, DialogState, FileDialog};
use egui_phosphor::regular as icon;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct WindowChooser {
    dialog: FileDialog,
    /// The field that holds the name to save under, once it has shown.
    name_field: Option<Id>,
}

impl WindowChooser {
    pub fn file(title: &str, file_type: FileType, access: Access) -> WindowChooser {
        let filtered = |folder| {
            let filter = Arc::new(move |path: &Path| file_type.matches(path));
            file_dialog(title, folder).add_file_filter(file_type.name, filter).default_file_filter(file_type.name)
        };
        let mut dialog;
        match access {
            Access::Read { folder } => {
                dialog = filtered(folder);
                dialog.select_file();
            }
            Access::Write { suggested } => {
                let name = suggested.file_name().unwrap_or_default().to_string_lossy();
                dialog = filtered(suggested.with_file_name("")).default_file_name(&name);
                dialog.save_file();
            }
        }
        WindowChooser { dialog, name_field: None }
    }

    pub fn folder(title: &str, folder: PathBuf) -> WindowChooser {
        let mut dialog = file_dialog(title, folder);
        dialog.select_directory();
        WindowChooser { dialog, name_field: None }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Reply<PathBuf> {
        match self.dialog.update(ctx).state() {
            DialogState::Open => {}
            DialogState::Selected(path) => return Reply::Chosen(path),
            _ => return Reply::Cancelled,
        }
        let was_naming = self.name_field.is_some_and(|field| ctx.memory(|memory| memory.had_focus_last_frame(field)));
        // The chooser would spend this Escape on leaving the field.
        if was_naming && ctx.input(|input| input.key_pressed(Key::Escape)) {
            return Reply::Cancelled;
        }
        if self.name_field.is_none()
            && self.dialog.mode() == DialogMode::SaveFile
            && let Some(field) = ctx.memory(|memory| memory.focused())
        {
            // Typing replaces the suggested name.
            self.name_field = Some(field);
            select_all(ctx, field, &self.dialog.config_mut().default_file_name);
        }
        Reply::Open
    }
}

fn file_dialog(title: &str, folder: PathBuf) -> FileDialog {
    let mut dialog = FileDialog::new()
        .title(title)
        .initial_directory(folder)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([720.0, 420.0])
        .show_devices(false)
        .default_file_icon(icon::FILE)
        .default_folder_icon(icon::FOLDER_SIMPLE);
    let labels = dialog.labels_mut();
    labels.open_button = "Open".into();
    labels.save_button = "Save".into();
    labels.cancel_button = "Cancel".into();
    dialog
}
