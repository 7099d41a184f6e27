//! Scene files, cameras, meshes, images and baking.

mod bake;
mod camera;
mod file;
mod gltf;
mod images;
mod meshes;
pub mod models;
pub mod photoshop;

use fogwire::base::{Location, Problem};
use fogwire::scene::Scene;

fn here() -> Location {
    Location::new("test.scene.ron")
}

/// A scene that looks down -Z at the origin, with `fields` after its camera.
fn parse(fields: &str) -> Result<Scene, Problem> {
    Scene::from_ron(&format!("(version: 1, camera: (eye: (0, 0, 5), target: (0, 0, 0)), {fields})"), &here())
}
