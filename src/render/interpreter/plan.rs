//! A routine as steps, and what it takes to run them.

use super::code::{Code, StageCodes, Stores};
use super::draft::Draft;
use super::features::Features;
use super::opcode::Resources;
use super::opcode_set::OpcodeSet;
use super::routine::{Routine, Store};
use super::shader::MOST_STEPS;
use super::step::Operand;
use super::tape::{Results, Tape};
use super::tuning::Tuning;
use crate::codegen::{ShaderRequirements, link_callees};
use crate::compile::{Id, Program};
use crate::document::Blend;
use crate::render::materials::pipelines::{Pipeline, Purpose};
use crate::render::materials::variant::{self, MaterialVariant};
use std::sync::Arc;

/// A prepass is compiled, and is worth that only if it is this short.
const MOST_PREPASS_STEPS: u64 = 16;
const MOST_PREPASS_OPERATIONS: u64 = 1_000;
/// What `pack_other_inputs` in `g_buffer.wgsl` holds of the `Varyings`.
const OTHER_INPUTS: [&str; 4] = ["color", "particle", "uv2", "tangent"];

/// Making one needs no GPU.
pub struct Plan {
    pub routine: Routine,
    pub codes: StageCodes,
    pub resources: Resources,
    pub results: Results,
    pub needed: OpcodeSet,
    pub features: Features,
    pub requirements: ShaderRequirements,
    /// An upper estimate for one pixel, without the interpreter's own.
    pub operations: u64,
    /// For [`Purpose::Deferred`], what fills the G-buffer.
    pub prepass: Option<Box<Plan>>,
}

impl Plan {
    /// For a program's picture. It is deferred if a G-buffer can hold all that is seen of the surface, and depends on
    /// no more of the graph than a short alpha clip.
    pub fn for_picture(program: &Arc<Program>, draft: &Draft) -> Option<Plan> {
        let routine = |purpose| Routine { purpose, draft: draft.clone(), ..Routine::picture(program) };
        let material = program.material;
        let nodes_discard =
            program.callees_of([&program.fragment]).into_iter().any(|callee| program.callees[callee].function.discards);
        let is_solid = !program.is_screen() && material.blend == Blend::Opaque && material.depth_test && !nodes_discard;
        let is_simple = |prepass: &Plan| {
            let reads = prepass.requirements;
            most_steps(&prepass.codes) <= MOST_PREPASS_STEPS
                && prepass.operations <= MOST_PREPASS_OPERATIONS
                && !(reads.scene() || reads.bloom || reads.shadow || reads.light_volume)
        };
        let prepass = (is_solid && program.vertex.is_empty()).then(|| Plan::of(routine(Purpose::Prepass))).flatten();
        match prepass.filter(is_simple) {
            Some(prepass) => Some(Plan { prepass: Some(prepass.into()), ..Plan::of(routine(Purpose::Deferred))? }),
            None => Plan::of(routine(Purpose::Picture)),
        }
    }

    /// `None` if a pixel could take more than [`MOST_STEPS`], or the steps would not fit a tape.
    pub fn of(routine: Routine) -> Option<Plan> {
        let program = &*routine.program;
        let mut stores = Stores { as_colors: routine.as_colors, ..Stores::default() };
        for &store in &routine.stores {
            stores.after.entry(store.operands().fold(store.value, Id::max)).or_default().push(store);
        }
        let own_schedules;
        let outputs = &program.outputs;
        let (roots, fragment, vertex) = match routine.purpose {
            Purpose::Results => {
                own_schedules = program.schedule(&routine.stores.iter().flat_map(Store::operands).collect::<Vec<_>>());
                if program.is_past_limit(&own_schedules.0) {
                    return None;
                }
                (Vec::new(), &own_schedules.0, &own_schedules.1)
            }
            Purpose::Prepass => {
                let roots: Vec<Id> =
                    outputs.alpha_clip.iter().flat_map(|clip| outputs.alpha.iter().chain([clip])).copied().collect();
                own_schedules = program.schedule(&roots);
                (roots, &own_schedules.0, &own_schedules.1)
            }
            _ => (outputs.fragment_roots(), &program.fragment, &program.vertex),
        };
        let resources = Resources::of(program, [fragment, vertex]);
        let codes = StageCodes {
            fragment: Code::write(&routine, fragment, &resources, &roots, &stores),
            vertex: Code::write(&routine, vertex, &resources, &program.vertex_roots(fragment), &Stores::default()),
        };
        if most_steps(&codes) > MOST_STEPS {
            return None;
        }
        let features = Features::of(&routine, !vertex.is_empty());
        let mut requirements =
            ShaderRequirements::of_schedules(program, [fragment, vertex]).reduced_if(features.entry.reduced);
        requirements.shadow |= features.entry.lit;
        Some(Plan {
            needed: OpcodeSet::for_codes(&codes, &resources, Tape::most_words(&codes))?,
            results: results(&routine, &roots, &codes),
            operations: program.worst_cost(fragment).operations,
            prepass: None,
            codes,
            resources,
            features,
            requirements,
            routine,
        })
    }

    /// Whether such an adapter lets a shader run for as long.
    pub fn fits(&self, tuning: Tuning) -> bool {
        most_steps(&self.codes) <= tuning.most_steps
    }

    /// With every node of the graph, wired to the output or not, so that the next wire finds its opcode.
    pub fn roomy_set(&self, tuning: Tuning) -> OpcodeSet {
        OpcodeSet::everyday(tuning).joined(&OpcodeSet::for_all_nodes(&self.routine.program)).joined(&self.needed)
    }

    /// How many passes fill what the program reads of a G-buffer.
    pub fn g_buffer_passes(&self) -> u32 {
        let program = &self.routine.program;
        let mut linker = link_callees(program, program.callees_of([&program.fragment]));
        linker.require_inputs();
        1 + u32::from(linker.varyings().iter().any(|field| OTHER_INPUTS.contains(&field.as_str())))
    }

    /// The material that runs `tape`, which is packed for `set`.
    pub fn variant(&self, set: &OpcodeSet, tape: Tape, pipeline: Arc<Pipeline>) -> MaterialVariant {
        let padded = |slots: &[usize], count| (0..count).map(|index| slots.get(index).copied()).collect::<Vec<_>>();
        let Resources { textures, volumes, .. } = &self.resources;
        MaterialVariant {
            program: self.routine.program.clone(),
            requirements: self.requirements,
            code: variant::Code::Interpreted(tape, self.routine.draft.clone()),
            images: [padded(textures, set.textures), padded(volumes, set.volumes)].concat(),
            pipeline,
            shadow: None,
            prepass: None,
        }
    }
}

fn most_steps(codes: &StageCodes) -> u64 {
    let of_code = |code: &&Code| code.runs.saturating_add(code.node_iterations).saturating_add(code.stops as u64);
    codes.both().iter().map(of_code).max().unwrap_or(0)
}

/// `roots` are the values that the fragment stage's code was asked for.
fn results(routine: &Routine, roots: &[Id], codes: &StageCodes) -> Results {
    let program = &routine.program;
    let outputs = &program.outputs;
    let [zero, one] = [0, 1].map(Operand::number);
    let computed = |id: Id| roots.iter().position(|root| *root == id).map(|at| codes.fragment.results[at]);
    let alpha = outputs.alpha.and_then(computed).unwrap_or(one);
    // The prepass has clipped a deferred picture.
    let clip = outputs.alpha_clip.filter(|_| routine.purpose != Purpose::Deferred);
    let (offset, varyings) = codes.vertex.results.split_at(outputs.offset.is_some().into());
    Results {
        color: computed(outputs.color).unwrap_or(zero),
        is_probe: program.probe_width.is_some(),
        alpha_to_clip: if clip.is_some() { alpha } else { one },
        clip_threshold: clip.and_then(computed).unwrap_or(zero),
        alpha: if program.material.blend == Blend::Opaque { one } else { alpha },
        surface: std::array::from_fn(|field| {
            outputs.surface.get(field).and_then(|(_, id)| computed(*id)).unwrap_or(zero)
        }),
        offset: offset.first().copied().filter(|_| routine.displaces).unwrap_or(zero),
        varyings: varyings.to_vec(),
    }
}
