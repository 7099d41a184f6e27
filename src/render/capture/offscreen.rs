//! Pictures and values that are waited for: what `render` and `probe` print, and what tests compare.

use crate::base::{Location, Problem, Problems};
use crate::codegen::ShaderRequirements;
use crate::compile::{Goal, Options};
use crate::document::{Blend, Wire};
use crate::project::Project;
use crate::render::device::gpu::Gpu;
use crate::render::device::pacing::Pacer;
use crate::render::device::readback::read_texture;
use crate::render::device::targets::{DISPLAY, EXACT, MAX_PICTURE_SIDE, Target, Targets};
use crate::render::interpreter::{Draft, Plan, Routine};
use crate::render::materials::compiled::CompiledGraph;
use crate::render::materials::material_pipeline::MaterialPipeline;
use crate::render::materials::pipelines::Purpose;
use crate::render::materials::variant::MaterialVariant;
use crate::render::scene::compiled::CompiledScene;
use crate::render::scene::frame::{Attachments, Frame, FrameOptions};
use crate::render::scene::renderer::SceneRenderer;
use crate::render::scene::view::View;
use crate::scene::validate::missing_volume;
use crate::scene::{Scene, scene_of};
use image::{Rgba32FImage, RgbaImage};
use std::sync::Arc;

/// What an unblended target is cleared to, to tell where nothing was drawn.
const NOTHING: f32 = -1.234_567_8e-31;

/// What computes the graph being shown. The two give the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evaluator {
    Compiled,
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    Interpreted,
}

/// Refuses a picture that is too large, or empty.
pub fn check_size([width, height]: [u32; 2]) -> Result<(), Problem> {
    if [width, height].iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)) {
        return Ok(());
    }
    let message =
        format!("the size {width}x{height} is past the limit: each side can be 1 to {MAX_PICTURE_SIDE} pixels");
    Err(Problem::error(message))
}

impl SceneRenderer {
    /// A renderer that waits for whatever it needs. The graph is compiled as for an export.
    pub fn new(gpu: &Gpu, project: Project, scene: Arc<Scene>, scene_file: Location) -> SceneRenderer {
        let options = Options { environment: scene.environment.is_some(), ..Options::default() };
        let this = Arc::new(CompiledGraph::new(project, &options));
        SceneRenderer::with_compiled(gpu, CompiledScene::new(this, scene, scene_file, None), None)
    }

    /// Like [`SceneRenderer::new`], in the graph's own scene unless another is given. Fails if anything has an error.
    /// Gives the warnings too.
    #[cfg(feature = "internals")]
    pub fn load(gpu: &Gpu, project: Project, scene: Option<&Location>) -> Result<(SceneRenderer, Problems), Problems> {
        let scene_file = scene.cloned().unwrap_or_else(|| scene_of(&project.graph, &project.file));
        let mut renderer = SceneRenderer::new(gpu, project, Arc::new(Scene::load(&scene_file)?), scene_file);
        let warnings = renderer.finish_loading()?;
        Ok((renderer, warnings))
    }

    /// Shows another graph in the same scene.
    #[cfg(feature = "internals")]
    pub fn set_graph(&mut self, project: Project, options: &Options) {
        self.show(CompiledGraph::new(
            project,
            &Options { environment: self.program().has_environment, ..options.clone() },
        ));
    }

    /// Draws the graph's objects with hand-written WGSL, which may use the bindings of the graph's export.
    #[cfg(feature = "internals")]
    pub fn replace_shader(&mut self, text: &str) {
        self.show(CompiledGraph { source: text.into(), ..self.compile_for(Goal::Output) });
    }

    /// Waits for pipelines, images and meshes, and bakes the light volume if a graph reads it. Gives the warnings.
    pub fn finish_loading(&mut self) -> Result<Problems, Problems> {
        let Problems(mut warnings) = self.program().problems.clone().into_result()?;
        self.bind_materials();
        self.bake_for(self.compiled.requirements())?;
        warnings.extend(self.problems());
        Problems(warnings).into_result()
    }

    /// The scene through its own camera.
    pub fn view(&self, size: [u32; 2], time: f32) -> View {
        View { camera: self.scene().camera, size, time }
    }

    /// The tone-mapped sRGB picture, as the viewport shows it.
    pub fn picture(&mut self, view: &View) -> Result<RgbaImage, Problem> {
        self.set_time(view.time);
        self.bind_materials();
        let pixels = self.capture(view, None, DISPLAY)?;
        Ok(RgbaImage::from_raw(view.size[0], view.size[1], pixels).expect("a pixel for each"))
    }

    /// The linear picture before exposure and tone mapping.
    pub fn linear_picture(&mut self, view: &View, evaluator: Evaluator) -> Result<Rgba32FImage, Problem> {
        self.set_time(view.time);
        match evaluator {
            Evaluator::Compiled => self.bind_materials(),
            Evaluator::Interpreted => {
                let variant = self.interpret(Plan::for_picture(self.program(), &Draft::default()))?;
                self.bind_materials_with(Some(variant))
            }
        };
        Ok(float_image(view.size, &self.capture(view, None, EXACT)?))
    }

    /// The linear picture at the centre of one pixel, with no anti-aliasing.
    pub fn probe_pixel(&mut self, view: &View, pixel: [u32; 2]) -> Result<[f32; 4], Problem> {
        self.set_time(view.time);
        self.bind_materials();
        Ok(bytemuck::pod_read_unaligned(&self.capture(view, Some(pixel), EXACT)?))
    }

    /// A node's value, a number for each component, on the nearest surface that uses the graph at a pixel.
    pub fn probe(&mut self, view: &View, pixel: [u32; 2], wire: &Wire) -> Result<Vec<f32>, Problems> {
        let graph = Arc::new(self.compile_for(Goal::Probe(wire.clone())));
        let value: [f32; 4] =
            bytemuck::pod_read_unaligned(&self.unblended(view, Some(pixel), &graph, Evaluator::Compiled)?);
        if value == [NOTHING; 4] {
            let problem = Problem::error(format!("no surface uses the graph at pixel {},{}", pixel[0], pixel[1]));
            return Err(problem.in_file(&graph.project.file).into());
        }
        Ok(value[..graph.program.probe_width.map_or(4, usize::from)].to_vec())
    }

    /// For every pixel, a node's value, or the graph's own colour and alpha before blending; 0 where no surface uses
    /// the graph. A float fills all four components, and a vector is padded with 0, or 1 for `w`.
    pub fn values(&mut self, view: &View, wire: Option<&Wire>, evaluator: Evaluator) -> Result<Rgba32FImage, Problems> {
        let graph = match wire {
            Some(wire) => Arc::new(self.compile_for(Goal::Probe(wire.clone()))),
            None => self.without_premultiplying(),
        };
        let mut image = float_image(view.size, &self.unblended(view, None, &graph, evaluator)?);
        for pixel in image.pixels_mut().filter(|pixel| pixel.0 == [NOTHING; 4]) {
            pixel.0 = [0.0; 4];
        }
        Ok(image)
    }

    /// Draws a frame and waits for it, reading nothing back. For benchmarks.
    #[cfg(feature = "internals")]
    pub fn frame_drawer(&mut self, view: &View) -> impl Fn() {
        self.bind_materials();
        let targets = Targets::new(self.gpu(), view.size);
        let (view, renderer) = (*view, &*self);
        move || {
            let mut frame = Frame::new(renderer, &targets, &view, FrameOptions::default());
            frame.linear_picture();
            renderer.gpu().queue.submit([frame.finish()]);
            renderer.gpu().finish();
        }
    }

    /// Compiles a graph, builds its pipeline, draws it tone-mapped and waits for that. For benchmarks.
    #[cfg(feature = "internals")]
    pub fn graph_drawer(&mut self, view: &View) -> impl FnMut(Project, &Options) {
        let targets = Targets::new(self.gpu(), view.size);
        let display = Target::new(self.gpu(), "picture", view.size, DISPLAY);
        let view = *view;
        move |project, options| {
            self.set_graph(project, options);
            self.bind_materials();
            let mut frame = Frame::new(self, &targets, &view, FrameOptions::default());
            frame.picture(&display);
            self.gpu().queue.submit([frame.finish()]);
            self.gpu().finish();
        }
    }

    #[cfg(feature = "internals")]
    fn show(&mut self, mut graph: CompiledGraph) {
        let CompiledScene { scene, file, .. } = self.compiled.clone();
        graph.project.imports.add_missing(self.compiled.imports());
        self.set_compiled(CompiledScene::new(Arc::new(graph), scene, file, Some(&self.compiled)));
    }

    /// The graph being shown, compiled again.
    fn compile_for(&self, goal: Goal) -> CompiledGraph {
        CompiledGraph::new(self.compiled.this.project.clone(), &Options { goal, ..self.options() })
    }

    /// Those that the graph being shown was compiled with, but for its goal.
    fn options(&self) -> Options {
        Options { live: self.program().is_live, environment: self.program().has_environment, ..Options::default() }
    }

    /// The graph being shown, under a blend whose shader leaves its colour and alpha as they are.
    fn without_premultiplying(&self) -> Arc<CompiledGraph> {
        if !matches!(self.program().material.blend, Blend::Additive | Blend::Multiply) {
            return self.compiled.this.clone();
        }
        let mut project = self.compiled.this.project.clone();
        Arc::make_mut(&mut project.graph).settings.material.blend = Blend::Alpha;
        Arc::new(CompiledGraph::new(project, &self.options()))
    }

    fn bake_for(&mut self, requirements: ShaderRequirements) -> Result<(), Problem> {
        if requirements.light_volume && self.light_volume.is_none() && self.scene().light_volume.is_some() {
            self.set_light_volume(&crate::scene::bake(self.scene(), &self.compiled.file, |_| true)?);
        }
        Ok(())
    }

    fn interpret(&mut self, plan: Option<Plan>) -> Result<Arc<MaterialVariant>, Problem> {
        let variant = plan.and_then(|plan| self.interpreter.variant(&mut self.context, &plan));
        let too_large = || Problem::error("the graph is too large to interpret");
        variant.map(Arc::new).ok_or_else(|| self.interpreter.problem().unwrap_or_else(too_large))
    }

    /// Those for a picture of `size`, after checking it and the pixel.
    fn frame_options(&self, size: [u32; 2], pixel: Option<[u32; 2]>) -> Result<FrameOptions, Problem> {
        check_size(size)?;
        if let Some([x, y]) = pixel.filter(|[x, y]| *x >= size[0] || *y >= size[1]) {
            return Err(Problem::error(format!("pixel {x},{y} is outside the {}x{} picture", size[0], size[1])));
        }
        let only_pixel = pixel.filter(|_| !self.compiled.requirements().other_pixels);
        let scissor = only_pixel.map(|[x, y]| [x, y, 1, 1]);
        Ok(FrameOptions { scissor, is_banded: true, ..FrameOptions::default() })
    }

    fn capture(&self, view: &View, pixel: Option<[u32; 2]>, format: wgpu::TextureFormat) -> Result<Vec<u8>, Problem> {
        let scale = if pixel.is_some() { 1 } else { self.supersampling(view.size) };
        let options = self.frame_options(view.size, pixel)?;
        self.gpu().checked(|| {
            let targets = Targets::new(self.gpu(), view.size.map(|side| side * scale));
            let result = Target::new(self.gpu(), "captured picture", view.size, format);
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
        graph: &Arc<CompiledGraph>,
        evaluator: Evaluator,
    ) -> Result<Vec<u8>, Problems> {
        graph.program.problems.clone().into_result()?;
        let variant = match evaluator {
            Evaluator::Interpreted => {
                self.interpret(Plan::of(Routine { purpose: Purpose::Exact, ..Routine::picture(&graph.program) }))?
            }
            Evaluator::Compiled => {
                let mut pipeline = MaterialPipeline::new(&mut self.context, graph.clone(), Purpose::Exact);
                let variant = pipeline.compiled(&self.context);
                variant.ok_or_else(|| Problems(pipeline.problem().into_iter().cloned().collect()))?
            }
        };
        let requirements = variant.requirements;
        self.set_time(view.time);
        self.bind_materials();
        self.bake_for(requirements)?;
        let own = self.bind_own_items(&variant).unwrap_or_default();
        let mut unreadable = own.iter().flat_map(|own| own.instance.image_problems(&graph.project.file));
        if let Some(problem) = unreadable.next().or(missing_volume(requirements, self.scene(), &self.compiled.file)) {
            return Err(problem.into());
        }
        let mut options = FrameOptions { requirements, ..self.frame_options(view.size, pixel)? };
        options.scissor = options.scissor.filter(|_| !requirements.other_pixels);
        let pixels = self.gpu().checked(|| {
            let targets = Targets::new(self.gpu(), view.size);
            let result = Target::new(self.gpu(), "captured values", view.size, EXACT);
            let mut frame = Frame::new(self, &targets, view, options);
            frame.backdrop();
            frame.options.scissor = pixel.map(|[x, y]| [x, y, 1, 1]);
            let [r, g, b, a] = [f64::from(NOTHING); 4];
            let color = Some((&result, Some(wgpu::Color { r, g, b, a })));
            let depth = (!graph.program.is_screen()).then_some((&targets.depth, Some(0.0)));
            frame.pass("unblended values", Attachments { color, depth }, &self.own_draws(&own), None);
            self.read(frame, &result, pixel)
        });
        Ok(pixels?)
    }

    fn read(&self, frame: Frame, result: &Target, pixel: Option<[u32; 2]>) -> Vec<u8> {
        let (mut bands, pacer) = (frame.bands(), Pacer::new(self.gpu()));
        while !bands.is_empty() {
            bands.draw_next(self.gpu(), &pacer, pacer.idle_seconds());
        }
        let [width, height] = result.size();
        read_texture(self.gpu(), &result.texture, pixel.map_or([0, 0, width, height], |[x, y]| [x, y, 1, 1]))
    }
}

pub(super) fn float_image([width, height]: [u32; 2], bytes: &[u8]) -> Rgba32FImage {
    Rgba32FImage::from_raw(width, height, bytemuck::pod_collect_to_vec(bytes)).expect("a pixel for each")
}
