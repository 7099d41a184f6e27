//! A graph's parameters.

use super::editing::Editing;
use super::graph::{rename_comments, write_input};
use super::query::unused_port_name;
use super::wires::default_value;
use crate::base::{Name, Problem, Value};
use crate::document::{Document, Edit, Graph, Input, Node, Param, Preset, Rename, Wire, display_name};
use crate::library::{Library, Port, Primitive, Type, Unwired};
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

pub fn rename_param(document: &mut Document, from: &str, to: &str) -> Result<(), Problem> {
    let mut params = document.graph().params.clone();
    if to.trim().is_empty() {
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
    update_presets(document, |preset| {
        if let Some((index, _, value)) = preset.shift_remove_full(from) {
            preset.shift_remove(to);
            preset.shift_insert(index.min(preset.len()), to.into(), value);
        }
    });
    rename_comments(document, &["params"], from, to);
    document.note_rename(Rename::Param { from: from.into(), to: to.into() });
    Ok(())
}

pub(super) fn update_presets(document: &mut Document, change: impl FnMut(&mut Preset)) {
    let mut presets = document.graph().presets.clone();
    presets.values_mut().for_each(change);
    document.apply(Edit::Presets(presets));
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
    document.apply(Edit::Params(params));
    update_presets(document, |preset| _ = preset.shift_remove(name));
    let uses = uses_of(document.graph(), name);
    let is_subgraph = !document.graph().nodes.values().any(|node| node.op == "output");
    let declared = Port::of_param(name, &param);
    let unwired = declared.unwired.filter(|_| is_subgraph && !uses.is_empty());
    let wire = unwired.and_then(|unwired| add_unwired_source(document, &unwired, declared.ty));
    for (id, port) in uses {
        let input = match &wire {
            Some(wire) if can_take_wire(&document.graph().nodes[&id], &port) => Input::Wire(wire.clone()),
            _ => Input::Value(param.value.clone()),
        };
        write_input(document, &id, &port, input);
    }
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
    /// The value that an input holds. `None` if it reads a wire, a parameter, or a source of its own such as the UV.
    pub fn plain_value(&self, id: &str, port: &str) -> Option<Value> {
        let signature = self.signature(id)?;
        let declared = &signature.inputs[signature.input(port)?];
        // What a loop's end is not given stays as it was at the start.
        let is_carried = signature.primitive() == Some(Primitive::RepeatEnd) && signature.output(port).is_some();
        match self.graph().nodes[id].inputs.get(&self.written_port(id, port)) {
            Some(Input::Value(value)) => Some(value.clone()),
            Some(Input::Wire(_) | Input::Param(_)) => None,
            None if declared.unwired.is_some() || declared.ty == Type::Zone || is_carried => None,
            None => Some(default_value(&signature, declared, self.file)),
        }
    }

    /// Makes a parameter of an input's [plain value](Self::plain_value), with its range, and gives its name.
    pub fn expose(&mut self, id: &str, port: &str) -> Option<Name> {
        let value = self.plain_value(id, port)?;
        let signature = self.signature(id)?;
        let mut range = signature.inputs[signature.input(port)?].range;
        if let Some((low, high)) = &mut range {
            *low = value.components().iter().copied().fold(*low, f32::min);
            *high = value.components().iter().copied().fold(*high, f32::max);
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
        set_param(self.document, &name, Param { range, ..Param::new(value) });
        self.set_input(id, port, Input::Param(name.clone()));
        Some(name)
    }
}
