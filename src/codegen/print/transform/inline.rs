//! Writes functions into their callers.

use super::simplify::simplify;
use crate::codegen::print::options::PrintOptions;
use crate::codegen::print::tree::{
    Action, Expression, Form, Id, Kind, Statement, Tree, change_statements, substitute, visit_statements,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn inline(tree: &mut Tree, options: &PrintOptions) {
    if options.inline.is_empty() {
        return;
    }
    let mut chosen = FxHashSet::default();
    for id in tree.reached_functions() {
        if tree.change_body(id, |tree, body| Inliner { tree, chosen: &chosen }.block(body)) {
            simplify(tree, id, options.language);
        }
        if options.inline.contains(&tree[id].name.as_str()) && returns_only_at_end(&tree.declaration(id).body) {
            chosen.insert(id);
        }
    }
}

fn returns_only_at_end(body: &[Statement]) -> bool {
    let mut returns = 0;
    visit_statements(body, &mut |statement| returns += usize::from(statement.action == Action::Return));
    returns == usize::from(body.last().is_some_and(|last| last.action == Action::Return))
}

/// A function's statements, with new symbols for its variables and with `values` in place of some other symbols.
pub fn copy_body(tree: &mut Tree, function: Id, mut values: FxHashMap<Id, Expression>) -> Vec<Statement> {
    let mut body = tree.declaration(function).body.clone();
    change_statements(&mut body, &mut |statement| {
        if let Action::Declare(id) = &mut statement.action {
            let copy = tree.add_copy(*id);
            values.insert(*id, tree.use_of(copy));
            *id = copy;
        }
    });
    substitute(&mut body, &values);
    body
}

struct Inliner<'a> {
    tree: &'a mut Tree,
    chosen: &'a FxHashSet<Id>,
}

impl Inliner<'_> {
    /// Whether it had a call to inline.
    fn block(&mut self, block: &mut Vec<Statement>) -> bool {
        let mut has_changed = false;
        for mut statement in std::mem::take(block) {
            if statement.action == Action::For {
                // Its heading runs many times, so nothing can move out of that.
                has_changed |= self.block(&mut statement.blocks[2]);
                block.push(statement);
                continue;
            }
            let first = block.len();
            for value in &mut statement.values {
                has_changed |= self.expression(value, block);
            }
            for inner in &mut statement.blocks {
                has_changed |= self.block(inner);
            }
            if let Some(first) = block.get_mut(first) {
                first.follows_blank_line = std::mem::take(&mut statement.follows_blank_line);
                first.comments.splice(..0, statement.comments.drain(..));
            }
            let is_spent = statement.action == Action::Evaluate && !matches!(statement.values[0].form, Form::Call(_));
            if !is_spent {
                block.push(statement);
            }
        }
        has_changed
    }

    fn expression(&mut self, expression: &mut Expression, before: &mut Vec<Statement>) -> bool {
        let always_run = if matches!(expression.form, Form::Binary("&&" | "||")) { 1 } else { expression.args.len() };
        let mut has_changed = false;
        for arg in &mut expression.args[..always_run] {
            has_changed |= self.expression(arg, before);
        }
        match expression.form {
            Form::Call(function) if self.chosen.contains(&function) => {
                *expression = self.call(function, expression.take(), before);
                true
            }
            _ => has_changed,
        }
    }

    /// Adds the function's statements, and gives what it returns.
    fn call(&mut self, function: Id, call: Expression, before: &mut Vec<Statement>) -> Expression {
        let mut values = FxHashMap::default();
        for (parameter, arg) in self.tree.declaration(function).parameters.clone().into_iter().zip(call.args) {
            // The function cannot change its caller's variables.
            let stays = arg.symbol().is_some_and(|id| self.tree[id].kind != Kind::Private);
            let is_handle = arg.ty.is_sampler() || arg.ty.texture().is_some();
            if stays || is_handle || self.tree[parameter].kind == Kind::Pointer {
                values.insert(parameter, arg);
                continue;
            }
            let local = self.tree.add(self.tree[parameter].name.clone(), Kind::Let, arg.ty.clone());
            values.insert(parameter, self.tree.use_of(local));
            before.push(Statement::new(Action::Declare(local), vec![arg]));
        }
        let mut body = copy_body(self.tree, function, values);
        let last = body.pop_if(|last| last.action == Action::Return);
        before.append(&mut body);
        last.and_then(|mut last| last.values.pop()).unwrap_or_else(|| Expression::zero(call.ty))
    }
}
