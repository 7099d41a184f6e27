//! The statements of a function: a `let` for each value that has a name or several uses, and the rest in place.

mod control;

use super::calls::{Calls, Form, FormIndices};
use super::expression::{Expression, Floats, Piece, Precedence};
use super::names::{Names, vector_literal};
use super::shortcuts::is_color;
use super::usage::{Test, Usage};
use crate::base::Name;
use crate::compile::{Id, MAX_NESTED_ITERATIONS, Op, Program, Schedule, ShaderStage};
use crate::wgsl::{Namer, RESTART_LOOPS, number_type};
use control::LoopNames;
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;
use std::ops::Range;

const INDENT: &str = "    ";

/// A value with longer code gets a variable, named or not. That keeps lines short, and the work linear.
const LONGEST_NESTED: usize = 48;
/// The same for the nodes that its code stands for.
const MOST_NESTED_NODES: usize = 16;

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

/// A line, counted from 0, and the index of a node whose code is in it. A line's own node comes first.
#[derive(Clone, Debug)]
pub struct NodeLine {
    pub line: u32,
    pub node: u32,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub node_lines: Vec<NodeLine>,
    /// The lines of `text`.
    pub lines: usize,
}

impl Output {
    pub fn push_lines(&mut self, lines: &str) {
        self.text += lines;
        self.lines += lines.matches('\n').count();
    }
}

/// What to write for a value.
#[derive(Clone, Default)]
struct Operand {
    text: Name,
    precedence: Precedence,
    is_bool: bool,
    /// It is a number written out, with which WGSL would evaluate an operation early.
    is_literal: bool,
    /// The instructions with no statement of their own that its text stands for, in [`Body::sources`].
    sources: Range<u32>,
}

impl Operand {
    fn sources_in<'a>(&self, all: &'a [Id]) -> &'a [Id] {
        &all[self.sources.start as usize..self.sources.end as usize]
    }
}

/// The calls in one block that share a result, and each read one field of it.
#[derive(PartialEq, Eq, Hash)]
struct SharedCall<'a> {
    block: u32,
    callee: u32,
    args: &'a [Id],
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
    /// The variable that holds all outputs of a call.
    structs: FxHashMap<SharedCall<'a>, Name>,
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
        namer.expect(statements);
        output.text.reserve(statements * 48);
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
            structs: FxHashMap::default(),
            guards: FxHashMap::default(),
            depth: 1,
            output,
        };
        for &id in scope.guarded {
            let label = format!("{}_left", program[id].label);
            let guard = body.bind(id, "var", &label, &MAX_NESTED_ITERATIONS.to_string());
            body.guards.insert(id, guard);
        }
        body.block(0);
        body
    }

    /// A number's text, for the next statement.
    pub fn value(&mut self, id: Id, needs: Precedence) -> Name {
        let mut text = String::new();
        self.push_value(&mut text, id, needs);
        text.into()
    }

    fn push_value(&mut self, text: &mut String, id: Id, needs: Precedence) {
        let operand = &self.operands[id.index()];
        if operand.sources.start < operand.sources.end {
            self.pending.extend_from_slice(operand.sources_in(&self.sources));
        }
        match operand.precedence {
            _ if operand.is_bool => text.extend(["f32(", &operand.text, ")"]),
            Precedence::Atom => *text += &operand.text,
            precedence if precedence < needs => text.extend(["(", &operand.text, ")"]),
            Precedence::Unary => push_negative(text, &operand.text),
            _ => *text += &operand.text,
        }
    }

    /// Whether a number is not 0, as a `bool`.
    fn condition(&mut self, id: Id, needs: Precedence) -> Name {
        let operand = self.operands[id.index()].clone();
        let (text, precedence) = if operand.is_bool {
            self.pending.extend_from_slice(operand.sources_in(&self.sources));
            (operand.text, operand.precedence)
        } else {
            (format_smolstr!("{} != 0.0", self.value(id, Precedence::Sum)), Precedence::Comparison)
        };
        if precedence < needs { format_smolstr!("({text})") } else { text }
    }

    pub fn statement(&mut self, from: Option<Id>, parts: &[&str]) {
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
        for part in parts {
            output.text += part;
        }
        output.text.push('\n');
        output.lines += 1;
    }

    /// Binds a value to a new variable.
    fn bind(&mut self, from: Id, keyword: &str, label: &str, value: &str) -> Name {
        let name = self.namer.name(label);
        self.statement(Some(from), &[keyword, " ", &name, " = ", value, ";"]);
        name
    }

    /// The operand for code that was made from the pending ones. It is that code if `in_place`, unless that is long.
    fn operand(&mut self, id: Id, code: &str, precedence: Precedence, in_place: bool) -> Operand {
        let label = &self.program[id].label;
        if !in_place || code.len() > LONGEST_NESTED || self.pending.len() > MOST_NESTED_NODES {
            return Operand { text: self.bind(id, "let", label, code), ..Operand::default() };
        }
        let start = self.sources.len() as u32;
        // One with no label serves every node that needs it.
        self.sources.extend((!label.is_empty()).then_some(id));
        self.sources.append(&mut self.pending);
        Operand { text: code.into(), precedence, sources: start..self.sources.len() as u32, ..Operand::default() }
    }

    fn can_nest(&self, id: Id) -> bool {
        !self.program[id].is_named && self.usage.can_nest(id)
    }

    fn block(&mut self, block: u32) {
        let program = self.program;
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
                Op::Call { .. } | Op::Part { .. } => self.call(block, id),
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
    }

    /// An operand that is in place wherever it is used, and has this instruction as its one source.
    fn standing_for(&mut self, id: Id, text: Name) -> Operand {
        self.sources.push(id);
        Operand { text, sources: self.sources.len() as u32 - 1..self.sources.len() as u32, ..Operand::default() }
    }

    /// Whether a block has a statement, or an operation that another's statement would make.
    fn computes(&self, block: u32) -> bool {
        self.schedule.block(block).iter().any(|&id| match self.program[id].op {
            Op::Call { output, .. } => {
                !self.scope.calls.form(self.scope.forms, id).expression(output as usize).is_rename
            }
            op => matches!(op, Op::Part { .. } | Op::Branch | Op::Loop(_)),
        })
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

    fn are_literals(&self, ids: &[Id]) -> bool {
        ids.iter().all(|id| self.operands[id.index()].is_literal)
    }

    fn call(&mut self, block: u32, id: Id) -> Operand {
        let instruction = &self.program[id];
        let form = self.scope.calls.form(self.scope.forms, id);
        let expression = form.expression(instruction.output());
        let (Form::Struct(_), Op::Call { callee, output }) = (form, instruction.op) else {
            if !self.usage.is_used(id) && (expression.is_pure || expression.is_rename) {
                return Operand::default();
            }
            let mut code = std::mem::take(&mut self.scratch);
            let has_variable = self.fill(id, expression, &mut code);
            let is_literal = |input: usize| self.operands[instruction.args[input].index()].is_literal;
            let is_constant = || expression.may_be_constant && !has_variable && expression.inputs().all(is_literal);
            let in_place = (expression.is_rename || expression.is_pure && self.can_nest(id)) && !is_constant();
            let precedence = match (&expression.pieces[..], in_place) {
                // It is its input, which then had no need of brackets.
                ([Piece::Input { index, .. }], true) => self.precedence_of(instruction.args[*index]),
                _ => expression.precedence,
            };
            let operand = self.operand(id, &code, precedence, in_place);
            self.scratch = code;
            return operand;
        };
        let field = &self.program.callees[callee as usize].function.fields[output as usize];
        let key = SharedCall { block, callee, args: &instruction.args };
        let whole = self.structs.get(&key).cloned().unwrap_or_else(|| {
            let mut code = String::new();
            self.fill(id, expression, &mut code);
            let label = &instruction.label;
            let suffix = format!("_{}", field.trim_end_matches('_'));
            self.bind(id, "let", label.strip_suffix(&suffix).unwrap_or(label), &code)
        });
        Operand { text: format_smolstr!("{}.{field}", self.structs.entry(key).or_insert(whole)), ..Operand::default() }
    }

    fn precedence_of(&self, id: Id) -> Precedence {
        let operand = &self.operands[id.index()];
        if operand.is_bool { Precedence::Atom } else { operand.precedence }
    }

    /// Puts an expression's code in `code`, after any statements that it needs. Tells whether those gave
    /// one of its constants a variable.
    fn fill(&mut self, id: Id, expression: &Expression, code: &mut String) -> bool {
        let program = self.program;
        let args = &program[id].args;
        // WGSL evaluates an operation on constants early, and refuses the shader if it overflows. A `let` prevents that.
        let mut bound: Vec<(usize, Name)> = Vec::new();
        for inputs in &expression.early {
            if !self.operands[args[inputs[0]].index()].is_literal {
                continue;
            }
            let is_constant = |input: &usize| {
                self.operands[args[*input].index()].is_literal && bound.iter().all(|(known, _)| known != input)
            };
            if inputs.iter().all(is_constant) {
                let value = self.value(args[inputs[0]], Precedence::Logic);
                let label = format!("{}_{}", program[id].label, expression.ports[inputs[0]]);
                bound.push((inputs[0], self.bind(id, "let", &label, &value)));
            }
        }
        if expression.restarts_loops {
            self.statement(Some(id), &[RESTART_LOOPS, "();"]);
        }

        let widened = |input: usize| {
            let arg = &program[args[input]];
            (arg.op == Op::Convert).then(|| arg.args[0]).filter(|from| program[*from].width() == 1)
        };
        let may_be_float = |input: usize| match expression.floats {
            Floats::Nowhere => false,
            Floats::BesideVector => {
                expression.inputs().any(|other| program[args[other]].width() > 1 && widened(other).is_none())
            }
            Floats::At(only) => input == only,
        };
        code.clear();
        for piece in &expression.pieces {
            match *piece {
                Piece::Text(ref text) => *code += text,
                Piece::Input { index, .. }
                    if !bound.is_empty()
                        && let Some((_, name)) = bound.iter().find(|bound| bound.0 == index) =>
                {
                    *code += name
                }
                Piece::Input { index, needs } => {
                    self.push_value(code, widened(index).filter(|_| may_be_float(index)).unwrap_or(args[index]), needs)
                }
                Piece::Cast { index, cast } => match program.constant(args[index]) {
                    Some([number, ..]) => *code += &cast.literal(number),
                    None => *code += &cast.of(&self.value(args[index], Precedence::Sum)),
                },
                Piece::Sampler(index) => {
                    *code += &self.scope.names.image(program.slot_of(args[index]).expect("an image is a slot")).sampler
                }
            }
        }
        !bound.is_empty()
    }
}

/// Adds an operand that may start with a minus sign: `a + -b` is `a - b`, and `a--b` would be WGSL's `--`.
fn push_negative(code: &mut String, operand: &str) {
    match (operand.strip_prefix('-'), code.as_bytes()) {
        (Some(positive), [.., b' ', sign @ (b'+' | b'-'), b' ']) => {
            let opposite = if *sign == b'+' { "- " } else { "+ " };
            code.truncate(code.len() - 2);
            code.extend([opposite, positive]);
        }
        (Some(_), [.., b'-']) => code.extend([" ", operand]),
        _ => *code += operand,
    }
}
