//! Says in other terms the operators, conversions and functions that mean something else in the C family.

use super::effects::Effects;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::read::{Reader, converted};
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Type};

pub fn lower(
    reader: &mut Reader,
    expression: &mut Expression,
    effects: &Effects,
    language: Language,
) -> Result<(), Unsupported> {
    let Expression { form, mut args, ty } = expression.take();
    let scalar = ty.scalar();
    let keeps_type = args.len() == 1 && args[0].ty == ty;
    *expression = match &form {
        Form::Construct | Form::Bitcast if keeps_type => args.remove(0),
        Form::Bitcast if scalar != Some(Scalar::Float) && args[0].ty.scalar() != Some(Scalar::Float) => {
            Expression::new(Form::Construct, args, ty)
        }
        // Godot passes `-(-a)` on as `--a`.
        Form::Unary("-") if args[0].form == form => args.remove(0).args.remove(0),
        Form::Binary("%") if scalar != Some(Scalar::Uint) => {
            let name = if scalar == Some(Scalar::Float) { "float_remainder" } else { "signed_remainder" };
            reader.call_polyfill(name, args.into_iter().map(|arg| filling(arg, &ty)).collect())?
        }
        // Godot shifts only by a number of the same kind.
        Form::Binary("<<" | ">>") if scalar == Some(Scalar::Int) => {
            args[1] = signed(args[1].take());
            Expression::new(form, args, ty)
        }
        Form::Binary(operator @ ("&" | "|")) if scalar == Some(Scalar::Bool) => {
            if ty == Type::BOOL && effects.may_skip(&args[1]) {
                Expression::new(Form::Binary(if *operator == "&" { "&&" } else { "||" }), args, ty)
            } else {
                let bits = args.into_iter().map(|arg| converted(arg, Scalar::Uint)).collect();
                converted(Expression::new(form, bits, ty.with_scalar(Scalar::Uint)), Scalar::Bool)
            }
        }
        Form::Builtin(name) => match name.as_str() {
            "all" | "any" if keeps_type => args.remove(0),
            "abs" if scalar == Some(Scalar::Uint) => args.remove(0),
            "fma" => reader.template("a * b + c", args)?,
            "dot" if scalar != Some(Scalar::Float) => whole_dot(reader, args)?,
            "select" => select(reader, args, effects, language)?,
            _ => Expression::new(form, args, ty),
        },
        _ => Expression::new(form, args, ty),
    };
    Ok(())
}

/// A number as a vector of that type.
fn filling(value: Expression, ty: &Type) -> Expression {
    if value.ty == *ty { value } else { Expression::new(Form::Construct, vec![value], ty.clone()) }
}

/// A shift's count as a signed number.
fn signed(count: Expression) -> Expression {
    match &count.form {
        Form::Literal(text) => Expression::literal(text.trim_end_matches('u'), Scalar::Int),
        _ => converted(count, Scalar::Int),
    }
}

fn wgsl(ty: &Type) -> String {
    Language::Wgsl.plain_type(ty)
}

fn components(ty: &Type) -> impl Iterator<Item = char> {
    "xyzw".chars().take(ty.width().into())
}

fn whole_dot(reader: &mut Reader, args: Vec<Expression>) -> Result<Expression, Unsupported> {
    let vector = wgsl(&args[0].ty);
    let result = if args[0].ty.scalar() == Some(Scalar::Uint) { "u32" } else { "i32" };
    let products: Vec<String> = components(&args[0].ty).map(|at| format!("a.{at} * b.{at}")).collect();
    let sum = products.join(" + ");
    reader.call_generated(&format!("fn dot_{vector}(a: {vector}, b: {vector}) -> {result} {{ return {sum}; }}"), args)
}

/// What stays a `select` is written as `?:`, or in GLSL as `mix`.
fn select(
    reader: &mut Reader,
    args: Vec<Expression>,
    effects: &Effects,
    language: Language,
) -> Result<Expression, Unsupported> {
    let ty = args[0].ty.clone();
    let is_per_component = args[2].ty != Type::BOOL;
    let is_native = match is_per_component {
        true => language.is_like_glsl() && ty.scalar() == Some(Scalar::Float),
        // `?:` computes only one side, and WGSL both.
        false => args[..2].iter().all(|side| effects.may_skip(side)),
    };
    if is_native {
        return Ok(Expression::new(Form::Builtin("select".into()), args, ty));
    }
    let (value, condition) = (wgsl(&ty), wgsl(&args[2].ty));
    let suffix = value.replace("<bool>", "b");
    let (name, result) = if is_per_component {
        let parts: Vec<_> = components(&ty).map(|at| format!("select(no.{at}, yes.{at}, test.{at})")).collect();
        (format!("select_{suffix}"), format!("{value}({})", parts.join(", ")))
    } else {
        (format!("choose_{suffix}"), "select(no, yes, test)".to_owned())
    };
    let function = format!("fn {name}(no: {value}, yes: {value}, test: {condition}) -> {value} {{ return {result}; }}");
    reader.call_generated(&function, args)
}
