//! Answers the request to make a subgraph.

use crate::base::{Location, Problem};
use crate::document::{Document, Graph};
use crate::edit::{Editing, Ids};
use crate::editor::canvas::state::Canvas;
use crate::project::Imports;
use crate::scene::{Material, Scene, scene_of};
use std::path::Path;

impl Canvas {
    /// Moves the selection into a new graph file.
    pub fn make_subgraph(
        &mut self,
        document: &mut Document,
        file: &Location,
        imports: &mut Imports,
        path: &Path,
    ) -> Result<(), Problem> {
        let mut editing = Editing { document, file, imports };
        let subgraph = Location::new(path);
        if scene_uses(editing.graph(), file, &subgraph) {
            return Err(Problem::error("this graph's scene uses that file: choose another name").in_file(&subgraph));
        }
        let id = editing.make_subgraph(&self.selection, path, |id| self.geometry.position(id))?;
        self.selection = Ids::from_iter([id]);
        self.geometry.pin(&mut editing);
        editing.document.end_step();
        Ok(())
    }
}

/// Whether the scene that a graph is shown in has `other` as a material.
fn scene_uses(graph: &Graph, file: &Location, other: &Location) -> bool {
    let scene_file = scene_of(graph, file);
    let Ok(scene) = Scene::load(&scene_file) else { return false };
    scene.materials().any(|material| matches!(material, Material::Graph(path) if scene_file.join(path) == *other))
}
