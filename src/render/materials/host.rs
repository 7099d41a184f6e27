//! The engine's side of every shader: the groups of [`HostBinding`].

use crate::codegen::{self, HostBinding, TextureType};
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, HDR, Target};
use crate::scene::{EnvironmentUniform, MAX_LIGHTS, SHADOW_SIDE, Scene, ShadowMap, box_corners, transformed_box};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureViewDimension};

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct ViewUniform {
    pub clip_from_world: Mat4,
    pub view_from_clip: Mat4,
    pub world_from_view: Mat4,
    pub size: Vec2,
    pub time: f32,
    pub sky_depth: f32,
    /// Colour and density.
    pub fog: Vec4,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightsUniform {
    ambient: Vec3,
    count: u32,
    shadow_from_world: Mat4,
    volume_min: Vec3,
    shadow_texel: f32,
    volume_max: Vec4,
    list: [[Vec4; 4]; MAX_LIGHTS],
}

impl LightsUniform {
    /// With no shadows.
    pub fn of(scene: &Scene, time: f32) -> LightsUniform {
        let lights = scene.shader_lights();
        let list = std::array::from_fn(|index| {
            let light = lights.get(index).unwrap_or(&lights[0]).at_time(time);
            let position = light.position().map_or(Vec4::ZERO, |position| position.extend(1.0));
            [
                position,
                light.direction().extend(light.range()),
                light.color().extend(0.0),
                Vec2::from(light.cone()).extend(0.0).extend(0.0),
            ]
        });
        let (volume_min, volume_max) = scene.light_box();
        LightsUniform {
            ambient: scene.ambient,
            count: scene.lights.len().min(MAX_LIGHTS) as u32,
            shadow_from_world: Mat4::IDENTITY,
            volume_min,
            shadow_texel: 0.0,
            volume_max: volume_max.extend(0.0),
            list,
        }
    }

    /// For a map that is drawn this many texels high.
    pub fn add_shadows(&mut self, map: &ShadowMap, height: u32) {
        self.shadow_from_world = map.shadow_from_world();
        self.shadow_texel = map.sun_texel * (SHADOW_SIDE / height) as f32;
        for (index, [_, _, color, cone]) in self.list.iter_mut().enumerate() {
            let (corner, side) = map.tile(index).unwrap_or_default();
            color.w = side;
            *cone = Vec4::new(cone.x, cone.y, corner.x, corner.y);
        }
    }
}

/// Padded to the largest alignment that an adapter may ask of a dynamic offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ObjectUniform {
    pub world_from_local: Mat4,
    local_from_world: Mat4,
    bounds: [Vec4; 2],
    padding: [Vec4; 6],
}

impl ObjectUniform {
    pub fn new(world_from_local: Mat4, (low, high): (Vec3, Vec3)) -> ObjectUniform {
        let bounds = transformed_box(world_from_local, low, high).map(|corner| corner.extend(0.0));
        ObjectUniform {
            world_from_local,
            local_from_world: world_from_local.inverse(),
            bounds,
            padding: [Vec4::ZERO; 6],
        }
    }

    /// The corners of its box in world space.
    pub fn corners(&self) -> [Vec3; 8] {
        box_corners(self.bounds[0].truncate(), self.bounds[1].truncate())
    }

    pub fn centre(&self) -> Vec3 {
        self.bounds[0].midpoint(self.bounds[1]).truncate()
    }

    pub fn local_point(&self, world: Vec3) -> Vec3 {
        self.local_from_world.transform_point3(world)
    }
}

/// What a view's shaders can look up. Whatever is `None` reads as black.
#[derive(Clone, Copy, Default)]
pub struct ViewTextures<'a> {
    pub depth: Option<&'a Target>,
    pub color: Option<&'a Target>,
    pub bloom: Option<&'a Target>,
    pub shadow: Option<&'a Target>,
    pub light_volume: Option<&'a wgpu::TextureView>,
    pub environment: Option<(EnvironmentUniform, &'a wgpu::TextureView)>,
}

pub struct Host {
    pub view_layout: wgpu::BindGroupLayout,
    pub object_layout: wgpu::BindGroupLayout,
    /// Linear and clamped.
    pub sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
    pub no_color: Target,
    no_depth: Target,
    pub no_volume: wgpu::TextureView,
}

pub fn uniform(has_dynamic_offset: bool) -> BindingType {
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset, min_binding_size: None }
}

pub fn storage(read_only: bool) -> BindingType {
    BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub const FILTERED: TextureSampleType = TextureSampleType::Float { filterable: true };
pub const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

pub fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub fn binding_type(ty: codegen::BindingType) -> BindingType {
    use TextureViewDimension::{D2, D3};
    const UNFILTERED: TextureSampleType = TextureSampleType::Float { filterable: false };
    match ty {
        codegen::BindingType::Uniform => uniform(false),
        codegen::BindingType::Storage => storage(true),
        codegen::BindingType::Texture(TextureType::Float2d) => texture(FILTERED, D2),
        codegen::BindingType::Texture(TextureType::Float3d) => texture(FILTERED, D3),
        codegen::BindingType::Texture(TextureType::Unfilterable2d) => texture(UNFILTERED, D2),
        codegen::BindingType::Texture(TextureType::UnfilterableMultisampled2d) => {
            BindingType::Texture { sample_type: UNFILTERED, view_dimension: D2, multisampled: true }
        }
        codegen::BindingType::Texture(TextureType::Depth2d) => texture(TextureSampleType::Depth, D2),
        codegen::BindingType::Sampler => SAMPLER,
        codegen::BindingType::ComparisonSampler => BindingType::Sampler(SamplerBindingType::Comparison),
    }
}

/// Bindings numbered from 0. Only fragment shaders may write to a buffer.
pub fn layout(gpu: &Gpu, label: &str, types: impl IntoIterator<Item = BindingType>) -> wgpu::BindGroupLayout {
    let entry = |(binding, ty)| {
        let visibility = if ty == storage(false) { ShaderStages::FRAGMENT } else { ShaderStages::VERTEX_FRAGMENT };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

impl Host {
    pub fn new(gpu: &Gpu) -> Host {
        let view_bindings = HostBinding::in_group(HostBinding::VIEW_GROUP).map(|binding| binding_type(binding.ty()));
        let linear = wgpu::SamplerDescriptor {
            label: Some("scene"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let black =
            crate::scene::Image { size: [1; 3], format: crate::scene::PixelFormat::Rgba8, mips: vec![vec![0; 4]] };
        Host {
            view_layout: layout(gpu, "view", view_bindings),
            object_layout: layout(gpu, "object", [uniform(true)]),
            sampler: gpu.device.create_sampler(&linear),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("shadow"),
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..linear
            }),
            no_color: Target::new(gpu, "no color", [1, 1], HDR),
            no_depth: Target::new(gpu, "no depth", [1, 1], DEPTH),
            no_volume: crate::render::materials::assets::upload(gpu, "no volume", &black, true),
        }
    }

    pub fn bind_view(
        &self,
        gpu: &Gpu,
        view: &ViewUniform,
        lights: &LightsUniform,
        textures: ViewTextures,
    ) -> wgpu::BindGroup {
        let view = gpu.uniform_buffer("view", bytemuck::bytes_of(view));
        let lights = gpu.uniform_buffer("lights", bytemuck::bytes_of(lights));
        let (environment, atlas) = textures.environment.unwrap_or((EnvironmentUniform::default(), &self.no_color.view));
        let environment = gpu.uniform_buffer("environment", bytemuck::bytes_of(&environment));
        let resources = HostBinding::in_group(HostBinding::VIEW_GROUP).map(|binding| match binding {
            HostBinding::View => view.as_entire_binding(),
            HostBinding::Lights => lights.as_entire_binding(),
            HostBinding::SceneDepth => textures.depth.unwrap_or(&self.no_depth).binding(),
            HostBinding::SceneColor => textures.color.unwrap_or(&self.no_color).binding(),
            HostBinding::SceneSampler => wgpu::BindingResource::Sampler(&self.sampler),
            HostBinding::Bloom => textures.bloom.unwrap_or(&self.no_color).binding(),
            HostBinding::Shadow => textures.shadow.unwrap_or(&self.no_depth).binding(),
            HostBinding::ShadowSampler => wgpu::BindingResource::Sampler(&self.shadow_sampler),
            HostBinding::LightVolume => {
                wgpu::BindingResource::TextureView(textures.light_volume.unwrap_or(&self.no_volume))
            }
            HostBinding::Environment => environment.as_entire_binding(),
            HostBinding::EnvironmentAtlas => wgpu::BindingResource::TextureView(atlas),
            HostBinding::MultisampledSceneDepth | HostBinding::Object => unreachable!("not in the view's group"),
        });
        gpu.bind("view", &self.view_layout, resources)
    }

    /// An object's dynamic offset is its index times the size of an `ObjectUniform`.
    pub fn bind_objects(&self, gpu: &Gpu, objects: &[ObjectUniform]) -> wgpu::BindGroup {
        let buffer = gpu.uniform_buffer("objects", bytemuck::cast_slice(objects));
        let size = wgpu::BufferSize::new(size_of::<ObjectUniform>() as u64);
        gpu.bind(
            "object",
            &self.object_layout,
            [wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size })],
        )
    }
}
