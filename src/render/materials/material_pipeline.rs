//! A graph on its way to the screen: compiled if its pipeline is ready, and until then interpreted.

use super::compiled::CompiledGraph;
use super::context::RenderContext;
use super::pipelines::{Description, PipelineTask, Purpose};
use super::variant::{Code, MaterialVariant};
use crate::base::Problem;
use crate::render::device::mesa;
use crate::render::interpreter::Interpreter;
use std::sync::Arc;

pub struct MaterialPipeline {
    pub graph: Arc<CompiledGraph>,
    /// Kept, since the editor asks for problems in every frame.
    pub loop_warning: Option<Problem>,
    pipeline: PipelineTask,
    shadow: Option<PipelineTask>,
    variant: Option<Arc<MaterialVariant>>,
}

impl MaterialPipeline {
    /// Starts building the graph's pipeline.
    pub fn new(context: &mut RenderContext, graph: Arc<CompiledGraph>, purpose: Purpose) -> MaterialPipeline {
        let mut request = |purpose| {
            context.pipelines.request(Description {
                label: graph.program.name.clone(),
                source: graph.source.clone(),
                bindings: graph.shader.bindings.clone(),
                purpose,
                material: graph.program.material,
            })
        };
        let pipeline = request(purpose);
        let shadow = Purpose::for_shadow_of(&graph.program).filter(|_| purpose == Purpose::Picture).map(request);
        let loop_warning = mesa::loop_warning(&context.gpu.info, &graph.program);
        MaterialPipeline { graph, loop_warning, pipeline, shadow, variant: None }
    }

    /// Whether nothing more is to come from the driver.
    pub fn is_settled(&self) -> bool {
        self.problem().is_some() || self.variant.as_ref().is_some_and(|variant| !variant.is_interpreted())
    }

    /// Why the driver refused the pipeline.
    pub fn problem(&self) -> Option<&Problem> {
        [&self.pipeline].into_iter().chain(&self.shadow).find_map(|task| task.peek()?.as_ref().err())
    }

    /// The compiled variant, once its pipelines are ready.
    pub fn compiled(&mut self, context: &RenderContext) -> Option<Arc<MaterialVariant>> {
        if self.variant.as_ref().is_none_or(|variant| variant.is_interpreted()) {
            let ready = |task: &PipelineTask| context.result_of(task)?.as_ref().ok().cloned();
            let pipeline = ready(&self.pipeline)?;
            let shadow = match &self.shadow {
                Some(task) => Some(ready(task)?),
                None => None,
            };
            self.variant = Some(Arc::new(MaterialVariant {
                program: self.graph.program.clone(),
                requirements: self.graph.requirements,
                code: Code::Compiled {
                    params: self.graph.shader.params.clone(),
                    slots_read: self.graph.slots_read.clone(),
                },
                images: self.graph.shader.images.iter().map(|image| Some(image.slot)).collect(),
                pipeline,
                shadow,
                prepass: None,
            }));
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
            self.variant = interpreter.variant(context, self.graph.plan.as_ref()?).map(Arc::new);
        }
        self.variant.clone()
    }
}
