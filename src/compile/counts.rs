//! What can be known of loops' counts before the shader runs, however the graph computes them.

use super::instruction::{Id, Op};
use super::program::Program;
use crate::base::Value;
use crate::library::{Argument, Function};
use crate::wgsl::{Estimate, Interval};
use rustc_hash::FxHashMap;

/// The values that decide how long a program's loops are.
pub struct Counts<'a> {
    program: &'a Program,
    /// The counts and all that they are computed from, in order.
    sources: Vec<Id>,
    /// The count of each loop, by its number.
    by_number: FxHashMap<u32, Id>,
    /// The calls of functions that loop up to an input.
    pub calls: Vec<Id>,
}

/// What is known of each of the sources, given values for the slots.
pub struct Evaluation<'a> {
    program: &'a Program,
    values: FxHashMap<Id, Estimate>,
}

impl<'a> Counts<'a> {
    pub fn of(program: &'a Program) -> Counts<'a> {
        let count = |id: Id| program[id].loop_parts().count;
        let by_number: FxHashMap<u32, Id> =
            program.loops.iter().map(|site| (program.loop_number(site.id), count(site.id))).collect();
        let has_nests = |function: &Function| !function.loops.nests.is_empty();
        let mut calls = Vec::new();
        if program.callees.iter().any(|callee| has_nests(&callee.function)) {
            let all = (0..program.instructions.len() as u32).map(Id);
            calls.extend(all.filter(|id| program.function_of(*id).is_some_and(has_nests)));
        }

        let mut stack: Vec<Id> = by_number.values().copied().collect();
        for &call in &calls {
            let nests = program.function_of(call).into_iter().flat_map(|function| &function.loops.nests);
            stack.extend(nests.flat_map(|nest| nest.parameters()).filter_map(|name| argument(program, call, name)));
        }
        let mut sources = std::collections::BTreeSet::new();
        while let Some(id) = stack.pop() {
            match program[id].op {
                _ if !sources.insert(id) => {}
                Op::Index(number) => stack.extend(by_number.get(&number)),
                Op::Convert | Op::Call { .. } | Op::Branch | Op::PerVertex => stack.extend(&program[id].args),
                Op::Slot(_) | Op::Loop(_) | Op::Carried { .. } | Op::LoopResult(_) => {}
                Op::Part { .. } | Op::Parameter(_) => unreachable!("only exports are outlined"),
            }
        }
        Counts { program, sources: sources.into_iter().collect(), by_number, calls }
    }

    /// The slots that the counts are computed from, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.sources
            .iter()
            .filter_map(|id| if let Op::Slot(slot) = self.program[*id].op { Some(slot as usize) } else { None })
    }

    /// `replacement` gives the slots that do not have their own values.
    pub fn evaluate(&self, replacement: impl Fn(usize) -> Option<Value>) -> Evaluation<'a> {
        let program = self.program;
        let mut values: FxHashMap<Id, Estimate> = FxHashMap::default();
        for &id in &self.sources {
            let instruction = &program[id];
            let known = |id: &Id| values.get(id).cloned().unwrap_or(Estimate::ANY);
            let args: Vec<Estimate> = instruction.args.iter().map(known).collect();
            let value = match instruction.op {
                Op::Slot(slot) if instruction.width() > 0 => {
                    let replaced = replacement(slot as usize);
                    let value = replaced.as_ref().unwrap_or(&program.slots[slot as usize].value);
                    let components: Vec<Interval> =
                        value.components().iter().map(|number| f64::from(*number).into()).collect();
                    Estimate::from_components(&components)
                }
                Op::Convert => convert(&args[0], program[instruction.args[0]].width(), instruction.width()),
                Op::Call { callee, output } => {
                    let callee = &program.callees[callee as usize];
                    callee.function.estimate(callee.width, &args, output as usize)
                }
                Op::Branch => Estimate::zip([&args[0], &args[1], &args[2]], &|[condition, accept, reject]| {
                    condition.select(accept, reject)
                }),
                Op::PerVertex => args[0].clone(),
                Op::Index(number) => {
                    let count = self.by_number.get(&number).map_or(Interval::ANY, |count| known(count).first());
                    Estimate::Scalar(Interval::new(0.0, (count.high.floor() - 1.0).max(0.0)))
                }
                Op::Slot(_) | Op::Loop(_) | Op::Carried { .. } | Op::LoopResult(_) => Estimate::ANY,
                Op::Part { .. } | Op::Parameter(_) => unreachable!("only exports are outlined"),
            };
            values.insert(id, value);
        }
        Evaluation { program, values }
    }
}

impl Evaluation<'_> {
    /// Each loop's count as a whole number, which is not yet held to the limit.
    pub fn counts(&self) -> FxHashMap<Id, Interval> {
        let count = |of_loop: Id| {
            let count = self.values[&self.program[of_loop].loop_parts().count].first();
            if count.low.is_nan() { Interval::ANY } else { count }.map_rising(|count| count.floor().max(0.0))
        };
        self.program.loops.iter().map(|site| (site.id, count(site.id))).collect()
    }

    /// The iterations that one of [`Counts::calls`] is sure to make.
    pub fn least_iterations(&self, call: Id) -> u64 {
        let value_of = |name: &str| argument(self.program, call, name).map_or(0.0, |id| self.values[&id].first().low);
        let nests = self.program.function_of(call).into_iter().flat_map(|function| &function.loops.nests);
        nests.map(|nest| nest.iterations(value_of)).fold(0, u64::saturating_add)
    }
}

/// What a call passes to its function's parameter of this name.
fn argument(program: &Program, call: Id, parameter: &str) -> Option<Id> {
    let function = program.function_of(call)?;
    match function.arguments[function.header().fields.iter().position(|(name, _)| *name == parameter)?] {
        Argument::Port(input) => Some(program[call].args[input]),
        Argument::Sampler(_) | Argument::Inputs => None,
    }
}

/// See [`Op::Convert`].
pub(super) fn convert(value: &Estimate, from: u8, to: u8) -> Estimate {
    let component = |at: u8| match at {
        _ if from == 1 || at < from => value.part(at.into()).first(),
        3 => 1.0.into(),
        _ => 0.0.into(),
    };
    Estimate::from_components(&(0..to).map(component).collect::<Vec<_>>())
}
