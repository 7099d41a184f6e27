//! Pictures and values that are waited for: what `render` and `probe` print, and what tests compare.

use crate::base::{Problem, Problems};
use crate::compile::{Goal, Program};
use crate::document::Wire;
use crate::render::device::pacing::Pacer;
use crate::render::device::targets::{DISPLAY, EXACT, MAX_PICTURE_SIDE, Target, Targets};
use crate::render::interpreter::{Interpreter, Routine};
use crate::render::materials::material_pipeline::MaterialPipeline;
use crate::render::materials::pipelines::Purpose;
use crate::render::materials::variant::{MaterialInstance, MaterialVariant};
use crate::render::scene::frame::{Attachments, Draw, Frame, FrameOptions, View};
use crate::render::scene::renderer::SceneRenderer;
use crate::scene::validate::missing_volume;
use image::{Rgba32FImage, RgbaImage};
use std::sync::Arc;

/// What an unblended target is cleared to, to tell where nothing was drawn.
const NOTHING: f32 = -1.234_567_8e-31;

/// What computes the graph being shown. The two give the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluator {
    Compiled,
    Interpreted,
}

/// Refuses a picture that is too large, or empty.
pub fn check_size(size: [u32; 2]) -> Result<(), Problem> {
    match size.iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)) {
        true => Ok(()),
        false => Err(Problem::error(format!(
            "the size {}x{} is past the limit: each side can be 1 to {MAX_PICTURE_SIDE} pixels",
            size[0], size[1]
        ))),
    }
}

impl SceneRenderer {
    /// The scene through its own camera.
    pub fn view(&self, size: [u32; 2], time: f32) -> View {
        View { camera: self.scene.camera, size, time }
    }

    /// The tone-mapped sRGB picture, as the viewport shows it.
    pub fn picture(&mut self, view: &View) -> Result<RgbaImage, Problem> {
        self.bind_materials();
        let pixels = self.capture(view, None, DISPLAY)?;
        Ok(RgbaImage::from_raw(view.size[0], view.size[1], pixels).expect("a pixel for each"))
    }

    /// The linear picture before exposure and tone mapping.
    pub fn linear_picture(&mut self, view: &View, evaluator: Evaluator) -> Result<Rgba32FImage, Problem> {
        match evaluator {
            Evaluator::Compiled => self.bind_materials(),
            Evaluator::Interpreted => {
                let variant = self.interpret(&Routine::picture(&self.this.program))?;
                self.bind_materials_with(Some(variant))
            }
        };
        Ok(float_image(view.size, &self.capture(view, None, EXACT)?))
    }

    /// One pixel of [`SceneRenderer::linear_picture`].
    pub fn probe_pixel(&mut self, view: &View, pixel: [u32; 2]) -> Result<[f32; 4], Problem> {
        self.bind_materials();
        Ok(bytemuck::pod_read_unaligned(&self.capture(view, Some(pixel), EXACT)?))
    }

    /// A node's value, a number for each lane, on the nearest surface that wears the graph at a pixel.
    pub fn probe(&mut self, view: &View, pixel: [u32; 2], wire: &Wire) -> Result<Vec<f32>, Problems> {
        let program = self.recompile(Goal::Probe(wire.clone()), Vec::new());
        let value: [f32; 4] =
            bytemuck::pod_read_unaligned(&self.unblended(view, Some(pixel), &program, Evaluator::Compiled)?);
        if value == [NOTHING; 4] {
            let problem = Problem::error(format!("no surface wears the graph at pixel {},{}", pixel[0], pixel[1]));
            return Err(problem.in_file(&self.project.file).into());
        }
        Ok(value[..program.probe_width.map_or(4, usize::from)].to_vec())
    }

    /// For every pixel, a node's value, or the graph's own colour and alpha before blending; 0 where it is not worn.
    /// A float fills all four lanes, and a vector is padded with 0, or 1 for `w`.
    pub fn values(&mut self, view: &View, wire: Option<&Wire>, evaluator: Evaluator) -> Result<Rgba32FImage, Problems> {
        let program = wire
            .map_or_else(|| self.this.program.clone(), |wire| self.recompile(Goal::Probe(wire.clone()), Vec::new()));
        let mut image = float_image(view.size, &self.unblended(view, None, &program, evaluator)?);
        image.pixels_mut().filter(|pixel| pixel.0 == [NOTHING; 4]).for_each(|pixel| pixel.0 = [0.0; 4]);
        Ok(image)
    }

    /// Draws a frame and waits for it, reading nothing back. For benchmarks.
    pub fn frame_drawer(&mut self, view: &View) -> impl Fn() {
        self.bind_materials();
        let (targets, view, renderer) = (Targets::new(self.gpu(), view.size), *view, &*self);
        move || {
            let mut frame = Frame::new(renderer, &targets, &view, FrameOptions::default());
            frame.linear_picture();
            renderer.gpu().queue.submit(frame.finish().0);
            renderer.gpu().finish();
        }
    }

    fn interpret(&mut self, routine: &Routine) -> Result<Arc<MaterialVariant>, Problem> {
        let interpreter = self.interpreter.get_or_insert_with(Interpreter::default);
        let variant = interpreter.variant(&mut self.context, routine).map(Arc::new);
        variant.ok_or_else(|| {
            interpreter.problem().unwrap_or_else(|| Problem::error("the graph is too large to interpret"))
        })
    }

    /// The scissor and the bands for a picture of `size`, after checking it and the pixel.
    fn options(&self, size: [u32; 2], pixel: Option<[u32; 2]>, scale: u32) -> Result<FrameOptions, Problem> {
        check_size(size)?;
        if let Some([x, y]) = pixel.filter(|[x, y]| *x >= size[0] || *y >= size[1]) {
            return Err(Problem::error(format!("pixel {x},{y} is outside the {}x{} picture", size[0], size[1])));
        }
        let scissor =
            pixel.filter(|_| !self.needs().other_pixels).map(|[x, y]| [x, y, 1, 1].map(|value| value * scale));
        let bands =
            if scissor.is_some() { 1 } else { Pacer::new(self.gpu()).safe_bands(self, size.map(|side| side * scale)) };
        Ok(FrameOptions { scissor, bands, ..FrameOptions::default() })
    }

    /// How many samples a pixel has along each side in a finished picture.
    pub(crate) fn supersampling(&self, size: [u32; 2]) -> u32 {
        if self.scene.antialias && size.iter().all(|side| *side <= MAX_PICTURE_SIDE / 2) { 2 } else { 1 }
    }

    fn capture(&self, view: &View, pixel: Option<[u32; 2]>, format: wgpu::TextureFormat) -> Result<Vec<u8>, Problem> {
        let scale = self.supersampling(view.size);
        let options = self.options(view.size, pixel, scale)?;
        self.gpu().checked(|| {
            let (targets, result) = (
                Targets::new(self.gpu(), view.size.map(|side| side * scale)),
                Target::new(self.gpu(), view.size, format),
            );
            let mut frame = Frame::new(self, &targets, view, options);
            if format == DISPLAY {
                frame.picture(&result);
            } else {
                frame.linear_picture();
                self.post.average(&mut frame.encoder, &targets.color, &result);
            }
            self.read(frame, &result, pixel)
        })
    }

    fn unblended(
        &mut self,
        view: &View,
        pixel: Option<[u32; 2]>,
        program: &Arc<Program>,
        evaluator: Evaluator,
    ) -> Result<Vec<u8>, Problems> {
        program.problems.clone().into_result()?;
        let variant = match evaluator {
            Evaluator::Interpreted => {
                self.interpret(&Routine { purpose: Purpose::Exact, ..Routine::picture(program) })?
            }
            Evaluator::Compiled => {
                let mut look = MaterialPipeline::new(&mut self.context, program.clone(), Purpose::Exact);
                look.compiled(&self.context).ok_or_else(|| Problems(look.problem().into_iter().cloned().collect()))?
            }
        };
        self.bind_materials();
        self.bake_for(variant.needs)?;
        let instance = self.bind_to_own_items(&variant).unwrap_or_default();
        let unreadable = instance.iter().flat_map(|(_, instance)| instance.image_problems(&self.project.file));
        Problems(unreadable.chain(missing_volume(variant.needs, &self.scene, &self.scene_file)).take(1).collect())
            .into_result()?;
        let mut options = FrameOptions { needs: variant.needs, ..self.options(view.size, pixel, 1)? };
        options.scissor = options.scissor.filter(|_| !variant.needs.other_pixels);
        let pixels = self.gpu().checked(|| {
            let (targets, result) = (Targets::new(self.gpu(), view.size), Target::new(self.gpu(), view.size, EXACT));
            let mut frame = Frame::new(self, &targets, view, options);
            frame.backdrop();
            frame.options.scissor = pixel.map(|[x, y]| [x, y, 1, 1]);
            let [r, g, b, a] = [f64::from(NOTHING); 4];
            let depth = (!program.is_screen()).then_some((&targets.depth, Some(0.0)));
            frame.pass(
                Attachments { color: Some((&result, Some(wgpu::Color { r, g, b, a }))), depth },
                &self.own_draws(&instance),
                None,
            );
            self.read(frame, &result, pixel)
        });
        Ok(pixels?)
    }

    /// Binds a variant for each item that wears the graph being shown. `Err` holds the images still loading.
    pub(crate) fn bind_to_own_items(
        &mut self,
        variant: &Arc<MaterialVariant>,
    ) -> Result<Vec<(usize, MaterialInstance)>, Vec<crate::render::materials::assets::ImageJob>> {
        let own_draws = self.items.iter().enumerate().filter(|(_, item)| item.graph.is_none());
        own_draws
            .map(|(index, item)| Ok((index, variant.bind(&mut self.context, (&item.set, &self.scene_file))?)))
            .collect()
    }

    pub(crate) fn own_draws<'a>(&'a self, instance: &'a [(usize, MaterialInstance)]) -> Vec<Draw<'a>> {
        instance.iter().map(|(index, instance)| Draw { item: &self.items[*index], instance }).collect()
    }

    fn read(&self, frame: Frame, result: &Target, pixel: Option<[u32; 2]>) -> Vec<u8> {
        for commands in frame.finish().0 {
            self.gpu().queue.submit([commands]);
            self.gpu().finish();
        }
        let [width, height] = result.size();
        self.gpu().read_texture(&result.texture, pixel.map_or([0, 0, width, height], |[x, y]| [x, y, 1, 1]))
    }
}

fn float_image([width, height]: [u32; 2], bytes: &[u8]) -> Rgba32FImage {
    Rgba32FImage::from_raw(width, height, bytemuck::pod_collect_to_vec(bytes)).expect("a pixel for each")
}
