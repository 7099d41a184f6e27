//! Nodes' values at one pixel.

use super::readings::{Readings, StoredLayers, StoredLayout};
use crate::document::Wire;
use crate::render::capture::passes::{TEXEL_BYTES, store_every_layer};
use crate::render::capture::values::{CaptureKind, Readiness, ValueCapture};
use crate::render::device::readback::Readback;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::Targets;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use std::sync::Arc;
use wgpu::BufferUsages;

/// A search of the whole graph reads this many wires at most.
const MOST_SEARCHED: usize = 4096;
/// An inspection has room for this many layers, or for fewer if their values would be more than `MOST_VALUES`.
const MOST_LAYERS: usize = 1024;
const MOST_VALUES: usize = 1 << 17;

/// Which wires to read.
#[derive(Clone, Copy)]
pub enum Wires<'a> {
    These(&'a [Wire]),
    All,
}

/// Reads wires at a pixel, again whenever something has changed.
#[derive(Default)]
pub struct Inspector {
    /// They stay until newer ones come.
    pub readings: Option<Readings>,
    /// The layer that the user has picked, in place of the strongest.
    layer: Option<usize>,
    stored: Option<StoredLayers>,
    capture: Option<ValueCapture>,
    /// What the last inspection was of, unless something has changed since.
    asked: Option<(View, [u32; 2])>,
    inspection: Option<Inspection>,
    targets: Option<Targets>,
}

/// Readings on their way back from the GPU.
struct Inspection {
    layout: StoredLayout,
    readback: Readback,
}

impl Inspector {
    /// Call when the graph, a value, the scene or an image has changed.
    pub fn outdate(&mut self) {
        self.asked = None;
        if let Some(capture) = &mut self.capture {
            capture.unbind();
        }
    }

    /// Whether the readings are of what was last asked.
    pub fn is_current(&self) -> bool {
        self.asked.is_some() && self.inspection.is_none()
    }

    pub fn pick_layer(&mut self, layer: Option<usize>) {
        if std::mem::replace(&mut self.layer, layer) != layer {
            self.take_in();
        }
    }

    fn take_in(&mut self) {
        self.readings = self.stored.as_ref().map(|stored| stored.readings(self.layer));
    }

    pub fn run(
        &mut self,
        renderer: &mut SceneRenderer,
        submitter: &mut Submitter,
        view: View,
        pixel: [u32; 2],
        wires: Wires,
    ) {
        if let Some(Inspection { layout, readback }) = self.inspection.take_if(|it| it.readback.has_arrived()) {
            self.stored = readback.read(|bytes| StoredLayers::read(layout, bytes));
            self.take_in();
        }
        if pixel[0] >= view.size[0] || pixel[1] >= view.size[1] || !renderer.can_draw() {
            return;
        }
        let is_for_others = |capture: &mut ValueCapture| {
            !Arc::ptr_eq(&capture.program, renderer.program())
                || matches!(wires, Wires::These(wires) if capture.wires != wires)
        };
        if self.capture.take_if(is_for_others).is_some() {
            self.asked = None;
        }
        if self.inspection.is_some() || self.asked == Some((view, pixel)) {
            return;
        }
        let capture = self.capture.get_or_insert_with(|| {
            let all = renderer.compiled.this.project.graph.nodes.values().flat_map(|node| node.inputs.wires());
            let wires = match wires {
                Wires::These(wires) => wires.to_vec(),
                Wires::All => all.map(|(_, wire)| wire.clone()).take(MOST_SEARCHED).collect(),
            };
            ValueCapture::new(renderer.program(), &wires, CaptureKind::Readings)
        });
        match capture.get_ready(renderer) {
            Readiness::Ready => {
                self.targets.take_if(|targets| targets.size() != view.size);
                let targets = self.targets.get_or_insert_with(|| Targets::new(renderer.gpu(), view.size));
                self.inspection = Some(Inspection::start(capture, renderer, &view, pixel, targets, submitter));
            }
            Readiness::Waiting => return,
            Readiness::Impossible => {
                self.stored = None;
                self.take_in();
            }
        }
        self.asked = Some((view, pixel));
    }
}

impl Inspection {
    /// `targets` has the view's size.
    fn start(
        capture: &ValueCapture,
        renderer: &SceneRenderer,
        view: &View,
        [x, y]: [u32; 2],
        targets: &Targets,
        submitter: &mut Submitter,
    ) -> Inspection {
        let gpu = renderer.gpu();
        let tiles = capture.values.len().max(1);
        let room = (MOST_VALUES / tiles).clamp(1, MOST_LAYERS);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let results = gpu.empty_buffer("readings", room * tiles * TEXEL_BYTES, usage);
        let options = capture.frame_options();
        let reads_other_pixels = options.requirements.other_pixels
            || capture.program.is_screen() && renderer.compiled.requirements().other_pixels;
        let scissor = (!reads_other_pixels).then_some([x, y, 1, 1]);
        let mut frame = Frame::new(renderer, targets, view, FrameOptions { scissor, ..options });
        frame.backdrop();
        let material = capture.coverage.map(|coverage| coverage.material);
        let mut draws = renderer.own_draws(&capture.on_objects);
        if material.is_some() {
            draws = frame.in_draw_order(draws);
        }
        let entries = store_every_layer(&mut frame, material, &draws, [x, y], tiles, &results);
        let readback = Readback::new(gpu, (entries.size() + results.size()) as usize);
        frame.encoder.copy_buffer_to_buffer(&entries, 0, &readback.buffer, 0, entries.size());
        frame.encoder.copy_buffer_to_buffer(&results, 0, &readback.buffer, entries.size(), results.size());
        submitter.submit(vec![frame.finish()], None, vec![readback.clone()]);
        let layout = StoredLayout {
            program: capture.program.clone(),
            wires: capture.wires.clone(),
            tiles: capture.values.clone(),
            objects: draws.iter().map(|draw| draw.item.index).collect(),
            room,
        };
        Inspection { layout, readback }
    }
}
