//! The editor's view of a renderer. No call waits for the driver, a file or the GPU, unless it says so.

use super::inspector::{Inspector, Readings};
use super::painter::{Drawn, Painter};
use super::picture::{CrossDeviceCopy, Picture};
use super::thumbnails::Thumbnails;
use crate::base::{Location, Name, Problem};
use crate::compile::{Goal, Options};
use crate::document::Wire;
use crate::project::Project;
use crate::render::capture::values::ValueCapture;
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::Pacer;
use crate::render::device::submitter::{Fence, Submitter};
use crate::render::device::targets::{MAX_PICTURE_SIDE, Targets};
use crate::render::interpreter::{Interpreter, Routine};
use crate::render::jobs::Jobs;
use crate::render::scene::frame::{Attachments, Frame, FrameOptions, View};
use crate::render::scene::renderer::SceneRenderer;
use crate::scene::{BakedVolume, Scene};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

/// How long nothing must change before a coarse picture is drawn again in full.
const STILL: Duration = Duration::from_millis(120);

pub struct Viewport {
    renderer: SceneRenderer,
    solo: Option<Wire>,
    pacer: Pacer,
    submitter: Submitter,
    painter: Painter,
    view: Option<View>,
    changed_at: Instant,
    edited_at: Instant,
    is_stale: bool,
    is_prepared: bool,
    failure: Option<Problem>,
    thumbnail_watch: Option<ValueCapture>,
    thumbnails: Option<Thumbnails>,
    thumbnails_drawn: Option<(View, Instant)>,
    thumbnails_fence: Option<Fence>,
    thumbnails_are_late: bool,
    inspector: Inspector,
    /// Searches for the first non-finite value.
    searcher: Inspector,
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
        let mut renderer =
            SceneRenderer::with_jobs(gpu, Jobs::new(Some(wake.clone())), (project, &options(None)), scene, scene_file);
        renderer.interpreter = Some(Interpreter::default());
        Viewport {
            renderer,
            solo: None,
            pacer: Pacer::new(gpu),
            submitter: Submitter::new(gpu, wake),
            painter: Painter::default(),
            view: None,
            changed_at: Instant::now(),
            edited_at: Instant::now(),
            is_stale: true,
            is_prepared: false,
            failure: None,
            thumbnail_watch: None,
            thumbnails: None,
            thumbnails_drawn: None,
            thumbnails_are_late: false,
            thumbnails_fence: None,
            inspector: Inspector::default(),
            searcher: Inspector::default(),
        }
    }

    /// For its scene, its files and what its graphs need.
    pub fn renderer(&self) -> &SceneRenderer {
        &self.renderer
    }

    /// Call after each edit. Graphs in `project.imports` replace their files, for the scene's other graphs too.
    pub fn set_graph(&mut self, project: Project) {
        // Another graph's nodes may have the same ids.
        if project.file != self.renderer.project.file {
            (self.thumbnails, self.inspector, self.searcher) = Default::default();
        }
        // A software adapter draws on the cores that would build the pipeline, and the interpreted frame goes first.
        if self.renderer.gpu().is_software() {
            self.renderer.context.jobs.hold(Duration::from_secs_f64(self.pacer.frame_seconds));
        }
        self.renderer.set_graph(project, &options(self.solo.clone()));
        (self.is_prepared, self.edited_at) = (false, Instant::now());
        self.painter.drawn.iter_mut().for_each(|drawn| drawn.is_current = false);
        self.drop_watches();
    }

    /// Shows one node alone, or the whole graph again.
    pub fn set_solo(&mut self, solo: Option<Wire>) {
        if self.solo != solo {
            self.solo = solo;
            self.set_graph(self.renderer.project.clone());
        }
    }

    pub fn set_scene(&mut self, scene: Arc<Scene>, file: Location) {
        if file != self.renderer.scene_file {
            self.renderer.light_volume = None;
        }
        self.renderer.set_scene(scene, file);
        self.scenery_changed();
    }

    pub fn set_light_volume(&mut self, volume: &BakedVolume) {
        self.renderer.set_light_volume(volume);
        self.scenery_changed();
    }

    /// Reads a changed image, mesh or graph again.
    pub fn forget(&mut self, file: &Location) {
        self.renderer.forget(file);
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
        self.painter.non_finite_pixel.and(self.searcher.readings.as_ref())?.first_non_finite.as_ref()
    }

    /// What is wrong with the scene, its images and its pipelines. The compiler reports the graph's own problems.
    pub fn problems(&self) -> Vec<Problem> {
        let refused = self.renderer.interpreter.as_ref().and_then(Interpreter::problem);
        let refused =
            refused.map(|problem| Problem::warning(format!("previews may be late or missing: {}", problem.message)));
        self.renderer.problems().into_iter().chain(self.failure.clone()).chain(refused).collect()
    }

    /// Whether the picture or a thumbnail changes with time.
    pub fn is_animated(&self) -> bool {
        self.picture_moves() || self.thumbnail_watch.as_ref().is_some_and(|watch| watch.needs().time)
    }

    /// Whether the picture is final: compiled, at full resolution, and with nothing loading.
    pub fn is_settled(&self) -> bool {
        !self.is_stale && self.painter.is_refined && !self.painter.is_busy() && self.renderer.is_loaded()
    }

    /// Whether an interpreter is still being built, for thumbnails or for later edits.
    pub fn is_preparing(&self) -> bool {
        !self.is_prepared || self.renderer.interpreter.as_ref().is_some_and(Interpreter::is_busy)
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
        self.renderer.context.pipelines.built
    }

    /// Draws if anything has changed. `None` until there has been a first picture.
    pub fn draw(&mut self, view: &View) -> Option<&Drawn> {
        let view = View { size: view.size.map(|side| side.clamp(1, MAX_PICTURE_SIDE)), ..*view };
        let in_flight = self.submitter.in_flight(&mut self.pacer);
        let has_moved = self
            .view
            .replace(view)
            .is_none_or(|last| View { time: if self.picture_moves() { last.time } else { view.time }, ..last } != view);
        // Where the interpreter is too slow even for a coarse picture, the pipeline comes sooner.
        self.is_stale |=
            self.renderer.bind_or_interpret(|variant| self.pacer.can_afford(variant, view.size)) || has_moved;
        if !self.renderer.draws().any(|draw| draw.instance.variant.is_interpreted()) {
            self.renderer.context.jobs.hold(Duration::ZERO);
        }
        let gpu = self.renderer.gpu().clone();
        // A software adapter's frames are long, so one that waited behind another would show the past.
        let most_in_flight = if gpu.is_software() { 1 } else { 3 };
        let outcome = gpu.checked(|| {
            if self.is_stale && self.renderer.can_draw() && in_flight < most_in_flight {
                (self.is_stale, self.changed_at) = (false, Instant::now());
                self.painter.paint(&self.renderer, &view, false, &self.pacer, &mut self.submitter);
            } else if !self.is_stale && in_flight == 0 {
                self.refine(&view);
            }
            self.painter.collect();
            if let Some(pixel) = self.painter.non_finite_pixel {
                self.searcher.run(&mut self.renderer, &mut self.submitter, view, pixel, None);
            }
        });
        self.failure = outcome.err().or(self.failure.take().filter(|_| !has_moved));
        self.painter.drawn.as_ref()
    }

    /// A thumbnail for each wire, of at most `size` pixels. Until new ones are ready, the last stay.
    pub fn thumbnails(&mut self, wires: &[Wire], size: [u32; 2]) -> Option<&Thumbnails> {
        let view = self.view.filter(|_| !wires.is_empty() && self.renderer.can_draw())?;
        if self.thumbnail_watch.as_ref().is_none_or(|watch| watch.wires != wires) {
            (self.thumbnail_watch, self.thumbnails_drawn) =
                (Some(ValueCapture::new(&self.renderer, wires, true)), None);
        }
        let watch = self.thumbnail_watch.as_mut()?;
        self.thumbnails_are_late = false;
        if watch.get_ready(&mut self.renderer) {
            let view = View {
                size,
                time: if watch.needs().time || self.renderer.scene.moves() { view.time } else { 0.0 },
                ..view
            };
            let last = self.thumbnails_drawn;
            let is_stale = last.is_none_or(|(last, _)| last != view);
            // While things only move, the viewport comes first.
            let rest = Duration::from_secs_f64(
                self.pacer.frame_seconds * if self.renderer.gpu().is_software() { 10.0 } else { 2.0 },
            );
            self.thumbnails_are_late = is_stale && last.is_some_and(|(_, at)| at.elapsed() < rest);
            // One set at a time, and never ahead of a picture that is waiting for its turn.
            let has_turn = !self.is_stale && self.thumbnails_fence.as_ref().is_none_or(|done| done.get().is_some());
            if is_stale && !self.thumbnails_are_late && has_turn {
                watch.draw_thumbnails(
                    &self.renderer,
                    &view,
                    size,
                    (&self.pacer, &mut self.submitter),
                    &mut self.thumbnails,
                );
                self.thumbnails_drawn = Some((view, Instant::now()));
                self.thumbnails_fence = self.submitter.last_fence();
            }
        }
        self.thumbnails.as_ref()
    }

    /// The wires' values at a pixel of the last view. They take a frame or so to come; until then, the last stay.
    pub fn inspect(&mut self, pixel: [u32; 2], wires: &[Wire]) -> Option<&Readings> {
        self.inspector.run(&mut self.renderer, &mut self.submitter, self.view?, pixel, Some(wires));
        self.inspector.readings.as_ref()
    }

    /// Copies one of its pictures to the device `to`, and gives the latest that has got there. Call it every frame.
    pub fn carry<'a, T>(
        &mut self,
        copy: &'a mut CrossDeviceCopy<T>,
        picture: (&Picture, T),
        to: &Gpu,
    ) -> Option<&'a (Picture, T)> {
        copy.carry(&mut self.submitter, picture, to)
    }

    /// Whether the adapter has work whose end will call `wake`.
    pub fn is_drawing(&self) -> bool {
        self.submitter.busy_since().is_some()
    }

    /// How long it has been waiting for the driver or a file, if it is.
    pub fn waited(&self) -> Option<Duration> {
        let is_behind =
            !self.renderer.is_loaded() && !self.painter.drawn.as_ref().is_some_and(|drawn| drawn.is_current);
        is_behind.then_some(self.edited_at).or(self.submitter.busy_since()).map(|since| since.elapsed())
    }

    /// Waits for all that it has started to draw.
    pub fn finish(&self) {
        while self.is_drawing() {
            self.renderer.gpu().finish();
        }
    }

    /// Waits for the picture last drawn, and reads it back.
    pub fn read_picture(&self) -> Option<image::RgbaImage> {
        self.finish();
        Some(self.painter.drawn.as_ref()?.picture.read(self.renderer.gpu()))
    }

    fn picture_moves(&self) -> bool {
        self.renderer.scene.moves() || self.renderer.needs().time
    }

    fn scenery_changed(&mut self) {
        self.is_stale = true;
        self.drop_watches();
    }

    fn drop_watches(&mut self) {
        self.thumbnail_watch = None;
        self.thumbnails.iter_mut().for_each(|thumbnails| thumbnails.is_current = false);
        self.inspector.outdate();
        self.searcher.outdate();
    }

    /// Uses an idle GPU: first to sharpen the picture, then to get ready for the next edit.
    fn refine(&mut self, view: &View) {
        if self.painter.is_busy() {
            self.painter.go_on(&self.pacer, &mut self.submitter);
        } else if !self.painter.is_refined {
            if self.changed_at.elapsed() >= STILL {
                self.painter.paint(&self.renderer, view, true, &self.pacer, &mut self.submitter);
            }
        } else if !self.is_prepared && self.renderer.is_loaded() {
            self.prepare(view);
        }
    }

    fn prepare(&mut self, view: &View) {
        let SceneRenderer { interpreter: Some(interpreter), context, this, .. } = &mut self.renderer else { return };
        let routine = Routine::picture(&this.program);
        let variant = interpreter.variant(context, &routine).map(Arc::new);
        interpreter.prepare(context, &routine);
        self.is_prepared = variant.is_some() || !interpreter.is_busy();
        // A software driver compiles at the first draw, and that is better spent now than on the user's next wire.
        let Some(variant) = variant.filter(|variant| {
            self.pacer.can_afford(variant, view.size) && !variant.pipeline.was_drawn.load(Ordering::Relaxed)
        }) else {
            return;
        };
        let Ok(instance) = self.renderer.bind_to_own_items(&variant) else { return };
        let targets = Targets::new(self.renderer.gpu(), [2, 2]);
        let mut frame = Frame::new(&self.renderer, &targets, view, FrameOptions::default());
        let depth = (!variant.program.is_screen()).then_some((&targets.depth, Some(0.0)));
        frame.pass(
            Attachments { color: Some((&targets.color, None)), depth },
            &self.renderer.own_draws(&instance),
            None,
        );
        self.submitter.submit(frame.finish().0, None, Vec::new());
    }
}

fn options(solo: Option<Wire>) -> Options {
    Options { goal: solo.map_or(Goal::Output, Goal::Show), live: true, watch: Vec::new() }
}
