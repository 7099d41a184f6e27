//! Lists the files that a graph and its scene use, so that no output replaces one.

use crate::base::{Location, Value};
use crate::document::{Graph, Input};
use crate::project::{Imports, Project, Source};
use crate::scene::{Material, Scene, scene_of};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Every file that the graph and the scene use or name, sorted, whether or not it exists or reaches the picture.
///
/// These are the graph, its subgraphs, node files and images; `scene` and the graph's own scene, with their models,
/// the models' buffers and the objects' images; and all the same for those scenes' other graphs. No image is read.
pub fn input_files(project: &Project, scene: &Scene, scene_file: &Location) -> Vec<Location> {
    export_input_files(project, Some((scene, scene_file)))
}

/// Like [`input_files`], for the strip of a bake. A file that is used only as a volume with the bake's number of slices
/// is left out: it is the last bake, which graphs read so that baking again changes them.
pub fn bake_input_files(project: Option<&Project>, scene: &Scene, scene_file: &Location) -> Vec<Location> {
    let mut walk = Walk { baked_slices: scene.light_volume.map(|volume| volume.slices), ..Walk::default() };
    if let Some(project) = project {
        walk.add_project(project);
    }
    walk.add_scene(scene, scene_file);
    walk.files.into_iter().collect()
}

/// [`input_files`], with the graph's own scene alone if no other is given.
pub(crate) fn export_input_files(project: &Project, scene: Option<(&Scene, &Location)>) -> Vec<Location> {
    let mut walk = Walk::default();
    walk.add_project(project);
    if let Some((scene, file)) = scene {
        walk.add_scene(scene, file);
    }
    let own_file = scene_of(&project.graph, &project.file);
    if scene.is_none_or(|(_, file)| *file != own_file)
        && own_file.path().is_some()
        && let Ok(own) = Scene::load(&own_file)
    {
        walk.add_scene(&own, &own_file);
    }
    walk.files.into_iter().collect()
}

/// A file that cannot be read is listed, and whoever needs its contents reports that.
#[derive(Default)]
struct Walk {
    files: BTreeSet<Location>,
    imports: Imports,
    visited_graphs: FxHashSet<Location>,
    /// Volumes with this many slices are not listed.
    baked_slices: Option<u32>,
}

impl Walk {
    fn add_project(&mut self, project: &Project) {
        self.imports.extend(&project.imports);
        self.add_graph(&project.graph, &project.file);
    }

    fn add_graph(&mut self, graph: &Graph, file: &Location) {
        let used = self.imports.load_for(graph, file);
        self.add_named_by(graph, file);
        for file in used {
            if let Ok(subgraph) = self.imports.subgraph(&file).cloned() {
                self.add_named_by(&subgraph.graph, &file);
            }
            self.files.insert(file);
        }
    }

    /// The graph's own file, its scene's, and its images.
    fn add_named_by(&mut self, graph: &Graph, file: &Location) {
        if !self.visited_graphs.insert(file.clone()) {
            return;
        }
        self.files.insert(file.clone());
        self.files.extend(graph.settings.scene.as_ref().map(|scene| file.join(scene)));
        for param in graph.params.values() {
            self.add_image(&param.value, file);
        }
        for value in graph.presets.values().flat_map(|preset| preset.values()) {
            self.add_image(value, file);
        }
        for node in graph.nodes.values() {
            for (_, input) in node.inputs.iter() {
                if let Input::Value(value) = input {
                    self.add_image(value, file);
                }
            }
            // A node file can give a port an image as its default.
            if node.custom().is_some()
                && let Ok(signature) = (Source { graph, file, imports: &self.imports }).signature(node)
            {
                for port in &signature.inputs {
                    self.add_image(&port.default, file);
                }
            }
        }
    }

    fn add_image(&mut self, value: &Value, written_in: &Location) {
        let is_last_bake = matches!(value, Value::Volume(volume) if Some(volume.slices) == self.baked_slices);
        if let Some(path) = value.path()
            && !is_last_bake
        {
            self.files.insert(written_in.join(path));
        }
    }

    fn add_scene(&mut self, scene: &Scene, file: &Location) {
        self.files.insert(file.clone());
        self.files.extend(scene.environment.as_ref().map(|environment| file.join(&environment.image)));
        let mut models = Vec::new();
        for object in &scene.objects {
            // Finding a model's buffers reads the model, so each is asked once.
            if !models.contains(&&object.mesh) {
                let model_files = object.mesh.files(file);
                if !model_files.is_empty() {
                    models.push(&object.mesh);
                }
                self.files.extend(model_files);
            }
            for value in object.set.values() {
                self.add_image(value, file);
            }
        }
        for material in scene.materials() {
            let Material::Graph(path) = material else { continue };
            let graph_file = file.join(path);
            if !self.visited_graphs.contains(&graph_file)
                && let Ok(loaded) = self.imports.load_subgraph(&graph_file).cloned()
            {
                self.add_graph(&loaded.graph, &graph_file);
            }
            self.files.insert(graph_file);
        }
    }
}
