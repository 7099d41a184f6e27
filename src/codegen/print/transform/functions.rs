//! Calls the language's own functions in place of WGSL's functions and operators.

use super::textures;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::read::{Reader, converted};
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::Scalar;

/// The functions whose names differ: in WGSL, GLSL and HLSL.
const NAMES: [[&str; 3]; 16] = [
    ["atan2", "atan", "atan2"],
    ["dpdx", "dFdx", "ddx"],
    ["dpdxCoarse", "dFdx", "ddx_coarse"],
    ["dpdxFine", "dFdx", "ddx_fine"],
    ["dpdy", "dFdy", "ddy"],
    ["dpdyCoarse", "dFdy", "ddy_coarse"],
    ["dpdyFine", "dFdy", "ddy_fine"],
    ["faceForward", "faceforward", "faceforward"],
    ["fract", "fract", "frac"],
    ["fwidthCoarse", "fwidth", "fwidth"],
    ["fwidthFine", "fwidth", "fwidth"],
    ["inverseSqrt", "inversesqrt", "rsqrt"],
    ["mix", "mix", "lerp"],
    ["pack2x16float", "packHalf2x16", ""],
    ["round", "roundEven", "round"],
    ["unpack2x16float", "unpackHalf2x16", ""],
];

const VECTOR_COMPARISONS: [(&str, &str); 6] = [
    ("==", "equal"),
    ("!=", "notEqual"),
    ("<", "lessThan"),
    ("<=", "lessThanEqual"),
    (">", "greaterThan"),
    (">=", "greaterThanEqual"),
];

pub fn lower(reader: &mut Reader, expression: &mut Expression, language: Language) -> Result<(), Unsupported> {
    if matches!(expression.form, Form::Builtin(_)) && expression.args.iter().any(|arg| arg.ty.texture().is_some()) {
        *expression = textures::lower(reader, expression.take(), language)?;
        return Ok(());
    }
    if language == Language::Hlsl {
        to_hlsl(reader, expression)?;
    } else {
        to_glsl(expression);
    }
    if let Some(names) = NAMES.iter().find(|names| expression.is_builtin(names[0])) {
        expression.form = Form::Builtin(names[if language == Language::Hlsl { 2 } else { 1 }].into());
    }
    Ok(())
}

fn to_glsl(expression: &mut Expression) {
    let is_vector = expression.ty.width() > 1;
    let name = match &expression.form {
        Form::Unary("!") if is_vector => "not",
        Form::Binary(sign) if is_vector && let Some(pair) = VECTOR_COMPARISONS.iter().find(|pair| pair.0 == *sign) => {
            pair.1
        }
        Form::Builtin(name) if name == "select" && expression.args[2].ty.width() > 1 => "mix",
        Form::Builtin(name) if name == "saturate" => {
            expression.args.extend(["0.0", "1.0"].map(|bound| Expression::literal(bound, Scalar::Float)));
            "clamp"
        }
        Form::Bitcast => match (expression.args[0].ty.scalar(), expression.ty.scalar()) {
            (Some(Scalar::Int), _) => "intBitsToFloat",
            (Some(Scalar::Uint), _) => "uintBitsToFloat",
            (_, Some(Scalar::Int)) => "floatBitsToInt",
            _ => "floatBitsToUint",
        },
        // `textureSize` is signed, and was made unsigned to be `textureDimensions`.
        Form::Construct
            if let [unsigned] = &mut expression.args[..]
                && unsigned.form == Form::Construct
                && unsigned.ty.width() == expression.ty.width()
                && let [size] = &mut unsigned.args[..]
                && size.is_builtin("textureSize") =>
        {
            *expression = converted(size.take(), expression.ty.scalar().unwrap_or(Scalar::Float));
            return;
        }
        _ => return,
    };
    expression.form = Form::Builtin(name.into());
}

fn to_hlsl(reader: &mut Reader, expression: &mut Expression) -> Result<(), Unsupported> {
    match &expression.form {
        Form::Binary("*") if is_matrix_product(&expression.args) => {
            // Its matrices are the transposes of WGSL's.
            expression.args.reverse();
            expression.form = Form::Builtin("mul".into());
        }
        Form::Bitcast => {
            expression.form = Form::Builtin(format!("as{}", scalar_name(expression)).into());
        }
        Form::Builtin(name) if name == "sign" && expression.ty.scalar() == Some(Scalar::Float) => {
            let whole = Expression { ty: expression.ty.with_scalar(Scalar::Int), ..expression.take() };
            *expression = converted(whole, Scalar::Float);
        }
        Form::Builtin(name) if name == "pack2x16float" => {
            *expression = reader.call_polyfill("pack_halves", expression.take().args)?;
        }
        Form::Builtin(name) if name == "unpack2x16float" => {
            *expression = reader.call_polyfill("unpack_halves", expression.take().args)?;
        }
        _ => {}
    }
    Ok(())
}

fn scalar_name(expression: &Expression) -> &'static str {
    match expression.ty.scalar() {
        Some(Scalar::Int) => "int",
        Some(Scalar::Uint) => "uint",
        _ => "float",
    }
}

/// A matrix with a vector or another matrix.
pub fn is_matrix_product(args: &[Expression]) -> bool {
    args.iter().any(|arg| arg.ty.is_matrix()) && args.iter().all(|arg| arg.ty.is_matrix() || arg.ty.width() > 1)
}
