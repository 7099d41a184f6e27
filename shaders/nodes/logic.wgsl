//! On a wire 0 is false, anything else is true, and a test gives 0 or 1.

/// 1 where the test holds, else 0.
/// @alias comparison, equal, less than, greater than, ==, <, >
/// @param test = greater of equal|not_equal|less|less_or_equal|greater|greater_or_equal
/// @param tolerance  Values this close count as equal.
fn node_compare(a: T, b: T, test: f32, tolerance: f32) -> T {
    let order = select(sign(a - b), T(0.0), abs(a - b) <= T(tolerance));
    switch i32(test) {
        case 0: { return 1.0 - abs(order); }
        case 1: { return abs(order); }
        case 2: { return saturate(-order); }
        case 3: { return saturate(1.0 - order); }
        case 4: { return saturate(order); }
        default: { return saturate(1.0 + order); }
    }
}

/// 1 where both are true. Anything but 0 is true.
/// @alias &&, both, boolean math
fn node_and(a: T, b: T) -> T { return abs(sign(a) * sign(b)); }

/// 1 where either is true. Anything but 0 is true.
/// @alias ||, either
fn node_or(a: T, b: T) -> T { return sign(max(abs(a), abs(b))); }

/// 1 where exactly one is true. Anything but 0 is true.
/// @title Exclusive Or
fn node_xor(a: T, b: T) -> T { return abs(node_not(a) - node_not(b)); }

/// 1 where the value is 0, else 0.
/// @alias !, nand, nor
fn node_not(x: T) -> T {
    return 1.0 - abs(sign(x));
}

/// 1 if any component is not 0.
fn node_any(x: T) -> f32 { return sign(node_dot(abs(sign(x)), T(1.0))); }

/// Picks one of four values by its number. Unlike Switch, it computes them all.
/// @alias index switch, pick
/// @param index = Int(0) in 0..3  Rounded down, and held to 0..3.
/// @param b = 1
fn node_choose(index: f32, a: T, b: T, c: T, d: T) -> T {
    return select(select(a, b, index >= 1.0), select(c, d, index >= 3.0), index >= 2.0);
}

struct NumberKind {
    finite: f32,
    infinite: f32,
    not_a_number: f32,
}

/// Tells an ordinary number from an infinity or a NaN. One output is 1 and the others are 0.
/// @alias isnan, is nan, isinf, is infinite, isfinite
fn node_classify(x: f32) -> NumberKind {
    // Compilers may assume that comparisons never meet a NaN, so this reads the bits.
    let size = bitcast<u32>(x) & 0x7fffffffu;
    return NumberKind(f32(size < 0x7f800000u), f32(size == 0x7f800000u), f32(size > 0x7f800000u));
}
