//! The beam and the fog as a Bevy programmer would write them, to time the exports against.

use crate::catalog::effects::lighthouse_beam::LighthouseBeamMaterial;
use crate::catalog::effects::vertical_fog::VerticalFogMaterial;
use bevy::asset::uuid_handle;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;

const BEAM: Handle<Shader> = uuid_handle!("6b0e5a0c-1d53-4c0e-9a57-3f1f0c1be001");
const FOG: Handle<Shader> = uuid_handle!("6b0e5a0c-1d53-4c0e-9a57-3f1f0c1be002");

pub fn plugin(app: &mut App) {
    app.add_plugins((MaterialPlugin::<Beam>::default(), MaterialPlugin::<Fog>::default()));
    for (handle, name, body) in [(BEAM, "beam", include_str!("beam.wgsl")), (FOG, "fog", include_str!("fog.wgsl"))] {
        #[cfg(feature = "wesl")]
        let shader = Shader::from_wesl([include_str!("imports.wesl"), body].concat(), format!("by_hand/{name}.wesl"));
        #[cfg(not(feature = "wesl"))]
        let shader = Shader::from_wgsl([include_str!("imports.wgsl"), body].concat(), format!("by_hand/{name}.wgsl"));
        app.world_mut().resource_mut::<Assets<Shader>>().insert(&handle, shader).expect("the handle is fixed");
    }
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Beam {
    #[uniform(0)]
    color: LinearRgba,
    #[uniform(0)]
    brightness: f32,
    #[uniform(0)]
    fade_in: f32,
    #[uniform(0)]
    flare: f32,
    #[uniform(0)]
    mist: f32,
    #[texture(1)]
    #[sampler(2)]
    length_fade: Handle<Image>,
}

impl Default for Beam {
    fn default() -> Self {
        let LighthouseBeamMaterial { color, brightness, fade_in, flare, mist, length_fade_texture, .. } = default();
        Beam { color, brightness, fade_in, flare, mist, length_fade: length_fade_texture }
    }
}

impl Material for Beam {
    fn fragment_shader() -> ShaderRef {
        BEAM.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Add
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub struct Fog {
    #[uniform(0)]
    color: LinearRgba,
    #[uniform(0)]
    threshold: f32,
}

impl Default for Fog {
    fn default() -> Self {
        let VerticalFogMaterial { color, threshold } = default();
        Fog { color, threshold }
    }
}

impl Material for Fog {
    fn fragment_shader() -> ShaderRef {
        FOG.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_shadows() -> bool {
        false
    }
}
