//! Many nodes' values from one run of the interpreter, for thumbnails and for the numbers at one pixel.

use crate::codegen::ShaderRequirements;
use crate::compile::{Id, Op, Program};
use crate::document::{Cull, Wire};
use crate::render::device::pacing::Work;
use crate::render::interpreter::{Plan, Routine};
use crate::render::materials::assets::{ImageTask, MeshTask};
use crate::render::materials::pipelines::{Purpose, results_layout};
use crate::render::materials::variant::{MaterialInstance, MaterialVariant};
use crate::render::scene::draw_item::{Draw, DrawItem};
use crate::render::scene::frame::{Attachments, Frame};
use crate::render::scene::renderer::{OwnItem, SceneRenderer};
use crate::render::scene::variations::Side;
use crate::scene::Mesh;
use std::sync::Arc;
use wgpu::BufferUsages;

const MOST_THUMBNAILS: usize = 256;
/// Of one stored value.
pub const TEXEL_BYTES: usize = 16;

/// What values are captured for.
#[derive(Clone, Copy, PartialEq)]
pub enum CaptureKind {
    /// Floats fill three components, and what reads only `uv` and the time is drawn flat.
    Thumbnails,
    Readings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Readiness {
    Ready,
    /// A pipeline, an image or a mesh is on its way.
    Waiting,
    /// The graph is too large for the interpreter, or the driver has refused that.
    Impossible,
}

/// Some wires of one version of the graph, and the tapes that compute them.
pub struct ValueCapture {
    pub wires: Vec<Wire>,
    /// The instruction of each wire that carries a number.
    pub values: Vec<Option<Id>>,
    pub program: Arc<Program>,
    pub on_objects: Vec<OwnItem>,
    pub on_plane: Option<(DrawItem, MaterialInstance)>,
    solid: Option<Group>,
    flat: Option<Group>,
    /// Held so that their loading is not cancelled.
    loading_images: Vec<ImageTask>,
    plane: Option<MeshTask>,
    is_bound: bool,
}

/// The values that are drawn on one kind of surface.
struct Group {
    plan: Option<Plan>,
    variant: Option<Arc<MaterialVariant>>,
}

impl ValueCapture {
    pub fn new(program: &Arc<Program>, wires: &[Wire], kind: CaptureKind) -> ValueCapture {
        let as_colors = kind == CaptureKind::Thumbnails;
        let most = if as_colors { MOST_THUMBNAILS } else { usize::MAX };
        let values: Vec<_> = wires.iter().take(most).map(|wire| program.value_of(wire)).collect();
        let reads_geometry = (as_colors && !program.is_screen()).then(|| reads_geometry(program));
        let group = |is_solid: bool| {
            let stores = values.iter().zip(0..).filter_map(|(id, tile)| Some(((*id)?, tile)));
            let belongs = |id: Id| reads_geometry.as_ref().is_none_or(|reads| reads[id.index()]) == is_solid;
            let stores: Vec<(Id, u32)> = stores.filter(|(id, _)| belongs(*id)).collect();
            let routine =
                Routine { program: program.clone(), purpose: Purpose::Results, stores, as_colors, displaces: is_solid };
            (!routine.stores.is_empty()).then(|| Group { plan: Plan::of(routine), variant: None })
        };
        ValueCapture {
            solid: group(true),
            flat: group(false),
            wires: wires.to_vec(),
            program: program.clone(),
            values,
            on_objects: Vec::new(),
            on_plane: None,
            loading_images: Vec::new(),
            plane: None,
            is_bound: false,
        }
    }

    /// Call when the scene, an image or a value has changed.
    pub fn unbind(&mut self) {
        self.is_bound = false;
    }

    pub fn get_ready(&mut self, renderer: &mut SceneRenderer) -> Readiness {
        for group in self.solid.iter_mut().chain(&mut self.flat).filter(|group| group.variant.is_none()) {
            let SceneRenderer { interpreter, context, .. } = renderer;
            let Some(plan) = group.plan.as_ref().filter(|plan| plan.fits(&context.gpu)) else {
                return Readiness::Impossible;
            };
            group.variant = interpreter.variant(context, plan).map(Arc::new);
            interpreter.prepare(context, &plan.routine);
            if group.variant.is_none() {
                return if interpreter.problem().is_some() { Readiness::Impossible } else { Readiness::Waiting };
            }
        }
        if !self.is_bound {
            match self.bind(renderer) {
                Ok(()) => self.is_bound = true,
                Err(loading) => self.loading_images = loading,
            }
        }
        if self.is_bound { Readiness::Ready } else { Readiness::Waiting }
    }

    fn bind(&mut self, renderer: &mut SceneRenderer) -> Result<(), Vec<ImageTask>> {
        if let Some(variant) = self.solid.as_ref().and_then(|group| group.variant.as_ref()) {
            self.on_objects = renderer.bind_own_items(variant)?;
        }
        if let Some(variant) = self.flat.as_ref().and_then(|group| group.variant.as_ref()) {
            let SceneRenderer { context, compiled, time, .. } = renderer;
            let is_mirrored = self.program.material.cull == Cull::Front;
            let mesh = self.plane.insert(context.assets.mesh(&Mesh::Plane, &compiled.file, is_mirrored));
            context.result_of(mesh).ok_or_else(Vec::new)?;
            let item = DrawItem::new(compiled.scene.objects.len(), Some(mesh.clone()));
            let overrides = compiled.overrides(&item, *time, Side::Left);
            let instance = variant.bind(context, overrides)?;
            self.on_plane = Some((item, instance));
        }
        self.loading_images.clear();
        Ok(())
    }

    pub fn requirements(&self) -> ShaderRequirements {
        self.variants().fold(ShaderRequirements::default(), |all, variant| all | variant.requirements)
    }

    pub fn work(&self) -> Work {
        MaterialVariant::work_of(self.variants())
    }

    /// Whether its time will be typical, and not include a software driver's compiling.
    pub fn is_warm(&self) -> bool {
        self.variants().all(|variant| variant.pipeline.is_warm())
    }

    fn variants(&self) -> impl Iterator<Item = &Arc<MaterialVariant>> {
        self.solid.iter().chain(&self.flat).filter_map(|group| group.variant.as_ref())
    }
}

/// Draws twice: to find each pixel's nearest surface, then to store that surface's values. Gives those depths.
pub fn store(
    frame: &mut Frame,
    draws: &[Draw],
    region: [u32; 4],
    kind: CaptureKind,
    results: &wgpu::Buffer,
) -> wgpu::Buffer {
    // The phases as `interpreter.wgsl` numbers them.
    const FIND_NEAREST: u32 = 0;
    let store_values = match kind {
        CaptureKind::Readings => 1,
        CaptureKind::Thumbnails => 2,
    };
    let gpu = frame.renderer.gpu();
    let [_, _, width, height] = region;
    let bytes = (width * height) as usize * size_of::<u32>();
    let nearest = gpu.empty_buffer("nearest depths", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    frame.options.scissor = Some(region);
    for phase in [FIND_NEAREST, store_values] {
        let layout = gpu.uniform_buffer("capture layout", bytemuck::cast_slice(&[region, [phase; 4]]));
        let buffers = [&layout, &nearest, results].map(wgpu::Buffer::as_entire_binding);
        let group = gpu.bind("captured values", &results_layout(gpu), buffers);
        frame.pass(
            "capture values",
            Attachments { color: Some((&frame.targets.color, None)), depth: None },
            draws,
            Some(&group),
        );
    }
    nearest
}

/// For each instruction, whether it reads more of the surface or the scene than `uv` and the time.
fn reads_geometry(program: &Program) -> Vec<bool> {
    let callees: Vec<bool> =
        (0..program.callees.len()).map(|callee| ShaderRequirements::of_callees(program, [callee]).geometry).collect();
    let mut reads = Vec::with_capacity(program.instructions.len());
    for instruction in &program.instructions {
        let own = matches!(instruction.op, Op::Call { callee, .. } if callees[callee as usize])
            || instruction.op == Op::PerVertex;
        reads.push(own || instruction.args.iter().any(|arg| reads[arg.index()]));
    }
    reads
}
