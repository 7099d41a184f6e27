//! What nodes read of the surface, the camera and the scene, and the transforms between their spaces.

use super::ramp;
use crate::nodes::case::{Case, case};
use crate::nodes::rig::*;
use fogwire::base::Value;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec2};

fn transformed(matrix: Mat4, v: Vec3, kind: usize) -> Vec3 {
    let normal = Mat3::from_mat4(matrix).inverse().transpose() * v;
    [
        matrix.transform_point3(v),
        matrix.transform_vector3(v),
        matrix.transform_vector3(v).normalize(),
        normal.normalize(),
    ][kind]
}

/// The depth buffer holds what is at each pixel's centre.
fn floor_depth(screen_uv: Vec2) -> f32 {
    eye_depth(floor_at(((screen_uv * SIDE as f32).floor() + 0.5) / SIDE as f32))
}

pub fn cases() -> Vec<Case> {
    let gap = |at: At| eye_depth(at.floor()) - eye_depth(at.position);
    let on_screen = |case: Case| case.within("screen_uv", 0.05, 0.95);
    let cases = vec![
        case("position", |at: At| at.position),
        case("local_position", |at: At| at.local),
        case("per_vertex", |at: At, _: Vec4| at.position).from("x", "position"),
        case("normal", |at: At| at.normal),
        case("local_normal", |_: At| Vec3::Y),
        case("face_normal", |at: At| at.normal),
        case("tangents", |at: At| (at.tangent, at.bitangent)),
        case("uv", |at: At| at.uv),
        case("vertex_color", |_: At| Vec4::ONE),
        case("two_sided_normal", |normal: Vec3| normal),
        case("front_face", |_: At| true),
        case("time", |_: At| TIME),
        case("view_dir", |at: At| at.view_dir),
        case("mirror_dir", |at: At| 2.0 * at.view_dir.project_onto(at.normal) - at.view_dir),
        case("view_vector", |point: Vec3| EYE - point),
        case("camera_distance", |point: Vec3| EYE.distance(point)),
        case("camera_position", |_: At| EYE),
        case("camera", |_: At| {
            let [right, up, back] = camera_axes();
            (-back, right, up, Vec2::splat(2.0 * HALF_ANGLE.tan()), false)
        }),
        // The near plane is within a hand's breadth of the eye.
        case("camera_ray", |at: At| (EYE, -at.view_dir)).roughly(0.05),
        case("screen_uv", |at: At| at.screen_uv),
        case("pixel_position", |at: At| at.pixel),
        case("screen_size", |_: At| Vec2::splat(SIDE as f32)),
        case("pixel_jitter", |at: At| {
            let golden = (5f64.sqrt() - 1.0) / 2.0;
            let index = hilbert_curve(6).iter().position(|point| *point == at.pixel.as_ivec2() % 64).unwrap();
            (index as f64 * golden).fract() as f32
        }),
        case("object_origin", |_: At| ORIGIN),
        case("object_axis", |at: At| at.normal),
        case("object_scale", |_: At| SCALE),
        case("object_bounds", |at: At| {
            let reach = (at.tangent * SCALE.x / 2.0).abs() + (at.bitangent * SCALE.z / 2.0).abs();
            (ORIGIN - reach, ORIGIN + reach)
        }),
        case("eye_depth", |at: At| eye_depth(at.position)),
        case("scene_depth", |at: At| eye_depth(at.floor())),
        case("depth_diff", gap),
        case("soft_particles", move |at: At, distance: f32| ramp(0.0, distance, gap(at))).within(
            "fade_distance",
            1.0,
            8.0,
        ),
        case("intersection_glow", move |at: At, color: Vec4, width: f32, falloff: f32| {
            let mask = ramp(width, 0.0, gap(at)).powf(falloff);
            (color * mask, Vec3::splat(mask))
        })
        .within("width", 1.0, 8.0),
        case("toon_light", |color: Vec4, normal: Vec3, _: f32| {
            color.truncate() * (AMBIENT + SUN_COLOR * (normal.dot(-SUN).max(0.0) * 3.0).ceil() / 3.0)
        })
        .unit(&["normal"])
        .fixed("bands", Value::Float(3.0)),
        case("scene_position", |at: At| at.floor()),
        case("scene_color", |_: At| FLOOR_COLOR),
        on_screen(case("scene_color_at", |_: Vec2| FLOOR_COLOR)),
        on_screen(case("scene_depth_at", floor_depth)),
        case("scene_position_at", floor_at).from("screen_uv", "screen_uv"),
        case("scene_normal", |_: Vec2| Vec3::Y).within("screen_uv", 0.05, 0.95).roughly(0.02),
        on_screen(case("scene_edges", |_: Vec2, _: f32, _: f32| false)).within("threshold", 0.02, 0.5),
        case("main_light", |_: At| (-SUN, SUN_COLOR)),
        case("ambient_light", |_: At| AMBIENT),
        case("environment", |_: Vec3, _: f32| AMBIENT),
        case("fog", |point: Vec3| (FLOOR_COLOR, 1.0 - (-FOG_DENSITY * point.distance(EYE)).exp())),
        case("object_to_world", |v: Vec3, kind: usize| transformed(world_from_local(), v, kind)),
        case("world_to_object", |v: Vec3, kind: usize| transformed(world_from_local().inverse(), v, kind)),
        case("view_to_world", |v: Vec3, kind: usize| transformed(world_from_view(), v, kind)),
        case("world_to_view", |v: Vec3, kind: usize| transformed(world_from_view().inverse(), v, kind)),
        case("world_to_screen", |at: At, _: Vec3| at.screen_uv).from("position", "position"),
        case("tangent_to_world", |at: At, v: Vec3, _: Vec3, _: Vec2| at.tangent_to_world(v))
            .from("normal", "normal")
            .from("uv", "uv"),
        case("world_to_tangent", |at: At, v: Vec3| at.world_to_tangent(v)),
        // The height is the world's X, so it rises along X as far as the plane allows.
        case("normal_from_height", |_: f32, strength: f32, normal: Vec3| {
            (normal - Vec3::X.reject_from(normal) * strength).normalize()
        })
        .from("height", "position")
        .from("normal", "normal"),
        case("matcap_uv", |normal: Vec3| {
            let [right, up, _] = camera_axes();
            (vec2(normal.dot(right), -normal.dot(up)) + 1.0) / 2.0
        }),
        case("square_screen_uv", |screen_uv: Vec2| screen_uv),
    ];
    // Interpolating across a triangle is less exact than arithmetic.
    cases.into_iter().map(|case| Case { tolerance: case.tolerance.max(2e-3), ..case }).collect()
}

/// Four copies of the smaller curve, the first and last mirrored in their diagonals.
fn hilbert_curve(order: u32) -> Vec<glam::IVec2> {
    use glam::{IVec2, ivec2};
    let Some(lower) = order.checked_sub(1) else { return vec![IVec2::ZERO] };
    let (smaller, side) = (hilbert_curve(lower), 1 << lower);
    let copies =
        |p: &IVec2| [ivec2(p.y, p.x), *p + ivec2(0, side), *p + side, ivec2(2 * side - 1 - p.y, side - 1 - p.x)];
    (0..4).flat_map(|copy| smaller.iter().map(move |point| copies(point)[copy])).collect()
}
