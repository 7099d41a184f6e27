//! What the editor remembers from one run to the next.

use super::dock;
use crate::base::write_atomic;
use crate::editor::commands::panel::Panel;
use egui::ThemePreference;
use egui_dock::DockState;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "preferences.ron";
const MOST_RECENT: usize = 12;
pub const SCALES: [f32; 9] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 3.0];

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    /// `None` follows the size of the monitor.
    pub scale: Option<f32>,
    pub thumbnails: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub layout: DockState<Panel>,
    /// The scale of the last frame, in whose points this frame's input measures the monitor.
    #[serde(skip)]
    last_scale: f32,
}

impl Default for Preferences {
    fn default() -> Self {
        let layout = dock::default_layout();
        Preferences {
            theme: ThemePreference::Dark,
            scale: None,
            thumbnails: true,
            recent: Vec::new(),
            layout,
            last_scale: 1.0,
        }
    }
}

/// Where preferences and unsaved work are kept.
pub fn state_folder() -> PathBuf {
    match directories::ProjectDirs::from("", "", "fogwire") {
        Some(folders) => folders.state_dir().unwrap_or(folders.data_local_dir()).to_owned(),
        None => PathBuf::from(".fogwire"),
    }
}

impl Preferences {
    /// A missing or damaged file gives the defaults.
    pub fn load(folder: &Path) -> Preferences {
        let text = std::fs::read_to_string(folder.join(FILE)).unwrap_or_default();
        ron::from_str(&text).unwrap_or_default()
    }

    /// Losing a preference costs no work, so a failure is not worth an interruption.
    pub fn save(&mut self, folder: &Path) {
        // Another editor may have opened files meanwhile.
        let others = Preferences::load(folder).recent;
        let unknown: Vec<_> = others.into_iter().filter(|path| !self.recent.contains(path)).collect();
        self.recent.extend(unknown);
        self.recent.truncate(MOST_RECENT);
        if let (Ok(()), Ok(text)) = (std::fs::create_dir_all(folder), ron::to_string(self)) {
            write_atomic(&folder.join(FILE), text.as_bytes()).ok();
        }
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        // RON holds only text.
        if path.to_str().is_some() {
            self.recent.insert(0, path.to_owned());
        }
    }

    /// Steps to the next larger or smaller of [`SCALES`].
    pub fn step_scale(&mut self, current: f32, larger: bool) {
        let mut scales = SCALES.into_iter();
        let next = if larger { scales.find(|&scale| scale > current) } else { scales.rfind(|&scale| scale < current) };
        self.scale = next.or(self.scale);
    }

    pub fn apply(&mut self, ctx: &egui::Context) {
        ctx.set_theme(self.theme);
        // A 4K monitor that the system does not scale would otherwise get text a third of its usual size.
        let monitor = ctx.input(|input| input.viewport().monitor_size).map_or(0.0, |size| size.min_elem());
        let monitor = monitor * std::mem::replace(&mut self.last_scale, ctx.zoom_factor());
        let automatic = ((monitor + 8.0) / 270.0).floor().max(4.0) / 4.0;
        let scale = self.scale.filter(|scale| SCALES.contains(scale)).unwrap_or(automatic);
        ctx.set_zoom_factor(scale);
    }
}
