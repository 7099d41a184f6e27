//! The one owner of files: who uses each, what it holds, and whether that is still so.
//!
//! A file is watched for as long as it has a user, and nothing that was read from it is kept any longer than that.

use super::watcher::{Change, Watcher};
use crate::base::{Location, Stamp};
use crate::project::Imports;
use crate::task::Wake;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use std::time::Duration;

/// Files, each as it was just before it was read.
pub type StampedFiles = Vec<(Location, Stamp)>;

pub struct FileStore<User> {
    /// The subgraphs and node files that have been read, with each open graph in place of its file.
    pub imports: Imports,
    users: FxHashMap<User, Vec<Location>>,
    watched: FxHashMap<Location, Stamp>,
    watcher: Watcher,
    /// Changed on disk, and not yet taken.
    changed: FxHashSet<Location>,
    /// Changed or no longer watched, and perhaps still held by the renderer.
    forgotten: FxHashSet<Location>,
    revision: u64,
}

impl<User: Eq + Hash> FileStore<User> {
    pub fn new(wake: Wake) -> Self {
        FileStore {
            imports: Imports::default(),
            users: FxHashMap::default(),
            watched: FxHashMap::default(),
            watcher: Watcher::new(wake),
            changed: FxHashSet::default(),
            forgotten: FxHashSet::default(),
            revision: 0,
        }
    }

    /// Grows whenever what was made from the files may be out of date.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Says which files `user` needs from now on.
    pub fn set_files_of(&mut self, user: User, mut files: StampedFiles) {
        files.retain(|(file, _)| file.path().is_some());
        self.users.insert(user, files.iter().map(|(file, _)| file.clone()).collect());
        files.retain(|(file, _)| !self.watched.contains_key(file));
        self.watched.extend(files.iter().cloned());
        if self.drop_unused() || !files.is_empty() {
            self.watcher.watch(self.watched.keys());
        }
        // No event tells of a change between the reading of a file and the start of its watch.
        self.changed.extend(files.into_iter().filter(|(file, stamp)| Stamp::of(file) != *stamp).map(|(file, _)| file));
    }

    pub fn retain_users(&mut self, keep: impl Fn(&User) -> bool) {
        let count = self.users.len();
        self.users.retain(|user, _| keep(user));
        if self.users.len() < count && self.drop_unused() {
            self.watcher.watch(self.watched.keys());
        }
    }

    /// Has a file read again wherever it is used.
    pub fn forget(&mut self, file: &Location) {
        self.imports.forget(file);
        self.forgotten.insert(file.clone());
        self.revision += 1;
    }

    /// Asks the disk about every file, for changes that no event tells of, as on a network drive.
    pub fn check_all(&mut self) {
        let changed = self.watched.iter().filter(|(file, stamp)| Stamp::of(file) != **stamp);
        self.changed.extend(changed.map(|(file, _)| file.clone()));
    }

    /// The files that have changed on disk since the last call.
    pub fn take_changed(&mut self) -> Vec<Location> {
        for change in self.watcher.take_changes() {
            match change {
                Change::File(file) => _ = self.changed.insert(file),
                Change::Folders => {
                    self.watcher.watch_anew(self.watched.keys());
                    self.check_all();
                }
            }
        }
        let mut changed = Vec::new();
        for file in self.changed.drain() {
            if let Some(stamp) = self.watched.get_mut(&file) {
                log::info!("{file} has changed on disk");
                *stamp = Stamp::of(&file);
                changed.push(file);
            }
        }
        changed
    }

    /// The files that whoever keeps images and meshes must read again.
    pub fn take_forgotten(&mut self) -> FxHashSet<Location> {
        std::mem::take(&mut self.forgotten)
    }

    /// When to call [`FileStore::take_changed`] again, if a change is on its way.
    pub fn changes_in(&self) -> Option<Duration> {
        if self.changed.is_empty() { self.watcher.changes_in() } else { Some(Duration::ZERO) }
    }

    /// Tells whether any file lost its last user.
    fn drop_unused(&mut self) -> bool {
        let used: FxHashSet<&Location> = self.users.values().flatten().collect();
        let unused: Vec<_> = self.watched.extract_if(|file, _| !used.contains(file)).map(|(file, _)| file).collect();
        if unused.is_empty() {
            return false;
        }
        self.imports.retain(|file| !unused.contains(file));
        self.forgotten.extend(unused);
        true
    }
}
