//! Reads of textures, as GLSL's functions and HLSL's methods.

use crate::codegen::print::language::Language;
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::read::{Reader, converted, swizzle};
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Texture, Type};

/// In WGSL, GLSL and HLSL, with the number of WGSL's arguments before the optional offset.
const READS: [(&str, &str, &str, usize); 7] = [
    ("textureSample", "texture", "Sample", 3),
    ("textureSampleLevel", "textureLod", "SampleLevel", 4),
    ("textureSampleBias", "texture", "SampleBias", 4),
    ("textureSampleGrad", "textureGrad", "SampleGrad", 5),
    ("textureSampleCompare", "texture", "SampleCmp", 4),
    ("textureSampleCompareLevel", "textureLod", "SampleCmpLevelZero", 4),
    ("textureGather", "textureGather", "Gather", 4),
];

pub fn lower(reader: &mut Reader, call: Expression, language: Language) -> Result<Expression, Unsupported> {
    let Form::Builtin(name) = call.form.clone() else { return Ok(call) };
    let Some(texture) = call.args.iter().find_map(|arg| arg.ty.texture()) else { return Ok(call) };
    match name.as_str() {
        "GetDimensions" => Ok(method("GetDimensions", call)),
        "textureDimensions" => size(reader, call.args, texture, language),
        "textureNumLevels" => {
            let size = size(reader, call.args, texture, language)?;
            reader.call_polyfill("count_levels", vec![size])
        }
        "textureLoad" => Ok(load(call, texture, language)),
        _ if language == Language::Hlsl => sample_in_hlsl(&name, call),
        _ => sample_in_glsl(&name, call, texture, language),
    }
}

fn function(name: &str, call: Expression) -> Expression {
    Expression { form: Form::Builtin(name.into()), ..call }
}

/// The writer puts a name that starts with a dot after the first argument.
fn method(name: &str, call: Expression) -> Expression {
    function(&format!(".{name}"), call)
}

fn size(
    reader: &mut Reader,
    mut args: Vec<Expression>,
    texture: Texture,
    language: Language,
) -> Result<Expression, Unsupported> {
    let scalar = if language == Language::Hlsl { Scalar::Uint } else { Scalar::Int };
    let level = args.drain(1..).next().map_or(Expression::literal("0", scalar), |level| converted(level, scalar));
    args.extend((!texture.is_multisampled()).then_some(level));
    if language != Language::Hlsl {
        let ty = Type::Number(Scalar::Int, texture.dimensions());
        return Ok(converted(Expression::new(Form::Builtin("textureSize".into()), args, ty), Scalar::Uint));
    }
    match texture {
        Texture::Plane => reader.call_polyfill("size_of_texture", args),
        Texture::Volume => reader.call_polyfill("size_of_volume", args),
        Texture::Depth => reader.call_polyfill("size_of_depth", args),
        _ => Err(Unsupported::new("the size of a multisampled texture cannot be exported to HLSL")),
    }
}

fn load(mut call: Expression, texture: Texture, language: Language) -> Expression {
    for arg in &mut call.args[1..] {
        *arg = converted(arg.take(), Scalar::Int);
    }
    if language != Language::Hlsl {
        return first_channel_if_depth(function("texelFetch", call), texture);
    }
    if !texture.is_multisampled() {
        let place = call.args.split_off(1);
        call.args.push(Expression::new(Form::Construct, place, Type::Number(Scalar::Int, texture.dimensions() + 1)));
    }
    method("Load", call)
}

fn first_channel_if_depth(read: Expression, texture: Texture) -> Expression {
    if texture.is_depth() { swizzle(Expression { ty: Type::Number(Scalar::Float, 4), ..read }, "r") } else { read }
}

fn sample_in_hlsl(name: &str, mut call: Expression) -> Result<Expression, Unsupported> {
    let (_, _, hlsl, _) = READS.iter().find(|read| read.0 == name).expect("it is one of the reads");
    if name != "textureGather" {
        return Ok(method(hlsl, call));
    }
    let channel = match &call.args.remove(0).form {
        Form::Literal(digit) => digit.chars().next().and_then(|digit| digit.to_digit(4)),
        _ => None,
    };
    let channel = channel.ok_or_else(|| Unsupported::new("HLSL needs the channel of `textureGather` as a literal"))?;
    Ok(method(&format!("{hlsl}{}", ["Red", "Green", "Blue", "Alpha"][channel as usize]), call))
}

fn sample_in_glsl(
    name: &str,
    mut call: Expression,
    texture: Texture,
    language: Language,
) -> Result<Expression, Unsupported> {
    let &(_, glsl, _, required) = READS.iter().find(|read| read.0 == name).expect("it is one of the reads");
    let has_offset = call.args.len() > required;
    if has_offset && language == Language::Godot {
        return Err(Unsupported::new("Godot cannot read a texture with an offset in texels: add it to the UV"));
    }
    let compares = name.starts_with("textureSampleCompare");
    match name {
        "textureGather" if language == Language::GlslEs => {
            return Err(Unsupported::new("WebGL has no `textureGather`: use `textureLoad`"));
        }
        "textureGather" => {
            let channel = converted(call.args.remove(0), Scalar::Int);
            call.args.push(channel);
        }
        "textureSampleBias" if has_offset => call.args.swap(3, 4),
        "textureSampleLevel" => call.args[3] = converted(call.args[3].take(), Scalar::Float),
        _ if compares => {
            let point =
                Expression::new(Form::Construct, call.args.drain(2..4).collect(), Type::Number(Scalar::Float, 3));
            let level = (glsl == "textureLod").then(|| Expression::literal("0.0", Scalar::Float));
            call.args.splice(2..2, [point].into_iter().chain(level));
        }
        _ => {}
    }
    let read = function(&format!("{glsl}{}", if has_offset { "Offset" } else { "" }), call);
    Ok(if compares { read } else { first_channel_if_depth(read, texture) })
}
