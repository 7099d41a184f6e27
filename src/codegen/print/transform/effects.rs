//! What an expression does besides giving a value, and so whether it may be moved, skipped or dropped.

use crate::codegen::print::tree::{Action, Expression, Form, Id, Kind, Statement, Tree, visit_statements};
use crate::codegen::print::types::Type;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Effects {
    /// The functions that discard, or change a variable that is not their own.
    changing: FxHashSet<Id>,
    /// The functions that take derivatives.
    differentiating: FxHashSet<Id>,
}

impl Effects {
    pub fn of(tree: &Tree) -> Effects {
        let mut effects = Effects::default();
        for id in tree.reached().into_iter().filter(|id| tree[*id].kind == Kind::Function) {
            let declaration = tree.declaration(id);
            let takes_pointer = declaration.parameters.iter().any(|parameter| tree[*parameter].kind == Kind::Pointer);
            let mut changes = takes_pointer || tree[id].ty == Type::Void;
            let mut differentiates = false;
            visit_statements(&declaration.body, &mut |statement| {
                changes |= statement.action == Action::Discard;
                changes |= statement.values.iter().any(|value| effects.changes_anything(value));
                differentiates |= statement.values.iter().any(|value| effects.takes_derivatives(value));
            });
            visit_writes(tree, &declaration.body, &mut |variable| changes |= tree[variable].kind != Kind::Var);
            effects.changing.extend(changes.then_some(id));
            effects.differentiating.extend(differentiates.then_some(id));
        }
        effects
    }

    pub fn changes_anything(&self, expression: &Expression) -> bool {
        expression.any(&mut |part| matches!(part.form, Form::Call(id) if self.changing.contains(&id)))
    }

    fn takes_derivatives(&self, expression: &Expression) -> bool {
        expression.any(&mut |part| match &part.form {
            Form::Call(id) => self.differentiating.contains(id),
            Form::Builtin(name) => {
                name.starts_with("dpd")
                    || name.starts_with("fwidth")
                    || matches!(name.as_str(), "textureSample" | "textureSampleBias" | "textureSampleCompare")
            }
            _ => false,
        })
    }

    /// Whether nothing is lost if only the pixels that need its value compute it.
    pub fn may_skip(&self, expression: &Expression) -> bool {
        !self.changes_anything(expression) && !self.takes_derivatives(expression)
    }
}

/// The variable of each assignment, and of each argument that a call may change.
pub fn visit_writes(tree: &Tree, block: &[Statement], visitor: &mut impl FnMut(Id)) {
    visit_statements(block, &mut |statement| {
        if statement.action == Action::Assign
            && let Some(variable) = statement.values[0].variable()
        {
            visitor(variable);
        }
        for value in &statement.values {
            value.visit(&mut |part| {
                let Form::Call(function) = part.form else { return };
                for (arg, parameter) in part.args.iter().zip(&tree.declaration(function).parameters) {
                    if let (Kind::Pointer, Some(variable)) = (tree[*parameter].kind, arg.variable()) {
                        visitor(variable);
                    }
                }
            });
        }
    });
}
