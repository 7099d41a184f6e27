//! A set of files, and which of them are no longer as they were read.

use super::watcher::{Change, Watcher};
use crate::base::{Location, Stamp};
use crate::task::Wake;
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Duration;

/// Files, each as it was just before it was read.
pub type StampedFiles = Vec<(Location, Stamp)>;

pub struct WatchedFiles {
    stamps: FxHashMap<Location, Stamp>,
    watcher: Watcher,
    /// Changed on disk, and not yet taken.
    changed: FxHashSet<Location>,
}

impl WatchedFiles {
    /// `wake` is called when a change is on its way.
    pub fn new(wake: Wake) -> WatchedFiles {
        WatchedFiles { stamps: FxHashMap::default(), watcher: Watcher::new(wake), changed: FxHashSet::default() }
    }

    /// Tells whether any of the files is new here. A file need not exist.
    pub fn add(&mut self, mut files: StampedFiles) -> bool {
        files.retain(|(file, _)| file.path().is_some() && !self.stamps.contains_key(file));
        if files.is_empty() {
            return false;
        }
        self.stamps.extend(files.iter().cloned());
        self.watcher.watch(self.stamps.keys());
        // No event tells of a change between the reading of a file and the start of its watch.
        self.changed.extend(files.into_iter().filter(|(file, stamp)| Stamp::of(file) != *stamp).map(|(file, _)| file));
        true
    }

    /// Gives the files that are no longer watched.
    pub fn retain(&mut self, keep: impl Fn(&Location) -> bool) -> Vec<Location> {
        let dropped: Vec<_> = self.stamps.extract_if(|file, _| !keep(file)).map(|(file, _)| file).collect();
        if !dropped.is_empty() {
            self.watcher.watch(self.stamps.keys());
        }
        dropped
    }

    /// Asks the disk about every file, for changes that no event tells of, as on a network drive.
    pub fn check_all(&mut self) {
        let changed = self.stamps.iter().filter(|(file, stamp)| Stamp::of(file) != **stamp);
        self.changed.extend(changed.map(|(file, _)| file.clone()));
    }

    /// The files that have changed on disk since the last call.
    pub fn take_changed(&mut self) -> Vec<Location> {
        for change in self.watcher.take_changes() {
            match change {
                Change::File(file) => _ = self.changed.insert(file),
                Change::Folders => {
                    self.watcher.watch_anew(self.stamps.keys());
                    self.check_all();
                }
            }
        }
        let mut changed = Vec::new();
        for file in self.changed.drain() {
            if let Some(stamp) = self.stamps.get_mut(&file) {
                log::info!("{file} has changed on disk");
                *stamp = Stamp::of(&file);
                changed.push(file);
            }
        }
        changed
    }

    /// When to call [`WatchedFiles::take_changed`] again, if a change is on its way.
    pub fn changes_in(&self) -> Option<Duration> {
        if self.changed.is_empty() { self.watcher.changes_in() } else { Some(Duration::ZERO) }
    }
}
