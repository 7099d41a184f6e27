//! Reads statements.

use super::reader::{Meaning, Reader};
use super::typing::{as_type, binary, concrete};
use crate::codegen::print::options::Unsupported;
use crate::codegen::print::tree::{Action, Expression, Form, Kind, Statement};
use crate::codegen::print::types::{Scalar, Type};
use rustc_hash::FxHashMap;

const COMPOUND_ASSIGNMENTS: [&str; 10] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

impl Reader {
    pub(super) fn block(&mut self) -> Result<Vec<Statement>, Unsupported> {
        self.cursor().attributes()?;
        self.cursor().expect("{")?;
        self.context.scopes.push(FxHashMap::default());
        let mut block = Vec::new();
        while !self.cursor().skip("}") {
            self.statement(&mut block)?;
        }
        self.context.scopes.pop();
        let comments = self.cursor().take_comments();
        if !comments.is_empty() {
            block.push(Statement { comments, ..Statement::new(Action::Nothing, Vec::new()) });
        }
        Ok(block)
    }

    fn statement(&mut self, block: &mut Vec<Statement>) -> Result<(), Unsupported> {
        let follows_blank_line = self.cursor().follows_blank_line();
        let first = block.len();
        self.cursor().attributes()?;
        match self.cursor().peek(0) {
            "{" => block.push(Statement { blocks: vec![self.block()?], ..Statement::new(Action::Block, Vec::new()) }),
            "if" => block.push(self.if_statement()?),
            "for" | "while" => block.push(self.for_statement()?),
            "switch" => block.push(self.switch_statement()?),
            "loop" => return Err(Unsupported::new("only a loop with `for` can be exported")),
            _ => {
                self.simple_statement(block)?;
                self.cursor().expect(";")?;
                if let Some(statement) = block.get_mut(first) {
                    statement.comments = self.cursor().take_comments();
                }
            }
        }
        if let Some(statement) = block.get_mut(first) {
            statement.follows_blank_line = follows_blank_line;
        }
        Ok(())
    }

    /// One that has no block, without its `;`.
    fn simple_statement(&mut self, block: &mut Vec<Statement>) -> Result<(), Unsupported> {
        let word = self.cursor().peek(0).to_owned();
        let action = match word.as_str() {
            ";" | ")" => return Ok(()),
            "let" | "var" | "const" => return self.local(block),
            "const_assert" => {
                self.cursor().next()?;
                return self.expression().map(drop);
            }
            "_" => return self.unused_value(block),
            "return" => Action::Return,
            "break" => Action::Break,
            "continue" => Action::Continue,
            "discard" => Action::Discard,
            _ => {
                block.push(self.assignment_or_call()?);
                return Ok(());
            }
        };
        self.cursor().next()?;
        let mut values = Vec::new();
        if self.cursor().peek(0) != ";" {
            values.push(as_type(self.expression()?, &self.context.returns));
        }
        block.push(Statement::new(action, values));
        Ok(())
    }

    fn local(&mut self, block: &mut Vec<Statement>) -> Result<(), Unsupported> {
        let keyword = self.cursor().next()?;
        let variable = self.variable()?;
        if let (Type::Pointer(_), Some(place)) = (&variable.ty, &variable.value) {
            let mut place = place.clone();
            self.fix_indices(&mut place, block);
            self.context.declare(variable.name, Meaning::Value(place));
            return Ok(());
        }
        let kind = if keyword == "var" { Kind::Var } else { Kind::Let };
        let id = self.tree.add(variable.name.clone(), kind, variable.ty.clone());
        let used = if keyword == "const" { self.constant(id, &variable) } else { self.tree.use_of(id) };
        if used.args.is_empty() {
            block.push(Statement::new(Action::Declare(id), Vec::from_iter(variable.value)));
        }
        self.context.declare(variable.name, Meaning::Value(used));
        Ok(())
    }

    /// A pointer is written as its place at each use, so its indices must keep the values that they have now.
    fn fix_indices(&mut self, place: &mut Expression, block: &mut Vec<Statement>) {
        if let [_, index] = &mut place.args[..]
            && !matches!(index.form, Form::Literal(_))
        {
            let id = self.tree.add("index", Kind::Let, index.ty.clone());
            block.push(Statement::new(Action::Declare(id), vec![std::mem::replace(index, self.tree.use_of(id))]));
        }
        if let Some(outer) = place.args.first_mut() {
            self.fix_indices(outer, block);
        }
    }

    /// `_ = value`, which matters only if it calls something.
    fn unused_value(&mut self, block: &mut Vec<Statement>) -> Result<(), Unsupported> {
        self.cursor().next()?;
        self.cursor().expect("=")?;
        let value = concrete(self.expression()?);
        if value.any(&mut |part| matches!(part.form, Form::Call(_))) {
            let id = self.tree.add("unused", Kind::Let, value.ty.clone());
            block.push(Statement::new(Action::Declare(id), vec![value]));
        }
        Ok(())
    }

    fn assignment_or_call(&mut self) -> Result<Statement, Unsupported> {
        let place = self.unary()?;
        let one = || Expression::literal("1", Scalar::Abstract);
        let value = if self.cursor().skip("++") {
            binary("+", place.clone(), one())
        } else if self.cursor().skip("--") {
            binary("-", place.clone(), one())
        } else if self.cursor().skip("=") {
            as_type(self.expression()?, &place.ty)
        } else if let Some(sign) = COMPOUND_ASSIGNMENTS.into_iter().find(|sign| self.cursor().skip(sign)) {
            binary(&sign[..sign.len() - 1], place.clone(), self.expression()?)
        } else {
            return Ok(Statement::new(Action::Evaluate, vec![place]));
        };
        Ok(Statement::new(Action::Assign, vec![place, value]))
    }

    fn if_statement(&mut self) -> Result<Statement, Unsupported> {
        self.cursor().next()?;
        let mut statement = Statement::new(Action::If, vec![self.expression()?]);
        statement.comments = self.cursor().take_comments();
        statement.blocks.push(self.block()?);
        statement.blocks.push(match self.cursor().skip("else") {
            true if self.cursor().peek(0) == "if" => vec![self.if_statement()?],
            true => self.block()?,
            false => Vec::new(),
        });
        Ok(statement)
    }

    fn for_statement(&mut self) -> Result<Statement, Unsupported> {
        let mut statement = Statement::new(Action::For, Vec::new());
        let mut start = Vec::new();
        let mut update = Vec::new();
        self.context.scopes.push(FxHashMap::default());
        if self.cursor().next()? == "while" {
            statement.values.push(self.expression()?);
        } else {
            self.cursor().expect("(")?;
            self.simple_statement(&mut start)?;
            self.cursor().expect(";")?;
            statement.values.push(self.expression()?);
            self.cursor().expect(";")?;
            self.simple_statement(&mut update)?;
            self.cursor().expect(")")?;
        }
        statement.comments = self.cursor().take_comments();
        statement.blocks = vec![start, update, self.block()?];
        self.context.scopes.pop();
        Ok(statement)
    }

    fn switch_statement(&mut self) -> Result<Statement, Unsupported> {
        self.cursor().next()?;
        let mut statement = Statement::new(Action::Nothing, vec![concrete(self.expression()?)]);
        statement.comments = self.cursor().take_comments();
        let mut cases = Vec::new();
        self.cursor().attributes()?;
        self.cursor().expect("{")?;
        while !self.cursor().skip("}") {
            self.cursor().skip("case");
            let mut labels = Vec::new();
            while !self.cursor().skip(":") && self.cursor().peek(0) != "{" {
                if self.cursor().skip("default") {
                    labels.push(None);
                } else {
                    let label = self.expression()?;
                    labels.push(Some(self.required_whole_value(&label)?));
                }
                self.cursor().skip(",");
            }
            cases.push(labels);
            statement.blocks.push(self.block()?);
        }
        statement.action = Action::Switch(cases);
        Ok(statement)
    }
}
