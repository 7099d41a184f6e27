/// A smooth swing between two values, which starts in the middle and rises.
/// @alias oscillate, sine time, pulse, bob
/// @param x = @time
/// @param frequency = 1 in 0..10  Cycles per unit of `x`.
/// @param high = 1
/// @continuous
fn node_sine_wave(x: T, frequency: T, low: T, high: T) -> T {
    return mix(low, high, sin(cycle_share(x, frequency) * TAU) * 0.5 + 0.5);
}

/// A straight rise from `low` to `high`, and a straight fall back.
/// @alias zigzag
/// @param x = @time
/// @param frequency = 1 in 0..10  Cycles per unit of `x`.
/// @param high = 1
/// @continuous
fn node_triangle_wave(x: T, frequency: T, low: T, high: T) -> T {
    return mix(high, low, abs(cycle_share(x, frequency) * 2.0 - 1.0));
}

/// A straight rise from `low` to `high`, and a jump back.
/// @alias saw, loop time
/// @param x = @time
/// @param frequency = 1 in 0..10  Cycles per unit of `x`.
/// @param high = 1
fn node_sawtooth_wave(x: T, frequency: T, low: T, high: T) -> T { return mix(low, high, cycle_share(x, frequency)); }

/// Jumps between `high` and `low`.
/// @alias blink, flicker
/// @param x = @time
/// @param frequency = 1 in 0..10  Cycles per unit of `x`.
/// @param high = 1
/// @param duty = 0.5 in 0..1  The share of each cycle that is high.
fn node_square_wave(x: T, frequency: T, low: T, high: T, duty: T) -> T {
    return select(low, high, cycle_share(x, frequency) < duty);
}

/// How far through its cycle a wave is, from 0 to 1.
fn cycle_share(x: T, frequency: T) -> T {
    return saturate(fract(x * frequency));
}
