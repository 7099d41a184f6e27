//! Finds the node that makes a shader read something that a target cannot give.

use super::link::link_callees;
use crate::base::{Name, Problem};
use crate::compile::{Op, Program, Schedule};

/// The id of the first node in `schedules` whose code leads to the library's declaration `name`.
pub fn user_of<'a>(program: &'a Program, schedules: &[&Schedule], name: &str) -> Option<&'a Name> {
    let uses = |callee: &usize| {
        let mut linker = link_callees(program, [*callee]);
        linker.require_inputs();
        linker.names().contains(name)
    };
    let user = program.callees_of(schedules.iter().copied()).into_iter().find(uses)?;
    let mut instructions = schedules.iter().flat_map(|schedule| schedule.instructions()).map(|id| &program[id]);
    let call = instructions.find(|call| matches!(call.op, Op::Call { callee, .. } if callee as usize == user))?;
    Some(&program.node_ids[call.origin as usize])
}

/// Places a problem at the first node that leads to `name`.
pub fn at_user_of(problem: Problem, program: &Program, name: &str) -> Problem {
    match user_of(program, &[&program.fragment, &program.vertex], name) {
        Some(id) => problem.at_node(id),
        None => problem,
    }
}
