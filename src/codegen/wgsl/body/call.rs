//! The code of one call, from its form and the operands of its arguments.

use super::Body;
use super::operand::Operand;
use crate::base::Name;
use crate::codegen::wgsl::calls::Form;
use crate::codegen::wgsl::expression::{Expression, Floats, Piece, Precedence};
use crate::compile::{Id, Op};
use crate::wgsl::RESTART_LOOPS;
use smol_str::format_smolstr;

/// The calls that share a result, and each read one field of it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SharedCall<'a> {
    callee: u32,
    args: &'a [Id],
}

impl<'a> Body<'a> {
    pub(super) fn call(&mut self, id: Id) -> Operand {
        let instruction = &self.program[id];
        let form = self.scope.calls.form(self.scope.forms, id);
        let expression = form.expression(instruction.output());
        if let (Form::Struct(_), Op::Call { callee, output }) = (form, instruction.op) {
            return self.field(id, expression, SharedCall { callee, args: &instruction.args }, output);
        }
        if !self.usage.is_used(id) && (expression.is_pure || expression.is_rename) {
            return Operand::default();
        }
        let mut code = std::mem::take(&mut self.scratch);
        let has_variable = self.fill(id, expression, &mut code);
        let is_literal = |input: &usize| self.operands[instruction.args[*input].index()].is_literal;
        let is_constant = || expression.may_be_constant && !has_variable && expression.inputs.iter().all(is_literal);
        let in_place = (expression.is_rename || expression.is_pure && self.can_nest(id)) && !is_constant();
        let precedence = match (&expression.pieces[..], in_place) {
            // It is its input, which then had no need of brackets.
            ([Piece::Input { index, .. }], true) => self.precedence_of(instruction.args[*index]),
            _ => expression.precedence,
        };
        let operand = self.operand(id, &code, precedence, in_place);
        self.scratch = code;
        operand
    }

    /// One output of a function that has several. The first that is read makes the call.
    fn field(&mut self, id: Id, expression: &Expression, call: SharedCall<'a>, output: u32) -> Operand {
        let field = &self.program.callees[call.callee as usize].function.fields[output as usize];
        let whole = self.structs.get(&call).cloned().unwrap_or_else(|| {
            let mut code = String::new();
            self.fill(id, expression, &mut code);
            let label = &self.program[id].label;
            let suffix = format!("_{}", field.trim_end_matches('_'));
            self.bind(id, "let", &label.strip_suffix(&suffix).unwrap_or(label).into(), &code)
        });
        Operand { text: format_smolstr!("{}.{field}", self.structs.entry(call).or_insert(whole)), ..Operand::default() }
    }

    /// Puts an expression's code in `code`, after any statements that it needs. Tells whether those gave
    /// one of its constants a variable.
    fn fill(&mut self, id: Id, expression: &Expression, code: &mut String) -> bool {
        let program = self.program;
        let args = &program[id].args[..];
        let may_be_early = expression
            .early
            .iter()
            .any(|inputs| inputs.iter().all(|input| self.operands[args[*input].index()].is_literal));
        let bound = if may_be_early { self.bind_constants(id, expression) } else { Vec::new() };
        if expression.restarts_loops {
            self.statement(Some(id), &[RESTART_LOOPS, "();"]);
        }
        let widened = |input: usize| {
            let arg = &program[args[input]];
            (arg.op == Op::Convert).then(|| arg.args[0]).filter(|from| program[*from].width() == 1)
        };
        let is_vector = |input: &usize| program[args[*input]].width() > 1 && widened(*input).is_none();
        let value_at = |input: usize| match expression.floats {
            Floats::BesideVector => {
                widened(input).filter(|_| expression.inputs.iter().any(is_vector)).unwrap_or(args[input])
            }
            Floats::At(only) if input == only => widened(input).unwrap_or(args[input]),
            Floats::At(_) | Floats::Nowhere => args[input],
        };
        code.clear();
        for piece in &expression.pieces {
            match *piece {
                Piece::Text(ref text) => *code += text,
                Piece::Input { index, .. } if let Some((_, name)) = bound.iter().find(|bound| bound.0 == index) => {
                    *code += name
                }
                Piece::Input { index, needs } => self.push_value(code, value_at(index), needs),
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

    /// WGSL evaluates an operation on constants early, and refuses the shader if it overflows. A `let` for one of them
    /// prevents that. Gives each input that has got one, and its name.
    #[cold]
    fn bind_constants(&mut self, id: Id, expression: &Expression) -> Vec<(usize, Name)> {
        let instruction = &self.program[id];
        let mut bound: Vec<(usize, Name)> = Vec::new();
        for inputs in &expression.early {
            let is_constant = |input: &usize| {
                self.operands[instruction.args[*input].index()].is_literal
                    && bound.iter().all(|(known, _)| known != input)
            };
            if inputs.iter().all(is_constant) {
                let value = self.value(instruction.args[inputs[0]], Precedence::Logic);
                let label = format_smolstr!("{}_{}", instruction.label, expression.ports[inputs[0]]);
                bound.push((inputs[0], self.bind(id, "let", &label, &value)));
            }
        }
        bound
    }
}
