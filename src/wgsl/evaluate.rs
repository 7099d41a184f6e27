//! Runs WGSL on the CPU, to learn what can be known of its values before the shader runs.
//!
//! Whatever it does not follow, such as a variable, a loop or a texture, gives any number.

use super::builtins::{self, Estimate};
use super::interval::Interval;
use super::validate::{Invalid, Parsed};
use newest_naga::valid::FunctionInfo;
use newest_naga::{
    Block, Expression, Function, Handle, Literal, RelationalFunction, ScalarKind, Statement, SwitchValue, TypeInner,
    UnaryOperator,
};

/// A tree of calls can be exponentially large, so one evaluation follows only this many.
const MOST_CALLS: u32 = 64;

/// A shader, and one of its functions.
#[derive(Debug)]
pub struct Evaluator {
    shader: Parsed,
    function: Handle<Function>,
}

impl Evaluator {
    pub fn new(source: &str, function: &str) -> Result<Evaluator, Invalid> {
        let shader = Parsed::new(source)?;
        let function = shader.function(function).expect("the source declares the function");
        Ok(Evaluator { shader, function })
    }

    pub fn call(&self, arguments: &[Estimate]) -> Estimate {
        Frame::call(&self.shader, self.function, arguments, &mut { MOST_CALLS })
    }
}

/// The values of one function's expressions.
pub(super) struct Frame<'a> {
    shader: &'a Parsed,
    function: &'a Function,
    info: &'a FunctionInfo,
    values: Vec<Estimate>,
}

impl<'a> Frame<'a> {
    /// With each value that does not depend on a call's result. A missing argument is any number.
    pub fn new(shader: &'a Parsed, handle: Handle<Function>, arguments: &[Estimate]) -> Frame<'a> {
        let function = &shader.module.functions[handle];
        let mut frame = Frame { shader, function, info: &shader.info[handle], values: Vec::new() };
        for (handle, expression) in function.expressions.iter() {
            let value = match *expression {
                Expression::FunctionArgument(index) => arguments.get(index as usize).cloned().unwrap_or(Estimate::ANY),
                _ => frame.compute(handle),
            };
            frame.values.push(frame.fit(handle, value));
        }
        frame
    }

    fn call(shader: &'a Parsed, function: Handle<Function>, arguments: &[Estimate], calls_left: &mut u32) -> Estimate {
        if *calls_left == 0 {
            return Estimate::ANY;
        }
        *calls_left -= 1;
        let mut frame = Frame::new(shader, function, arguments);
        frame.run(&frame.function.body, calls_left).unwrap_or(Estimate::ANY)
    }

    pub fn value(&self, expression: Handle<Expression>) -> &Estimate {
        &self.values[expression.index()]
    }

    pub fn ty(&self, expression: Handle<Expression>) -> &'a TypeInner {
        self.info[expression].ty.inner_with(&self.shader.module.types)
    }

    /// The function's result, or `None` if the block ends without returning.
    fn run(&mut self, block: &Block, calls_left: &mut u32) -> Option<Estimate> {
        for statement in block {
            let inner = match statement {
                Statement::Emit(range) => {
                    for handle in range.clone() {
                        self.values[handle.index()] = self.fit(handle, self.compute(handle));
                    }
                    continue;
                }
                Statement::Call { function, arguments, result: Some(result) } => {
                    let arguments: Vec<_> = arguments.iter().map(|argument| self.value(*argument).clone()).collect();
                    let value = Frame::call(self.shader, *function, &arguments, calls_left);
                    self.values[result.index()] = self.fit(*result, value);
                    continue;
                }
                Statement::Call { .. } | Statement::Store { .. } => continue,
                Statement::Return { value: Some(value) } => return Some(self.value(*value).clone()),
                Statement::Block(block) => Some(block),
                Statement::If { condition, accept, reject } => {
                    self.value(*condition).first().exact().map(|holds| if holds == 0.0 { reject } else { accept })
                }
                Statement::Switch { selector, cases } => self.value(*selector).first().exact().and_then(|chosen| {
                    let listed = cases.iter().position(|case| match case.value {
                        SwitchValue::I32(value) => f64::from(value) == chosen,
                        SwitchValue::U32(value) => f64::from(value) == chosen,
                        SwitchValue::Default => false,
                    });
                    let first = listed.or_else(|| cases.iter().position(|case| case.value == SwitchValue::Default))?;
                    cases[first..].iter().find(|case| !case.fall_through).map(|case| &case.body)
                }),
                _ => None,
            };
            let Some(inner) = inner else { return Some(Estimate::ANY) };
            if let Some(result) = self.run(inner, calls_left) {
                return Some(result);
            }
        }
        None
    }

    fn compute(&self, handle: Handle<Expression>) -> Estimate {
        let is_matrix = |operand| matches!(self.ty(operand), TypeInner::Matrix { .. });
        let kind = self.ty(handle).scalar_kind().unwrap_or(ScalarKind::Float);
        match self.function.expressions[handle] {
            Expression::Constant(constant) => self.constant(self.shader.module.constants[constant].init),
            Expression::AccessIndex { base, index } => self.value(base).part(index as usize),
            Expression::Access { base, index } => match self.value(index).first().exact() {
                Some(index) => self.value(base).part(index as usize),
                None => Estimate::ANY,
            },
            Expression::Swizzle { size, vector, pattern } => {
                let picked =
                    pattern[..size as usize].iter().map(|component| self.value(vector).part(*component as usize));
                Estimate::Composite(picked.collect())
            }
            Expression::Unary { op, expr } => self.value(expr).map(|x| match op {
                UnaryOperator::Negate => Interval::from(0.0) - x,
                UnaryOperator::LogicalNot => Interval::from(1.0) - x,
                UnaryOperator::BitwiseNot if kind == ScalarKind::Uint => Interval::from(f64::from(u32::MAX)) - x,
                UnaryOperator::BitwiseNot => Interval::from(-1.0) - x,
            }),
            Expression::Binary { op, left, right } if !is_matrix(left) && !is_matrix(right) => {
                Estimate::zip([self.value(left), self.value(right)], &|[a, b]| builtins::binary(op, kind, a, b))
            }
            Expression::Select { condition, accept, reject } => {
                let arguments = [condition, accept, reject].map(|argument| self.value(argument));
                Estimate::zip(arguments, &|[condition, accept, reject]| condition.select(accept, reject))
            }
            Expression::Relational { fun: fun @ (RelationalFunction::All | RelationalFunction::Any), argument } => {
                let join = if fun == RelationalFunction::All { f64::min } else { f64::max };
                let joined = self.value(argument).components().into_iter().reduce(|a, b| a.combine(b, join));
                joined.map_or(Estimate::ANY, Estimate::Scalar)
            }
            Expression::Math { fun, arg, arg1, arg2, .. } if !is_matrix(arg) => {
                let arguments = [Some(arg), arg1, arg2].map(|argument| self.value(argument.unwrap_or(arg)));
                match builtins::math(fun, arguments) {
                    unknown if unknown.components().iter().all(|number| *number == Interval::ANY) => Estimate::ANY,
                    value => value,
                }
            }
            Expression::As { expr, .. } => self.value(expr).map(|x| match kind {
                ScalarKind::Bool => x.is_true(),
                ScalarKind::Uint => x.map_rising(|x| f64::from(x as u32)),
                ScalarKind::Sint => x.map_rising(|x| f64::from(x as i32)),
                _ => x,
            }),
            Expression::Bitcast { expr, .. } => {
                let from = self.ty(expr).scalar_kind().unwrap_or(ScalarKind::Float);
                self.value(expr).map(|x| x.map_within(Interval::ANY, |x| reinterpret(x, from, kind)))
            }
            ref other => self.construct(other, |part| self.value(part).clone()),
        }
    }

    /// The value of a `const`, which naga has reduced to literals.
    fn constant(&self, handle: Handle<Expression>) -> Estimate {
        match self.shader.module.global_expressions[handle] {
            Expression::Constant(constant) => self.constant(self.shader.module.constants[constant].init),
            ref other => self.construct(other, |part| self.constant(part)),
        }
    }

    /// The value of a literal or a constructor.
    fn construct(&self, expression: &Expression, part: impl Fn(Handle<Expression>) -> Estimate) -> Estimate {
        let exact = |number: f64| Estimate::Scalar(number.into());
        let inner = |ty| &self.shader.module.types[ty].inner;
        match *expression {
            Expression::Literal(Literal::F32(number)) => exact(number.into()),
            Expression::Literal(Literal::I32(number)) => exact(number.into()),
            Expression::Literal(Literal::U32(number)) => exact(number.into()),
            Expression::Literal(Literal::Bool(holds)) => exact(holds.into()),
            Expression::ZeroValue(ty) => fill(exact(0.0), inner(ty)),
            Expression::Splat { size, value } => Estimate::Composite(vec![part(value); size as usize]),
            Expression::Compose { ty, ref components } => {
                let whole = Estimate::Composite(components.iter().map(|component| part(*component)).collect());
                // A vector may be made of shorter ones.
                if matches!(inner(ty), TypeInner::Vector { .. }) {
                    Estimate::from_components(&whole.components())
                } else {
                    whole
                }
            }
            _ => Estimate::ANY,
        }
    }

    /// Gives a value the shape and the precision of an expression's type.
    fn fit(&self, expression: Handle<Expression>, value: Estimate) -> Estimate {
        let ty = self.ty(expression);
        let value = fill(value, ty);
        match ty.scalar_kind() {
            Some(ScalarKind::Float) => value.map(|x| x.map_rising(|x| f64::from(x as f32))),
            Some(ScalarKind::Bool) => value.map(Interval::is_true),
            Some(ScalarKind::Uint) => value.map(|x| wrapped(x, Interval::new(0.0, u32::MAX.into()))),
            Some(ScalarKind::Sint) => value.map(|x| wrapped(x, Interval::new(i32::MIN.into(), i32::MAX.into()))),
            _ => value,
        }
    }
}

/// Spells out a number that stands for a whole vector.
fn fill(value: Estimate, ty: &TypeInner) -> Estimate {
    match (&value, ty) {
        (Estimate::Scalar(_), TypeInner::Vector { size, .. }) => Estimate::Composite(vec![value; *size as usize]),
        _ => value,
    }
}

/// An integer that passes the ends of its type may come back in anywhere.
fn wrapped(number: Interval, range: Interval) -> Interval {
    if number.low >= range.low && number.high <= range.high { number } else { range }
}

fn reinterpret(number: f64, from: ScalarKind, to: ScalarKind) -> f64 {
    let bits = if from == ScalarKind::Float { (number as f32).to_bits() } else { number as i64 as u32 };
    match to {
        ScalarKind::Float => f32::from_bits(bits).into(),
        ScalarKind::Sint => (bits as i32).into(),
        _ => bits.into(),
    }
}
