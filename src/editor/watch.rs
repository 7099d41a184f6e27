//! Tells which of the files in use have changed on disk.

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Programs write a file in several steps, so a change counts once the file has been left alone for this long.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Default)]
struct Shared {
    /// The paths in use, by the path without links that events carry.
    files: FxHashMap<PathBuf, Vec<PathBuf>>,
    changed: FxHashMap<PathBuf, Instant>,
}

pub struct Watcher {
    /// `None` if the system has no watches to spare. Saving still checks for changes first.
    system: Option<RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
    files: FxHashSet<PathBuf>,
    folders: FxHashSet<PathBuf>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn new(ctx: &egui::Context) -> Watcher {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let (ctx, theirs) = (ctx.clone(), shared.clone());
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) else { return };
            let Shared { files, changed } = &mut *lock(&theirs);
            for path in event.paths.iter().filter_map(|path| files.get(path)).flatten() {
                changed.insert(path.clone(), Instant::now());
                ctx.request_repaint();
            }
        });
        Watcher { system: system.ok(), shared, files: FxHashSet::default(), folders: FxHashSet::default() }
    }

    /// Watches exactly these files. It is their folders that are watched, since saving replaces a file with another.
    pub fn watch(&mut self, files: FxHashSet<PathBuf>) {
        let Some(system) = self.system.as_mut().filter(|_| files != self.files) else { return };
        let mut by_real_path: FxHashMap<PathBuf, Vec<PathBuf>> = FxHashMap::default();
        for file in &files {
            let missing = || Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?));
            if let Some(real) = file.canonicalize().ok().or_else(missing) {
                by_real_path.entry(real).or_default().push(file.clone());
            }
        }
        let folders: FxHashSet<_> = by_real_path.keys().filter_map(|file| file.parent()).map(Path::to_owned).collect();
        lock(&self.shared).files = by_real_path;
        for folder in self.folders.difference(&folders) {
            system.unwatch(folder).ok();
        }
        for folder in folders.difference(&self.folders) {
            system.watch(folder, RecursiveMode::NonRecursive).ok();
        }
        (self.files, self.folders) = (files, folders);
    }

    pub fn take_changed(&mut self, ctx: &egui::Context) -> Vec<PathBuf> {
        let mut shared = lock(&self.shared);
        let settled = shared.changed.extract_if(|_, at| at.elapsed() >= QUIET).map(|(path, _)| path).collect();
        if !shared.changed.is_empty() {
            ctx.request_repaint_after(QUIET);
        }
        settled
    }
}
