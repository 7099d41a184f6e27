//! Shortens the marches of an interpreted picture, which the compiled one soon replaces.

use crate::base::Value;
use crate::compile::{Id, Op, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// A march keeps this share of its steps, and at least `FEWEST_STEPS`.
const SHARE: f32 = 0.25;
const FEWEST_STEPS: f32 = 12.0;

/// The slots whose values an interpreted picture lowers.
#[derive(Clone, Default)]
pub struct Draft {
    step_counts: FxHashSet<usize>,
}

impl Draft {
    /// A march is a loop whose count the graph also computes with, as it must to fit its stride to the count.
    /// Cutting any other loop short would give another picture, and not just a rougher one.
    pub fn of(program: &Program) -> Draft {
        let used = || program.fragment.instructions().map(|id| &program[id]);
        let loops = used().filter(|instruction| matches!(instruction.op, Op::Loop(_)));
        let counts: FxHashSet<usize> = loops.filter_map(|it| program.slot_of(it.loop_parts().count)).collect();
        let calls = used().filter(|instruction| matches!(instruction.op, Op::Call { .. }));
        let arguments = calls.flat_map(|call| &call.args).filter_map(|arg| program.slot_of(*arg));
        Draft { step_counts: arguments.filter(|slot| counts.contains(slot)).collect() }
    }

    /// What stands in for a slot's value, if anything does.
    pub fn lowered(&self, slot: usize, value: &Value) -> Option<Value> {
        let steps = *value.components().first().filter(|_| self.step_counts.contains(&slot))?;
        (steps > FEWEST_STEPS).then(|| Value::Float((steps * SHARE).floor().max(FEWEST_STEPS)))
    }

    /// The most that each loop makes, with the program's own values.
    pub fn iterations(&self, program: &Program) -> FxHashMap<Id, u64> {
        program.most_iterations_with(|slot| self.lowered(slot, &program.slots[slot].value))
    }
}
