//! What the Scene panel needs of the session: the graphs that it can offer, and edits that start with a file.

use super::files::file_type::FileType;
use super::scene_document::MaterialPlace;
use super::state::Session;
use crate::base::{Location, Name, OrderedMap, Value};
use crate::document::{Domain, Graph, Param};
use crate::scene::{Material, MaterialField, Mesh, Object, Scene};

impl Session {
    /// The other open graphs that have a file and an output, as the scene would name them.
    pub fn graphs_for_scene(&self) -> Vec<(String, Domain)> {
        let (Some(root), Some(document)) = (self.tabs.root(), self.scene()) else { return Vec::new() };
        let others = self.tabs.iter().filter(|tab| tab.id != root.id && tab.disk.fingerprint.is_some());
        let others = others
            .filter(|tab| tab.file.path().is_some() && tab.graph().nodes.values().any(|node| node.op == "output"));
        others.map(|tab| (document.file.refer_to(&tab.file), tab.graph().settings.material.domain)).collect()
    }

    /// The parameters of all the object's graphs, with the values of its preset and with images named as the scene
    /// would name them.
    pub fn params_of(&self, object: &Object) -> OrderedMap<Name, Param> {
        let mut params = OrderedMap::default();
        let Some(document) = self.scene() else { return params };
        for (file, graph) in self.graphs_of(object) {
            for (name, mut value) in graph.values_under(object.preset.as_deref()) {
                if let Some(path) = value.path_mut() {
                    *path = document.file.refer_to(&file.join(path));
                }
                let param = Param { value, ..graph.params[&name].clone() };
                params.entry(name).or_insert(param);
            }
        }
        params
    }

    /// The presets of all the object's graphs.
    pub fn presets_of(&self, object: &Object) -> Vec<Name> {
        let names = self.graphs_of(object).flat_map(|(_, graph)| graph.presets.keys().cloned());
        indexmap::IndexSet::<Name>::from_iter(names).into_iter().collect()
    }

    fn graphs_of(&self, object: &Object) -> impl Iterator<Item = (Location, &Graph)> {
        let compiled = self.compiler.preview(&self.tabs).map(|preview| preview.scene);
        object.materials().filter_map(move |material| {
            let file = match material {
                Material::This => self.tabs.root()?.file.clone(),
                Material::Graph(path) => self.scene()?.file.join(path),
                Material::Own | Material::Flat(..) | Material::Matte(..) => return None,
            };
            let graph = self.graph_in(&file).or_else(|| Some(&*compiled?.other_graph(&file)?.project.graph))?;
            Some((file, graph))
        })
    }

    pub fn choose_material_graph(&mut self, place: MaterialPlace) {
        self.edit_scene_with_file("Choose a graph", FileType::GRAPH, move |scene, path| {
            let material = Material::Graph(path);
            match place {
                MaterialPlace::Screen(index) if index < scene.post.len() => scene.post[index] = material,
                MaterialPlace::Screen(_) => scene.post.push(material),
                MaterialPlace::Object(index, field) => match (scene.objects.get_mut(index), field) {
                    (Some(object), MaterialField::Material) => object.material = material,
                    (Some(object), MaterialField::Slot(name)) => _ = object.slots.insert(name, material),
                    (Some(object), MaterialField::Overlay) => object.overlay = Some(material),
                    (None, _) => {}
                },
            }
        });
    }

    pub fn choose_object_model(&mut self, index: usize) {
        self.edit_scene_with_file("Choose a model", FileType::MODEL, move |scene, path| {
            if let Some(object) = scene.objects.get_mut(index) {
                object.set_mesh(Mesh::Model(path));
            }
        });
    }

    /// `value` is the texture or volume whose file is to change.
    pub fn choose_object_image(&mut self, index: usize, param: Name, mut value: Value) {
        self.edit_scene_with_file("Choose an image", FileType::IMAGE, move |scene, path| {
            if let Some((object, written)) = scene.objects.get_mut(index).zip(value.path_mut()) {
                *written = path;
                object.set.insert(param, value);
            }
        });
    }

    /// `change` gets the file as the scene names it.
    fn edit_scene_with_file(
        &mut self,
        title: &'static str,
        file_type: FileType,
        change: impl FnOnce(&mut Scene, String) + 'static,
    ) {
        let Some(key) = self.tabs.root().map(|root| root.scene().clone()) else { return };
        self.choose_file(title, file_type, move |session, file| {
            let Some(document) = session.scenes.get_mut(&key) else { return };
            let path = document.file.refer_to(&file);
            if let Err(problem) = document.edit(|scene| change(scene, path)) {
                session.warn(problem.message);
            }
        });
    }
}
