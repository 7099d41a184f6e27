//! Writes statements.

use super::writer::Writer;
use crate::codegen::print::language::Language;
use crate::codegen::print::tree::{Action, Expression, Form, Kind, Statement};
use crate::codegen::print::types::{Scalar, Type};

impl Writer<'_> {
    /// The statements, indented once more.
    pub fn block(&mut self, block: &[Statement]) {
        self.depth += 1;
        for (at, statement) in block.iter().enumerate() {
            if statement.follows_blank_line && at > 0 {
                self.blank_line();
            }
            self.comments(&statement.comments);
            self.statement(statement);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Statement) {
        let Statement { action, values, blocks, .. } = statement;
        match action {
            Action::Nothing => return,
            Action::If => self.branches("", statement),
            Action::For => {
                let heading = |block: &[Statement]| block.iter().map(|part| self.simple(part)).collect::<String>();
                let (start, update) = (heading(&blocks[0]), heading(&blocks[1]));
                match start.is_empty() && update.is_empty() {
                    true => self.line(&format!("while {} {{", self.condition(&values[0]))),
                    false => self.line(&format!("for ({start}; {}; {update}) {{", self.expression(&values[0]))),
                }
                self.block(&blocks[2]);
            }
            Action::Switch(cases) => {
                self.line(&format!("switch {} {{", self.condition(&values[0])));
                self.depth += 1;
                for (labels, block) in cases.iter().zip(blocks) {
                    self.case(labels, &values[0].ty, block);
                }
                self.depth -= 1;
            }
            Action::Block => {
                self.line("{");
                self.block(&blocks[0]);
            }
            _ => return self.line(&format!("{};", self.simple(statement))),
        }
        self.line("}");
    }

    /// One with no block, without its `;`.
    fn simple(&self, Statement { action, values, .. }: &Statement) -> String {
        match (action, &values[..]) {
            (Action::Declare(id), values) => {
                let symbol = &self.tree[*id];
                let keyword = if symbol.kind == Kind::Var { "var" } else { "let" };
                let typed = self.typed(&symbol.name, &symbol.ty);
                match (self.language == Language::Wgsl, values.first().map(|value| self.first_value(value))) {
                    (true, Some(value)) => format!("{keyword} {} = {value}", symbol.name),
                    (true, None) => format!("var {typed}"),
                    (false, Some(value)) => format!("{typed} = {value}"),
                    (false, None) => typed,
                }
            }
            (Action::Assign, [place, value]) => self.assignment(place, value),
            (Action::Return, [value]) => format!("return {}", self.expression(value)),
            (Action::Return, _) => "return".into(),
            (Action::Break, _) => "break".into(),
            (Action::Continue, _) => "continue".into(),
            (Action::Discard, _) => "discard".into(),
            _ => self.expression(&values[0]),
        }
    }

    fn assignment(&self, place: &Expression, value: &Expression) -> String {
        let target = self.expression(place);
        match (&value.form, &value.args[..]) {
            (Form::Binary(operator), [old, change]) if old == place && place.ty.scalar() != Some(Scalar::Bool) => {
                let change = self.expression(change);
                let counts =
                    matches!(place.ty, Type::Number(Scalar::Int | Scalar::Uint, 1)) && !target.starts_with('*');
                match (*operator, change.as_str()) {
                    ("+" | "-", "1" | "1u") if counts => format!("{target}{operator}{operator}"),
                    _ => format!("{target} {operator}= {change}"),
                }
            }
            _ => format!("{target} = {}", self.expression(value)),
        }
    }

    fn condition(&self, value: &Expression) -> String {
        let text = self.expression(value);
        if self.language == Language::Wgsl { text } else { format!("({text})") }
    }

    /// All but the last closing bracket.
    fn branches(&mut self, before: &str, statement: &Statement) {
        self.line(&format!("{before}if {} {{", self.condition(&statement.values[0])));
        self.block(&statement.blocks[0]);
        match &statement.blocks[1][..] {
            [] => {}
            [next] if next.action == Action::If && next.comments.is_empty() => self.branches("} else ", next),
            otherwise => {
                self.line("} else {");
                self.block(otherwise);
            }
        }
    }

    fn case(&mut self, labels: &[Option<i64>], ty: &Type, block: &[Statement]) {
        let label = |label: &Option<i64>| label.map(|number| self.literal(&number.to_string(), ty));
        let labels: Vec<Option<String>> = labels.iter().map(label).collect();
        if self.language == Language::Wgsl {
            let listed: Vec<&str> = labels.iter().map(|label| label.as_deref().unwrap_or("default")).collect();
            self.line(&format!("{}{}: {{", if listed == ["default"] { "" } else { "case " }, listed.join(", ")));
            self.block(block);
            return self.line("}");
        }
        let listed =
            labels.iter().map(|label| label.as_ref().map_or("default:".into(), |label| format!("case {label}:")));
        let declares = block.iter().any(|statement| matches!(statement.action, Action::Declare(_)));
        self.line(&(listed.collect::<Vec<_>>().join(" ") + if declares { " {" } else { "" }));
        self.block(block);
        if !block.last().is_some_and(|last| matches!(last.action, Action::Return | Action::Break | Action::Continue)) {
            self.block(&[Statement::new(Action::Break, Vec::new())]);
        }
        if declares {
            self.line("}");
        }
    }
}
