//! Draws the viewport's picture: coarsely while things move, and in full, a piece at a time, once they are still.

use super::comparison;
use super::picture::Picture;
use crate::render::device::bands::Bands;
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::{Estimate, Pacer, Work};
use crate::render::device::readback::Readback;
use crate::render::device::submitter::{Submitter, Took};
use crate::render::device::targets::{DISPLAY, Target, Targets};
use crate::render::device::timer::Timer;
use crate::render::materials::variant::MaterialVariant;
use crate::render::scene::draw_item::Draw;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use crate::scene::SHADOW_SIDE;
use std::time::Duration;

/// The resolutions to choose from, in sixteenths of the viewport's.
const SCALES: [u32; 9] = [32, 16, 12, 8, 6, 4, 3, 2, 1];
/// Even in pieces, a picture that would take more seconds is drawn at a lower resolution.
const LONGEST_PICTURE: f64 = 20.0;
/// How many frames' time one piece of a finished picture may take.
const PIECE_FRAMES: f64 = 3.0;
/// Where anti-aliasing takes no longer than this, edges stay smooth while a value is dragged.
const UNNOTICED_SECONDS: f64 = 0.002;
const KEPT_TARGETS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// As sharp as a frame has time for, and submitted at once.
    Quick,
    /// The same for the first picture of an edit, which does not wait for anti-aliasing.
    Edited,
    /// In full, a piece at a time.
    Final,
}

/// The picture to show.
pub struct Drawn {
    pub picture: Picture,
    /// The share of the viewport's resolution that it was drawn at.
    pub scale: f32,
    /// Whether the graph was interpreted, since its pipeline was not ready.
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    pub interpreted: bool,
    /// Whether it shows the graph as last set, rather than the last one that could be drawn.
    pub is_current: bool,
}

/// A picture that is not all submitted yet.
struct Pending {
    bands: Bands,
    /// The time of its last piece.
    took: Took,
    scale: u32,
    non_finite: Option<Readback>,
}

/// What one piece of a finished picture may take. An edit waits behind it, which anti-aliasing is not worth.
fn piece_seconds(pacer: &Pacer, scale: u32) -> f64 {
    pacer.frame_seconds * if scale > 16 { 0.5 } else { PIECE_FRAMES }
}

/// What an interpreted picture may take. The compiled one follows soon, so it is better early than sharp.
fn interpreted_seconds(pacer: &Pacer, scale: u32) -> f64 {
    match scale {
        17.. => 0.0,
        ..=3 => pacer.coarse_frame_seconds(),
        _ => pacer.frame_seconds / 4.0,
    }
}

fn size_at(view: &View, scale: u32) -> [u32; 2] {
    view.size.map(|side| (side * scale).div_ceil(16))
}

/// On a software adapter, a clipped graph's full shadow map takes longer than all the rest of a passing picture.
fn passing_shadow_side(gpu: &Gpu, targets: &Targets) -> u32 {
    if gpu.is_software() { 2 * targets.size()[1] } else { SHADOW_SIDE }
}

#[derive(Default)]
pub(crate) struct Painter {
    pub drawn: Option<Drawn>,
    /// Whether the last picture recorded is as good as it will get.
    pub is_refined: bool,
    pub is_timed: bool,
    pub gpu_time: Option<Duration>,
    pub marks_non_finite: bool,
    pub non_finite_pixel: Option<[u32; 2]>,
    /// That of the last interpreted picture, whose G-buffer the next can use.
    interpreted_scale: Option<u32>,
    /// The most recently used come last.
    targets: Vec<Targets>,
    pending: Option<Pending>,
    /// The last whole picture's, until their results have come back.
    timer: Option<Timer>,
    non_finite: Option<Readback>,
}

impl Painter {
    /// Whether a picture is partly submitted.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn paint(
        &mut self,
        renderer: &SceneRenderer,
        view: &View,
        quality: Quality,
        pacer: &Pacer,
        submitter: &mut Submitter,
    ) {
        let is_final = quality == Quality::Final;
        let gpu = renderer.gpu();
        let work = renderer.work(view);
        let best = 16 * renderer.supersampling(view.size);
        let is_interpreted = renderer.draws().any(|draw| draw.instance.variant.is_interpreted());
        // The first draw's time includes a software driver's compiling, so timing waits for another.
        let is_warm = renderer.draws().all(|draw| draw.instance.variant.pipeline.is_warm());
        let budget = |scale: u32| match scale {
            _ if is_final => LONGEST_PICTURE,
            _ if is_interpreted => interpreted_seconds(pacer, scale),
            17.. if !is_warm => 0.0,
            17.. if quality == Quality::Edited => UNNOTICED_SECONDS,
            ..=4 => pacer.coarse_frame_seconds(),
            _ => pacer.frame_seconds,
        };
        let last_scale = self.drawn.as_ref().map_or(0.0, |drawn| drawn.scale);
        // A coarse picture is made sharp before it is made smooth, which takes four times as long.
        let sharpens_first = is_final && best > 16 && last_scale < 1.0;
        let largest = if sharpens_first { 16 } else { best };
        let seconds = |scale: u32| pacer.seconds(work.over(size_at(view, scale)));
        let kept = self.interpreted_scale.filter(|scale| is_interpreted && seconds(*scale) <= 2.0 * budget(*scale));
        let fits = |scale: &u32| *scale <= largest && seconds(*scale) <= budget(*scale);
        let scale = kept.or(SCALES.into_iter().find(fits)).unwrap_or(1);
        if is_interpreted {
            self.interpreted_scale = Some(scale);
        }
        let work = work.over(size_at(view, scale));
        let is_best = scale == best || is_final && !(sharpens_first && scale == largest);
        self.is_refined = is_interpreted || is_best && (is_warm || !self.is_timed);

        let targets = self.take_targets(gpu, size_at(view, scale));
        let picture = Picture::reusing(self.drawn.take().map(|drawn| drawn.picture), gpu, view.size);
        let drawn =
            Drawn { picture, scale: last_scale, interpreted: is_interpreted, is_current: renderer.is_current() };

        let mut options = FrameOptions { is_banded: true, ..FrameOptions::default() };
        if is_interpreted || !is_best {
            options.shadow_side = passing_shadow_side(gpu, &targets);
        }
        let mut frame = Frame::new(renderer, &targets, view, options);
        frame.timer = (self.is_timed && !is_interpreted && is_warm).then(|| Timer::new(gpu)).flatten();
        comparison::picture(&mut frame, &drawn.picture.target);
        let non_finite = self.marks_non_finite.then(|| {
            let found =
                gpu.empty_buffer("non-finite pixel", 16, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
            let readback = Readback::new(gpu, 16);
            renderer.post.mark_non_finite(&mut frame.encoder, &targets.color, &drawn.picture.target, &found);
            frame.encoder.copy_buffer_to_buffer(&found, 0, &readback.buffer, 0, 16);
            readback
        });
        self.pending = Some(Pending { bands: frame.bands(), took: Took::default(), scale, non_finite });
        self.targets.push(targets);
        self.drawn = Some(drawn);

        let estimate = is_warm.then_some(Estimate { work, budget_seconds: budget(scale) });
        if is_final {
            return self.submit(pacer, piece_seconds(pacer, scale), submitter, estimate);
        }
        // The next change would drop a picture that was still pending, so there is no waiting between its bands.
        self.submit(pacer, pacer.safe_seconds(), submitter, estimate);
        while self.is_busy() {
            self.submit(pacer, pacer.safe_seconds(), submitter, None);
        }
    }

    /// Draws one pixel with the interpreted materials of `own`. That leaves the next edit a G-buffer, a shadow map and
    /// pipelines that a software driver has finished compiling.
    pub fn prepare(
        &mut self,
        renderer: &SceneRenderer,
        view: &View,
        own: &[Draw],
        pacer: &Pacer,
        submitter: &mut Submitter,
    ) {
        let gpu = renderer.gpu();
        let interpreted = MaterialVariant::work_of(own.iter().map(|draw| &draw.instance.variant)).interpreted;
        let work = Work { interpreted, ..renderer.work(view) };
        let fits = |scale: &u32| pacer.seconds(work.over(size_at(view, *scale))) <= interpreted_seconds(pacer, *scale);
        let scale = SCALES.into_iter().find(fits).unwrap_or(1);
        self.interpreted_scale = Some(scale);
        let targets = self.take_targets(gpu, size_at(view, scale));
        let shadow_side = passing_shadow_side(gpu, &targets);
        let options = FrameOptions { scissor: Some([0, 0, 1, 1]), shadow_side, ..FrameOptions::default() };
        let mut frame = Frame::new(renderer, &targets, view, options);
        frame.substitute(own);
        frame.picture(&Target::new(gpu, "unseen picture", [1, 1], DISPLAY));
        submitter.submit(vec![frame.finish()], None, Vec::new());
        self.targets.push(targets);
    }

    /// For when what has changed since the last picture would not show in it.
    pub fn keep_as_current(&mut self) {
        if let Some(drawn) = self.drawn.as_mut().filter(|drawn| !drawn.is_current) {
            drawn.is_current = true;
            // A copy of the picture is labelled when it is made. One that is pending has yet to be counted.
            if self.pending.is_none() {
                drawn.picture.count_drawing();
            }
        }
    }

    /// Leaves room to put them back.
    fn take_targets(&mut self, gpu: &Gpu, size: [u32; 2]) -> Targets {
        let known = self.targets.iter().position(|targets| targets.size() == size).map(|at| self.targets.remove(at));
        self.targets.drain(..self.targets.len().saturating_sub(KEPT_TARGETS - 1));
        known.unwrap_or_else(|| Targets::new(gpu, size))
    }

    /// Submits more of the pending picture, as much as the time of the last piece allows.
    pub fn go_on(&mut self, pacer: &Pacer, submitter: &mut Submitter) {
        let Some(pending) = &mut self.pending else { return };
        if let Some(took) = pending.took.get() {
            pending.bands.learn(*took);
        }
        let seconds = piece_seconds(pacer, pending.scale);
        self.submit(pacer, seconds, submitter, None);
    }

    /// `estimate` is that of all that is pending.
    fn submit(&mut self, pacer: &Pacer, seconds: f64, submitter: &mut Submitter, estimate: Option<Estimate>) {
        let Some(pending) = &mut self.pending else { return };
        let commands = pending.bands.next(submitter.gpu(), pacer, seconds);
        if !pending.bands.is_empty() {
            pending.took = submitter.submit_timed(commands);
            return;
        }
        let Some(Pending { bands: Bands { timer, .. }, scale, non_finite, .. }) = self.pending.take() else { return };
        let readbacks = timer.iter().map(|timer| &timer.readback).chain(&non_finite);
        submitter.submit(commands, estimate, readbacks.cloned().collect());
        if let Some(drawn) = &mut self.drawn {
            drawn.scale = scale as f32 / 16.0;
            drawn.picture.count_drawing();
            self.timer = timer.or(self.timer.take());
            self.non_finite = non_finite;
        }
    }

    /// Takes in what has come back from the GPU.
    pub fn collect(&mut self) {
        let Some(drawn) = &self.drawn else { return };
        if let Some(time) = self.timer.as_ref().and_then(Timer::total) {
            self.gpu_time = Some(time.div_f32((drawn.scale * drawn.scale).max(1e-3)));
            self.timer = None;
        }
        let read = |readback: &Readback| readback.read(bytemuck::pod_read_unaligned::<[f32; 4]>);
        if let Some([x, y, _, found]) = self.non_finite.as_ref().and_then(read) {
            self.non_finite_pixel = (found != 0.0).then_some([x as u32, y as u32]);
            self.non_finite = None;
        }
        let [width, height] = drawn.picture.target.size();
        self.non_finite_pixel =
            self.non_finite_pixel.filter(|[x, y]| self.marks_non_finite && *x < width && *y < height);
    }
}
