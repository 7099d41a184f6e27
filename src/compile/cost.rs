//! How much work a program does for one pixel, and the limits on it.

use super::instruction::{Id, Op};
use super::limits::{
    MAX_ITERATIONS, MAX_LOOP_DEPTH, MAX_NESTED_ITERATIONS, MAX_OPERATIONS, MAX_TEXTURES, MAX_VARYINGS,
};
use super::program::Program;
use super::schedule::Schedule;
use crate::base::{Location, Problem};

/// What a loop is taken to make when its count is computed.
const GUESSED_PASSES: u64 = 16;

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
struct Run {
    id: Id,
    times: u64,
    depth: usize,
}

impl Program {
    /// Each node's work for one pixel, by its index in the graph. A subgraph's is that of its nodes.
    pub fn costs(&self) -> Vec<Cost> {
        let mut costs = vec![Cost::default(); self.node_ids.len()];
        self.each_run(&self.fragment, GUESSED_PASSES, |run| {
            if let Some(cost) = costs.get_mut(self[run.id].origin as usize) {
                *cost += self.cost_of(run);
            }
        });
        costs
    }

    /// The work of a schedule if every computed loop count is as high as it can be.
    pub fn worst_cost(&self, schedule: &Schedule) -> Cost {
        let mut total = Cost::default();
        self.each_run(schedule, MAX_ITERATIONS.into(), |run| {
            total += self.cost_of(Run { times: run.times.min(MAX_NESTED_ITERATIONS.into()), ..run })
        });
        total
    }

    /// The passes that all of a pixel's loops make together, if none ends early.
    pub fn total_passes(&self) -> u64 {
        let mut total = 0u64;
        self.each_run(&self.fragment, 1, |run| {
            if let Op::Loop(_) = self[run.id].op {
                total = total.saturating_add(run.times.saturating_mul(self.passes(run.id, 1) + 1));
            }
        });
        total
    }

    /// Whether loops nest and the counts can change at run time, so that the shader must count passes itself.
    pub fn needs_fuel(&self, schedule: &Schedule) -> bool {
        let (mut nests, mut varies) = (false, false);
        self.each_run(schedule, 1, |run| {
            if let Op::Loop(_) = self[run.id].op {
                nests |= run.depth > 0;
                varies |= self.slot_of(self[run.id].loop_parts().count).is_none_or(|slot| self.slots[slot].is_variable);
            }
        });
        nests && varies
    }

    fn cost_of(&self, Run { id, times, .. }: Run) -> Cost {
        let (operations, texture_reads) = match self[id].op {
            Op::Call { callee, .. } => {
                let function = &self.callees[callee as usize].function;
                (function.operations, function.texture_reads)
            }
            Op::Branch | Op::Index(_) | Op::Carried { .. } => (1, 0),
            _ => (0, 0),
        };
        Cost {
            operations: times.saturating_mul(operations.into()),
            texture_reads: times.saturating_mul(texture_reads.into()),
        }
    }

    /// How many passes a loop makes, or `unknown` if its count is computed.
    pub fn passes(&self, of_loop: Id, unknown: u64) -> u64 {
        let count = self.slot_of(self[of_loop].loop_parts().count).map(|slot| self.slots[slot].value.lanes()[0]);
        count.map_or(unknown, |count| (count as u64).min(MAX_ITERATIONS.into()))
    }

    fn each_run(&self, schedule: &Schedule, unknown_passes: u64, mut visit: impl FnMut(Run)) {
        let mut blocks = vec![(0, 1u64, 0)];
        while let Some((block, times, depth)) = blocks.pop() {
            for &id in schedule.block(block) {
                visit(Run { id, times, depth });
                match self[id].op {
                    Op::Loop(_) => {
                        let times = times.saturating_mul(self.passes(id, unknown_passes));
                        blocks.extend(schedule.inner_block(id).map(|body| (body, times, depth + 1)));
                    }
                    Op::Branch => {
                        blocks.extend(
                            schedule
                                .inner_block(id)
                                .into_iter()
                                .flat_map(|side| [(side, times, depth), (side + 1, times, depth)]),
                        );
                    }
                    _ => {}
                }
            }
        }
    }

    /// Reports what is past a limit, and then draws nothing but a flat colour, since no GPU should be given it.
    pub(super) fn enforce_limits(&mut self, file: &Location) {
        let Some((id, message)) =
            [&self.fragment, &self.vertex].into_iter().find_map(|schedule| self.past_limit(schedule))
        else {
            return;
        };
        self.problems.0.push(Problem::error(message).in_file(file).at_node(&self.node_ids[self[id].origin as usize]));
        self.draw_flat();
    }

    /// The instruction at which a schedule passes a limit, and which.
    pub fn past_limit(&self, schedule: &Schedule) -> Option<(Id, String)> {
        if let Some(&extra) = schedule.varyings.get(MAX_VARYINGS) {
            return Some((extra, format!("a graph can have {MAX_VARYINGS} `per_vertex` values at most")));
        }
        let (mut total, mut found) = (Cost::default(), None);
        let mut has_images = false;
        self.each_run(schedule, 1, |run| {
            total += self.cost_of(run);
            has_images |= self[run.id].width() == 0;
            let is_loop = matches!(self[run.id].op, Op::Loop(_));
            let passes = if is_loop { run.times.saturating_mul(self.passes(run.id, 1)) } else { 0 };
            let message = if found.is_some() {
                return;
            } else if is_loop && run.depth >= MAX_LOOP_DEPTH {
                format!("loops are nested deeper than the limit of {MAX_LOOP_DEPTH}")
            } else if passes > MAX_NESTED_ITERATIONS.into() {
                format!("the nested loops would make {passes} passes, and the limit is {MAX_NESTED_ITERATIONS}")
            } else if total.operations > MAX_OPERATIONS {
                format!("a pixel would take more than the limit of {MAX_OPERATIONS} operations")
            } else {
                return;
            };
            found = Some((run.id, message));
        });
        found.or_else(|| {
            let extra = *has_images.then(|| self.image_slots([schedule, &self.vertex]))?.get(MAX_TEXTURES)?;
            let reads_it = |id: &Id| self[*id].args.iter().any(|arg| self[*arg].op == Op::Slot(extra as u32));
            let reader = schedule.instructions().chain(self.vertex.instructions()).find(reads_it)?;
            Some((reader, format!("a graph can read {MAX_TEXTURES} different textures and volumes at most")))
        })
    }
}
