//! From where, how large and when a scene is seen.

use crate::scene::{Camera, Lens, Material, Mesh, Object, Scene};
use glam::Vec3;

/// Looks down on a unit plane at the origin, which fills its height.
pub const FLAT_CAMERA: Camera = Camera { eye: Vec3::Y, target: Vec3::ZERO, lens: Lens::Orthographic(1.0) };

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub camera: Camera,
    /// In pixels.
    pub size: [u32; 2],
    /// In seconds.
    pub time: f32,
}

impl View {
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }
}

/// A scene in which a white-lit plane fills a picture of this size, with `uv` running from corner to corner.
pub fn flat_scene([width, height]: [u32; 2]) -> Scene {
    let plane =
        Object { scale: Vec3::new(width as f32 / height as f32, 1.0, 1.0), ..Object::new(Mesh::Plane, Material::This) };
    let mut scene = Scene::new(FLAT_CAMERA, vec![plane]);
    scene.ambient = Vec3::ONE;
    scene
}
