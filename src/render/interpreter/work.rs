//! Estimates the operations that interpreting a pixel takes.

use super::opcode::{FIRST_OPERANDS, Opcode, StepKind};
use super::opcode_set::OpcodeSet;
use super::tuning::Tuning;

/// What reading and dispatching a step with no further operands takes.
const STEP_OPERATIONS: f64 = 60.0;
const OPERAND_OPERATIONS: f64 = 15.0;
const CASE_OPERATIONS: f64 = 4.0;
/// The share of its iterations that a loop which can end early is taken to make.
pub const EARLY_END_SHARE: f64 = 0.5;

/// What a pixel is likely to run.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// By [`StepKind`].
    steps: [f64; 3],
    /// Those of the nodes' own functions.
    operations: f64,
}

impl Load {
    pub fn add(&mut self, kind: StepKind, operations: u32, times: f64) {
        self.steps[kind as usize] += times;
        self.operations += times * f64::from(operations);
    }

    pub fn operations(&self, set: &OpcodeSet, tuning: Tuning) -> f64 {
        let of_kind = |kind: StepKind| {
            let cases = set.opcodes.iter().filter(|opcode| opcode.kind(false) == kind);
            let operands = cases.clone().map(Opcode::operands).max().unwrap_or(0).saturating_sub(FIRST_OPERANDS);
            let in_cases: f64 = cases.map(|opcode| CASE_OPERATIONS + f64::from(opcode.function.operations)).sum();
            let each = STEP_OPERATIONS + OPERAND_OPERATIONS * operands as f64 + tuning.unchosen_cost * in_cases;
            self.steps[kind as usize] * each
        };
        StepKind::ALL.map(of_kind).iter().sum::<f64>() + self.operations
    }
}
