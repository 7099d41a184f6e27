//! Wires and unwires ports, and sets their values.

use super::choices::prepare_switch;
use super::editing::Editing;
use super::graph::{update_node, write_input};
use super::metrics;
use super::query::{output_index, upstream};
use crate::base::{Location, Name, Problem, Value};
use crate::document::{Document, Input, Node, Wire, display_name};
use crate::library::{Body, Library, Port, Signature, Type};
use crate::project::SWITCH_CHOICE;
use std::sync::Arc;

impl Editing<'_> {
    pub fn signature(&self, id: &str) -> Option<Arc<Signature>> {
        Some(metrics::signature(self.source(), self.graph().nodes.get(id)?))
    }

    /// A wire from an output, as a file would write it.
    pub fn wire_from(&self, id: &str, output: usize) -> Option<Wire> {
        let signature = self.signature(id)?;
        // A subgraph may gain and lose outputs, so its first is no lasting name.
        let is_whole = signature.outputs.len() == 1 || signature.has_channels() && output == 0;
        let is_named = !is_whole || matches!(signature.body, Body::Subgraph(_));
        let port = signature.outputs.get(output)?;
        Some(Wire { node: id.into(), port: is_named.then(|| port.name.clone()) })
    }

    /// The declared type of what a wire carries. `None` if that is open, as behind a loose reroute or a subgraph.
    pub fn carried(&self, wire: &Wire) -> Option<Type> {
        let graph = self.graph();
        let mut wire = wire;
        for _ in 0..graph.nodes.len() {
            let node = graph.nodes.get(&wire.node)?;
            if node.op != "reroute" {
                let signature = self.source().signature(node).ok()?;
                let ty = signature.outputs[output_index(&signature, wire)?].ty;
                return node.subgraph().is_none().then_some(ty);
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
        self.set_wire(id, port, from, false);
        Ok(())
    }

    fn set_wire(&mut self, id: &str, port: &str, from: Wire, is_portal: bool) {
        self.set_input(id, port, Input::Wire(from));
        let port = self.written_port(id, port);
        update_node(self.document, id, |node| node.inputs.set_portal(&port, is_portal));
    }

    /// Gives the input its default again. An input that the user named stays, at 0.
    pub fn disconnect(&mut self, id: &str, port: &str) {
        self.prepare_for(id, port, None);
        // A Switch with no parameter has only the inputs that it lists.
        let is_case = self.switch_signature(id).is_some_and(|own| own.input(port).is_some_and(|index| index > 0));
        let is_named = self.is_named_input(id, port) || is_case;
        let port = self.written_port(id, port);
        update_node(self.document, id, |node| {
            if is_named {
                node.inputs.set(&port, Value::Float(0.0).into());
            } else {
                node.inputs.remove(&port);
            }
        });
    }

    fn switch_signature(&self, id: &str) -> Option<Arc<Signature>> {
        self.source().signature(self.graph().nodes.get(id).filter(|node| node.op == "switch")?).ok()
    }

    fn prepare_for(&mut self, id: &str, port: &str, input: Option<&Input>) {
        if let Some(signature) = self.switch_signature(id).filter(|_| port == SWITCH_CHOICE) {
            prepare_switch(self.document, id, &signature.inputs[0].choices, input);
        }
    }

    /// Files leave defaults out, so setting one removes the input. A toggle or a choice stays, since removing an input
    /// takes a compile, and they are set back with every other click.
    pub fn set_value(&mut self, id: &str, port: &str, value: Value) {
        let known = self.graph().nodes.get(id).and_then(|node| self.source().signature(node).ok());
        let is_default = |signature: Arc<Signature>| {
            let declared = signature.input(port).map(|index| &signature.inputs[index]);
            declared.is_some_and(|port| port.unwired.is_none() && default_value(&signature, port, self.file) == value)
        };
        // An output clips once it has a threshold, even one of 0.
        if port != "alpha_clip" && !matches!(value, Value::Bool(_) | Value::Choice(_)) && known.is_some_and(is_default)
        {
            self.disconnect(id, port);
        } else {
            self.set_input(id, port, value.into());
        }
    }

    pub fn set_input(&mut self, id: &str, port: &str, input: Input) {
        self.prepare_for(id, port, Some(&input));
        let port = self.written_port(id, port);
        write_input(self.document, id, &port, input);
    }

    /// The port as the node spells it: a file may give a subgraph's input in another letter case.
    pub(super) fn written_port(&self, id: &str, port: &str) -> Name {
        let written = self.signature(id).and_then(|signature| {
            let index = signature.input(port)?;
            let inputs = &self.graph().nodes[id].inputs;
            inputs.iter().map(|(name, _)| name).find(|name| signature.input(name) == Some(index)).cloned()
        });
        written.unwrap_or_else(|| port.into())
    }

    /// Puts `middle` into the wire that ends at this input.
    pub fn splice(&mut self, middle: &str, id: &str, port: &str) -> Result<(), Problem> {
        let Splice { from, input, onward } = self.plan_splice(middle, id, port)?;
        self.set_wire(middle, &input, from, self.is_portal(id, port));
        self.set_wire(id, port, onward, false);
        Ok(())
    }

    pub fn can_splice(&self, middle: &str, id: &str, port: &str) -> bool {
        self.plan_splice(middle, id, port).is_ok()
    }

    fn plan_splice(&self, middle: &str, id: &str, port: &str) -> Result<Splice, Problem> {
        let plan = || {
            let written = self.graph().nodes.get(id)?.inputs.get(&self.written_port(id, port));
            let Some(Input::Wire(from)) = written else { return None };
            let signature = self.signature(middle)?;
            let target = self.signature(id)?;
            let (input, output) = match signature.op.as_str() {
                "reroute" => (signature.inputs.first()?, 0),
                _ => (
                    best_input(&signature, self.carried(from).unwrap_or(Type::Any))?,
                    best_output(&signature, target.inputs[target.input(port)?].ty)?,
                ),
            };
            Some(Splice { from: from.clone(), input: input.name.clone(), onward: self.wire_from(middle, output)? })
        };
        let splice = plan().ok_or_else(|| Problem::error("the node does not fit in that wire"))?;
        self.can_connect(&splice.from, middle, &splice.input)?;
        self.can_connect(&splice.onward, id, port)?;
        Ok(splice)
    }
}

struct Splice {
    /// The wire that is cut.
    from: Wire,
    /// The input that takes it.
    input: Name,
    /// The wire that goes on.
    onward: Wire,
}

/// An input's default as the graph in `file` would write it: a subgraph's image is named from the subgraph's folder.
pub fn default_value(signature: &Signature, port: &Port, file: &Location) -> Value {
    let mut value = port.default.clone();
    if let (Body::Subgraph(subgraph), Some(path)) = (&signature.body, value.path_mut()) {
        *path = file.refer_to(&subgraph.join(path));
    }
    value
}

/// Points a texture or volume input at another file, and keeps how it is sampled.
pub fn set_image(document: &mut Document, file: &Location, node: &str, port: &str, image: &Location) {
    let default_of = |node: &Node| {
        let signature = Library::builtin().signature(&node.op)?;
        Some(signature.inputs[signature.input(port)?].default.clone())
    };
    update_node(document, node, |node| {
        let mut value = match node.inputs.get(port) {
            Some(Input::Value(value)) if value.path().is_some() => value.clone(),
            _ => default_of(node).unwrap_or_else(|| Type::Texture.zero()),
        };
        if let Some(path) = value.path_mut() {
            *path = file.refer_to(image);
        }
        node.inputs.set(port, value.into());
    });
}

/// Why a wire cannot go to a node that feeds its source.
pub fn would_cycle() -> Problem {
    Problem::error("that wire would make a cycle").with_help("to loop, add a Repeat zone")
}

/// The input that a wire of this type is most likely meant for.
pub fn best_input(signature: &Signature, given: Type) -> Option<&Port> {
    let fitting = signature.inputs.iter().filter(|port| port.ty.accepts(given));
    fitting.min_by_key(|port| {
        (
            !matches!(port.name.as_str(), "x" | "value"),
            !port.choices.is_empty() || matches!(port.default, Value::Bool(_)),
        )
    })
}

/// The index of the output that is most likely meant for an input of this type.
pub fn best_output(signature: &Signature, wanted: Type) -> Option<usize> {
    let fitting = signature.outputs.iter().enumerate().filter(|(_, port)| wanted.accepts(port.ty));
    let suits = |port: &Port| port.ty == Type::Any || port.ty.width() == wanted.width();
    fitting.min_by_key(|(_, port)| !suits(port)).map(|(index, _)| index)
}
