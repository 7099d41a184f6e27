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
fn node_normalize(x: T) -> T {
    let squared = dot(x, x);
    return x * select(0.0, inverseSqrt(squared), squared > 0.0);
}

fn node_normalize_f32(x: f32) -> f32 { return sign(x); }
