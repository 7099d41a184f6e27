//! From where, how large and when a scene is seen.

use crate::render::materials::host::{ObjectUniform, ViewUniform};
use crate::scene::{Camera, Lens, Material, Mesh, Object, Scene};
use glam::{Mat4, UVec2, Vec3, Vec4};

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

    /// Tells where a point is on screen, but not how deep.
    pub(crate) fn clip_from_world(&self) -> Mat4 {
        self.camera.clip_from_view(self.aspect(), 1.0) * self.camera.world_from_view().inverse()
    }

    /// For a target of `size` pixels. `crop` is applied after the projection.
    pub(super) fn uniform(&self, scene: &Scene, objects: &[ObjectUniform], crop: Mat4, size: [u32; 2]) -> ViewUniform {
        let camera = self.camera;
        // An orthographic lens needs a far plane, and the nearer that is, the finer its depth.
        let corners = objects.iter().flat_map(ObjectUniform::corners);
        let farthest = corners.map(|corner| (camera.eye - corner).dot(camera.axes()[2])).fold(1.0, f32::max);
        let clip_from_view = crop * camera.clip_from_view(self.aspect(), farthest * 2.0);
        ViewUniform {
            clip_from_world: clip_from_view * camera.world_from_view().inverse(),
            view_from_clip: clip_from_view.as_dmat4().inverse().as_mat4(),
            world_from_view: camera.world_from_view(),
            size: UVec2::from(size).as_vec2(),
            time: self.time,
            sky_depth: 0.0,
            fog: scene.fog.map_or(Vec4::ZERO, |fog| fog.color.extend(fog.density)),
        }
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
