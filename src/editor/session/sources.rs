//! A graph and its scene as the user has them, for another thread: unsaved documents, and the disk for the rest.

use super::graph_tab::TabId;
use super::state::Session;
use crate::base::{Location, Problem};
use crate::document::{Graph, Snapshot};
use crate::export::input_files;
use crate::project::{Imports, Project};
use crate::scene::{Scene, scene_of};
use std::sync::Arc;

pub struct Sources {
    file: Location,
    graph: Snapshot,
    is_graph_saved: bool,
    unsaved_graphs: Vec<(Location, Snapshot)>,
    scene: Arc<Scene>,
    scene_file: Location,
    is_scene_saved: bool,
}

impl Session {
    pub fn sources(&mut self, id: TabId) -> Option<Sources> {
        self.load_scenes();
        let unsaved = self.tabs.iter_mut().filter(|tab| tab.stands_for_file() && !tab.is_saved());
        let unsaved_graphs = unsaved.map(|tab| (tab.file.clone(), tab.document.snapshot())).collect();
        let tab = self.tabs.get_mut(id)?;
        let scene = self.scenes.get(tab.scene())?;
        Some(Sources {
            file: tab.file.clone(),
            graph: tab.document.snapshot(),
            is_graph_saved: tab.has_file() && tab.is_saved(),
            unsaved_graphs,
            scene: scene.scene().clone(),
            scene_file: scene.file.clone(),
            is_scene_saved: scene.is_saved(),
        })
    }
}

impl Sources {
    /// What is saved is read anew, so that it cannot be older than the disk.
    pub fn project(&self) -> Result<Project, Problem> {
        let graph = if self.is_graph_saved { Arc::new(Graph::load(&self.file)?) } else { self.graph.graph().clone() };
        Ok(self.project_of(graph))
    }

    /// With its file.
    pub fn scene(&self) -> (Arc<Scene>, Location) {
        (self.scene.clone(), self.scene_file.clone())
    }

    /// The project's scene if it has unsaved edits.
    pub fn unsaved_scene(&self, project: &Project) -> Option<(Arc<Scene>, Location)> {
        let is_wanted = !self.is_scene_saved && scene_of(&project.graph, &project.file) == self.scene_file;
        is_wanted.then(|| self.scene())
    }

    /// Whether an export's vertices would have the `corner` of slices, billboards and particles.
    pub fn faces_camera(&self, project: &Project) -> bool {
        self.scene.faces_camera_with(&self.scene_file, &project.graph, &project.file)
    }

    /// The subgraphs and node files that the graph uses, the deepest last.
    pub fn imported_files(&self) -> Vec<Location> {
        self.unsaved_imports().load_for(self.graph.graph(), &self.file)
    }

    /// Every file that the graph and its scene use, their own included.
    pub fn input_files(&self, list: InputList) -> Vec<Location> {
        let project = self.project_of(self.graph.graph().clone());
        match list {
            InputList::All => input_files(&project, &self.scene, &self.scene_file),
            InputList::ForBake => crate::export::bake_input_files(Some(&project), &self.scene, &self.scene_file),
        }
    }

    fn project_of(&self, graph: Arc<Graph>) -> Project {
        let mut imports = self.unsaved_imports();
        imports.load_for(&graph, &self.file);
        Project { graph, file: self.file.clone(), imports }
    }

    fn unsaved_imports(&self) -> Imports {
        let mut imports = Imports::default();
        for (file, snapshot) in &self.unsaved_graphs {
            imports.replace(file, snapshot.graph().clone());
        }
        imports
    }
}

#[derive(Clone, Copy)]
pub enum InputList {
    All,
    /// Without the last bake, which graphs read so that baking again changes them.
    ForBake,
}
