//! The editor's view of a stage. No call waits for the driver, a file or the GPU.

use super::frame::{Attachments, Draw, Frame, Framing, Shot};
use super::gpu::Readback;
use super::interpreter::{Interpreter, Routine};
use super::jobs::Jobs;
use super::pacing::{Courier, Pacer, Work};
use super::previews::{Inspection, Readings, Thumbnails, Watch};
use super::targets::{DISPLAY, Target, Targets};
use super::timer::Timer;
use super::{Gpu, MAX_PICTURE_SIDE, Stage};
use crate::base::{Location, Name, Problem};
use crate::compile::{Goal, Options};
use crate::document::Wire;
use crate::project::Project;
use crate::scene::{BakedVolume, Scene};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// How long nothing must change before a coarse picture is drawn again in full.
const STILL: Duration = Duration::from_millis(120);
/// The resolutions to choose from, in sixteenths of the viewport's.
const SCALES: [u32; 9] = [32, 16, 12, 8, 6, 4, 3, 2, 1];
/// Even in pieces, a picture that would take longer is drawn at a lower resolution.
const LONGEST_PICTURE: f64 = 20.0;
/// The search for the first non-finite value reads this many wires at most.
const MOST_SEARCHED: usize = 4096;

/// The picture to show.
pub struct Drawn {
    /// `Rgba8UnormSrgb`. It is another `Arc` whenever it is another texture.
    pub view: Arc<wgpu::TextureView>,
    /// The share of the viewport's resolution that it was drawn at.
    pub scale: f32,
    /// Whether the graph was interpreted, since its pipeline was not ready.
    pub interpreted: bool,
    /// Whether it shows the graph as last set, rather than the last one that could be drawn.
    pub is_current: bool,
    target: Target,
}

/// A picture whose commands are recorded, and not all submitted yet.
struct Pending {
    commands: VecDeque<wgpu::CommandBuffer>,
    scale: u32,
    timer: Option<Timer>,
    non_finite: Option<Readback>,
}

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
    /// The most recently used come last.
    targets: Vec<Targets>,
    drawn: Option<Drawn>,
    shot: Option<Shot>,
    changed_at: Instant,
    /// Grows whenever the scene, its light or its files change.
    scenery: u64,
    is_stale: bool,
    is_refined: bool,
    is_prepared: bool,
    pending: Option<Pending>,
    /// The last whole picture's, until their results have come back.
    timer: Option<Timer>,
    non_finite: Option<Readback>,
    failure: Option<Problem>,
    gpu_time: Option<Duration>,
    is_timed: bool,
    marks_non_finite: bool,
    non_finite_pixel: Option<[u32; 2]>,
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
            targets: Vec::new(),
            drawn: None,
            shot: None,
            changed_at: Instant::now(),
            scenery: 0,
            is_stale: true,
            is_refined: false,
            is_prepared: false,
            pending: None,
            timer: None,
            non_finite: None,
            failure: None,
            gpu_time: None,
            is_timed: false,
            marks_non_finite: false,
            non_finite_pixel: None,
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
        self.stage.set_graph(project, &options(self.solo.clone()));
        self.is_prepared = false;
        self.drawn.iter_mut().for_each(|drawn| drawn.is_current = false);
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
        self.is_stale |= std::mem::replace(&mut self.marks_non_finite, on) != on;
    }

    /// Measures [`Viewport::gpu_time`], which splits the frame's passes.
    pub fn time_graph(&mut self, on: bool) {
        self.is_stale |= !std::mem::replace(&mut self.is_timed, on) && on;
    }

    /// How long the compiled graph's own draws took, at the viewport's full size. `None` if the adapter cannot tell.
    pub fn gpu_time(&self) -> Option<Duration> {
        self.gpu_time
    }

    /// While they are marked, the first node that is infinite or NaN at some such pixel.
    pub fn first_non_finite(&self) -> Option<&Name> {
        self.non_finite_pixel.and(self.inspectors[1].readings.as_ref())?.first_non_finite.as_ref()
    }

    /// What is wrong with the scene, its images and its pipelines. The compiler reports the graph's own problems.
    pub fn problems(&self) -> Vec<Problem> {
        self.stage.problems().into_iter().chain(self.failure.clone()).collect()
    }

    /// Whether the picture or a thumbnail changes with time.
    pub fn is_animated(&self) -> bool {
        self.picture_moves() || self.thumbnail_watch.as_ref().is_some_and(|watch| watch.needs().time)
    }

    /// Whether the picture is final: compiled, at full resolution, and with nothing loading.
    pub fn is_settled(&self) -> bool {
        !self.is_stale && self.is_refined && self.pending.is_none() && self.stage.is_loaded()
    }

    /// Whether an interpreter is still being built, for thumbnails or for later edits.
    pub fn is_preparing(&self) -> bool {
        !self.is_prepared || self.stage.interpreter.as_ref().is_some_and(Interpreter::is_busy)
    }

    /// When to call [`Viewport::draw`] again even if nothing wakes it. Ask after the frame's other calls.
    pub fn again_in(&self) -> Option<Duration> {
        let waits_for_stillness =
            !self.is_refined && self.pending.is_none() && !self.is_stale || !self.is_prepared && self.is_settled();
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
        if self.stage.dress() || has_moved {
            self.is_stale = true;
        }
        let gpu = self.stage.gpu().clone();
        let outcome = gpu.checked(|| {
            if self.is_stale && self.stage.can_draw() && in_flight < 3 {
                (self.is_stale, self.changed_at) = (false, Instant::now());
                self.record(&shot, false);
            } else if !self.is_stale && in_flight == 0 {
                self.refine(&shot);
            }
            self.collect(&shot);
        });
        self.failure = outcome.err().or(self.failure.take().filter(|_| !has_moved));
        self.drawn.as_ref()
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
        let target = &self.drawn.as_ref()?.target;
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

    /// Records a picture: a quick one that is submitted at once, or the best one, in bands.
    fn record(&mut self, shot: &Shot, is_final: bool) {
        let (stage, gpu) = (&self.stage, self.stage.gpu().clone());
        let work = Work::of_stage(stage);
        let best = 16 * stage.supersampling(shot.size);
        let size_at = |scale: u32| shot.size.map(|side| (side * scale).div_ceil(16));
        let is_interpreted = stage.draws().any(|draw| draw.bound.shading.is_interpreted());
        let fits = |scale: &u32| {
            // Below a quarter, the picture suffers more than the frame rate gains.
            let allowed =
                if is_final { LONGEST_PICTURE } else { self.pacer.frame_seconds * if *scale <= 4 { 6.0 } else { 1.0 } };
            *scale <= best && self.pacer.seconds(work.over(size_at(*scale))) <= allowed
        };
        let scale = SCALES.into_iter().find(fits).unwrap_or(1);
        let (size, work) = (size_at(scale), work.over(size_at(scale)));
        let is_warm = stage.draws().all(|draw| draw.bound.shading.pipeline.was_drawn.load(Ordering::Relaxed));
        self.is_refined = is_final || scale == best || is_interpreted;

        let known = self.targets.iter().position(|targets| targets.size() == size).map(|at| self.targets.remove(at));
        self.targets.drain(..self.targets.len().saturating_sub(2));
        self.targets.push(known.unwrap_or_else(|| Targets::new(&gpu, size)));
        if self.drawn.as_ref().is_none_or(|drawn| drawn.target.size() != shot.size) {
            let target = Target::new(&gpu, shot.size, DISPLAY);
            self.drawn = Some(Drawn {
                view: Arc::new(target.texture.create_view(&Default::default())),
                scale: 0.0,
                interpreted: false,
                is_current: false,
                target,
            });
        }
        let (Some(targets), Some(drawn)) = (self.targets.last(), &mut self.drawn) else { return };
        let is_current =
            |draw: Draw| draw.actor.graph.is_some() || Arc::ptr_eq(&draw.bound.shading.program, stage.program());
        (drawn.interpreted, drawn.is_current) = (is_interpreted, stage.draws().all(is_current));
        let bands = self.pacer.bands(work, self.pacer.frame_seconds * if is_final { 1.0 } else { 10.0 });
        let mut frame = Frame::new(stage, targets, shot, Framing { bands, ..Framing::default() });
        frame.timer = Timer::new(&gpu).filter(|_| self.is_timed && !is_interpreted && (is_warm || !gpu.is_software()));
        // The first draw's time includes a software driver's compiling, so the timing waits for another.
        self.is_refined &= is_warm || is_interpreted || !self.is_timed;
        frame.picture();
        stage.post.display(&mut frame.encoder, &stage.scene, &targets.color, &drawn.target);
        let non_finite = self.marks_non_finite.then(|| {
            let (found, readback) = (
                gpu.empty_buffer(16, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC),
                Readback::new(&gpu, 16),
            );
            stage.post.mark_non_finite(&mut frame.encoder, &targets.color, &drawn.target, &found);
            frame.encoder.copy_buffer_to_buffer(&found, 0, &readback.buffer, 0, 16);
            readback
        });
        let (commands, timer) = frame.finish();
        self.pending = Some(Pending { commands: commands.into(), scale, timer, non_finite });
        self.submit(if is_final { 1 } else { usize::MAX }, Some(work).filter(|_| is_warm && (bands == 1 || !is_final)));
    }

    /// Submits the next pieces of the pending picture.
    fn submit(&mut self, pieces: usize, work: Option<Work>) {
        let Some(pending) = &mut self.pending else { return };
        let commands: Vec<_> = pending.commands.drain(..pieces.min(pending.commands.len())).collect();
        let finished = self.pending.take_if(|pending| pending.commands.is_empty());
        let readbacks =
            finished.iter().flat_map(|last| last.timer.iter().map(|timer| &timer.readback).chain(&last.non_finite));
        self.courier.submit(commands, work, || readbacks.for_each(Readback::request));
        if let (Some(finished), Some(drawn)) = (finished, &mut self.drawn) {
            drawn.scale = finished.scale as f32 / 16.0;
            self.timer = finished.timer.or(self.timer.take());
            self.non_finite = finished.non_finite;
        }
    }

    /// Uses an idle GPU: first to sharpen the picture, then to get ready for the next edit.
    fn refine(&mut self, shot: &Shot) {
        if self.pending.is_some() {
            self.submit(1, None);
        } else if !self.is_refined {
            if self.changed_at.elapsed() >= STILL {
                self.record(shot, true);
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
        let Some(shading) = shading.filter(|shading| !shading.pipeline.was_drawn.load(Ordering::Relaxed)) else {
            return;
        };
        let Ok(bound) = self.stage.bind_to_wearers(&shading) else { return };
        let targets = Targets::new(self.stage.gpu(), [2, 2]);
        let mut frame = Frame::new(&self.stage, &targets, shot, Framing::default());
        let depth = (!shading.program.is_screen()).then_some((&targets.depth, Some(0.0)));
        frame.pass(Attachments { color: Some((&targets.color, None)), depth }, &self.stage.wearers(&bound), None);
        self.courier.submit(frame.finish().0, None, || {});
    }

    /// Takes in what has come back from the GPU.
    fn collect(&mut self, shot: &Shot) {
        if let (Some(time), Some(drawn)) = (self.timer.as_ref().and_then(Timer::total), &self.drawn) {
            (self.gpu_time, self.timer) = (Some(time.div_f32((drawn.scale * drawn.scale).max(1e-3))), None);
        }
        if let Some([x, y, _, found]) =
            self.non_finite.as_ref().and_then(|readback| readback.read(bytemuck::pod_read_unaligned::<[f32; 4]>))
        {
            (self.non_finite_pixel, self.non_finite) = ((found != 0.0).then_some([x as u32, y as u32]), None);
        }
        self.non_finite_pixel =
            self.non_finite_pixel.filter(|[x, y]| self.marks_non_finite && *x < shot.size[0] && *y < shot.size[1]);
        if let Some(pixel) = self.non_finite_pixel {
            self.run_inspector(1, pixel, None);
        }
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
