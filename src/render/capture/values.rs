//! Many nodes' values from one run of the interpreter, for thumbnails and for the numbers at one pixel.

use crate::codegen::ShaderRequirements;
use crate::compile::{Coverage, Id, Op, Program};
use crate::document::{Cull, Wire};
use crate::render::device::pacing::Work;
use crate::render::interpreter::{Interpreter, Plan, Routine, Store, Tuning, Unrolled};
use crate::render::materials::assets::{ImageTask, MeshTask};
use crate::render::materials::context::RenderContext;
use crate::render::materials::pipelines::Purpose;
use crate::render::materials::variant::{MaterialInstance, MaterialVariant};
use crate::render::scene::draw_item::DrawItem;
use crate::render::scene::frame::FrameOptions;
use crate::render::scene::renderer::{OwnItem, SceneRenderer};
use crate::render::scene::variations::Side;
use crate::scene::Mesh;
use std::collections::BTreeSet;
use std::sync::Arc;

const MOST_THUMBNAILS: usize = 256;
/// A tape that runs too long for the interpreter is compiled instead, if it is short enough to compile in seconds.
const MOST_UNROLLED_STEPS: usize = 2_000;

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
    /// The graph is too large for the interpreter, or the driver has refused it compiled too.
    Impossible,
}

/// Some wires of one version of the graph, and the tapes that compute them.
pub struct ValueCapture {
    pub wires: Vec<Wire>,
    /// The instruction of each tile: first of each wire that carries a number, and for readings then of all that
    /// tells of layers and iterations.
    pub values: Vec<Option<Id>>,
    pub program: Arc<Program>,
    /// The graph's, if it decides which surface's values count.
    pub coverage: Option<Coverage>,
    pub on_objects: Vec<OwnItem>,
    /// For thumbnails with a coverage: they store its weight and its opacity.
    pub coverage_on_objects: Vec<OwnItem>,
    pub on_plane: Option<(DrawItem, MaterialInstance)>,
    solid: Option<Group>,
    flat: Option<Group>,
    covering: Option<Group>,
    /// Held so that their loading is not cancelled.
    loading_images: Vec<ImageTask>,
    plane: Option<MeshTask>,
    is_bound: bool,
}

/// The values that are drawn on one kind of surface.
struct Group {
    plan: Option<Plan>,
    /// Stands in for an interpreter that the driver has refused, or would stop before the end of a long loop.
    unrolled: Option<Unrolled>,
    variant: Option<Arc<MaterialVariant>>,
}

impl Group {
    fn get_ready(&mut self, interpreter: &mut Interpreter, context: &mut RenderContext) -> Readiness {
        if self.variant.is_some() {
            return Readiness::Ready;
        }
        let fits = |plan: &Plan| plan.fits(Tuning::of(&context.gpu));
        let is_possible = |plan: &&Plan| fits(plan) || plan.codes.steps().count() <= MOST_UNROLLED_STEPS;
        let Some(plan) = self.plan.as_ref().filter(is_possible) else { return Readiness::Impossible };
        let fits = fits(plan);
        let mut variant = interpreter.variant(context, plan);
        if variant.is_none() && (!fits || interpreter.is_refused(plan)) {
            variant = self.unrolled.get_or_insert_with(|| Unrolled::new(context, plan)).variant(context, plan);
        }
        self.variant = variant.map(Arc::new);
        match self.variant {
            Some(_) => Readiness::Ready,
            None if self.unrolled.as_ref().is_some_and(Unrolled::is_refused) => Readiness::Impossible,
            None => Readiness::Waiting,
        }
    }
}

impl ValueCapture {
    pub fn new(program: &Arc<Program>, wires: &[Wire], kind: CaptureKind) -> ValueCapture {
        let as_colors = kind == CaptureKind::Thumbnails;
        let most = if as_colors { MOST_THUMBNAILS } else { usize::MAX };
        let previews = &program.previews;
        let coverage = previews.coverage.filter(|_| !as_colors || previews.follow_coverage);
        let mut values: Vec<_> = wires.iter().take(most).map(|wire| program.value_of(wire)).collect();
        if !as_colors {
            let iterated = values.iter().flatten().filter_map(|id| previews.iterated.get(id));
            let mut more: BTreeSet<Id> =
                iterated.flat_map(|it| it.loops.iter().map(|(_, made)| *made).chain([it.is_reached])).collect();
            more.extend(coverage.iter().flat_map(|it| [it.weight, it.opacity, it.color]));
            values.extend(more.into_iter().map(Some));
        }
        let group = |values: &[Option<Id>], is_wanted: &dyn Fn(Id) -> bool, displaces: bool| {
            let stores = values.iter().zip(0..).filter_map(|(id, tile)| {
                let value = id.filter(|id| is_wanted(*id))?;
                Some(Store { value, is_reached: previews.iterated.get(&value).map(|it| it.is_reached), tile })
            });
            let stores: Vec<Store> = stores.collect();
            let routine =
                Routine { purpose: Purpose::Results, stores, as_colors, displaces, ..Routine::picture(program) };
            (!routine.stores.is_empty()).then(|| Group { plan: Plan::of(routine), unrolled: None, variant: None })
        };
        let reads_geometry = (as_colors && !program.is_screen()).then(|| reads_geometry(program));
        let is_solid = |id: Id| reads_geometry.as_ref().is_none_or(|reads| reads[id.index()]);
        let solid = group(&values, &is_solid, true);
        let coverage = coverage.filter(|_| solid.is_some());
        let covering = coverage.filter(|_| as_colors).map(|it| [Some(it.weight), Some(it.opacity)]);
        ValueCapture {
            solid,
            flat: group(&values, &|id| !is_solid(id), false),
            covering: covering.and_then(|values| group(&values, &|_| true, true)),
            coverage,
            coverage_on_objects: Vec::new(),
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
        for group in [&mut self.solid, &mut self.flat, &mut self.covering].into_iter().flatten() {
            let readiness = group.get_ready(&mut renderer.interpreter, &mut renderer.context);
            if readiness != Readiness::Ready {
                return readiness;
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
        if let Some(variant) = self.covering.as_ref().and_then(|group| group.variant.as_ref()) {
            self.coverage_on_objects = renderer.bind_own_items(variant)?;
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

    /// For the frame in which it is drawn on the graph's objects.
    pub fn frame_options(&self) -> FrameOptions {
        let mut options = FrameOptions { requirements: self.requirements(), ..FrameOptions::default() };
        let reads = &mut options.requirements;
        reads.depth |= self.coverage.is_some_and(|coverage| coverage.material.depth_test);
        // Where only the scene's depth is read, its shadows do not show.
        if !(reads.shadow || reads.color || reads.bloom || self.program.is_screen()) {
            options.shadow_side = 0;
        }
        options
    }

    /// For one pixel, on the surface that has been chosen for it.
    pub fn storing_work(&self) -> Work {
        MaterialVariant::work_of([&self.solid, &self.flat].into_iter().flatten().filter_map(|it| it.variant.as_ref()))
    }

    /// Whether its time will be typical, and not include a software driver's compiling.
    pub fn is_warm(&self) -> bool {
        self.variants().all(|variant| variant.pipeline.is_warm())
    }

    fn variants(&self) -> impl Iterator<Item = &Arc<MaterialVariant>> {
        [&self.solid, &self.flat, &self.covering].into_iter().flatten().filter_map(|group| group.variant.as_ref())
    }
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
