//! The fixed passes of `shaders/render/enlarge.wgsl`, and the targets that they work in.

use crate::codegen::{BlendState, enlarging_shader};
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, EXACT, HDR};
use crate::render::materials::host;
use crate::render::materials::pipelines::blend_state;
use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ReductionUniform {
    pub view_from_clip: Mat4,
    pub picture_origin: [u32; 2],
    pub picture_size: [u32; 2],
    pub size: [u32; 2],
    pub sky_depth: f32,
    pub depth_test: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    FitPlanes,
    Denoise,
    Enlarge(BlendState),
}

impl Step {
    pub fn entry_point(self) -> &'static str {
        match self {
            Step::FitPlanes => "fit_planes",
            Step::Denoise => "denoise",
            Step::Enlarge(_) => "enlarge",
        }
    }
}

pub struct Enlarger {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    pipelines: Mutex<FxHashMap<Step, Arc<wgpu::RenderPipeline>>>,
}

impl Enlarger {
    pub fn new(gpu: &Gpu) -> Enlarger {
        let texture = host::texture(wgpu::TextureSampleType::Float { filterable: false }, Default::default());
        let bindings = [host::uniform(false), texture, texture, texture];
        let module = gpu.shader("enlarge", &enlarging_shader(false));
        Enlarger {
            gpu: gpu.clone(),
            module: module.expect("the shipped shader is valid"),
            layout: host::layout(gpu, "enlarge", bindings),
            pipelines: Mutex::default(),
        }
    }

    /// Covers the pass's target. The textures are the depth, the planes and the layer.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        step: Step,
        uniform: &wgpu::Buffer,
        textures: [&wgpu::TextureView; 3],
    ) {
        let textures = textures.map(wgpu::BindingResource::TextureView);
        let resources = [uniform.as_entire_binding()].into_iter().chain(textures);
        let mut pipelines = self.pipelines.lock().expect("no thread panics while it holds them");
        pass.set_pipeline(pipelines.entry(step).or_insert_with(|| Arc::new(self.pipeline(step))));
        pass.set_bind_group(0, &self.gpu.bind(step.entry_point(), &self.layout, resources), &[]);
        pass.draw(0..3, 0..1);
    }

    fn pipeline(&self, step: Step) -> wgpu::RenderPipeline {
        let (device, module) = (&self.gpu.device, &self.module);
        let label = Some(step.entry_point());
        let layout = self.gpu.pipeline_layout(step.entry_point(), &[&self.layout]);
        let target = match step {
            Step::FitPlanes => EXACT.into(),
            Step::Denoise => HDR.into(),
            Step::Enlarge(blend) => wgpu::ColorTargetState { blend: Some(blend_state(blend)), ..HDR.into() },
        };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: "cover",
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: (step != Step::Denoise).then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: true,
                depth_compare: wgpu::CompareFunction::Always,
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: step.entry_point(),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview: None,
            cache: None,
        })
    }
}
