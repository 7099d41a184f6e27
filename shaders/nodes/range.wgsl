/// Holds a value to 0..1.
/// @alias clamp01
fn node_saturate(x: T) -> T { return saturate(x); }

/// Blends between two values.
/// @alias lerp, interpolate, mix rgb
/// @param b = 1
/// @param t = 0.5 in 0..1  How far to move from a to b.
fn node_mix(a: T, b: T, t: T) -> T { return mix(a, b, t); }

/// 0 below the edge, 1 from the edge on.
/// @alias threshold, greater than
/// @param edge = 0.5
fn node_step(edge: T, x: T) -> T { return step(edge, x); }

/// Where `x` lies from `low` to `high`, held to 0..1. Equal edges make a hard step.
fn unit_ramp(low: T, high: T, x: T) -> T {
    return select(saturate((x - low) / (high - low)), step(low, x), low == high);
}

/// An S-curve from 0 at `low` to 1 at `high`. Equal edges make a hard step, and swapped ones a falling curve.
/// @alias ease, hermite
/// @param high = 1
fn node_smoothstep(low: T, high: T, x: T) -> T {
    let t = unit_ramp(low, high, x);
    return t * t * (3.0 - 2.0 * t);
}

/// Like Smoothstep, and flatter at both ends.
/// @alias quintic
/// @param high = 1
fn node_smootherstep(low: T, high: T, x: T) -> T {
    let t = unit_ramp(low, high, x);
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}
