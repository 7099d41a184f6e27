//! Which graph each object and screen pass of a scene uses.

use super::file::Scene;
use super::object::{Material, Object};
use crate::base::{Location, Name, OrderedMap, Value};
use crate::document::{Domain, Graph};

/// Where a graph that names no scene is shown.
pub const DEFAULT_SCENE: &str = "builtin:stage";
/// The graphs behind `Flat` and `Matte`. Each has the parameter `color`.
const FLAT: &str = "builtin:parts/flat";
const MATTE: &str = "builtin:parts/matte";

/// The scene that a graph asks to be shown in.
pub fn scene_of(graph: &Graph, file: &Location) -> Location {
    file.join(graph.settings.scene.as_deref().unwrap_or(DEFAULT_SCENE))
}

/// The graph that an object or a screen pass is drawn with.
pub struct MaterialAssignment<'a> {
    /// Its index among the scene's objects, or among its screen graphs if it has no object.
    pub index: usize,
    pub object: Option<&'a Object>,
    /// `None` for the graph being shown.
    pub graph: Option<Location>,
    /// Its own values for the graph's parameters.
    pub set: OrderedMap<Name, Value>,
}

impl Scene {
    /// Whether it puts the graph being shown on slices, a billboard or particles.
    pub(crate) fn faces_camera_with(&self, file: &Location, this: &Graph, this_file: &Location) -> bool {
        let assignments = self.assign_materials(file, this.settings.material.domain, this_file);
        let own = assignments.iter().filter(|assignment| assignment.graph.is_none());
        own.filter_map(|assignment| assignment.object).any(|object| object.mesh.faces_camera())
    }

    /// The objects in order, then the screen passes in theirs, while the graph in `this_file` is being shown.
    pub(crate) fn assign_materials(
        &self,
        file: &Location,
        this: Domain,
        this_file: &Location,
    ) -> Vec<MaterialAssignment<'_>> {
        let graph_of = |material: &Material| match material {
            Material::This => None,
            Material::Graph(path) => Some(file.join(path)).filter(|graph| graph != this_file),
            Material::Flat(..) => Some(Location::new(FLAT)),
            Material::Matte(..) => Some(Location::new(MATTE)),
        };
        let is_screen = this == Domain::Screen;
        let is_unlisted = is_screen && self.post.iter().all(|material| graph_of(material).is_some());
        let post = self.post.iter().chain(is_unlisted.then_some(&Material::This));
        let objects = self.objects.iter().enumerate().map(|(index, object)| (index, &object.material, Some(object)));
        let parts = objects.chain(post.enumerate().map(|(index, material)| (index, material, None)));
        let assignments = parts.filter_map(|(index, material, object)| {
            // One scene can serve surface and screen graphs: where the graph does not fit, `This` is plain grey or absent.
            let material = match (graph_of(material), object) {
                (None, Some(_)) if is_screen => &Material::Matte(0.6, 0.6, 0.6),
                (None, None) if !is_screen => return None,
                _ => material,
            };
            let set = match *material {
                Material::Flat(r, g, b) | Material::Matte(r, g, b) => {
                    [("color".into(), Value::Vec3([r, g, b]))].into_iter().collect()
                }
                _ => object.map(|object| object.set.clone()).unwrap_or_default(),
            };
            Some(MaterialAssignment { index, object, graph: graph_of(material), set })
        });
        assignments.collect()
    }
}
