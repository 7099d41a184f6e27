//! The compiler copies a function that takes a gradient or a curve for each one it is given, so it reads the stops
//! where they are stored. A shared helper would copy them all, so the two nodes each have the search.
//! `blend_stops` stands for `mix`, or for the function below that blends as the gradient does.

struct Stop {
    color: vec4f,
    position: f32,
}

/// The first `count` stops are used, and they must be sorted by position.
/// A curve is stored alike, with each point's value and slope in `color.xy`.
struct Gradient {
    count: u32,
    stops: array<Stop, 16>,
}

fn blend_stops_steps(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return select(a, b, t >= 1.0);
}

fn blend_stops_srgb(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return stop_from_srgb(mix(stop_to_srgb(a), stop_to_srgb(b), t));
}

fn blend_stops_oklab(a: vec4f, b: vec4f, t: f32) -> vec4f {
    return stop_from_oklab(mix(stop_to_oklab(a), stop_to_oklab(b), t));
}

fn stop_to_srgb(color: vec4f) -> vec4f { return vec4f(srgb_from_linear(color.rgb), color.a); }

fn stop_from_srgb(color: vec4f) -> vec4f { return vec4f(linear_from_srgb(color.rgb), color.a); }

/// The cube roots of the long, medium and short cone responses. Oklab is a linear map of them, so they blend alike.
fn stop_to_oklab(color: vec4f) -> vec4f {
    let cones = color.rgb * mat3x3f(
        0.4122214708, 0.5363325363, 0.0514459929,
        0.2119034982, 0.6806995451, 0.1073969566,
        0.0883024619, 0.2817188376, 0.6299787005,
    );
    return vec4f(sign(cones) * pow(max(abs(cones), vec3f(1e-30)), vec3f(1.0 / 3.0)), color.a);
}

fn stop_from_oklab(roots: vec4f) -> vec4f {
    let rgb = (roots.xyz * roots.xyz * roots.xyz) * mat3x3f(
        4.0767416621, -3.3077115913, 0.2309699292,
        -1.2684380046, 2.6097574011, -0.3413193965,
        -0.0041960863, -0.7034186147, 1.7076147010,
    );
    return vec4f(rgb, roots.w);
}

/// A gradient's colour at `t`, held at the end stops.
/// @title Sample Gradient
/// @alias color ramp, ramp, palette
/// @param t = 0.5 in 0..1
fn node_gradient_sample(gradient: Gradient, t: f32) -> Color {
    // A binary search. Drivers unroll its fixed steps, where some take minutes over many loops of unknown length.
    let last = clamp(gradient.count, 1u, 16u) - 1u;
    var passed = 0u;
    for (var i = 0u; i < 4u; i++) {
        let next = min(passed + (8u >> i), last);
        passed = select(passed, next, gradient.stops[next].position <= t);
    }
    let before = gradient.stops[passed];
    let after = gradient.stops[min(passed + 1u, last)];
    return blend_stops(before.color, after.color, unit_ramp_f32(before.position, after.position, t));
}

/// A curve's value at `t`, held at the end points.
/// @title Sample Curve
/// @alias float curve, curves, animation curve
/// @param t = 0.5 in 0..1
fn node_curve_sample(curve: Curve, t: f32) -> f32 {
    let last = clamp(curve.count, 1u, 16u) - 1u;
    var passed = 0u;
    for (var i = 0u; i < 4u; i++) {
        let next = min(passed + (8u >> i), last);
        passed = select(passed, next, curve.stops[next].position <= t);
    }
    let before = curve.stops[passed];
    let after = curve.stops[min(passed + 1u, last)];
    return before.color.x + curve_rise(vec3f(before.position, before.color.xy), vec3f(after.position, after.color.xy), t);
}

/// How far a curve has risen from one point toward the next at `t`. Each is a position, a value and a slope.
fn curve_rise(a: vec3f, b: vec3f, t: f32) -> f32 {
    let s = unit_ramp_f32(a.x, b.x, t);
    let bend = s * (1.0 - s) * (a.z * (1.0 - s) - b.z * s) * (b.x - a.x);
    return (b.y - a.y) * s * s * (3.0 - 2.0 * s) + bend;
}
