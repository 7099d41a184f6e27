//! One open graph.

use super::files::disk_state::DiskState;
use crate::base::{Location, Name};
use crate::compile::{IterationChoices, Program};
use crate::document::{Document, Graph, display_name};
use crate::edit::Ids;
use crate::export;
use crate::render::Comparison;
use crate::scene::scene_of;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TabId(pub(super) u64);

/// An open scene. Graphs that name one scene file share it, and each has its own copy of a built-in scene.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SceneId {
    pub file: Location,
    /// The graph whose copy of a built-in scene this is.
    pub owner: Option<TabId>,
}

impl SceneId {
    pub fn new(file: Location, user: TabId) -> SceneId {
        SceneId { owner: file.path().is_none().then_some(user), file }
    }
}

/// Something that is edited and saved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DocumentId {
    Graph(TabId),
    Scene(SceneId),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Seconds.
    pub time: f32,
    pub is_playing: bool,
}

/// An export, to be repeated.
#[derive(Clone)]
pub struct ExportPlan {
    pub path: PathBuf,
    pub options: export::Options,
    /// The parameters that are written in the code.
    pub fixed: Vec<crate::base::Name>,
    /// Whether each save of the graph repeats it.
    pub on_save: bool,
}

pub struct GraphTab {
    pub id: TabId,
    /// Where the graph lives, or would if it were saved. Its paths are relative to this.
    pub file: Location,
    pub document: Document,
    pub clock: Clock,
    /// The preset that the viewport shows, and that edits to values go to.
    pub preset: Option<Name>,
    pub comparison: Option<Comparison>,
    /// Of the loops, for previews.
    pub iterations: IterationChoices,
    /// Whether a node that is shown alone follows the graph's coverage, if the user has said.
    pub solo_follows_coverage: Option<bool>,
    /// The graph that this one was entered from.
    pub parent: Option<TabId>,
    /// Whether it is a subgraph that grouping has made, and that has not been saved.
    pub is_draft: bool,
    /// A draft has no tab on show until it is entered.
    pub(super) is_hidden: bool,
    pub export: Option<ExportPlan>,
    /// The latest to have been compiled, which may be of an earlier revision.
    pub program: Option<Arc<Program>>,
    /// The parent's nodes that were selected then.
    pub(super) entered_by: Ids,
    pub(super) disk: DiskState,
    /// Where the graph's `scene` led, and how it was written then. Finding that asks the disk.
    scene: SceneId,
    written_scene: Option<String>,
}

impl GraphTab {
    pub(super) fn new(id: TabId, file: Location, document: Document, disk: DiskState) -> GraphTab {
        GraphTab {
            scene: SceneId::new(scene_of(document.graph(), &file), id),
            written_scene: document.graph().settings.scene.clone(),
            id,
            file,
            document,
            disk,
            clock: Clock::default(),
            preset: None,
            comparison: None,
            iterations: IterationChoices::default(),
            solo_follows_coverage: None,
            parent: None,
            is_draft: false,
            is_hidden: false,
            export: None,
            program: None,
            entered_by: Ids::default(),
        }
    }

    pub fn graph(&self) -> &Graph {
        self.document.graph()
    }

    /// Whether it was ever read from or written to its file.
    pub fn has_file(&self) -> bool {
        self.disk.fingerprint.is_some()
    }

    /// Whether other graphs that name its file get this graph.
    pub fn stands_for_file(&self) -> bool {
        self.has_file() || self.is_draft
    }

    pub fn is_saved(&self) -> bool {
        self.document.is_saved() && !self.disk.is_missing
    }

    /// What tabs, the title and questions call it.
    pub fn name(&self) -> String {
        match self.file.path().and_then(|path| path.file_name()).filter(|_| self.has_file()) {
            Some(name) => name.to_string_lossy().into_owned(),
            None if self.is_draft => display_name(&self.file.stem()).to_owned(),
            None => self.file.stem().into_owned(),
        }
    }

    /// The scene that the graph is shown in.
    pub fn scene(&self) -> &SceneId {
        &self.scene
    }

    pub(super) fn has_named_another_scene(&self) -> bool {
        self.written_scene != self.graph().settings.scene
    }

    pub(super) fn locate_scene(&mut self) {
        self.scene = SceneId::new(scene_of(self.graph(), &self.file), self.id);
        self.written_scene = self.graph().settings.scene.clone();
    }
}
