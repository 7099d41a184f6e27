//! Draws any graph with a shader that is already compiled, so that an edit waits for no driver.
//!
//! The program becomes a tape of steps in a buffer. The shader is a loop over the tape around a `switch`, whose
//! cases are generated from the node library.

mod code;
mod shader;
pub mod tape;
mod vocabulary;

use super::materials::material_pipeline::shadow_purpose;
use super::materials::pipelines::{Description, Pipeline, PipelineJob, Pipelines, Purpose};
use super::materials::variant::{self, MaterialVariant, RenderContext};
use crate::base::{Problem, Value};
use crate::codegen::EntryOptions;
use crate::codegen::ShaderRequirements;
use crate::compile::{Id, Program, Schedule};
use crate::document::{Blend, Material};
use code::{Code, Operand, Resources};
use rustc_hash::FxHashMap;
use shader::{Duties, MOST_STEPS};
use std::sync::Arc;
use tape::Tape;
use vocabulary::Vocabulary;

/// How many vocabularies are kept, beside the complete one.
const KEPT: usize = 6;
/// Leaves some iterations for the loops inside the library's nodes.
const MOST_SOFTWARE_STEPS: u64 = crate::render::device::mesa::MOST_ITERATIONS - 5_000;
/// The operations that reading and dispatching a step take.
const STEP_OPERATIONS: f64 = 60.0;

/// What to compute of a program.
#[derive(Clone)]
pub struct Routine {
    pub program: Arc<Program>,
    pub purpose: Purpose,
    /// For [`Purpose::Results`], each value and the tile to store it in.
    pub stores: Vec<(Id, u32)>,
    /// Stored floats fill three lanes.
    pub as_colors: bool,
    /// The graph's offset moves the vertices.
    pub displaces: bool,
}

impl Routine {
    /// The program's own outputs, drawn in the picture.
    pub fn picture(program: &Arc<Program>) -> Routine {
        Routine {
            program: program.clone(),
            purpose: Purpose::Picture,
            stores: Vec::new(),
            as_colors: false,
            displaces: true,
        }
    }
}

/// A routine as steps.
struct Plan {
    codes: [Code; 2],
    resources: Resources,
    results: Vec<Operand>,
    needed: Vocabulary,
    duties: Duties,
    needs: ShaderRequirements,
    operations: u64,
}

/// A vocabulary, and the pipelines that have been asked of it.
struct Machine {
    vocabulary: Vocabulary,
    is_complete: bool,
    pipelines: FxHashMap<(Duties, Purpose, Material), PipelineJob>,
}

#[derive(Default)]
pub struct Interpreter {
    /// The newest first.
    machines: Vec<Machine>,
    /// Has the whole library, on an adapter where unused opcodes cost nothing.
    complete: Option<Machine>,
}

impl Interpreter {
    /// `None` if no pipeline for it is ready, which starts one, or if the routine is too large.
    pub fn variant(&mut self, context: &mut RenderContext, routine: &Routine) -> Option<MaterialVariant> {
        let (program, software) = (&routine.program, context.gpu.is_software());
        let plan = Plan::of(routine, if software { MOST_SOFTWARE_STEPS } else { MOST_STEPS })?;
        let machine = self.machine(&plan, routine);
        let pipeline = machine.pipeline(context, plan.duties, routine.purpose, program.material)?;
        let shadow = shadow_purpose(program).filter(|_| routine.purpose == Purpose::Picture);
        let shadow = shadow.and_then(|purpose| machine.pipeline(context, plan.duties, purpose, program.material));

        let (vocabulary, [fragment, vertex]) = (&machine.vocabulary, &plan.codes);
        let all_cases: f64 = vocabulary.opcodes.iter().map(|opcode| 4.0 + f64::from(opcode.function.operations)).sum();
        let work =
            fragment.runs as f64 * (STEP_OPERATIONS + if software { all_cases } else { 0.0 }) + plan.operations as f64;
        let tape = Tape::pack(vocabulary, [fragment, vertex], &plan.results, program.probe_width.is_some(), work);
        let padded = |slots: &[usize], count| (0..count).map(|index| slots.get(index).copied()).collect::<Vec<_>>();
        let images = [
            padded(&plan.resources.textures, vocabulary.textures),
            padded(&plan.resources.volumes, vocabulary.volumes),
        ]
        .concat();
        Some(MaterialVariant {
            program: program.clone(),
            needs: plan.needs,
            code: variant::Code::Interpreted(tape),
            images,
            pipeline,
            shadow,
        })
    }

    /// Starts building what later edits of this routine's graph will run on.
    pub fn prepare(&mut self, context: &mut RenderContext, routine: &Routine) {
        if !context.gpu.is_software() {
            let complete = self.complete.get_or_insert_with(|| Machine {
                vocabulary: Vocabulary::complete(),
                is_complete: true,
                pipelines: FxHashMap::default(),
            });
            let duties = duties(routine, !routine.program.vertex.is_empty());
            complete.pipeline(context, duties, routine.purpose, routine.program.material);
        }
    }

    /// Whether a pipeline is being built.
    pub fn is_busy(&self) -> bool {
        self.jobs().any(|job| job.peek().is_none())
    }

    /// Why the driver refused an interpreter.
    pub fn problem(&self) -> Option<Problem> {
        self.jobs().find_map(|job| job.peek()?.as_ref().err().cloned())
    }

    fn jobs(&self) -> impl Iterator<Item = &PipelineJob> {
        self.machines.iter().chain(&self.complete).flat_map(|machine| machine.pipelines.values())
    }

    /// One that is ready if there is one, or else a small one, which will be ready soonest.
    fn machine(&mut self, plan: &Plan, routine: &Routine) -> &mut Machine {
        let key = key(plan.duties, routine.purpose, routine.program.material);
        let is_ready =
            |machine: &Machine| machine.pipelines.get(&key).is_some_and(|job| job.peek().is_some_and(Result::is_ok));
        let covering = || {
            self.machines
                .iter()
                .chain(&self.complete)
                .enumerate()
                .filter(|(_, machine)| machine.vocabulary.covers(&plan.needed))
        };
        let ready = covering()
            .filter(|(_, machine)| is_ready(machine))
            .min_by_key(|(_, machine)| machine.vocabulary.opcodes.len());
        match ready.or_else(|| covering().find(|(index, _)| *index < self.machines.len())).map(|(index, _)| index) {
            Some(index) => self.machines.iter_mut().chain(&mut self.complete).nth(index).expect("it was counted"),
            None => {
                // With every node of the graph, wired to the output or not, so that the next wire finds its opcode.
                let vocabulary =
                    Vocabulary::everyday().joined(&Vocabulary::for_loose_nodes(&routine.program)).joined(&plan.needed);
                self.machines.retain(|machine| {
                    machine.pipelines.values().any(|job| job.peek().is_some())
                        || !vocabulary.covers(&machine.vocabulary)
                });
                self.machines.truncate(KEPT - 1);
                self.machines.insert(0, Machine { vocabulary, is_complete: false, pipelines: FxHashMap::default() });
                &mut self.machines[0]
            }
        }
    }
}

/// Leaves out the settings that do not change this pipeline.
fn key(duties: Duties, purpose: Purpose, material: Material) -> (Duties, Purpose, Material) {
    let plain = Material { domain: material.domain, cull: material.cull, ..Material::default() };
    (duties, purpose, if purpose == Purpose::Picture { Material { order: 0, ..material } } else { plain })
}

impl Machine {
    fn pipeline(
        &mut self,
        context: &mut RenderContext,
        duties: Duties,
        purpose: Purpose,
        material: Material,
    ) -> Option<Arc<Pipeline>> {
        let key = key(duties, purpose, material);
        let job = self.pipelines.entry(key).or_insert_with(|| {
            let (source, bindings) = shader::write(&self.vocabulary, duties);
            let request = if self.is_complete { Pipelines::request_aside } else { Pipelines::request };
            request(&mut context.pipelines, Description { source: source.into(), bindings, purpose, material: key.2 })
        });
        context.jobs.get(job)?.as_ref().ok().cloned()
    }
}

fn duties(routine: &Routine, vertex: bool) -> Duties {
    let (entry, results) = (EntryOptions::of(&routine.program, true), routine.purpose == Purpose::Results);
    Duties {
        entry: if results { EntryOptions { lit: false, fog: false, additive: false, ..entry } } else { entry },
        vertex,
        results,
    }
}

impl Resources {
    fn of<'a>(program: &Program, schedules: impl IntoIterator<Item = &'a Schedule>) -> Resources {
        let is_volume = |slot: &usize| matches!(program.slots[*slot].value, Value::Volume(_));
        let (volumes, textures) = program.image_slots(schedules).into_iter().partition(is_volume);
        Resources { textures, volumes, gradients: program.gradient_slots().collect() }
    }
}

impl Plan {
    fn of(routine: &Routine, most_steps: u64) -> Option<Plan> {
        let (program, outputs) = (&*routine.program, &routine.program.outputs);
        let mut stores: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
        routine.stores.iter().for_each(|&(id, tile)| stores.entry(id).or_default().push(tile));
        let own_schedules;
        let (roots, (fragment, vertex)) = if routine.purpose == Purpose::Results {
            own_schedules = program.schedule(&stores.keys().copied().collect::<Vec<_>>());
            if program.is_past_limit(&own_schedules.0) {
                return None;
            }
            (Vec::new(), (&own_schedules.0, &own_schedules.1))
        } else {
            (outputs.fragment_roots(), (&program.fragment, &program.vertex))
        };
        let resources = Resources::of(program, [fragment, vertex]);
        let vertex_roots = program.vertex_roots(fragment);
        let codes = [
            Code::write(program, fragment, &resources, &roots, (&stores, routine.as_colors)),
            Code::write(program, vertex, &resources, &vertex_roots, (&FxHashMap::default(), false)),
        ];

        // In the order that `interpreter.wgsl` reads them.
        let (zero, one) = (Operand::number(0), Operand::number(1));
        let found = |id: Option<Id>, otherwise| {
            roots.iter().position(|root| Some(*root) == id).map_or(otherwise, |at| codes[0].results[at])
        };
        let alpha = found(outputs.alpha, one);
        let mut results = vec![found(Some(outputs.color), zero), alpha, found(outputs.alpha_clip, zero)];
        results.push(if program.material.blend == Blend::Opaque { one } else { alpha });
        results.extend((0..6).map(|field| found(outputs.surface.get(field).map(|(_, id)| *id), zero)));
        let (offset, varyings) = codes[1].results.split_at(outputs.offset.iter().len());
        results.extend([offset.first().copied().filter(|_| routine.displaces).unwrap_or(zero), zero]);
        results.extend(varyings);

        let needed = Vocabulary::for_codes([&codes[0], &codes[1]], &resources)
            .filter(|_| codes.iter().all(|code| code.runs.saturating_add(code.node_iterations) <= most_steps))?;
        let duties = duties(routine, !vertex.is_empty());
        let mut needs = ShaderRequirements::of_schedules(program, [fragment, vertex]);
        needs.shadow |= duties.entry.lit;
        Some(Plan {
            operations: program.worst_cost(fragment).operations,
            codes,
            resources,
            results,
            needed,
            duties,
            needs,
        })
    }
}
