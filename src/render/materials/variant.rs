//! One way to draw a graph, compiled or interpreted, and the buffers and images that go with it.

use super::assets::{Assets, ImageJob};
use super::host::Host;
use super::pipelines::{Pipeline, Pipelines};
use crate::base::{Location, Name, OrderedMap, Problem, Value};
use crate::codegen::ShaderRequirements;
use crate::codegen::{MaterialBinding, ParamLayout, Space, Table, UNIFORM_BYTES, gradient_bytes};
use crate::compile::Program;
use crate::render::device::gpu::Gpu;
use crate::render::interpreter::tape::Tape;
use crate::render::jobs::Jobs;
use std::sync::Arc;
use wgpu::BindingResource;

/// What all of a renderer's graphs are drawn with.
pub struct RenderContext {
    pub gpu: Gpu,
    pub host: Arc<Host>,
    pub jobs: Jobs,
    pub pipelines: Pipelines,
    pub assets: Assets,
}

impl RenderContext {
    pub fn new(gpu: &Gpu, jobs: Jobs) -> RenderContext {
        let host = Arc::new(Host::new(gpu));
        RenderContext {
            pipelines: Pipelines::new(gpu, &host, &jobs),
            assets: Assets::new(gpu, &jobs),
            gpu: gpu.clone(),
            host,
            jobs,
        }
    }
}

pub enum Code {
    Compiled(ParamLayout),
    Interpreted(Tape),
}

pub struct MaterialVariant {
    pub program: Arc<Program>,
    pub needs: ShaderRequirements,
    pub code: Code,
    /// The slot of each of the pipeline's images; `None` for one that this program leaves unused.
    pub images: Vec<Option<usize>>,
    pub pipeline: Arc<Pipeline>,
    /// For a graph that moves vertices or discards pixels. Others cast their mesh's shadow.
    pub shadow: Option<Arc<Pipeline>>,
}

/// A variant with one object's values.
pub struct MaterialInstance {
    pub variant: Arc<MaterialVariant>,
    pub group: wgpu::BindGroup,
    /// The images that could not be read, by slot. They show as black.
    problems: Vec<(usize, Problem)>,
    /// Keeps the images in the cache.
    _images: Vec<ImageJob>,
}

impl MaterialInstance {
    /// Why images could not be read, placed in the graph's file.
    pub fn image_problems(&self, file: &Location) -> impl Iterator<Item = Problem> {
        self.problems
            .iter()
            .map(move |(slot, problem)| self.variant.program.at_slot(problem.clone().seen_from(file), *slot))
    }
}

/// An object's own values for its graph's parameters, and the file that gives them.
pub type Overrides<'a> = (&'a OrderedMap<Name, Value>, &'a Location);

impl MaterialVariant {
    /// Gives the images that are still loading, if there are any. Hold them, or their loading is cancelled.
    pub fn bind(
        self: &Arc<Self>,
        context: &mut RenderContext,
        (set, set_file): Overrides,
    ) -> Result<MaterialInstance, Vec<ImageJob>> {
        let RenderContext { gpu, host, jobs, assets, .. } = context;
        let slots = &self.program.slots;
        let own: Vec<_> = self.program.params().iter().map(|param| param.overridden(set)).collect();
        let own = |slot: usize| own.get(slot).and_then(Option::as_ref);
        let value = |slot: usize| own(slot).unwrap_or(&slots[slot].value);

        let mut image = |slot: usize| {
            let file = own(slot)
                .and_then(Value::path)
                .map(|path| set_file.join(path))
                .or_else(|| slots[slot].image.clone())?;
            Some(assets.image(&file, value(slot)))
        };
        let images: Vec<_> = self.images.iter().map(|slot| image((*slot)?)).collect();
        let held: Vec<ImageJob> = images.iter().flatten().map(|(job, _)| job.clone()).collect();
        if held.iter().any(|job| jobs.get(job).is_none()) {
            return Err(held);
        }
        let loaded = |index: usize| images[index].as_ref().and_then(|(job, _)| job.peek());
        let failed = |index: usize| Some((self.images[index]?, loaded(index)?.as_ref().err()?.clone()));

        let bindings = &self.pipeline.bindings;
        let buffers: Vec<_> = bindings.iter().map_while(|binding| self.buffer(gpu, *binding, value)).collect();
        let resources = bindings.iter().enumerate().map(|(number, binding)| {
            let view = |index: usize, missing| {
                BindingResource::TextureView(loaded(index).and_then(|view| view.as_ref().ok()).unwrap_or(missing))
            };
            match *binding {
                MaterialBinding::Texture(index) => view(index, &host.no_color.view),
                MaterialBinding::Volume(index) => view(index, &host.no_volume),
                MaterialBinding::Sampler(index) => {
                    BindingResource::Sampler(images[index].as_ref().map_or(&host.sampler, |image| &image.1))
                }
                _ => buffers[number].as_entire_binding(),
            }
        });
        let group = gpu.bind(&self.pipeline.material_layout, resources);
        Ok(MaterialInstance {
            variant: self.clone(),
            group,
            problems: (0..images.len()).filter_map(failed).collect(),
            _images: held,
        })
    }

    /// The buffer for a binding that is one. Buffers come before images.
    fn buffer<'a>(
        &self,
        gpu: &Gpu,
        binding: MaterialBinding,
        value: impl Fn(usize) -> &'a Value,
    ) -> Option<wgpu::Buffer> {
        let slots = 0..self.program.slots.len();
        let (table, space) = match (binding, &self.code) {
            (MaterialBinding::Params, Code::Compiled(layout)) => return Some(gpu.uniform_buffer(&layout.bytes(value))),
            (MaterialBinding::Table(table, space), _) => (table, space),
            _ => return None,
        };
        let mut bytes: Vec<u8> = match (table, &self.code) {
            (Table::Gradients, _) => slots.filter_map(|slot| gradient_bytes(value(slot))).flatten().collect(),
            (_, Code::Interpreted(tape)) => tape.bytes(|slot| padded(value(slot))),
            (_, Code::Compiled(_)) => {
                bytemuck::pod_collect_to_vec(&slots.map(|slot| padded(value(slot))).collect::<Vec<_>>())
            }
        };
        bytes.resize(bytes.len().max(UNIFORM_BYTES), 0);
        Some(gpu.buffer(
            &bytes,
            if space == Space::Uniform { wgpu::BufferUsages::UNIFORM } else { wgpu::BufferUsages::STORAGE },
        ))
    }

    /// An upper estimate of the operations for one pixel.
    pub fn work(&self) -> f64 {
        match &self.code {
            Code::Compiled(_) => {
                self.program.worst_cost(&self.program.fragment).operations as f64
                    + if self.program.material.lit { 150.0 } else { 20.0 }
            }
            Code::Interpreted(tape) => tape.work,
        }
    }

    pub fn is_interpreted(&self) -> bool {
        matches!(self.code, Code::Interpreted(_))
    }
}

fn padded(value: &Value) -> [f32; 4] {
    std::array::from_fn(|lane| value.lanes().get(lane).copied().unwrap_or(0.0))
}
