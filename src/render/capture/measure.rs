//! A picture together with the time that the graph took in it.

use super::offscreen::float_image;
use crate::base::Problem;
use crate::compile::Options;
use crate::project::Project;
use crate::render::device::pacing::Pacer;
use crate::render::device::readback::read_texture;
use crate::render::device::targets::{EXACT, Target, Targets};
use crate::render::device::timer::Timer;
use crate::render::materials::compiled::CompiledGraph;
use crate::render::scene::compiled::CompiledScene;
use crate::render::scene::frame::{Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use image::Rgba32FImage;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Measured {
    /// In linear light.
    pub picture: Rgba32FImage,
    /// That of the graph's own passes, or of the whole frame on an adapter that cannot time passes.
    pub time: Duration,
}

impl SceneRenderer {
    /// Shows another state of the graph. Its values go in a buffer, so that only a new structure needs a new pipeline.
    pub(crate) fn show_live(&mut self, project: Project) -> Result<(), Problem> {
        let options = Options { live: true, environment: self.program().has_environment, ..Options::default() };
        let graph = Arc::new(CompiledGraph::new(project, &options));
        let CompiledScene { scene, file, .. } = self.compiled.clone();
        self.set_compiled(CompiledScene::new(graph, scene, file, Some(&self.compiled)));
        let errors = self.finish_loading().err().into_iter().flat_map(|problems| problems.0);
        errors.into_iter().find(Problem::is_error).map_or(Ok(()), Err)
    }

    /// Draws and waits, in pieces that leave the adapter to the window in between. It gives up once it is not wanted.
    pub(crate) fn measure(&mut self, view: &View, is_wanted: impl Fn() -> bool) -> Result<Measured, Problem> {
        self.set_time(view.time);
        self.bind_materials();
        let gpu = self.gpu();
        let pacer = Pacer::new(gpu);
        let size = view.size.map(|side| side * self.supersampling(view.size));
        let piece_seconds = if gpu.is_software() { pacer.idle_seconds() } else { 4.0 * pacer.frame_seconds };
        gpu.checked(|| {
            let targets = Targets::new(gpu, size);
            let result = Target::new(gpu, "measured picture", view.size, EXACT);
            let mut frame =
                Frame::new(self, &targets, view, FrameOptions { is_banded: true, ..FrameOptions::default() });
            frame.timer = Timer::new(gpu);
            frame.linear_picture();
            self.post.average(&mut frame.encoder, &targets.color, &result);
            let mut bands = frame.bands();
            let start = Instant::now();
            while !bands.is_empty() {
                if !is_wanted() {
                    return Err(Problem::error("the measurement was stopped"));
                }
                bands.draw_next(gpu, &pacer, piece_seconds);
            }
            let whole = start.elapsed();
            if let Some(timer) = &bands.timer {
                timer.readback.request();
            }
            let pixels = read_texture(gpu, &result.texture, [0, 0, view.size[0], view.size[1]]);
            let time = bands.timer.and_then(|timer| timer.total()).unwrap_or(whole);
            Ok(Measured { picture: float_image(view.size, &pixels), time })
        })?
    }
}
