//! Finds the object under the pointer.

use super::assets::blockers::sealed;
use super::camera::Ray;
use super::file::Scene;
use super::mesh::Meshes;
use crate::base::Location;
use glam::{Mat3, Vec3};

/// The index of the nearest object that the ray meets. One whose mesh cannot be read is passed over.
pub fn pick(scene: &Scene, file: &Location, time: f32, ray: Ray) -> Option<usize> {
    // Quads that face the camera are taken to face the ray, which is close enough for a click.
    let right = Vec3::Y.cross(-ray.direction).normalize_or(Vec3::X);
    let axes = Mat3::from_cols(right, right.cross(ray.direction), -ray.direction);
    let probe = obvhs::ray::Ray::new_inf(ray.origin.into(), ray.direction.into());
    let mut meshes = Meshes::default();
    let hits = scene.objects.iter().enumerate().filter_map(|(index, object)| {
        let geometry = object.geometry_at(meshes.get(&object.mesh, file).ok()?, time);
        let triangles = geometry.triangles(object.world_from_local(time), axes * Mat3::from_diagonal(object.scale));
        let nearest = triangles.map(|corners| sealed(corners).intersect(&probe)).fold(f32::INFINITY, f32::min);
        nearest.is_finite().then_some((index, nearest))
    });
    hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
