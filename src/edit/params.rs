//! A graph's parameters.

use super::{Editing, inputs_where, unused_name, update_node};
use crate::base::{Name, Problem, Value};
use crate::document::{Document, Edit, Graph, Input, Param, display_name};
use rustc_hash::FxHashMap;

/// Gives the new parameter's name, which has a number after `stem` if that is taken.
pub fn add_param(document: &mut Document, stem: &str, value: Value) -> Name {
    let name = unused_name(stem, |name| document.graph().params.contains_key(name));
    set_param(document, &name, Param::new(value));
    name
}

pub fn set_param(document: &mut Document, name: &str, param: Param) {
    let mut params = document.graph().params.clone();
    params.insert(name.into(), param);
    document.apply(Edit::Params(params));
}

pub fn rename_param(document: &mut Document, from: &str, to: &str) -> Result<(), Problem> {
    let params = &document.graph().params;
    if to.trim().is_empty() {
        return Err(Problem::error("a parameter needs a name"));
    }
    if to != from && params.contains_key(to) {
        return Err(Problem::error(format!("there is already a parameter `{to}`")));
    }
    let renamed =
        params.iter().map(|(name, param)| (if name == from { to.into() } else { name.clone() }, param.clone()));
    document.apply(Edit::Params(renamed.collect()));
    replace_uses(document, from, &Input::Param(to.into()));
    super::rename_comments(document, &["params"], from, to);
    Ok(())
}

pub fn move_param(document: &mut Document, name: &str, to_index: usize) {
    let mut params = document.graph().params.clone();
    if let Some(index) = params.get_index_of(name) {
        params.move_index(index, to_index.min(params.len() - 1));
        document.apply(Edit::Params(params));
    }
}

/// The inputs that used the parameter keep its value.
pub fn remove_param(document: &mut Document, name: &str) {
    let mut params = document.graph().params.clone();
    if let Some(param) = params.shift_remove(name) {
        document.apply(Edit::Params(params));
        replace_uses(document, name, &param.value.into());
    }
}

/// The node and port of each use of each parameter.
pub fn param_uses(graph: &Graph) -> FxHashMap<Name, Vec<(Name, Name)>> {
    let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, port, input) in inputs_where(graph, |_, input| matches!(input, Input::Param(_))) {
        if let Input::Param(name) = input {
            uses.entry(name).or_default().push((id, port));
        }
    }
    uses
}

fn replace_uses(document: &mut Document, name: &str, replacement: &Input) {
    for (id, port) in param_uses(document.graph()).remove(name).unwrap_or_default() {
        update_node(document, &id, |node| node.inputs.set(&port, replacement.clone()));
    }
}

impl Editing<'_> {
    /// Makes a parameter of an input's value, with its range, and gives the parameter's name.
    pub fn expose(&mut self, id: &str, port: &str) -> Option<Name> {
        let signature = self.signature(id)?;
        let declared = &signature.inputs[signature.input(port)?];
        let value = match self.graph().nodes[id].inputs.get(port) {
            Some(Input::Value(value)) => value.clone(),
            _ => declared.default.clone(),
        };
        // `a` or `value` says nothing in a list of parameters.
        let stem = if port.len() == 1 || port == "value" { display_name(id) } else { port };
        let name = add_param(self.document, stem, value.clone());
        let covering = |(low, high)| {
            value.lanes().iter().fold((low, high), |(low, high): (f32, f32), &x| (low.min(x), high.max(x)))
        };
        set_param(self.document, &name, Param { range: declared.range.map(covering), ..Param::new(value) });
        self.set_input(id, port, Input::Param(name.clone()));
        Some(name)
    }
}
