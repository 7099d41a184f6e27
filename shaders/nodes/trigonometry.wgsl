/// A whole turn, in radians.
const TAU = 6.283185307;

/// The sine of an angle in radians.
/// @title Sine
fn node_sin(x: T) -> T { return sin(x); }

/// The cosine of an angle in radians.
/// @title Cosine
fn node_cos(x: T) -> T { return cos(x); }

/// The tangent of an angle in radians.
/// @title Tangent
fn node_tan(x: T) -> T { return tan(x); }

/// The angle in radians that has this sine. The input is held to -1..1.
/// @title Arcsine
fn node_asin(x: T) -> T { return asin(clamp(x, T(-1.0), T(1.0))); }

/// The angle in radians that has this cosine. The input is held to -1..1.
/// @title Arccosine
fn node_acos(x: T) -> T { return acos(clamp(x, T(-1.0), T(1.0))); }

/// The angle in radians that has this tangent.
/// @title Arctangent
fn node_atan(x: T) -> T { return atan(x); }

/// The angle in radians from +X to the point (x, y), between -π and π; 0 at the origin.
/// @title Arctangent 2
/// @alias arctan2, heading
/// @param x = 1
fn node_atan2(y: T, x: T) -> T {
    return select(atan2(y, x), sign(y) * (TAU / 4.0), x == T(0.0));
}

/// The hyperbolic sine.
/// @title Hyperbolic Sine
fn node_sinh(x: T) -> T { return sinh(x); }

/// The hyperbolic cosine.
/// @title Hyperbolic Cosine
fn node_cosh(x: T) -> T { return cosh(x); }

/// The hyperbolic tangent: squeezes any number smoothly into -1..1.
/// @title Hyperbolic Tangent
/// @alias sigmoid, soft clip
fn node_tanh(x: T) -> T {
    // Some GPUs divide one overflow by another here.
    return tanh(clamp(x, T(-15.0), T(15.0)));
}

/// Turns degrees into radians.
/// @title Degrees to Radians
/// @alias to radians, deg2rad
fn node_radians(x: T) -> T { return radians(x); }

/// Turns radians into degrees.
/// @title Radians to Degrees
/// @alias to degrees, rad2deg
fn node_degrees(x: T) -> T { return degrees(x); }
