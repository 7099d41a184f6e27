//! Follows an engine whose window or textures run upward.

use super::lower::try_change;
use crate::codegen::print::options::{PrintOptions, Unsupported};
use crate::codegen::print::read::Reader;
use crate::codegen::print::read::converted;
use crate::codegen::print::tree::{Expression, Form};
use crate::codegen::print::types::{Scalar, Texture};

pub fn flip(reader: &mut Reader, options: &PrintOptions) -> Result<(), Unsupported> {
    if !options.y_up && !options.flip_v {
        return Ok(());
    }
    for id in reader.tree.reached_functions() {
        try_change(reader, id, |reader, call| {
            let Form::Builtin(name) = call.form.clone() else { return Ok(()) };
            if options.y_up && name.starts_with("dpdy") {
                *call = reader.template("-a", vec![call.take()])?;
            } else if options.flip_v && call.args.iter().any(|arg| is_flipped(reader, arg)) {
                flip_read(reader, &name, call)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn is_flipped(reader: &Reader, texture: &Expression) -> bool {
    let is_engines_own = |id| reader.tree[id].is_extern && !reader.aliased.contains(&id);
    texture.ty.texture() == Some(Texture::Plane) && !texture.symbol().is_some_and(is_engines_own)
}

fn flip_read(reader: &mut Reader, name: &str, call: &mut Expression) -> Result<(), Unsupported> {
    if name == "textureLoad" {
        let args = call.take().args.into_iter().map(|arg| converted(arg, Scalar::Int));
        *call = reader.call_polyfill("load_flipped", args.collect())?;
        return Ok(());
    }
    let Some(sampler) = call.args.iter().position(|arg| arg.ty.is_sampler()) else { return Ok(()) };
    call.args[sampler + 1] = reader.call_polyfill("flip_v", vec![call.args[sampler + 1].take()])?;
    // Gradients and offsets.
    for vector in call.args[sampler + 2..].iter_mut().filter(|arg| arg.ty.width() == 2) {
        *vector = reader.template("a * vec2(1, -1)", vec![vector.take()])?;
    }
    if name == "textureGather" {
        *call = reader.template("a.wzyx", vec![call.take()])?;
    }
    Ok(())
}
