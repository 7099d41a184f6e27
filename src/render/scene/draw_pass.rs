//! A pass of draws that holds all it needs, so that its rows can be recorded later.

use crate::render::device::bands::BandedPass;
use crate::render::device::pacing::Work;
use crate::render::device::targets::Target;
use crate::render::device::timer::Timer;
use crate::render::materials::pipelines::{DrawKind, Pipeline, Purpose};
use std::ops::Range;
use std::sync::Arc;

pub struct DrawCall {
    pub pipeline: Arc<Pipeline>,
    pub kind: DrawKind,
    pub material: Arc<wgpu::BindGroup>,
    pub objects: Arc<wgpu::BindGroup>,
    /// Of its own object among those.
    pub object_offset: u32,
    /// `None` for a triangle that covers the screen.
    pub mesh: Option<MeshRange>,
    pub instance: u32,
    pub is_timed: bool,
}

pub struct MeshRange {
    pub vertices: Arc<wgpu::Buffer>,
    pub indices: Arc<wgpu::Buffer>,
    pub range: Range<u32>,
}

impl DrawCall {
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        self.pipeline.set_in(pass, self.kind);
        pass.set_bind_group(1, &self.objects, &[self.object_offset]);
        pass.set_bind_group(2, &self.material, &[]);
        if self.pipeline.purpose == Purpose::Deferred {
            return pass.draw(0..6, self.instance..self.instance + 1);
        }
        let Some(mesh) = &self.mesh else { return pass.draw(0..3, 0..1) };
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(mesh.range.clone(), 0, self.instance..self.instance + 1);
    }
}

pub struct DrawPass {
    pub label: String,
    /// Each with the value that it is cleared to.
    pub color: Option<(Target, Option<wgpu::Color>)>,
    pub depth: Option<(Target, Option<f32>)>,
    /// Left, top, width and height.
    pub region: [u32; 4],
    pub view: Arc<wgpu::BindGroup>,
    /// Where the interpreter stores its results, or the G-buffer that it shades.
    pub last_group: Option<Arc<wgpu::BindGroup>>,
    pub calls: Vec<DrawCall>,
    pub row_work: Work,
}

impl BandedPass for DrawPass {
    fn rows(&self) -> u32 {
        self.region[3]
    }

    fn work(&self) -> Work {
        self.row_work
    }

    fn record(&self, rows: Range<u32>, encoder: &mut wgpu::CommandEncoder, mut timer: Option<&mut Timer>) {
        let [left, top, width, _] = self.region;
        // A timed graph gets passes of its own.
        let runs = self.calls.chunk_by(|a, b| a.is_timed == b.is_timed).chain(self.calls.is_empty().then_some(&[][..]));
        for (index, run) in runs.enumerate() {
            let clears = rows.start == 0 && index == 0;
            let is_timed = run.first().is_some_and(|call| call.is_timed);
            let color = self.color.as_ref().map(|(target, clear)| target.color(clear.filter(|_| clears)));
            let depth = self.depth.as_ref().map(|(target, clear)| target.depth(clear.filter(|_| clears)));
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(&self.label),
                color_attachments: color.as_slice(),
                depth_stencil_attachment: depth,
                timestamp_writes: timer.as_deref_mut().filter(|_| is_timed).and_then(Timer::time_pass),
                ..Default::default()
            });
            pass.set_scissor_rect(left, top + rows.start, width, rows.end - rows.start);
            pass.set_bind_group(0, &self.view, &[]);
            if let Some(group) = &self.last_group {
                pass.set_bind_group(3, group, &[]);
            }
            run.iter().for_each(|call| call.record(&mut pass));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::base::Location;
    use crate::project::Project;
    use crate::render::device::pacing::Pacer;
    use crate::render::device::targets::Targets;
    use crate::render::scene::frame::{Frame, FrameOptions};
    use crate::render::{Gpu, Picture, SceneRenderer};

    #[test]
    fn a_picture_drawn_in_the_thinnest_bands_is_the_same() {
        let gpu = Gpu::new().unwrap();
        let project = Project::load(&Location::new("builtin:lighthouse_beam")).unwrap();
        let (renderer, _) = SceneRenderer::load(&gpu, project, None).unwrap();
        let view = renderer.view([32, 18], 0.0);
        let [(whole, one), (banded, many)] = [f64::INFINITY, 0.0].map(|seconds| {
            let (targets, picture) = (Targets::new(&gpu, view.size), Picture::reusing(None, &gpu, view.size));
            let options = FrameOptions { is_banded: true, ..FrameOptions::default() };
            let mut frame = Frame::new(&renderer, &targets, &view, options);
            frame.picture(&picture.target);
            let (mut bands, mut submissions) = (frame.bands(), 0);
            while !bands.is_empty() {
                bands.draw_next(&gpu, &Pacer::new(&gpu), seconds);
                submissions += 1;
            }
            (picture.read(&gpu), submissions)
        });
        assert!(whole == banded);
        assert!(one == 1 && many >= 2 * 18, "{one} and {many} submissions");
    }
}
