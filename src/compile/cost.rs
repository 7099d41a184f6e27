//! How much work a program does for one pixel.

use super::counts::Counts;
use super::instruction::{Id, Op};
use super::limits::{MAX_ITERATIONS, MAX_NESTED_ITERATIONS};
use super::program::Program;
use super::schedule::Schedule;
use crate::base::Value;
use rustc_hash::FxHashMap;

/// What a loop is taken to make when its count is not known.
const GUESSED_ITERATIONS: u64 = 16;

/// An upper estimate: both sides of each branch count, and no loop ends early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub operations: u64,
    pub texture_reads: u64,
}

impl std::ops::AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.operations = self.operations.saturating_add(other.operations);
        self.texture_reads = self.texture_reads.saturating_add(other.texture_reads);
    }
}

/// An instruction, how often it runs, and how many loops are around it.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub id: Id,
    pub times: u64,
    pub depth: usize,
}

/// A count as the shader holds it.
pub(super) fn held(count: f64) -> u64 {
    (count as u64).min(MAX_ITERATIONS.into())
}

impl Program {
    /// Each node's work for one pixel, by its index in the graph. A subgraph's is that of its nodes.
    pub fn costs(&self) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); self.node_ids.len()];
        let guess = |id| GUESSED_ITERATIONS.clamp(self.least_iterations(id), self.most_iterations(id));
        self.each_run(&self.fragment, guess, |run| {
            if let Some(cost) = costs.get_mut(self[run.id].origin as usize) {
                *cost += self.cost_of(run);
            }
        });
        costs
    }

    /// The work of a schedule if every loop's count is as high as it can be.
    pub fn worst_cost(&self, schedule: &Schedule) -> Cost {
        let mut total = Cost::default();
        self.each_run(
            schedule,
            |id| self.most_iterations(id),
            |run| total += self.cost_of(Run { times: run.times.min(MAX_NESTED_ITERATIONS.into()), ..run }),
        );
        total
    }

    /// The tests that all of a pixel's loops are sure to make together, if none ends early.
    pub fn total_iterations(&self) -> u64 {
        let mut total = 0u64;
        self.each_run(
            &self.fragment,
            |id| self.least_iterations(id).max(1),
            |run| {
                let each = match self[run.id].op {
                    Op::Loop(_) => self.least_iterations(run.id) + 1,
                    _ => self.function_of(run.id).map_or(0, |function| function.loops.iterations),
                };
                total = total.saturating_add(run.times.saturating_mul(each));
            },
        );
        total
    }

    /// The nested loops that a change of the uniforms could take past the limit, so that the shader must count their
    /// iterations itself.
    pub fn loops_to_guard(&self, schedule: &Schedule) -> Vec<Id> {
        let mut guarded = Vec::new();
        if self.loops.len() < 2 {
            return guarded;
        }
        let most = |id: Id| match self.slot_of(self[id].loop_parts().count) {
            Some(slot) if !self.slots[slot].is_variable => self.most_iterations(id),
            _ => MAX_ITERATIONS.into(),
        };
        self.each_run(schedule, most, |run| {
            if matches!(self[run.id].op, Op::Loop(_))
                && run.times.saturating_mul(most(run.id)) > MAX_NESTED_ITERATIONS.into()
            {
                guarded.push(run.id);
            }
        });
        guarded
    }

    /// While the parameters have their defaults, and if the loop does not end early.
    pub fn least_iterations(&self, of_loop: Id) -> u64 {
        held(self.counts[&of_loop].low)
    }

    /// While the parameters have their defaults.
    pub fn most_iterations(&self, of_loop: Id) -> u64 {
        held(self.counts[&of_loop].high)
    }

    /// The same for every loop, where `replacement` gives the slots that do not have their own values.
    pub fn most_iterations_with(&self, replacement: impl Fn(usize) -> Option<Value>) -> FxHashMap<Id, u64> {
        let counts = Counts::of(self).evaluate(replacement).counts();
        counts.into_iter().map(|(of_loop, count)| (of_loop, held(count.high))).collect()
    }

    pub(super) fn cost_of(&self, Run { id, times, .. }: Run) -> Cost {
        let (operations, texture_reads) = match self[id].op {
            _ if let Some(function) = self.function_of(id) => (function.operations, function.texture_reads),
            Op::Branch | Op::Index(_) | Op::Carried { .. } => (1, 0),
            _ => (0, 0),
        };
        Cost {
            operations: times.saturating_mul(operations.into()),
            texture_reads: times.saturating_mul(texture_reads.into()),
        }
    }

    /// Visits every instruction of a schedule, given how many iterations each loop makes.
    pub(super) fn each_run(&self, schedule: &Schedule, iterations: impl Fn(Id) -> u64, mut visit: impl FnMut(Run)) {
        struct Block {
            index: u32,
            times: u64,
            depth: usize,
        }
        let mut blocks = vec![Block { index: 0, times: 1, depth: 0 }];
        while let Some(Block { index, times, depth }) = blocks.pop() {
            for &id in schedule.block(index) {
                visit(Run { id, times, depth });
                match self[id].op {
                    Op::Loop(_) if let Some(index) = schedule.inner_block(id) => {
                        blocks.push(Block { index, times: times.saturating_mul(iterations(id)), depth: depth + 1 });
                    }
                    Op::Branch if let Some(first) = schedule.inner_block(id) => {
                        blocks.extend([first, first + 1].map(|index| Block { index, times, depth }));
                    }
                    _ => {}
                }
            }
        }
    }
}
