//! All that drawing a graph needs of the processor, so that it can be made on another thread.

use crate::codegen::{ShaderRequirements, Wgsl, wgsl_for};
use crate::compile::{Options, Program, compile};
use crate::project::Project;
use crate::render::interpreter::{Draft, Plan};
use std::sync::Arc;

pub struct CompiledGraph {
    pub project: Project,
    pub program: Arc<Program>,
    pub requirements: ShaderRequirements,
    /// The text has been moved out of it, into `source`.
    pub(crate) shader: Wgsl,
    pub(crate) source: Arc<str>,
    /// Those that the shader reads.
    pub(crate) slots_read: Arc<[usize]>,
    /// How to interpret it until its pipeline is ready. Only a live program that is not too large has one.
    pub(crate) plan: Option<Plan>,
}

impl CompiledGraph {
    pub fn new(project: Project, options: &Options) -> CompiledGraph {
        let program = Arc::new(compile(project.source(), options));
        let mut shader = wgsl_for(&program, true);
        let used = program.fragment.instructions().chain(program.vertex.instructions());
        CompiledGraph {
            slots_read: used.filter_map(|id| program.slot_of(id)).collect(),
            requirements: ShaderRequirements::of(&program),
            source: std::mem::take(&mut shader.text).into(),
            plan: options.live.then(|| Plan::for_picture(&program, &Draft::of(&program))).flatten(),
            project,
            program,
            shader,
        }
    }
}
