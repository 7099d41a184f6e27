//! The values that a manifest gives to bindings.

use super::webgpu::{Sampler, Texture};
use crate::base::Value;
use crate::codegen::stops;
use crate::export::bundle::{Bundle, ImageId};
use crate::scene::PixelFormat;
use serde::Serialize;

/// For a texture or a sampler.
#[derive(Serialize)]
#[serde(untagged)]
pub enum BindingValue {
    Image { file: String, ktx2: String, color_space: &'static str, size: [u32; 3], mip_levels: usize, webgpu: Texture },
    Sampler { address_mode: &'static str, filter: &'static str, max_anisotropy: u16, webgpu: Sampler },
}

impl BindingValue {
    pub fn image(id: ImageId, bundle: &Bundle, stem: &str) -> BindingValue {
        let asset = bundle.assets.image(id);
        BindingValue::Image {
            file: asset.name.path(stem),
            ktx2: asset.name.path_as(stem, "ktx2"),
            color_space: if asset.image.format == PixelFormat::Rgba8Srgb { "srgb" } else { "linear" },
            size: asset.image.size,
            mip_levels: asset.image.mips.len(),
            webgpu: asset.into(),
        }
    }

    pub fn sampler(sampler: impl Into<Sampler>) -> BindingValue {
        let webgpu @ Sampler { address_mode_u: address_mode, mag_filter: filter, max_anisotropy, .. } = sampler.into();
        BindingValue::Sampler { address_mode, filter, max_anisotropy, webgpu }
    }
}

/// For a field of a uniform, in the shape of its WGSL type.
#[derive(Serialize)]
#[serde(untagged)]
pub enum UniformValue {
    Float(f32),
    Vector(Vec<f32>),
    Gradient { count: usize, stops: Vec<Stop> },
}

#[derive(Serialize)]
pub struct Stop {
    color: [f32; 4],
    position: f32,
}

impl From<&Value> for UniformValue {
    fn from(value: &Value) -> UniformValue {
        if let Some(stops) = stops(value) {
            let stops: Vec<_> = stops.into_iter().map(|(position, color)| Stop { color, position }).collect();
            return UniformValue::Gradient { count: stops.len(), stops };
        }
        match value.components() {
            [number] => UniformValue::Float(*number),
            components => UniformValue::Vector(components.to_vec()),
        }
    }
}
