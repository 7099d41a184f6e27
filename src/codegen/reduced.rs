//! What a `resolution` below 1 changes in a graph's shader, and the shader that enlarges what it draws.

use crate::wgsl::{Item, Linker, Module, Variant, expand};

const REPLACEMENTS: &str = include_str!("../../shaders/host/reduced.wgsl");
const ENLARGE: &str = include_str!("../../shaders/render/enlarge.wgsl");
const ENLARGE_HEADER: &str = "\
// Enlarges a graph that is shaded at a reduced resolution. Each fragment entry point is one full-screen pass.

";

/// The host's functions that are replaced in a graph that is shaded at a reduced resolution.
pub fn reduced_items(is_reduced: bool) -> Vec<Item> {
    if is_reduced { Module::split(REPLACEMENTS) } else { Vec::new() }
}

/// A whole shader: the vertex entry point `cover`, and `fit_planes`, `denoise` and `enlarge`.
pub fn enlarging_shader(multisampled: bool) -> String {
    let values = if multisampled {
        [
            ("depth_type", "texture_multisampled_2d<f32>"),
            ("sample_parameter", ", @builtin(sample_index) sample: u32"),
            ("sample_index", "i32(sample)"),
        ]
    } else {
        [("depth_type", "texture_2d<f32>"), ("sample_parameter", ""), ("sample_index", "0")]
    };
    let module = Module::parse(&expand(ENLARGE, |_| false, &values));
    let host = Module::parse(REPLACEMENTS);
    let mut linker = Linker::new(&host, [&module]);
    for entry_point in ["cover", "fit_planes", "denoise", "enlarge"] {
        linker.require(entry_point, Variant::PLAIN);
    }
    format!("{ENLARGE_HEADER}{}\n", linker.take_text().trim_end())
}
