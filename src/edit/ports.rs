//! The inputs that users name: those of `result`, `repeat` and `expression`.

use super::{Editing, inputs_where, set_text, unused_name, update_node};
use crate::base::{Location, Name, Problem, Value};
use crate::document::{Document, Input, Wire};
use crate::library::Library;
use crate::project::Imports;
use crate::wgsl::{TokenKind, tokens};

impl Editing<'_> {
    /// Whether this input exists only because the node lists it.
    pub fn is_named_input(&self, id: &str, port: &str) -> bool {
        let fixed = self.graph().nodes.get(id).and_then(|node| Library::builtin().signature(&node.op));
        fixed.is_some_and(|fixed| fixed.has_open_inputs() && fixed.input(port).is_none())
    }

    /// Adds an input at 0, and gives its name. A loop's new value is carried through unchanged.
    pub fn add_port(&mut self, id: &str) -> Option<Name> {
        let signature = self.signature(id).filter(|signature| signature.has_open_inputs())?;
        let is_taken = |name: &str| signature.input(name).is_some();
        let letter = ('a'..='z').map(|letter| Name::from(letter.to_string())).find(|name| !is_taken(name));
        let name = letter.filter(|_| signature.op == "expression").unwrap_or_else(|| unused_name("value", is_taken));
        self.set_input(id, &name, Value::Float(0.0).into());
        for end in self.zone_ends(id) {
            self.set_input(&end, &name, Input::Wire(Wire { node: id.into(), port: Some(name.clone()) }));
        }
        Some(name)
    }

    /// Wires and an expression's code follow the new name.
    pub fn rename_port(&mut self, id: &str, from: &str, to: &str) -> Result<(), Problem> {
        let to = to.trim();
        if to == from || !self.is_named_input(id, from) {
            return Ok(());
        }
        if to.is_empty() || to.contains('.') {
            return Err(Problem::error("an input needs a name, with no dot in it"));
        }
        let ends = self.zone_ends(id);
        let has_port =
            |owner: &str| self.signature(owner).is_some_and(|own| own.input(to).or(own.output(to)).is_some());
        if !to.eq_ignore_ascii_case(from) && (has_port(id) || ends.iter().any(|end| has_port(end))) {
            return Err(Problem::error(format!("the node already has a port `{to}`")));
        }
        let node = &self.graph().nodes[id];
        if node.op == "expression" {
            let is_input = |kind, text| kind == TokenKind::Word && text == from;
            let renamed =
                tokens(&node.text).map(|token| if is_input(token.kind, token.text) { to } else { token.text });
            let code: String = renamed.collect();
            set_text(self.document, id, &code);
        }
        for owner in ends.into_iter().chain([id.into()]) {
            update_node(self.document, &owner, |node| {
                node.inputs.iter_mut().filter(|(port, _)| port == from).for_each(|(port, _)| *port = to.into());
            });
            for (reader, port, _) in self.readers_of(&owner, from) {
                let wire = Wire { node: owner.clone(), port: Some(to.into()) };
                update_node(self.document, &reader, |node| node.inputs.set(&port, Input::Wire(wire)));
            }
        }
        Ok(())
    }

    pub fn remove_port(&mut self, id: &str, name: &str) {
        for owner in self.zone_ends(id).into_iter().chain([id.into()]) {
            for (reader, port, _) in self.readers_of(&owner, name) {
                self.disconnect(&reader, &port);
            }
            update_node(self.document, &owner, |node| drop(node.inputs.remove(name)));
        }
    }

    fn zone_ends(&self, start: &str) -> Vec<Name> {
        let ends = self.graph().nodes.iter().filter(|(_, node)| node.zone_start().is_some_and(|id| id == start));
        ends.map(|(id, _)| id.clone()).collect()
    }

    /// The inputs wired to the value that a loop carries under this name.
    fn readers_of(&self, id: &str, name: &str) -> Vec<(Name, Name, Input)> {
        let is_loop = self.graph().nodes.get(id).is_some_and(|node| node.op.starts_with("repeat"));
        let is_read = |wire: &Wire| is_loop && wire.node == id && wire.port.as_deref() == Some(name);
        inputs_where(self.graph(), |_, input| matches!(input, Input::Wire(wire) if is_read(wire)))
    }
}

/// Removes the wires and values on ports that the graph's subgraphs no longer have.
pub fn drop_dead_ports(document: &mut Document, file: &Location, imports: &mut Imports) {
    let mut editing = Editing { document, file, imports };
    let source = editing.source();
    let subgraph = |id: &str| {
        let node = source.graph.nodes.get(id).filter(|node| node.subgraph().is_some())?;
        source.signature(node).ok()
    };
    let is_dead = |wire: &Wire| {
        subgraph(&wire.node)
            .is_some_and(|from| wire.port.as_ref().map_or(from.outputs.is_empty(), |port| from.output(port).is_none()))
    };
    let mut dead = inputs_where(source.graph, |_, input| matches!(input, Input::Wire(wire) if is_dead(wire)));
    let on_subgraphs = inputs_where(source.graph, |id, _| source.graph.nodes[id].subgraph().is_some());
    let is_gone = |id: &str, port: &str| subgraph(id).is_some_and(|signature| signature.input(port).is_none());
    dead.extend(on_subgraphs.into_iter().filter(|(id, port, _)| is_gone(id, port)));
    dead.iter().for_each(|(id, port, _)| editing.disconnect(id, port));
}
