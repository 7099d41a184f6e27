//! The editor's view of a scene. No call waits for the driver, a file or the GPU, unless it says so.

use super::cross_device::CrossDeviceCopy;
use super::inspector::Wires;
use super::painter::{Drawn, Painter, Quality};
use super::picture::Picture;
use super::previews::Previews;
use crate::base::{Location, Problem};
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::Pacer;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::MAX_PICTURE_SIDE;
use crate::render::materials::variant::MaterialVariant;
use crate::render::scene::compiled::CompiledScene;
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use crate::scene::{BakedVolume, Mesh, Model};
use crate::task::Wake;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long nothing must change before a coarse picture is drawn again in full.
const STILL: Duration = Duration::from_millis(120);
/// How long after the user's last change a picture that moves by itself gives way to preparing the next edit.
const UNTOUCHED: Duration = Duration::from_secs(1);

pub struct Viewport {
    pub(super) renderer: SceneRenderer,
    pub(super) pacer: Pacer,
    pub(super) submitter: Submitter,
    pub(super) painter: Painter,
    pub(super) previews: Previews,
    light_volume: Option<Arc<BakedVolume>>,
    view: Option<View>,
    /// Counts the changes to what is shown, other than to the view.
    version: u64,
    /// The renderer's, when a picture was last asked for.
    digest: u64,
    /// When a quick picture was last started.
    changed_at: Instant,
    pub(super) needs_picture: bool,
    /// When the graph, the scene or the camera last changed, unless the next edit has been prepared since.
    pub(super) unprepared_since: Option<Instant>,
    failure: Option<Problem>,
}

impl Viewport {
    /// `wake` is called from other threads when there is something new: call [`Viewport::draw`] again then.
    pub fn new(gpu: &Gpu, scene: CompiledScene, wake: Wake) -> Viewport {
        Viewport {
            previews: Previews::new(&scene),
            renderer: SceneRenderer::with_compiled(gpu, scene, Some(wake.clone())),
            pacer: Pacer::new(gpu),
            submitter: Submitter::new(gpu, wake),
            painter: Painter::default(),
            light_volume: None,
            view: None,
            version: 0,
            digest: 0,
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
            Arc::ptr_eq(&self.previews.edited_values, &scene.values) && Arc::ptr_eq(&old.variations, &scene.variations);
        if old.has_same_structure(scene) && has_same_values {
            return;
        }
        // Another graph's nodes may have the same ids.
        if old.this.project.file != scene.this.project.file {
            self.previews.clear();
        }
        // A new graph asks for a picture once it has something to draw with.
        self.needs_picture |= !Arc::ptr_eq(&old.scene, &scene.scene);
        if !old.has_same_structure(scene) {
            self.unprepared_since = Some(Instant::now());
        }
        self.previews.edited_values = scene.values.clone();
        self.renderer.set_compiled(self.previews.added_to(scene));
        self.outdate();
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

    /// What is wrong with the scene, its images and its pipelines. The compiler reports the graph's own problems.
    pub fn problems(&self) -> Vec<Problem> {
        let refused = self.renderer.interpreter.problem();
        let refused = refused
            .map(|problem| Problem::warning(format!("edits and previews wait for the driver: {}", problem.message)));
        self.renderer.problems().into_iter().chain(self.failure.clone()).chain(refused).collect()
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

    /// When to call [`Viewport::draw`] again even if nothing wakes it. Ask after the frame's other calls.
    pub fn again_in(&self) -> Option<Duration> {
        // Work that is under way wakes the window when it ends.
        let is_building = self.renderer.interpreter.is_busy();
        let waits_to_refine =
            !self.painter.is_refined && !self.painter.is_busy() && !self.needs_picture && self.renderer.can_draw();
        let waits_to_prepare = self.unprepared_since.is_some() && self.is_settled() && !is_building;
        let thumbnails = &self.previews.painter;
        let waits_for_thumbnails = thumbnails.is_unfinished && !thumbnails.is_loading && self.renderer.is_loaded();
        (!self.is_drawing() && (waits_to_refine || waits_to_prepare || waits_for_thumbnails))
            .then(|| STILL.saturating_sub(self.changed_at.elapsed()).max(STILL / 4))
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
            let edited_version = self.previews.edited_version;
            self.outdate();
            self.previews.edited_version = edited_version;
        }
        // Where the interpreter is too slow even for a coarse picture, the pipeline comes sooner.
        let is_quick =
            |variant: &Arc<MaterialVariant>| self.pacer.can_afford(MaterialVariant::work_of([variant]), view.size);
        let has_new_material = self.renderer.bind_or_interpret(is_quick);
        let has_caught_up =
            self.painter.drawn.as_ref().is_some_and(|drawn| !drawn.is_current) && self.renderer.is_current();
        self.needs_picture |= has_moved;
        if has_new_material || has_caught_up {
            self.ask_for_picture_if_changed();
        }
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
                self.previews.searcher.run(&mut self.renderer, &mut self.submitter, view, pixel, Wires::All);
            }
        });
        self.failure = outcome.err().or(self.failure.take().filter(|_| !has_moved));
        self.painter.drawn.as_ref()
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

    /// Whether the picture is final, and nothing has changed for a while.
    pub(super) fn is_idle(&self) -> bool {
        self.is_settled() && !self.is_drawing() && self.changed_at.elapsed() >= STILL
    }

    pub(super) fn picture_moves(&self) -> bool {
        self.renderer.scene().moves() || self.renderer.compiled.requirements().time
    }

    pub(super) fn outdate(&mut self) {
        self.version += 1;
        if let Some(drawn) = &mut self.painter.drawn {
            drawn.is_current = false;
        }
        self.previews.outdate();
    }

    /// An edit to what does not reach the output leaves the picture as sharp as it is.
    fn ask_for_picture_if_changed(&mut self) {
        let digest = self.renderer.digest();
        self.needs_picture |= std::mem::replace(&mut self.digest, digest) != digest;
        if !self.needs_picture && self.renderer.is_current() {
            self.painter.keep_as_current();
        }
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
