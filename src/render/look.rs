//! A graph on its way to the screen: compiled if its pipeline is ready, and until then interpreted.

use super::interpreter::{Interpreter, Routine};
use super::pipelines::{Description, Pipeline, PipelineJob, Purpose};
use super::shading::{Code, Shading, Workshop};
use super::{ShaderRequirements, mesa};
use crate::base::Problem;
use crate::codegen::{Wgsl, wgsl_for};
use crate::compile::Program;
use crate::document::Blend;
use std::sync::Arc;

pub struct Look {
    pub program: Arc<Program>,
    pub needs: ShaderRequirements,
    /// Kept, since the editor asks for problems in every frame.
    pub loop_warning: Option<Problem>,
    shader: Wgsl,
    pipeline: PipelineJob,
    shadow: Option<PipelineJob>,
    shading: Option<Arc<Shading>>,
}

/// The pipeline that draws a program's shadow, if its mesh alone would cast the wrong one.
pub fn shadow_purpose(program: &Program) -> Option<Purpose> {
    match &program.outputs {
        _ if program.material.blend != Blend::Opaque || program.is_screen() => None,
        _ if program.discards() => Some(Purpose::ClippedShadow),
        outputs => outputs.offset.map(|_| Purpose::Shadow),
    }
}

impl Look {
    /// Starts building the program's pipeline.
    pub fn new(workshop: &mut Workshop, program: Arc<Program>, purpose: Purpose) -> Look {
        let shader = wgsl_for(&program, true);
        Look::with_shader(workshop, program, purpose, shader)
    }

    pub fn with_shader(workshop: &mut Workshop, program: Arc<Program>, purpose: Purpose, mut shader: Wgsl) -> Look {
        let source: Arc<str> = std::mem::take(&mut shader.text).into();
        let mut request = |purpose| {
            workshop.pipelines.request(Description {
                source: source.clone(),
                bindings: shader.bindings.clone(),
                purpose,
                material: program.material,
            })
        };
        let pipeline = request(purpose);
        let shadow = shadow_purpose(&program).filter(|_| purpose == Purpose::Picture).map(request);
        let loop_warning = mesa::loop_warning(&workshop.gpu, &program);
        Look { needs: ShaderRequirements::of(&program), loop_warning, program, shader, pipeline, shadow, shading: None }
    }

    /// Whether nothing more is to come from the driver.
    pub fn is_settled(&self) -> bool {
        self.problem().is_some() || self.shading.as_ref().is_some_and(|shading| !shading.is_interpreted())
    }

    /// Why the driver refused the pipeline.
    pub fn problem(&self) -> Option<&Problem> {
        [Some(&self.pipeline), self.shadow.as_ref()].into_iter().find_map(|job| job?.peek()?.as_ref().err())
    }

    /// The compiled shading, once its pipelines are ready.
    pub fn compiled(&mut self, workshop: &Workshop) -> Option<Arc<Shading>> {
        if self.shading.as_ref().is_none_or(|shading| shading.is_interpreted()) {
            let ready = |job: &PipelineJob| -> Option<Arc<Pipeline>> { workshop.jobs.get(job)?.as_ref().ok().cloned() };
            let pipeline = ready(&self.pipeline)?;
            let shadow = self.shadow.as_ref().map_or(Some(None), |job| ready(job).map(Some))?;
            let (program, code) = (self.program.clone(), Code::Compiled(self.shader.params.clone()));
            let images = self.shader.images.iter().map(|image| Some(image.slot)).collect();
            self.shading = Some(Arc::new(Shading { program, needs: self.needs, code, images, pipeline, shadow }));
        }
        self.shading.clone()
    }

    /// The interpreted shading, if the interpreter can run the program now.
    pub fn interpreted(&mut self, workshop: &mut Workshop, interpreter: &mut Interpreter) -> Option<Arc<Shading>> {
        if self.shading.is_none() {
            self.shading = interpreter.shading(workshop, &Routine::picture(&self.program)).map(Arc::new);
        }
        self.shading.clone()
    }
}
