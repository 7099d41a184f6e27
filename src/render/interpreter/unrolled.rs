//! A plan compiled to a shader of its own: a prepass, or thumbnails and readings that the interpreter cannot give.
//!
//! Its values are still in a tape, so its text changes only with the steps.

use super::code::Code;
use super::plan::Plan;
use super::routine::Routine;
use super::shader::{self, Form};
use super::statements::Statements;
use super::step::{Action, Control, Operand, Place, Target};
use super::tape::Tape;
use crate::codegen::MaterialBinding;
use crate::render::device::pacing::Work;
use crate::render::materials::context::RenderContext;
use crate::render::materials::pipelines::{Description, PipelineTask, Purpose};
use crate::render::materials::variant::MaterialVariant;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub struct Unrolled {
    pipeline: PipelineTask,
    shadow: Option<PipelineTask>,
}

impl Unrolled {
    /// Starts building the pipelines.
    pub fn new(context: &mut RenderContext, plan: &Plan) -> Unrolled {
        let Routine { program, purpose, .. } = &plan.routine;
        let (source, bindings) = source(plan);
        let source: Arc<str> = source.into();
        let mut request = |purpose| {
            let (source, bindings) = (source.clone(), bindings.clone());
            let label = "unrolled tape".into();
            context.pipelines.request(Description { label, source, bindings, purpose, material: program.material })
        };
        let shadow = Purpose::for_shadow_of(program).filter(|_| *purpose == Purpose::Prepass);
        Unrolled { pipeline: request(*purpose), shadow: shadow.map(request) }
    }

    /// `None` until the pipelines are ready.
    pub fn variant(&self, context: &RenderContext, plan: &Plan) -> Option<MaterialVariant> {
        let ready = |task: &PipelineTask| context.result_of(task)?.clone().ok();
        let shadow = match &self.shadow {
            Some(task) => Some(ready(task)?),
            None => None,
        };
        let pipeline = ready(&self.pipeline)?;
        Some(MaterialVariant { shadow, ..plan.variant(&plan.needed, tape_of(plan), pipeline) })
    }

    pub fn tasks(&self) -> impl Iterator<Item = &PipelineTask> {
        [&self.pipeline].into_iter().chain(&self.shadow)
    }

    pub fn is_refused(&self) -> bool {
        self.pipeline.peek().is_some_and(Result::is_err)
    }
}

pub fn source(plan: &Plan) -> (String, Vec<MaterialBinding>) {
    shader::write(&plan.needed, plan.features, Form::Unrolled(&plan.codes, &tape_of(plan)))
}

fn tape_of(plan: &Plan) -> Tape {
    Tape::pack(&plan.needed, &plan.codes, &plan.results, Work { compiled: plan.operations as f64, interpreted: 0.0 })
}

/// The function that runs one stage's code, with an `if` or a `while` for each jump.
pub fn function(name: &str, code: &Code, tape: &Tape, statements: &mut Statements) -> String {
    let jumps_back = code.steps.iter().enumerate().filter_map(|(index, step)| match step.target {
        Some(Target::Step(target)) if target < index => Some(target),
        _ => None,
    });
    let loop_tops: FxHashSet<usize> = jumps_back.collect();
    let mut text = format!("fn {name}(in: Inputs, is_wanted: bool) {{\n");
    // The steps before which the open blocks end.
    let mut ends = Vec::new();
    for (index, step) in code.steps.iter().enumerate() {
        while ends.pop_if(|end| *end == index).is_some() {
            text += "}\n";
        }
        let operand = |index: usize| read(step.operands[index], tape);
        match (&step.action, step.destination, step.target) {
            (action, Some(register), _) => {
                text += &statements.computing(action, &format!("registers[{register}]"), operand);
            }
            (_, _, Some(Target::Tile(tile))) => {
                text += &format!("store_result({tile}u, {}, {}.x != 0.0);", operand(0), operand(1));
            }
            (action, _, Some(Target::Step(end))) if end > index => {
                let keyword = if loop_tops.contains(&index) { "while" } else { "if" };
                let runs_when = if matches!(action, Action::Control(Control::JumpIfZero)) { "!=" } else { "==" };
                text += &format!("{keyword} {}.x {runs_when} 0.0 {{", operand(0));
                ends.push(end);
            }
            _ => {}
        }
        text += "\n";
    }
    text + "}\n"
}

/// What `operand` in `interpreter.wgsl` gives.
fn read(Operand { place, splat, width }: Operand, tape: &Tape) -> String {
    let value = match place {
        Place::Register(register) => format!("registers[{register}]"),
        constant => format!("bitcast<vec4f>(tape[{}])", tape.word_of(constant)),
    };
    let components = &if splat { "xxxx" } else { "xyzw" }[..width.into()];
    format!("vec4f({value}.{components}{})", ", 0.0".repeat(usize::from(4 - width)))
}
