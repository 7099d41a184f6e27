//! The types of WGSL's built-in functions, and the printer's own functions for those that other languages lack.

use super::cursor::{Token, scan, split};
use super::reader::{Reader, Source};
use super::typing::{as_scalar, concrete, unify};
use crate::base::Name;
use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Texture, Type};
use heck::{ToSnakeCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

static POLYFILLS: LazyLock<FxHashMap<Name, Vec<Token>>> =
    LazyLock::new(|| split(include_str!("../../../../shaders/export/polyfills.wgsl")).into_iter().collect());

/// These take floats, and give the type of their first argument.
const OF_FLOATS: &str = "
    acos asin atan atan2 ceil cos cosh cross degrees dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2
    faceForward floor fma fract fwidth fwidthCoarse fwidthFine inverseSqrt log log2 mix normalize pow radians reflect
    refract round saturate sin sinh smoothstep sqrt step tan tanh trunc";

impl Reader {
    pub(super) fn builtin(&mut self, name: &str, mut args: Vec<Expression>) -> Result<Expression, Unsupported> {
        let unknown = || Unsupported::new(format!("the function `{name}` cannot be exported"));
        if args.is_empty() {
            return Err(unknown());
        }
        if POLYFILLS.contains_key(name) {
            let call = self.call_polyfill(name, args)?;
            let is_native = self.language == Language::Wgsl && !call.ty.is_aggregate();
            return Ok(if is_native { Expression { form: Form::Builtin(name.into()), ..call } } else { call });
        }
        if let Some(texture) = args.iter().find_map(|arg| arg.ty.texture()) {
            return texture_call(name, texture, args).ok_or_else(unknown);
        }
        let takes_floats = OF_FLOATS.split_whitespace().any(|known| known == name)
            || matches!(name, "length" | "distance" | "pack2x16float");
        match name {
            _ if takes_floats => args = args.into_iter().map(|arg| as_scalar(arg, Scalar::Float)).collect(),
            "unpack2x16float" => args = args.into_iter().map(|arg| as_scalar(arg, Scalar::Uint)).collect(),
            "select" => unify(&mut args[..2]),
            _ => unify(&mut args),
        }
        let ty = match (name, &args[0].ty) {
            ("length" | "distance" | "determinant" | "f16tof32", _) => Type::FLOAT,
            ("pack2x16float" | "f32tof16", _) => Type::Number(Scalar::Uint, 1),
            ("unpack2x16float", _) => Type::Number(Scalar::Float, 2),
            ("all" | "any", _) => Type::BOOL,
            ("dot", Type::Number(scalar, _)) => Type::Number(*scalar, 1),
            ("transpose", Type::Matrix { columns, rows }) => Type::Matrix { columns: *rows, rows: *columns },
            ("abs" | "clamp" | "max" | "min" | "select" | "sign", ty) => ty.clone(),
            (_, ty) if takes_floats => ty.clone(),
            _ => return Err(unknown()),
        };
        Ok(Expression::new(Form::Builtin(name.into()), args, ty))
    }

    /// Calls a function of `polyfills.wgsl`, copied for the type of its first argument.
    pub fn call_polyfill(&mut self, name: &str, mut args: Vec<Expression>) -> Result<Expression, Unsupported> {
        if name == "insertBits" {
            unify(&mut args[..2]);
        }
        let name = self.instantiate(name, &concrete(args[0].clone()).ty);
        self.call_named(&name, args)
    }

    fn instantiate(&mut self, name: &str, ty: &Type) -> Name {
        let spelt = |ty: &Type| Language::Wgsl.plain_type(ty);
        let is_generic = POLYFILLS[name].iter().any(|token| matches!(token.text.as_str(), "T" | "F" | "I" | "U"));
        let full_name = if is_generic { format!("{name}_{}", spelt(ty)) } else { name.to_owned() };
        let is_struct = name.starts_with(char::is_uppercase);
        let full_name = Name::new(if is_struct { full_name.to_upper_camel_case() } else { full_name.to_snake_case() });
        let mut tokens = Vec::new();
        for token in &POLYFILLS[name] {
            let word = token.text.as_str();
            let text = match word {
                "T" => spelt(ty).into(),
                "F" => spelt(&ty.with_scalar(Scalar::Float)).into(),
                "I" => spelt(&ty.with_scalar(Scalar::Int)).into(),
                "U" => spelt(&ty.with_scalar(Scalar::Uint)).into(),
                _ if word == name => full_name.clone(),
                _ if word.starts_with(char::is_uppercase) && POLYFILLS.contains_key(word) => self.instantiate(word, ty),
                _ => {
                    tokens.push(token.clone());
                    continue;
                }
            };
            tokens.extend(scan(&text));
        }
        self.add(Source::Generated, [(full_name.clone(), tokens)]);
        full_name
    }
}

fn texture_call(name: &str, texture: Texture, args: Vec<Expression>) -> Option<Expression> {
    let texel = if texture.is_depth() { Type::FLOAT } else { Type::Number(Scalar::Float, 4) };
    // Which arguments are floats. The others are whole numbers, textures or samplers.
    let (floats, ty) = match name {
        "textureSample" => (2..3, texel),
        "textureSampleLevel" if texture.is_depth() => (2..3, texel),
        "textureSampleLevel" | "textureSampleBias" | "textureSampleCompare" | "textureSampleCompareLevel" => {
            (2..4, texel)
        }
        "textureSampleGrad" => (2..5, texel),
        "textureGather" if !texture.is_depth() => (3..4, texel),
        "textureLoad" => (0..0, texel),
        "textureDimensions" => (0..0, Type::Number(Scalar::Uint, texture.dimensions())),
        "textureNumLevels" => (0..0, Type::Number(Scalar::Uint, 1)),
        "GetDimensions" => (0..0, Type::Void),
        _ => return None,
    };
    let typed = |(at, arg)| as_scalar(arg, if floats.contains(&at) { Scalar::Float } else { Scalar::Int });
    Some(Expression::new(Form::Builtin(name.into()), args.into_iter().enumerate().map(typed).collect(), ty))
}
