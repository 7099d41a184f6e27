//! Finds the nodes that `at` evaluates at several positions, so that an export can write them once, as a function.
//!
//! Lowering has expanded each evaluation. The copies of one node's value are followed back together: where they still
//! come from one node, that is the function's code, and where they part, it takes a parameter.

use super::instruction::{Id, Instruction, Op};
use super::program::Program;
use super::schedule::{Schedule, ShaderStage};
use crate::base::{Name, OrderedMap};
use crate::library::{Argument, Function};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Each takes a pass over the whole program.
const MOST_PARTS: usize = 32;
/// How many instructions the search may look at for each one that the program has.
const SEARCH_PER_INSTRUCTION: usize = 16;
const LEAST_STATEMENTS: usize = 3;
const MOST_PARAMETERS: usize = 8;
/// A value of more operations is never computed both inside a part and outside it.
const MOST_REPEATED_OPERATIONS: u32 = 16;
/// A part works out for itself a value that is so few operations away from parameters and `Inputs`.
const MOST_FREE_OPERATIONS: u32 = 3;

/// A function that [`Op::Part`] calls.
#[derive(Clone, Debug)]
pub struct Part {
    /// An [`Op::Parameter`] for each argument of a call.
    pub parameters: Vec<Id>,
    pub result: Id,
    pub schedule: Schedule,
    /// Whether it, or a part that it calls, reads `Inputs`.
    pub reads_inputs: bool,
    /// The slots of the images that it, or a part that it calls, reads.
    pub images: Vec<usize>,
}

/// One stage of a program, with its repeated parts as functions.
pub struct Outlined<'a> {
    /// Its own schedules do not hold.
    pub program: Cow<'a, Program>,
    pub schedule: Cow<'a, Schedule>,
    pub parts: Vec<Part>,
}

/// The same value in each evaluation.
type Copies = SmallVec<[Id; 2]>;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It is computed in the part, at this cost with all that leads to it there.
    Code {
        operations: u32,
    },
    Parameter,
    /// It is the same in each evaluation, and the part can read it for itself.
    Free,
}

/// Sorted, so each value comes after those that it is made from.
type Roles = BTreeMap<Copies, Role>;

impl Program {
    /// `schedule` is that of `roots`.
    pub fn outline<'a>(&'a self, schedule: &'a Schedule, roots: &[Id]) -> Outlined<'a> {
        let mut outlined =
            Outlined { program: Cow::Borrowed(self), schedule: Cow::Borrowed(schedule), parts: Vec::new() };
        if !self.has_at || self.is_live {
            return outlined;
        }
        let guarded = self.loops_to_guard(schedule);
        let mut budget = SEARCH_PER_INSTRUCTION * self.instructions.len();
        while outlined.parts.len() < MOST_PARTS {
            let results = outlined.parts.iter().map(|part| part.result);
            let search = Search::new(&outlined.program, schedule, &guarded, roots.iter().copied().chain(results));
            let found = search.repeated_values().into_iter().find_map(|root| search.roles(root, &mut budget));
            let Some(roles) = found else { break };
            let part = outlined.program.to_mut().extract(&roles, &outlined.parts, schedule.stage);
            outlined.parts.push(part);
        }
        if !outlined.parts.is_empty() {
            outlined.schedule = Cow::Owned(outlined.program.schedule_in(schedule.stage, roots));
            for part in &mut outlined.parts {
                part.schedule = outlined.program.schedule_in(schedule.stage, &[part.result]);
            }
        }
        outlined
    }

    fn schedule_in(&self, stage: ShaderStage, roots: &[Id]) -> Schedule {
        Schedule::new(&self.instructions, &self.callees, &self.derivative_loops, roots, stage)
    }

    /// Appends a part's instructions, and makes each copy of its result a call.
    fn extract(&mut self, roles: &Roles, earlier: &[Part], stage: ShaderStage) -> Part {
        let mut new_ids: FxHashMap<Copies, Id> = FxHashMap::default();
        let mut parameters = Vec::new();
        let mut passed = Vec::new();
        for (copies, role) in roles {
            let first = self[copies[0]].clone();
            let id = match (role, first.op) {
                (Role::Free, _) => copies[0],
                (Role::Parameter, _) => {
                    let is_one_node = copies.iter().all(|copy| self[*copy].label == first.label);
                    let label = if is_one_node || first.width() != 3 { first.label.clone() } else { "position".into() };
                    let op = Op::Parameter(parameters.len() as u32);
                    parameters.push(self.push(Instruction {
                        op,
                        label,
                        args: SmallVec::new(),
                        loops: SmallVec::new(),
                        ..first
                    }));
                    passed.push(copies);
                    parameters[parameters.len() - 1]
                }
                (Role::Code { .. }, Op::LoopResult(index)) => Id(new_ids[&self.arguments(copies, 0)].0 + 1 + index),
                (Role::Code { .. }, _) => {
                    let args = (0..first.args.len()).map(|index| new_ids[&self.arguments(copies, index)]).collect();
                    let results = if matches!(first.op, Op::Loop(_)) { first.loop_parts().first.len() } else { 0 };
                    let id = self.push(Instruction { args, ..first });
                    // A loop's results follow it directly.
                    for result in (copies[0].0 + 1..).map(Id).take(results) {
                        self.push(Instruction { args: [id].as_slice().into(), ..self[result].clone() });
                    }
                    id
                }
            };
            new_ids.insert(copies.clone(), id);
        }

        let (root, _) = roles.last_key_value().expect("a part has a result");
        let result = new_ids[root];
        // The function has the name.
        self.instructions[result.index()].is_named = false;
        let schedule = self.schedule_in(stage, &[result]);
        let mut images = self.image_slots([&schedule]);
        let mut reads_inputs = false;
        let mut derivatives = false;
        for id in schedule.instructions() {
            derivatives |= self.takes_derivatives(id) && !schedule.is_flat(&self[id]);
            reads_inputs |= self.function_of(id).is_some_and(|function| function.arguments.contains(&Argument::Inputs));
            if let Op::Part { index, .. } = self[id].op {
                reads_inputs |= earlier[index as usize].reads_inputs;
                images.extend(&earlier[index as usize].images);
            }
        }
        images.sort_unstable();
        images.dedup();
        for (evaluation, id) in root.iter().enumerate() {
            let call = &mut self.instructions[id.index()];
            call.op = Op::Part { index: earlier.len() as u32, derivatives };
            call.args = passed.iter().map(|copies| copies[evaluation]).collect();
        }
        Part { parameters, result, schedule, reads_inputs, images }
    }

    fn push(&mut self, instruction: Instruction) -> Id {
        self.instructions.push(instruction);
        Id(self.instructions.len() as u32 - 1)
    }

    fn arguments(&self, copies: &Copies, index: usize) -> Copies {
        copies.iter().map(|copy| self[*copy].args[index]).collect()
    }

    fn takes_derivatives(&self, id: Id) -> bool {
        self[id].takes_derivatives(&self.callees, &self.derivative_loops)
    }
}

/// One look through the instructions that are in use.
struct Search<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    /// The loops that count their iterations in a variable of the whole stage.
    guarded: &'a [Id],
    uses: Vec<u32>,
    /// For each value that follows from slots and `Inputs` alone, the operations that it takes.
    free_operations: Vec<Option<u32>>,
    /// How many outputs are in use of each call that has several.
    outputs_used: FxHashMap<(u32, &'a [Id]), usize>,
}

impl<'a> Search<'a> {
    fn new(program: &'a Program, schedule: &'a Schedule, guarded: &'a [Id], roots: impl Iterator<Item = Id>) -> Self {
        let count = program.instructions.len();
        let mut uses = vec![0; count];
        let mut outputs_used = FxHashMap::default();
        for root in roots {
            uses[root.index()] += 1;
        }
        for (index, instruction) in program.instructions.iter().enumerate().rev() {
            if uses[index] == 0 || instruction.op == Op::PerVertex && schedule.stage == ShaderStage::Fragment {
                continue;
            }
            for arg in &instruction.args {
                uses[arg.index()] += 1;
            }
            if let Some(call) = shared_call(program, Id(index as u32)) {
                *outputs_used.entry(call).or_default() += 1;
            }
        }
        let mut free_operations: Vec<Option<u32>> = Vec::with_capacity(count);
        for (id, instruction) in (0..).map(Id).zip(&program.instructions) {
            let own = match instruction.op {
                Op::Slot(_) | Op::Convert => Some(0),
                _ => program.function_of(id).filter(|function| is_plain(function)).map(|function| function.operations),
            };
            let total =
                instruction.args.iter().map(|arg| free_operations[arg.index()]).chain([own]).sum::<Option<u32>>();
            free_operations.push(total.filter(|total| *total <= MOST_FREE_OPERATIONS));
        }
        Search { program, schedule, guarded, uses, free_operations, outputs_used }
    }

    /// The copies of each node's value, of the last node first.
    fn repeated_values(&self) -> Vec<Copies> {
        let mut by_node: OrderedMap<(u32, &Name), Copies> = OrderedMap::default();
        for (index, instruction) in self.program.instructions.iter().enumerate().rev() {
            if self.uses[index] > 0 && matches!(instruction.op, Op::Call { .. } | Op::Branch | Op::LoopResult(_)) {
                by_node.entry((instruction.origin, &instruction.label)).or_default().push(Id(index as u32));
            }
        }
        let repeated = by_node.into_values().filter(|copies| copies.len() > 1);
        repeated.map(|copies| copies.into_iter().rev().collect()).collect()
    }

    /// `None` if these copies make no function worth having.
    fn roles(&self, root: Copies, budget: &mut usize) -> Option<Roles> {
        let program = self.program;
        let (all, loops) = self.follow(&root, budget)?;
        let mut outputs_inside: FxHashMap<_, usize> = FxHashMap::default();
        for (copies, _) in all.iter().filter(|(_, role)| matches!(role, Role::Code { .. })) {
            for call in copies.iter().filter_map(|copy| shared_call(program, *copy)) {
                *outputs_inside.entry(call).or_default() += 1;
            }
        }

        // From the result back, a costly value that is also needed outside becomes a parameter.
        let mut roles = Roles::new();
        let mut uses_inside = FxHashMap::from_iter([(root.clone(), u32::MAX)]);
        for (copies, role) in all.into_iter().rev() {
            let Some(&inside) = uses_inside.get(&copies) else { continue };
            let is_used_outside = |copy: &Id| {
                self.uses[copy.index()] > inside
                    || shared_call(program, *copy).is_some_and(|call| self.outputs_used[&call] > outputs_inside[&call])
            };
            let role = match role {
                Role::Code { operations }
                    if operations > MOST_REPEATED_OPERATIONS && copies.iter().any(is_used_outside) =>
                {
                    Role::Parameter
                }
                role => role,
            };
            if matches!(role, Role::Code { .. }) {
                for index in 0..program[copies[0]].args.len() {
                    *uses_inside.entry(program.arguments(&copies, index)).or_default() += 1;
                }
            }
            roles.insert(copies, role);
        }

        let parameters: Vec<&Copies> =
            roles.iter().filter(|(_, role)| **role == Role::Parameter).map(|(copies, _)| copies).collect();
        let can_pass = |copy: &Id| {
            let instruction = &program[*copy];
            instruction.width() > 0 && !instruction.loops.iter().any(|number| loops.contains(number))
        };
        let computes =
            |(copies, role): &(&Copies, &Role)| matches!(role, Role::Code { .. }) && self.operations(copies[0]) > 0;
        let is_worth_it =
            parameters.len() <= MOST_PARAMETERS && roles.iter().filter(computes).count() >= LEAST_STATEMENTS;
        (is_worth_it && parameters.into_iter().flatten().all(can_pass)).then_some(roles)
    }

    /// Every value that leads to `root` in all of its copies alike, and the numbers of the loops among them.
    fn follow(&self, root: &Copies, budget: &mut usize) -> Option<(Roles, FxHashSet<u32>)> {
        let program = self.program;
        let may_take_derivatives = root.iter().all(|copy| !self.schedule.is_flat(&program[*copy]));
        let mut roles = Roles::new();
        let mut loops: FxHashSet<SmallVec<[u32; 2]>> = FxHashSet::default();
        let mut stack = vec![root.clone()];
        while let Some(copies) = stack.pop() {
            *budget = budget.checked_sub(copies.len())?;
            if roles.contains_key(&copies) {
                continue;
            }
            let first = &program[copies[0]];
            let numbers = copies.iter().filter_map(|copy| loop_of(program[*copy].op)).collect();
            let is_of_outer_loop = matches!(first.op, Op::Index(_) | Op::Carried { .. }) && !loops.contains(&numbers);
            let role = if copies.iter().all(|copy| *copy == copies[0]) {
                if self.free_operations[copies[0].index()].is_some() { Role::Free } else { Role::Parameter }
            } else if is_of_outer_loop
                || !copies.iter().all(|copy| self.is_like(*copy, copies[0], may_take_derivatives))
            {
                Role::Parameter
            } else {
                if matches!(first.op, Op::Loop(_)) {
                    loops.insert(numbers);
                }
                stack.extend((0..first.args.len()).map(|index| program.arguments(&copies, index)));
                Role::Code { operations: 0 }
            };
            roles.insert(copies, role);
        }
        for copies in Vec::from_iter(roles.keys().cloned()) {
            if matches!(roles[&copies], Role::Code { .. }) {
                let args = (0..program[copies[0]].args.len()).map(|index| roles[&program.arguments(&copies, index)]);
                let before = args.map(|role| if let Role::Code { operations } = role { operations } else { 0 });
                let operations = before.fold(self.operations(copies[0]), u32::saturating_add);
                roles.insert(copies, Role::Code { operations });
            }
        }
        Some((roles, loops.into_iter().flatten().collect()))
    }

    /// Whether one statement can stand for both.
    fn is_like(&self, a: Id, b: Id, may_take_derivatives: bool) -> bool {
        let program = self.program;
        let [one, other] = [&program[a], &program[b]];
        let is_same_op = match (one.op, other.op) {
            (Op::Slot(_) | Op::PerVertex | Op::Parameter(_), _) => false,
            (Op::Loop(_), Op::Loop(_)) => !self.guarded.contains(&a),
            (Op::Index(_), Op::Index(_)) => true,
            (Op::Carried { index, .. }, Op::Carried { index: other, .. }) => index == other,
            (one, other) => one == other,
        };
        let derivatives = |id: Id| program.takes_derivatives(id) && !self.schedule.is_flat(&program[id]);
        let same_types = one.args.iter().map(|arg| program[*arg].ty).eq(other.args.iter().map(|arg| program[*arg].ty));
        is_same_op
            && same_types
            && one.ty == other.ty
            && (one.op == Op::Convert || (one.origin, &one.label) == (other.origin, &other.label))
            && derivatives(a) == derivatives(b)
            && (may_take_derivatives || !derivatives(a))
    }

    fn operations(&self, id: Id) -> u32 {
        match self.program[id].op {
            _ if let Some(function) = self.program.function_of(id) => {
                function.operations.saturating_add(function.texture_reads.saturating_mul(MOST_REPEATED_OPERATIONS))
            }
            Op::Loop(_) | Op::Part { .. } => u32::MAX,
            op => u32::from(op == Op::Branch),
        }
    }
}

fn is_plain(function: &Function) -> bool {
    function.module.is_none() && !function.derivatives && function.texture_reads == 0
}

fn loop_of(op: Op) -> Option<u32> {
    match op {
        Op::Loop(number) | Op::Index(number) | Op::Carried { of_loop: number, .. } => Some(number),
        _ => None,
    }
}

/// For one output of a function that has several, what the others of that call have in common with it.
fn shared_call(program: &Program, id: Id) -> Option<(u32, &[Id])> {
    let Op::Call { callee, .. } = program[id].op else { return None };
    (!program.callees[callee as usize].function.fields.is_empty()).then_some((callee, &program[id].args))
}
