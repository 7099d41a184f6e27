//! Nodes' values at one pixel.

use crate::base::Name;
use crate::compile::Program;
use crate::document::Wire;
use crate::render::capture::values::{TEXEL_BYTES, ValueCapture, store};
use crate::render::device::gpu::Readback;
use crate::render::device::submitter::Submitter;
use crate::render::device::targets::Targets;
use crate::render::scene::frame::{Frame, FrameOptions, View};
use crate::render::scene::renderer::SceneRenderer;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::BufferUsages;

/// A search of the whole graph reads this many wires at most.
const MOST_SEARCHED: usize = 4096;

/// Nodes' values at one pixel, on the nearest surface that wears the graph. Empty where none does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    pub values: FxHashMap<Wire, Vec<f32>>,
    /// Of the nodes read, the first to be infinite or NaN.
    pub first_non_finite: Option<Name>,
}

/// Reads wires at a pixel, again whenever something has changed.
#[derive(Default)]
pub(crate) struct Inspector {
    watch: Option<ValueCapture>,
    asked: Option<(View, [u32; 2])>,
    inspection: Option<Inspection>,
    targets: Option<Targets>,
    pub readings: Option<Readings>,
}

impl Inspector {
    /// Call when the graph or the scene has changed. The last readings stay until new ones come.
    pub fn outdate(&mut self) {
        self.watch = None;
    }

    /// With no wires given, it reads all of the graph's.
    pub fn run(
        &mut self,
        renderer: &mut SceneRenderer,
        submitter: &mut Submitter,
        view: View,
        pixel: [u32; 2],
        wires: Option<&[Wire]>,
    ) {
        if let Some(readings) = self.inspection.as_ref().and_then(Inspection::readings) {
            (self.readings, self.inspection) = (Some(readings), None);
        }
        if pixel[0] >= view.size[0] || pixel[1] >= view.size[1] || !renderer.can_draw() {
            return;
        }
        if self.watch.as_ref().is_none_or(|watch| wires.is_some_and(|wires| watch.wires != wires)) {
            let all = renderer
                .project
                .graph
                .nodes
                .values()
                .flat_map(|node| node.inputs.wires())
                .map(|(_, wire)| wire.clone());
            let wires = wires.map_or_else(|| all.take(MOST_SEARCHED).collect(), <[Wire]>::to_vec);
            (self.watch, self.asked) = (Some(ValueCapture::new(renderer, &wires, false)), None);
        }
        let (Some(watch), None) = (&mut self.watch, &self.inspection) else { return };
        if self.asked != Some((view, pixel)) && watch.get_ready(renderer) {
            let targets = self.targets.take().filter(|targets| targets.size() == view.size);
            let targets = self.targets.insert(targets.unwrap_or_else(|| Targets::new(renderer.gpu(), view.size)));
            (self.inspection, self.asked) =
                (Some(watch.inspect(renderer, &view, pixel, targets, submitter)), Some((view, pixel)));
        }
    }
}

impl ValueCapture {
    /// Starts reading the wires at one pixel of the view, which `targets` has the size of.
    fn inspect(
        &self,
        renderer: &SceneRenderer,
        view: &View,
        [x, y]: [u32; 2],
        targets: &Targets,
        submitter: &mut Submitter,
    ) -> Inspection {
        let (gpu, region) = (renderer.gpu(), [x, y, 1, 1]);
        let bytes = self.wires.len() * TEXEL_BYTES;
        let results = gpu.empty_buffer(bytes.max(TEXEL_BYTES), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let needs = self.needs();
        let is_local = !(needs.other_pixels || self.program.is_screen() && renderer.needs().other_pixels);
        let mut frame = Frame::new(
            renderer,
            targets,
            view,
            FrameOptions { needs, scissor: is_local.then_some(region), ..FrameOptions::default() },
        );
        frame.backdrop();
        let nearest =
            store(renderer, &mut frame, targets, &renderer.own_draws(&self.on_objects), (region, false), &results);
        let readback = Readback::new(gpu, bytes + TEXEL_BYTES);
        frame.encoder.copy_buffer_to_buffer(&results, 0, &readback.buffer, 0, bytes as u64);
        frame.encoder.copy_buffer_to_buffer(&nearest, 0, &readback.buffer, bytes as u64, nearest.size());
        submitter.submit(frame.finish().0, None, vec![readback.clone()]);
        Inspection { wires: self.wires.clone(), program: self.program.clone(), readback }
    }
}

/// Readings on their way back from the GPU.
struct Inspection {
    wires: Vec<Wire>,
    program: Arc<Program>,
    readback: Readback,
}

impl Inspection {
    fn readings(&self) -> Option<Readings> {
        let texels: Vec<[f32; 4]> = self.readback.read(bytemuck::pod_collect_to_vec)?;
        let is_covered = texels.last()?[0].to_bits() != 0;
        let read = self.wires.iter().zip(&self.program.watched).zip(&texels).filter(|_| is_covered);
        let read =
            read.filter_map(|((wire, id), texel)| id.map(|id| (id, wire, &texel[..self.program[id].width().into()])));
        let non_finite = read.clone().filter(|(.., lanes)| !lanes.iter().all(|lane| lane.is_finite()));
        // Nodes that only pass a value on share its instruction, which names the node that made it.
        let first_non_finite = non_finite
            .map(|(id, ..)| id)
            .min()
            .map(|id| self.program.node_ids[self.program[id].origin as usize].clone());
        Some(Readings {
            first_non_finite,
            values: read.map(|(_, wire, lanes)| (wire.clone(), lanes.to_vec())).collect(),
        })
    }
}
