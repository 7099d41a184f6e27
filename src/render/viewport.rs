//! The editor's view of a stage. No call waits for the driver, a file or the GPU.

use super::frame::{Attachments, Frame, Framing, Shot};
use super::interpreter::{Interpreter, Routine};
use super::jobs::Jobs;
use super::pacing::{Courier, Pacer};
use super::painter::{Drawn, Painter};
use super::previews::{Inspection, Readings, Thumbnails, Watch};
use super::targets::Targets;
use super::{Gpu, MAX_PICTURE_SIDE, Stage};
use crate::base::{Location, Name, Problem};
use crate::compile::{Goal, Options};
use crate::document::Wire;
use crate::project::Project;
use crate::scene::{BakedVolume, Scene};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// How long nothing must change before a coarse picture is drawn again in full.
const STILL: Duration = Duration::from_millis(120);
/// The search for the first non-finite value reads this many wires at most.
const MOST_SEARCHED: usize = 4096;

/// Reads wires at a pixel, again whenever something has changed.
#[derive(Default)]
struct Inspector {
    watch: Option<Watch>,
    asked: Option<(Shot, [u32; 2], u64)>,
    inspection: Option<Inspection>,
    readings: Option<Readings>,
}

pub struct Viewport {
    stage: Stage,
    solo: Option<Wire>,
    pacer: Pacer,
    courier: Courier,
    painter: Painter,
    shot: Option<Shot>,
    changed_at: Instant,
    /// Grows whenever the scene, its light or its files change.
    scenery: u64,
    is_stale: bool,
    is_prepared: bool,
    failure: Option<Problem>,
    thumbnail_watch: Option<Watch>,
    thumbnails: Option<Thumbnails>,
    thumbnails_drawn: Option<(Shot, u64, Instant)>,
    thumbnails_are_late: bool,
    /// For the pointer, and for the search for the first non-finite value.
    inspectors: [Inspector; 2],
    inspector_targets: Option<Targets>,
}

impl Viewport {
    /// `wake` is called from other threads when there is something new: call [`Viewport::draw`] again then.
    pub fn new(
        gpu: &Gpu,
        project: Project,
        scene: Arc<Scene>,
        scene_file: Location,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Viewport {
        let wake: Arc<dyn Fn() + Send + Sync> = Arc::new(wake);
        let mut stage =
            Stage::with_jobs(gpu, Jobs::new(Some(wake.clone())), (project, &options(None)), scene, scene_file);
        stage.interpreter = Some(Interpreter::default());
        Viewport {
            stage,
            solo: None,
            pacer: Pacer::new(gpu),
            courier: Courier::new(gpu, wake),
            painter: Painter::default(),
            shot: None,
            changed_at: Instant::now(),
            scenery: 0,
            is_stale: true,
            is_prepared: false,
            failure: None,
            thumbnail_watch: None,
            thumbnails: None,
            thumbnails_drawn: None,
            thumbnails_are_late: false,
            inspectors: Default::default(),
            inspector_targets: None,
        }
    }

    /// For its scene, its files and what its graphs need.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Call after each edit. Graphs in `project.imports` replace their files, for the scene's other graphs too.
    pub fn set_graph(&mut self, project: Project) {
        // Another graph's nodes may have the same ids.
        if project.file != self.stage.project.file {
            (self.thumbnails, self.inspectors) = Default::default();
        }
        // A software adapter draws on the cores that would build the pipeline, and the interpreted frame goes first.
        if self.stage.gpu().is_software() {
            self.stage.workshop.jobs.hold(Duration::from_secs_f64(self.pacer.frame_seconds));
        }
        self.stage.set_graph(project, &options(self.solo.clone()));
        self.is_prepared = false;
        self.painter.drawn.iter_mut().for_each(|drawn| drawn.is_current = false);
        self.drop_watches();
    }

    /// Shows one node alone, or the whole graph again.
    pub fn set_solo(&mut self, solo: Option<Wire>) {
        if self.solo != solo {
            self.solo = solo;
            self.set_graph(self.stage.project.clone());
        }
    }

    pub fn set_scene(&mut self, scene: Arc<Scene>, file: Location) {
        if file != self.stage.scene_file {
            self.stage.light_volume = None;
        }
        self.stage.set_scene(scene, file);
        self.scenery_changed();
    }

    pub fn set_light_volume(&mut self, volume: &BakedVolume) {
        self.stage.set_light_volume(volume);
        self.scenery_changed();
    }

    /// Reads a changed image, mesh or graph again.
    pub fn forget(&mut self, file: &Location) {
        self.stage.forget(file);
        self.scenery_changed();
    }

    /// Stripes infinite and NaN pixels, and looks for the node that made one.
    pub fn mark_non_finite(&mut self, on: bool) {
        self.is_stale |= std::mem::replace(&mut self.painter.marks_non_finite, on) != on;
    }

    /// Measures [`Viewport::gpu_time`], which splits the frame's passes.
    pub fn time_graph(&mut self, on: bool) {
        self.is_stale |= !std::mem::replace(&mut self.painter.is_timed, on) && on;
    }

    /// How long the compiled graph's own draws took, at the viewport's full size. `None` if the adapter cannot tell.
    pub fn gpu_time(&self) -> Option<Duration> {
        self.painter.gpu_time
    }

    /// While they are marked, the first node that is infinite or NaN at some such pixel.
    pub fn first_non_finite(&self) -> Option<&Name> {
        self.painter.non_finite_pixel.and(self.inspectors[1].readings.as_ref())?.first_non_finite.as_ref()
    }

    /// What is wrong with the scene, its images and its pipelines. The compiler reports the graph's own problems.
    pub fn problems(&self) -> Vec<Problem> {
        let refused = self.stage.interpreter.as_ref().and_then(Interpreter::problem);
        let refused =
            refused.map(|problem| Problem::warning(format!("previews may be late or missing: {}", problem.message)));
        self.stage.problems().into_iter().chain(self.failure.clone()).chain(refused).collect()
    }

    /// Whether the picture or a thumbnail changes with time.
    pub fn is_animated(&self) -> bool {
        self.picture_moves() || self.thumbnail_watch.as_ref().is_some_and(|watch| watch.needs().time)
    }

    /// Whether the picture is final: compiled, at full resolution, and with nothing loading.
    pub fn is_settled(&self) -> bool {
        !self.is_stale && self.painter.is_refined && !self.painter.is_busy() && self.stage.is_loaded()
    }

    /// Whether an interpreter is still being built, for thumbnails or for later edits.
    pub fn is_preparing(&self) -> bool {
        !self.is_prepared || self.stage.interpreter.as_ref().is_some_and(Interpreter::is_busy)
    }

    /// When to call [`Viewport::draw`] again even if nothing wakes it. Ask after the frame's other calls.
    pub fn again_in(&self) -> Option<Duration> {
        let waits_for_stillness = !self.painter.is_refined && !self.painter.is_busy() && !self.is_stale
            || !self.is_prepared && self.is_settled();
        (waits_for_stillness || self.thumbnails_are_late)
            .then(|| STILL.saturating_sub(self.changed_at.elapsed()).max(STILL / 4))
    }

    /// How many pipelines have been started so far.
    pub fn pipelines_built(&self) -> usize {
        self.stage.workshop.pipelines.built
    }

    /// Draws if anything has changed. `None` until there has been a first picture.
    pub fn draw(&mut self, shot: &Shot) -> Option<&Drawn> {
        let shot = Shot { size: shot.size.map(|side| side.clamp(1, MAX_PICTURE_SIDE)), ..*shot };
        let in_flight = self.courier.in_flight(&mut self.pacer);
        let has_moved = self
            .shot
            .replace(shot)
            .is_none_or(|last| Shot { time: if self.picture_moves() { last.time } else { shot.time }, ..last } != shot);
        // Where the interpreter is too slow even for a coarse picture, the pipeline comes sooner.
        self.is_stale |=
            self.stage.dress_or_interpret(|shading| self.pacer.can_afford(shading, shot.size)) || has_moved;
        if !self.stage.draws().any(|draw| draw.bound.shading.is_interpreted()) {
            self.stage.workshop.jobs.hold(Duration::ZERO);
        }
        let gpu = self.stage.gpu().clone();
        let outcome = gpu.checked(|| {
            if self.is_stale && self.stage.can_draw() && in_flight < 3 {
                (self.is_stale, self.changed_at) = (false, Instant::now());
                self.painter.paint(&self.stage, &shot, false, &self.pacer, &mut self.courier);
            } else if !self.is_stale && in_flight == 0 {
                self.refine(&shot);
            }
            self.painter.collect();
            if let Some(pixel) = self.painter.non_finite_pixel {
                self.run_inspector(1, pixel, None);
            }
        });
        self.failure = outcome.err().or(self.failure.take().filter(|_| !has_moved));
        self.painter.drawn.as_ref()
    }

    /// A thumbnail for each wire, of at most `size` pixels. Until new ones are ready, the last stay.
    pub fn thumbnails(&mut self, wires: &[Wire], size: [u32; 2]) -> Option<&Thumbnails> {
        let shot = self.shot.filter(|_| !wires.is_empty() && self.stage.can_draw())?;
        if self.thumbnail_watch.as_ref().is_none_or(|watch| watch.wires != wires) {
            (self.thumbnail_watch, self.thumbnails_drawn) = (Some(Watch::new(&self.stage, wires, true)), None);
        }
        let watch = self.thumbnail_watch.as_mut()?;
        self.thumbnails_are_late = false;
        if watch.get_ready(&mut self.stage) {
            let shot = Shot {
                size,
                time: if watch.needs().time || self.stage.scene.moves() { shot.time } else { 0.0 },
                ..shot
            };
            let last = self.thumbnails_drawn;
            let is_stale = last.is_none_or(|(last, scenery, _)| last != shot || scenery != self.scenery);
            // While things only move, the viewport comes first.
            let rest = Duration::from_secs_f64(
                self.pacer.frame_seconds * if self.stage.gpu().is_software() { 10.0 } else { 2.0 },
            );
            self.thumbnails_are_late = is_stale && last.is_some_and(|(.., at)| at.elapsed() < rest);
            if is_stale && !self.thumbnails_are_late {
                watch.draw_thumbnails(&self.stage, &shot, size, (&self.pacer, &mut self.courier), &mut self.thumbnails);
                self.thumbnails_drawn = Some((shot, self.scenery, Instant::now()));
            }
        }
        self.thumbnails.as_ref()
    }

    /// The wires' values at a pixel of the last shot. They take a frame or so to come; until then, the last stay.
    pub fn inspect(&mut self, pixel: [u32; 2], wires: &[Wire]) -> Option<&Readings> {
        self.run_inspector(0, pixel, Some(wires));
        self.inspectors[0].readings.as_ref()
    }

    /// Waits for the picture last drawn, and reads it back.
    pub fn read_picture(&self) -> Option<image::RgbaImage> {
        let target = &self.painter.drawn.as_ref()?.target;
        let [width, height] = target.size();
        image::RgbaImage::from_raw(width, height, self.stage.gpu().read_texture(&target.texture, [0, 0, width, height]))
    }

    fn picture_moves(&self) -> bool {
        self.stage.scene.moves() || self.stage.needs().time
    }

    fn scenery_changed(&mut self) {
        (self.scenery, self.is_stale) = (self.scenery + 1, true);
        self.drop_watches();
    }

    fn drop_watches(&mut self) {
        self.thumbnail_watch = None;
        self.thumbnails.iter_mut().for_each(|thumbnails| thumbnails.is_current = false);
        self.inspectors.iter_mut().for_each(|inspector| inspector.watch = None);
    }

    /// Uses an idle GPU: first to sharpen the picture, then to get ready for the next edit.
    fn refine(&mut self, shot: &Shot) {
        if self.painter.is_busy() {
            self.painter.go_on(&self.pacer, &mut self.courier);
        } else if !self.painter.is_refined {
            if self.changed_at.elapsed() >= STILL {
                self.painter.paint(&self.stage, shot, true, &self.pacer, &mut self.courier);
            }
        } else if !self.is_prepared && self.stage.is_loaded() {
            self.prepare(shot);
        }
    }

    fn prepare(&mut self, shot: &Shot) {
        let Stage { interpreter: Some(interpreter), workshop, this, .. } = &mut self.stage else { return };
        let routine = Routine::picture(&this.program);
        let shading = interpreter.shading(workshop, &routine).map(Arc::new);
        interpreter.prepare(workshop, &routine);
        self.is_prepared = shading.is_some() || !interpreter.is_busy();
        // A software driver compiles at the first draw, and that is better spent now than on the user's next wire.
        let Some(shading) = shading.filter(|shading| {
            self.pacer.can_afford(shading, shot.size) && !shading.pipeline.was_drawn.load(Ordering::Relaxed)
        }) else {
            return;
        };
        let Ok(bound) = self.stage.bind_to_wearers(&shading) else { return };
        let targets = Targets::new(self.stage.gpu(), [2, 2]);
        let mut frame = Frame::new(&self.stage, &targets, shot, Framing::default());
        let depth = (!shading.program.is_screen()).then_some((&targets.depth, Some(0.0)));
        frame.pass(Attachments { color: Some((&targets.color, None)), depth }, &self.stage.wearers(&bound), None);
        self.courier.submit(frame.finish().0, None, || {});
    }

    /// With no wires given, it reads all of the graph's.
    fn run_inspector(&mut self, which: usize, pixel: [u32; 2], wires: Option<&[Wire]>) {
        let inspector = &mut self.inspectors[which];
        if let Some(readings) = inspector.inspection.as_ref().and_then(Inspection::readings) {
            (inspector.readings, inspector.inspection) = (Some(readings), None);
        }
        let Some(shot) =
            self.shot.filter(|shot| pixel[0] < shot.size[0] && pixel[1] < shot.size[1] && self.stage.can_draw())
        else {
            return;
        };
        if inspector.watch.as_ref().is_none_or(|watch| wires.is_some_and(|wires| watch.wires != wires)) {
            let all = self
                .stage
                .project
                .graph
                .nodes
                .values()
                .flat_map(|node| node.inputs.wires())
                .map(|(_, wire)| wire.clone());
            let wires = wires.map_or_else(|| all.take(MOST_SEARCHED).collect(), <[Wire]>::to_vec);
            (inspector.watch, inspector.asked) = (Some(Watch::new(&self.stage, &wires, false)), None);
        }
        let (Some(watch), None) = (&mut inspector.watch, &inspector.inspection) else { return };
        let question = Some((shot, pixel, self.scenery));
        if inspector.asked != question && watch.get_ready(&mut self.stage) {
            let targets = self.inspector_targets.take().filter(|targets| targets.size() == shot.size);
            let targets =
                self.inspector_targets.insert(targets.unwrap_or_else(|| Targets::new(self.stage.gpu(), shot.size)));
            (inspector.inspection, inspector.asked) =
                (Some(watch.inspect(&self.stage, &shot, pixel, targets, &mut self.courier)), question);
        }
    }
}

fn options(solo: Option<Wire>) -> Options {
    Options { goal: solo.map_or(Goal::Output, Goal::Show), live: true, watch: Vec::new() }
}
