//! The statements of a core function: a `let` for each instruction, named after its node.

use super::calls::{Calls, Expression, Form, Piece};
use super::names::{Names, vector_literal};
use crate::base::Name;
use crate::base::value::widen;
use crate::compile::{Id, MAX_ITERATIONS, MAX_NESTED_ITERATIONS, Op, Program, Schedule, ShaderStage};
use crate::wgsl::{Namer, RESTART_LOOPS, number_type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::format_smolstr;

const INDENT: &str = "    ";

/// What a function's statements are written from.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub program: &'a Program,
    pub schedule: &'a Schedule,
    pub calls: &'a Calls,
    pub names: &'a Names,
}

/// A line, counted from 0, and the index of the node that wrote it.
pub struct NodeLine {
    pub line: usize,
    pub node: u32,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub node_lines: Vec<NodeLine>,
}

struct LoopNames {
    counter: Name,
    carried: Vec<Name>,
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
    calls: &'a Calls,
    names: &'a Names,
    namer: Namer,
    /// What to write for each instruction's value: a name, a field or a constructor, which needs no brackets.
    atoms: Vec<Name>,
    /// By the loop's number.
    loops: FxHashMap<u32, LoopNames>,
    /// The variable that holds all outputs of a call.
    structs: FxHashMap<SharedCall<'a>, Name>,
    /// For each nested loop that could pass the limit, the variable that holds its iterations left.
    guards: FxHashMap<Id, Name>,
    depth: usize,
    line: usize,
    output: &'a mut Output,
}

impl<'a> Body<'a> {
    /// Writes the schedule's statements at the end of the output.
    pub fn write(scope: Scope<'a>, mut namer: Namer, output: &'a mut Output) -> Body<'a> {
        let Scope { program, schedule, calls, names } = scope;
        let statements = schedule.block(0).len();
        namer.expect(statements);
        output.text.reserve(statements * 48);
        let mut body = Body {
            program,
            schedule,
            calls,
            names,
            namer,
            atoms: vec![Name::default(); program.instructions.len()],
            loops: FxHashMap::default(),
            structs: FxHashMap::default(),
            guards: FxHashMap::default(),
            depth: 1,
            line: output.text.lines().count(),
            output,
        };
        for id in program.loops_to_guard(schedule) {
            let label = format!("{}_left", program[id].label);
            let guard = body.bind(id, "var", &label, &MAX_NESTED_ITERATIONS.to_string());
            body.guards.insert(id, guard);
        }
        body.block(0);
        body
    }

    pub fn atom(&self, id: Id) -> Name {
        self.atoms[id.index()].clone()
    }

    /// The value of a constant that is written in the code.
    pub fn constant(&self, id: Id) -> Option<[f32; 4]> {
        let instruction = &self.program[id];
        let components = match instruction.op {
            Op::Slot(slot) => Some(&self.program.slots[slot as usize])
                .filter(|slot| !slot.is_variable)
                .map(|slot| widen(slot.value.components()))?,
            Op::Convert => self.constant(instruction.args[0])?,
            Op::PerVertex if self.schedule.stage != ShaderStage::Fragment => self.constant(instruction.args[0])?,
            _ => return None,
        };
        (instruction.width() > 0).then(|| widen(&components[..instruction.width().into()]))
    }

    pub fn statement(&mut self, from: Option<Id>, parts: &[&str]) {
        self.open_line(from);
        self.output.text.extend(parts.iter().copied());
        self.output.text.push('\n');
    }

    fn open_line(&mut self, from: Option<Id>) {
        if let Some(id) = from {
            self.output.node_lines.push(NodeLine { line: self.line, node: self.program[id].origin });
        }
        self.line += 1;
        self.output.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }

    /// Binds a value to a new variable.
    pub fn bind(&mut self, from: Id, keyword: &str, label: &str, value: &str) -> Name {
        let name = self.namer.name(label);
        self.statement(Some(from), &[keyword, " ", &name, " = ", value, ";"]);
        name
    }

    fn block(&mut self, block: u32) {
        for &id in self.schedule.block(block) {
            let instruction = &self.program[id];
            self.atoms[id.index()] = match instruction.op {
                Op::Slot(_) | Op::Convert if let Some(components) = self.constant(id) => {
                    vector_literal(&components[..instruction.width().into()])
                }
                Op::Slot(slot) => self.names.variable(self.program, slot as usize),
                Op::Convert => self.convert(instruction.args[0], instruction.width()),
                Op::Call { callee, output } => self.call(block, id, callee, output as usize),
                Op::Loop(number) => self.repeat(id, number),
                Op::Index(number) => {
                    self.bind(id, "let", &instruction.label, &format!("f32({})", self.loops[&number].counter))
                }
                Op::Carried { of_loop, index } => self.loops[&of_loop].carried[index as usize].clone(),
                Op::LoopResult(index) => {
                    self.loops[&self.program.loop_number(instruction.args[0])].carried[index as usize].clone()
                }
                Op::Branch => self.branch(id),
                Op::PerVertex if self.schedule.stage == ShaderStage::Fragment => {
                    format_smolstr!("in.{}", self.names.varyings[&id])
                }
                Op::PerVertex => self.atom(instruction.args[0]),
            };
        }
    }

    fn nested(&mut self, block: u32, finish: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.block(block);
        finish(self);
        self.depth -= 1;
    }

    fn convert(&self, from: Id, width: u8) -> Name {
        let value = &self.atoms[from.index()];
        let ty = number_type(width);
        match (self.program[from].width(), width) {
            (1, _) => format_smolstr!("{ty}({value})"),
            (2, 3) => format_smolstr!("{ty}({value}, 0.0)"),
            (2, 4) => format_smolstr!("{ty}({value}, 0.0, 1.0)"),
            (3, 4) => format_smolstr!("{ty}({value}, 1.0)"),
            _ => format_smolstr!("{value}.{}", &"xyz"[..width.into()]),
        }
    }

    fn call(&mut self, block: u32, id: Id, callee: u32, output: usize) -> Name {
        let program = self.program;
        let calls = self.calls;
        let fields = &program.callees[callee as usize].function.fields;
        match calls.form(program, self.schedule, id) {
            Form::Inline(expressions) => self.expression(id, &expressions[output], &program[id].label),
            Form::Call(call) if fields.is_empty() => self.expression(id, call, &program[id].label),
            Form::Call(call) => {
                let key = SharedCall { block, callee, args: &program[id].args };
                let label = &program[id].label;
                let whole = self.structs.get(&key).cloned().unwrap_or_else(|| {
                    self.expression(id, call, label.strip_suffix(&format!("_{}", fields[output])).unwrap_or(label))
                });
                format_smolstr!("{}.{}", self.structs.entry(key).or_insert(whole), fields[output])
            }
        }
    }

    fn expression(&mut self, id: Id, expression: &Expression, label: &str) -> Name {
        let program = self.program;
        let args = &self.program[id].args;
        if let ("", [Piece::Text(field)], false) = (label, &expression.pieces[..], expression.computes) {
            return field.into();
        }
        let inputs = || {
            expression
                .pieces
                .iter()
                .filter_map(|piece| if let Piece::Input(input) = piece { Some(*input) } else { None })
        };
        // WGSL evaluates an expression of constants early, and refuses the shader if it overflows. A `let` prevents that.
        let mut bound: SmallVec<[(usize, Name); 1]> = SmallVec::new();
        if let Some(ports) = &expression.compound {
            for (input, port) in ports.iter().enumerate().filter(|(input, _)| inputs().any(|read| read == *input)) {
                if self.constant(args[input]).is_some() {
                    bound.push((input, self.bind(id, "let", &format!("{label}_{port}"), &self.atom(args[input]))));
                }
            }
        } else if expression.computes
            && inputs().all(|input| self.constant(args[input]).is_some())
            && let Some(input) = inputs().next()
        {
            bound.push((input, self.bind(id, "let", &format!("{label}_input"), &self.atom(args[input]))));
        }
        let widened = |arg: Id| {
            (program[arg].op == Op::Convert).then(|| program[arg].args[0]).filter(|from| program[*from].width() == 1)
        };
        // A float can stand for the vector that it fills only beside a real vector.
        let is_vector = |input: usize| program[args[input]].width() > 1 && widened(args[input]).is_none();
        let may_narrow = expression.is_operator && bound.is_empty() && inputs().any(is_vector);
        if expression.restarts_loops {
            self.statement(Some(id), &[RESTART_LOOPS, "();"]);
        }
        let name = self.namer.name(label);
        self.open_line(Some(id));
        self.output.text.extend(["let ", &name, " = "]);
        for piece in &expression.pieces {
            let text = match piece {
                Piece::Text(text) => text.as_str(),
                Piece::Input(input) if let Some((_, name)) = bound.iter().find(|bound| bound.0 == *input) => name,
                Piece::Input(input) => match widened(args[*input]).filter(|_| may_narrow) {
                    Some(float) => &self.atoms[float.index()],
                    None => &self.atoms[args[*input].index()],
                },
                Piece::Sampler(input) => {
                    self.names.image(program.slot_of(args[*input]).expect("an image is a slot")).sampler.as_str()
                }
            };
            // Two minus signs in a row would be WGSL's `--`.
            if let ([.., b'-'], [b'-', ..]) = (self.output.text.as_bytes(), text.as_bytes()) {
                self.output.text.push(' ');
            }
            self.output.text += text;
        }
        self.output.text += ";\n";
        name
    }

    fn branch(&mut self, id: Id) -> Name {
        let instruction = &self.program[id];
        let condition = self.atom(instruction.args[0]);
        let sides = [instruction.args[1], instruction.args[2]];
        let first = self.schedule.inner_block(id);
        let computes = |block: u32| {
            self.schedule
                .block(block)
                .iter()
                .any(|id| !matches!(self.program[*id].op, Op::Slot(_) | Op::Convert | Op::Carried { .. }))
        };
        let Some(first) = first.filter(|&first| computes(first) || computes(first + 1)) else {
            if let Some(first) = first {
                self.block(first);
                self.block(first + 1);
            }
            let choice = format!("select({}, {}, {condition} != 0.0)", self.atom(sides[1]), self.atom(sides[0]));
            return self.bind(id, "let", &instruction.label, &choice);
        };
        let has_else = computes(first + 1);
        let name = if has_else {
            let name = self.namer.name(&instruction.label);
            self.statement(Some(id), &["var ", &name, ": ", number_type(instruction.width()), ";"]);
            name
        } else {
            self.block(first + 1);
            self.bind(id, "var", &instruction.label, &self.atom(sides[1]))
        };
        self.statement(Some(id), &["if ", &condition, " != 0.0 {"]);
        self.nested(first, |body| body.statement(Some(id), &[&name, " = ", &body.atom(sides[0]), ";"]));
        if has_else {
            self.statement(Some(id), &["} else {"]);
            self.nested(first + 1, |body| body.statement(Some(id), &[&name, " = ", &body.atom(sides[1]), ";"]));
        }
        self.statement(Some(id), &["}"]);
        name
    }

    fn repeat(&mut self, id: Id, number: u32) -> Name {
        let program = self.program;
        let label = &self.program[id].label;
        let parts = program[id].loop_parts();
        let counter = self.namer.name(&format!("{label}_pass"));
        let mut carried = Vec::new();
        for (index, first) in parts.first.iter().enumerate() {
            // A loop's results follow it directly, and have the names of the carried values.
            carried.push(self.bind(id, "var", &program[Id(id.0 + 1 + index as u32)].label, &self.atom(*first)));
        }
        let count = match self.constant(parts.count) {
            Some([count, ..]) => format_smolstr!("{}u", (count as u32).min(MAX_ITERATIONS)),
            None => self.bind(
                id,
                "let",
                &format!("{label}_count"),
                &format!("u32(clamp({}, 0.0, {MAX_ITERATIONS}.0))", self.atom(parts.count)),
            ),
        };
        let guard = self.guards.get(&id).cloned();
        let has_any_left = guard.as_ref().map(|guard| format!(" && {guard} > 0")).unwrap_or_default();
        self.statement(
            Some(id),
            &[&format!("for (var {counter} = 0u; {counter} < {count}{has_any_left}; {counter}++) {{")],
        );
        self.loops.insert(number, LoopNames { counter, carried: carried.clone() });
        self.nested(self.schedule.inner_block(id).expect("a loop has a body"), |body| {
            // A value that is just another carried one must be read before that one is overwritten.
            let mut settled = |value: Id| match body.is_carried(value, number) {
                true => body.bind(id, "let", "before", &body.atom(value)),
                false => body.atom(value),
            };
            let is_unchanged =
                |index: usize| program[parts.next[index]].op == Op::Carried { of_loop: number, index: index as u32 };
            let changed = (0..parts.next.len()).filter(|&index| !is_unchanged(index));
            let updates: Vec<_> = changed.map(|index| (&carried[index], settled(parts.next[index]))).collect();
            let stop = settled(parts.stop);
            for (name, value) in &updates {
                body.statement(Some(id), &[name, " = ", value, ";"]);
            }
            if let Some(guard) = &guard {
                body.statement(Some(id), &[guard, "--;"]);
            }
            if body.constant(parts.stop).is_none_or(|[stop, ..]| stop != 0.0) {
                body.statement(Some(id), &["if ", &stop, " != 0.0 { break; }"]);
            }
        });
        self.statement(Some(id), &["}"]);
        Name::default()
    }

    fn is_carried(&self, value: Id, number: u32) -> bool {
        match self.program[value].op {
            Op::Convert => self.is_carried(self.program[value].args[0], number),
            op => matches!(op, Op::Carried { of_loop, .. } if of_loop == number),
        }
    }
}
