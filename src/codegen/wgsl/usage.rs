//! How a function's values are used, which decides those that get a variable and those that are written as a `bool`.

use super::calls::{Calls, FormIndices};
use super::shortcuts::{comparison, op_of};
use crate::compile::{Id, Op, Program, Schedule, ShaderStage};

const UNSCHEDULED: u32 = u32::MAX;

/// A float that is 0 or 1, as a `bool`.
#[derive(Clone, Copy)]
pub enum Test {
    Compare(Id, &'static str, Id),
    Join(Id, &'static str, Id),
    Not(Id),
}

#[derive(Clone, Copy)]
struct Uses {
    /// The block that computes it.
    home: u32,
    /// How often its text would be written if it had no variable.
    count: u8,
    is_used_elsewhere: bool,
    is_condition: bool,
    can_be_test: bool,
}

pub struct Usage<'a> {
    program: &'a Program,
    uses: Vec<Uses>,
}

/// One or more uses of a value.
#[derive(Clone, Copy)]
struct Use {
    block: u32,
    count: u8,
    is_condition: bool,
}

impl<'a> Usage<'a> {
    /// `roots` has each value that the function ends with, as often as it is written there.
    pub fn new(program: &'a Program, schedule: &Schedule, calls: &Calls, forms: &FormIndices, roots: &[Id]) -> Self {
        let unused =
            Uses { home: UNSCHEDULED, count: 0, is_used_elsewhere: false, is_condition: false, can_be_test: false };
        let mut usage = Usage { program, uses: vec![unused; roots.iter().max().map_or(0, |last| last.index() + 1)] };
        for (block, ids) in schedule.blocks() {
            for id in ids {
                usage.uses[id.index()].home = block;
            }
        }
        let ids = (0..usage.uses.len() as u32).map(Id);
        if schedule.has_inner_blocks() {
            for id in ids.clone() {
                usage.uses[id.index()].can_be_test = usage.as_test(id).is_some();
            }
        }
        for root in roots {
            usage.add(*root, Use { block: 0, count: 1, is_condition: false });
        }
        for id in ids.rev() {
            if usage.uses[id.index()].home != UNSCHEDULED {
                usage.add_uses_by(id, schedule, calls, forms);
            }
        }
        usage
    }

    fn add(&mut self, id: Id, Use { block, count, is_condition }: Use) {
        let uses = &mut self.uses[id.index()];
        uses.count = uses.count.saturating_add(count);
        uses.is_used_elsewhere |= block != uses.home;
        uses.is_condition |= is_condition;
    }

    fn add_uses_by(&mut self, id: Id, schedule: &Schedule, calls: &Calls, forms: &FormIndices) {
        let instruction = &self.program[id];
        let args = &instruction.args[..];
        let own = self.uses[id.index()];
        let once = Use { block: own.home, count: 1, is_condition: false };
        let condition = Use { is_condition: true, ..once };
        // What only renames its argument has that written wherever it is used itself.
        let passed_on = Use {
            block: if own.is_used_elsewhere { UNSCHEDULED } else { own.home },
            count: own.count,
            is_condition: false,
        };
        match instruction.op {
            _ if let Some(test) = self.test(id) => match test {
                Test::Compare(a, _, b) => {
                    self.add(a, once);
                    self.add(b, once);
                }
                Test::Join(a, _, b) => {
                    self.add(a, condition);
                    self.add(b, condition);
                }
                Test::Not(x) => self.add(x, condition),
            },
            Op::Call { .. } | Op::Part { .. } => {
                let expression = calls.form(forms, id).expression(instruction.output());
                if own.count > 0 || !(expression.is_pure || expression.is_rename) {
                    let each = if expression.is_rename { passed_on } else { once };
                    for &input in &expression.inputs {
                        self.add(args[input], each);
                    }
                }
            }
            Op::Convert => self.add(args[0], passed_on),
            Op::PerVertex if schedule.stage != ShaderStage::Fragment => self.add(args[0], passed_on),
            Op::Branch => {
                self.add(args[0], condition);
                for (side, value) in (0..).zip(&args[1..]) {
                    self.add(
                        *value,
                        Use { block: schedule.inner_block(id).map_or(own.home, |first| first + side), ..once },
                    );
                }
            }
            Op::Loop(_) => {
                let parts = instruction.loop_parts();
                let block = schedule.inner_block(id).expect("a loop has a body");
                for value in parts.first.iter().chain([&parts.count]) {
                    self.add(*value, once);
                }
                for value in parts.next {
                    self.add(*value, Use { block, ..once });
                }
                self.add(parts.stop, Use { block, ..condition });
            }
            _ => {}
        }
    }

    /// Whether anything that is written reads it.
    pub fn is_used(&self, id: Id) -> bool {
        self.uses[id.index()].count > 0
    }

    /// Whether its code can stand where it is used, and run no more often for that.
    pub fn can_nest(&self, id: Id) -> bool {
        let uses = self.uses[id.index()];
        uses.count == 1 && !uses.is_used_elsewhere
    }

    /// If it is to be written as a `bool`.
    pub fn test(&self, id: Id) -> Option<Test> {
        let uses = self.uses[id.index()];
        if uses.is_condition && uses.can_be_test { self.as_test(id) } else { None }
    }

    fn as_test(&self, id: Id) -> Option<Test> {
        let program = self.program;
        let op = op_of(program.function_of(id).filter(|_| program[id].width() == 1)?)?;
        let args = &program[id].args;
        let joins_tests = || args.iter().all(|arg| self.uses[arg.index()].can_be_test);
        Some(match (op, &args[..]) {
            ("step", &[edge, x]) if program.constant(x).is_some() => Test::Compare(edge, "<=", x),
            ("step", &[edge, x]) => Test::Compare(x, ">=", edge),
            ("compare", &[a, b, ..]) => Test::Compare(a, comparison(program, args)?, b),
            ("and", &[a, b]) => Test::Join(a, "&&", b),
            ("or", &[a, b]) => Test::Join(a, "||", b),
            ("not", &[x]) => Test::Not(x),
            ("min" | "multiply", &[a, b]) if joins_tests() => Test::Join(a, "&&", b),
            ("max", &[a, b]) if joins_tests() => Test::Join(a, "||", b),
            ("one_minus", &[x]) if joins_tests() => Test::Not(x),
            _ => return None,
        })
    }
}
