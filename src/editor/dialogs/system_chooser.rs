//! The system's own dialogs for choosing a file or a folder.

use super::modal::{Reply, buttons, modal};
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::prompt::Access;
use egui::Id;
use rfd::{AsyncFileDialog, FileHandle};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, Wake, Waker};

/// The Linux desktops that always come with a file chooser portal. A missing portal would read as Cancel.
const DESKTOPS: [&str; 4] = ["COSMIC", "GNOME", "KDE", "X-Cinnamon"];

/// Whether this desktop has dialogs of its own.
pub fn exists() -> bool {
    let desktop = std::env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
    cfg!(any(windows, target_os = "macos")) || desktop.split(':').any(|name| DESKTOPS.contains(&name))
}

/// Opens dialogs that belong to the editor's window.
#[derive(Clone)]
pub struct SystemDialogs(AsyncFileDialog);

impl SystemDialogs {
    pub fn install(window: &eframe::CreationContext) {
        if exists() {
            let dialogs = SystemDialogs(AsyncFileDialog::new().set_parent(window).set_can_create_directories(true));
            window.egui_ctx.data_mut(|data| data.insert_temp(Id::NULL, dialogs));
        }
    }

    /// `None` on a desktop that has none, and without a window.
    pub fn of(ctx: &egui::Context) -> Option<SystemDialogs> {
        ctx.data(|data| data.get_temp(Id::NULL))
    }

    pub fn file(self, title: &'static str, file_type: FileType, access: Access) -> SystemChooser {
        let mut extensions: Vec<String> = file_type.extensions.iter().map(|&lower| lower.into()).collect();
        // Only there do the patterns tell capitals apart.
        if cfg!(target_os = "linux") {
            extensions.extend(file_type.extensions.iter().map(|lower| lower.to_uppercase()));
        }
        let dialog = self.0.set_title(title).add_filter(file_type.name, &extensions);
        let choice: Choice = match access {
            Access::Read { folder } => Box::pin(dialog.set_directory(folder).pick_file()),
            Access::Write { suggested } => {
                let name = suggested.file_name().unwrap_or_default().to_string_lossy();
                Box::pin(dialog.set_directory(suggested.with_file_name("")).set_file_name(name).save_file())
            }
        };
        SystemChooser { title, choice }
    }

    pub fn folder(self, title: &'static str, folder: &Path) -> SystemChooser {
        SystemChooser { title, choice: Box::pin(self.0.set_title(title).set_directory(folder).pick_folder()) }
    }
}

type Choice = Pin<Box<dyn Future<Output = Option<FileHandle>>>>;

pub struct SystemChooser {
    title: &'static str,
    choice: Choice,
}

struct Repaint(egui::Context);

impl Wake for Repaint {
    fn wake(self: Arc<Self>) {
        self.0.request_repaint();
    }
}

impl SystemChooser {
    /// The window keeps drawing meanwhile, and says what it waits for, since the dialog can get behind it.
    pub fn show(&mut self, ctx: &egui::Context) -> Reply<PathBuf> {
        let waker = Waker::from(Arc::new(Repaint(ctx.clone())));
        if let Poll::Ready(choice) = self.choice.as_mut().poll(&mut std::task::Context::from_waker(&waker)) {
            return choice.map_or(Reply::Cancelled, |file| Reply::Chosen(file.into()));
        }
        let button = modal(ctx, "system chooser", 300.0, |ui| {
            ui.heading(self.title);
            ui.label("Choose in the system's dialog.");
            buttons(ui, &["Cancel"])
        });
        button.map_or(Reply::Open, |_| Reply::Cancelled)
    }
}
