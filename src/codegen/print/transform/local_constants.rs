//! Declares each constant in the functions that use it, for a text that may have none at its top level.

use crate::codegen::print::tree::{Action, Expression, Id, Kind, Statement, Tree, substitute, visit_expressions};
use rustc_hash::FxHashMap;

pub fn make_constants_local(tree: &mut Tree) {
    for function in tree.reached_functions() {
        tree.change_body(function, |tree, body| {
            let mut used = Vec::new();
            visit_expressions(body, &mut |part| used.extend(part.symbol()));
            let mut locals = FxHashMap::default();
            let mut declared = Vec::new();
            for id in used {
                declare(tree, id, &mut locals, &mut declared);
            }
            body.splice(..0, declared);
            substitute(body, &locals);
        });
    }
}

fn declare(tree: &mut Tree, id: Id, locals: &mut FxHashMap<Id, Expression>, declared: &mut Vec<Statement>) {
    if tree[id].kind != Kind::Constant || locals.contains_key(&id) {
        return;
    }
    let declaration = tree.declaration(id).clone();
    let mut used = Vec::new();
    if let Some(value) = &declaration.value {
        value.visit(&mut |part| used.extend(part.symbol()));
    }
    for other in used {
        declare(tree, other, locals, declared);
    }
    let local = tree.add(tree[id].name.clone(), Kind::Let, tree[id].ty.clone());
    locals.insert(id, tree.use_of(local));
    let statement = Statement::new(Action::Declare(local), Vec::from_iter(declaration.value));
    declared.push(Statement { comments: declaration.comments, ..statement });
}
