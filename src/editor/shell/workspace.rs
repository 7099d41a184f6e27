//! The file that holds the open tabs, their views and the window's place from one launch to the next.
//!
//! Only the editor that holds a lock beside the file opens its tabs or writes it, so no graph opens in two by itself.

use super::placement::Placement;
use crate::base::{Kind, Location, Name, write_atomic};
use crate::editor::canvas::Viewpoint;
use crate::scene::Camera;
use crate::task::{Task, TaskPool};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const FILE: &str = "workspace.ron";
const LOCK: &str = "workspace.lock";
/// Changes that follow each other this closely share one write.
const GATHER: Duration = Duration::from_millis(400);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Workspace {
    pub window: Placement,
    pub tabs: Vec<TabRecord>,
    /// An index into the tabs. `None` is the start page.
    pub active: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TabRecord {
    pub file: String,
    /// Only recovery brings back a graph that never had a file.
    pub has_file: bool,
    /// The index of the tab that it was entered from.
    pub parent: Option<usize>,
    pub viewpoint: Option<Viewpoint>,
    /// If the user has moved it, with the scene that it was moved in.
    pub camera: Option<(String, Camera)>,
    /// `None` while the clock runs.
    pub paused_at: Option<f32>,
    pub selection: Vec<Name>,
    pub preset: Option<Name>,
}

impl Workspace {
    /// `None` if there is none, or it is damaged.
    pub fn load(folder: &Path) -> Option<Workspace> {
        ron::from_str(&Location::new(folder.join(FILE)).read_text(Kind::Graph).ok()?).ok()
    }
}

pub struct WorkspaceWriter {
    folder: PathBuf,
    lock: Option<File>,
    pool: TaskPool,
    writing: Option<Task<()>>,
    latest: Option<Workspace>,
}

impl WorkspaceWriter {
    pub fn new(folder: &Path) -> WorkspaceWriter {
        let pool = TaskPool::new("workspace", 1, Arc::new(|| {}));
        WorkspaceWriter { folder: folder.to_owned(), lock: None, pool, writing: None, latest: None }
    }

    /// Tells whether the file is this editor's, as it becomes once the others have gone.
    pub fn claim(&mut self) -> bool {
        if self.lock.is_none() {
            let lock = std::fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(LOCK)));
            self.lock = lock.ok().filter(|lock| lock.try_lock().is_ok());
        }
        self.lock.is_some()
    }

    /// Writes it soon, if it has changed.
    pub fn keep(&mut self, workspace: Workspace) {
        if self.latest.as_ref() != Some(&workspace) {
            self.start(workspace, GATHER);
        }
    }

    pub fn keep_now(&mut self, workspace: Workspace) {
        self.start(workspace, Duration::ZERO);
        if let Some(task) = &self.writing {
            task.wait();
        }
    }

    /// Losing it costs no work, so a failure is not worth an interruption.
    fn start(&mut self, workspace: Workspace, delay: Duration) {
        self.latest = Some(workspace.clone());
        if self.claim() {
            let path = self.folder.join(FILE);
            let write = move || write_atomic(&path, ron::to_string(&workspace).unwrap_or_default().as_bytes());
            self.pool.pause(delay);
            self.writing = Some(self.pool.spawn("keeping the tabs", write));
        }
    }
}
