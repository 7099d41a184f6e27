//! Passes down as parameters the variables that only a root can see, or that the language cannot have at the top level.

use super::effects::visit_writes;
use crate::codegen::print::tree::{Action, Form, Id, Kind, Statement, Tree, change_expressions, substitute};
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub fn pass_variables(tree: &mut Tree, passes_private: bool) {
    let is_passed = |kind| match kind {
        Kind::BuiltIn | Kind::Argument => true,
        kind => kind == Kind::Private && passes_private,
    };
    // What each function has been given parameters for.
    let mut added: FxHashMap<Id, BTreeSet<Id>> = FxHashMap::default();
    for function in tree.reached_functions() {
        let mut used = BTreeSet::new();
        tree.change_body(function, |tree, body| {
            change_expressions(body, &mut |expression| match expression.form {
                Form::Symbol(id) if is_passed(tree[id].kind) => _ = used.insert(id),
                Form::Call(callee) if let Some(variables) = added.get(&callee) => {
                    expression.args.extend(variables.iter().map(|id| tree.use_of(*id)));
                    used.extend(variables);
                }
                _ => {}
            });
        });
        if tree.roots.contains(&function) {
            supply(tree, function, &used);
        } else if !used.is_empty() {
            add_parameters(tree, function, &used);
            added.insert(function, used);
        }
    }
}

fn add_parameters(tree: &mut Tree, function: Id, variables: &BTreeSet<Id>) {
    let mut written = FxHashSet::default();
    visit_writes(tree, &tree.declaration(function).body, &mut |id| _ = written.insert(id));
    let mut values = FxHashMap::default();
    for &id in variables {
        let kind = if written.contains(&id) { Kind::Pointer } else { Kind::Parameter };
        let parameter = tree.add(tree[id].name.to_snake_case(), kind, tree[id].ty.clone());
        tree.declaration_mut(function).parameters.push(parameter);
        values.insert(id, tree.use_of(parameter));
    }
    substitute(&mut tree.declaration_mut(function).body, &values);
}

fn supply(tree: &mut Tree, root: Id, variables: &BTreeSet<Id>) {
    let mut declared = Vec::new();
    let mut values = FxHashMap::default();
    for &id in variables {
        match tree[id].kind {
            Kind::Argument => tree.declaration_mut(root).parameters.push(id),
            Kind::Private => {
                let local = tree.add(tree[id].name.clone(), Kind::Var, tree[id].ty.clone());
                declared
                    .push(Statement::new(Action::Declare(local), Vec::from_iter(tree.declaration(id).value.clone())));
                values.insert(id, tree.use_of(local));
            }
            _ => {}
        }
    }
    let body = &mut tree.declaration_mut(root).body;
    substitute(body, &values);
    body.splice(..0, declared);
}
