//! Nodes' values at one pixel.

use super::Stage;
use super::courier::Courier;
use super::frame::{Frame, Framing, Shot};
use super::gpu::Readback;
use super::targets::Targets;
use super::watch::{TEXEL_BYTES, Watch, store};
use crate::base::Name;
use crate::compile::Program;
use crate::document::Wire;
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
pub(super) struct Inspector {
    watch: Option<Watch>,
    asked: Option<(Shot, [u32; 2])>,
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
        stage: &mut Stage,
        courier: &mut Courier,
        shot: Shot,
        pixel: [u32; 2],
        wires: Option<&[Wire]>,
    ) {
        if let Some(readings) = self.inspection.as_ref().and_then(Inspection::readings) {
            (self.readings, self.inspection) = (Some(readings), None);
        }
        if pixel[0] >= shot.size[0] || pixel[1] >= shot.size[1] || !stage.can_draw() {
            return;
        }
        if self.watch.as_ref().is_none_or(|watch| wires.is_some_and(|wires| watch.wires != wires)) {
            let all =
                stage.project.graph.nodes.values().flat_map(|node| node.inputs.wires()).map(|(_, wire)| wire.clone());
            let wires = wires.map_or_else(|| all.take(MOST_SEARCHED).collect(), <[Wire]>::to_vec);
            (self.watch, self.asked) = (Some(Watch::new(stage, &wires, false)), None);
        }
        let (Some(watch), None) = (&mut self.watch, &self.inspection) else { return };
        if self.asked != Some((shot, pixel)) && watch.get_ready(stage) {
            let targets = self.targets.take().filter(|targets| targets.size() == shot.size);
            let targets = self.targets.insert(targets.unwrap_or_else(|| Targets::new(stage.gpu(), shot.size)));
            (self.inspection, self.asked) =
                (Some(watch.inspect(stage, &shot, pixel, targets, courier)), Some((shot, pixel)));
        }
    }
}

impl Watch {
    /// Starts reading the wires at one pixel of the shot, which `targets` has the size of.
    fn inspect(
        &self,
        stage: &Stage,
        shot: &Shot,
        [x, y]: [u32; 2],
        targets: &Targets,
        courier: &mut Courier,
    ) -> Inspection {
        let (gpu, region) = (stage.gpu(), [x, y, 1, 1]);
        let bytes = self.wires.len() * TEXEL_BYTES;
        let results = gpu.empty_buffer(bytes.max(TEXEL_BYTES), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let needs = self.needs();
        let is_local = !(needs.other_pixels || self.program.is_screen() && stage.needs().other_pixels);
        let mut frame = Frame::new(
            stage,
            targets,
            shot,
            Framing { needs, scissor: is_local.then_some(region), ..Framing::default() },
        );
        frame.backdrop();
        let nearest = store(stage, &mut frame, targets, &stage.wearers(&self.on_objects), (region, false), &results);
        let readback = Readback::new(gpu, bytes + TEXEL_BYTES);
        frame.encoder.copy_buffer_to_buffer(&results, 0, &readback.buffer, 0, bytes as u64);
        frame.encoder.copy_buffer_to_buffer(&nearest, 0, &readback.buffer, bytes as u64, nearest.size());
        courier.submit(frame.finish().0, None, vec![readback.clone()]);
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
