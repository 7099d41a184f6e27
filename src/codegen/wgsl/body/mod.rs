//! The statements of a function: a `let` for each value that has a name or several uses, and the rest in place.

mod call;
mod control;
mod operand;

use super::calls::{Calls, FormIndices};
use super::expression::Precedence;
use super::names::{Names, vector_literal};
use super::output::{NodeLine, Output};
use super::shortcuts::is_color;
use super::usage::{Test, Usage};
use crate::base::{Name, OrderedMap};
use crate::compile::{Id, MAX_NESTED_ITERATIONS, Op, Program, Schedule, ShaderStage};
use crate::wgsl::{Namer, number_type};
use call::SharedCall;
use control::LoopNames;
use operand::Operand;
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

const INDENT: &str = "    ";
const USUAL_LINE_BYTES: usize = 48;

/// What a function's statements are written from.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a Program,
    pub schedule: &'a Schedule,
    pub calls: &'a Calls,
    pub forms: &'a FormIndices,
    pub names: &'a Names,
    /// The values that it ends with, each as often as it is written there.
    pub roots: &'a [Id],
    /// The name of each [`Op::Parameter`].
    pub parameters: &'a [Name],
    /// See [`Program::loops_to_guard`].
    pub guarded: &'a [Id],
}

pub struct Body<'a> {
    program: &'a Program,
    schedule: &'a Schedule,
    scope: Scope<'a>,
    usage: Usage<'a>,
    namer: Namer,
    operands: Vec<Operand>,
    sources: Vec<Id>,
    /// The sources of the operands that have been taken for the next statement or operand.
    pending: Vec<Id>,
    /// The text of the expression being put together, kept for its memory.
    scratch: String,
    /// By the loop's number.
    loops: FxHashMap<u32, LoopNames>,
    /// The counter of the loops at each depth, and how many are open.
    counters: Vec<Name>,
    open_loops: usize,
    /// The variable that holds all outputs of each call that the open blocks have made.
    structs: OrderedMap<SharedCall<'a>, Name>,
    /// For each nested loop that could pass the limit, the variable that holds its iterations left.
    guards: FxHashMap<Id, Name>,
    depth: usize,
    output: &'a mut Output,
}

impl<'a> Body<'a> {
    /// Writes the schedule's statements at the end of the output.
    pub fn write(scope: Scope<'a>, mut namer: Namer, output: &'a mut Output) -> Body<'a> {
        let Scope { program, schedule, calls, forms, roots, .. } = scope;
        let statements = schedule.block(0).len();
        namer.make_room_for(statements);
        output.text.reserve(statements * USUAL_LINE_BYTES);
        output.node_lines.reserve(statements);
        let mut body = Body {
            program,
            schedule,
            scope,
            usage: Usage::new(program, schedule, calls, forms, roots),
            namer,
            operands: vec![Operand::default(); program.instructions.len()],
            sources: Vec::new(),
            pending: Vec::new(),
            scratch: String::new(),
            loops: FxHashMap::default(),
            counters: Vec::new(),
            open_loops: 0,
            structs: OrderedMap::default(),
            guards: FxHashMap::default(),
            depth: 1,
            output,
        };
        for &id in scope.guarded {
            let label = format_smolstr!("{}_left", program[id].label);
            let guard = body.bind(id, "var", &label, &MAX_NESTED_ITERATIONS.to_string());
            body.guards.insert(id, guard);
        }
        body.block(0);
        body
    }

    pub fn statement(&mut self, from: Option<Id>, parts: &[&str]) {
        let line = self.start_line(from);
        line.extend(parts.iter().copied());
        line.push('\n');
    }

    /// Indents a new line, which has the code of `from` and of the pending operands, and gives the text to add it to.
    fn start_line(&mut self, from: Option<Id>) -> &mut String {
        let output = &mut *self.output;
        let first = output.node_lines.len();
        if let Some(id) = from {
            output.node_lines.push(NodeLine { line: output.lines as u32, node: self.program[id].origin });
        }
        while let Some(id) = self.pending.pop() {
            let node = self.program[id].origin;
            if output.node_lines[first..].iter().all(|known| known.node != node) {
                output.node_lines.push(NodeLine { line: output.lines as u32, node });
            }
        }
        for _ in 0..self.depth {
            output.text += INDENT;
        }
        output.lines += 1;
        &mut output.text
    }

    /// Binds a value to a new variable.
    #[inline]
    fn bind(&mut self, from: Id, keyword: &str, label: &Name, value: &str) -> Name {
        let name = self.namer.name_after(label);
        let line = self.start_line(Some(from));
        // One by one, so that the fixed parts are copied without a call.
        *line += keyword;
        line.push(' ');
        *line += &name;
        *line += " = ";
        *line += value;
        *line += ";\n";
        name
    }

    fn block(&mut self, block: u32) {
        let program = self.program;
        let structs_outside = self.structs.len();
        for &id in self.schedule.block(block) {
            let instruction = &program[id];
            let variable = |text| Operand { text, ..Operand::default() };
            self.operands[id.index()] = match instruction.op {
                _ if let Some(components) = program.constant(id) => {
                    let text = vector_literal(&components[..instruction.width().into()]);
                    let precedence = if text.starts_with('-') { Precedence::Unary } else { Precedence::Atom };
                    let operand =
                        if instruction.label.is_empty() { variable(text) } else { self.standing_for(id, text) };
                    Operand { precedence, is_literal: true, ..operand }
                }
                _ if let Some(test) = self.usage.test(id) => self.test(id, test),
                Op::Call { .. } | Op::Part { .. } => self.call(id),
                Op::Slot(slot) => variable(self.scope.names.variable(program, slot as usize)),
                Op::Parameter(index) => variable(self.scope.parameters[index as usize].clone()),
                Op::Convert => self.convert(id, instruction.args[0]),
                Op::Loop(number) => {
                    self.repeat(id, number);
                    Operand::default()
                }
                Op::Index(number) => {
                    self.operand(id, &format!("f32({})", self.loops[&number].counter), Precedence::Atom, true)
                }
                Op::Carried { of_loop, index } => self.carried(id, of_loop, index),
                Op::LoopResult(index) => {
                    variable(self.loops[&program.loop_number(instruction.args[0])].carried[index as usize].clone())
                }
                Op::Branch => self.branch(id),
                Op::PerVertex if self.schedule.stage == ShaderStage::Fragment => {
                    self.operand(id, &format!("in.{}", self.scope.names.varyings[&id]), Precedence::Atom, true)
                }
                Op::PerVertex => self.operands[instruction.args[0].index()].clone(),
            };
        }
        self.structs.truncate(structs_outside);
    }

    fn convert(&mut self, id: Id, from: Id) -> Operand {
        let width = self.program[id].width();
        let ty = number_type(width);
        let is_literal = self.operands[from.index()].is_literal;
        let code = match (self.program[from].width(), width) {
            (1, _) => format_smolstr!("{ty}({})", self.value(from, Precedence::Logic)),
            (2, 3) => format_smolstr!("{ty}({}, 0.0)", self.value(from, Precedence::Logic)),
            (2, 4) => format_smolstr!("{ty}({}, 0.0, 1.0)", self.value(from, Precedence::Logic)),
            (3, 4) => format_smolstr!("{ty}({}, 1.0)", self.value(from, Precedence::Logic)),
            _ => {
                let letters = if is_color(self.program, from) { "rgb" } else { "xyz" };
                format_smolstr!("{}.{}", self.value(from, Precedence::Atom), &letters[..width.into()])
            }
        };
        let start = self.sources.len() as u32;
        self.sources.append(&mut self.pending);
        Operand { text: code, is_literal, sources: start..self.sources.len() as u32, ..Operand::default() }
    }

    fn test(&mut self, id: Id, test: Test) -> Operand {
        let (code, precedence) = match test {
            Test::Compare(a, operator, b) => {
                let [a, b] = [a, b].map(|side| self.value(side, Precedence::Sum));
                (format!("{a} {operator} {b}"), Precedence::Comparison)
            }
            Test::Join(a, operator, b) => {
                let [a, b] = [a, b].map(|side| self.condition(side, Precedence::Comparison));
                (format!("{a} {operator} {b}"), Precedence::Logic)
            }
            Test::Not(x) if self.operands[x.index()].is_bool => {
                (format!("!{}", self.condition(x, Precedence::Atom)), Precedence::Unary)
            }
            Test::Not(x) => (format!("{} == 0.0", self.value(x, Precedence::Sum)), Precedence::Comparison),
        };
        let in_place = self.can_nest(id) && !self.are_literals(&self.program[id].args);
        Operand { is_bool: true, ..self.operand(id, &code, precedence, in_place) }
    }
}
