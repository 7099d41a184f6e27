//! Flattens a scheduled program into steps over a few registers.

use super::opcode::{Opcode, Resources, StepKind};
use super::registers::allocate;
use super::routine::{Routine, Store};
use super::step::{Action, Control, Operand, Place, Step, Target};
use super::timeline::{self, Event};
use super::work::{EARLY_END_SHARE, Load};
use crate::compile::{Id, Op, Program, Schedule, ShaderStage};
use crate::library::Type;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub struct Code {
    pub steps: Vec<Step>,
    pub timeline: Arc<[Event]>,
    /// How many stops a pixel comes to, with the program's own values.
    pub stops: usize,
    /// Where the values that were asked for are at the end.
    pub results: Vec<Operand>,
    pub registers: u32,
    /// How many steps a pixel runs at most.
    pub runs: u64,
    /// The iterations of the fixed loops in the users' nodes that those steps call.
    pub node_iterations: u64,
    pub load: Load,
}

/// The code of both shader stages.
pub struct StageCodes {
    pub fragment: Code,
    pub vertex: Code,
}

impl StageCodes {
    pub fn both(&self) -> [&Code; 2] {
        [&self.fragment, &self.vertex]
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.fragment.steps.iter().chain(&self.vertex.steps)
    }
}

/// The values to write to the results buffer.
#[derive(Default)]
pub struct Stores {
    /// By the last instruction that each reads.
    pub after: FxHashMap<Id, Vec<Store>>,
    /// A float fills three components.
    pub as_colors: bool,
}

struct LoopRegisters {
    /// See [`Control::StartLoop`].
    state: Operand,
    carried: Vec<Operand>,
}

struct Writer<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    resources: &'a Resources,
    stores: &'a Stores,
    /// The most that each loop makes.
    iterations: FxHashMap<Id, u64>,
    /// The instructions of each call of a function with several outputs.
    outputs: FxHashMap<(u32, &'a [Id]), Vec<Id>>,
    /// Those of them that the open blocks have computed.
    computed: IndexSet<Id, FxBuildHasher>,
    steps: Vec<Step>,
    /// That of the innermost loop being written.
    timeline: Vec<Event>,
    values: Vec<Operand>,
    /// By the loop's number.
    loops: FxHashMap<u32, LoopRegisters>,
    /// The steps of each loop, inner ones first.
    spans: Vec<RangeInclusive<usize>>,
    registers: u32,
    /// How often the step being written can run.
    times: u64,
    likely_times: f64,
    runs: u64,
    node_iterations: u64,
    load: Load,
}

impl Code {
    /// `results` are the values to leave in registers at the end.
    pub fn write(
        routine: &Routine,
        schedule: &Schedule,
        resources: &Resources,
        results: &[Id],
        stores: &Stores,
    ) -> Code {
        let program = &*routine.program;
        let mut outputs: FxHashMap<_, Vec<Id>> = FxHashMap::default();
        for id in schedule.instructions() {
            if let Op::Call { callee, .. } = program[id].op
                && program.callees[callee as usize].function.outputs.len() > 1
            {
                outputs.entry((callee, &program[id].args[..])).or_default().push(id);
            }
        }
        let mut writer = Writer {
            program,
            schedule,
            resources,
            stores,
            iterations: routine.draft.iterations(program),
            outputs,
            computed: IndexSet::default(),
            steps: Vec::new(),
            timeline: Vec::new(),
            values: vec![Operand::number(0); program.instructions.len()],
            loops: FxHashMap::default(),
            spans: Vec::new(),
            registers: 0,
            times: 1,
            likely_times: 1.0,
            runs: 0,
            node_iterations: 0,
            load: Load::default(),
        };
        writer.block(0);
        // The last step reads the results, which keeps their registers theirs.
        let end =
            writer.push(Action::Control(Control::End), None, results.iter().map(|id| writer.value(*id)).collect());
        let registers = allocate(&mut writer.steps, &writer.spans, writer.registers);
        let results = std::mem::take(&mut writer.steps[end].operands).to_vec();
        let Writer { steps, timeline, runs, node_iterations, load, iterations, .. } = writer;
        let stops = timeline::stops(&timeline, &|of_loop| iterations[&of_loop]).len();
        Code { steps, timeline: timeline.into(), stops, results, registers, runs, node_iterations, load }
    }
}

impl Writer<'_> {
    fn push(&mut self, action: Action, destination: Option<Operand>, operands: SmallVec<[Operand; 3]>) -> usize {
        let destination = destination.and_then(|to| to.place.register());
        self.runs = self.runs.saturating_add(self.times);
        if let Action::Call(opcode) = &action {
            let iterations = self.times.saturating_mul(opcode.function.loops.iterations);
            self.node_iterations = self.node_iterations.saturating_add(iterations);
        }
        let (kind, operations) = match &action {
            Action::Call(opcode) => {
                (opcode.kind(self.schedule.stage == ShaderStage::Vertex), opcode.function.operations)
            }
            Action::Control(Control::End) => (StepKind::Stop, 0),
            _ => (StepKind::Cheap, 0),
        };
        self.load.add(kind, operations, self.likely_times);
        self.timeline.push(if kind == StepKind::Stop { Event::Stop(self.steps.len()) } else { Event::Step });
        self.steps.push(Step { action, destination, operands, target: None });
        self.steps.len() - 1
    }

    fn compute(&mut self, action: Action, width: u8, operands: SmallVec<[Operand; 3]>) -> Operand {
        let result = Operand { place: Place::Register(self.registers), splat: false, width };
        self.registers += 1;
        self.push(action, Some(result), operands);
        result
    }

    fn control(&mut self, control: Control, width: u8, operands: &[Operand]) -> Operand {
        self.compute(Action::Control(control), width, operands.into())
    }

    /// Runs `body` unless the jump is taken.
    fn skippable(&mut self, jump: Control, condition: Operand, body: impl FnOnce(&mut Self)) {
        let at = self.push(Action::Control(jump), None, smallvec![condition]);
        body(self);
        if self.steps.len() == at + 1 {
            self.steps.pop();
        } else {
            self.steps[at].target = Some(Target::Step(self.steps.len()));
        }
    }

    fn value(&self, id: Id) -> Operand {
        self.values[id.index()]
    }

    fn block(&mut self, block: u32) {
        let computed_outside = self.computed.len();
        for &id in self.schedule.block(block) {
            self.values[id.index()] = self.instruction(id);
            for store in self.stores.after.get(&id).into_iter().flatten() {
                let value = self.value(store.value);
                let value = if self.stores.as_colors && self.program[store.value].width() == 1 {
                    Operand { splat: true, width: 3, ..value }
                } else {
                    value
                };
                let is_reached = store.is_reached.map_or(Operand::number(1), |id| self.value(id));
                let at = self.push(Action::Control(Control::Store), None, smallvec![value, is_reached]);
                self.steps[at].target = Some(Target::Tile(store.tile));
            }
        }
        self.computed.truncate(computed_outside);
    }

    fn instruction(&mut self, id: Id) -> Operand {
        let instruction = &self.program[id];
        let width = instruction.width();
        let args = &instruction.args;
        match instruction.op {
            Op::Slot(slot) if width > 0 => Operand { place: Place::Slot(slot as usize), splat: false, width },
            Op::Slot(slot) => {
                Operand::number(self.resources.gradients.binary_search(&(slot as usize)).unwrap_or(0) as u32)
            }
            Op::Convert => match (self.value(args[0]), self.program[args[0]].width()) {
                (float, 1) => Operand { splat: true, width, ..float },
                (vector, _) if width == 4 => self.control(Control::Pad, 4, &[vector]),
                (vector, _) => Operand { width: vector.width.min(width), ..vector },
            },
            Op::Call { callee, .. } => self.call(id, callee),
            Op::Branch => {
                let condition = self.value(args[0]);
                let first = self.schedule.inner_block(id);
                // Each side's value is taken at once, since the other side may compute the same call again.
                let [accept, reject] = [(0, Control::JumpIfZero), (1, Control::JumpUnlessZero)].map(|(side, jump)| {
                    if let Some(first) = first {
                        self.skippable(jump, condition, |writer| writer.block(first + side));
                    }
                    self.value(args[1 + side as usize])
                });
                self.control(Control::Select, width, &[condition, accept, reject])
            }
            Op::Loop(number) => self.repeat(id, number),
            Op::Index(number) => self.control(Control::Index, 1, &[self.loops[&number].state]),
            Op::Carried { of_loop, index } => self.loops[&of_loop].carried[index as usize],
            Op::LoopResult(index) => self.loops[&self.program.loop_number(args[0])].carried[index as usize],
            Op::Part { .. } | Op::Parameter(_) => unreachable!("only exports are outlined"),
            Op::PerVertex => match self.schedule.varyings.iter().position(|varying| *varying == id) {
                Some(index) => self.compute(Action::Varying(index), width, SmallVec::new()),
                None => self.value(args[0]),
            },
        }
    }

    fn call(&mut self, id: Id, callee: u32) -> Operand {
        let program = self.program;
        let instruction = &program[id];
        let is_image = |arg: &&Id| matches!(program[**arg].ty, Type::Texture | Type::Volume);
        let operands = instruction.args.iter().filter(|arg| !is_image(arg)).map(|arg| self.value(*arg)).collect();
        let flat = self.schedule.stage != ShaderStage::Vertex && self.schedule.is_flat(instruction);
        let opcode = Opcode::of(program, id, flat, self.resources);
        if opcode.output.is_some() {
            return self.compute(Action::Call(opcode), instruction.width(), operands);
        }
        if !self.computed.contains(&id) {
            self.compute(Action::Call(opcode), 4, operands);
            // The next such call replaces what this one has kept.
            for output in self.outputs[&(callee, &instruction.args[..])].clone() {
                let index = Operand::number(program[output].output() as u32);
                self.values[output.index()] = self.control(Control::Output, program[output].width(), &[index]);
                self.computed.insert(output);
            }
        }
        self.value(id)
    }

    fn repeat(&mut self, id: Id, number: u32) -> Operand {
        let parts = self.program[id].loop_parts();
        let state = self.control(Control::StartLoop, 2, &[self.value(parts.count)]);
        let carried: Vec<Operand> = parts
            .first
            .iter()
            .map(|first| self.control(Control::Move, self.program[*first].width(), &[self.value(*first)]))
            .collect();
        self.loops.insert(number, LoopRegisters { state, carried: carried.clone() });
        let most_iterations = self.iterations[&id];
        // The tape lists the stops of every iteration, so a loop that may have some makes them all.
        let has_stops = self.schedule.allows_derivatives_in(number);
        let counter = match has_stops {
            true => {
                self.control(Control::StartLoop, 2, &[Operand { place: Place::Iterations(id), splat: false, width: 1 }])
            }
            false => state,
        };
        let outer_times = (self.times, self.likely_times);
        let top = self.steps.len();
        let outer_timeline = std::mem::take(&mut self.timeline);
        self.times = self.times.saturating_mul(most_iterations);
        let can_end_early = self.program.slot_of(parts.stop).is_none() && !has_stops;
        self.likely_times *= (most_iterations as f64 * if can_end_early { EARLY_END_SHARE } else { 1.0 }).max(1.0);
        self.skippable(Control::JumpIfZero, counter, |writer| {
            writer.block(writer.schedule.inner_block(id).expect("a loop has a body"));
            // A value that is just another carried one must be read before that one is overwritten.
            let mut settled = |id: Id| match writer.value(id) {
                value if carried.iter().any(|own| own.place == value.place) => {
                    writer.control(Control::Move, 4, &[value])
                }
                value => value,
            };
            let next: Vec<Operand> = parts.next.iter().map(|next| settled(*next)).collect();
            let stop = settled(parts.stop);
            // Once the loop has ended, its values stay.
            for (&own, next) in carried.iter().zip(next) {
                writer.push(Action::Control(Control::Select), Some(own), smallvec![state, next, own]);
            }
            writer.push(Action::Control(Control::FinishIteration), Some(state), smallvec![state, stop]);
            if has_stops {
                let operands = smallvec![counter, Operand::number(0)];
                writer.push(Action::Control(Control::FinishIteration), Some(counter), operands);
            }
            let back = writer.push(Action::Control(Control::JumpIfZero), None, smallvec![Operand::number(0)]);
            writer.steps[back].target = Some(Target::Step(top));
            writer.spans.push(top..=back);
        });
        let body = std::mem::replace(&mut self.timeline, outer_timeline);
        // The test at the top runs once more than the rest.
        self.timeline.extend([Event::Loop(id, body), Event::Step]);
        (self.times, self.likely_times) = outer_times;
        state
    }
}
