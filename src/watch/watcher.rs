//! Hears from the system when a file changes, or a folder or a link on the way to it.

use crate::base::Location;
use crate::task::Wake;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Programs write a file in several steps, so a change counts once the file has been left alone for this long.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change {
    File(Location),
    /// A folder or a link was made, moved or removed. Any file may now be another, and the watches must be set anew.
    Folders,
}

#[derive(Default)]
struct Shared {
    /// What an event at each path means. Events name a real folder and an entry of it.
    meanings: FxHashMap<PathBuf, Change>,
    /// When each change was last heard of.
    heard: FxHashMap<Change, Instant>,
}

pub struct Watcher {
    /// `None` if the system has no watches to spare.
    system: Option<RecommendedWatcher>,
    shared: Arc<Mutex<Shared>>,
    folders: BTreeSet<PathBuf>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    pub fn new(wake: Wake) -> Watcher {
        let shared = Arc::new(Mutex::new(Shared::default()));
        let theirs = shared.clone();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) else { return };
            let Shared { meanings, heard } = &mut *lock(&theirs);
            let overflow = event.need_rescan().then_some(&Change::Folders);
            for change in event.paths.iter().filter_map(|path| meanings.get(path)).chain(overflow) {
                heard.insert(change.clone(), Instant::now());
                wake();
            }
        });
        let system = system.inspect_err(|error| log::warn!("files cannot be watched: {error}")).ok();
        Watcher { system, shared, folders: BTreeSet::new() }
    }

    /// Watches exactly these files. It is the folders above them that are watched, since saving replaces a file with
    /// another, and a folder can be replaced too.
    pub fn watch<'a>(&mut self, files: impl Iterator<Item = &'a Location>) {
        let Some(system) = &mut self.system else { return };
        let mut meanings = FxHashMap::default();
        let mut ways: BTreeSet<&Path> = BTreeSet::new();
        for file in files {
            let (Some(given), Some(real)) = (file.path(), file.real_path()) else { continue };
            meanings.insert(real.to_owned(), Change::File(file.clone()));
            ways.extend(given.ancestors().skip(usize::from(given == real)).chain(real.ancestors().skip(1)));
        }
        for way in ways {
            if let (Some(folder), Some(name)) = (way.parent().map(Location::new), way.file_name())
                && let Some(folder) = folder.real_path()
            {
                meanings.entry(folder.join(name)).or_insert(Change::Folders);
            }
        }
        // On macOS a watch on the root would hear of every file on the disk.
        let folders = meanings.keys().filter_map(|path| path.parent()).filter(|folder| folder.parent().is_some());
        let folders: BTreeSet<PathBuf> = folders.map(Path::to_owned).collect();
        lock(&self.shared).meanings = meanings;
        for folder in self.folders.difference(&folders) {
            system.unwatch(folder).ok();
        }
        // A folder sorts before its own, so one that does not exist yet is heard of when it is made.
        for folder in folders.difference(&self.folders) {
            if let Err(error) = system.watch(folder, RecursiveMode::NonRecursive) {
                log::debug!("{} is not watched: {error}", folder.display());
            }
        }
        self.folders = folders;
    }

    /// A watch stays with the folder that it was set on, so it misses another folder of the same name.
    pub fn watch_anew<'a>(&mut self, files: impl Iterator<Item = &'a Location>) {
        self.watch(std::iter::empty());
        self.watch(files);
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        lock(&self.shared).heard.extract_if(|_, at| at.elapsed() >= QUIET).map(|(change, _)| change).collect()
    }

    /// How long it is until the next change counts.
    pub fn changes_in(&self) -> Option<Duration> {
        lock(&self.shared).heard.values().map(|at| QUIET.saturating_sub(at.elapsed())).min()
    }
}
