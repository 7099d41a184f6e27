/// The dot product. For unit vectors, the cosine of the angle between them.
/// @title Dot Product
fn node_dot(a: T, b: T) -> f32 { return dot(a, b); }

fn node_dot_f32(a: f32, b: f32) -> f32 { return a * b; }

/// The vector at right angles to both, by the right-hand rule.
/// @title Cross Product
/// @param a = (1, 0, 0)
/// @param b = (0, 1, 0)
fn node_cross(a: vec3f, b: vec3f) -> vec3f { return cross(a, b); }

/// A vector's length.
/// @alias magnitude
fn node_length(x: T) -> f32 { return length(x); }

/// The distance between two points.
fn node_distance(a: T, b: T) -> f32 { return distance(a, b); }

/// The vector scaled to length 1. A zero vector stays zero.
/// @alias unit, normalise
/// @continuous
fn node_normalize(x: T) -> T {
    let squared = dot(x, x);
    return x * select(0.0, inverseSqrt(squared), squared > 0.0);
}

fn node_normalize_f32(x: f32) -> f32 { return sign(x); }

/// The direction in which a ray bounces off a surface.
/// @alias reflection, mirror, bounce
/// @param direction = @camera_ray.direction  Toward the surface.
/// @param normal = @normal  Unit length.
fn node_reflect(direction: vec3f, normal: vec3f) -> vec3f { return reflect(direction, normal); }

/// The direction in which a ray goes on through a surface; zero if it cannot get through.
/// @two_sided
/// @alias refraction, snell, glass
/// @param direction = @camera_ray.direction  Unit length, toward the surface.
/// @param normal = @normal  Unit length.
/// @param ior = 1.5 in 0.5..2.5  The index of refraction behind the surface over that in front: 1.33 into water.
fn node_refract(direction: vec3f, normal: vec3f, ior: f32) -> vec3f {
    return refract(direction, normal, 1.0 / max(ior, 0.01));
}

/// The part of `a` that lies along `b`.
/// @alias projection
/// @param b = (0, 1, 0)
fn node_project(a: T, b: T) -> T {
    let along = node_normalize(b);
    return along * node_dot(a, along);
}

/// The part of `a` that is at right angles to `b`.
/// @alias rejection, project on plane, flatten
/// @param b = (0, 1, 0)
fn node_reject(a: T, b: T) -> T {
    return a - node_project(a, b);
}

/// The angle between two directions in radians, from 0 to π.
/// @param a = (1, 0, 0)
/// @param b = (0, 1, 0)
/// @continuous
fn node_angle_between(a: vec3f, b: vec3f) -> f32 { return node_atan2_f32(length(cross(a, b)), dot(a, b)); }

/// Turns a vector about an axis through the origin, by the right-hand rule.
/// @alias vector rotate, spin, rodrigues
/// @param x = @position
/// @param axis = (0, 1, 0)
/// @param angle in -3.1416..3.1416  Radians.
fn node_rotate_about_axis(x: vec3f, axis: vec3f, angle: f32) -> vec3f {
    let pole = node_normalize_vec3(axis);
    let along = pole * dot(pole, x);
    return along + (x - along) * cos(angle) + cross(pole, x) * sin(angle);
}

/// The vector, reversed if need be so that it points the same way as `toward`.
/// @alias faceforward, two sided normal
/// @param x = @normal
/// @param toward = @view_dir
fn node_face_forward(x: vec3f, toward: vec3f) -> vec3f {
    return select(x, -x, dot(x, toward) < 0.0);
}

/// 1 inside a ball, fading to 0 outside it.
/// @alias proximity, falloff, radial mask
/// @param radius = 0.25 in 0..2  Of the part that is fully 1.
/// @param softness = 0.25 in 0..2  Of the fade beyond that.
fn node_sphere_mask(position: T, center: T, radius: f32, softness: f32) -> f32 {
    return unit_ramp_f32(-abs(softness), 0.0, radius - distance(position, center));
}

fn unclamped_sphere_mask(position: T, center: T, radius: f32, softness: f32) -> f32 {
    return (radius - distance(position, center)) / max(abs(softness), 1e-6) + 1.0;
}
