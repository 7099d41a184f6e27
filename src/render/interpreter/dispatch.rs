//! Writes the function that runs any tape: its loops, and the cases of their steps.

use super::features::{Features, Output};
use super::opcode::{FIRST_OPERANDS, Opcode, StepKind};
use super::opcode_set::OpcodeSet;
use super::statements::Statements;
use super::step::{Action, Control};
use super::tape::case_of;
use crate::compile::MAX_VARYINGS;
use crate::wgsl::expand;

const LOOP: &str = include_str!("../../../shaders/render/interpreter_loop.wgsl");
const STEP: &str = include_str!("../../../shaders/render/interpreter_step.wgsl");

/// For one stage.
pub fn function(name: &str, set: &OpcodeSet, features: Features, statements: &mut Statements) -> String {
    let is_vertex = statements.is_vertex;
    let [cheap, costly, stop] = StepKind::ALL.map(|kind| {
        let calls = set.opcodes.iter().filter(|opcode| opcode.kind(is_vertex) == kind);
        let operands = calls.clone().map(Opcode::operands).fold(FIRST_OPERANDS, usize::max);
        let mut cases = if kind == StepKind::Cheap { own_cases(set, features, statements) } else { String::new() };
        cases.extend(calls.map(|opcode| case(set, &Action::Call(opcode.clone()), statements)));
        (!cases.is_empty()).then(|| step(operands, &cases))
    });
    let is_set = |flag: &str| if flag == "costly" { costly.is_some() } else { stop.is_some() };
    let values = [
        ("name", name),
        ("header", if is_vertex { "1" } else { "0" }),
        ("cheap_step", cheap.as_deref().unwrap_or_default()),
        ("costly_step", costly.as_deref().unwrap_or_default()),
        ("stop_step", stop.as_deref().unwrap_or_default()),
    ];
    expand(LOOP, is_set, &values)
}

/// The operands are read once, before the `switch`, since reading one takes more code than most cases do.
fn step(operands: usize, cases: &str) -> String {
    let read = |index: usize| match index.checked_sub(FIRST_OPERANDS) {
        None => format!("let operand_{index} = operand(word[{}]);\n", index + 1),
        Some(later) => format!("let operand_{index} = operand(tape[more + {}u][{}]);\n", later / 4, later % 4),
    };
    expand(STEP, |_| false, &[("operands", &String::from_iter((0..operands).map(read))), ("cases", cases)])
}

fn case(set: &OpcodeSet, action: &Action, statements: &mut Statements) -> String {
    let body = statements.computing(action, "out", |index| format!("operand_{index}"));
    format!("case {}u: {{ {body} }}\n", case_of(set, action))
}

/// Those that call no node.
fn own_cases(set: &OpcodeSet, features: Features, statements: &mut Statements) -> String {
    let is_fragment = !statements.is_vertex;
    let mut cases = String::new();
    let mut controls = vec![Control::Pad];
    if set.has_control_flow {
        let [if_zero, unless_zero] = [Control::JumpIfZero, Control::JumpUnlessZero].map(|jump| jump as usize);
        let jumps = format!("(operand_0.x == 0.0) == ((word.x & 0xffffu) == {if_zero}u)");
        cases += &format!("case {if_zero}u, {unless_zero}u: {{ next = select(next, tape[more].x, {jumps}); }}\n");
        controls.extend(Control::FLOW);
    }
    if features.output == Output::Results && is_fragment {
        let store = Control::Store as usize;
        cases += &format!("case {store}u: {{ store_result(tape[more].x, operand_0, operand_1.x != 0.0); }}\n");
    }
    controls.extend((set.kept_outputs() > 0).then_some(Control::Output));
    let varyings = (0..MAX_VARYINGS).filter(|_| features.vertex && is_fragment).map(Action::Varying);
    let actions = controls.into_iter().map(Action::Control).chain(varyings);
    cases.extend(actions.map(|action| case(set, &action, statements)));
    cases
}
