//! The parameters that a `mesh_material` node adds to a program. A model's slot gives them their values.

use crate::base::{Name, Texture, Value};
use crate::document::Param;
use smol_str::format_smolstr;

/// One of the textures of a mesh's material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshMap {
    Color,
    MetallicRoughness,
    Normal,
    Emission,
    Occlusion,
}

impl MeshMap {
    pub const ALL: [MeshMap; 5] = [Self::Color, Self::MetallicRoughness, Self::Normal, Self::Emission, Self::Occlusion];

    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::MetallicRoughness => "metallic_roughness",
            Self::Normal => "normal",
            Self::Emission => "emission",
            Self::Occlusion => "occlusion",
        }
    }

    pub fn is_color(self) -> bool {
        matches!(self, Self::Color | Self::Emission)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeshInput {
    Color,
    VertexColor,
    AlphaMode,
    AlphaCutoff,
    Metallic,
    Roughness,
    NormalStrength,
    Emission,
    OcclusionStrength,
    Texture(MeshMap),
    UvAxes(MeshMap),
    UvOffset(MeshMap),
}

impl MeshInput {
    /// All their names start with this.
    pub const PREFIX: &str = "mesh_";

    /// Some come twice.
    pub fn all() -> impl Iterator<Item = MeshInput> {
        ["alpha", "normal", "metallic", "roughness", "emission", "occlusion"].into_iter().flat_map(MeshInput::behind)
    }

    /// Those that an output of `mesh_material` is computed from.
    pub fn behind(output: &str) -> impl Iterator<Item = MeshInput> + use<> {
        let (factors, map): (&[MeshInput], _) = match output {
            "color" => (&[Self::Color, Self::VertexColor], MeshMap::Color),
            "alpha" => (&[Self::Color, Self::VertexColor, Self::AlphaMode, Self::AlphaCutoff], MeshMap::Color),
            "normal" => (&[Self::NormalStrength], MeshMap::Normal),
            "metallic" => (&[Self::Metallic], MeshMap::MetallicRoughness),
            "roughness" => (&[Self::Roughness], MeshMap::MetallicRoughness),
            "emission" => (&[Self::Emission], MeshMap::Emission),
            "occlusion" => (&[Self::OcclusionStrength], MeshMap::Occlusion),
            _ => unreachable!("`mesh_material` has no output `{output}`"),
        };
        factors.iter().copied().chain([Self::Texture(map), Self::UvAxes(map), Self::UvOffset(map)])
    }

    pub fn name(self) -> Name {
        let (stem, ending) = match self {
            Self::Color => ("color", ""),
            Self::VertexColor => ("vertex_color", ""),
            Self::AlphaMode => ("alpha_mode", ""),
            Self::AlphaCutoff => ("alpha_cutoff", ""),
            Self::Metallic => ("metallic", ""),
            Self::Roughness => ("roughness", ""),
            Self::NormalStrength => ("normal_strength", ""),
            Self::Emission => ("emission", ""),
            Self::OcclusionStrength => ("occlusion_strength", ""),
            Self::Texture(map) => (map.name(), "_map"),
            Self::UvAxes(map) => (map.name(), "_uv_axes"),
            Self::UvOffset(map) => (map.name(), "_uv_offset"),
        };
        format_smolstr!("{}{stem}{ending}", Self::PREFIX)
    }

    /// With the value that it has on a mesh without a material.
    pub fn param(self) -> Param {
        let up_to = |most: f32| Some((0.0, most));
        let (value, range, doc) = match self {
            Self::Color => (Value::Color([0.8, 0.8, 0.8, 1.0]), None, "Multiplies the colour map."),
            Self::VertexColor => (Value::Float(1.0), up_to(1.0), "1 to multiply by the vertex colour too."),
            Self::AlphaMode => (Value::Float(0.0), up_to(2.0), "0 for opaque, 1 for cut out, 2 for blended."),
            Self::AlphaCutoff => (Value::Float(0.5), up_to(1.0), "The least alpha that a cut-out keeps."),
            Self::Metallic => (Value::Float(0.0), up_to(1.0), "Multiplies the map's blue."),
            Self::Roughness => (Value::Float(0.5), up_to(1.0), "Multiplies the map's green."),
            Self::NormalStrength => (Value::Float(1.0), up_to(2.0), "0 leaves the normal map out."),
            Self::Emission => (Value::Color([0.0, 0.0, 0.0, 1.0]), None, "Multiplies the emission map."),
            Self::OcclusionStrength => (Value::Float(1.0), up_to(1.0), "0 leaves the occlusion map's red out."),
            Self::Texture(map) => {
                let plain = Texture::new(if map == MeshMap::Normal { "builtin:normal" } else { "builtin:white" });
                let texture = Texture { srgb: map.is_color(), always_srgb: map.is_color(), ..plain };
                (Value::Texture(texture), None, "From the mesh's own material.")
            }
            Self::UvAxes(_) => (Value::Vec4([1.0, 0.0, 0.0, 1.0]), None, "Where U and V lead in the map."),
            Self::UvOffset(_) => (Value::Vec3([0.0; 3]), None, "The map's offset, and in Z 1 for the second UVs."),
        };
        Param { range, doc: doc.into(), ..Param::new(value) }
    }
}
