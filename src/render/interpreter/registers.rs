//! Lets values that are never needed together share a register.

use super::step::{Place, Step};
use std::ops::RangeInclusive;

/// The first and last step that use a value.
#[derive(Clone, Copy)]
struct Life {
    first: usize,
    last: usize,
}

/// Renumbers the `count` registers of `steps`, and gives how many are left. `loops` are the steps of each loop, inner
/// ones first.
pub fn allocate(steps: &mut [Step], loops: &[RangeInclusive<usize>], count: u32) -> u32 {
    let lives = lives(steps, loops, count);
    let mut ending: Vec<usize> = (0..lives.len()).collect();
    ending.sort_unstable_by_key(|&value| std::cmp::Reverse(lives[value].last));
    let mut assigned = vec![0; lives.len()];
    let mut free = Vec::new();
    let mut total = 0;
    for (at, step) in steps.iter_mut().enumerate() {
        for operand in &mut step.operands {
            if let Place::Register(register) = &mut operand.place {
                *register = assigned[*register as usize];
            }
        }
        // A step reads its operands before it writes, so it may write to one that ends here.
        let mut never_read = None;
        while let Some(value) = ending.pop_if(|value| lives[*value].last <= at) {
            if lives[value].first == at {
                never_read = Some(value);
            } else {
                free.push(assigned[value]);
            }
        }
        if let Some(register) = &mut step.destination {
            let value = *register as usize;
            if lives[value].first == at {
                assigned[value] = free.pop().unwrap_or(total);
                total = total.max(assigned[value] + 1);
            }
            *register = assigned[value];
        }
        if let Some(value) = never_read {
            free.push(assigned[value]);
        }
    }
    total
}

fn lives(steps: &[Step], loops: &[RangeInclusive<usize>], count: u32) -> Vec<Life> {
    let mut lives = vec![Life { first: usize::MAX, last: 0 }; count as usize];
    for (at, step) in steps.iter().enumerate() {
        for value in values_used(step) {
            lives[value] = Life { first: lives[value].first.min(at), last: at };
        }
    }
    // What a loop reads from before it is needed again in the next iteration.
    for span in loops {
        for value in steps[span.clone()].iter().flat_map(values_used) {
            if lives[value].first < *span.start() {
                lives[value].last = lives[value].last.max(*span.end());
            }
        }
    }
    lives
}

fn values_used(step: &Step) -> impl Iterator<Item = usize> {
    let read = step.operands.iter().filter_map(|operand| operand.place.register());
    read.chain(step.destination).map(|register| register as usize)
}
