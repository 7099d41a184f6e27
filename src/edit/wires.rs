//! Wires and unwires ports, and sets their values.

use super::{Editing, Ids, metrics, update_node};
use crate::base::{Name, Problem, Value};
use crate::document::{Graph, Input, Wire, display_name};
use crate::library::{Body, Port, Signature, Type};
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl Editing<'_> {
    pub fn signature(&self, id: &str) -> Option<Arc<Signature>> {
        Some(metrics::signature(self.source(), self.graph().nodes.get(id)?))
    }

    /// A wire from an output, as a file would write it.
    pub fn wire_from(&self, id: &str, output: usize) -> Option<Wire> {
        let signature = self.signature(id)?;
        // A subgraph may gain and lose outputs, so its first is no lasting name.
        let is_named = signature.outputs.len() > 1 || matches!(signature.body, Body::Subgraph(_));
        let port = signature.outputs.get(output)?;
        Some(Wire { node: id.into(), port: is_named.then(|| port.name.clone()) })
    }

    /// The declared type of what a wire carries. `None` if that is open, as behind a loose reroute.
    pub fn carried(&self, wire: &Wire) -> Option<Type> {
        let (graph, mut wire) = (self.graph(), wire);
        for _ in 0..graph.nodes.len() {
            let node = graph.nodes.get(&wire.node)?;
            if node.op != "reroute" {
                let signature = self.source().signature(node).ok()?;
                let output = wire.port.as_ref().map_or(Some(0), |port| signature.output(port))?;
                return Some(signature.outputs.get(output)?.ty);
            }
            wire = node.inputs.wires().next()?.1;
        }
        None
    }

    /// Whether the input takes the kind of thing that the wire carries.
    pub fn fits(&self, from: &Wire, id: &str, port: &str) -> Result<(), Problem> {
        let signature = self.signature(id);
        let wanted = signature.as_ref().and_then(|signature| Some(signature.inputs[signature.input(port)?].ty));
        let wanted = wanted.ok_or_else(|| Problem::error(format!("`{}` has no input `{port}`", display_name(id))))?;
        let is_reroute = self.graph().nodes[id].op == "reroute";
        match self.carried(from) {
            Some(given) if !wanted.accepts(given) && (!is_reroute || given == Type::Zone) => {
                Err(Problem::error(format!("`{port}` takes a {}, and this is a {}", wanted.noun(), given.noun())))
            }
            _ => Ok(()),
        }
    }

    pub fn can_connect(&self, from: &Wire, id: &str, port: &str) -> Result<(), Problem> {
        if !self.graph().nodes.contains_key(&from.node) {
            return Err(Problem::error(format!("there is no node `{}`", from.node)));
        }
        self.fits(from, id, port)?;
        if upstream(self.graph(), [from.node.clone()]).contains(id) {
            return Err(would_cycle());
        }
        Ok(())
    }

    pub fn connect(&mut self, from: Wire, id: &str, port: &str) -> Result<(), Problem> {
        self.can_connect(&from, id, port)?;
        self.set_input(id, port, Input::Wire(from));
        Ok(())
    }

    /// Gives the input its default again. An input that the user named stays, at 0.
    pub fn disconnect(&mut self, id: &str, port: &str) {
        let is_named = self.is_named_input(id, port);
        let port = self.written_port(id, port);
        update_node(self.document, id, |node| match is_named {
            true => node.inputs.set(&port, Value::Float(0.0).into()),
            false => drop(node.inputs.remove(&port)),
        });
    }

    /// Files leave defaults out, so setting one removes the input.
    pub fn set_value(&mut self, id: &str, port: &str, value: Value) {
        let known = self.graph().nodes.get(id).and_then(|node| self.source().signature(node).ok());
        let declared = known.as_ref().and_then(|signature| Some(&signature.inputs[signature.input(port)?]));
        if declared.is_some_and(|port| port.unwired.is_none() && port.default == value) {
            self.disconnect(id, port);
        } else {
            self.set_input(id, port, value.into());
        }
    }

    pub fn set_input(&mut self, id: &str, port: &str, input: Input) {
        let port = self.written_port(id, port);
        update_node(self.document, id, |node| node.inputs.set(&port, input));
    }

    /// The port as the node spells it: a file may give a subgraph's input in another letter case.
    fn written_port(&self, id: &str, port: &str) -> Name {
        let written = self.signature(id).and_then(|signature| {
            let index = signature.input(port)?;
            let inputs = &self.graph().nodes[id].inputs;
            inputs.iter().map(|(name, _)| name).find(|name| signature.input(name) == Some(index)).cloned()
        });
        written.unwrap_or_else(|| port.into())
    }

    /// Puts `middle` into the wire that ends at this input.
    pub fn splice(&mut self, middle: &str, id: &str, port: &str) -> Result<(), Problem> {
        let (from, input, onward) = self.plan_splice(middle, id, port)?;
        self.set_input(middle, &input, Input::Wire(from));
        self.set_input(id, port, Input::Wire(onward));
        Ok(())
    }

    /// The wire that is cut, the input of `middle` that takes it, and the wire that goes on.
    pub fn plan_splice(&self, middle: &str, id: &str, port: &str) -> Result<(Wire, Name, Wire), Problem> {
        let plan = || {
            let written = self.graph().nodes.get(id)?.inputs.get(&self.written_port(id, port));
            let Some(Input::Wire(from)) = written else { return None };
            let (signature, target) = (self.signature(middle)?, self.signature(id)?);
            let (input, output) = match signature.op.as_str() {
                "reroute" => (signature.inputs.first()?, 0),
                _ => (
                    best_input(&signature, self.carried(from).unwrap_or(Type::Any))?,
                    best_output(&signature, target.inputs[target.input(port)?].ty)?,
                ),
            };
            Some((from.clone(), input.name.clone(), self.wire_from(middle, output)?))
        };
        let (from, input, onward) = plan().ok_or_else(|| Problem::error("the node does not fit in that wire"))?;
        self.can_connect(&from, middle, &input)?;
        self.can_connect(&onward, id, port)?;
        Ok((from, input, onward))
    }
}

/// Why a wire cannot go to a node that feeds its source.
pub fn would_cycle() -> Problem {
    Problem::error("that wire would make a cycle").with_help("to loop, add a Repeat zone")
}

/// The input that a wire of this type is most likely meant for.
pub fn best_input(signature: &Signature, given: Type) -> Option<&Port> {
    let fitting = signature.inputs.iter().filter(|port| port.ty.accepts(given));
    fitting.min_by_key(|port| (!matches!(port.name.as_str(), "x" | "value"), !port.choices.is_empty()))
}

/// The index of the output that is most likely meant for an input of this type.
pub fn best_output(signature: &Signature, wanted: Type) -> Option<usize> {
    let fitting = signature.outputs.iter().enumerate().filter(|(_, port)| wanted.accepts(port.ty));
    let suits = |port: &Port| port.ty == Type::Any || port.ty.width() == wanted.width();
    fitting.min_by_key(|(_, port)| !suits(port)).map(|(index, _)| index)
}

/// These nodes and all that they read, directly or not.
pub fn upstream(graph: &Graph, starts: impl IntoIterator<Item = Name>) -> Ids {
    let sources = |id: &Name| graph.nodes.get(id).into_iter().flat_map(|node| node.inputs.wires());
    reachable(starts, |id| sources(id).map(|(_, wire)| &wire.node))
}

/// These nodes and all that read them, directly or not.
pub fn downstream(graph: &Graph, starts: impl IntoIterator<Item = Name>) -> Ids {
    let mut readers: FxHashMap<&Name, Vec<&Name>> = FxHashMap::default();
    for (id, node) in &graph.nodes {
        node.inputs.wires().for_each(|(_, wire)| readers.entry(&wire.node).or_default().push(id));
    }
    reachable(starts, |id| readers.get(id).into_iter().flatten().copied())
}

fn reachable<'a, Next: Iterator<Item = &'a Name>>(
    starts: impl IntoIterator<Item = Name>,
    next: impl Fn(&Name) -> Next,
) -> Ids {
    let mut stack: Vec<_> = starts.into_iter().collect();
    let mut seen: Ids = stack.iter().cloned().collect();
    while let Some(id) = stack.pop() {
        stack.extend(next(&id).filter(|&next| seen.insert(next.clone())).cloned());
    }
    seen
}
