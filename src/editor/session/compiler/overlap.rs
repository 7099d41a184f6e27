//! Whether a graph's surfaces lie over each other, so that previews of the nearest would not show what is seen.

use crate::base::Location;
use crate::document::Cull;
use crate::project::Project;
use crate::scene::{Material, Mesh, Scene};
use std::collections::BTreeMap;

/// The graphs that are on particles, slices or a model, or on several objects: each by its path, or `None` for `This`.
#[derive(Clone, Default, PartialEq)]
pub struct Overlapping(Vec<Option<String>>);

impl Overlapping {
    pub fn of(scene: &Scene) -> Overlapping {
        let mut overlaps = BTreeMap::new();
        for object in &scene.objects {
            let has_layers = matches!(object.mesh, Mesh::Particles(_) | Mesh::Slices { .. } | Mesh::Model(_));
            for material in object.materials() {
                let path = match material {
                    Material::This => None,
                    Material::Graph(path) => Some(path.as_str()),
                    _ => continue,
                };
                overlaps.entry(path).and_modify(|overlaps| *overlaps = true).or_insert(has_layers);
            }
        }
        let paths = overlaps.into_iter().filter(|(_, overlaps)| *overlaps);
        Overlapping(paths.map(|(path, _)| path.map(str::to_owned)).collect())
    }

    /// `is_this` tells whether the scene's `This` is that graph.
    pub fn has(&self, graph: &Project, is_this: bool, scene_file: &Location) -> bool {
        // A volume is drawn on the back of its box, and its values are of interest where it is clear too.
        let is_volume = graph.graph.settings.material.cull == Cull::Front;
        let is_graph =
            |path: &Option<String>| path.as_ref().map_or(is_this, |path| scene_file.join(path) == graph.file);
        !is_volume && self.0.iter().any(is_graph)
    }
}
