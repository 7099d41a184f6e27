//! What nodes read of a mesh's tangents, second UVs and particles. `render::slots` tests them on models.

use crate::nodes::case::{Case, case};
use crate::nodes::rig::{At, Image};
use fogwire::base::Value;
use glam::{Vec2, Vec3, vec2};

pub fn cases() -> Vec<Case> {
    vec![
        case("tangent", |at: At| (at.tangent, at.bitangent)),
        case("uv2", |at: At| at.uv),
        case("particle", |_: At| (0.0, 0.0)),
        case("normal_from_tangents", |at: At, color: Vec3, strength: f32, _: Vec3| {
            let [x, y, z] = (color * 2.0 - 1.0).to_array();
            at.tangent_to_world(Vec3::new(x * strength, y * strength, 1.0 + (z - 1.0) * strength.min(1.0))).normalize()
        })
        .from("normal", "normal")
        .within("color", 0.55, 1.0),
        // A quarter of the way from the last of four frames to the first. No read leaves its frame's 4 by 4 texels.
        case("flipbook_sample", |image: Image, uv: Vec2, _: f32, _: f32, _: f32| {
            let inside = uv.clamp(Vec2::splat(0.125), Vec2::splat(0.875));
            image.at((inside + vec2(1.0, 1.0)) / 2.0).lerp(image.at(inside / 2.0), 0.25)
        })
        .from("uv", "ramp")
        .fixed("columns", Value::Float(2.0))
        .fixed("rows", Value::Float(2.0))
        .fixed("frame", Value::Float(3.25))
        .roughly(0.01),
    ]
}
