//! Godot refuses a function that is given textures with different filters, so each gets a copy that names its textures.

use super::inline::copy_body;
use crate::codegen::print::tree::{Declaration, Expression, Form, Id, Kind, Tree, change_expressions};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn bind_textures(tree: &mut Tree) {
    let mut copies: FxHashMap<(Id, Vec<Option<Id>>), Id> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut waiting = tree.roots.clone();
    while let Some(caller) = waiting.pop() {
        tree.change_body(caller, |tree, body| {
            change_expressions(body, &mut |call| {
                let Form::Call(function) = &mut call.form else { return };
                let uniform = |arg: &Expression| {
                    arg.symbol().filter(|id| arg.ty.texture().is_some() && tree[*id].kind == Kind::Uniform)
                };
                let textures: Vec<Option<Id>> = call.args.iter().map(uniform).collect();
                if textures.iter().any(Option::is_some) && !tree[*function].is_extern {
                    call.args.retain(|arg| uniform(arg).is_none());
                    let key = (*function, textures);
                    *function = *copies.entry(key).or_insert_with_key(|key| bound_copy(tree, key.0, &key.1));
                }
                waiting.extend(seen.insert(*function).then_some(*function));
            });
        });
    }
}

/// `textures` has, for each parameter, the uniform that takes its place.
fn bound_copy(tree: &mut Tree, function: Id, textures: &[Option<Id>]) -> Id {
    let mut name = tree[function].name.to_string();
    let mut parameters = Vec::new();
    let mut values = FxHashMap::default();
    for (parameter, texture) in tree.declaration(function).parameters.clone().into_iter().zip(textures) {
        let replacement = texture.unwrap_or_else(|| tree.add_copy(parameter));
        match texture {
            Some(texture) => name += &format!("_{}", tree[*texture].name),
            None => parameters.push(replacement),
        }
        values.insert(parameter, tree.use_of(replacement));
    }
    let body = copy_body(tree, function, values);
    let comments = tree.declaration(function).comments.clone();
    let copy = tree.add(name, Kind::Function, tree[function].ty.clone());
    tree.declarations.insert(copy, Declaration { comments, parameters, body, ..Declaration::default() });
    copy
}
