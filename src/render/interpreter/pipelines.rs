//! The interpreter's pipelines, one family for each opcode set, and which of them runs a plan.

use super::features::Features;
use super::opcode_set::OpcodeSet;
use super::plan::Plan;
use super::routine::Routine;
use super::shader::{self, Form};
use super::tape::Tape;
use super::tuning::Tuning;
use super::unrolled::Unrolled;
use crate::base::Problem;
use crate::compile::Program;
use crate::document::Material;
use crate::render::device::pacing::Work;
use crate::render::materials::context::RenderContext;
use crate::render::materials::pipelines::{Description, Pipeline, PipelineTask, Purpose, pipeline_resolution};
use crate::render::materials::variant::{MaterialVariant, Prepass};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many opcode sets are kept.
const KEPT: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    features: Features,
    purpose: Purpose,
    material: Material,
}

/// An opcode set, and the pipelines that have been asked of it.
struct SetPipelines {
    opcode_set: OpcodeSet,
    pipelines: FxHashMap<PipelineKey, PipelineTask>,
}

#[derive(Default)]
pub struct Interpreter {
    /// The newest first.
    sets: Vec<SetPipelines>,
    /// That of the last program to be deferred.
    prepass: Option<(Arc<Program>, Unrolled)>,
    /// Goes at the end of each shader.
    appended: &'static str,
}

impl Interpreter {
    /// One whose shaders every driver refuses.
    #[cfg(feature = "internals")]
    pub fn invalid() -> Interpreter {
        Interpreter { appended: "not WGSL", ..Interpreter::default() }
    }

    /// `None` if no pipeline for it is ready, which starts one, or if it is too long for this adapter.
    pub fn variant(&mut self, context: &mut RenderContext, plan: &Plan) -> Option<MaterialVariant> {
        let tuning = Tuning::of(&context.gpu);
        if !plan.fits(tuning) {
            return None;
        }
        let Routine { program, purpose, .. } = &plan.routine;
        let prepass = plan.prepass.as_ref().map(|prepass| self.prepass(context, prepass));
        let appended = self.appended;
        let set = self.set_for(plan, tuning);
        let mut pipeline_for =
            |purpose| set.pipeline(context, PipelineKey::new(plan.features, purpose, program.material), appended);
        let pipeline = pipeline_for(*purpose)?;
        let shadow = Purpose::for_shadow_of(program).filter(|_| *purpose == Purpose::Picture).and_then(pipeline_for);
        let set = &set.opcode_set;
        let work = Work { interpreted: plan.codes.fragment.load.operations(set, tuning), compiled: 0.0 };
        let tape = Tape::pack(set, &plan.codes, &plan.results, work);
        let prepass = match prepass {
            Some(variant) => Some(Prepass { variant: variant?.into(), passes: plan.g_buffer_passes() }),
            None => None,
        };
        Some(MaterialVariant { shadow, prepass, ..plan.variant(set, tape, pipeline) })
    }

    /// An edit that leaves the alpha clip alone gives the same shader, and so a pipeline that is ready.
    fn prepass(&mut self, context: &mut RenderContext, plan: &Plan) -> Option<MaterialVariant> {
        let program = &plan.routine.program;
        self.prepass.take_if(|(known, _)| !Arc::ptr_eq(known, program));
        let (_, unrolled) = self.prepass.get_or_insert_with(|| (program.clone(), Unrolled::new(context, plan)));
        unrolled.variant(context, plan)
    }

    /// Whether the driver has refused an interpreter that could have run the plan.
    pub fn is_refused(&self, plan: &Plan) -> bool {
        self.sets.iter().any(|set| matches!(set.result_for(plan), Some(Err(_))))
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
        let prepass = self.prepass.iter().flat_map(|(_, unrolled)| unrolled.tasks());
        self.sets.iter().flat_map(|set| set.pipelines.values()).chain(prepass)
    }

    /// The smallest that is ready, or else the newest that covers the plan, or else a new one.
    fn set_for(&mut self, plan: &Plan, tuning: Tuning) -> &mut SetPipelines {
        let ready = self.sets.iter().enumerate().filter(|(_, set)| matches!(set.result_for(plan), Some(Ok(_))));
        let ready = ready.min_by_key(|(_, set)| set.opcode_set.opcodes.len()).map(|(index, _)| index);
        if let Some(index) = ready.or_else(|| self.sets.iter().position(|set| set.opcode_set.covers(&plan.needed))) {
            return &mut self.sets[index];
        }
        let opcode_set = plan.roomy_set(tuning);
        self.sets.retain(|set| {
            set.pipelines.values().any(|task| task.peek().is_some()) || !opcode_set.covers(&set.opcode_set)
        });
        self.sets.truncate(KEPT - 1);
        self.sets.insert(0, SetPipelines { opcode_set, pipelines: FxHashMap::default() });
        &mut self.sets[0]
    }
}

impl PipelineKey {
    /// Leaves out the settings that do not change the pipeline.
    fn new(features: Features, purpose: Purpose, material: Material) -> PipelineKey {
        let material = match purpose {
            Purpose::Picture => Material { order: 0, resolution: pipeline_resolution(material), ..material },
            Purpose::Deferred => Material::default(),
            _ => Material { domain: material.domain, cull: material.cull, ..Material::default() },
        };
        PipelineKey { features, purpose, material }
    }
}

impl SetPipelines {
    /// What the driver has made of the pipeline that would run the plan.
    fn result_for(&self, plan: &Plan) -> Option<&Result<Arc<Pipeline>, Problem>> {
        let key = PipelineKey::new(plan.features, plan.routine.purpose, plan.routine.program.material);
        self.pipelines.get(&key).filter(|_| self.opcode_set.covers(&plan.needed))?.peek()
    }

    fn pipeline(&mut self, context: &mut RenderContext, key: PipelineKey, appended: &str) -> Option<Arc<Pipeline>> {
        let task = self.pipelines.entry(key).or_insert_with(|| {
            let (source, bindings) = shader::write(&self.opcode_set, key.features, Form::Loop);
            context.pipelines.request(Description {
                label: "interpreter".into(),
                source: (source + appended).into(),
                bindings,
                purpose: key.purpose,
                material: key.material,
            })
        });
        context.result_of(task)?.as_ref().ok().cloned()
    }
}
