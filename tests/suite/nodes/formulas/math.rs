//! Arithmetic, ranges, waves, logic and derivatives.

use super::{hermite, lerp, quintic, ramp, smooth_min};
use crate::nodes::batch::TILE;
use crate::nodes::case::{Case, case, lanewise};
use crate::nodes::rig::At;
use fogwire::base::{Curve, Value};
use glam::{Vec4, vec2};
use std::f32::consts::{E, PI, SQRT_2, TAU};

fn modulo(a: f32, b: f32) -> f32 {
    a.rem_euclid(b) + if b < 0.0 && a % b != 0.0 { b } else { 0.0 }
}

fn if_positive(x: f32, value: f32) -> f32 {
    if x > 0.0 { value } else { 0.0 }
}

/// Half of the inputs are 0.
fn logic(op: &'static str, test: fn(bool, bool) -> bool) -> [Case; 4] {
    [(0.0, 0.0), (0.0, -0.5), (2.0, 0.0), (0.25, -3.0)].map(|(a, b)| {
        lanewise(op, move |a: f32, b: f32| test(a != 0.0, b != 0.0))
            .fixed("a", Value::Float(a))
            .fixed("b", Value::Float(b))
    })
}

fn compare(a: f32, b: f32, test: usize, tolerance: f32) -> bool {
    let is_equal = (a - b).abs() <= tolerance;
    [is_equal, !is_equal, a < b && !is_equal, a < b || is_equal, a > b && !is_equal, a > b || is_equal][test]
}

pub fn cases() -> Vec<Case> {
    let cycle = |x: f32, frequency: f32| (x * frequency).rem_euclid(1.0);
    let pixel = 1.0 / TILE as f32;
    let zero = || Value::Float(0.0);
    let mut cases = vec![
        lanewise("add", |a: f32, b: f32| a + b),
        lanewise("subtract", |a: f32, b: f32| a - b),
        lanewise("multiply", |a: f32, b: f32| a * b),
        lanewise("divide", |a: f32, b: f32| a / b),
        lanewise("multiply_add", |a: f32, b: f32, c: f32| a * b + c),
        lanewise("power", |a: f32, b: f32| if_positive(a, a.powf(b))),
        lanewise("power", |a: f32, _: f32| a * a * a).fixed("b", Value::Float(3.0)),
        lanewise("modulo", modulo),
        lanewise("remainder", |a: f32, b: f32| a % b),
        lanewise("min", f32::min),
        lanewise("max", f32::max),
        lanewise("smooth_min", smooth_min),
        lanewise("smooth_max", |a: f32, b: f32, k: f32| a + b - smooth_min(a, b, k)),
        lanewise("abs", f32::abs),
        lanewise("negate", |x: f32| -x),
        lanewise("one_minus", |x: f32| 1.0 - x),
        lanewise("reciprocal", f32::recip),
        lanewise("sqrt", |x: f32| if_positive(x, x.sqrt())),
        lanewise("inverse_sqrt", |x: f32| if_positive(x, x.powf(-0.5))),
        lanewise("log", |x: f32| if_positive(x, x.ln())),
        lanewise("log_base", |x: f32, base: f32| if_positive(x, x.log(base))).within("base", 1.5, 10.0),
        lanewise("exp", f32::exp),
        lanewise("exp2", f32::exp2),
        lanewise("floor", f32::floor),
        lanewise("ceil", f32::ceil),
        lanewise("round", f32::round_ties_even),
        lanewise("trunc", f32::trunc),
        lanewise("fract", |x: f32| x.rem_euclid(1.0)),
        lanewise("sign", f32::signum),
        lanewise("snap", |x: f32, increment: f32| (x / increment).round() * increment),
        lanewise("posterize", |x: f32, steps: f32| x - x.rem_euclid(1.0 / steps)),
        lanewise("sin", f32::sin).roughly(1e-3),
        lanewise("cos", f32::cos).roughly(1e-3),
        lanewise("tan", f32::tan).within("x", -1.4, 1.4).roughly(1e-3),
        lanewise("asin", |x: f32| x.clamp(-1.0, 1.0).asin()).roughly(1e-3),
        lanewise("acos", |x: f32| x.clamp(-1.0, 1.0).acos()).roughly(1e-3),
        lanewise("atan", f32::atan).roughly(1e-3),
        lanewise("atan2", f32::atan2).roughly(1e-3),
        lanewise("sinh", f32::sinh),
        lanewise("cosh", f32::cosh),
        lanewise("tanh", f32::tanh),
        lanewise("radians", f32::to_radians),
        lanewise("degrees", f32::to_degrees),
        lanewise("saturate", |x: f32| x.clamp(0.0, 1.0)),
        lanewise("clamp", |x: f32, low: f32, high: f32| if low > high { high } else { x.clamp(low, high) }),
        lanewise("mix", lerp),
        lanewise("inverse_mix", |a: f32, b: f32, x: f32| (x - a) / (b - a)),
        lanewise("step", |edge: f32, x: f32| x >= edge),
        lanewise("linear_step", ramp),
        lanewise("smoothstep", |low: f32, high: f32, x: f32| hermite(ramp(low, high, x))),
        lanewise("smootherstep", |low: f32, high: f32, x: f32| quintic(ramp(low, high, x))),
        lanewise("remap", |x: f32, a: f32, b: f32, c: f32, d: f32| lerp(c, d, (x - a) / (b - a))),
        lanewise("wrap", |x: f32, low: f32, high: f32| low + (x - low).rem_euclid(high - low))
            .within("low", -1.0, 0.0)
            .within("high", 0.2, 1.0),
        lanewise("ping_pong", |x: f32, peak: f32| (x / peak * PI).cos().acos() / PI * peak)
            .within("peak", 0.2, 1.0)
            .roughly(1e-3),
        lanewise("band", |x: f32, center: f32, width: f32, softness: f32| {
            hermite(ramp(width / 2.0 + softness, width / 2.0, (x - center).abs()))
        }),
        lanewise("bias", |x: f32, middle: f32| x / ((1.0 / middle - 2.0) * (1.0 - x) + 1.0)).within("x", 0.0, 1.0),
        lanewise("sine_wave", |x: f32, frequency: f32, low: f32, high: f32| {
            (low + high) / 2.0 + (high - low) / 2.0 * (x * frequency * TAU).sin()
        })
        .roughly(1e-3),
        lanewise("triangle_wave", move |x: f32, frequency: f32, low: f32, high: f32| {
            lerp(low, high, 2.0 * cycle(x, frequency).min(1.0 - cycle(x, frequency)))
        }),
        lanewise("sawtooth_wave", move |x: f32, frequency: f32, low: f32, high: f32| {
            lerp(low, high, cycle(x, frequency))
        }),
        lanewise(
            "square_wave",
            move |x: f32, frequency: f32, low: f32, high: f32, duty: f32| {
                if cycle(x, frequency) < duty { high } else { low }
            },
        ),
        lanewise("compare", compare).within("tolerance", 0.0, 1.0),
        lanewise("not", |x: f32| x == 0.0),
        lanewise("not", |x: f32| x == 0.0).fixed("x", zero()),
        case("any", |x: Vec4| x != Vec4::ZERO).fixed("x", Value::Vec4([0.0, 0.0, -2.0, 2.0])),
        case("any", |_: Vec4| false).fixed("x", Value::Vec4([0.0; 4])),
        case("choose", |index: f32, a: Vec4, b: Vec4, c: Vec4, d: Vec4| [a, b, c, d][(index as usize).min(3)])
            .within("index", -1.0, 5.0),
        case("branch", |condition: f32, yes: Vec4, no: Vec4| if condition != 0.0 { yes } else { no }),
        case("classify", |_: f32| (true, false, false)),
        case("boolean", |value: f32| value != 0.0),
        case("constants", |_: At| (PI, TAU, (1.0 + 5f32.sqrt()) / 2.0, E, SQRT_2)),
        case("ddx", move |_: Vec4| vec2(pixel, 0.0)).from("x", "ramp"),
        case("ddy", move |_: Vec4| vec2(0.0, pixel)).from("x", "ramp"),
        case("fwidth", move |_: Vec4| vec2(pixel, pixel)).from("x", "ramp"),
        lanewise("antialiased_step", move |edge: f32, x: f32| ramp(edge - pixel / 2.0, edge + pixel / 2.0, x))
            .from("x", "ramp")
            .fixed("edge", Value::Float(0.51)),
        // Both ends of a two-point curve have the slope of the line between them.
        case("curve_sample", |_: Vec4, t: f32| lerp(3.0, -1.0, ramp(0.25, 0.75, t)))
            .fixed("curve", Value::Curve(Curve { points: vec![[0.75, -1.0], [0.25, 3.0]] })),
        // A peak is level, so each half is the cubic from a slope of 2 at the end to 0 there.
        case("curve_sample", |_: Vec4, t: f32| {
            let s = 1.0 - (2.0 * t.clamp(0.0, 1.0) - 1.0).abs();
            s + s * s - s * s * s
        })
        .fixed("curve", Value::Curve(Curve { points: vec![[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]] })),
    ];
    cases.extend(logic("and", |a, b| a && b));
    cases.extend(logic("or", |a, b| a || b));
    cases.extend(logic("xor", |a, b| a != b));
    cases
}
