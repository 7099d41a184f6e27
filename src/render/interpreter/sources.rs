//! The interpreter's shaders as text, for other compilers to check.

use super::draft::Draft;
use super::plan::Plan;
use super::routine::{Routine, Store};
use super::shader::{self, Form};
use super::tuning::Tuning;
use super::unrolled;
use crate::compile::Program;
use crate::render::materials::pipelines::Purpose;
use std::sync::Arc;

/// What a GPU is given for a live program, each shader with a name. None is for a program that is too large.
pub struct InterpreterSources(pub Vec<(&'static str, String)>);

impl InterpreterSources {
    pub fn of(program: &Arc<Program>) -> InterpreterSources {
        let roots = program.outputs.fragment_roots().into_iter().zip(0..);
        let stores = roots.map(|(value, tile)| Store { value, is_reached: None, tile }).collect();
        let previews = Plan::of(Routine { purpose: Purpose::Results, stores, ..Routine::picture(program) });
        let interpreter = |plan: &Plan| shader::write(&plan.roomy_set(Tuning::HARDWARE), plan.features, Form::Loop).0;
        let picture = Plan::for_picture(program, &Draft::of(program));
        let prepass = picture.as_ref().and_then(|plan| plan.prepass.as_deref());
        let sources = [
            ("picture", picture.as_ref().map(interpreter)),
            ("compiled_prepass", prepass.map(|plan| unrolled::source(plan).0)),
            ("previews", previews.as_ref().map(interpreter)),
            ("compiled_previews", previews.map(|plan| unrolled::source(&plan).0)),
        ];
        InterpreterSources(sources.into_iter().filter_map(|(name, source)| Some((name, source?))).collect())
    }
}
