//! Asks for a file or a folder: in the system's dialog where there is one, and otherwise inside the window.

use super::modal::Reply;
use super::system_chooser::{SystemChooser, SystemDialogs};
use super::window_chooser::WindowChooser;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::prompt::Access;
use std::path::PathBuf;

pub enum FileChooser {
    System(SystemChooser),
    InWindow(Box<WindowChooser>),
}

impl FileChooser {
    pub fn file(ctx: &egui::Context, title: &'static str, file_type: FileType, access: Access) -> FileChooser {
        match SystemDialogs::of(ctx) {
            Some(system) => FileChooser::System(system.file(title, file_type, access)),
            None => FileChooser::InWindow(Box::new(WindowChooser::file(title, file_type, access))),
        }
    }

    pub fn folder(ctx: &egui::Context, title: &'static str, folder: PathBuf) -> FileChooser {
        match SystemDialogs::of(ctx) {
            Some(system) => FileChooser::System(system.folder(title, &folder)),
            None => FileChooser::InWindow(Box::new(WindowChooser::folder(title, folder))),
        }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Reply<PathBuf> {
        match self {
            FileChooser::System(chooser) => chooser.show(ctx),
            FileChooser::InWindow(chooser) => chooser.show(ctx),
        }
    }
}
