//! What is the same for every pixel, and so where WGSL allows derivatives.

use super::instruction::{Id, Op};
use super::program::Program;
use super::slot::Slot;
use crate::library::Argument;
use rustc_hash::FxHashSet;

impl Program {
    /// The values that WGSL knows to be the same for every pixel, if the slots that pass `is_uniform` are.
    pub(super) fn uniform_values(&self, is_uniform: impl Fn(&Slot) -> bool) -> FxHashSet<Id> {
        let mut uniform = FxHashSet::default();
        for (id, instruction) in (0..).map(Id).zip(&self.instructions) {
            let keeps_uniform = match instruction.op {
                _ if let Some(function) = self.function_of(id) => {
                    let is_plain = function.module.is_none() || function.is_typed;
                    let reads_more = function.arguments.contains(&Argument::Inputs) || function.texture_reads > 0;
                    is_plain && !reads_more && !function.derivatives
                }
                Op::Slot(slot) => is_uniform(&self.slots[slot as usize]),
                op => matches!(op, Op::Convert | Op::Branch),
            };
            if keeps_uniform && instruction.args.iter().all(|arg| uniform.contains(arg)) {
                uniform.insert(id);
            }
        }
        uniform
    }

    /// Finds the loops that take derivatives and may, since all pixels make the same iterations, and then schedules
    /// the outputs.
    pub fn schedule_outputs(&mut self, is_uniform: impl Fn(&Slot) -> bool) {
        self.derivative_loops = self.find_derivative_loops(is_uniform);
        (self.fragment, self.vertex) = self.schedule(&self.outputs.fragment_roots());
    }

    fn find_derivative_loops(&self, is_uniform: impl Fn(&Slot) -> bool) -> FxHashSet<u32> {
        let mut wanted = FxHashSet::default();
        let mut refused = FxHashSet::default();
        if self.loops.is_empty() {
            return wanted;
        }
        for (id, instruction) in (0..).map(Id).zip(&self.instructions) {
            match self.function_of(id).filter(|function| function.derivatives) {
                Some(function) if function.uniform_inputs.is_empty() => wanted.extend(&instruction.loops),
                Some(_) => refused.extend(instruction.loops.iter().copied()),
                None => {}
            }
        }
        if wanted.is_empty() {
            return wanted;
        }
        // A loop's site comes after those of the loops inside it.
        for site in &self.loops {
            if wanted.contains(&self.loop_number(site.id)) {
                wanted.extend(&self[site.id].loops);
            }
        }
        let uniform = self.uniform_values(is_uniform);
        let mut found = FxHashSet::default();
        for site in self.loops.iter().rev() {
            let number = self.loop_number(site.id);
            let parts = self[site.id].loop_parts();
            let keeps_together = uniform.contains(&parts.count)
                && uniform.contains(&parts.stop)
                && self[site.id].loops.iter().all(|outer| found.contains(outer));
            if keeps_together && wanted.contains(&number) && !refused.contains(&number) {
                found.insert(number);
            }
        }
        found
    }
}
