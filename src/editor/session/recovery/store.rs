//! Copies of unsaved work in the state folder, and finding those that an editor left behind.
//!
//! Each editor has a folder of its own and holds a lock on a file in it. The system drops the lock however the
//! process ends, so a folder that can be locked is one whose editor is gone.

use crate::base::{Location, Problem, ron_text, write_atomic};
use crate::editor::session::files::disk_state::Fingerprint;
use crate::task::{Task, TaskPool, Wake};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const FOLDER: &str = "recovery";
const LOCK: &str = "lock";
/// Starts the first line of a copy. It is a comment, so the copy is also an ordinary file that can be opened by hand.
const HEADER: &str = "// Unsaved work: ";
/// Edits that follow each other this closely share one write.
const GATHER: Duration = Duration::from_millis(400);
/// Writing a huge graph out again and again would take a core from the drag.
const DURING_GESTURES: Duration = Duration::from_secs(1);

/// What a copy is a copy of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub is_scene: bool,
    #[serde(default, skip_serializing_if = "crate::base::is_default")]
    pub is_draft: bool,
    file: String,
    pub fingerprint: Option<Fingerprint>,
    /// For a copy of a built-in scene, the file of the graph that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
}

impl Origin {
    pub fn of_graph(file: &Location, fingerprint: Option<Fingerprint>, is_draft: bool) -> Origin {
        Origin { is_scene: false, is_draft, file: file.full_name(), fingerprint, owner: None }
    }

    pub fn of_scene(file: &Location, fingerprint: Option<Fingerprint>, owner: Option<&Location>) -> Origin {
        Origin {
            is_scene: true,
            is_draft: false,
            file: file.full_name(),
            fingerprint,
            owner: owner.map(Location::full_name),
        }
    }

    pub fn file(&self) -> Location {
        Location::new(&self.file)
    }

    pub fn owner(&self) -> Option<Location> {
        self.owner.as_ref().map(Location::new)
    }
}

/// Work to keep.
pub struct Unsaved {
    pub origin: Origin,
    /// Takes a while for a large graph, so it is called on another thread.
    pub text: Box<dyn FnOnce() -> String + Send>,
}

/// The part that other threads share.
pub struct Store {
    folder: PathBuf,
    /// All that is unsaved, if it has changed since the last write.
    pending: Mutex<Option<Vec<Unsaved>>>,
    /// Held while the folder exists.
    lock: Mutex<Option<File>>,
}

impl Store {
    /// Makes the folder hold what is unsaved, and nothing else.
    pub fn flush(&self) -> Result<(), Problem> {
        let mut lock = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(unsaved) = self.pending.lock().unwrap_or_else(PoisonError::into_inner).take() else { return Ok(()) };
        if unsaved.is_empty() {
            if lock.take().is_some() {
                fs::remove_dir_all(&self.folder).ok();
            }
            return Ok(());
        }
        if lock.is_none() || !self.folder.exists() {
            let claim = fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(LOCK)));
            let claim = claim.and_then(|file| file.lock().map(|()| file));
            let failed = |error| Problem::error(format!("{error}")).in_file(&Location::new(&self.folder));
            *lock = Some(claim.map_err(failed)?);
        }
        let mut written = Vec::new();
        for Unsaved { origin, text } in unsaved {
            // Named after its file, a copy never takes the place of another's.
            let path = self.folder.join(format!("{}.ron", Fingerprint::of(&ron_text::inline(&origin))));
            write_atomic(&path, format!("{HEADER}{}\n{}", ron_text::inline(&origin), text()).as_bytes())?;
            written.push(path);
        }
        for stale in copies_in(&self.folder).filter(|path| !written.contains(path)) {
            fs::remove_file(stale).ok();
        }
        Ok(())
    }
}

fn copies_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ron"))
}

pub struct Recovery {
    pub store: Arc<Store>,
    pool: TaskPool,
    writer: Option<Task<()>>,
    /// Stands for the work that was last handed to the store.
    kept: Option<u64>,
    kept_at: Instant,
    is_postponed: bool,
}

impl Recovery {
    pub fn new(state_folder: &Path, wake: Wake) -> Recovery {
        let folder = state_folder.join(FOLDER).join(format!("{}-{:08x}", std::process::id(), fastrand::u32(..)));
        let store = Arc::new(Store { folder, pending: Mutex::default(), lock: Mutex::default() });
        let pool = TaskPool::new("recovery", 1, wake);
        Recovery { store, pool, writer: None, kept: None, kept_at: Instant::now(), is_postponed: false }
    }

    /// Whether to call [`Recovery::keep`] now. `version` changes whenever the unsaved work does.
    pub fn is_due(&mut self, version: u64, is_mid_gesture: bool) -> bool {
        let has_changed = self.kept != Some(version);
        self.is_postponed = has_changed && is_mid_gesture && self.kept_at.elapsed() < DURING_GESTURES;
        if !has_changed || self.is_postponed {
            return false;
        }
        self.kept = Some(version);
        self.kept_at = Instant::now();
        true
    }

    pub fn keep(&self, unsaved: Vec<Unsaved>) {
        *self.store.pending.lock().unwrap_or_else(PoisonError::into_inner) = Some(unsaved);
    }

    /// Starts writing what is to be kept, and says if the last write failed.
    pub fn update(&mut self) -> Result<(), Problem> {
        let written = Task::take_result(&mut self.writer).unwrap_or(Ok(()));
        if self.writer.is_none() && self.store.pending.lock().is_ok_and(|pending| pending.is_some()) {
            let store = self.store.clone();
            self.writer = Some(self.pool.spawn("keeping unsaved work", move || {
                std::thread::sleep(GATHER);
                store.flush()
            }));
        }
        written
    }

    pub fn update_in(&self) -> Option<Duration> {
        self.is_postponed.then(|| DURING_GESTURES.saturating_sub(self.kept_at.elapsed()))
    }

    pub fn keep_now(&self, unsaved: Vec<Unsaved>) -> Result<(), Problem> {
        self.keep(unsaved);
        self.store.flush()
    }
}

/// A thread that is still waiting to write may outlive the editor, and must not hold its lock.
impl Drop for Recovery {
    fn drop(&mut self) {
        self.store.lock.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

/// The folder of an editor that is gone. While this lives, no other editor offers the same work.
pub struct Leftovers {
    folder: PathBuf,
    _lock: File,
}

impl Leftovers {
    pub fn find(state_folder: &Path) -> Vec<Leftovers> {
        let folders = fs::read_dir(state_folder.join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path());
        let claim = |folder: PathBuf| {
            // An editor takes its lock before it writes a copy, so a folder without one may be a moment old.
            copies_in(&folder).next()?;
            let lock = File::create(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok())?;
            Some(Leftovers { folder, _lock: lock })
        };
        folders.filter_map(claim).collect()
    }

    /// Each copy's origin and text.
    pub fn copies(&self) -> impl Iterator<Item = Result<(Origin, String), Problem>> + use<> {
        copies_in(&self.folder).map(|path| {
            let file = Location::new(path);
            let text = file.read_text(crate::base::Kind::Graph)?;
            let (header, text) = text.strip_prefix(HEADER).and_then(|text| text.split_once('\n')).unwrap_or_default();
            Ok((ron_text::parse(header).map_err(|problem| problem.in_file(&file))?, text.to_owned()))
        })
    }

    pub fn discard(&self) {
        fs::remove_dir_all(&self.folder).ok();
    }
}
