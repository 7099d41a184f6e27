//! Flattens a scheduled program into steps over a few registers.

use super::vocabulary::Opcode;
use crate::compile::{Id, Op, Program, Schedule, ShaderStage};
use crate::library::Type;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// The interpreter's own opcodes, as `interpreter_loop.wgsl` numbers them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    End = 0,
    Move = 1,
    /// Sets `w` to 1.
    Pad = 2,
    Select = 3,
    StartLoop = 4,
    FinishPass = 5,
    Index = 6,
    /// Jumps if its operand is 0 in the whole quad.
    SkipIfNone = 7,
    /// Jumps if its operand is 0 nowhere in the quad.
    SkipIfAll = 8,
    Store = 9,
}

#[derive(Clone, Debug)]
pub enum Action {
    Control(Control),
    /// Reads the varying with this index.
    Varying(usize),
    Call(Opcode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(u32),
    Slot(usize),
    /// A whole number, such as 1 or a gradient's index.
    Number(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    /// Whether `x` fills the lanes.
    pub spreads: bool,
    /// Lanes from here on read as 0.
    pub width: u8,
}

impl Operand {
    pub const fn number(value: u32) -> Operand {
        Operand { place: Place::Number(value), spreads: false, width: 1 }
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub destination: Option<u32>,
    pub operands: SmallVec<[Operand; 3]>,
    /// For a jump, the step to go to; for a store, the tile.
    pub target: Option<u32>,
}

pub struct Code {
    pub steps: Vec<Step>,
    /// Where the values that were asked for are at the end.
    pub results: Vec<Operand>,
    pub registers: u32,
    /// How many steps a pixel runs at most.
    pub runs: u64,
    /// The iterations of the fixed loops in the users' nodes that those steps call.
    pub node_iterations: u64,
}

/// The program's images and gradients in the order the interpreter numbers them.
pub struct Resources {
    pub textures: Vec<usize>,
    pub volumes: Vec<usize>,
    pub gradients: Vec<usize>,
}

struct Writer<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    resources: &'a Resources,
    /// The tiles that each instruction's value is stored to.
    stores: &'a FxHashMap<Id, Vec<u32>>,
    as_colors: bool,
    steps: Vec<Step>,
    values: Vec<Operand>,
    /// For each loop, its state and then its carried values.
    loops: FxHashMap<u32, Vec<Operand>>,
    /// The first and last step of each loop, inner ones first.
    spans: Vec<(usize, usize)>,
    registers: u32,
    times: u64,
    runs: u64,
    node_iterations: u64,
}

impl Code {
    /// With `as_colors`, a stored float fills three lanes.
    pub fn write(
        program: &Program,
        schedule: &Schedule,
        resources: &Resources,
        results: &[Id],
        (stores, as_colors): (&FxHashMap<Id, Vec<u32>>, bool),
    ) -> Code {
        let values = vec![Operand::number(0); program.instructions.len()];
        let (steps, loops, spans) = Default::default();
        let mut writer = Writer {
            program,
            schedule,
            resources,
            stores,
            as_colors,
            steps,
            values,
            loops,
            spans,
            registers: 0,
            times: 1,
            runs: 0,
            node_iterations: 0,
        };
        writer.block(0);
        // The last step reads the results, which keeps their registers theirs.
        writer.push(Action::Control(Control::End), None, results.iter().map(|id| writer.values[id.index()]).collect());
        let registers = allocate(&mut writer.steps, &writer.spans, writer.registers);
        let results = writer.steps.last_mut().map(|end| std::mem::take(&mut end.operands).to_vec()).unwrap_or_default();
        Code { steps: writer.steps, results, registers, runs: writer.runs, node_iterations: writer.node_iterations }
    }
}

impl Writer<'_> {
    fn push(&mut self, action: Action, destination: Option<Operand>, operands: SmallVec<[Operand; 3]>) -> usize {
        let destination =
            destination.and_then(|to| if let Place::Register(register) = to.place { Some(register) } else { None });
        self.runs = self.runs.saturating_add(self.times);
        if let Action::Call(opcode) = &action {
            let iterations = self.times.saturating_mul(opcode.function.loops.iterations);
            self.node_iterations = self.node_iterations.saturating_add(iterations);
        }
        self.steps.push(Step { action, destination, operands, target: None });
        self.steps.len() - 1
    }

    fn compute(&mut self, action: Action, width: u8, operands: SmallVec<[Operand; 3]>) -> Operand {
        let result = Operand { place: Place::Register(self.registers), spreads: false, width };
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
        match self.steps.len() - at {
            1 => drop(self.steps.pop()),
            _ => self.steps[at].target = Some(self.steps.len() as u32),
        }
    }

    fn value(&self, id: Id) -> Operand {
        self.values[id.index()]
    }

    fn block(&mut self, block: u32) {
        for &id in self.schedule.block(block) {
            self.values[id.index()] = self.instruction(id);
            for &tile in self.stores.get(&id).into_iter().flatten() {
                let value = self.value(id);
                let value = if self.as_colors && self.program[id].width() == 1 {
                    Operand { spreads: true, width: 3, ..value }
                } else {
                    value
                };
                let at = self.push(Action::Control(Control::Store), None, smallvec![value]);
                self.steps[at].target = Some(tile);
            }
        }
    }

    fn instruction(&mut self, id: Id) -> Operand {
        let (instruction, width) = (&self.program[id], self.program[id].width());
        let args = &instruction.args;
        match instruction.op {
            Op::Slot(slot) if width > 0 => Operand { place: Place::Slot(slot as usize), spreads: false, width },
            Op::Slot(slot) => {
                Operand::number(self.resources.gradients.binary_search(&(slot as usize)).unwrap_or(0) as u32)
            }
            Op::Convert => match (self.value(args[0]), self.program[args[0]].width()) {
                (float, 1) => Operand { spreads: true, width, ..float },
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
                    self.skippable(Control::SkipIfNone, condition, |writer| writer.block(first));
                    self.skippable(Control::SkipIfAll, condition, |writer| writer.block(first + 1));
                }
                self.control(Control::Select, width, &[condition, self.value(args[1]), self.value(args[2])])
            }
            Op::Loop(number) => self.repeat(id, number),
            Op::Index(number) => self.control(Control::Index, 1, &[self.loops[&number][0]]),
            Op::Carried { of_loop, index } => self.loops[&of_loop][1 + index as usize],
            Op::LoopResult(index) => self.loops[&self.program.loop_number(args[0])][1 + index as usize],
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
        self.loops.insert(number, [&[state], &carried[..]].concat());
        let (outer_times, top) = (self.times, self.steps.len());
        self.times = self.times.saturating_mul(self.program.most_iterations(id));
        self.skippable(Control::SkipIfNone, state, |writer| {
            writer.block(writer.schedule.inner_block(id).expect("a loop has a body"));
            // A value that is just another carried one must be read before that one is overwritten.
            let mut settled = |id: Id| match writer.value(id) {
                value if carried.iter().any(|own| own.place == value.place) => {
                    writer.control(Control::Move, 4, &[value])
                }
                value => value,
            };
            let (next, stop): (Vec<Operand>, _) =
                (parts.next.iter().map(|next| settled(*next)).collect(), settled(parts.stop));
            // A pixel that has finished keeps its values while its neighbours go on.
            for (&own, next) in carried.iter().zip(next) {
                writer.push(Action::Control(Control::Select), Some(own), smallvec![state, next, own]);
            }
            writer.push(Action::Control(Control::FinishPass), Some(state), smallvec![state, stop]);
            let back = writer.push(Action::Control(Control::SkipIfNone), None, smallvec![Operand::number(0)]);
            writer.steps[back].target = Some(top as u32);
            writer.spans.push((top, back));
        });
        self.times = outer_times;
        state
    }
}

/// Renumbers the registers so that values that are never needed together share one. Gives how many that takes.
fn allocate(steps: &mut [Step], loops: &[(usize, usize)], count: u32) -> u32 {
    let used = |step: &Step| {
        let read = step
            .operands
            .iter()
            .filter_map(|operand| if let Place::Register(register) = operand.place { Some(register) } else { None });
        read.chain(step.destination).map(|register| register as usize).collect::<SmallVec<[usize; 4]>>()
    };
    // The first and last step of each value's life.
    let mut lives = vec![(usize::MAX, 0); count as usize];
    for (at, step) in steps.iter().enumerate() {
        used(step).into_iter().for_each(|register| lives[register] = (lives[register].0.min(at), at));
    }
    // What a loop reads from before it is needed again in the next pass.
    for &(top, bottom) in loops {
        for register in steps[top..=bottom].iter().flat_map(used) {
            if lives[register].0 < top {
                lives[register].1 = lives[register].1.max(bottom);
            }
        }
    }
    let mut ending: Vec<usize> = (0..lives.len()).collect();
    ending.sort_unstable_by_key(|&register| std::cmp::Reverse(lives[register].1));
    let (mut assigned, mut free, mut total) = (vec![0; lives.len()], Vec::new(), 0);
    for (at, step) in steps.iter_mut().enumerate() {
        for operand in &mut step.operands {
            if let Place::Register(register) = &mut operand.place {
                *register = assigned[*register as usize];
            }
        }
        // A step reads its operands before it writes, so it may write to one that ends here.
        let mut unread = None;
        while let Some(register) = ending.pop_if(|register| lives[*register].1 <= at) {
            if lives[register].0 == at { unread = Some(register) } else { free.push(assigned[register]) }
        }
        if let Some(register) = &mut step.destination {
            if lives[*register as usize].0 == at {
                assigned[*register as usize] = free.pop().unwrap_or(total);
                total = total.max(assigned[*register as usize] + 1);
            }
            *register = assigned[*register as usize];
        }
        free.extend(unread.map(|register| assigned[register]));
    }
    total
}
