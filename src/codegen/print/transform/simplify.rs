//! Tidies a function that others were written into: what only carried values from one to another goes.

use super::effects::{Effects, visit_writes};
use crate::base::Name;
use crate::codegen::print::language::Language;
use crate::codegen::print::read::swizzle;
use crate::codegen::print::tree::{
    Action, Expression, Form, Id, Kind, Statement, Tree, change_blocks, change_expressions, substitute,
    visit_expressions, visit_statements,
};
use crate::codegen::print::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use std::slice;

/// One step can make way for another: a struct of vectors takes two rounds.
const ROUNDS: usize = 3;

pub fn simplify(tree: &mut Tree, function: Id, language: Language) {
    let effects = Effects::of(tree);
    tree.change_body(function, |tree, body| {
        change_expressions(body, &mut test_bool_itself);
        let mut parts = FxHashSet::default();
        for _ in 0..ROUNDS {
            split_variables(tree, body, &mut parts);
            declare_when_assigned(tree, body);
            forward(tree, body, &parts, &effects, language);
            remove_unused(tree, body, &mut reads(body), &effects);
        }
    });
}

/// `f32(toggle) != 0.0` is `toggle`, where an engine has a `bool` in place of a parameter's float.
fn test_bool_itself(expression: &mut Expression) {
    if let (Form::Binary("!="), [number, zero]) = (&expression.form, &expression.args[..])
        && let (Form::Construct, [inner]) = (&number.form, &number.args[..])
        && matches!(&zero.form, Form::Literal(text) if text == "0.0")
        && inner.ty == expression.ty
    {
        *expression = inner.clone();
    }
}

/// How often each symbol is read.
fn reads(body: &[Statement]) -> FxHashMap<Id, usize> {
    let mut counts = FxHashMap::default();
    visit_statements(body, &mut |statement| visit_reads(statement, &mut |id| *counts.entry(id).or_default() += 1));
    counts
}

/// Not those of the statements inside it.
fn visit_reads(statement: &Statement, visitor: &mut impl FnMut(Id)) {
    let mut assigned =
        statement.values.first().filter(|_| statement.action == Action::Assign).and_then(Expression::variable);
    for value in &statement.values {
        value.visit(&mut |part| match part.symbol() {
            Some(id) if assigned == Some(id) => assigned = None,
            Some(id) => visitor(id),
            None => {}
        });
    }
}

/// The types of the parts that a variable could be split into: a struct's fields, or what a vector is made of.
fn part_types(tree: &Tree, id: Id, value: Option<&Expression>) -> Option<Vec<Type>> {
    let args = match value {
        Some(value) if value.form != Form::Construct => return None,
        value => value.map_or(&[][..], |value| &value.args),
    };
    match &tree[id].ty {
        ty @ Type::Struct(_) => Some(tree.fields(ty).iter().map(|field| field.ty.clone()).collect()),
        Type::Number(..) if args.len() > 1 && tree[id].kind == Kind::Let => {
            Some(args.iter().map(|arg| arg.ty.clone()).collect())
        }
        _ => None,
    }
}

/// Which part an expression reads, and which of that part's components if not all.
fn part_read(form: &Form, types: &[Type]) -> Option<(usize, Option<String>)> {
    let letters = match form {
        Form::Field(at) => return Some((*at, None)),
        Form::Swizzle(letters) => letters,
        _ => return None,
    };
    let components: Vec<usize> = letters.chars().filter_map(|letter| Some("xyzwrgba".find(letter)? % 4)).collect();
    let mut start = 0;
    for (at, ty) in types.iter().enumerate() {
        let range = start..start + usize::from(ty.width());
        if components.iter().copied().eq(range.clone()) {
            return Some((at, None));
        }
        if range.len() > 1 && components.iter().all(|component| range.contains(component)) {
            return Some((at, Some(components.iter().map(|component| &"xyzw"[component - start..][..1]).collect())));
        }
        start = range.end;
    }
    None
}

/// Gives each part of a variable that is never used whole a variable of its own. `parts` gets those that have a value.
fn split_variables(tree: &mut Tree, body: &mut Vec<Statement>, parts: &mut FxHashSet<Id>) {
    let mut candidates: FxHashMap<Id, (Vec<Type>, isize)> = FxHashMap::default();
    visit_statements(body, &mut |statement| {
        if let Action::Declare(id) = statement.action {
            candidates.extend(part_types(tree, id, statement.values.first()).map(|types| (id, (types, 0))));
        }
    });
    visit_expressions(body, &mut |expression| {
        if let Some((_, whole_uses)) = expression.symbol().and_then(|id| candidates.get_mut(&id)) {
            *whole_uses += 1;
        }
        if let Some((types, whole_uses)) = expression.args.first().and_then(|of| candidates.get_mut(&of.symbol()?)) {
            *whole_uses -= isize::from(part_read(&expression.form, types).is_some());
        }
    });
    candidates.retain(|_, (_, whole_uses)| *whole_uses == 0);
    visit_statements(body, &mut |statement| {
        if let (Action::For, Some([Statement { action: Action::Declare(id), .. }])) =
            (&statement.action, statement.blocks.first().map(Vec::as_slice))
        {
            candidates.remove(id);
        }
    });

    let mut splits: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    change_blocks(body, &mut |block| {
        for mut statement in std::mem::take(block) {
            let (id, types) = match statement.action {
                Action::Declare(id) if let Some((types, _)) = candidates.get(&id) => (id, types),
                _ => {
                    block.push(statement);
                    continue;
                }
            };
            let mut values = statement.values.pop().map(|value| value.args).unwrap_or_default().into_iter();
            for (at, ty) in types.iter().enumerate() {
                let name: &Name = tree.fields(&tree[id].ty).get(at).map_or(&tree[id].name, |field| &field.name);
                let value = values.next();
                let kind = if value.is_some() { tree[id].kind } else { Kind::Var };
                let part = tree.add(name.clone(), kind, ty.clone());
                parts.extend(value.is_some().then_some(part));
                splits.entry(id).or_default().push(part);
                block.push(Statement::new(Action::Declare(part), Vec::from_iter(value)));
            }
        }
    });
    change_expressions(body, &mut |expression| {
        let Some(id) = expression.args.first().and_then(Expression::symbol).filter(|id| splits.contains_key(id)) else {
            return;
        };
        let (at, letters) = part_read(&expression.form, &candidates[&id].0).expect("every use reads a part");
        let part = tree.use_of(splits[&id][at]);
        *expression = match letters {
            Some(letters) => swizzle(part, &letters),
            None => part,
        };
    });
}

/// `var x: T; x = a;` becomes `var x = a;`, and a variable that never changes becomes a `let`.
fn declare_when_assigned(tree: &mut Tree, body: &mut Vec<Statement>) {
    change_blocks(body, &mut |block| {
        let mut waiting = FxHashSet::default();
        let mut moved = FxHashSet::default();
        for statement in block.iter_mut() {
            if let (Action::Assign, [place, value]) = (&statement.action, &statement.values[..])
                && let Some(id) = place.symbol().filter(|id| waiting.contains(id))
                && !value.any(&mut |part| part.symbol() == Some(id))
            {
                statement.action = Action::Declare(id);
                statement.values.remove(0);
                waiting.remove(&id);
                moved.insert(id);
            }
            if !waiting.is_empty() {
                visit_expressions(slice::from_ref(statement), &mut |part| {
                    if let Some(id) = part.symbol() {
                        waiting.remove(&id);
                    }
                });
            }
            if let (Action::Declare(id), []) = (&statement.action, &statement.values[..]) {
                waiting.insert(*id);
            }
        }
        block.retain(|statement| {
            !(statement.values.is_empty() && matches!(statement.action, Action::Declare(id) if moved.contains(&id)))
        });
    });
    let mut written = FxHashSet::default();
    visit_writes(tree, body, &mut |id| _ = written.insert(id));
    visit_statements(body, &mut |statement| match statement.action {
        Action::Declare(id) if !written.contains(&id) && !statement.values.is_empty() => tree[id].kind = Kind::Let,
        _ => {}
    });
}

/// Writes a value where it is used, if its `let` only renames it, or is a part that is used once.
fn forward(tree: &Tree, body: &mut Vec<Statement>, parts: &FxHashSet<Id>, effects: &Effects, language: Language) {
    let counts = reads(body);
    let mut last_writes = FxHashMap::default();
    let mut used_in_loops = FxHashSet::default();
    for (at, statement) in body.iter().enumerate() {
        visit_writes(tree, slice::from_ref(statement), &mut |id| _ = last_writes.insert(id, at));
        if !statement.blocks.is_empty() {
            visit_expressions(slice::from_ref(statement), &mut |part| used_in_loops.extend(part.symbol()));
        }
    }
    let mut values = FxHashMap::default();
    let mut comments = Vec::new();
    for (at, mut statement) in std::mem::take(body).into_iter().enumerate() {
        substitute(slice::from_mut(&mut statement), &values);
        statement.comments.splice(..0, comments.drain(..));
        if let (Action::Declare(id), [value]) = (&statement.action, &statement.values[..]) {
            let may_change =
                |id: Id| tree[id].kind == Kind::Private || last_writes.get(&id).is_some_and(|last| *last > at);
            let is_steady =
                tree[*id].kind == Kind::Let && !value.any(&mut |part| part.symbol().is_some_and(may_change));
            let is_short =
                value.variable().is_some() && value.form != Form::Index || matches!(value.form, Form::Literal(_));
            let is_used_once = counts.get(id) == Some(&1) && !used_in_loops.contains(id);
            // WGSL evaluates constants early, and refuses some results.
            let is_allowed = language != Language::Wgsl || value.any(&mut |part| part.symbol().is_some());
            let is_plain_part =
                parts.contains(id) && is_allowed && effects.may_skip(value) && (is_short || is_used_once);
            if is_steady && (value.symbol().is_some() || is_plain_part) {
                values.insert(*id, value.clone());
                comments = statement.comments;
                continue;
            }
        }
        body.push(statement);
    }
}

/// Goes backward, so that what only a removed statement read goes too.
fn remove_unused(tree: &Tree, block: &mut Vec<Statement>, counts: &mut FxHashMap<Id, usize>, effects: &Effects) {
    let mut kept = Vec::new();
    while let Some(mut statement) = block.pop() {
        let first_removable = if statement.action == Action::For { 2 } else { 0 };
        for inner in statement.blocks.iter_mut().skip(first_removable) {
            remove_unused(tree, inner, counts, effects);
        }
        let variable = match statement.action {
            Action::Declare(id) => Some(id),
            Action::Assign => statement.values[0].variable().filter(|id| tree[*id].kind == Kind::Var),
            _ => None,
        };
        let is_unused = variable.is_some_and(|id| counts.get(&id).is_none_or(|count| *count == 0));
        if is_unused && !statement.values.iter().any(|value| effects.changes_anything(value)) {
            visit_reads(&statement, &mut |id| *counts.entry(id).or_insert(1) -= 1);
            continue;
        }
        // An assignment that stays needs its variable.
        if let (Action::Assign, Some(id)) = (&statement.action, variable) {
            *counts.entry(id).or_default() += 1;
        }
        kept.push(statement);
    }
    block.extend(kept.into_iter().rev());
}
