//! Records the passes of a layer that is shaded at a reduced resolution, as [`Reduction`] lists them.

use super::draw_item::Draw;
use super::enlarger::{Enlarger, ReductionUniform, Step};
use super::frame::{Attachments, Frame};
use super::overdraw::covered;
use crate::frame::Reduction;
use crate::render::device::timer::Timer;
use crate::render::materials::host::ViewUniform;
use glam::{UVec2, Vec2};

/// How many texels the passes read around a pixel, and one for rounding.
const MARGIN: f32 = 3.0;

/// Left, top, width and height.
type Region = [u32; 4];

impl Frame<'_> {
    pub(super) fn draw_layer(&mut self, reduction: Reduction, draws: &[Draw]) {
        let (renderer, targets) = (self.renderer, self.targets);
        let gpu = renderer.gpu();
        let picture_size = targets.size();
        // Anti-aliasing is for edges, which stay sharp anyway, so it adds no texels.
        let size = reduction.resolution.of([0, 1].map(|axis| picture_size[axis].min(self.view.size[axis])));
        let small = &*targets.small(gpu, size);
        let mask = targets.mask(gpu);
        let depth = if reduction.depth_test { &targets.depth } else { targets.depth_copy(gpu) };
        let (view, lights, textures) = self.view_inputs;
        let uniform = ReductionUniform {
            view_from_clip: view.view_from_clip,
            picture_origin: [0, 0],
            picture_size,
            size,
            sky_depth: view.sky_depth,
            depth_test: reduction.depth_test.into(),
        };
        let uniform = gpu.uniform_buffer("reduction", bytemuck::bytes_of(&uniform));
        let enlarger = renderer.enlarger.get_or_init(|| Enlarger::new(gpu));
        let is_timed = draws.iter().any(|draw| draw.item.graph.is_none());
        let run = |frame: &mut Frame, step: Step, into: Attachments, [left, top, width, height]: Region, textures| {
            let color = into.color.map(|(target, clear)| target.color(clear));
            let mut pass = frame.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(step.entry_point()),
                color_attachments: color.as_slice(),
                depth_stencil_attachment: into.depth.map(|(target, clear)| target.depth(clear)),
                timestamp_writes: frame.timer.as_mut().filter(|_| is_timed).and_then(Timer::time_pass),
                ..Default::default()
            });
            pass.set_scissor_rect(left, top, width, height);
            enlarger.draw(&mut pass, step, &uniform, textures);
        };

        // What strays from its box, as an offset can make it, is left to the last pass.
        let covered = covered(draws, &self.objects, view.clip_from_world);
        let texels = region(covered, size, MARGIN);
        let pixels = region(covered, picture_size, 0.0);
        let pixels = self.options.scissor.map_or(pixels, |scissor| overlap(pixels, scissor));
        let unused = &renderer.context.host.no_color.view;
        let sky = Some(view.sky_depth);

        let into = Attachments { color: Some((&small.planes, None)), depth: Some((&small.depth, sky)) };
        run(self, Step::FitPlanes, into, texels, [&depth.view, unused, unused]);

        let view = ViewUniform { size: UVec2::from(size).as_vec2(), ..view };
        let small_view = renderer.context.host.bind_view(gpu, &view, &lights, textures);
        let full_view = std::mem::replace(&mut self.view_group, small_view.into());
        let scissor = self.options.scissor.replace(texels);
        let [r, g, b, a] = reduction.clear;
        let color = Some((&small.layer, Some(wgpu::Color { r, g, b, a })));
        self.pass("reduced objects", Attachments { color, depth: Some((&small.depth, None)) }, draws, None);
        self.view_group = full_view;
        self.options.scissor = scissor;

        let into = Attachments { color: Some((&small.denoised, None)), depth: None };
        run(self, Step::Denoise, into, texels, [&depth.view, &small.planes.view, &small.layer.view]);

        if reduction.depth_test {
            self.copy(depth, mask);
        }
        let color = Some((&targets.color, None));
        let into = Attachments { color, depth: Some((mask, sky.filter(|_| !reduction.depth_test))) };
        run(
            self,
            Step::Enlarge(reduction.blend),
            into,
            pixels,
            [&depth.view, &small.planes.view, &small.denoised.view],
        );

        self.pass("unfilled pixels", Attachments { color, depth: Some((mask, None)) }, draws, None);
    }
}

/// The part of a target between two screen positions, with a margin. It is never empty.
fn region([low, high]: [Vec2; 2], size: [u32; 2], margin: f32) -> Region {
    let size = UVec2::from(size);
    let first = (low * size.as_vec2() - margin).floor().as_uvec2().min(size - 1);
    let end = (high * size.as_vec2() + margin).ceil().as_uvec2().clamp(first + 1, size);
    [first.x, first.y, end.x - first.x, end.y - first.y]
}

fn overlap(a: Region, b: Region) -> Region {
    let [left, top] = [0, 1].map(|axis| a[axis].max(b[axis]));
    let [right, bottom] = [0, 1].map(|axis| (a[axis] + a[axis + 2]).min(b[axis] + b[axis + 2]));
    [left, top, right.saturating_sub(left), bottom.saturating_sub(top)]
}
