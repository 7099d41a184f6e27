//! One way to draw a graph, compiled or interpreted, and the buffers and images that go with it.

use super::assets::ImageTask;
use super::context::RenderContext;
use super::pipelines::{Pipeline, Purpose};
use crate::base::{Location, Problem, Value};
use crate::codegen::{MaterialBinding, ParamLayout, ShaderRequirements, Space, Table, UNIFORM_BYTES, gradient_bytes};
use crate::compile::Program;
use crate::render::device::pacing::Work;
use crate::render::interpreter::Draft;
use crate::render::interpreter::tape::Tape;
use crate::scene::OwnValues;
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use wgpu::{BindingResource, BufferUsages};

/// Clearing, copying and tone mapping, in operations for a pixel.
const FIXED_WORK: f64 = 60.0;
/// Enlarging a reduced layer, in operations for a pixel.
const ENLARGING_WORK: f64 = 100.0;

/// New values for some of a live program's slots.
pub type SlotValues = FxHashMap<usize, Value>;

pub enum Code {
    Compiled { params: ParamLayout, slots_read: Arc<[usize]> },
    Interpreted(Tape, Draft),
}

pub struct MaterialVariant {
    pub program: Arc<Program>,
    pub requirements: ShaderRequirements,
    pub code: Code,
    /// The slot of each of the pipeline's images; `None` for one that this program leaves unused.
    pub images: Vec<Option<usize>>,
    pub pipeline: Arc<Pipeline>,
    /// For a graph that moves vertices or discards pixels. Others cast their mesh's shadow.
    pub shadow: Option<Arc<Pipeline>>,
    /// For one that is deferred. It casts the shadow too.
    pub prepass: Option<Prepass>,
}

/// What fills the G-buffer that a deferred variant shades.
pub struct Prepass {
    pub variant: Arc<MaterialVariant>,
    pub passes: u32,
}

/// A variant with one object's values.
pub struct MaterialInstance {
    pub variant: Arc<MaterialVariant>,
    pub group: Arc<wgpu::BindGroup>,
    /// Two instances with the same digest draw alike.
    pub digest: u64,
    pub prepass: Option<Box<MaterialInstance>>,
    /// The images that could not be read, by slot. They show as black.
    problems: Vec<(usize, Problem)>,
    /// Keeps the images in the cache.
    pub images: Vec<ImageTask>,
}

impl MaterialInstance {
    /// Why images could not be read, placed in the graph's file.
    pub fn image_problems(&self, file: &Location) -> impl Iterator<Item = Problem> {
        self.problems
            .iter()
            .map(move |(slot, problem)| self.variant.program.at_slot(problem.clone().seen_from(file), *slot))
    }
}

/// What stands in for the values that a program was compiled with.
#[derive(Clone, Copy)]
pub struct Overrides<'a> {
    pub own: OwnValues<'a>,
    /// Those that the user has changed since.
    pub edited: Option<&'a SlotValues>,
}

impl MaterialVariant {
    /// Gives the images that are still loading, if there are any. Hold them, or their loading is cancelled.
    pub fn bind(
        self: &Arc<Self>,
        context: &mut RenderContext,
        overrides @ Overrides { own, edited }: Overrides,
    ) -> Result<MaterialInstance, Vec<ImageTask>> {
        let slots = &self.program.slots;
        let params = self.program.params();
        let replaced: Vec<_> = params.iter().map(|param| own.value(param)).collect();
        let value = |slot: usize| {
            replaced.get(slot).and_then(Option::as_ref).or_else(|| edited?.get(&slot)).unwrap_or(&slots[slot].value)
        };
        let source = |slot: &Option<usize>| own.image(&self.program, (*slot)?, |slot| padded(value(slot))[0]);
        let sources: Vec<_> = self.images.iter().map(source).collect();
        let images = sources.iter().map(|source| source.as_ref().map(|it| context.assets.image(&it.file, it.reading)));
        let images: Vec<_> = images.collect();
        let held: Vec<ImageTask> = images.iter().flatten().cloned().collect();
        if held.iter().any(|task| context.result_of(task).is_none()) {
            return Err(held);
        }
        let loaded = |index: usize| images[index].as_ref().and_then(|task| task.peek());
        let failed = |index: usize| Some((self.images[index]?, loaded(index)?.as_ref().err()?.clone()));
        let image = |index: usize| loaded(index)?.as_ref().ok();
        let sampler = |index: usize| {
            let sampling = sources[index].as_ref()?.sampling;
            Some(context.assets.sampler(sampling.with_anisotropy_up_to(image(index)?.max_anisotropy)))
        };
        let samplers: Vec<_> = (0..images.len()).map(sampler).collect();

        let prepass = self.prepass.as_ref().map(|prepass| prepass.variant.bind(context, overrides)).transpose()?;
        let mut digest = FxHasher::default();
        (Arc::as_ptr(&self.pipeline), prepass.as_ref().map(|prepass| prepass.digest)).hash(&mut digest);
        sources.iter().flatten().for_each(|source| (&source.file, source.reading, source.sampling).hash(&mut digest));
        // A file that is read again has another task.
        held.iter().for_each(|task| Arc::as_ptr(task).hash(&mut digest));
        let contents: Vec<_> =
            self.pipeline.bindings.iter().map_while(|binding| self.contents(*binding, value)).collect();
        match &self.code {
            // The buffers also hold the values of nodes that are not wired to the output.
            Code::Compiled { slots_read, .. } => {
                for value in slots_read.iter().map(|slot| value(*slot)) {
                    (padded(value).map(f32::to_bits), gradient_bytes(value)).hash(&mut digest);
                }
            }
            Code::Interpreted(..) => contents.hash(&mut digest),
        }

        let RenderContext { gpu, host, .. } = context;
        let bindings = &self.pipeline.bindings;
        let buffers: Vec<_> = contents.iter().map(|(bytes, usage)| gpu.buffer("values", bytes, *usage)).collect();
        let resources = bindings.iter().enumerate().map(|(number, binding)| {
            let view =
                |index: usize, missing| BindingResource::TextureView(image(index).map_or(missing, |image| &image.view));
            match *binding {
                MaterialBinding::Texture(index) => view(index, &host.no_color.view),
                MaterialBinding::Volume(index) => view(index, &host.no_volume),
                MaterialBinding::Sampler(index) => {
                    BindingResource::Sampler(samplers[index].as_deref().unwrap_or(&host.sampler))
                }
                _ => buffers[number].as_entire_binding(),
            }
        });
        let group = gpu.bind(&self.program.name, &self.pipeline.material_layout, resources);
        Ok(MaterialInstance {
            variant: self.clone(),
            group: group.into(),
            digest: digest.finish(),
            prepass: prepass.map(Box::new),
            problems: (0..images.len()).filter_map(failed).collect(),
            images: held,
        })
    }

    /// What fills a binding that is a buffer. Buffers come before images.
    fn contents<'a>(
        &self,
        binding: MaterialBinding,
        value: impl Fn(usize) -> &'a Value,
    ) -> Option<(Vec<u8>, BufferUsages)> {
        let slots = 0..self.program.slots.len();
        let (table, space) = match (binding, &self.code) {
            (MaterialBinding::Params, Code::Compiled { params, .. }) => {
                return Some((params.bytes(value), BufferUsages::UNIFORM));
            }
            (MaterialBinding::Table(table, space), _) => (table, space),
            _ => return None,
        };
        let mut bytes: Vec<u8> = match (table, &self.code) {
            (Table::Gradients, _) => slots.filter_map(|slot| gradient_bytes(value(slot))).flatten().collect(),
            (_, Code::Interpreted(tape, draft)) => {
                let value = |slot| draft.lowered(slot, value(slot)).unwrap_or_else(|| value(slot).clone());
                let iterations = self.program.most_iterations_with(|slot| Some(value(slot)));
                tape.bytes(|slot| padded(&value(slot)), &|of_loop| iterations[&of_loop])
            }
            (_, Code::Compiled { .. }) => {
                bytemuck::pod_collect_to_vec(&slots.map(|slot| padded(value(slot))).collect::<Vec<_>>())
            }
        };
        bytes.resize(bytes.len().max(UNIFORM_BYTES), 0);
        Some((bytes, if space == Space::Uniform { BufferUsages::UNIFORM } else { BufferUsages::STORAGE }))
    }

    /// For one pixel, as if each graph covered the picture once.
    pub fn work_of<'a>(variants: impl IntoIterator<Item = &'a Arc<MaterialVariant>>) -> Work {
        MaterialVariant::work_in_layers(variants.into_iter().map(|variant| (variant, 0.0)))
    }

    /// For one pixel, which each graph shades as many times as its layers add up to, and at least once.
    pub fn work_in_layers<'a>(layers: impl IntoIterator<Item = (&'a Arc<MaterialVariant>, f64)>) -> Work {
        let mut totals = FxHashMap::default();
        for (variant, layers) in layers {
            totals.entry(Arc::as_ptr(variant)).or_insert((variant, 0.0)).1 += layers;
        }
        let mut work = Work { compiled: FIXED_WORK, interpreted: 0.0 };
        for (variant, layers) in totals.into_values() {
            let material = variant.program.material;
            let is_reduced = material.is_reduced() && variant.pipeline.purpose == Purpose::Picture;
            let share = if is_reduced { f64::from(material.resolution.0).powi(2) } else { 1.0 };
            let (own, times) = (variant.work(), share * layers.max(1.0));
            work.interpreted += own.interpreted * times;
            work.compiled += own.compiled * times + if is_reduced { ENLARGING_WORK } else { 0.0 };
        }
        work
    }

    /// For shading one pixel once.
    fn work(&self) -> Work {
        match &self.code {
            Code::Compiled { .. } => {
                let lighting = if self.program.has_environment { 300.0 } else { 150.0 };
                let own = self.program.worst_cost(&self.program.fragment).operations as f64;
                Work { compiled: own + if self.program.material.lit { lighting } else { 20.0 }, interpreted: 0.0 }
            }
            Code::Interpreted(tape, _) => tape.work,
        }
    }

    pub fn is_interpreted(&self) -> bool {
        matches!(self.code, Code::Interpreted(..))
    }
}

fn padded(value: &Value) -> [f32; 4] {
    std::array::from_fn(|lane| value.components().get(lane).copied().unwrap_or(0.0))
}
