//! Shapes as masks and as signed distances.

use super::{hermite, ramp, smooth_min};
use crate::nodes::batch::TILE;
use crate::nodes::case::{Case, case, lanewise, mask};
use fogwire::base::Value;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use std::f32::consts::{PI, TAU};

/// To the nearest point of the box outside it, and to the nearest face inside.
fn box_distance(point: Vec3, size: Vec3, radius: f32) -> f32 {
    let radius = radius.min(size.min_element() / 2.0);
    let half = size / 2.0 - radius;
    let outside = point.distance(point.clamp(-half, half));
    (if outside > 0.0 { outside } else { -(half - point.abs()).min_element() }) - radius
}

fn segment_distance(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let is_beside = (point - start).dot(end - start) > 0.0 && (point - end).dot(start - end) > 0.0;
    if is_beside {
        (point - start).reject_from(end - start).length()
    } else {
        point.distance(start).min(point.distance(end))
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// By counting the edges that a ray crosses.
fn is_in_outline(point: Vec2, corners: &[Vec2]) -> bool {
    let crosses = |(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    edges(corners).filter(crosses).count() % 2 == 1
}

fn polygon(uv: Vec2, sides: f32, width: f32, height: f32, roundness: f32) -> bool {
    let point = (uv - 0.5) / vec2(width, height) * 2.0;
    let corner = |n| Vec2::from_angle(PI / 2.0 + (n as f32 + 0.5) * TAU / sides) * (1.0 - roundness);
    let corners: Vec<Vec2> = (0..sides as u32).map(corner).collect();
    let is_near = |(a, b): (Vec2, Vec2)| {
        segment_distance(point.extend(0.0), a.extend(0.0), b.extend(0.0)) < roundness * (PI / sides).cos()
    };
    is_in_outline(point, &corners) || edges(&corners).any(is_near)
}

fn star(uv: Vec2, points: f32, radius: f32, inner: f32) -> bool {
    let corner = |n: u32| Vec2::from_angle(n as f32 * PI / points - PI / 2.0) * radius * [1.0, inner][n as usize % 2];
    is_in_outline(uv - 0.5, &(0..points as u32 * 2).map(corner).collect::<Vec<_>>())
}

pub fn cases() -> Vec<Case> {
    let sized = |case: Case| case.within("width", 0.4, 1.0).within("height", 0.4, 1.0);
    let few = |case: Case| case.fixed("count", Value::Float(2.0));
    vec![
        sized(mask("ellipse", |uv: Vec2, width: f32, height: f32| ((uv - 0.5) / vec2(width, height)).length() < 0.5)),
        sized(mask("rectangle", |uv: Vec2, width: f32, height: f32, radius: f32| {
            box_distance((uv - 0.5).extend(0.0), Vec3::new(width, height, 9.0), radius) < 0.0
        })),
        sized(mask("polygon", polygon)).fixed("sides", Value::Float(3.0)).within("roundness", 0.0, 0.3),
        sized(mask("polygon", polygon)).fixed("sides", Value::Float(6.0)),
        mask("star", star).fixed("points", Value::Float(5.0)).within("radius", 0.4, 0.7).within("inner", 0.4, 0.7),
        mask("ring", |uv: Vec2, radius: f32, thickness: f32, fill: f32| {
            let turned = Vec2::NEG_Y.angle_to(uv - 0.5).rem_euclid(TAU) / TAU;
            (uv.distance(Vec2::splat(0.5)) - radius).abs() < thickness / 2.0 && turned < fill
        })
        .within("thickness", 0.15, 0.4),
        mask(
            "checkerboard",
            |uv: Vec2, a: Vec3, b: Vec3, count: Vec2| {
                if (uv * count).floor().element_sum() % 2.0 == 0.0 { a } else { b }
            },
        )
        .fixed("count", Value::Vec2([3.0, 5.0])),
        // So fine that each pixel covers whole squares.
        case("checkerboard", |_: Vec2, a: Vec3, b: Vec3, _: Vec2| (a + b) / 2.0)
            .from("uv", "ramp")
            .fixed("count", Value::Float(TILE as f32 * 4.0)),
        few(mask("stripes", |uv: Vec2, count: f32, width: f32, angle: f32| {
            (uv.dot(Vec2::from_angle(angle).perp()) * count).rem_euclid(1.0) < width
        }))
        .within("width", 0.2, 0.8),
        few(mask("grid", |uv: Vec2, count: Vec2, width: f32| {
            (uv * count - (uv * count).round()).abs().min_element() < width / 2.0
        }))
        .within("width", 0.2, 0.8),
        few(mask("dots", |uv: Vec2, count: Vec2, size: f32| {
            (uv * count).distance((uv * count).floor() + 0.5) < size / 2.0
        }))
        .within("size", 0.4, 0.9),
        case("radial_gradient", |uv: Vec2, center: Vec2, radius: f32, hardness: f32| {
            hermite(ramp(radius, radius * hardness, uv.distance(center)))
        })
        .within("uv", 0.0, 1.0)
        .within("center", 0.3, 0.7),
        case("sdf_circle", |uv: Vec2, center: Vec2, radius: f32| uv.distance(center) - radius),
        case("sdf_sphere", |point: Vec3, center: Vec3, radius: f32| point.distance(center) - radius),
        case("sdf_rectangle", |uv: Vec2, center: Vec2, size: Vec2, radius: f32| {
            box_distance((uv - center).extend(0.0), size.extend(99.0), radius)
        })
        .within("size", 0.2, 5.0),
        case("sdf_box", |point: Vec3, center: Vec3, size: Vec3, radius: f32| {
            box_distance(point - center, size, radius)
        })
        .within("size", 0.2, 6.0),
        case("sdf_line", |uv: Vec2, start: Vec2, end: Vec2, radius: f32| {
            segment_distance(uv.extend(0.0), start.extend(0.0), end.extend(0.0)) - radius
        }),
        case("sdf_capsule", |point: Vec3, start: Vec3, end: Vec3, radius: f32| {
            segment_distance(point, start, end) - radius
        }),
        case("sdf_torus", |point: Vec3, center: Vec3, radius: f32, tube: f32| {
            (point - center).distance((point - center).with_y(0.0).normalize() * radius) - tube
        }),
        case("sdf_cylinder", |point: Vec3, center: Vec3, radius: f32, height: f32| {
            let arm = point - center;
            box_distance(Vec3::new(arm.xz().length(), arm.y, 0.0), Vec3::new(radius * 2.0, height, 99.0), 0.0)
        }),
        case("sdf_plane", |point: Vec3, origin: Vec3, normal: Vec3| (point - origin).dot(normal) / normal.length()),
        case("sdf_combine", |a: f32, b: f32, operation: usize, k: f32| {
            [smooth_min(a, b, k), -smooth_min(-a, b, k), -smooth_min(-a, -b, k)][operation]
        }),
        case("sdf_shell", |sdf: f32, thickness: f32| (sdf - thickness / 2.0).max(-sdf - thickness / 2.0)),
        case("sdf_fill", |sdf: f32, softness: f32| ramp(softness / 2.0, -softness / 2.0, sdf)).within("sdf", -0.6, 0.6),
        lanewise("repeat_space", |x: f32, spacing: f32| (x + spacing / 2.0).rem_euclid(spacing) - spacing / 2.0)
            .within("spacing", 0.2, 2.0),
    ]
}
