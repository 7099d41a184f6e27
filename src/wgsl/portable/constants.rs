//! WGSL evaluates constant expressions when it compiles a shader, and refuses the shader if one has no value.
//!
//! naga refuses most of those that it can evaluate. This evaluates the rest, and checks the constant arguments of
//! operations whose other arguments are not.

use super::ir::operands;
use crate::wgsl::builtins::Estimate;
use crate::wgsl::evaluate::Frame;
use crate::wgsl::interval::Interval;
use crate::wgsl::validate::{Invalid, Parsed};
use newest_naga::{BinaryOperator, Expression, Function, Handle, MathFunction, ScalarKind};

/// A product of four numbers below this fits a 32-bit float.
const LARGEST_SAFE_FACTOR: f64 = 1e9;
const LARGEST_F16: f64 = 65_504.0;

pub fn check(shader: &Parsed) -> Result<(), Invalid> {
    for (handle, function) in shader.module.functions.iter() {
        let constants = Constants::of(shader, handle);
        for (expression, _) in function.expressions.iter() {
            if let Some(message) = constants.fault(expression) {
                return Err(Invalid::new(message, function.expressions.get_span(expression).to_range()));
            }
        }
    }
    Ok(())
}

struct Constants<'a> {
    shader: &'a Parsed,
    function: &'a Function,
    frame: Frame<'a>,
    /// For each expression, whether it is made of constants alone.
    is_constant: Vec<bool>,
}

impl<'a> Constants<'a> {
    fn of(shader: &'a Parsed, handle: Handle<Function>) -> Constants<'a> {
        let function = &shader.module.functions[handle];
        let frame = Frame::new(shader, handle, &[]);
        let mut constants = Constants { shader, function, frame, is_constant: Vec::new() };
        for (_, expression) in function.expressions.iter() {
            let is_constant = match expression {
                Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
                Expression::Derivative { .. }
                | Expression::ImageSample { .. }
                | Expression::ImageLoad { .. }
                | Expression::ImageQuery { .. } => false,
                other => {
                    let operands = operands(other);
                    !operands.is_empty() && operands.into_iter().all(|operand| constants.operand(operand).is_some())
                }
            };
            constants.is_constant.push(is_constant);
        }
        constants
    }

    /// The value of an operand that is a constant expression. What has been through a `let` is not one.
    fn operand(&self, operand: Handle<Expression>) -> Option<&Estimate> {
        let is_constant = self.is_constant[operand.index()] && !self.function.named_expressions.contains_key(&operand);
        is_constant.then(|| self.frame.value(operand))
    }

    /// Whether the operands are constant, and any of their matching components pass a test.
    fn any<const N: usize>(&self, operands: [Option<Handle<Expression>>; N], test: impl Fn([f64; N]) -> bool) -> bool {
        let values = operands.map(|operand| self.operand(operand?));
        values.iter().all(Option::is_some) && any_exact(values.map(|value| value.expect("all are there")), test)
    }

    fn fault(&self, handle: Handle<Expression>) -> Option<&'static str> {
        use MathFunction as F;
        let is_float = self.frame.ty(handle).scalar_kind() == Some(ScalarKind::Float);
        Some(match self.function.expressions[handle] {
            Expression::Binary { op: BinaryOperator::Divide | BinaryOperator::Modulo, right, .. }
                if !is_float && self.any([Some(right)], |[divisor]| divisor == 0.0) =>
            {
                "this divides a whole number by zero"
            }
            Expression::Binary { op: BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight, right, .. }
                if self.any([Some(right)], |[bits]| bits >= 32.0) =>
            {
                "a shift must be by fewer than 32 bits"
            }
            Expression::Access { base, index } if self.is_out_of_range(base, index) => "this index is out of range",
            Expression::Math { fun: F::SmoothStep, arg, arg1, .. }
                if self.any([Some(arg), arg1], |[low, high]| low == high) =>
            {
                "the two edges of `smoothstep` are equal: use `step`, or move them apart"
            }
            Expression::Math { fun: F::Clamp, arg1, arg2, .. } if self.any([arg1, arg2], |[low, high]| low > high) => {
                "the low limit of `clamp` is above its high limit"
            }
            Expression::Math { fun: F::Ldexp, arg1, .. } if self.any([arg1], |[exponent]| exponent > 128.0) => {
                "the exponent of `ldexp` can be 128 at most"
            }
            Expression::Math { fun: F::ExtractBits, arg1: offset, arg2: count, .. }
            | Expression::Math { fun: F::InsertBits, arg2: offset, arg3: count, .. }
                if self.any([offset, count], |[offset, count]| offset + count > 32.0) =>
            {
                "the offset and the count go past the 32 bits of the number"
            }
            Expression::Math { fun: F::QuantizeToF16 | F::Pack2x16float, arg, .. }
                if self.any([Some(arg)], |[number]| number.abs() > LARGEST_F16) =>
            {
                "this constant does not fit a 16-bit float"
            }
            // A 16-bit float is infinite or NaN if its exponent, bits 10 to 14, is all ones.
            Expression::Math { fun: F::Unpack2x16float, arg, .. }
                if self.any([Some(arg)], |[pair]| [10, 26].iter().any(|shift| (pair as u32 >> shift) & 31 == 31)) =>
            {
                NOT_FINITE
            }
            Expression::ImageSample { offset: Some(offset), .. }
                if self.any([Some(offset)], |[texels]| !(-8.0..=7.0).contains(&texels)) =>
            {
                "a texture's offset must be from -8 to 7"
            }
            _ if self.is_constant[handle.index()] && any_exact([self.frame.value(handle)], |[x]| !x.is_finite()) => {
                NOT_FINITE
            }
            _ if self.is_uncertain(handle) => {
                "Fogwire cannot tell whether WGSL accepts these constants: give one through an input or a `let`"
            }
            _ => return None,
        })
    }

    /// Whether the operation can fail, and depends on a constant that cannot be evaluated here.
    fn is_uncertain(&self, handle: Handle<Expression>) -> bool {
        use BinaryOperator::{Divide, Modulo, ShiftLeft, ShiftRight};
        use MathFunction::{Clamp, ExtractBits, InsertBits, Ldexp, SmoothStep};
        let is_exact = |value: &Estimate| value.components().iter().all(|number| number.exact().is_some());
        let is_constant = self.is_constant[handle.index()];
        let is_float = self.frame.ty(handle).scalar_kind() == Some(ScalarKind::Float);
        let expression = &self.function.expressions[handle];
        let checked = match *expression {
            Expression::Math { .. } | Expression::Bitcast { .. } if is_constant => operands(expression),
            Expression::Binary { op: Divide | Modulo | ShiftLeft, .. } if is_constant => operands(expression),
            Expression::Math { fun: Clamp | ExtractBits | InsertBits | Ldexp | SmoothStep, .. } => operands(expression),
            Expression::Binary { op: Divide | Modulo | ShiftLeft | ShiftRight, right, .. } if !is_float => vec![right],
            Expression::Access { index, .. } => vec![index],
            _ => Vec::new(),
        };
        let may_overflow = |operand| self.any([Some(operand)], |[number]| number.abs() > LARGEST_SAFE_FACTOR);
        checked.into_iter().any(|operand| {
            let is_unknown = self.operand(operand).is_some_and(|value| !is_exact(value));
            is_unknown || is_constant && is_float && !is_exact(self.frame.value(handle)) && may_overflow(operand)
        })
    }

    fn is_out_of_range(&self, base: Handle<Expression>, index: Handle<Expression>) -> bool {
        match self.frame.ty(base).indexable_length_resolved(&self.shader.module) {
            Ok(newest_naga::proc::IndexableLength::Known(length)) => {
                self.any([Some(index)], |[index]| index < 0.0 || index >= length.into())
            }
            _ => false,
        }
    }
}

const NOT_FINITE: &str = "this is made of constants and is not a finite number, which WGSL refuses";

fn any_exact<const N: usize>(values: [&Estimate; N], test: impl Fn([f64; N]) -> bool) -> bool {
    let results = Estimate::zip(values, &|numbers| {
        let are_exact = numbers.iter().all(|number| number.exact().is_some());
        f64::from(are_exact && test(numbers.map(|number| number.low))).into()
    });
    results.components().contains(&Interval::from(1.0))
}
