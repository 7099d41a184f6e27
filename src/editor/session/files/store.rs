//! The one owner of files: who uses each, what it holds, and whether that is still so.
//!
//! A file is watched for as long as it has a user, and nothing that was read from it is kept any longer than that.

use crate::base::Location;
use crate::project::Imports;
use crate::task::Wake;
use crate::watch::{StampedFiles, WatchedFiles};
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use std::time::Duration;

pub struct FileStore<User> {
    /// The subgraphs and node files that have been read, with each open graph in place of its file.
    pub imports: Imports,
    users: FxHashMap<User, Vec<Location>>,
    watched: WatchedFiles,
    /// Changed or no longer watched, and perhaps still held by the renderer.
    forgotten: FxHashSet<Location>,
    revision: u64,
}

impl<User: Eq + Hash> FileStore<User> {
    pub fn new(wake: Wake) -> Self {
        FileStore {
            imports: Imports::default(),
            users: FxHashMap::default(),
            watched: WatchedFiles::new(wake),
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
        self.watched.add(files);
        self.drop_unused();
    }

    pub fn files_of(&self, user: &User) -> &[Location] {
        self.users.get(user).map_or(&[], Vec::as_slice)
    }

    pub fn retain_users(&mut self, keep: impl Fn(&User) -> bool) {
        let count = self.users.len();
        self.users.retain(|user, _| keep(user));
        if self.users.len() < count {
            self.drop_unused();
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
        self.watched.check_all();
    }

    /// The files that have changed on disk since the last call.
    pub fn take_changed(&mut self) -> Vec<Location> {
        self.watched.take_changed()
    }

    /// The files that whoever keeps images and meshes must read again.
    pub fn take_forgotten(&mut self) -> FxHashSet<Location> {
        std::mem::take(&mut self.forgotten)
    }

    /// When to call [`FileStore::take_changed`] again, if a change is on its way.
    pub fn changes_in(&self) -> Option<Duration> {
        self.watched.changes_in()
    }

    fn drop_unused(&mut self) {
        let used: FxHashSet<&Location> = self.users.values().flatten().collect();
        let unused = self.watched.retain(|file| used.contains(file));
        if !unused.is_empty() {
            self.imports.retain(|file| !unused.contains(file));
            self.forgotten.extend(unused);
        }
    }
}
