//! The code of one call, from its form and the operands of its arguments.

use super::Body;
use super::operand::Operand;
use crate::base::Name;
use crate::codegen::wgsl::calls::Form;
use crate::codegen::wgsl::expression::{Expression, Floats, Piece, Precedence};
use crate::compile::{Id, Op};
use crate::wgsl::RESTART_LOOPS;
use smol_str::format_smolstr;

/// The calls in one block that share a result, and each read one field of it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SharedCall<'a> {
    block: u32,
    callee: u32,
    args: &'a [Id],
}

impl Body<'_> {
    pub(super) fn call(&mut self, block: u32, id: Id) -> Operand {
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
