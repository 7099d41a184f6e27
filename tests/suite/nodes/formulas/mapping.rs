//! UV mappings and texture reads.

use crate::nodes::batch::TILE;
use crate::nodes::case::{Case, case};
use crate::nodes::rig::{At, Image, TIME};
use fogwire::base::Value;
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3};
use std::f32::consts::{PI, TAU};

/// Filtering hardware has about 8 bits of precision.
const FILTERED: f32 = 0.01;

fn hexagons(uv: Vec2, scale: f32) -> (f32, Vec2, Vec2) {
    let (point, row_height) = (uv * scale, 0.75f32.sqrt());
    let row = (point.y / row_height).round();
    let mut middles: Vec<Vec2> = (-2..=2)
        .flat_map(|down| (-2..=2).map(move |across| (across as f32, row + down as f32)))
        .map(|(across, row)| vec2(point.x.round() + across + row.rem_euclid(2.0) / 2.0, row * row_height))
        .collect();
    middles.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    // For middles 1 apart, the difference of the squared distances is twice the distance to their border.
    (
        middles[1].distance_squared(point) - middles[0].distance_squared(point),
        point - middles[0] + 0.5,
        middles[0] / scale,
    )
}

fn view_slope(at: At) -> Vec2 {
    let seen = at.world_to_tangent(at.view_dir);
    vec2(seen.x, -seen.y) / seen.z
}

/// Follows the ray in steps far finer than the node's.
fn relief(at: At, image: Image, uv: Vec2, depth: f32, _: f32) -> (Vec2, f32) {
    let place = |height: f32| uv - view_slope(at) * depth * (1.0 - height);
    let height = (0..=100).rev().map(|step| step as f32 / 100.0).find(|&height| image.at(place(height)).x >= height);
    (place(height.unwrap_or(0.0)), height.unwrap_or(0.0))
}

fn bump(image: Image, uv: Vec2) -> Vec3 {
    image.at(uv).xyz() * 2.0 - 1.0
}

/// For each axis: the directions of the texture's right and up, and that projection's share.
fn projections(normal: Vec3, sharpness: f32) -> [(Vec3, Vec3, f32); 3] {
    let weights = normal.abs().powf(sharpness) / normal.abs().powf(sharpness).element_sum();
    [(Vec3::NEG_Z, Vec3::Y, weights.x), (Vec3::X, Vec3::NEG_Z, weights.y), (Vec3::X, Vec3::Y, weights.z)]
}

fn with_channels(color: glam::Vec4) -> (glam::Vec4, f32, f32, f32, f32) {
    (color, color.x, color.y, color.z, color.w)
}

pub fn cases() -> Vec<Case> {
    let turned = |uv: Vec2, center: Vec2, angle: f32| center + Vec2::from_angle(angle).rotate(uv - center);
    let whole = |case: Case| case.fixed("columns", Value::Float(5.0)).fixed("rows", Value::Float(3.0));
    vec![
        case("tiling_offset", |uv: Vec2, tiling: Vec2, offset: Vec2| uv * tiling + offset),
        case("scroll", |uv: Vec2, speed: Vec2, time: f32| uv - speed * time),
        case("flip_v", |uv: Vec2| vec2(uv.x, 1.0 - uv.y)),
        case("rotate_uv", move |uv: Vec2, center: Vec2, angle: f32| turned(uv, center, -angle)).roughly(1e-3),
        case("polar", |uv: Vec2, center: Vec2, radial: f32, around: f32| {
            vec2(2.0 * uv.distance(center) * radial, (uv - center).angle_to(Vec2::Y) / TAU * around)
        })
        .roughly(1e-3),
        case("twirl", move |uv: Vec2, center: Vec2, strength: f32, offset: Vec2| {
            turned(uv, center, strength * uv.distance(center)) + offset
        })
        .roughly(2e-3),
        case("spherize", |uv: Vec2, center: Vec2, strength: Vec2, offset: Vec2| {
            uv + (uv - center) * uv.distance(center).powi(4) * strength + offset
        }),
        case("radial_shear", |uv: Vec2, center: Vec2, strength: Vec2, offset: Vec2| {
            uv - (uv - center).perp() * uv.distance_squared(center) * strength + offset
        }),
        case("kaleidoscope", |uv: Vec2, center: Vec2, segments: f32| {
            let wedge = TAU / segments;
            let angle = (uv - center).angle_to(Vec2::Y).abs() % wedge;
            center + Vec2::from_angle(angle.min(wedge - angle)) * uv.distance(center)
        })
        .roughly(2e-3),
        whole(case("flipbook", |uv: Vec2, _: f32, _: f32, frame: f32| {
            let index = (frame.floor() as i32).rem_euclid(15);
            (uv + vec2((index % 5) as f32, (index / 5) as f32)) / vec2(5.0, 3.0)
        }))
        .within("frame", -20.0, 40.0),
        case("pixelate", |uv: Vec2, count: Vec2| uv - uv.rem_euclid(1.0 / count) + 0.5 / count)
            .within("count", 1.0, 40.0),
        case("tiles", |uv: Vec2, count: Vec2, stagger: f32| {
            let point = uv * count + Vec2::X * stagger * (uv.y * count.y).floor().rem_euclid(2.0);
            (point - point.floor(), point.floor())
        }),
        case("hexagons", hexagons).within("scale", 1.0, 8.0),
        case("parallax", |at: At, uv: Vec2, height: f32, depth: f32| uv + view_slope(at) * (height - 0.5) * depth)
            .roughly(1e-3),
        case("parallax_occlusion", relief)
            .within("uv", 0.3, 0.7)
            .within("depth", 0.0, 0.2)
            .within("steps", 8.0, 64.0)
            .roughly(0.015),
        case("texture_sample", |image: Image, uv: Vec2| with_channels(image.at(uv))).roughly(FILTERED),
        case("noise_texture", |uv: Vec2, image: Image| image.at(uv).x).roughly(FILTERED),
        case("texture_sample_level", |image: Image, uv: Vec2, _: f32| with_channels(image.at(uv)))
            .fixed("level", Value::Float(0.0))
            .roughly(FILTERED),
        case("texture_sample_level", |image: Image, _: Vec2, _: f32| with_channels(image.average()))
            .within("level", 3.0, 9.0)
            .roughly(FILTERED),
        case("texture_level", |_: Image, _: Vec2| (Image::SIZE / TILE as f32).log2()).from("uv", "ramp"),
        case("texture_size", |_: Image| (Vec2::splat(Image::SIZE), Vec2::splat(1.0 / Image::SIZE))),
        case("flow_map", |image: Image, uv: Vec2, flow: Vec2, speed: f32| {
            let copy = |phase: f32| image.at(uv - flow * phase) * (1.0 - (2.0 * phase - 1.0).abs());
            copy((TIME * speed).fract()) + copy((TIME * speed + 0.5).fract())
        })
        .roughly(FILTERED),
        case("volume_sample", Image::volume_at).within("uvw", -0.2, 1.2).roughly(FILTERED),
        case("normal_map", |at: At, image: Image, uv: Vec2, strength: f32| {
            at.tangent_to_world(bump(image, uv) * vec3(strength, strength, 1.0)).normalize()
        })
        .within("strength", 1.0, 2.0)
        .roughly(0.04),
        case("normal_from_texture", |image: Image, uv: Vec2, offset: f32, strength: f32| {
            let rise = |way: Vec2| (image.at(uv + way * offset).x - image.at(uv).x) * strength;
            vec3(1.0, 0.0, rise(Vec2::X)).cross(vec3(0.0, 1.0, rise(Vec2::NEG_Y))).normalize()
        })
        .within("strength", 0.0, 4.0)
        .roughly(0.04),
        case("triplanar", |image: Image, point: Vec3, normal: Vec3, scale: f32, sharpness: f32| {
            let read = |(right, up, share): (Vec3, Vec3, f32)| {
                image.at(vec2(point.dot(right), -point.dot(up)) * scale) * share
            };
            projections(normal, sharpness).map(read).iter().sum::<Vec4>()
        })
        .roughly(FILTERED),
        // The whiteout blend, in each projection's own frame.
        case("triplanar_normal", |image: Image, point: Vec3, normal: Vec3, scale: f32, sharpness: f32| {
            let read = |(right, up, share): (Vec3, Vec3, f32)| {
                let (bump, facing) =
                    (bump(image, vec2(point.dot(right), -point.dot(up)) * scale), normal.project_onto(right.cross(up)));
                (normal - facing + right * bump.x + up * bump.y + facing * bump.z) * share
            };
            projections(normal, sharpness).map(read).iter().sum::<Vec3>().normalize()
        })
        .unit(&["normal"])
        .roughly(0.06),
        case("cubemap_sample", |image: Image, way: Vec3, _: f32| {
            image.at(vec2(
                0.5 + way.x.atan2(-way.z) / TAU,
                (way.y.acos() / PI).clamp(0.5 / Image::SIZE, 1.0 - 0.5 / Image::SIZE),
            ))
        })
        .unit(&["direction"])
        .fixed("level", Value::Float(0.0))
        .roughly(FILTERED),
    ]
}
