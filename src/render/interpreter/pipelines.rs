//! The interpreter's pipelines, one family for each opcode set, and which of them runs a plan.

use super::features::Features;
use super::opcode_set::OpcodeSet;
use super::plan::Plan;
use super::routine::Routine;
use super::shader;
use super::tape::Tape;
use crate::base::Problem;
use crate::document::Material;
use crate::render::materials::context::RenderContext;
use crate::render::materials::pipelines::{
    Description, Pipeline, PipelineTask, Pipelines, Purpose, pipeline_resolution,
};
use crate::render::materials::variant::{self, MaterialVariant};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many opcode sets are kept, beside the complete one.
const KEPT: usize = 6;
/// The operations that reading and dispatching a step take.
const STEP_OPERATIONS: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    features: Features,
    purpose: Purpose,
    material: Material,
}

/// An opcode set, and the pipelines that have been asked of it.
struct SetPipelines {
    opcode_set: OpcodeSet,
    is_complete: bool,
    pipelines: FxHashMap<PipelineKey, PipelineTask>,
}

#[derive(Default)]
pub struct Interpreter {
    /// The newest first.
    sets: Vec<SetPipelines>,
    /// Has the whole library, on an adapter where unused opcodes cost nothing.
    complete: Option<SetPipelines>,
}

impl Interpreter {
    /// `None` if no pipeline for it is ready, which starts one, or if it is too long for this adapter.
    pub fn variant(&mut self, context: &mut RenderContext, plan: &Plan) -> Option<MaterialVariant> {
        if !plan.fits(&context.gpu) {
            return None;
        }
        let routine = &plan.routine;
        let program = &routine.program;
        let software = context.gpu.is_software();
        let set = self.set_for(plan, routine);
        let pipeline = set.pipeline(context, plan.features, routine.purpose, program.material)?;
        let shadow = Purpose::for_shadow_of(program).filter(|_| routine.purpose == Purpose::Picture);
        let shadow = shadow.and_then(|purpose| set.pipeline(context, plan.features, purpose, program.material));

        let opcode_set = &set.opcode_set;
        let all_cases: f64 = opcode_set.opcodes.iter().map(|opcode| 4.0 + f64::from(opcode.function.operations)).sum();
        let per_step = STEP_OPERATIONS + if software { all_cases } else { 0.0 };
        let work = plan.codes.fragment.runs as f64 * per_step + plan.operations as f64;
        let tape = Tape::pack(opcode_set, &plan.codes, &plan.results, work);
        let padded = |slots: &[usize], count| (0..count).map(|index| slots.get(index).copied()).collect::<Vec<_>>();
        let images = [
            padded(&plan.resources.textures, opcode_set.textures),
            padded(&plan.resources.volumes, opcode_set.volumes),
        ]
        .concat();
        Some(MaterialVariant {
            program: program.clone(),
            requirements: plan.requirements,
            code: variant::Code::Interpreted(tape),
            images,
            pipeline,
            shadow,
        })
    }

    /// Starts building what later edits of this routine's graph will run on.
    pub fn prepare(&mut self, context: &mut RenderContext, routine: &Routine) {
        if !context.gpu.is_software() {
            let complete = self.complete.get_or_insert_with(|| SetPipelines {
                opcode_set: OpcodeSet::complete(),
                is_complete: true,
                pipelines: FxHashMap::default(),
            });
            let features = Features::of(routine, !routine.program.vertex.is_empty());
            complete.pipeline(context, features, routine.purpose, routine.program.material);
        }
    }

    /// Whether a pipeline is being built.
    pub fn is_busy(&self) -> bool {
        self.tasks().any(|task| task.peek().is_none())
    }

    /// Why the driver refused an interpreter.
    pub fn problem(&self) -> Option<Problem> {
        self.tasks().find_map(|task| task.peek()?.as_ref().err().cloned())
    }

    fn tasks(&self) -> impl Iterator<Item = &PipelineTask> {
        self.sets.iter().chain(&self.complete).flat_map(|set| set.pipelines.values())
    }

    /// One that is ready if there is one, or else a small one, which will be ready soonest.
    fn set_for(&mut self, plan: &Plan, routine: &Routine) -> &mut SetPipelines {
        let key = PipelineKey::new(plan.features, routine.purpose, routine.program.material);
        let is_ready =
            |set: &SetPipelines| set.pipelines.get(&key).is_some_and(|task| task.peek().is_some_and(Result::is_ok));
        let covering = || {
            self.sets.iter().chain(&self.complete).enumerate().filter(|(_, set)| set.opcode_set.covers(&plan.needed))
        };
        let ready = covering().filter(|(_, set)| is_ready(set)).min_by_key(|(_, set)| set.opcode_set.opcodes.len());
        match ready.or_else(|| covering().find(|(index, _)| *index < self.sets.len())).map(|(index, _)| index) {
            Some(index) => self.sets.iter_mut().chain(&mut self.complete).nth(index).expect("it was counted"),
            None => {
                // With every node of the graph, wired to the output or not, so that the next wire finds its opcode.
                let opcode_set =
                    OpcodeSet::everyday().joined(&OpcodeSet::for_all_nodes(&routine.program)).joined(&plan.needed);
                self.sets.retain(|set| {
                    set.pipelines.values().any(|task| task.peek().is_some()) || !opcode_set.covers(&set.opcode_set)
                });
                self.sets.truncate(KEPT - 1);
                self.sets.insert(0, SetPipelines { opcode_set, is_complete: false, pipelines: FxHashMap::default() });
                &mut self.sets[0]
            }
        }
    }
}

impl PipelineKey {
    /// Leaves out the settings that do not change the pipeline.
    fn new(features: Features, purpose: Purpose, material: Material) -> PipelineKey {
        let material = match purpose {
            Purpose::Picture => Material { order: 0, resolution: pipeline_resolution(material), ..material },
            _ => Material { domain: material.domain, cull: material.cull, ..Material::default() },
        };
        PipelineKey { features, purpose, material }
    }
}

impl SetPipelines {
    fn pipeline(
        &mut self,
        context: &mut RenderContext,
        features: Features,
        purpose: Purpose,
        material: Material,
    ) -> Option<Arc<Pipeline>> {
        let key = PipelineKey::new(features, purpose, material);
        let task = self.pipelines.entry(key).or_insert_with(|| {
            let (source, bindings) = shader::write(&self.opcode_set, features);
            let request = if self.is_complete { Pipelines::request_aside } else { Pipelines::request };
            request(
                &mut context.pipelines,
                Description {
                    label: "interpreter".into(),
                    source: source.into(),
                    bindings,
                    purpose,
                    material: key.material,
                },
            )
        });
        context.result_of(task)?.as_ref().ok().cloned()
    }
}
