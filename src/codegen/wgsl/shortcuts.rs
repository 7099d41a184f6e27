//! Shorter code for a library node whose constant inputs leave its guards nothing to do.
//!
//! Each is over the names of the node's inputs, and has no operation on constants that WGSL could refuse.

use crate::base::Name;
use crate::compile::{Id, Op, Program};
use crate::library::{Function, Type};
use crate::wgsl::float_literal;
use smol_str::format_smolstr;

/// In the order of the choices of `compare`.
const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

/// The op of a node from the library.
pub fn op_of(function: &Function) -> Option<&str> {
    function.name.strip_prefix("node_").filter(|_| function.module.is_none())
}

/// Gives the shorter code for a call, if there is any.
pub type Shortcut = fn(Call) -> Option<Name>;

pub fn shortcut_for(function: &Function) -> Option<Shortcut> {
    Some(match op_of(function)? {
        "add" => |call| call.first_of([(call.is(1, 0.0), "a"), (call.is(0, 0.0), "b")]),
        "subtract" => |call| call.first_of([(call.is(1, 0.0), "a"), (call.is(0, 0.0), "-b")]),
        "multiply" => |call| call.first_of([(call.is(1, 1.0), "a"), (call.is(0, 1.0), "b"), (call.is(1, -1.0), "-a")]),
        "multiply_add" => |call| call.first_of([(call.is(2, 0.0), "a * b"), (call.is(1, 1.0), "a + c")]),
        "tiling_offset" => |call| call.first_of([(call.is(2, 0.0), "uv * tiling"), (call.is(1, 1.0), "uv + offset")]),
        "divide" => |call| call.first_of([(call.is(1, 1.0), "a"), (call.all(1, f32::is_normal), "a / b")]),
        "noise" => |call| call.first_of([(call.is(1, 1.0), "value_noise_3d(position)")]),
        "fractal_noise" => fractal_noise,
        "normalize" => |call| call.first_of([(is_unit_length(call.program, call.args[0]), "x")]),
        "saturate" => |call| call.first_of([(is_saturated(call.program, call.args[0]), "x")]),
        "clamp" => |call| {
            call.first_of([
                (call.is(1, 0.0) && call.is(2, 1.0), "saturate(x)"),
                (call.spans(1, 2, |span| span > 0.0), "clamp(x, low, high)"),
            ])
        },
        "smoothstep" => |call| {
            call.first_of([
                (call.spans(0, 1, |span| span > 0.0), "smoothstep(low, high, x)"),
                (call.spans(0, 1, |span| span < 0.0), "1.0 - smoothstep(high, low, x)"),
            ])
        },
        "linear_step" => ramp,
        "smootherstep" => |call| Some(format_smolstr!("quintic_ease({})", ramp(call)?)),
        "inverse_mix" => {
            |call| Some(format_smolstr!("{} / {}", call.less("x", 0, "a"), float_literal(call.span(0, 1)?)))
        }
        "remap" => remap,
        "power" => power,
        "compare" => |call| Some(format_smolstr!("T(a {} b)", comparison(call.program, call.args)?)),
        "split" => |call| {
            let channel = ["r", "g", "b", "a"][call.output];
            is_color(call.program, call.args[0]).then(|| format_smolstr!("x.{channel}"))
        },
        "swizzle" => |call| {
            let letters = (1..5 - call.output).map(|input| Some(*["x", "y", "z", "w"].get(call.choice(input)?)?));
            Some(format_smolstr!("value.{}", letters.collect::<Option<String>>()?))
        },
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub args: &'a [Id],
    pub output: usize,
}

impl Call<'_> {
    fn first_of<const N: usize>(self, cases: [(bool, &'static str); N]) -> Option<Name> {
        cases.into_iter().find(|(applies, _)| *applies).map(|(_, code)| Name::new_static(code))
    }

    fn width(self, input: usize) -> usize {
        self.program[self.args[input]].width().into()
    }

    /// Whether an input is a constant whose components all pass a test.
    fn all(self, input: usize, test: impl Fn(f32) -> bool) -> bool {
        self.program.constant(self.args[input]).is_some_and(|value| value[..self.width(input)].iter().all(|x| test(*x)))
    }

    fn is(self, input: usize, value: f32) -> bool {
        self.all(input, |x| x == value)
    }

    /// A constant that has one value in all of its components.
    fn float(self, input: usize) -> Option<f32> {
        self.program.constant(self.args[input]).map(|[x, ..]| x).filter(|x| self.is(input, *x))
    }

    fn choice(self, input: usize) -> Option<usize> {
        self.float(input).filter(|x| *x >= 0.0 && x.fract() == 0.0).map(|x| x as usize)
    }

    /// Whether two constants are apart in each component, by an amount that passes a test.
    fn spans(self, low: usize, high: usize, test: impl Fn(f32) -> bool) -> bool {
        let [Some(from), Some(to)] = [low, high].map(|input| self.program.constant(self.args[input])) else {
            return false;
        };
        (0..self.width(low)).map(|at| to[at] - from[at]).all(|span| span.is_normal() && test(span))
    }

    fn span(self, low: usize, high: usize) -> Option<f32> {
        Some(self.float(high)? - self.float(low)?).filter(|span| span.is_normal())
    }

    /// `x` less the input with this index and name.
    fn less(self, x: &str, input: usize, name: &str) -> Name {
        if self.is(input, 0.0) { x.into() } else { format_smolstr!("({x} - {name})") }
    }
}

/// For the inputs `low`, `high` and `x`.
fn ramp(call: Call) -> Option<Name> {
    let is_unit = call.is(0, 0.0) && call.is(1, 1.0);
    let is_apart = call.spans(0, 1, |_| true);
    call.first_of([
        (is_unit && is_saturated(call.program, call.args[2]), "x"),
        (is_unit, "saturate(x)"),
        (is_apart && call.is(0, 0.0), "saturate(x / high)"),
        (is_apart, "linear_ramp(low, high, x)"),
    ])
}

fn remap(call: Call) -> Option<Name> {
    let scale = Some(call.span(3, 4)? / call.span(1, 2)?).filter(|scale| scale.is_normal())?;
    let offset = if call.is(3, 0.0) { "" } else { " + to_low" };
    Some(format_smolstr!("{} * {}{offset}", call.less("x", 1, "from_low"), float_literal(scale)))
}

/// A few smooth octaves need no loop, and their weights' sum is known.
fn fractal_noise(call: Call) -> Option<Name> {
    let roughness = call.float(3).filter(|roughness| (0.0..=1.0).contains(roughness) && call.is(5, 0.0))?;
    let octaves = call.choice(2)?;
    let count = ["two", "three", "four"].get(octaves.checked_sub(2)?)?;
    let weights = float_literal((0..octaves).map(|octave| roughness.powi(octave as i32)).sum());
    let point = if call.is(1, 1.0) { "position" } else { "position * scale" };
    let is_safe = call.program.constant(call.args[0]).is_none();
    is_safe.then(|| format_smolstr!("{count}_octaves({point}, roughness, lacunarity) / {weights}"))
}

fn power(call: Call) -> Option<Name> {
    let exponent = call.float(1).filter(|exponent| exponent.is_normal() && *exponent > 0.0)?;
    call.first_of([
        (exponent == 0.5, "sqrt(max(a, T(0.0)))"),
        (exponent == 1.0, "a"),
        (exponent == 2.0, "a * a"),
        (exponent == 3.0, "a * a * a"),
        (exponent % 2.0 == 0.0, "pow(abs(a), b)"),
        (exponent % 2.0 == 1.0, "pow(abs(a), b) * sign(a)"),
        (true, "pow(max(a, T(0.0)), b)"),
    ])
}

/// The operator of a `compare` with these arguments, if it has no tolerance and its test is a constant.
pub fn comparison(program: &Program, args: &[Id]) -> Option<&'static str> {
    let call = Call { program, args, output: 0 };
    COMPARISONS.get(call.choice(2).filter(|_| call.is(3, 0.0))?).copied()
}

fn is_op(program: &Program, id: Id, ops: &[&str]) -> bool {
    program.function_of(id).and_then(op_of).is_some_and(|op| ops.contains(&op))
}

fn is_unit_length(program: &Program, id: Id) -> bool {
    is_op(program, id, &["normal", "view_dir", "normalize"])
}

/// Whether a value is sure to be from 0 to 1.
pub fn is_saturated(program: &Program, id: Id) -> bool {
    is_op(program, id, &["saturate", "step", "smoothstep", "linear_step"])
}

/// Whether a value's components are better called `rgba`.
pub fn is_color(program: &Program, id: Id) -> bool {
    match program[id].op {
        Op::Slot(slot) => Type::of(&program.slots[slot as usize].value) == Type::Color,
        Op::Call { callee, output } => {
            program.callees[callee as usize].function.outputs[output as usize] == Type::Color
        }
        _ => false,
    }
}
