//! The material that a model's file gives to one of its slots.

use crate::base::{Filter, Location, Wrap};
use glam::{Affine2, Vec3, Vec4};

/// In glTF's metallic-roughness form, whatever the file's. Colours are linear, and each texture multiplies its factor.
#[derive(Clone, Debug, PartialEq)]
pub struct SlotMaterial {
    /// With alpha.
    pub color: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emission: Vec3,
    /// Multiplies the X and Y of the normal map.
    pub normal_scale: f32,
    /// The occlusion is `mix(1, texel, occlusion_strength)`.
    pub occlusion_strength: f32,
    /// sRGB, with alpha.
    pub color_texture: Option<SlotTexture>,
    /// Roughness in green and metallic in blue.
    pub metallic_roughness_texture: Option<SlotTexture>,
    /// In tangent space, with green pointing up the image.
    pub normal_texture: Option<SlotTexture>,
    /// sRGB.
    pub emission_texture: Option<SlotTexture>,
    /// In red.
    pub occlusion_texture: Option<SlotTexture>,
    pub alpha_mode: AlphaMode,
    pub is_double_sided: bool,
    pub is_unlit: bool,
    /// Whether the vertex colour multiplies `color`.
    pub uses_vertex_color: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// Opaque where alpha is at least this, and absent elsewhere.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SlotTexture {
    pub image: Location,
    /// 0 for `uv` and 1 for `uv2`.
    pub uv_set: u8,
    /// From the mesh's UVs to the image's. Both start at the top left.
    pub transform: Affine2,
    /// Along `u` and `v`.
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

impl SlotTexture {
    pub fn new(image: Location) -> SlotTexture {
        SlotTexture { image, uv_set: 0, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], filter: Filter::Linear }
    }
}

/// For a mesh that has no material: Blender's light grey plastic.
impl Default for SlotMaterial {
    fn default() -> SlotMaterial {
        SlotMaterial {
            color: Vec4::new(0.8, 0.8, 0.8, 1.0),
            metallic: 0.0,
            roughness: 0.5,
            emission: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            color_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            emission_texture: None,
            occlusion_texture: None,
            alpha_mode: AlphaMode::Opaque,
            is_double_sided: false,
            is_unlit: false,
            uses_vertex_color: true,
        }
    }
}

impl SlotMaterial {
    pub fn textures(&self) -> impl Iterator<Item = &SlotTexture> {
        let all = [
            &self.color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.emission_texture,
            &self.occlusion_texture,
        ];
        all.into_iter().flatten()
    }
}
