//! Branches and loops.

use super::Body;
use super::operand::Operand;
use crate::base::Name;
use crate::codegen::wgsl::expression::Precedence;
use crate::codegen::wgsl::shortcuts::op_of;
use crate::compile::{Id, MAX_ITERATIONS, Op};
use crate::wgsl::number_type;
use smol_str::format_smolstr;

const COUNTERS: [&str; 3] = ["i", "j", "k"];

pub(super) struct LoopNames {
    pub counter: Name,
    pub carried: Vec<Name>,
}

impl Body<'_> {
    fn nested(&mut self, block: u32, finish: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.block(block);
        finish(self);
        self.depth -= 1;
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

    pub(super) fn branch(&mut self, id: Id) -> Operand {
        let instruction = &self.program[id];
        let [condition, if_true, if_false] = [0, 1, 2].map(|index| instruction.args[index]);
        let first = self.schedule.inner_block(id);
        let Some(first) = first.filter(|&first| self.computes(first) || self.computes(first + 1)) else {
            if let Some(first) = first {
                self.block(first);
                self.block(first + 1);
            }
            let [if_true, if_false] = [if_true, if_false].map(|side| self.value(side, Precedence::Logic));
            let code = format!("select({if_false}, {if_true}, {})", self.condition(condition, Precedence::Logic));
            return self.operand(
                id,
                &code,
                Precedence::Atom,
                self.can_nest(id) && !self.are_literals(&instruction.args),
            );
        };
        let has_else = self.computes(first + 1);
        let name = if has_else {
            let name = self.namer.name(&instruction.label);
            self.statement(Some(id), &["var ", &name, ": ", number_type(instruction.width()), ";"]);
            name
        } else {
            self.block(first + 1);
            let value = self.value(if_false, Precedence::Logic);
            self.bind(id, "var", &instruction.label, &value)
        };
        let condition = self.condition(condition, Precedence::Logic);
        self.statement(Some(id), &["if ", &condition, " {"]);
        self.nested(first, |body| body.assign(id, &name, if_true));
        if has_else {
            self.statement(Some(id), &["} else {"]);
            self.nested(first + 1, |body| body.assign(id, &name, if_false));
        }
        self.statement(Some(id), &["}"]);
        Operand { text: name, ..Operand::default() }
    }

    fn assign(&mut self, from: Id, variable: &str, value: Id) {
        let code = self.value(value, Precedence::Logic);
        let op = self.program.function_of(value).and_then(op_of);
        let is_first_operand = || self.operands[self.program[value].args[0].index()].text == variable;
        let update = code.strip_prefix(variable).and_then(|rest| rest.strip_prefix(' ')?.split_once(' '));
        match update.filter(|_| matches!(op, Some("add" | "subtract" | "multiply")) && is_first_operand()) {
            Some((operator, operand)) => self.statement(Some(from), &[variable, " ", operator, "= ", operand, ";"]),
            None => self.statement(Some(from), &[variable, " = ", &code, ";"]),
        }
    }

    /// A carried value is its own source, so that whatever reads its variable is known.
    pub(super) fn carried(&mut self, id: Id, of_loop: u32, index: u32) -> Operand {
        let name = self.loops[&of_loop].carried[index as usize].clone();
        self.standing_for(id, name)
    }

    pub(super) fn repeat(&mut self, id: Id, number: u32) {
        let program = self.program;
        let parts = program[id].loop_parts();
        let mut carried = Vec::new();
        for (index, first) in parts.first.iter().enumerate() {
            let value = self.value(*first, Precedence::Logic);
            // A loop's results follow it directly, and have the names of the carried values.
            carried.push(self.bind(id, "var", &program[Id(id.0 + 1 + index as u32)].label, &value));
        }
        let count = match program.constant(parts.count) {
            Some([count, ..]) => format_smolstr!("{}", (count as u32).min(MAX_ITERATIONS)),
            None => {
                let code =
                    format!("i32(clamp({}, 0.0, {MAX_ITERATIONS}.0))", self.value(parts.count, Precedence::Logic));
                self.bind(id, "let", &format_smolstr!("{}_count", program[id].label), &code)
            }
        };
        if self.counters.len() == self.open_loops {
            self.counters.push(self.namer.name(COUNTERS[self.open_loops % COUNTERS.len()]));
        }
        let counter = self.counters[self.open_loops].clone();
        let guard = self.guards.get(&id).cloned();
        let has_any_left = guard.as_ref().map(|guard| format!(" && {guard} > 0")).unwrap_or_default();
        self.statement(
            Some(id),
            &[&format!("for (var {counter} = 0; {counter} < {count}{has_any_left}; {counter}++) {{")],
        );
        self.loops.insert(number, LoopNames { counter, carried: carried.clone() });
        self.open_loops += 1;
        self.nested(self.schedule.inner_block(id).expect("a loop has a body"), |body| {
            let is_unchanged =
                |index: usize| program[parts.next[index]].op == Op::Carried { of_loop: number, index: index as u32 };
            let changed: Vec<usize> = (0..parts.next.len()).filter(|&index| !is_unchanged(index)).collect();
            let values = changed.iter().map(|index| parts.next[*index]).chain([parts.stop]);
            for (earlier, value) in values.enumerate() {
                body.keep_from_updates(value, number, &changed[..earlier]);
            }
            for index in changed {
                body.assign(id, &carried[index], parts.next[index]);
            }
            if let Some(guard) = &guard {
                body.statement(Some(id), &[guard, "--;"]);
            }
            if program.constant(parts.stop).is_none_or(|[stop, ..]| stop != 0.0) {
                let stop = body.condition(parts.stop, Precedence::Logic);
                body.statement(Some(id), &["if ", &stop, " { break; }"]);
            }
        });
        self.open_loops -= 1;
        self.statement(Some(id), &["}"]);
    }

    /// Gives a value a variable if its code reads one of the `updated` carried values of a loop.
    fn keep_from_updates(&mut self, value: Id, number: u32, updated: &[usize]) {
        let operand = self.operands[value.index()].clone();
        let sources = operand.sources_in(&self.sources);
        let is_updated = |source: &Id| matches!(self.program[*source].op, Op::Carried { of_loop, index } if of_loop == number && updated.contains(&(index as usize)));
        if sources.iter().any(is_updated) {
            self.pending.extend_from_slice(sources);
            let instruction = &self.program[value];
            let is_computed = matches!(instruction.op, Op::Call { .. } | Op::Branch);
            let label = if is_computed { instruction.label.clone() } else { "before".into() };
            let text = self.bind(value, "let", &label, &operand.text);
            self.operands[value.index()] = Operand { text, is_bool: operand.is_bool, ..Operand::default() };
        }
    }
}
