//! Vectors, channels, constants, tangent-space normals and lighting terms.

use super::{lerp, ramp};
use crate::nodes::case::{Case, case};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec3, vec4};

/// By Snell's law.
fn refract(direction: Vec3, normal: Vec3, ior: f32) -> Vec3 {
    let along = direction.reject_from(normal) / ior;
    if along.length() > 1.0 { Vec3::ZERO } else { along - normal * (1.0 - along.length_squared()).sqrt() }
}

fn normal_blend(base: Vec3, detail: Vec3, method: usize) -> Vec3 {
    let whiteout = (base.xy() + detail.xy()).extend(base.z * detail.z).normalize();
    [whiteout, Quat::from_rotation_arc(Vec3::Z, base) * detail][method]
}

pub fn cases() -> Vec<Case> {
    vec![
        case("float", |x: f32| x),
        case("vec2", |x: Vec2| x),
        case("vec3", |x: Vec3| x),
        case("vec4", |x: Vec4| x),
        case("color", |x: Vec4| x),
        case("reroute", |x: Vec4| x),
        case("split", |v: Vec4| (v.x, v.y, v.z, v.w)),
        case("combine", |x: f32, y: f32, z: f32, w: f32| (vec4(x, y, z, w), vec3(x, y, z), Vec2::new(x, y))),
        case("swizzle", |v: Vec4, x: usize, y: usize, z: usize, w: usize| {
            let picked = Vec4::from([x, y, z, w].map(|choice| [v.x, v.y, v.z, v.w, 0.0, 1.0][choice]));
            (picked, picked.xyz(), picked.xy())
        }),
        case("split_alpha", |color: Vec4| (color.xyz(), color.w)),
        case("set_alpha", Vec3::extend),
        case("lane_range", |v: Vec3| (v.max_element(), v.min_element(), v.element_sum() / 3.0)),
        case("dot", Vec4::dot),
        case("cross", Vec3::cross),
        case("length", Vec4::length),
        case("distance", Vec4::distance),
        case("normalize", Vec4::normalize),
        case("project", Vec4::project_onto),
        case("reject", Vec4::reject_from),
        case("reflect", |ray: Vec3, normal: Vec3| ray.reject_from(normal) - ray.project_onto(normal)).unit(&["normal"]),
        case("refract", refract).unit(&["direction", "normal"]).roughly(1e-3),
        case("angle_between", |a: Vec3, b: Vec3| a.normalize().dot(b.normalize()).acos()).roughly(1e-3),
        case("rotate_about_axis", |v: Vec3, axis: Vec3, angle: f32| Quat::from_axis_angle(axis.normalize(), angle) * v)
            .roughly(1e-3),
        case("face_forward", |v: Vec3, toward: Vec3| v * v.dot(toward).signum()),
        case("flip_z", |v: Vec3| vec3(v.x, v.y, -v.z)),
        case("sphere_mask", |point: Vec4, center: Vec4, radius: f32, softness: f32| {
            ramp(radius + softness, radius, point.distance(center))
        }),
        case("normal_unpack", |color: Vec3| (color - 0.5) / 0.5),
        case("normal_strength", |n: Vec3, strength: f32| (n.xy() * strength).extend(lerp(1.0, n.z, strength.min(1.0)))),
        case("normal_blend", normal_blend).unit(&["base", "detail"]).roughly(2e-3),
        case("normal_reconstruct_z", |xy: Vec2| xy.extend((1.0 - xy.length_squared()).sqrt())).within("xy", -0.7, 0.7),
        case("fresnel", |normal: Vec3, view: Vec3, power: f32, back_faces: usize| {
            let facing = normal.normalize().dot(view.normalize());
            (1.0 - [facing.abs(), facing.max(0.0)][back_faces]).powf(power)
        }),
        case("reflectance", |normal: Vec3, view: Vec3, ior: f32| {
            let head_on = ((ior - 1.0) / (ior + 1.0)).powi(2);
            head_on + (1.0 - head_on) * (1.0 - normal.dot(view).abs()).powi(5)
        })
        .unit(&["normal", "view_dir"]),
        case("diffuse", |normal: Vec3, light: Vec3, wrap: f32| ((normal.dot(light) + wrap) / (1.0 + wrap)).max(0.0))
            .unit(&["normal", "light_dir"]),
        case("specular", |normal: Vec3, light: Vec3, view: Vec3, shininess: f32| {
            normal.dot((light + view).normalize()).max(0.0).powf(shininess) * f32::from(normal.dot(light) > 0.0)
        })
        .unit(&["normal", "light_dir", "view_dir"])
        .within("shininess", 1.0, 8.0),
        // Light travels along -light and leaves along view.
        case("scattering", |light: Vec3, view: Vec3, g: f32| {
            (1.0 - g * g) / (1.0 + g * g - 2.0 * g * (-light).dot(view)).powf(1.5)
        })
        .unit(&["light_dir", "view_dir"]),
        case("transmittance", |density: Vec4, thickness: Vec4| (-density * thickness.max(Vec4::ZERO)).exp()),
        case("ray_box", |origin: Vec3, direction: Vec3, low: Vec3, high: Vec3| {
            let (a, b) = ((low - origin) / direction, (high - origin) / direction);
            (a.min(b).max_element().max(0.0), a.max(b).min_element())
        }),
    ]
}
