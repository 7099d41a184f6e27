//! The shader for the passes around a reduced layer.

use super::binding::Binding;
use super::webgpu::{BindGroupLayout, EnlargingPipelines};
use crate::codegen::TextureType;
use crate::export::bundle::EnlargingShader;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Enlarger {
    file: String,
    bindings: Vec<Binding>,
    webgpu: Descriptors,
}

#[derive(Serialize)]
struct Descriptors {
    bind_group_layouts: Vec<BindGroupLayout>,
    pipelines: EnlargingPipelines,
}

impl Enlarger {
    pub fn new(EnlargingShader { shader, multisampled }: &EnlargingShader, stem: &str) -> Enlarger {
        let bindings = Binding::all_with(&shader.module, &shader.info, |name| match name {
            "depth_texture" if *multisampled => TextureType::UnfilterableMultisampled2d,
            _ => TextureType::Unfilterable2d,
        });
        let webgpu =
            Descriptors { bind_group_layouts: Binding::layouts(&bindings), pipelines: EnlargingPipelines::new() };
        Enlarger { file: shader.name.path(stem), bindings, webgpu }
    }
}
