//! The values inside a loop as they are in one iteration.
//!
//! A copy of the loop makes the iterations before that one, and a copy of its body then starts from the results. Where
//! the loop ends sooner, the body starts from the values of its last iteration. Nested loops are taken outermost first.

use super::variable;
use crate::base::{Name, Value};
use crate::compile::instruction::{Id, Instruction, Op};
use crate::compile::limits::MAX_ITERATIONS;
use crate::compile::live::March;
use crate::compile::lower::{Args, Builder};
use crate::compile::program::{LoopSite, Program};
use crate::library::Type;
use crate::wgsl::Interval;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use std::collections::{BTreeMap, BTreeSet};

/// Most pixels of any march get this far.
const EARLY_ITERATION: u32 = 3;

/// The iteration that the user has picked, by [`PickedLoop::path`].
pub type IterationChoices = FxHashMap<Vec<Name>, u32>;

/// A Repeat zone whose iteration can be picked.
#[derive(Clone, Debug)]
pub struct PickedLoop {
    /// The ids of the subgraphs' nodes that lead to it, and then its own. It outlasts edits.
    pub path: Vec<Name>,
    /// The most iterations that it can make.
    pub count: u32,
    /// Holds the iteration.
    pub slot: usize,
    default: u32,
}

impl PickedLoop {
    pub fn iteration(&self, choices: &IterationChoices) -> u32 {
        choices.get(&self.path).map_or(self.default, |picked| self.count.saturating_sub(1).min(*picked))
    }
}

/// About a value that is taken from one iteration.
#[derive(Clone, Debug)]
pub struct Iterated {
    /// The instruction in the loop itself.
    pub original: Id,
    /// 1 where every loop around it gets to its picked iteration, else 0.
    pub is_reached: Id,
    /// For each loop around it, outermost first, its index in [`super::Previews::loops`] and how many iterations it
    /// makes up to and with the picked one.
    pub loops: SmallVec<[(usize, Id); 2]>,
}

/// A value on its way out of its loops.
struct Wanted {
    original: Id,
    value: Id,
    /// The loops that it is still in, outermost first.
    loops: Vec<Id>,
    iterated: Option<Iterated>,
}

/// A loop that has been replaced by one iteration.
struct Unrolled {
    /// The new instruction for each of the body's that was asked for.
    copies: FxHashMap<Id, Id>,
    picked: usize,
    made: Id,
    is_reached: Id,
}

/// The part of a loop's body that some values need.
#[derive(Default)]
struct BodyPart {
    instructions: BTreeSet<Id>,
    /// The numbers of the loop and of those inside it that it changes.
    numbers: BTreeSet<u32>,
}

struct Picker<'a> {
    program: &'a mut Program,
    builder: &'a mut Builder,
    next_number: u32,
    /// The index of each picked loop, and the instruction that reads its slot.
    picked: FxHashMap<Vec<Name>, (usize, Id)>,
}

/// Replaces each of the live index's values that is inside a loop. `builder` holds the program's instructions.
pub(super) fn pick(program: &mut Program, builder: &mut Builder) {
    let by_number: FxHashMap<u32, Id> =
        program.loops.iter().map(|site| (number_of(&builder[site.id]), site.id)).collect();
    let Some(last_number) = by_number.keys().max() else { return };
    let values = program.live.outputs.values().flatten().filter_map(|(_, id)| *id);
    let values: BTreeSet<Id> = values.filter(|id| !builder[*id].loops.is_empty()).collect();
    let start = |value| {
        Some(Wanted { original: value, value, loops: loops_around(builder, &by_number, value)?, iterated: None })
    };
    let mut wanted: Vec<Wanted> = values.iter().copied().filter_map(start).collect();
    let mut picker = Picker { program, builder, next_number: last_number + 1, picked: FxHashMap::default() };
    while wanted.iter().any(|wanted| !wanted.loops.is_empty()) {
        let mut by_outermost: BTreeMap<Id, Vec<&mut Wanted>> = BTreeMap::new();
        for wanted in wanted.iter_mut().filter(|wanted| !wanted.loops.is_empty()) {
            by_outermost.entry(wanted.loops.remove(0)).or_default().push(wanted);
        }
        for (outermost, group) in by_outermost {
            picker.take_out_of(outermost, group);
        }
    }
    let replaced: FxHashMap<Id, Id> = wanted.iter().map(|wanted| (wanted.original, wanted.value)).collect();
    for (_, id) in program.live.outputs.values_mut().flatten() {
        if let Some(inside) = id.filter(|id| values.contains(id)) {
            *id = replaced.get(&inside).copied();
        }
    }
    program.previews.iterated = wanted.into_iter().filter_map(|it| Some((it.value, it.iterated?))).collect();
}

/// The loops that change a value and those that change them, outermost first.
fn loops_around(builder: &Builder, by_number: &FxHashMap<u32, Id>, value: Id) -> Option<Vec<Id>> {
    let mut found = BTreeMap::new();
    let mut stack = builder[value].loops.clone();
    while let Some(number) = stack.pop() {
        let id = *by_number.get(&number)?;
        if found.insert(number, id).is_none() {
            stack.extend_from_slice(&builder[id].loops);
        }
    }
    Some(found.into_values().collect())
}

fn number_of(instruction: &Instruction) -> u32 {
    let Op::Loop(number) = instruction.op else { unreachable!("only a loop has a number") };
    number
}

impl Picker<'_> {
    fn take_out_of(&mut self, of_loop: Id, group: Vec<&mut Wanted>) {
        // Inner loops come first, since what is in one is copied only if that loop is.
        let mut roots: Vec<Id> = group.iter().flat_map(|wanted| wanted.loops.iter().copied()).collect();
        roots.sort_by_key(|id| number_of(&self.builder[*id]));
        roots.dedup();
        roots.extend(group.iter().map(|wanted| wanted.value));
        let Unrolled { copies, picked, made, is_reached } = self.unroll(of_loop, &roots);
        for wanted in group {
            for id in wanted.loops.iter_mut().chain([&mut wanted.value]) {
                *id = copies.get(id).copied().unwrap_or(*id);
            }
            match &mut wanted.iterated {
                Some(outer) => {
                    outer.is_reached = self.builder.helper("node_min", &[outer.is_reached, is_reached], "is_reached");
                    outer.loops.push((picked, made));
                }
                None => {
                    let loops = smallvec![(picked, made)];
                    wanted.iterated = Some(Iterated { original: wanted.original, is_reached, loops });
                }
            }
        }
    }

    fn unroll(&mut self, of_loop: Id, roots: &[Id]) -> Unrolled {
        let whole = self.builder[of_loop].clone();
        let number = number_of(&whole);
        let parts = whole.loop_parts();
        self.builder.origin = whole.origin;
        let (picked, iteration) = self.picked_loop(of_loop);
        let body = self.body_part(number, roots, |_| None);
        let carried_by = |part: &BodyPart, builder: &Builder| -> Vec<usize> {
            let indices = part.instructions.iter().filter_map(|id| match builder[*id].op {
                Op::Carried { of_loop, index } if of_loop == number => Some(index as usize),
                _ => None,
            });
            indices.collect()
        };

        // The iterations before carry only what the body and the stop need, and last of all their own count.
        let mut needs: Vec<Id> = carried_by(&body, self.builder).into_iter().map(|index| parts.next[index]).collect();
        needs.push(parts.stop);
        let earlier_body = self.body_part(number, &needs, |index| Some(parts.next[index]));
        let kept: BTreeSet<usize> =
            [&body, &earlier_body].into_iter().flat_map(|part| carried_by(part, self.builder)).collect();
        let earlier = self.number_like(number);
        let zero = self.builder.zero();
        let one = self.builder.number(&Value::Float(1.0));
        let first: Args = kept.iter().map(|index| parts.first[*index]).chain([zero]).collect();
        let mut carried = Args::new();
        for (index, first) in (0..).zip(&first) {
            let ty = self.builder.ty(*first);
            carried.push(self.builder.emit(Op::Carried { of_loop: earlier, index }, Args::new(), ty, label));
        }
        let copies = self.copy(&earlier_body, number, &kept, &carried);
        let copy_of = |id: Id| copies.get(&id).copied().unwrap_or(id);
        let stop = copy_of(parts.stop);
        let counted = self.builder.helper("node_add", &[carried[kept.len()], one], "iteration");
        let mut next = Args::new();
        for (own, value) in carried.iter().zip(kept.iter().map(|index| copy_of(parts.next[*index])).chain([counted])) {
            next.push(self.builder.emit(Op::Branch, smallvec![stop, *own, value], self.builder.ty(*own), label));
        }
        let last = self.builder.helper("node_subtract", &[parts.count, one], "last");
        let count = self.builder.helper("node_min", &[iteration, last], "count");
        let args = [count].into_iter().chain(first).chain(next).chain([stop]).collect();
        let (_, results) = self.emit_loop(of_loop, earlier, args);

        // The body is marked as in a loop, one that has no block, so that it takes derivatives only if the loop does.
        let once = self.number_like(number);
        for result in &results {
            self.builder.instructions[result.index()].loops.push(once);
        }
        let begun = self.builder.helper("node_add", &[results[kept.len()], one], "begun");
        let made = self.builder.helper("node_min", &[begun, parts.count], "made");
        let asked = self.builder.helper("node_add", &[iteration, one], "asked");
        let is_reached = self.builder.helper("node_step", &[asked, made], "is_reached");
        Unrolled { copies: self.copy(&body, number, &kept, &results), picked, made, is_reached }
    }

    /// Gives the loop's index among the picked ones, and its iteration. All uses of a Repeat zone share these.
    fn picked_loop(&mut self, of_loop: Id) -> (usize, Id) {
        let source = &self.program.live.loops[&number_of(&self.builder[of_loop])];
        let count = self.program.most_iterations(of_loop) as u32;
        let loops = &mut self.program.previews.loops;
        let picked = *self.picked.entry(source.path.clone()).or_insert_with(|| {
            // A march's first point is on the edge of what it crosses, where there is little to see.
            let default = match source.march.filter(|_| self.builder[of_loop].loops.is_empty()) {
                Some(March::Even) if count < MAX_ITERATIONS => count / 2,
                Some(_) => EARLY_ITERATION.min(count / 2),
                None => 0,
            };
            loops.push(PickedLoop { path: source.path.clone(), count, slot: self.builder.slots.len(), default });
            (loops.len() - 1, self.builder.slot(variable(Value::Float(default as f32))))
        });
        loops[picked.0].count = count.max(loops[picked.0].count);
        picked
    }

    /// What `roots` need of the instructions that a loop changes. `next` may add a root for each carried value.
    fn body_part(&self, number: u32, roots: &[Id], next: impl Fn(usize) -> Option<Id>) -> BodyPart {
        let mut part = BodyPart { numbers: [number].into(), ..BodyPart::default() };
        let mut stack: Vec<Id> = roots.iter().rev().copied().collect();
        while let Some(id) = stack.pop() {
            let instruction = &self.builder[id];
            if !instruction.loops.iter().any(|own| part.numbers.contains(own)) || !part.instructions.insert(id) {
                continue;
            }
            match instruction.op {
                Op::Loop(inner) => _ = part.numbers.insert(inner),
                Op::Carried { of_loop, index } if of_loop == number => stack.extend(next(index as usize)),
                _ => {}
            }
            stack.extend(&instruction.args);
        }
        part
    }

    /// Copies a part of a loop's body. `state` stands for the carried values with the indices `kept`, and then for
    /// the iteration.
    fn copy(&mut self, part: &BodyPart, number: u32, kept: &BTreeSet<usize>, state: &[Id]) -> FxHashMap<Id, Id> {
        let inner = part.numbers.iter().filter(|inner| **inner != number);
        let numbers: FxHashMap<u32, u32> = inner.map(|inner| (*inner, self.number_like(*inner))).collect();
        let renumbered = |number: u32| numbers.get(&number).copied().unwrap_or(number);
        let mut copies = FxHashMap::default();
        for &id in &part.instructions {
            let Instruction { op, args, ty, origin, label, .. } = self.builder[id].clone();
            let args: Args = args.iter().map(|arg| copies.get(arg).copied().unwrap_or(*arg)).collect();
            self.builder.origin = origin;
            let mut emit = |op, args| self.builder.emit(op, args, ty, || label.clone());
            let copy = match op {
                Op::Index(own) if own == number => state[kept.len()],
                Op::Carried { of_loop, index } if of_loop == number => state[kept.range(..index as usize).count()],
                Op::Index(inner) => emit(Op::Index(renumbered(inner)), args),
                Op::Carried { of_loop, index } => emit(Op::Carried { of_loop: renumbered(of_loop), index }, args),
                Op::Loop(inner) => self.emit_loop(id, renumbered(inner), args).0,
                _ => emit(op, args),
            };
            copies.insert(id, copy);
        }
        copies
    }

    /// Gives the new loop and its results.
    fn emit_loop(&mut self, original: Id, number: u32, args: Args) -> (Id, Args) {
        let whole = self.builder.emit(Op::Loop(number), args, Type::Zone, label);
        let first: Args = self.builder[whole].loop_parts().first.into();
        let mut results = Args::new();
        for (index, first) in (0..).zip(first) {
            results.push(self.builder.emit(Op::LoopResult(index), smallvec![whole], self.builder.ty(first), label));
        }
        let most = self.program.most_iterations(original);
        self.program.counts.insert(whole, Interval::new(0.0, most as f64));
        self.program.loops.push(LoopSite { id: whole, places: Vec::new() });
        (whole, results)
    }

    /// A new number for a loop that stands for another.
    fn number_like(&mut self, original: u32) -> u32 {
        let number = self.next_number;
        self.next_number += 1;
        if self.program.derivative_loops.contains(&original) {
            self.program.derivative_loops.insert(number);
        }
        let source = self.program.live.loops[&original].clone();
        self.program.live.loops.insert(number, source);
        number
    }
}

fn label() -> Name {
    Name::new_static("picked")
}
