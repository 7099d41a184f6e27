//! Flattens a scheduled program into steps over a few registers.

use super::opcode::{Opcode, Resources};
use super::registers::allocate;
use super::routine::Store;
use super::step::{Action, Control, Operand, Place, Step, Target};
use super::timeline::{self, Event};
use crate::compile::{Id, Op, Program, Schedule, ShaderStage};
use crate::library::Type;
use rustc_hash::FxHashMap;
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
    runs: u64,
    node_iterations: u64,
}

impl Code {
    /// `results` are the values to leave in registers at the end.
    pub fn write(
        program: &Program,
        schedule: &Schedule,
        resources: &Resources,
        results: &[Id],
        stores: &Stores,
    ) -> Code {
        let mut writer = Writer {
            program,
            schedule,
            resources,
            stores,
            steps: Vec::new(),
            timeline: Vec::new(),
            values: vec![Operand::number(0); program.instructions.len()],
            loops: FxHashMap::default(),
            spans: Vec::new(),
            registers: 0,
            times: 1,
            runs: 0,
            node_iterations: 0,
        };
        writer.block(0);
        // The last step reads the results, which keeps their registers theirs.
        let end =
            writer.push(Action::Control(Control::End), None, results.iter().map(|id| writer.value(*id)).collect());
        let registers = allocate(&mut writer.steps, &writer.spans, writer.registers);
        let results = std::mem::take(&mut writer.steps[end].operands).to_vec();
        let Writer { steps, timeline, runs, node_iterations, .. } = writer;
        let stops = timeline::stops(&timeline, &|of_loop| program.most_iterations(of_loop)).len();
        Code { steps, timeline: timeline.into(), stops, results, registers, runs, node_iterations }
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
        let is_stop = match &action {
            Action::Call(opcode) => opcode.takes_derivatives() && self.schedule.stage != ShaderStage::Vertex,
            action => matches!(action, Action::Control(Control::End)),
        };
        self.timeline.push(if is_stop { Event::Stop(self.steps.len()) } else { Event::Step });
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
            Op::Call { .. } => {
                let is_image = |arg: &&Id| matches!(self.program[**arg].ty, Type::Texture | Type::Volume);
                let operands = args.iter().filter(|arg| !is_image(arg)).map(|arg| self.value(*arg)).collect();
                let flat = self.schedule.stage != ShaderStage::Vertex && self.schedule.is_flat(instruction);
                self.compute(Action::Call(Opcode::of(self.program, id, flat, self.resources)), width, operands)
            }
            Op::Branch => {
                let condition = self.value(args[0]);
                if let Some(first) = self.schedule.inner_block(id) {
                    self.skippable(Control::JumpIfZero, condition, |writer| writer.block(first));
                    self.skippable(Control::JumpUnlessZero, condition, |writer| writer.block(first + 1));
                }
                self.control(Control::Select, width, &[condition, self.value(args[1]), self.value(args[2])])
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

    fn repeat(&mut self, id: Id, number: u32) -> Operand {
        let parts = self.program[id].loop_parts();
        let state = self.control(Control::StartLoop, 2, &[self.value(parts.count)]);
        let carried: Vec<Operand> = parts
            .first
            .iter()
            .map(|first| self.control(Control::Move, self.program[*first].width(), &[self.value(*first)]))
            .collect();
        self.loops.insert(number, LoopRegisters { state, carried: carried.clone() });
        let most_iterations = self.program.most_iterations(id);
        // The tape lists the stops of every iteration, so a loop that may have some makes them all.
        let has_stops = self.schedule.allows_derivatives_in(number);
        let counter = match has_stops {
            true => {
                self.control(Control::StartLoop, 2, &[Operand { place: Place::Iterations(id), splat: false, width: 1 }])
            }
            false => state,
        };
        let outer_times = self.times;
        let top = self.steps.len();
        let outer_timeline = std::mem::take(&mut self.timeline);
        self.times = self.times.saturating_mul(most_iterations);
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
        self.times = outer_times;
        state
    }
}
