//! A parameter's list of choices. Whatever has a choice keeps it, under its new name or in its new place.

use super::graph::update_node;
use super::keys::update_animation;
use super::params::set_param;
use super::presets::update_each_preset;
use super::query::unused_name;
use crate::base::discrete::{MAX_CHOICES, find_choice};
use crate::base::{Name, Problem, Value};
use crate::document::{Document, Graph, Input, Inputs, Node, Param, Rename};
use crate::library::Library;
use crate::project::{SWITCH_CHOICE, param_behind, switch_port};

/// Gives its name, or `None` if the list is full.
pub fn add_choice(document: &mut Document, param: &str) -> Option<Name> {
    let mut choices = document.graph().params.get(param)?.choices.clone();
    if choices.len() >= MAX_CHOICES {
        return None;
    }
    let name = unused_name("option", |name| find_choice(name, &choices).is_some());
    choices.push(name.clone());
    set_choices(document, param, choices);
    Some(name)
}

pub fn move_choice(document: &mut Document, param: &str, from: usize, to: usize) {
    let Some(mut choices) = choices_of(document.graph(), param).filter(|all| from.max(to) < all.len()) else { return };
    let moved = choices.remove(from);
    choices.insert(to, moved);
    set_choices(document, param, choices);
}

/// The last one stays. A parameter that had it takes the first, and a preset that had it takes the parameter's.
pub fn remove_choice(document: &mut Document, param: &str, name: &str) {
    let Some(mut choices) = choices_of(document.graph(), param).filter(|all| all.len() > 1) else { return };
    choices.retain(|choice| choice != name);
    set_choices(document, param, choices);
    for id in choosers(document.graph(), param, "switch", SWITCH_CHOICE) {
        update_node(document, &id, |node| _ = node.inputs.remove(&switch_port(name)));
    }
}

pub fn rename_choice(document: &mut Document, param: &str, from: &str, to: &str) -> Result<(), Problem> {
    let to = to.trim();
    let missing = || Problem::error(format!("there is no choice `{from}`"));
    let before = document.graph().params.get(param).ok_or_else(missing)?.clone();
    let index = before.choices.iter().position(|choice| choice == from).ok_or_else(missing)?;
    if to.is_empty() {
        return Err(Problem::error("a choice needs a name"));
    }
    if find_choice(to, &before.choices).is_some_and(|other| other != index) {
        return Err(Problem::error(format!("there is already a choice `{to}`")));
    }
    let follow = |value: &mut Value| {
        if value.as_number(&before.choices) == Some(index as f32) {
            *value = Value::Choice(to.into());
        }
    };
    let mut after = before.clone();
    after.choices[index] = to.into();
    follow(&mut after.value);
    after.animation.keys.iter_mut().for_each(|(_, value)| follow(value));
    set_param(document, param, after);
    update_each_preset(document, |preset| preset.get_mut(param).into_iter().for_each(follow));
    for id in choosers(document.graph(), param, "switch", SWITCH_CHOICE) {
        update_node(document, &id, |node| rename_input(node, &switch_port(from), switch_port(to)));
    }
    document.note_rename(Rename::Choice { param: param.into(), from: from.into(), to: to.into() });
    Ok(())
}

fn choices_of(graph: &Graph, param: &str) -> Option<Vec<Name>> {
    Some(graph.params.get(param)?.choices.clone())
}

fn rename_input(node: &mut Node, from: &str, to: Name) {
    if let Some((port, _)) = node.inputs.iter_mut().find(|(port, _)| port.eq_ignore_ascii_case(from)) {
        *port = to;
    }
}

/// The nodes of one op that read the parameter at this port.
pub(super) fn choosers(graph: &Graph, param: &str, op: &str, port: &str) -> Vec<Name> {
    let reads_it = |node: &Node| {
        node.inputs.get(port).and_then(|input| param_behind(graph, input)).is_some_and(|name| name == param)
    };
    graph.nodes.iter().filter(|(_, node)| node.op == op && reads_it(node)).map(|(id, _)| id.clone()).collect()
}

fn set_choices(document: &mut Document, name: &str, choices: Vec<Name>) {
    let before = document.graph().params[name].clone();
    // A value that is written as a number gets its name first.
    let kept = |value: &Value| {
        let named = before.value.with_number(value.as_number(&before.choices)?, &before.choices)?;
        named.as_number(&choices).map(|_| named)
    };
    update_each_preset(document, |preset| match preset.get(name).map(kept) {
        Some(Some(value)) => preset[name] = value,
        Some(None) => _ = preset.shift_remove(name),
        None => {}
    });
    for id in choosers(document.graph(), name, "choose", "index") {
        update_node(document, &id, |node| reorder_choose(&mut node.inputs, &before.choices, &choices));
    }
    let value = kept(&before.value).unwrap_or_else(|| Value::Choice(choices[0].clone()));
    let keys = Vec::from_iter(before.animation.keys.iter().filter_map(|(time, key)| Some((*time, kept(key)?))));
    set_param(document, name, Param { value, choices, ..before });
    update_animation(document, name, |animation| animation.keys = keys);
}

/// Choose goes by number, so its inputs move with their choices.
fn reorder_choose(inputs: &mut Inputs, before: &[Name], after: &[Name]) {
    let ports = &Library::builtin().signature("choose").expect("the library has it").inputs[1..];
    let old = inputs.clone();
    for (index, (port, choice)) in ports.iter().zip(after).enumerate() {
        let Some(from) = before.iter().position(|name| name == choice).filter(|from| *from != index) else { continue };
        let from = &ports[from.min(ports.len() - 1)];
        inputs.set(&port.name, old.get(&from.name).cloned().unwrap_or_else(|| from.default.clone().into()));
    }
}

/// Before a Switch is given another `choice`: its inputs take the new list's names, or are all written down, since
/// without a parameter it has only those.
pub(super) fn prepare_switch(document: &mut Document, id: &str, old: &[Name], given: Option<&Input>) {
    let graph = document.graph();
    let list_of = |input: Option<&Input>| choices_of(graph, param_behind(graph, input?)?).filter(|all| !all.is_empty());
    let new = list_of(given).unwrap_or_default();
    let had_param = graph.nodes.get(id).is_some_and(|node| list_of(node.inputs.get(SWITCH_CHOICE)).is_some());
    update_node(document, id, |node| {
        if new.is_empty() {
            if had_param {
                for port in old.iter().map(|choice| switch_port(choice)) {
                    let is_portal = node.inputs.is_portal(&port);
                    let input = node.inputs.remove(&port).unwrap_or(Value::Float(0.0).into());
                    node.inputs.set(&port, input);
                    node.inputs.set_portal(&port, is_portal);
                }
            }
            return;
        }
        let mut free = new.iter().filter(|choice| !old.contains(choice));
        for port in old.iter().filter(|choice| !new.contains(choice)).map(|choice| switch_port(choice)) {
            match free.next() {
                Some(choice) => rename_input(node, &port, switch_port(choice)),
                None => _ = node.inputs.remove(&port),
            }
        }
    });
}
