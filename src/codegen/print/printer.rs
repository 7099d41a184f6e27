//! The printer's steps, in order.

use super::language::Language;
use super::options::{PrintOptions, Printed, Unsupported};
use super::read::Reader;
use super::transform::{bind_textures, flip, inline, lower, make_constants_local, pass_variables, rename};
use super::tree::Tree;
use super::write::Writer;

pub fn print(wgsl: &str, options: &PrintOptions) -> Result<Printed, Unsupported> {
    let tree = finish(Reader::new(wgsl, options)?, options)?;
    Ok(Writer::new(&tree, options.language).printed())
}

/// A tree that has only what the language can spell.
pub(super) fn finish(mut reader: Reader, options: &PrintOptions) -> Result<Tree, Unsupported> {
    inline(&mut reader.tree, options);
    if options.only_functions {
        make_constants_local(&mut reader.tree);
    }
    flip(&mut reader, options)?;
    if options.language != Language::Wgsl {
        lower(&mut reader, options.language)?;
    }
    let mut tree = reader.tree;
    if options.language == Language::Godot {
        bind_textures(&mut tree);
    }
    pass_variables(&mut tree, options.only_functions || options.language == Language::Godot);
    rename(&mut tree, options, &reader.extern_names);
    Ok(tree)
}
