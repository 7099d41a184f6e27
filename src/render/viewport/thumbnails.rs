//! A small picture of each node's value: coarse while things change, and sharp once they are still.

use super::atlas::{StoredValues, Thumbnails, work_of};
use crate::compile::IterationChoices;
use crate::document::Wire;
use crate::render::capture::values::{CaptureKind, Readiness, ValueCapture};
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::{Estimate, Pacer};
use crate::render::device::submitter::{Fence, Submitter};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use std::time::{Duration, Instant};

/// The sizes to choose from, in eighths of the one asked for.
const EIGHTHS: [u32; 5] = [8, 6, 4, 2, 1];

/// What thumbnails are wanted, and whether this is a good time for them.
pub struct ThumbnailRequest<'a> {
    pub wires: &'a [Wire],
    /// Its size is that of one thumbnail.
    pub view: View,
    pub iterations: &'a IterationChoices,
    /// The viewport's `previews_version`.
    pub version: u64,
    /// Since this version, only the time and the camera have changed.
    pub edited_version: u64,
    /// The viewport's picture is waiting for its turn, and comes first.
    pub picture_is_due: bool,
    /// The viewport's picture is final, and nothing has changed for a while.
    pub is_idle: bool,
}

struct LastDrawing {
    view: View,
    size: [u32; 2],
    /// Whether the drawing before it had another view.
    has_moved: bool,
    at: Instant,
    fence: Fence,
}

#[derive(Default)]
pub struct ThumbnailPainter {
    pub thumbnails: Option<Thumbnails>,
    /// Whether there is more to draw, later.
    pub is_unfinished: bool,
    /// Whether a pipeline, an image or a mesh is on its way.
    pub is_loading: bool,
    /// Whether there are none because the graph takes too many steps, or too long.
    pub is_too_costly: bool,
    capture: Option<ValueCapture>,
    /// Whether `capture` has been drawn since anything changed.
    is_drawn: bool,
    last: Option<LastDrawing>,
    /// The last drawing's, until they are laid out.
    stored: Option<StoredValues>,
}

impl ThumbnailPainter {
    /// Call when the graph, a value, the scene or an image has changed.
    pub fn outdate(&mut self) {
        self.is_drawn = false;
        if let Some(capture) = &mut self.capture {
            capture.unbind();
        }
        if let Some(thumbnails) = &mut self.thumbnails {
            thumbnails.is_current = false;
        }
    }

    #[cfg(feature = "internals")]
    pub fn reads_time(&self) -> bool {
        self.capture.as_ref().is_some_and(|capture| capture.requirements().time)
    }

    pub fn update(
        &mut self,
        renderer: &mut SceneRenderer,
        request: ThumbnailRequest,
        pacer: &Pacer,
        submitter: &mut Submitter,
    ) {
        self.lay_out(renderer, &request, submitter);
        let is_for_others = |capture: &mut ValueCapture| {
            capture.wires != request.wires || !std::sync::Arc::ptr_eq(&capture.program, renderer.program())
        };
        if self.capture.take_if(is_for_others).is_some() {
            self.is_drawn = false;
        }
        let new = || ValueCapture::new(renderer.program(), request.wires, CaptureKind::Thumbnails);
        let capture = self.capture.get_or_insert_with(new);
        let readiness = capture.get_ready(renderer);
        self.is_too_costly = readiness == Readiness::Impossible;
        self.is_loading = readiness == Readiness::Waiting;
        self.is_unfinished = !self.is_too_costly;
        match readiness {
            Readiness::Ready if self.stored.is_none() => {}
            Readiness::Ready | Readiness::Waiting => return,
            Readiness::Impossible => {
                self.stored = None;
                return self.thumbnails = None;
            }
        }

        let moves = capture.requirements().time || renderer.scene().moves();
        let view = View { time: if moves { request.view.time } else { 0.0 }, ..request.view };
        let work = work_of(capture, renderer, &view);
        let within = |seconds: f64, eighths: &[u32]| {
            let sizes = eighths.iter().map(|eighths| view.size.map(|side| (side * eighths / 8).max(1)));
            sizes.into_iter().find(|size| pacer.seconds(work.over(*size)) <= seconds)
        };
        let Some(best_size) = within(pacer.idle_seconds(), &EIGHTHS) else {
            self.is_unfinished = false;
            self.is_too_costly = true;
            return self.thumbnails = None;
        };
        let quick_size = within(pacer.frame_seconds * 2.0, &EIGHTHS).or(within(pacer.idle_seconds(), &[1]));
        let shown = self.thumbnails.as_ref().filter(|_| self.is_drawn).zip(self.last.as_ref());
        let size = match shown {
            Some((shown, last)) if last.view == view && last.size[0] >= best_size[0] && !shown.holds_ranges => {
                return self.is_unfinished = false;
            }
            Some((_, last)) if last.view == view => request.is_idle.then_some(best_size),
            // While things only move, the viewport comes first.
            Some((_, last)) if last.view.size == view.size && last.at.elapsed() < rest(renderer.gpu(), pacer) => None,
            _ => quick_size,
        };
        // One set at a time.
        let has_turn = !request.picture_is_due && self.last.as_ref().is_none_or(|last| last.fence.get().is_some());
        if let Some(size) = size.filter(|_| has_turn) {
            let was_warm = capture.is_warm();
            let (stored, commands) =
                StoredValues::record(capture, renderer, &View { size, ..view }, request.iterations, request.version);
            let estimate = Estimate { work: work.over(size), budget_seconds: pacer.frame_seconds * 2.0 };
            let fence = submitter.submit(commands, was_warm.then_some(estimate), vec![stored.readback.clone()]);
            let has_moved = self.last.as_ref().is_some_and(|last| last.view != view);
            self.is_drawn = true;
            self.stored = Some(stored);
            self.last = Some(LastDrawing { view, size, has_moved, at: Instant::now(), fence });
        }
    }

    /// Makes thumbnails of the stored values, if their ranges have come back.
    fn lay_out(&mut self, renderer: &SceneRenderer, request: &ThumbnailRequest, submitter: &mut Submitter) {
        let Some(stored) = self.stored.take_if(|stored| stored.readback.has_arrived()) else { return };
        let has_moved = self.last.as_ref().is_some_and(|last| last.has_moved);
        let unedited = self.thumbnails.as_ref().filter(|old| old.version >= request.edited_version);
        let is_moving = unedited.is_some_and(|old| has_moved || old.version != stored.version);
        if let Some((mut thumbnails, commands)) = stored.lay_out(renderer, self.thumbnails.take(), is_moving) {
            submitter.submit(vec![commands], None, Vec::new());
            thumbnails.atlas.count_drawing();
            thumbnails.is_current = thumbnails.version == request.version;
            self.thumbnails = Some(thumbnails);
        }
    }
}

/// The least time between two sets while the camera or the time moves.
fn rest(gpu: &Gpu, pacer: &Pacer) -> Duration {
    Duration::from_secs_f64(pacer.frame_seconds * if gpu.is_software() { 10.0 } else { 2.0 })
}
