//! WGSL's rules for the types of operations. Other languages convert nothing, so every abstract number gets a type.

use crate::codegen::print::tree::{Expression, Form, Tree};
use crate::codegen::print::types::{Scalar, Type};

fn is_abstract(value: &Expression) -> bool {
    value.ty.scalar() == Some(Scalar::Abstract)
}

/// Gives an abstract value a type, and leaves any other as it is.
pub fn as_scalar(mut value: Expression, scalar: Scalar) -> Expression {
    if !is_abstract(&value) || scalar == Scalar::Abstract {
        return value;
    }
    // Whether computing it in the new type gives the same value, which `1 / 2` as floats would not.
    let converts_inside = match value.form {
        Form::Symbol(_) => match value.args.pop() {
            Some(literal) => return as_scalar(literal, scalar),
            None => scalar == Scalar::Int,
        },
        Form::Index | Form::Swizzle(_) => scalar == Scalar::Int,
        _ if scalar == Scalar::Bool => false,
        Form::Unary("~") | Form::Binary("/" | "%" | "&" | "|" | "^" | "<<" | ">>") => scalar != Scalar::Float,
        _ => true,
    };
    if !converts_inside {
        return converted(as_scalar(value, Scalar::Int), scalar);
    }
    let args = value.args.into_iter().map(|arg| as_scalar(arg, scalar)).collect();
    Expression::new(value.form, args, value.ty.with_scalar(scalar))
}

pub fn as_type(value: Expression, ty: &Type) -> Expression {
    as_scalar(value, ty.scalar().unwrap_or(Scalar::Int))
}

/// Gives an abstract value the type that it has where nothing asks for another.
pub fn concrete(value: Expression) -> Expression {
    as_scalar(value, Scalar::Int)
}

/// As `f32(x)` and its relatives.
pub fn converted(value: Expression, scalar: Scalar) -> Expression {
    let ty = value.ty.with_scalar(scalar);
    let element = |at: u32| converted(index(value.clone(), Expression::literal(at.to_string(), Scalar::Int)), scalar);
    match ty {
        _ if ty == value.ty => value,
        Type::Array(_, length) => Expression::new(Form::Construct, (0..length).map(element).collect(), ty),
        _ => Expression::new(Form::Construct, vec![value], ty),
    }
}

/// Gives the abstract ones among values the type of the others.
pub fn unify(values: &mut [Expression]) {
    let Some(scalar) = values.iter().filter(|value| !is_abstract(value)).find_map(|value| value.ty.scalar()) else {
        return;
    };
    for value in values {
        *value = as_scalar(value.take(), scalar);
    }
}

pub fn pointee(value: Expression) -> Expression {
    match &value.ty {
        Type::Pointer(ty) => Expression { ty: Type::clone(ty), ..value },
        _ => value,
    }
}

pub fn binary(operator: &'static str, left: Expression, right: Expression) -> Expression {
    if matches!(operator, "<<" | ">>") {
        let ty = left.ty.clone();
        return Expression::new(Form::Binary(operator), vec![left, as_scalar(right, Scalar::Uint)], ty);
    }
    let mut args = vec![left, right];
    unify(&mut args);
    let ty = match (&args[0].ty, &args[1].ty) {
        (ty, _) if matches!(operator, "==" | "!=" | "<" | "<=" | ">" | ">=") => {
            let ty = ty.with_scalar(Scalar::Bool);
            return Expression::new(Form::Binary(operator), args.into_iter().map(concrete).collect(), ty);
        }
        (Type::Number(_, 1), ty) | (ty, Type::Number(_, 1)) => ty.clone(),
        (Type::Matrix { rows, .. }, Type::Number(..)) => Type::Number(Scalar::Float, *rows),
        (Type::Number(..), Type::Matrix { columns, .. }) => Type::Number(Scalar::Float, *columns),
        (Type::Matrix { rows, .. }, Type::Matrix { columns, .. }) => Type::Matrix { columns: *columns, rows: *rows },
        (ty, _) => ty.clone(),
    };
    Expression::new(Form::Binary(operator), args, ty)
}

pub fn swizzle(value: Expression, letters: &str) -> Expression {
    let ty = Type::Number(value.ty.scalar().unwrap_or(Scalar::Float), letters.len() as u8);
    Expression::new(Form::Swizzle(letters.into()), vec![value], ty)
}

pub fn index(value: Expression, at: Expression) -> Expression {
    let ty = match &value.ty {
        Type::Array(element, _) => Type::clone(element),
        Type::Matrix { rows, .. } => Type::Number(Scalar::Float, *rows),
        other => Type::Number(other.scalar().unwrap_or(Scalar::Float), 1),
    };
    Expression::new(Form::Index, vec![value, concrete(at)], ty)
}

/// `ty` is abstract for a bare `vec3`, and void for a bare `array`.
pub fn construct(tree: &Tree, ty: Type, mut args: Vec<Expression>) -> Expression {
    if let Type::Struct(_) = ty {
        let args = args.into_iter().zip(tree.fields(&ty)).map(|(arg, field)| as_type(arg, &field.ty));
        return Expression::new(Form::Construct, args.collect(), ty);
    }
    unify(&mut args);
    let ty = match (ty, args.first()) {
        (Type::Void, Some(first)) => Type::Array(first.ty.clone().into(), args.len() as u32),
        (Type::Number(Scalar::Abstract, width), Some(first)) => {
            Type::Number(first.ty.scalar().unwrap_or(Scalar::Abstract), width)
        }
        (ty, _) => ty,
    };
    Expression::new(Form::Construct, args.into_iter().map(|arg| as_type(arg, &ty)).collect(), ty)
}
