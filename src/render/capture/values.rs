//! Many nodes' values from one run of the interpreter, for thumbnails and for the numbers at one pixel.

use crate::codegen::ShaderRequirements;
use crate::compile::{Goal, Id, Op, Program};
use crate::document::{Cull, Wire};
use crate::render::device::pacing::Work;
use crate::render::device::targets::Targets;
use crate::render::interpreter::{Interpreter, Routine};
use crate::render::materials::assets::{ImageJob, MeshJob};
use crate::render::materials::pipelines::{Purpose, results_layout};
use crate::render::materials::variant::{MaterialInstance, MaterialVariant};
use crate::render::scene::frame::{Attachments, Draw, Frame};
use crate::render::scene::renderer::{DrawItem, SceneRenderer};
use crate::scene::Mesh;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use wgpu::BufferUsages;

const MOST_THUMBNAILS: usize = 256;
/// Of one stored value.
pub const TEXEL_BYTES: usize = 16;

/// Some wires of one version of the graph, and the tapes that compute them.
pub(crate) struct ValueCapture {
    pub wires: Vec<Wire>,
    pub program: Arc<Program>,
    /// On the graph's own objects, and flat.
    routines: [Option<Routine>; 2],
    variants: [Option<Arc<MaterialVariant>>; 2],
    pub on_objects: Vec<(usize, MaterialInstance)>,
    pub on_plane: Option<(DrawItem, MaterialInstance)>,
    loading: (Vec<ImageJob>, Option<MeshJob>),
    is_ready: bool,
}

impl ValueCapture {
    pub fn new(renderer: &SceneRenderer, wires: &[Wire], as_thumbnails: bool) -> ValueCapture {
        let watched = &wires[..wires.len().min(if as_thumbnails { MOST_THUMBNAILS } else { usize::MAX })];
        let program = renderer.recompile(Goal::Output, watched.to_vec());
        let is_solid = if as_thumbnails && !program.is_screen() {
            reads_geometry(&program)
        } else {
            vec![true; program.instructions.len()]
        };
        let routines = [true, false].map(|solid| {
            let stores = program.watched.iter().zip(0..).filter_map(|(id, tile)| Some(((*id)?, tile)));
            let stores: Vec<(Id, u32)> = stores.filter(|(id, _)| is_solid[id.index()] == solid).collect();
            let routine = Routine {
                purpose: Purpose::Results,
                stores,
                as_colors: as_thumbnails,
                displaces: solid,
                program: program.clone(),
            };
            Some(routine).filter(|routine| !routine.stores.is_empty())
        });
        let (variants, on_objects, on_plane, loading) = Default::default();
        ValueCapture {
            wires: wires.to_vec(),
            program,
            routines,
            variants,
            on_objects,
            on_plane,
            loading,
            is_ready: false,
        }
    }

    /// Tells whether it can be drawn. If not, what it lacks is on its way, or the graph is too large.
    pub fn get_ready(&mut self, renderer: &mut SceneRenderer) -> bool {
        self.is_ready = self.is_ready || self.bind(renderer).is_some();
        self.is_ready
    }

    fn bind(&mut self, renderer: &mut SceneRenderer) -> Option<()> {
        let interpreter = renderer.interpreter.get_or_insert_with(Interpreter::default);
        for (routine, variant) in self.routines.iter().zip(&mut self.variants) {
            if let (Some(routine), None) = (routine, &variant) {
                let ready = interpreter.variant(&mut renderer.context, routine);
                interpreter.prepare(&mut renderer.context, routine);
                *variant = Some(Arc::new(ready?));
            }
        }
        if let Some(variant) = &self.variants[0] {
            self.on_objects = renderer.bind_to_own_items(variant).map_err(|loading| self.loading.0 = loading).ok()?;
        }
        if let Some(variant) = &self.variants[1] {
            let mesh = self.loading.1.insert(renderer.context.assets.mesh(
                &Mesh::Plane,
                &renderer.scene_file,
                self.program.material.cull == Cull::Front,
            ));
            renderer.context.jobs.get(mesh)?;
            let item = DrawItem::new(renderer.scene.objects.len(), Some(mesh.clone()));
            let instance = variant
                .bind(&mut renderer.context, (&item.set, &renderer.scene_file))
                .map_err(|loading| self.loading.0 = loading)
                .ok()?;
            self.on_plane = Some((item, instance));
        }
        Some(())
    }

    pub fn needs(&self) -> ShaderRequirements {
        self.variants.iter().flatten().fold(ShaderRequirements::default(), |needs, variant| needs | variant.needs)
    }

    pub fn work(&self) -> Work {
        Work::of(self.variants.iter().flatten())
    }

    /// Whether its time will be typical, and not include a software driver's compiling.
    pub fn is_warm(&self) -> bool {
        self.variants.iter().flatten().all(|variant| variant.pipeline.was_drawn.load(Ordering::Relaxed))
    }
}

/// Draws twice: to find each pixel's nearest surface, then to store that surface's values. Gives those depths.
pub fn store(
    renderer: &SceneRenderer,
    frame: &mut Frame,
    targets: &Targets,
    draws: &[Draw],
    (region, as_colors): ([u32; 4], bool),
    results: &wgpu::Buffer,
) -> wgpu::Buffer {
    let gpu = renderer.gpu();
    let nearest = gpu.empty_buffer(
        (region[2] * region[3]) as usize * size_of::<u32>(),
        BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    );
    frame.options.scissor = Some(region);
    for phase in [0, 1 + u32::from(as_colors)] {
        let layout = gpu.uniform_buffer(bytemuck::cast_slice(&[region, [phase; 4]]));
        let group = gpu.bind(&results_layout(gpu), [&layout, &nearest, results].map(wgpu::Buffer::as_entire_binding));
        frame.pass(Attachments { color: Some((&targets.color, None)), depth: None }, draws, Some(&group));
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
