//! The names that mean more to the linker than they do to WGSL.

use crate::base::Name;
use smol_str::format_smolstr;

/// Built-in functions that are valid only in a fragment shader's uniform control flow.
pub(super) const DERIVATIVES: [&str; 12] = [
    "textureSample",
    "textureSampleBias",
    "textureSampleCompare",
    "dpdx",
    "dpdy",
    "fwidth",
    "dpdxFine",
    "dpdyFine",
    "fwidthFine",
    "dpdxCoarse",
    "dpdyCoarse",
    "fwidthCoarse",
];

/// Names that give a port its widget and mean a plain type in a shader.
pub(super) const PORT_TYPES: [(&str, &str); 5] = [
    ("Rgb", "vec3f"),
    ("Color", "vec4f"),
    ("Curve", "Gradient"),
    ("Texture", "texture_2d<f32>"),
    ("Volume", "texture_3d<f32>"),
];

/// Stands for the function that blends two stops of the gradient in use.
pub(super) const BLEND_STOPS: &str = "blend_stops";

/// The function of `shaders/nodes/bounds.wgsl` that a loop of unknown length asks before each iteration.
pub const KEEP_LOOPING: &str = "keep_looping";
/// The function there that is called before each node that has such a loop.
pub const RESTART_LOOPS: &str = "restart_loops";

pub(super) const WIDTH_SUFFIXES: [&str; 4] = ["_f32", "_vec2", "_vec3", "_vec4"];

/// `safe_divide_vec3` is `safe_divide` at width 3.
pub fn split_width(name: &str) -> (&str, Option<u8>) {
    let split = |(suffix, width)| Some((name.strip_suffix(suffix)?, Some(width)));
    WIDTH_SUFFIXES.into_iter().zip(1..).find_map(split).unwrap_or((name, None))
}

/// The host's function that gives this field of `Inputs`.
pub fn input_function(field: &str) -> Name {
    format_smolstr!("input_{field}")
}
