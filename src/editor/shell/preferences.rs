//! What the editor remembers from one run to the next.

use super::{dock, saved_layout};
use crate::base::write_atomic;
use crate::editor::commands::panel::Panel;
use crate::editor::widgets::MOST_SWATCHES;
use egui::ThemePreference;
use egui_dock::{DockState, Node};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "preferences.ron";
/// A file that cannot be read is moved here, since the next save would replace it.
const DAMAGED: &str = "preferences.damaged.ron";
const MOST_RECENT: usize = 12;
pub const SCALES: [f32; 9] = [0.75, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 3.0];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: ThemePreference,
    /// `None` follows the size of the monitor.
    pub scale: Option<f32>,
    pub thumbnails: bool,
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub layout: DockState<Panel>,
    /// The colour picker's, in linear light.
    pub swatches: Vec<[f32; 4]>,
    /// As this editor last read or wrote them, to tell its own changes from another editor's.
    #[serde(skip)]
    known: Option<Box<Preferences>>,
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
            swatches: Vec::new(),
            known: None,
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
        let mut loaded = Preferences::read(folder).unwrap_or_default();
        loaded.layout = saved_layout::restored(loaded.layout);
        loaded.drop_bad_swatches();
        loaded.mark_known();
        loaded
    }

    fn read(folder: &Path) -> Option<Preferences> {
        let read = ron::de::from_bytes(&std::fs::read(folder.join(FILE)).ok()?).ok();
        if read.is_none() {
            std::fs::rename(folder.join(FILE), folder.join(DAMAGED)).ok();
        }
        read
    }

    fn drop_bad_swatches(&mut self) {
        self.swatches.retain(|swatch| swatch.iter().all(|channel| channel.is_finite()));
        self.swatches.truncate(MOST_SWATCHES);
    }

    fn mark_known(&mut self) {
        self.known = None;
        self.known = Some(Box::new(self.clone()));
    }

    /// Whether the panels have been arranged otherwise since the last save.
    pub fn has_new_layout(&self) -> bool {
        self.known.as_ref().is_none_or(|known| arrangement(&known.layout) != arrangement(&self.layout))
    }

    /// Writes what has changed here over what the file holds, which another editor may have changed too.
    /// Losing a preference costs no work, so a failure is not worth an interruption.
    pub fn save(&mut self, folder: &Path) {
        let has_new_layout = self.has_new_layout();
        let known = self.known.take().unwrap_or_default();
        let theirs = Preferences::read(folder).unwrap_or_else(|| self.clone());
        let unknown: Vec<_> = theirs.recent.into_iter().filter(|path| !self.recent.contains(path)).collect();
        self.recent.extend(unknown);
        self.recent.truncate(MOST_RECENT);
        self.swatches.retain(|swatch| theirs.swatches.contains(swatch) || !known.swatches.contains(swatch));
        let is_added = |swatch: &[f32; 4]| !known.swatches.contains(swatch) && !self.swatches.contains(swatch);
        let added: Vec<_> = theirs.swatches.into_iter().filter(is_added).collect();
        self.swatches.extend(added);
        self.drop_bad_swatches();
        let merged = Preferences {
            theme: if self.theme == known.theme { theirs.theme } else { self.theme },
            scale: if self.scale == known.scale { theirs.scale } else { self.scale },
            thumbnails: if self.thumbnails == known.thumbnails { theirs.thumbnails } else { self.thumbnails },
            layout: if has_new_layout { self.layout.clone() } else { theirs.layout },
            ..self.clone()
        };
        if let (Ok(()), Ok(text)) = (std::fs::create_dir_all(folder), ron::to_string(&merged)) {
            write_atomic(&folder.join(FILE), text.as_bytes()).ok();
        }
        self.mark_known();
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
        let window = ctx.input(|input| input.viewport().clone());
        let monitor = window.monitor_size.map_or(0.0, |size| size.min_elem());
        let monitor = monitor * std::mem::replace(&mut self.last_scale, ctx.zoom_factor());
        // A 4K monitor that the system does not scale would otherwise get text half its usual size.
        let is_unscaled = window.native_pixels_per_point.is_none_or(|scale| scale == 1.0);
        let automatic = if is_unscaled && monitor >= 2000.0 { (monitor / 270.0).round() / 4.0 } else { 1.0 };
        let scale = self.scale.filter(|scale| SCALES.contains(scale)).unwrap_or(automatic);
        ctx.set_zoom_factor(scale);
    }
}

/// What the user has chosen of a layout. The sizes of docked panels follow the window's, and are left out.
fn arrangement(layout: &DockState<Panel>) -> Vec<impl PartialEq> {
    let nodes = layout.iter_all_nodes().map(|(surface, node)| {
        let floating = node.rect().filter(|_| !surface.is_main());
        match node {
            Node::Empty => (None, None, floating),
            Node::Leaf { tabs, active, .. } => (Some((tabs, *active)), None, floating),
            Node::Vertical { fraction, .. } => (None, Some((true, *fraction)), floating),
            Node::Horizontal { fraction, .. } => (None, Some((false, *fraction)), floating),
        }
    });
    nodes.collect()
}
