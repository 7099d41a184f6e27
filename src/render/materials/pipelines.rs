//! Render pipelines, cached by description and built in the background.

use super::host::{self, Host};
use super::spare_devices::SpareDevices;
use crate::base::{OrderedMap, Problem};
use crate::codegen::{BlendComponent, BlendFactor, BlendState, MaterialBinding, VertexAttribute};
use crate::compile::Program;
use crate::document::{Blend, Cull, Domain, Material, Resolution};
use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DEPTH, EXACT, G_BUFFER, HDR};
use crate::task::{Task, TaskPool};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// How many pipelines are kept for undo and for going back to a graph.
const KEPT: usize = 64;

/// What a pipeline draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// The linear picture, with the material's blending and depth state.
    Picture,
    /// A G-buffer: the nearest surface's inputs and depth.
    Prepass,
    /// The linear picture, from the G-buffer in group 3. There is no mesh.
    Deferred,
    /// The linear picture, where no object has been drawn. There is no mesh.
    Background,
    /// A shadow map, by the vertex shader alone.
    Shadow,
    /// A shadow map, with the fragment shader to discard pixels.
    ClippedShadow,
    /// The nearest surface's unblended value, in 32-bit floats.
    Exact,
    /// Nothing: the interpreter writes its results to the buffers of group 3.
    Results,
}

impl Purpose {
    /// That of the pipeline that draws a program's shadow, if its mesh alone would cast the wrong one.
    pub fn for_shadow_of(program: &Program) -> Option<Purpose> {
        if program.material.blend != Blend::Opaque || program.is_screen() {
            None
        } else if program.discards() {
            Some(Purpose::ClippedShadow)
        } else {
            program.outputs.offset.map(|_| Purpose::Shadow)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Description {
    pub label: String,
    pub source: Arc<str>,
    pub bindings: Vec<MaterialBinding>,
    pub purpose: Purpose,
    pub material: Material,
}

/// Which of an object's draws this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawKind {
    /// The one that comes first for a material that draws its back faces first.
    BackFaces,
    Main,
}

pub struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    /// For a material that draws its back faces first. `pipeline` then draws only the front faces.
    back_faces: Option<wgpu::RenderPipeline>,
    pub material_layout: Arc<wgpu::BindGroupLayout>,
    pub bindings: Vec<MaterialBinding>,
    pub purpose: Purpose,
    first_drawn_at: OnceLock<Instant>,
}

impl Pipeline {
    /// Whether it has been drawn with. Software drivers finish compiling at the first draw.
    pub fn is_warm(&self) -> bool {
        self.first_drawn_at.get().is_some()
    }

    pub fn set_in(&self, pass: &mut wgpu::RenderPass, kind: DrawKind) {
        self.first_drawn_at.get_or_init(Instant::now);
        pass.set_pipeline(match kind {
            DrawKind::BackFaces => self.back_faces.as_ref().expect("the passes and the pipeline ask the same material"),
            DrawKind::Main => &self.pipeline,
        });
    }
}

pub type PipelineTask = Arc<Task<Arc<Pipeline>>>;

pub struct Pipelines {
    gpu: Gpu,
    host: Arc<Host>,
    spares: Arc<SpareDevices>,
    tasks: TaskPool,
    /// The most recently asked for comes last.
    cache: OrderedMap<Description, PipelineTask>,
    /// How many have been started.
    pub built: usize,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, host: &Arc<Host>, tasks: &TaskPool) -> Pipelines {
        Pipelines {
            gpu: gpu.clone(),
            host: host.clone(),
            spares: Arc::default(),
            tasks: tasks.clone(),
            cache: OrderedMap::default(),
            built: 0,
        }
    }

    pub fn request(&mut self, mut description: Description) -> PipelineTask {
        // These change the shader or the order of drawing, not the pipeline's state.
        let resolution = pipeline_resolution(description.material);
        description.material = Material { lit: false, fog: false, order: 0, resolution, ..description.material };
        let task = self.cache.shift_remove(&description).unwrap_or_else(|| {
            self.built += 1;
            let (gpu, host, description) = (self.gpu.clone(), self.host.clone(), description.clone());
            let spares = self.spares.clone();
            Arc::new(self.tasks.spawn("building a pipeline", move || {
                spares.fill_driver_cache(&gpu, |gpu, host| build(gpu, host, &description).map(drop))?;
                build(&gpu, &host, &description).map(Arc::new)
            }))
        });
        self.cache.insert(description, task.clone());
        task
    }

    /// Whether one that nobody uses any longer has had its first draw, since `after` if that is given.
    pub fn has_unwanted_first_draw(&self, after: Option<Instant>) -> bool {
        let unwanted = self.cache.values().filter(|task| Arc::strong_count(task) == 1);
        unwanted.filter_map(|task| task.peek()?.as_ref().ok()?.first_drawn_at.get()).any(|at| Some(*at) > after)
    }

    /// Cancels what nobody waits for any longer, and frees the oldest of what nobody uses.
    pub fn trim(&mut self) {
        let mut excess = self.cache.len().saturating_sub(KEPT);
        self.cache.retain(|_, task| {
            let keep = Arc::strong_count(task) > 1 || task.peek().is_some() && excess == 0;
            excess = excess.saturating_sub(usize::from(!keep));
            keep
        });
    }
}

/// One pipeline serves every resolution below 1.
pub fn pipeline_resolution(material: Material) -> Resolution {
    if material.is_reduced() { Resolution(0.5) } else { Resolution::FULL }
}

fn build(
    gpu: &Gpu,
    host: &Host,
    Description { label, source, bindings, purpose, material }: &Description,
) -> Result<Pipeline, Problem> {
    let label = &format!("{label} ({purpose:?})");
    let module = gpu.shader(label, source)?;
    gpu.checked(|| {
        let material_layout =
            Arc::new(host::layout(gpu, label, bindings.iter().map(|binding| host::binding_type(binding.ty()))));
        let last = if *purpose == Purpose::Deferred { g_buffer_layout(gpu) } else { results_layout(gpu) };
        let groups = [&host.view_layout, &host.object_layout, &material_layout, &last];
        let bind_group_layouts = &groups[..if matches!(purpose, Purpose::Results | Purpose::Deferred) { 4 } else { 3 }];
        let layout = gpu.pipeline_layout(label, bind_group_layouts);

        let is_surface = material.domain == Domain::Surface;
        // The passes of a reduced layer choose its pixels by a depth buffer of their own.
        let is_reduced = *purpose == Purpose::Picture && material.is_reduced();
        let attributes = VertexAttribute::ALL.map(vertex_attribute);
        let mesh = [wgpu::VertexBufferLayout {
            array_stride: VertexAttribute::STRIDE as u64,
            step_mode: Default::default(),
            attributes: &attributes,
        }];
        let target = |format, blend, write_mask| vec![Some(wgpu::ColorTargetState { format, blend, write_mask })];
        let (targets, depth) = match purpose {
            Purpose::Picture => {
                let compare = if material.depth_test || is_reduced {
                    wgpu::CompareFunction::GreaterEqual
                } else {
                    wgpu::CompareFunction::Always
                };
                (
                    target(HDR, BlendState::of(material.blend).map(blend_state), wgpu::ColorWrites::ALL),
                    Some((compare, material.blend == Blend::Opaque)),
                )
            }
            Purpose::Prepass => (vec![Some(G_BUFFER.into()); 2], Some((wgpu::CompareFunction::GreaterEqual, true))),
            Purpose::Deferred => (vec![Some(HDR.into())], Some((wgpu::CompareFunction::GreaterEqual, true))),
            Purpose::Background => {
                (target(HDR, None, wgpu::ColorWrites::ALL), Some((wgpu::CompareFunction::GreaterEqual, false)))
            }
            Purpose::Shadow | Purpose::ClippedShadow => (Vec::new(), Some((wgpu::CompareFunction::LessEqual, true))),
            Purpose::Exact => {
                (target(EXACT, None, wgpu::ColorWrites::ALL), Some((wgpu::CompareFunction::GreaterEqual, true)))
            }
            Purpose::Results => (target(HDR, None, wgpu::ColorWrites::empty()), None),
        };
        let has_two_draws = *purpose == Purpose::Picture && material.draws_back_faces_first();
        let cull_mode = match (purpose, material.cull) {
            _ if has_two_draws => Some(wgpu::Face::Back),
            (Purpose::Shadow | Purpose::ClippedShadow | Purpose::Background | Purpose::Deferred, _)
            | (_, Cull::Off) => None,
            (_, Cull::Back) => Some(wgpu::Face::Back),
            (_, Cull::Front) => Some(wgpu::Face::Front),
        };
        let mut descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: "vs_main",
                compilation_options: Default::default(),
                buffers: &mesh
                    [..usize::from(is_surface && !matches!(purpose, Purpose::Background | Purpose::Deferred))],
            },
            primitive: wgpu::PrimitiveState { cull_mode: cull_mode.filter(|_| is_surface), ..Default::default() },
            depth_stencil: depth.filter(|_| is_surface || is_reduced).map(|(depth_compare, depth_write_enabled)| {
                wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled,
                    depth_compare,
                    stencil: Default::default(),
                    bias: Default::default(),
                }
            }),
            multisample: Default::default(),
            fragment: (*purpose != Purpose::Shadow).then(|| wgpu::FragmentState {
                module: &module,
                entry_point: "fs_main",
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview: None,
            cache: None,
        };
        let pipeline = gpu.device.create_render_pipeline(&descriptor);
        let back_faces = has_two_draws.then(|| {
            descriptor.primitive.cull_mode = Some(wgpu::Face::Front);
            gpu.device.create_render_pipeline(&descriptor)
        });
        Pipeline {
            pipeline,
            back_faces,
            material_layout,
            bindings: bindings.clone(),
            purpose: *purpose,
            first_drawn_at: OnceLock::new(),
        }
    })
}

/// Group 3 of the interpreter: where results go, each pixel's layers, the results, and the layers to read only.
pub fn results_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    host::layout(
        gpu,
        "captured values",
        [host::uniform(false), host::storage(false), host::storage(false), host::storage(true)],
    )
}

/// Group 3 of `deferred.wgsl`.
pub fn g_buffer_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    let [depth, words] = [wgpu::TextureSampleType::Float { filterable: false }, wgpu::TextureSampleType::Uint]
        .map(|sample_type| host::texture(sample_type, wgpu::TextureViewDimension::D2));
    host::layout(gpu, "G-buffer", [depth, words, words, words, words])
}

fn vertex_attribute(attribute: VertexAttribute) -> wgpu::VertexAttribute {
    use wgpu::VertexFormat::{Float32, Float32x2, Float32x3, Float32x4};
    wgpu::VertexAttribute {
        format: [Float32, Float32x2, Float32x3, Float32x4][usize::from(attribute.components()) - 1],
        offset: attribute.offset() as u64,
        shader_location: attribute.location(),
    }
}

pub fn blend_state(state: BlendState) -> wgpu::BlendState {
    let factor = |factor| match factor {
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::SrcAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSrcAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::Dst => wgpu::BlendFactor::Dst,
    };
    let component = |component: BlendComponent| wgpu::BlendComponent {
        src_factor: factor(component.src_factor),
        dst_factor: factor(component.dst_factor),
        operation: wgpu::BlendOperation::Add,
    };
    wgpu::BlendState { color: component(state.color), alpha: component(state.alpha) }
}
