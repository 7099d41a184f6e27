/// Adds two values.
/// @alias plus, sum, +
fn node_add(a: T, b: T) -> T { return a + b; }

/// Takes `b` from `a`.
/// @alias minus, difference, -
fn node_subtract(a: T, b: T) -> T { return a - b; }

/// Multiplies two values, component by component.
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
/// @continuous
fn node_power(a: T, b: T) -> T {
    let size = select(pow(abs(a), b), select(T(0.0), T(1.0), b == T(0.0)), (a == T(0.0)) | (b == T(0.0)));
    let whole = select(size, -size, fract(b * 0.5) == T(0.5));
    return select(size, select(T(0.0), whole, b == floor(b)), a < T(0.0));
}

/// The remainder of `a` over `b`, with the sign of `b`, so a pattern repeats through zero. 0 if `b` is 0.
/// @alias mod, floored modulo, %
/// @param b = 1
fn node_modulo(a: T, b: T) -> T {
    let rest = a - b * floor(a / b);
    // An inexact division can leave the quotient one too high or too low.
    let raised = select(rest, rest + b, rest * sign(b) < T(0.0));
    let lowered = select(raised, raised - b, abs(raised) >= abs(b));
    return select(lowered, T(0.0), (b == T(0.0)) | (abs(lowered) >= abs(b)) | (lowered * sign(b) < T(0.0)));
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
/// @continuous
fn node_log(x: T) -> T {
    return select(T(0.0), log(x), x > T(0.0));
}

/// e to the power `x`.
/// @title Exponential
fn node_exp(x: T) -> T { return exp(x); }

/// 1 minus the value.
/// @alias invert, complement, 1-x
fn node_one_minus(x: T) -> T { return 1.0 - x; }

/// The value with the opposite sign.
/// @alias minus, opposite, -x
fn node_negate(x: T) -> T { return -x; }

/// Multiplies `a` by `b`, then adds `c`.
/// @alias mad, fma, scale and bias
/// @param b = 1
fn node_multiply_add(a: T, b: T, c: T) -> T { return a * b + c; }

/// 1 divided by the value; 0 for 0.
/// @alias rcp, inverse, 1/x
/// @param x = 1
fn node_reciprocal(x: T) -> T { return node_divide(T(1.0), x); }

/// 1 divided by the square root; 0 for zero or a negative number.
/// @title Inverse Square Root
/// @alias rsqrt, reciprocal square root
/// @param x = 1
/// @continuous
fn node_inverse_sqrt(x: T) -> T {
    return select(T(0.0), inverseSqrt(x), x > T(0.0));
}

/// The remainder of `a` over `b`, with the sign of `a`, as in HLSL and C. 0 if `b` is 0.
/// @alias fmod, truncated modulo
/// @param b = 1
fn node_remainder(a: T, b: T) -> T {
    return node_modulo(abs(a), abs(b)) * sign(a);
}

/// 2 to the power `x`.
/// @title Exponential 2
fn node_exp2(x: T) -> T { return exp2(x); }

/// The logarithm to any base; 0 for zero or a negative number.
/// @title Logarithm to Base
/// @alias log2, log10
/// @param x = 1
/// @param base = 2
fn node_log_base(x: T, base: T) -> T { return node_divide(node_log(x), node_log(base)); }

/// The smaller of two values, with the crease between them rounded off.
/// @title Smooth Minimum
/// @alias smin
/// @param smoothness = 0.1 in 0..1  Values closer than this are blended.
fn node_smooth_min(a: T, b: T, smoothness: f32) -> T {
    let reach = max(smoothness, 1e-20);
    let overlap = saturate(1.0 - abs(a - b) / reach);
    return min(a, b) - overlap * overlap * reach * 0.25;
}

/// The larger of two values, with the crease between them rounded off.
/// @title Smooth Maximum
/// @alias smax
/// @param smoothness = 0.1 in 0..1  Values closer than this are blended.
fn node_smooth_max(a: T, b: T, smoothness: f32) -> T {
    return -node_smooth_min(-a, -b, smoothness);
}
