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

/// Where `x` lies from `low` to `high`, held to 0..1. The edges must differ.
fn linear_ramp(low: T, high: T, x: T) -> T { return saturate((x - low) / (high - low)); }

/// Where `x` lies from `low` to `high`, held to 0..1. Equal edges make a hard step.
/// @continuous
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
    return quintic_ease(unit_ramp(low, high, x));
}

fn quintic_ease(t: T) -> T { return t * t * t * (t * (t * 6.0 - 15.0) + 10.0); }

/// Holds a value between two limits. If they cross, `high` wins.
/// @alias limit
/// @param high = 1
fn node_clamp(x: T, low: T, high: T) -> T { return min(max(x, low), high); }

/// Where `x` lies between `a` and `b`: 0 at `a`, 1 at `b`, and beyond them outside. 0 if they are equal.
/// @alias inverse lerp, unlerp
/// @param b = 1
fn node_inverse_mix(a: T, b: T, x: T) -> T { return node_divide(x - a, b - a); }

/// A straight ramp from 0 at `low` to 1 at `high`, held there. Equal edges make a hard step.
/// @alias linstep, levels, map range clamped
/// @param high = 1
fn node_linear_step(low: T, high: T, x: T) -> T { return unit_ramp(low, high, x); }

/// Moves a value from one range to another. It is not held to the new range.
/// @alias map range, fit, rescale
/// @param from_low = -1
/// @param from_high = 1
/// @param to_high = 1
fn node_remap(x: T, from_low: T, from_high: T, to_low: T, to_high: T) -> T {
    return to_low + node_divide((x - from_low) * (to_high - to_low), from_high - from_low);
}

/// Brings a value into a range by starting again at `low` whenever it reaches `high`.
/// @alias cycle
/// @param high = 1
fn node_wrap(x: T, low: T, high: T) -> T {
    return low + node_modulo(x - low, high - low);
}

/// Bounces a rising value back and forth between 0 and `peak`.
/// @alias pingpong, mirror repeat
/// @param peak = 1
fn node_ping_pong(x: T, peak: T) -> T {
    return peak - abs(node_modulo(x, peak * 2.0) - peak);
}

/// 1 where `x` is near `center`, and 0 elsewhere: a stripe, a contour, a glowing edge.
/// @alias pulse, in range, between
/// @param center = 0.5
/// @param width = 0.2 in 0..1  Of the part that is fully 1.
/// @param softness = 0.05 in 0..1  Of the fade on each side.
fn node_band(x: T, center: T, width: T, softness: T) -> T {
    return node_smoothstep(-abs(softness), T(0.0), width * 0.5 - abs(x - center));
}

/// Bends the range 0..1 up or down while both ends stay put.
/// @alias ease in, ease out, midpoint
/// @param middle = 0.25 in 0..1  What 0.5 becomes.
fn node_bias(x: T, middle: T) -> T {
    let lifted = saturate(x) * saturate(middle);
    let bent = node_divide(lifted, lifted + (1.0 - saturate(x)) * (1.0 - saturate(middle)));
    return max(bent, step(T(1.0), x));
}
