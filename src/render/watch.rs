//! Many nodes' values from one run of the interpreter, for thumbnails and for the numbers at one pixel.

use super::assets::{ImageJob, MeshJob};
use super::frame::{Attachments, Draw, Frame};
use super::interpreter::{Interpreter, Routine};
use super::pacing::Work;
use super::pipelines::{Purpose, results_layout};
use super::shading::{Bound, Shading};
use super::stage::Actor;
use super::targets::Targets;
use super::{ShaderRequirements, Stage};
use crate::compile::{Goal, Id, Op, Program};
use crate::document::{Cull, Wire};
use crate::scene::Mesh;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use wgpu::BufferUsages;

const MOST_THUMBNAILS: usize = 256;
/// Of one stored value.
pub const TEXEL_BYTES: usize = 16;

/// Some wires of one version of the graph, and the tapes that compute them.
pub(super) struct Watch {
    pub wires: Vec<Wire>,
    pub program: Arc<Program>,
    /// On the graph's own objects, and flat.
    routines: [Option<Routine>; 2],
    shadings: [Option<Arc<Shading>>; 2],
    pub on_objects: Vec<(usize, Bound)>,
    pub on_plane: Option<(Actor, Bound)>,
    loading: (Vec<ImageJob>, Option<MeshJob>),
    is_ready: bool,
}

impl Watch {
    pub fn new(stage: &Stage, wires: &[Wire], as_thumbnails: bool) -> Watch {
        let watched = &wires[..wires.len().min(if as_thumbnails { MOST_THUMBNAILS } else { usize::MAX })];
        let program = stage.recompile(Goal::Output, watched.to_vec());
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
        let (shadings, on_objects, on_plane, loading) = Default::default();
        Watch { wires: wires.to_vec(), program, routines, shadings, on_objects, on_plane, loading, is_ready: false }
    }

    /// Tells whether it can be drawn. If not, what it lacks is on its way, or the graph is too large.
    pub fn get_ready(&mut self, stage: &mut Stage) -> bool {
        self.is_ready = self.is_ready || self.bind(stage).is_some();
        self.is_ready
    }

    fn bind(&mut self, stage: &mut Stage) -> Option<()> {
        let interpreter = stage.interpreter.get_or_insert_with(Interpreter::default);
        for (routine, shading) in self.routines.iter().zip(&mut self.shadings) {
            if let (Some(routine), None) = (routine, &shading) {
                let ready = interpreter.shading(&mut stage.workshop, routine);
                interpreter.prepare(&mut stage.workshop, routine);
                *shading = Some(Arc::new(ready?));
            }
        }
        if let Some(shading) = &self.shadings[0] {
            self.on_objects = stage.bind_to_wearers(shading).map_err(|loading| self.loading.0 = loading).ok()?;
        }
        if let Some(shading) = &self.shadings[1] {
            let mesh = self.loading.1.insert(stage.workshop.assets.mesh(
                &Mesh::Plane,
                &stage.scene_file,
                self.program.material.cull == Cull::Front,
            ));
            stage.workshop.jobs.get(mesh)?;
            let actor = Actor::new(stage.scene.objects.len(), Some(mesh.clone()));
            let bound = shading
                .bind(&mut stage.workshop, (&actor.set, &stage.scene_file))
                .map_err(|loading| self.loading.0 = loading)
                .ok()?;
            self.on_plane = Some((actor, bound));
        }
        Some(())
    }

    pub fn needs(&self) -> ShaderRequirements {
        self.shadings.iter().flatten().fold(ShaderRequirements::default(), |needs, shading| needs | shading.needs)
    }

    pub fn work(&self) -> Work {
        Work::of(self.shadings.iter().flatten())
    }

    /// Whether its time will be typical, and not include a software driver's compiling.
    pub fn is_warm(&self) -> bool {
        self.shadings.iter().flatten().all(|shading| shading.pipeline.was_drawn.load(Ordering::Relaxed))
    }
}

/// Draws twice: to find each pixel's nearest surface, then to store that surface's values. Gives those depths.
pub fn store(
    stage: &Stage,
    frame: &mut Frame,
    targets: &Targets,
    draws: &[Draw],
    (region, as_colors): ([u32; 4], bool),
    results: &wgpu::Buffer,
) -> wgpu::Buffer {
    let gpu = stage.gpu();
    let nearest = gpu.empty_buffer(
        (region[2] * region[3]) as usize * size_of::<u32>(),
        BufferUsages::STORAGE | BufferUsages::COPY_SRC,
    );
    frame.framing.scissor = Some(region);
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
