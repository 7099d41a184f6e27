//! Godot has only square matrices, made from their columns. Any other is kept in a `mat4` that is filled with zeros.

use super::functions::is_matrix_product;
use crate::codegen::print::read::swizzle;
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Type};

const VEC4: Type = Type::Number(Scalar::Float, 4);
const MAT4: Type = Type::Matrix { columns: 4, rows: 4 };

fn is_padded(ty: &Type) -> bool {
    matches!(ty, Type::Matrix { columns, rows } if columns != rows)
}

pub fn make_square(expression: &mut Expression) {
    let has_padded = expression.args.iter().any(|arg| is_padded(&arg.ty));
    match (&expression.form, &expression.ty) {
        (Form::Construct, &Type::Matrix { columns, rows }) if expression.args.len() > 1 => {
            let args = &mut expression.args;
            if args.len() > usize::from(columns) {
                let column = |numbers: &[_]| {
                    Expression::new(Form::Construct, numbers.to_vec(), Type::Number(Scalar::Float, rows))
                };
                *args = args.chunks(rows.into()).map(column).collect();
            }
            if columns != rows {
                *args = args.drain(..).map(widened).collect();
                args.resize(4, Expression::zero(VEC4));
            }
        }
        (Form::Index, _) if has_padded => *expression = narrowed(expression.take()),
        (Form::Binary("*"), _) if has_padded && is_matrix_product(&expression.args) => {
            expression.args = expression.args.drain(..).map(widened).collect();
            *expression = narrowed(expression.take());
        }
        _ => {}
    }
}

/// As four components, or four by four.
fn widened(value: Expression) -> Expression {
    match value.ty {
        Type::Number(_, width @ ..4) => {
            let zeros = (width..4).map(|_| Expression::literal("0.0", Scalar::Float));
            Expression::new(Form::Construct, [value].into_iter().chain(zeros).collect(), VEC4)
        }
        // The 1 that this adds to the diagonal meets only zeros of the other matrix.
        Type::Matrix { .. } if !is_padded(&value.ty) && value.ty != MAT4 => {
            Expression::new(Form::Construct, vec![value], MAT4)
        }
        _ => value,
    }
}

/// What has the expression's type, from the four components or columns that Godot computes for it.
fn narrowed(value: Expression) -> Expression {
    match value.ty.clone() {
        Type::Number(_, width @ ..4) => swizzle(Expression { ty: VEC4, ..value }, &"xyz"[..width.into()]),
        ty @ Type::Matrix { .. } if !is_padded(&ty) && ty != MAT4 => {
            Expression::new(Form::Construct, vec![Expression { ty: MAT4, ..value }], ty)
        }
        _ => value,
    }
}
