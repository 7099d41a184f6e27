//! The pixels that an object covers, whatever stands in front of it.

use super::camera::Camera;
use super::geometry::Geometry;
use super::object::Object;
use glam::{Mat3, UVec2, Vec2, Vec4, Vec4Swizzles};
use image::GrayImage;

/// Beyond any object, for an orthographic lens.
const FAR: f32 = 1e7;

/// 255 where a pixel's centre is on one of the triangles, and 0 elsewhere. `geometry` is the object's at `time`.
pub fn silhouette(object: &Object, geometry: &Geometry, time: f32, camera: &Camera, size: UVec2) -> GrayImage {
    let clip_from_world =
        camera.clip_from_view(size.x as f32 / size.y as f32, FAR) * camera.world_from_view().inverse();
    let [right, up, back] = camera.axes();
    let corner_axes = Mat3::from_cols(right, up, back) * Mat3::from_diagonal(object.scale.abs());
    let mut mask = GrayImage::new(size.x, size.y);
    let mut polygon = Vec::new();
    for corners in geometry.triangles(object.world_from_local(time), corner_axes) {
        polygon.clear();
        let in_pixels = |clip: Vec4| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2();
        clip_to_near_plane(corners.map(|corner| clip_from_world * corner.extend(1.0)), |clip| {
            polygon.push(in_pixels(clip))
        });
        fill(&mut mask, &polygon);
    }
    mask
}

/// Gives the corners of the part of a triangle that is beyond the near plane, where reversed depth is 1.
fn clip_to_near_plane(corners: [Vec4; 3], mut keep: impl FnMut(Vec4)) {
    for (at, from) in corners.into_iter().enumerate() {
        let to = corners[(at + 1) % 3];
        let [start, end] = [from, to].map(|clip| clip.w - clip.z);
        if start >= 0.0 {
            keep(from);
        }
        if (start >= 0.0) != (end >= 0.0) {
            keep(from.lerp(to, start / (start - end)));
        }
    }
}

/// The polygon is convex, so each row has one span.
fn fill(mask: &mut GrayImage, polygon: &[Vec2]) {
    let (width, height) = mask.dimensions();
    // The first pixel whose centre is at or past a place.
    let pixel = |place: f32, count: u32| ((place - 0.5).ceil() as u32).min(count);
    let extent = |(low, high): (f32, f32), place: f32| (low.min(place), high.max(place));
    let (top, bottom) = polygon.iter().map(|corner| corner.y).fold((f32::MAX, f32::MIN), extent);
    for row in pixel(top, height)..pixel(bottom, height) {
        let y = row as f32 + 0.5;
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let crossing = edges.filter(|(from, to)| (from.y <= y) != (to.y <= y));
        let places = crossing.map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        let (left, right) = places.fold((f32::MAX, f32::MIN), extent);
        for column in pixel(left, width)..pixel(right, width) {
            mask[(column, row)].0 = [u8::MAX];
        }
    }
}
