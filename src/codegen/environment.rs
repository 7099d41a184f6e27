//! What a scene's environment adds to its shaders.

use crate::library::Library;
use crate::wgsl::{Item, Linker, Module, Variant};

const REPLACEMENTS: &str = include_str!("../../shaders/host/with_environment.wgsl");
const BACKGROUND: &str = include_str!("../../shaders/host/background.wgsl");
const BACKGROUND_HEADER: &str = "\
// The panorama as a background. Draw it after the opaque objects, with their depth test and without writing depth.

";

/// The host's functions that are replaced in a scene that has an environment.
pub fn environment_items(has_environment: bool) -> Vec<Item> {
    if has_environment { Module::split(REPLACEMENTS) } else { Vec::new() }
}

/// A whole shader, with the entry points `vs_main` and `fs_main`.
pub fn background_shader() -> String {
    let library = &Library::builtin().module;
    let module = Module::new(Module::split(BACKGROUND), Some(library));
    let mut linker = Linker::new(library, [&module]);
    for entry_point in ["vs_main", "fs_main"] {
        linker.require(entry_point, Variant::PLAIN);
    }
    format!("{BACKGROUND_HEADER}{}\n", linker.take_text().trim_end())
}
