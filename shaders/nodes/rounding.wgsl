/// Rounds down.
fn node_floor(x: T) -> T { return floor(x); }

/// Rounds up.
/// @title Ceiling
fn node_ceil(x: T) -> T { return ceil(x); }

/// Rounds to the nearest whole number. A half goes to the even one.
/// @alias integer, nearest
fn node_round(x: T) -> T { return round(x); }

/// Rounds toward zero.
/// @title Truncate
/// @alias int
fn node_trunc(x: T) -> T { return trunc(x); }

/// The part after the point: `x - floor(x)`.
/// @title Fraction
/// @alias frac
fn node_fract(x: T) -> T { return fract(x); }

/// -1 for a negative number, 0 for zero and 1 for a positive one.
fn node_sign(x: T) -> T { return sign(x); }

/// Rounds to the nearest multiple of `increment`. An increment of 0 changes nothing.
/// @alias round to, grid
/// @param increment = 0.25
fn node_snap(x: T, increment: T) -> T {
    return select(floor(x / increment + 0.5) * increment, x, increment == T(0.0));
}

/// Rounds down to one of a few levels between 0 and 1, which turns a smooth ramp into bands.
/// @alias quantize, bands, cel
/// @param steps = 4 in 1..16
fn node_posterize(x: T, steps: T) -> T { return node_divide(floor(x * steps), steps); }
