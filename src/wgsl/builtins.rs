//! WGSL's operators and built-in functions on intervals. One that is not here gives any number.

use super::interval::Interval;
use newest_naga::{BinaryOperator, MathFunction, ScalarKind};

/// A number, or a vector, matrix, array or struct of them. A number may stand for a composite that it fills.
#[derive(Clone, Debug)]
pub enum Estimate {
    Scalar(Interval),
    Composite(Vec<Estimate>),
}

impl Estimate {
    pub const ANY: Estimate = Estimate::Scalar(Interval::ANY);

    /// A scalar for one component, and otherwise a vector.
    pub fn from_components(components: &[Interval]) -> Estimate {
        match components {
            [only] => Estimate::Scalar(*only),
            _ => Estimate::Composite(components.iter().copied().map(Estimate::Scalar).collect()),
        }
    }

    /// Every number in it, in order.
    pub fn components(&self) -> Vec<Interval> {
        match self {
            Estimate::Scalar(number) => vec![*number],
            Estimate::Composite(parts) => parts.iter().flat_map(Estimate::components).collect(),
        }
    }

    pub fn part(&self, index: usize) -> Estimate {
        match self {
            Estimate::Scalar(_) => self.clone(),
            Estimate::Composite(parts) => parts.get(index).cloned().unwrap_or(Estimate::ANY),
        }
    }

    pub fn first(&self) -> Interval {
        self.components().first().copied().unwrap_or(Interval::ANY)
    }

    /// Applies a function to the matching components of its arguments.
    pub fn zip<const N: usize>(arguments: [&Estimate; N], function: &impl Fn([Interval; N]) -> Interval) -> Estimate {
        let length = |argument: &&Estimate| match argument {
            Estimate::Scalar(_) => None,
            Estimate::Composite(parts) => Some(parts.len()),
        };
        let part = |index| Estimate::zip(arguments.map(|argument| argument.part(index)).each_ref(), function);
        match arguments.iter().find_map(length) {
            Some(length) => Estimate::Composite((0..length).map(part).collect()),
            None => Estimate::Scalar(function(arguments.map(Estimate::first))),
        }
    }

    pub fn map(&self, function: impl Fn(Interval) -> Interval) -> Estimate {
        Estimate::zip([self], &|[x]| function(x))
    }
}

/// `kind` is that of the result. A boolean is 0 or 1.
pub(super) fn binary(operator: BinaryOperator, kind: ScalarKind, a: Interval, b: Interval) -> Interval {
    use BinaryOperator as Op;
    let order = |test: fn(&f64, &f64) -> bool| a.combine(b, |a, b| f64::from(test(&a, &b)));
    let exactly = |function: fn(f64, f64) -> f64| match (a.exact(), b.exact()) {
        (Some(a), Some(b)) => function(a, b).into(),
        _ => Interval::ANY,
    };
    match operator {
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        Op::Divide if kind == ScalarKind::Float => a / b,
        Op::Divide => (a / b).map_rising(f64::trunc),
        Op::Modulo => exactly(|a, b| a % b),
        Op::Less => order(f64::lt),
        Op::LessEqual => order(f64::le),
        Op::Greater => order(f64::gt),
        Op::GreaterEqual => order(f64::ge),
        Op::NotEqual => (a - b).is_true(),
        Op::Equal => Interval::from(1.0) - (a - b).is_true(),
        Op::And | Op::LogicalAnd if kind == ScalarKind::Bool => a.combine(b, f64::min),
        Op::InclusiveOr | Op::LogicalOr if kind == ScalarKind::Bool => a.combine(b, f64::max),
        Op::And | Op::LogicalAnd => exactly(|a, b| (a as i64 & b as i64) as f64),
        Op::InclusiveOr | Op::LogicalOr => exactly(|a, b| (a as i64 | b as i64) as f64),
        Op::ExclusiveOr => exactly(|a, b| (a as i64 ^ b as i64) as f64),
        Op::ShiftLeft => exactly(|a, b| a * b.exp2()),
        Op::ShiftRight => exactly(|a, b| (a / b.exp2()).floor()),
    }
}

/// Arguments that the function does not take are ignored.
pub(super) fn math(function: MathFunction, [a, b, c]: [&Estimate; 3]) -> Estimate {
    use MathFunction as F;
    let dot = |a: &Estimate, b: &Estimate| {
        let products = Estimate::zip([a, b], &|[a, b]| a * b).components();
        products
            .into_iter()
            .fold(Interval::from(0.0), |sum, product| (sum + product.without_overflow()).without_overflow())
    };
    let length = |vector: &Estimate| dot(&vector.map(Interval::abs), &vector.map(Interval::abs)).map_rising(f64::sqrt);
    match function {
        F::Dot => Estimate::Scalar(dot(a, b)),
        F::Length => Estimate::Scalar(length(a)),
        F::Distance => Estimate::Scalar(length(&Estimate::zip([a, b], &|[a, b]| a - b))),
        F::Normalize => {
            let length = length(a);
            a.map(|x| if length.exact().is_some() { x / length } else { Interval::new(-1.0, 1.0) })
        }
        F::Unpack4x8unorm if let Some(packed) = a.first().exact() => {
            Estimate::from_components(&(packed as u32).to_le_bytes().map(|byte| (f64::from(byte) / 255.0).into()))
        }
        F::Modf => Estimate::Composite(vec![
            a.map(|x| x.map_within(Interval::new(-1.0, 1.0), f64::fract)),
            a.map(|x| x.map_rising(f64::trunc)),
        ]),
        _ => Estimate::zip([a, b, c], &|arguments| componentwise(function, arguments)),
    }
}

fn componentwise(function: MathFunction, [a, b, c]: [Interval; 3]) -> Interval {
    use MathFunction as F;
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(Interval::from);
    let signed_unit = Interval::new(-1.0, 1.0);
    match function {
        F::Abs => a.abs(),
        F::Min => a.combine(b, f64::min),
        F::Max => a.combine(b, f64::max),
        F::Clamp => a.clamp(b, c),
        F::Saturate => a.clamp(zero, one),
        F::Sin => a.map_within(signed_unit, f64::sin),
        F::Cos => a.map_within(signed_unit, f64::cos),
        F::Tan => a.map_within(Interval::ANY, f64::tan),
        F::Asin => a.map_rising(f64::asin),
        F::Acos => a.combine(a, |x, _| x.acos()),
        F::Atan => a.map_rising(f64::atan),
        F::Sinh => a.map_rising(f64::sinh),
        F::Cosh => a.abs().map_rising(f64::cosh),
        F::Tanh => a.map_rising(f64::tanh),
        F::Asinh => a.map_rising(f64::asinh),
        F::Acosh => a.map_rising(f64::acosh),
        F::Atanh => a.map_rising(f64::atanh),
        F::Atan2 if a.exact().is_some() && b.exact().is_some() => a.combine(b, f64::atan2),
        F::Radians => a.map_rising(f64::to_radians),
        F::Degrees => a.map_rising(f64::to_degrees),
        F::Ceil => a.map_rising(f64::ceil),
        F::Floor => a.map_rising(f64::floor),
        F::Round => a.map_rising(f64::round_ties_even),
        F::Trunc => a.map_rising(f64::trunc),
        F::Fract => a.map_within(Interval::UNIT, |x| x - x.floor()),
        F::Sign => a.map_rising(|x| if x == 0.0 { 0.0 } else { x.signum() }),
        F::Exp => a.map_rising(f64::exp),
        F::Exp2 => a.map_rising(f64::exp2),
        F::Log => a.map_rising(f64::ln),
        F::Log2 => a.map_rising(f64::log2),
        F::Sqrt => a.map_rising(f64::sqrt),
        F::InverseSqrt => one / a.map_rising(f64::sqrt),
        F::Pow if a.low >= 0.0 || a.exact().is_some() && b.exact().is_some() => a.combine(b, power),
        F::Ldexp => a * b.map_rising(f64::exp2),
        F::Fma => (a * b).without_overflow() + c,
        // Between the two ends, unless the share is outside 0..1.
        F::Mix if c.exact().is_none() && c.low >= 0.0 && c.high <= 1.0 => a.hull(b),
        F::Mix => (a * (one - c)).without_overflow() + (b * c).without_overflow(),
        F::Step => a.combine(b, |edge, x| f64::from(edge <= x)),
        F::SmoothStep => {
            let t = ((c - a).without_overflow() / (b - a).without_overflow()).without_overflow().clamp(zero, one);
            if t.exact().is_some() { t * t * (three - two * t) } else { Interval::UNIT }
        }
        F::QuantizeToF16 => a,
        _ => Interval::ANY,
    }
}

/// NaN where WGSL gives `pow` no value.
fn power(base: f64, exponent: f64) -> f64 {
    if base < 0.0 || base == 0.0 && exponent <= 0.0 { f64::NAN } else { base.powf(exponent) }
}
