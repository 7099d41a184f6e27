//! The values that a manifest gives to bindings.

use super::webgpu::{Sampler, Texture};
use crate::base::{Name, OrderedMap, Sampling, Value};
use crate::codegen::{HostBinding, stops};
use crate::export::bundle::{Bundle, BundledMaterial, ImageId, Overrides};
use crate::scene::{EnvironmentUniform, PixelFormat};
use serde::Serialize;

/// An object's or a preset's own values, by binding. Those under `params` replace only the fields that they name.
#[derive(Default, Serialize)]
pub struct Values {
    #[serde(skip_serializing_if = "OrderedMap::is_empty")]
    params: OrderedMap<Name, UniformValue>,
    #[serde(flatten)]
    images: OrderedMap<Name, BindingValue>,
}

impl Values {
    pub fn new(overrides: &Overrides, material: &BundledMaterial, bundle: &Bundle, stem: &str) -> Values {
        let params = overrides.params.iter().map(|(field, value)| (field.clone(), value.into()));
        let mut images = OrderedMap::default();
        for bound in &overrides.images {
            let variables = &material.compiled.shader.images[bound.index];
            images.insert(variables.texture.clone(), BindingValue::image(bound.id, bundle, stem));
            images.insert(variables.sampler.clone(), BindingValue::sampler(bound.sampling));
        }
        Values { params: params.collect(), images }
    }
}

/// For a texture, a sampler, or a uniform that never changes.
#[derive(Serialize)]
#[serde(untagged)]
pub enum BindingValue {
    Image { file: String, ktx2: String, color_space: &'static str, size: [u32; 3], mip_levels: usize, webgpu: Texture },
    Sampler { address_mode: &'static str, filter: &'static str, max_anisotropy: u16, webgpu: Sampler },
    Environment(Box<EnvironmentUniform>),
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

    /// `None` for what changes with the view or the object, or is drawn.
    pub fn of_host(binding: HostBinding, bundle: &Bundle, stem: &str) -> Option<BindingValue> {
        let environment = bundle.environment.as_ref();
        match binding {
            HostBinding::SceneSampler => Some(BindingValue::sampler(Sampling::CLAMPED)),
            HostBinding::ShadowSampler => Some(BindingValue::sampler(Sampler::for_shadows())),
            HostBinding::Environment => Some(BindingValue::Environment(environment?.uniform.into())),
            HostBinding::EnvironmentAtlas => Some(BindingValue::image(environment?.atlas, bundle, stem)),
            _ => None,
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
