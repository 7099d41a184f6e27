//! The editor's view of a scene. No call waits for the driver, a file or the GPU, unless it says so.

use super::atlas::{Caption, Thumbnails};
use super::cross_device::CrossDeviceCopy;
use super::inspector::{Inspector, Wires};
use super::painter::{Drawn, Painter, Quality};
use super::picture::Picture;
use super::preview_values::PreviewValues;
use super::readings::Readings;
use super::thumbnails::{ThumbnailPainter, ThumbnailRequest};
use crate::base::{Location, Name, Problem};
use crate::compile::IterationChoices;
use crate::document::Wire;
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::Pacer;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::MAX_PICTURE_SIDE;
use crate::render::materials::variant::MaterialVariant;
use crate::render::scene::compiled::CompiledScene;
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use crate::scene::BakedVolume;
use crate::scene::{Mesh, Model};
use crate::task::Wake;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long nothing must change before a coarse picture is drawn again in full.
const STILL: Duration = Duration::from_millis(120);
/// How long after the user's last change a picture that moves by itself gives way to preparing the next edit.
const UNTOUCHED: Duration = Duration::from_secs(1);

pub struct Viewport {
    renderer: SceneRenderer,
    pacer: Pacer,
    submitter: Submitter,
    painter: Painter,
    thumbnails: ThumbnailPainter,
    inspector: Inspector,
    /// Searches for the first non-finite value.
    searcher: Inspector,
    light_volume: Option<Arc<BakedVolume>>,
    view: Option<View>,
    /// Counts the changes to what is shown, other than to the view.
    version: u64,
    /// The same for thumbnails and readings, which picking an iteration changes too.
    previews_version: u64,
    /// What that was after the last change that was not just a keyed parameter's, as time goes by.
    edited_version: u64,
    preview_values: PreviewValues,
    /// When a quick picture was last started.
    changed_at: Instant,
    needs_picture: bool,
    /// When the graph, the scene or the camera last changed, unless the next edit has been prepared since.
    unprepared_since: Option<Instant>,
    failure: Option<Problem>,
}

impl Viewport {
    /// `wake` is called from other threads when there is something new: call [`Viewport::draw`] again then.
    pub fn new(gpu: &Gpu, scene: CompiledScene, wake: Wake) -> Viewport {
        Viewport {
            preview_values: PreviewValues::new(&scene),
            renderer: SceneRenderer::with_compiled(gpu, scene, Some(wake.clone())),
            pacer: Pacer::new(gpu),
            submitter: Submitter::new(gpu, wake),
            painter: Painter::default(),
            thumbnails: ThumbnailPainter::default(),
            inspector: Inspector::default(),
            searcher: Inspector::default(),
            light_volume: None,
            view: None,
            version: 0,
            previews_version: 0,
            edited_version: 0,
            changed_at: Instant::now(),
            needs_picture: true,
            unprepared_since: Some(Instant::now()),
            failure: None,
        }
    }

    /// Does nothing if it is the one being shown.
    pub fn set_scene(&mut self, scene: &CompiledScene) {
        let old = &self.renderer.compiled;
        let has_same_values =
            Arc::ptr_eq(&self.preview_values.edited, &scene.values) && Arc::ptr_eq(&old.variations, &scene.variations);
        if old.has_same_structure(scene) && has_same_values {
            return;
        }
        // Another graph's nodes may have the same ids.
        if old.this.project.file != scene.this.project.file {
            self.thumbnails = ThumbnailPainter::default();
            self.inspector = Inspector::default();
            self.searcher = Inspector::default();
        }
        // A new graph asks for a picture once it has something to draw with.
        self.needs_picture |= !Arc::ptr_eq(&old.scene, &scene.scene);
        if !old.has_same_structure(scene) {
            self.unprepared_since = Some(Instant::now());
        }
        self.preview_values.edited = scene.values.clone();
        self.renderer.set_compiled(self.preview_values.added_to(scene, self.thumbnails.thumbnails.as_ref()));
        self.outdate();
    }

    /// Which iteration of each loop the previews show. Does nothing if they are the same.
    pub fn pick_iterations(&mut self, choices: &IterationChoices) {
        if self.preview_values.iterations == *choices {
            return;
        }
        self.preview_values.iterations = choices.clone();
        let scene = self.preview_values.added_to(&self.renderer.compiled, self.thumbnails.thumbnails.as_ref());
        if self.renderer.program().is_preview {
            self.renderer.set_compiled(scene);
            self.outdate();
        } else {
            // The graph's own picture reads none of them, and need not be drawn again.
            self.renderer.compiled = scene;
            self.outdate_previews();
        }
    }

    /// Which of the pixel's layers [`Viewport::inspect`] reads, in place of the strongest.
    pub fn pick_layer(&mut self, layer: Option<usize>) {
        self.inspector.pick_layer(layer);
    }

    /// Of the node that is shown alone, once [`Viewport::thumbnails`] has measured it.
    pub fn shown_caption(&self) -> Option<&Caption> {
        self.thumbnails.thumbnails.as_ref()?.captions.get(&self.renderer.program().previews.shown.as_ref()?.wire)
    }

    /// Does nothing if it is the one in use.
    pub fn set_light_volume(&mut self, volume: Option<&Arc<BakedVolume>>) {
        if volume.map(Arc::as_ptr) == self.light_volume.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.light_volume = volume.cloned();
        match volume {
            Some(volume) => self.renderer.set_light_volume(volume),
            None => self.renderer.light_volume = None,
        }
        self.needs_picture = true;
        self.outdate();
    }

    /// Reads a changed image or model again.
    pub fn forget(&mut self, file: &Location) {
        if self.renderer.forget(file) {
            self.needs_picture = true;
            self.outdate();
        }
    }

    /// Grows with every change to the scene, its graphs, their values and their files.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The one last drawn.
    pub fn view(&self) -> Option<View> {
        self.view
    }

    /// Grows with [`Viewport::version`], and when an iteration is picked.
    pub fn previews_version(&self) -> u64 {
        self.previews_version
    }

    pub fn model(&self, object: usize, mesh: &Mesh) -> Option<&Arc<Model>> {
        self.renderer.model(object, mesh)
    }

    /// Stripes infinite and NaN pixels, and looks for the node that made one.
    pub fn mark_non_finite(&mut self, on: bool) {
        self.needs_picture |= self.painter.marks_non_finite != on;
        self.painter.marks_non_finite = on;
    }

    /// Measures [`Viewport::gpu_time`], which splits the frame's passes.
    pub fn time_graph(&mut self, on: bool) {
        self.needs_picture |= on && !self.painter.is_timed;
        self.painter.is_timed = on;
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
        let refused = self.renderer.interpreter.problem();
        let refused = refused
            .map(|problem| Problem::warning(format!("edits and previews wait for the driver: {}", problem.message)));
        self.renderer.problems().into_iter().chain(self.failure.clone()).chain(refused).collect()
    }

    /// Whether the picture or a thumbnail changes with time.
    #[cfg(feature = "internals")]
    pub fn is_animated(&self) -> bool {
        self.picture_moves() || self.thumbnails.reads_time()
    }

    /// Whether the picture is final: compiled, at full resolution, and with nothing loading.
    pub fn is_settled(&self) -> bool {
        let is_current = self.painter.drawn.as_ref().is_some_and(|drawn| drawn.is_current);
        is_current
            && !self.needs_picture
            && self.painter.is_refined
            && !self.painter.is_busy()
            && self.renderer.is_loaded()
    }

    /// Whether the thumbnails that were last asked for will get no better.
    pub fn thumbnails_are_settled(&self) -> bool {
        !self.thumbnails.is_unfinished
    }

    #[cfg(feature = "editor")]
    pub fn thumbnails_are_too_costly(&self) -> bool {
        self.thumbnails.is_too_costly
    }

    /// Whether an interpreter is still being built, for thumbnails or for later edits.
    #[cfg(feature = "internals")]
    pub fn is_preparing(&self) -> bool {
        self.unprepared_since.is_some() || self.renderer.interpreter.is_busy()
    }

    /// When to call [`Viewport::draw`] again even if nothing wakes it. Ask after the frame's other calls.
    pub fn again_in(&self) -> Option<Duration> {
        let waits_to_refine =
            !self.painter.is_refined && !self.is_drawing() && !self.painter.is_busy() && !self.needs_picture;
        let waits_to_prepare =
            self.unprepared_since.is_some() && self.is_settled() && !self.renderer.interpreter.is_busy();
        // Work that is under way wakes the window when it ends.
        let is_waiting = self.is_drawing() || self.renderer.interpreter.is_busy() || !self.renderer.is_loaded();
        (waits_to_refine || waits_to_prepare || self.thumbnails.is_unfinished && !is_waiting)
            .then(|| STILL.saturating_sub(self.changed_at.elapsed()).max(STILL / 4))
    }

    /// How many times a G-buffer or a shadow map has been drawn.
    #[cfg(feature = "internals")]
    pub fn reusable_passes_drawn(&self) -> usize {
        self.renderer.reusable_passes_drawn()
    }

    /// Acts from now on as if no graph's own pipeline were ever ready.
    #[cfg(feature = "internals")]
    pub fn interpret_only(&mut self) {
        self.renderer.interprets_only = true;
    }

    /// Has the driver refuse every interpreter from now on.
    #[cfg(feature = "internals")]
    pub fn break_interpreter(&mut self) {
        self.renderer.interpreter = crate::render::interpreter::Interpreter::invalid();
    }

    /// How many pipelines have been started so far.
    #[cfg(feature = "internals")]
    pub fn pipelines_built(&self) -> usize {
        self.renderer.context.pipelines.built
    }

    /// Draws if anything has changed. `None` until there has been a first picture.
    pub fn draw(&mut self, view: &View) -> Option<&Drawn> {
        let view = View { size: view.size.map(|side| side.clamp(1, MAX_PICTURE_SIDE)), ..*view };
        let in_flight = self.submitter.in_flight(&mut self.pacer);
        let last = self.view.replace(view);
        let has_new_camera = last.is_none_or(|last| (last.camera, last.size) != (view.camera, view.size));
        let has_moved = has_new_camera || last.is_some_and(|last| last.time != view.time) && self.picture_moves();
        if has_new_camera {
            self.unprepared_since = Some(Instant::now());
        }
        if self.renderer.set_time(view.time) {
            let edited_version = self.edited_version;
            self.outdate();
            self.edited_version = edited_version;
        }
        // Where the interpreter is too slow even for a coarse picture, the pipeline comes sooner.
        let is_quick =
            |variant: &Arc<MaterialVariant>| self.pacer.can_afford(MaterialVariant::work_of([variant]), view.size);
        let has_new_material = self.renderer.bind_or_interpret(is_quick);
        let has_caught_up =
            self.painter.drawn.as_ref().is_some_and(|drawn| !drawn.is_current) && self.renderer.is_current();
        self.needs_picture |= has_moved || has_new_material || has_caught_up;
        let is_interpreted = self.renderer.draws().any(|draw| draw.instance.variant.is_interpreted());
        let gpu = self.renderer.gpu().clone();
        // A software adapter's frames are long, so one that waited behind another would show the past.
        let most_in_flight = if gpu.is_software() { 1 } else { 3 };
        let outcome = gpu.checked(|| {
            let is_untouched = self.unprepared_since.is_some_and(|since| since.elapsed() >= UNTOUCHED);
            if is_untouched && has_moved && in_flight == 0 && self.renderer.is_loaded() {
                self.prepare(&view);
            }
            if self.needs_picture && self.renderer.can_draw() && in_flight < most_in_flight {
                self.needs_picture = false;
                self.changed_at = Instant::now();
                let quality = match self.painter.drawn.as_ref().filter(|drawn| drawn.is_current) {
                    None => Quality::Edited,
                    // The edit is on show already, so a coarse picture would only hold up the sharp one.
                    Some(drawn) if drawn.interpreted && !is_interpreted && !has_moved => Quality::Final,
                    Some(_) => Quality::Quick,
                };
                self.painter.paint(&self.renderer, &view, quality, &self.pacer, &mut self.submitter);
            } else if !self.needs_picture && in_flight == 0 {
                self.refine(&view);
            }
            self.painter.collect();
            if let Some(pixel) = self.painter.non_finite_pixel {
                self.searcher.run(&mut self.renderer, &mut self.submitter, view, pixel, Wires::All);
            }
        });
        self.failure = outcome.err().or(self.failure.take().filter(|_| !has_moved));
        self.painter.drawn.as_ref()
    }

    /// A thumbnail for each wire, of at most `size` pixels. Until new ones are ready, the last stay.
    ///
    /// A node that is shown alone always gets one, since it is shown over that thumbnail's range.
    pub fn thumbnails(&mut self, wires: &[Wire], size: [u32; 2]) -> Option<&Thumbnails> {
        let shown = self.renderer.program().previews.shown.as_ref().map(|shown| shown.wire.clone());
        let wires: Vec<Wire> = shown.into_iter().filter(|shown| !wires.contains(shown)).chain(wires.to_vec()).collect();
        self.thumbnails.is_unfinished = !wires.is_empty();
        let view = self.view.filter(|_| !wires.is_empty())?;
        if self.renderer.can_draw() {
            let request = ThumbnailRequest {
                wires: &wires,
                view: View { size, ..view },
                iterations: &self.preview_values.iterations,
                version: self.previews_version,
                edited_version: self.edited_version,
                picture_is_due: self.needs_picture,
                is_idle: self.is_settled() && !self.is_drawing() && self.changed_at.elapsed() >= STILL,
            };
            let range = self.shown_caption().map(|caption| caption.range);
            self.thumbnails.update(&mut self.renderer, request, &self.pacer, &mut self.submitter);
            if self.shown_caption().map(|caption| caption.range) != range {
                let scene = self.preview_values.added_to(&self.renderer.compiled, self.thumbnails.thumbnails.as_ref());
                self.renderer.set_compiled(scene);
                self.needs_picture = true;
            }
        }
        self.thumbnails.thumbnails.as_ref()
    }

    /// The wires' values at a pixel of the last view. They take a frame or so to come; until then, the last stay.
    pub fn inspect(&mut self, pixel: [u32; 2], wires: &[Wire]) -> Option<&Readings> {
        self.inspector.run(&mut self.renderer, &mut self.submitter, self.view?, pixel, Wires::These(wires));
        self.inspector.readings.as_ref()
    }

    /// Whether what [`Viewport::inspect`] last gave was of the graph and scene as last set.
    pub fn readings_are_current(&self) -> bool {
        self.inspector.is_current()
    }

    /// Copies one of its pictures to the device `to`, and gives the latest that has got there. Call it every frame.
    pub fn copy_to<'a, T>(
        &mut self,
        to: &Gpu,
        copy: &'a mut CrossDeviceCopy<T>,
        picture: &Picture,
        about: T,
    ) -> Option<&'a (Picture, T)> {
        copy.update(&mut self.submitter, picture, about, to)
    }

    /// Whether the adapter has work whose end will call `wake`.
    pub fn is_drawing(&self) -> bool {
        self.submitter.busy_since().is_some()
    }

    /// For how long the queue has been busy, if the first draw of a graph that is no longer shown is in it.
    /// A software driver compiles there, and cannot be stopped.
    pub fn held_up_for(&self) -> Option<Duration> {
        let is_unwanted = || self.renderer.context.pipelines.has_unwanted_first_draw(self.submitter.drawn_until());
        self.submitter.busy_since().filter(|_| is_unwanted()).map(|since| since.elapsed())
    }

    /// Acts as if the driver were still compiling what has been drawn, until the result is dropped.
    #[cfg(feature = "internals")]
    pub fn stall(&mut self) -> impl Sized + use<> {
        self.submitter.stall()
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
        self.renderer.scene().moves() || self.renderer.compiled.requirements().time
    }

    fn outdate(&mut self) {
        self.version += 1;
        if let Some(drawn) = &mut self.painter.drawn {
            drawn.is_current = false;
        }
        self.outdate_previews();
    }

    fn outdate_previews(&mut self) {
        self.previews_version += 1;
        self.edited_version = self.previews_version;
        self.thumbnails.outdate();
        self.inspector.outdate();
        self.searcher.outdate();
    }

    /// Uses an idle GPU: first to sharpen the picture, then to get ready for the next edit.
    fn refine(&mut self, view: &View) {
        if self.painter.is_busy() {
            self.painter.go_on(&self.pacer, &mut self.submitter);
        } else if !self.painter.is_refined {
            if self.changed_at.elapsed() >= STILL && self.renderer.can_draw() {
                self.painter.paint(&self.renderer, view, Quality::Final, &self.pacer, &mut self.submitter);
            }
        } else if self.unprepared_since.is_some() && self.renderer.is_loaded() {
            self.prepare(view);
        }
    }

    fn prepare(&mut self, view: &View) {
        let SceneRenderer { interpreter, context, compiled, .. } = &mut self.renderer;
        let variant = compiled.this.plan.as_ref().and_then(|plan| interpreter.variant(context, plan)).map(Arc::new);
        self.unprepared_since.take_if(|_| variant.is_some() || !interpreter.is_busy());
        // One that is not deferred has nothing to leave the next edit but its pipelines.
        let is_worth_drawing = |variant: &Arc<MaterialVariant>| {
            self.pacer.can_afford(MaterialVariant::work_of([variant]), view.size)
                && (variant.prepass.is_some() || !variant.pipeline.is_warm())
        };
        let Some(variant) = variant.filter(is_worth_drawing) else { return };
        let Ok(own) = self.renderer.bind_own_items(&variant) else { return };
        self.painter.prepare(&self.renderer, view, &self.renderer.own_draws(&own), &self.pacer, &mut self.submitter);
    }
}
