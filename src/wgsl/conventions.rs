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

/// The fields of `Inputs` that change across a triangle.
const VARYING_INPUTS: [&str; 16] = [
    "position",
    "normal",
    "uv",
    "uv2",
    "tangent",
    "vertex_color",
    "to_eye",
    "view_dir",
    "ray_origin",
    "eye_depth",
    "screen_uv",
    "scene_depth",
    "scene_position",
    "scene_color",
    "light_direction",
    "light_color",
];

/// A set of the fields of `Inputs` that change across a triangle. Bit N stands for `VARYING_INPUTS[N]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VaryingInputs(u32);

impl VaryingInputs {
    /// Empty if the field is the same all over a triangle.
    pub fn of(field: &str) -> VaryingInputs {
        VaryingInputs(VARYING_INPUTS.iter().position(|name| *name == field).map_or(0, |bit| 1 << bit))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, field: &str) -> bool {
        self.0 & VaryingInputs::of(field).0 != 0
    }

    pub fn fields(self) -> impl Iterator<Item = &'static str> {
        VARYING_INPUTS.into_iter().filter(move |field| self.contains(field))
    }
}

impl std::ops::BitOrAssign for VaryingInputs {
    fn bitor_assign(&mut self, other: VaryingInputs) {
        self.0 |= other.0;
    }
}
