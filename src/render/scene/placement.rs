//! Where a scene's objects are at a time, and how their clips pose them.

use super::draw_item::loaded;
use super::renderer::SceneRenderer;
use crate::render::materials::host::ObjectUniform;
use crate::render::materials::mesh::GpuPose;
use glam::{Mat4, Vec3};
use std::sync::Arc;

impl SceneRenderer {
    /// Each object's vertices, if its mesh has loaded.
    pub(super) fn poses(&self, time: f32) -> impl Iterator<Item = Option<Arc<GpuPose>>> {
        let objects = self.scene().objects.iter().zip(&self.meshes);
        objects.map(move |(object, mesh)| Some(loaded(mesh)?.pose(self.gpu(), object.animation.as_deref(), time)))
    }

    /// Each object's transform and bounds, and then the identity.
    pub(crate) fn placements(&self, time: f32) -> Vec<ObjectUniform> {
        let objects = self.scene().objects.iter().zip(self.poses(time));
        let placed = objects
            .map(|(object, pose)| (object.world_from_local(time), pose.map(|pose| pose.bounds).unwrap_or_default()));
        placed
            .chain([(Mat4::IDENTITY, (Vec3::splat(-0.5), Vec3::splat(0.5)))])
            .map(|(transform, bounds)| ObjectUniform::new(transform, bounds))
            .collect()
    }
}
