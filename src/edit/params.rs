//! A graph's parameters.

use super::choices::{choosers, prepare_switch};
use super::editing::Editing;
use super::graph::{rename_comments, write_input};
use super::presets::update_each_preset;
use super::query::unused_port_name;
use super::wires::default_value;
use crate::base::discrete::MAX_INT;
use crate::base::{Discrete, Name, Problem, Value};
use crate::document::{Document, Edit, Graph, Input, Node, Param, Rename, Wire, display_name};
use crate::library::{Library, Port, Primitive, Type, Unwired};
use crate::project::SWITCH_CHOICE;
use rustc_hash::FxHashMap;

/// Gives the new parameter's name, which has a number after `stem` if that is taken.
pub fn add_param(document: &mut Document, stem: &str, value: Value) -> Name {
    let name = unused_port_name(stem, document.graph().params.keys());
    set_param(document, &name, Param::new(value));
    name
}

pub fn set_param(document: &mut Document, name: &str, param: Param) {
    let mut params = document.graph().params.clone();
    params.insert(name.into(), param);
    document.apply(Edit::Params(params));
}

/// Spaces around the new name are left out.
pub fn rename_param(document: &mut Document, from: &str, to: &str) -> Result<(), Problem> {
    let to = to.trim();
    let mut params = document.graph().params.clone();
    if to.is_empty() {
        return Err(Problem::error("a parameter needs a name"));
    }
    if to == from {
        return Ok(());
    }
    if params.contains_key(to) {
        return Err(Problem::error(format!("there is already a parameter `{to}`")));
    }
    let Some((index, _, mut param)) = params.shift_remove_full(from) else {
        return Err(Problem::error(format!("there is no parameter `{from}`")));
    };
    // A subgraph's input named `uv` or `position` reads that node, and goes on doing so under its new name.
    if param.unwired.is_none() && document.graph().nodes.values().any(|node| node.op == "result") {
        param.unwired = Port::of_param(from, &param).unwired.map(|unwired| unwired.op);
    }
    params.shift_insert(index, to.into(), param);
    document.apply(Edit::Params(params));
    for (id, port) in uses_of(document.graph(), from) {
        write_input(document, &id, &port, Input::Param(to.into()));
    }
    update_each_preset(document, |preset| {
        if let Some((index, _, value)) = preset.shift_remove_full(from) {
            preset.shift_remove(to);
            preset.shift_insert(index.min(preset.len()), to.into(), value);
        }
    });
    rename_comments(document, &["params"], from, to);
    document.note_rename(Rename::Param { from: from.into(), to: to.into() });
    Ok(())
}

/// Changes a float, a whole number or a toggle to another of them, with its keys and presets. `None` is a float.
pub fn set_number_type(document: &mut Document, name: &str, kind: Option<Discrete>) {
    let Some(mut param) = document.graph().params.get(name).cloned() else { return };
    let convert = |value: &mut Value| {
        let Some(number) = value.as_number(&[]) else { return };
        *value = match kind {
            Some(Discrete::Bool) => Value::Bool(number != 0.0),
            Some(Discrete::Int) => Value::Int((number.round() as i32).clamp(-MAX_INT, MAX_INT)),
            _ => Value::Float(number),
        };
    };
    convert(&mut param.value);
    param.animation.keys.iter_mut().for_each(|(_, value)| convert(value));
    param.range = match kind {
        Some(Discrete::Bool) => None,
        Some(Discrete::Int) => param.range.map(|(low, high)| (low.floor(), high.ceil())),
        _ => param.range,
    };
    set_param(document, name, param);
    update_each_preset(document, |preset| preset.get_mut(name).into_iter().for_each(convert));
}

pub fn move_param(document: &mut Document, name: &str, to_index: usize) {
    let mut params = document.graph().params.clone();
    if let Some(index) = params.get_index_of(name) {
        params.move_index(index, to_index.min(params.len() - 1));
        document.apply(Edit::Params(params));
    }
}

/// The inputs that used the parameter keep its value, or in a subgraph the node that it read when unwired.
pub fn remove_param(document: &mut Document, name: &str) {
    let mut params = document.graph().params.clone();
    let Some(param) = params.shift_remove(name) else { return };
    for id in choosers(document.graph(), name, "switch", SWITCH_CHOICE) {
        prepare_switch(document, &id, &param.choices, None);
    }
    document.apply(Edit::Params(params));
    update_each_preset(document, |preset| _ = preset.shift_remove(name));
    let uses = uses_of(document.graph(), name);
    let is_subgraph = !document.graph().nodes.values().any(|node| node.op == "output");
    let declared = Port::of_param(name, &param);
    let unwired = declared.unwired.filter(|_| is_subgraph && !uses.is_empty());
    let wire = unwired.and_then(|unwired| add_unwired_source(document, &unwired, declared.ty));
    for (id, port) in uses {
        let input = match &wire {
            Some(wire) if can_take_wire(&document.graph().nodes[&id], &port) => Input::Wire(wire.clone()),
            _ => Input::Value(value_for(&param, &document.graph().nodes[&id], &port)),
        };
        write_input(document, &id, &port, input);
    }
}

/// What an input holds in place of a parameter. A choice keeps its name only where the input can have that name.
fn value_for(param: &Param, node: &Node, port: &str) -> Value {
    let Value::Choice(name) = &param.value else { return param.value.clone() };
    let has_name = match Library::builtin().signature(&node.op) {
        Some(_) if node.op == "switch" => port == SWITCH_CHOICE,
        Some(signature) => signature.input(port).is_some_and(|at| signature.inputs[at].choices.contains(name)),
        None => false,
    };
    if has_name { param.value.clone() } else { Value::Float(param.value.as_number(&param.choices).unwrap_or_default()) }
}

/// Adds the node that an unwired input reads, and gives its value at the width of `ty`.
fn add_unwired_source(document: &mut Document, unwired: &Unwired, ty: Type) -> Option<Wire> {
    let (function, output) = Library::builtin().unwired_source(unwired)?;
    let mut insert = |node: Node| {
        let id = document.graph().fresh_id(&node.op);
        document.apply(Edit::Node(id.clone(), Some(node)));
        id
    };
    let wire = Wire { node: insert(Node::new(unwired.op.clone())), port: unwired.port.clone() };
    if function.outputs[output].width() == ty.width() {
        return Some(wire);
    }
    Some(Wire { node: insert(Node::new(ty.name()).with("value", Input::Wire(wire))), port: None })
}

/// A muted node passes on its first wired input, so only the input that it passes on already can get a wire.
fn can_take_wire(node: &Node, port: &str) -> bool {
    let is_first = || {
        let Some(signature) = Library::builtin().signature(&node.op) else { return false };
        signature.inputs.iter().find(|input| input.ty.is_number()).is_some_and(|first| first.name == port)
    };
    !node.muted || node.inputs.wires().next().is_none() && is_first()
}

/// The node and port of each use of each parameter.
pub fn param_uses(graph: &Graph) -> FxHashMap<Name, Vec<(Name, Name)>> {
    let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, node) in &graph.nodes {
        for (port, input) in node.inputs.iter() {
            if let Input::Param(name) = input {
                uses.entry(name.clone()).or_default().push((id.clone(), port.clone()));
            }
        }
    }
    uses
}

fn uses_of(graph: &Graph, name: &str) -> Vec<(Name, Name)> {
    param_uses(graph).remove(name).unwrap_or_default()
}

impl Editing<'_> {
    /// [`remove_param`], where the inputs of subgraphs and users' nodes also keep a choice by its name.
    pub fn remove_param(&mut self, name: &str) {
        let Some(value) = self.graph().params.get(name).map(|param| param.value.clone()) else { return };
        for (id, port) in uses_of(self.graph(), name) {
            let declared = self.signature(&id).and_then(|own| Some(own.inputs[own.input(&port)?].choices.clone()));
            if matches!(value, Value::Choice(_)) && value.as_number(&declared.unwrap_or_default()).is_some() {
                self.set_input(&id, &port, value.clone().into());
            }
        }
        remove_param(self.document, name);
    }

    /// The value that an input holds. `None` if it reads a wire, a parameter, or a source of its own such as the UV.
    pub fn plain_value(&self, id: &str, port: &str) -> Option<Value> {
        let signature = self.signature(id)?;
        let declared = &signature.inputs[signature.input(port)?];
        // What a loop's end is not given stays as it was at the start.
        let is_carried = signature.primitive() == Some(Primitive::RepeatEnd) && signature.output(port).is_some();
        match self.graph().nodes[id].inputs.get(&self.written_port(id, port)) {
            Some(Input::Value(value)) => Some(declared.shown(value)),
            Some(Input::Wire(_) | Input::Param(_)) => None,
            None if declared.unwired.is_some() || declared.ty == Type::Zone || is_carried => None,
            None => Some(default_value(&signature, declared, self.file)),
        }
    }

    /// Makes a parameter of an input's [plain value](Self::plain_value), with its range or choices, and gives its name.
    pub fn expose(&mut self, id: &str, port: &str) -> Option<Name> {
        let value = self.plain_value(id, port)?;
        let signature = self.signature(id)?;
        let declared = &signature.inputs[signature.input(port)?];
        let choices = if matches!(value, Value::Choice(_)) { declared.choices.clone() } else { Vec::new() };
        let mut range = declared.range;
        if let (Some((low, high)), Ok(numbers)) = (&mut range, value.for_shader(&choices)) {
            *low = numbers.components().iter().copied().fold(*low, f32::min);
            *high = numbers.components().iter().copied().fold(*high, f32::max);
        }
        // `a` or `value` says nothing in a list of parameters.
        let stem = if port.len() == 1 || port == "value" { display_name(id) } else { port };
        // Under a name such as `uv`, a subgraph's input would read that node instead of its value.
        let stem = match Port::new(stem, Type::of(&value)).unwired {
            Some(_) => format!("fixed_{stem}"),
            None if stem.trim().is_empty() => "value".into(),
            None => stem.into(),
        };
        let name = unused_port_name(&stem, self.graph().params.keys());
        set_param(self.document, &name, Param { range, choices, ..Param::new(value) });
        self.set_input(id, port, Input::Param(name.clone()));
        Some(name)
    }
}
