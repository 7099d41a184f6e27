//! Nodes' values at one pixel.

use crate::base::Name;
use crate::compile::{Id, Program};
use crate::document::Wire;
use crate::render::capture::values::{CaptureKind, Readiness, TEXEL_BYTES, ValueCapture, store};
use crate::render::device::readback::Readback;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::Targets;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::BufferUsages;

/// A search of the whole graph reads this many wires at most.
const MOST_SEARCHED: usize = 4096;

/// Nodes' values at one pixel, on the nearest surface that uses the graph. Empty where none does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    pub values: FxHashMap<Wire, Vec<f32>>,
    /// Of the nodes read, the first to be infinite or NaN.
    pub first_non_finite: Option<Name>,
}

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
    capture: Option<ValueCapture>,
    /// What the last inspection was of, unless something has changed since.
    asked: Option<(View, [u32; 2])>,
    inspection: Option<Inspection>,
    targets: Option<Targets>,
}

/// Readings on their way back from the GPU.
struct Inspection {
    wires: Vec<Wire>,
    values: Vec<Option<Id>>,
    program: Arc<Program>,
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

    pub fn run(
        &mut self,
        renderer: &mut SceneRenderer,
        submitter: &mut Submitter,
        view: View,
        pixel: [u32; 2],
        wires: Wires,
    ) {
        if let Some(inspection) = self.inspection.take_if(|inspection| inspection.readback.has_arrived()) {
            self.readings = inspection.readings();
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
            Readiness::Impossible => self.readings = None,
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
        let region = [x, y, 1, 1];
        let bytes = capture.wires.len() * TEXEL_BYTES;
        let results =
            gpu.empty_buffer("readings", bytes.max(TEXEL_BYTES), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let requirements = capture.requirements();
        let reads_other_pixels =
            requirements.other_pixels || capture.program.is_screen() && renderer.compiled.requirements().other_pixels;
        let scissor = (!reads_other_pixels).then_some(region);
        let mut frame =
            Frame::new(renderer, targets, view, FrameOptions { requirements, scissor, ..FrameOptions::default() });
        frame.backdrop();
        let nearest =
            store(&mut frame, &renderer.own_draws(&capture.on_objects), region, CaptureKind::Readings, &results);
        // The depth follows the values. It stays 0 if no surface covers the pixel.
        let readback = Readback::new(gpu, bytes + TEXEL_BYTES);
        frame.encoder.copy_buffer_to_buffer(&results, 0, &readback.buffer, 0, bytes as u64);
        frame.encoder.copy_buffer_to_buffer(&nearest, 0, &readback.buffer, bytes as u64, nearest.size());
        submitter.submit(frame.finish().0, None, vec![readback.clone()]);
        Inspection {
            wires: capture.wires.clone(),
            values: capture.values.clone(),
            program: capture.program.clone(),
            readback,
        }
    }

    fn readings(&self) -> Option<Readings> {
        let texels: Vec<[f32; 4]> = self.readback.read(bytemuck::pod_collect_to_vec)?;
        let mut readings = Readings::default();
        if texels.last()?[0].to_bits() == 0 {
            return Some(readings);
        }
        let mut non_finite = Vec::new();
        for ((wire, id), texel) in self.wires.iter().zip(&self.values).zip(&texels) {
            let Some(id) = *id else { continue };
            let components = &texel[..self.program[id].width().into()];
            if !components.iter().all(|component| component.is_finite()) {
                non_finite.push(id);
            }
            readings.values.insert(wire.clone(), components.to_vec());
        }
        // Nodes that only pass a value on share its instruction, which names the node that made it.
        let first = non_finite.into_iter().min();
        readings.first_non_finite = first.map(|id| self.program.node_ids[self.program[id].origin as usize].clone());
        Some(readings)
    }
}
