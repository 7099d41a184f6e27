//! A graph on its way to the screen: compiled if its pipeline is ready, and until then interpreted.

use super::pipelines::{Description, Pipeline, PipelineJob, Purpose};
use super::variant::{Code, MaterialVariant, RenderContext};
use crate::base::Problem;
use crate::codegen::ShaderRequirements;
use crate::codegen::{Wgsl, wgsl_for};
use crate::compile::Program;
use crate::document::Blend;
use crate::render::device::mesa;
use crate::render::interpreter::{Interpreter, Routine};
use std::sync::Arc;

pub struct MaterialPipeline {
    pub program: Arc<Program>,
    pub needs: ShaderRequirements,
    /// Kept, since the editor asks for problems in every frame.
    pub loop_warning: Option<Problem>,
    shader: Wgsl,
    pipeline: PipelineJob,
    shadow: Option<PipelineJob>,
    variant: Option<Arc<MaterialVariant>>,
}

/// The pipeline that draws a program's shadow, if its mesh alone would cast the wrong one.
pub fn shadow_purpose(program: &Program) -> Option<Purpose> {
    match &program.outputs {
        _ if program.material.blend != Blend::Opaque || program.is_screen() => None,
        _ if program.discards() => Some(Purpose::ClippedShadow),
        outputs => outputs.offset.map(|_| Purpose::Shadow),
    }
}

impl MaterialPipeline {
    /// Starts building the program's pipeline.
    pub fn new(context: &mut RenderContext, program: Arc<Program>, purpose: Purpose) -> MaterialPipeline {
        let shader = wgsl_for(&program, true);
        MaterialPipeline::with_shader(context, program, purpose, shader)
    }

    pub fn with_shader(
        context: &mut RenderContext,
        program: Arc<Program>,
        purpose: Purpose,
        mut shader: Wgsl,
    ) -> MaterialPipeline {
        let source: Arc<str> = std::mem::take(&mut shader.text).into();
        let mut request = |purpose| {
            context.pipelines.request(Description {
                source: source.clone(),
                bindings: shader.bindings.clone(),
                purpose,
                material: program.material,
            })
        };
        let pipeline = request(purpose);
        let shadow = shadow_purpose(&program).filter(|_| purpose == Purpose::Picture).map(request);
        let loop_warning = mesa::loop_warning(&context.gpu, &program);
        MaterialPipeline {
            needs: ShaderRequirements::of(&program),
            loop_warning,
            program,
            shader,
            pipeline,
            shadow,
            variant: None,
        }
    }

    /// Whether nothing more is to come from the driver.
    pub fn is_settled(&self) -> bool {
        self.problem().is_some() || self.variant.as_ref().is_some_and(|variant| !variant.is_interpreted())
    }

    /// Why the driver refused the pipeline.
    pub fn problem(&self) -> Option<&Problem> {
        [Some(&self.pipeline), self.shadow.as_ref()].into_iter().find_map(|job| job?.peek()?.as_ref().err())
    }

    /// The compiled variant, once its pipelines are ready.
    pub fn compiled(&mut self, context: &RenderContext) -> Option<Arc<MaterialVariant>> {
        if self.variant.as_ref().is_none_or(|variant| variant.is_interpreted()) {
            let ready = |job: &PipelineJob| -> Option<Arc<Pipeline>> { context.jobs.get(job)?.as_ref().ok().cloned() };
            let pipeline = ready(&self.pipeline)?;
            let shadow = self.shadow.as_ref().map_or(Some(None), |job| ready(job).map(Some))?;
            let (program, code) = (self.program.clone(), Code::Compiled(self.shader.params.clone()));
            let images = self.shader.images.iter().map(|image| Some(image.slot)).collect();
            self.variant =
                Some(Arc::new(MaterialVariant { program, needs: self.needs, code, images, pipeline, shadow }));
        }
        self.variant.clone()
    }

    /// The interpreted variant, if the interpreter can run the program now.
    pub fn interpreted(
        &mut self,
        context: &mut RenderContext,
        interpreter: &mut Interpreter,
    ) -> Option<Arc<MaterialVariant>> {
        if self.variant.is_none() {
            self.variant = interpreter.variant(context, &Routine::picture(&self.program)).map(Arc::new);
        }
        self.variant.clone()
    }
}
