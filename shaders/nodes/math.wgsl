/// Adds two values.
/// @alias plus, sum, +
fn node_add(a: T, b: T) -> T { return a + b; }

/// Takes `b` from `a`.
/// @alias minus, difference, -
fn node_subtract(a: T, b: T) -> T { return a - b; }

/// Multiplies two values, lane by lane.
/// @alias times, product, scale, mul, *
/// @param a = 1
/// @param b = 1
fn node_multiply(a: T, b: T) -> T { return a * b; }

/// Divides `a` by `b`. Dividing by zero gives 0.
/// @alias over, /
/// @param b = 1
fn node_divide(a: T, b: T) -> T {
    return select(a / b, T(0.0), b == T(0.0));
}

/// Raises `a` to the power `b`. A negative `a` gives 0, unless `b` is whole.
/// @alias pow, exponent, ^
/// @param b = 2
fn node_power(a: T, b: T) -> T {
    let size = select(pow(abs(a), b), select(T(0.0), T(1.0), b == T(0.0)), (a == T(0.0)) | (b == T(0.0)));
    let whole = select(size, -size, fract(b * 0.5) == T(0.5));
    return select(size, select(T(0.0), whole, b == floor(b)), a < T(0.0));
}

/// The remainder of `a` over `b`, with the sign of `b`, so a pattern repeats through zero. 0 if `b` is 0.
/// @alias mod, remainder, floored modulo, %
/// @param b = 1
fn node_modulo(a: T, b: T) -> T {
    return select(a - b * floor(a / b), T(0.0), b == T(0.0));
}

/// The smaller of two values.
/// @title Minimum
fn node_min(a: T, b: T) -> T { return min(a, b); }

/// The larger of two values.
/// @title Maximum
fn node_max(a: T, b: T) -> T { return max(a, b); }

/// A value without its sign.
/// @title Absolute
fn node_abs(x: T) -> T { return abs(x); }

/// The square root; 0 for a negative number.
/// @title Square Root
fn node_sqrt(x: T) -> T { return sqrt(max(x, T(0.0))); }

/// The natural logarithm; 0 for zero or a negative number.
/// @title Logarithm
/// @alias ln
/// @param x = 1
fn node_log(x: T) -> T {
    return select(T(0.0), log(x), x > T(0.0));
}

/// e to the power `x`.
/// @title Exponential
fn node_exp(x: T) -> T { return exp(x); }

/// 1 minus the value.
/// @alias invert, complement, 1-x
fn node_one_minus(x: T) -> T { return 1.0 - x; }

/// The part after the point: `x - floor(x)`.
/// @title Fraction
/// @alias frac
fn node_fract(x: T) -> T { return fract(x); }

/// Rounds down.
fn node_floor(x: T) -> T { return floor(x); }

/// The sine of an angle in radians.
/// @title Sine
fn node_sin(x: T) -> T { return sin(x); }

/// The cosine of an angle in radians.
/// @title Cosine
fn node_cos(x: T) -> T { return cos(x); }
