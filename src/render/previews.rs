//! Many nodes' values from one run of the interpreter: thumbnails, and the numbers at one pixel.

use super::assets::{ImageJob, MeshJob};
use super::frame::{Attachments, Draw, Frame, Framing, Shot};
use super::gpu::Readback;
use super::interpreter::{Interpreter, Routine};
use super::pacing::{Courier, Pacer, Work};
use super::pipelines::{Purpose, results_layout};
use super::shading::{Bound, Shading};
use super::stage::{Actor, FLAT_CAMERA};
use super::targets::{DISPLAY, Target, Targets};
use super::{Needs, Stage};
use crate::base::Name;
use crate::compile::{Goal, Id, Op, Program};
use crate::document::{Cull, Wire};
use crate::scene::Mesh;
use glam::{Mat4, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use wgpu::BufferUsages;

const COLUMNS: u32 = 8;
const MOST_THUMBNAILS: usize = 256;
const TEXEL_BYTES: usize = 16;

/// A picture of each node's value: flat if it depends only on `uv` and the time, or else on the graph's own objects.
pub struct Thumbnails {
    /// `Rgba8UnormSrgb`. It is another `Arc` whenever it is another texture.
    pub atlas: Arc<wgpu::TextureView>,
    /// Left, top, right and bottom in the atlas, 0 to 1. A wire that carries no number has none.
    pub tiles: FxHashMap<Wire, [f32; 4]>,
    /// Of one tile, in pixels.
    pub size: [u32; 2],
    /// Whether they are of the graph and scene as last set.
    pub is_current: bool,
    target: Target,
}

impl Thumbnails {
    /// Waits for the atlas and reads it back.
    pub fn read(&self, gpu: &super::Gpu) -> image::RgbaImage {
        let [width, height] = self.target.size();
        image::RgbaImage::from_raw(width, height, gpu.read_texture(&self.target.texture, [0, 0, width, height]))
            .expect("a pixel for each")
    }
}

/// Nodes' values at one pixel, on the nearest surface that wears the graph. Empty where none does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    pub values: FxHashMap<Wire, Vec<f32>>,
    /// Of the nodes read, the first to be infinite or NaN.
    pub first_non_finite: Option<Name>,
}

/// Some wires of one version of the graph, and the tapes that compute them.
pub(super) struct Watch {
    pub wires: Vec<Wire>,
    program: Arc<Program>,
    /// On the graph's own objects, and flat.
    routines: [Option<Routine>; 2],
    shadings: [Option<Arc<Shading>>; 2],
    on_objects: Vec<(usize, Bound)>,
    on_plane: Option<(Actor, Bound)>,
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

    pub fn needs(&self) -> Needs {
        self.shadings.iter().flatten().fold(Needs::default(), |needs, shading| needs | shading.needs)
    }

    fn work(&self) -> Work {
        Work::of(self.shadings.iter().flatten())
    }

    /// Whether its time will be typical, and not include a software driver's compiling.
    fn is_warm(&self) -> bool {
        self.shadings.iter().flatten().all(|shading| shading.pipeline.was_drawn.load(Ordering::Relaxed))
    }

    /// Draws into `targets` the thumbnails of at most `size`, as large as a frame has time for.
    pub fn draw_thumbnails(
        &self,
        stage: &Stage,
        shot: &Shot,
        size: [u32; 2],
        (pacer, courier): (&Pacer, &mut Courier),
        thumbnails: &mut Option<Thumbnails>,
    ) {
        let gpu = stage.gpu();
        let sizes = [4, 3, 2, 1].map(|quarters| size.map(|side| (side * quarters / 4).max(1)));
        let in_time =
            |size: &[u32; 2], frames: f64| pacer.seconds(self.work().over(*size)) <= pacer.frame_seconds * frames;
        let tiny = size.map(|side| side.div_ceil(8));
        let Some(size) = sizes.into_iter().find(|size| in_time(size, 2.0)).or(in_time(&tiny, 20.0).then_some(tiny))
        else {
            return *thumbnails = None;
        };
        let rows = (self.program.watched.len() as u32).div_ceil(COLUMNS).max(1);
        let atlas_size = [size[0] * COLUMNS, size[1] * rows];
        let (atlas, target) = match thumbnails.take().filter(|old| old.target.size() == atlas_size) {
            Some(old) => (old.atlas, old.target),
            None => {
                let target = Target::new(gpu, atlas_size, DISPLAY);
                (Arc::new(target.texture.create_view(&Default::default())), target)
            }
        };
        let results = gpu.empty_buffer((atlas_size[0] * atlas_size[1]) as usize * TEXEL_BYTES, BufferUsages::STORAGE);
        let (targets, shot, work) = (
            Targets::new(gpu, size),
            Shot { size, ..*shot },
            self.is_warm().then(|| (self.work().over(size), pacer.frame_seconds * 2.0)),
        );
        let region = [0, 0, size[0], size[1]];
        let mut commands = Vec::new();
        if !self.on_objects.is_empty() {
            let framing = Framing { crop: crop_to_wearers(stage, &shot), needs: self.needs(), ..Framing::default() };
            let mut frame = Frame::new(stage, &targets, &shot, framing);
            frame.backdrop();
            store(stage, &mut frame, &targets, &stage.wearers(&self.on_objects), (region, true), &results);
            commands.extend(frame.finish().0);
        }
        if let Some((actor, bound)) = &self.on_plane {
            let framing = Framing { crop: Mat4::from_scale(Vec3::new(shot.aspect(), 1.0, 1.0)), ..Framing::default() };
            let mut frame = Frame::new(stage, &targets, &Shot { camera: FLAT_CAMERA, ..shot }, framing);
            store(stage, &mut frame, &targets, &[Draw { actor, bound }], (region, true), &results);
            commands.extend(frame.finish().0);
        }
        let mut encoder = gpu.encoder();
        stage.post.tiles(&mut encoder, &results, size, &stage.workshop.host.no_color, &target);
        courier.submit(commands.into_iter().chain([encoder.finish()]), work, || {});

        // Half a texel in, so that filtering does not reach the next tile.
        let (tile, atlas_size) =
            (Vec2::from(size.map(|side| side as f32)), Vec2::from(atlas_size.map(|side| side as f32)));
        let tiles = self.wires.iter().zip(&self.program.watched).zip(0..).filter(|((_, id), _)| id.is_some()).map(
            |((wire, _), index)| {
                let corner = Vec2::new((index % COLUMNS) as f32, (index / COLUMNS) as f32) * tile;
                let (low, high) = ((corner + 0.5) / atlas_size, (corner + tile - 0.5) / atlas_size);
                (wire.clone(), [low.x, low.y, high.x, high.y])
            },
        );
        *thumbnails = Some(Thumbnails { atlas, tiles: tiles.collect(), size, is_current: true, target });
    }

    /// Starts reading the wires at one pixel of the shot, which `targets` has the size of.
    pub fn inspect(
        &self,
        stage: &Stage,
        shot: &Shot,
        [x, y]: [u32; 2],
        targets: &Targets,
        courier: &mut Courier,
    ) -> Inspection {
        let (gpu, region) = (stage.gpu(), [x, y, 1, 1]);
        let bytes = self.wires.len() * TEXEL_BYTES;
        let results = gpu.empty_buffer(bytes.max(TEXEL_BYTES), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let needs = self.needs();
        let is_local = !(needs.other_pixels || self.program.is_screen() && stage.needs().other_pixels);
        let mut frame = Frame::new(
            stage,
            targets,
            shot,
            Framing { needs, scissor: is_local.then_some(region), ..Framing::default() },
        );
        frame.backdrop();
        let nearest = store(stage, &mut frame, targets, &stage.wearers(&self.on_objects), (region, false), &results);
        let readback = Readback::new(gpu, bytes + TEXEL_BYTES);
        frame.encoder.copy_buffer_to_buffer(&results, 0, &readback.buffer, 0, bytes as u64);
        frame.encoder.copy_buffer_to_buffer(&nearest, 0, &readback.buffer, bytes as u64, nearest.size());
        courier.submit(frame.finish().0, None, || readback.request());
        Inspection { wires: self.wires.clone(), program: self.program.clone(), readback }
    }
}

/// Readings on their way back from the GPU.
pub(super) struct Inspection {
    wires: Vec<Wire>,
    program: Arc<Program>,
    readback: Readback,
}

impl Inspection {
    pub fn readings(&self) -> Option<Readings> {
        let texels: Vec<[f32; 4]> = self.readback.read(bytemuck::pod_collect_to_vec)?;
        let is_covered = texels.last()?[0].to_bits() != 0;
        let read = self.wires.iter().zip(&self.program.watched).zip(&texels).filter(|_| is_covered);
        let read =
            read.filter_map(|((wire, id), texel)| id.map(|id| (id, wire, &texel[..self.program[id].width().into()])));
        let non_finite = read.clone().filter(|(.., lanes)| !lanes.iter().all(|lane| lane.is_finite()));
        // Nodes that only pass a value on share its instruction, which names the node that made it.
        let first_non_finite = non_finite
            .map(|(id, ..)| id)
            .min()
            .map(|id| self.program.node_ids[self.program[id].origin as usize].clone());
        Some(Readings {
            first_non_finite,
            values: read.map(|(_, wire, lanes)| (wire.clone(), lanes.to_vec())).collect(),
        })
    }
}

/// Draws twice: to find each pixel's nearest surface, then to store that surface's values. Gives those depths.
fn store(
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
        (0..program.callees.len()).map(|callee| Needs::of_callees(program, [callee]).geometry).collect();
    let mut reads = Vec::with_capacity(program.instructions.len());
    for instruction in &program.instructions {
        let own = matches!(instruction.op, Op::Call { callee, .. } if callees[callee as usize])
            || instruction.op == Op::PerVertex;
        reads.push(own || instruction.args.iter().any(|arg| reads[arg.index()]));
    }
    reads
}

/// Enlarges the part of the view that the graph's objects fill.
fn crop_to_wearers(stage: &Stage, shot: &Shot) -> Mat4 {
    let clip_from_world = shot.camera.clip_from_view(shot.aspect(), 1.0) * shot.camera.world_from_view().inverse();
    let placements = stage.placements(shot.time);
    let wearers = stage.actors.iter().filter(|actor| actor.graph.is_none() && actor.mesh.is_some());
    let corners: Vec<_> = wearers
        .flat_map(|actor| placements[actor.index].corners())
        .map(|corner| clip_from_world * corner.extend(1.0))
        .collect();
    if corners.is_empty() || corners.iter().any(|corner| corner.w <= 0.0) {
        return Mat4::IDENTITY;
    }
    let seen = corners.iter().map(|corner| (corner.truncate().truncate() / corner.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
    let (low, high) = seen.fold((Vec2::ONE, Vec2::NEG_ONE), |(low, high), point| (low.min(point), high.max(point)));
    let zoom = (2.0 / (high - low).max_element()).min(16.0);
    Mat4::from_scale(Vec3::new(zoom, zoom, 1.0)) * Mat4::from_translation(-low.midpoint(high).extend(0.0))
}
