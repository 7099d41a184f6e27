//! The inputs that users name: those of `result`, `repeat` and `expression`.

use super::editing::Editing;
use super::graph::{update_node, write_input};
use super::nodes::set_text;
use super::query::{WiredInput, output_index, unused_name, wires_where};
use crate::base::{Name, Problem, Value};
use crate::document::{Input, Rename, Wire};
use crate::library::{Library, STAND_IN, expression_function};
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
        let owners = self.port_owners(id);
        let clashes = |owner: &Name| {
            let Some(signature) = self.signature(owner) else { return false };
            let mut others = signature.inputs.iter().chain(&signature.outputs).filter(|port| port.name != from);
            others.any(|port| port.name.eq_ignore_ascii_case(to))
        };
        if owners.iter().any(clashes) {
            return Err(Problem::error(format!("the node already has a port `{to}`")));
        }
        let node = &self.graph().nodes[id];
        let mut output = to;
        match node.op.as_str() {
            "unsupported" if from.starts_with(STAND_IN) => {
                let refusal =
                    || Problem::error(format!("this input makes an output, so its name starts with `{STAND_IN}`"));
                output = to.strip_prefix(STAND_IN).ok_or_else(refusal)?;
            }
            "expression" => {
                let code = with_input_renamed(&node.text, from, to)?;
                set_text(self.document, id, &code);
            }
            "result" => self.document.note_rename(Rename::Output { from: from.into(), to: to.into() }),
            _ => {}
        }
        // Found first, since an end's ports follow its start's.
        let readers: Vec<_> = owners.iter().flat_map(|owner| self.readers_of(owner, from)).collect();
        let written: Vec<_> = owners.iter().map(|owner| self.written_port(owner, from)).collect();
        for WiredInput { node, port, wire } in readers {
            write_input(self.document, &node, &port, Input::Wire(Wire { port: Some(output.into()), ..wire }));
        }
        for (owner, written) in owners.iter().zip(written) {
            update_node(self.document, owner, |node| {
                if let Some((port, _)) = node.inputs.iter_mut().find(|(port, _)| *port == written) {
                    *port = to.into();
                }
                if let Some(portal) = node.portals.remove(from) {
                    node.portals.insert(to.into(), portal);
                }
            });
        }
        Ok(())
    }

    pub fn remove_port(&mut self, id: &str, name: &str) {
        for owner in self.port_owners(id) {
            for reader in self.readers_of(&owner, name) {
                self.disconnect(&reader.node, &reader.port);
            }
            let written = self.written_port(&owner, name);
            update_node(self.document, &owner, |node| {
                node.inputs.remove(&written);
                node.portals.remove(name);
            });
        }
    }

    fn zone_ends(&self, start: &str) -> Vec<Name> {
        let ends = self.graph().nodes.iter().filter(|(_, node)| node.zone_start().is_some_and(|id| id == start));
        ends.map(|(id, _)| id.clone()).collect()
    }

    /// The nodes that have the ports named on this one: a loop's ends, and then the node itself.
    fn port_owners(&self, id: &str) -> Vec<Name> {
        let mut owners = self.zone_ends(id);
        owners.push(id.into());
        owners
    }

    /// The inputs wired, by name, to the value that a loop carries or a placeholder passes on under this name.
    fn readers_of(&self, id: &str, name: &str) -> Vec<WiredInput> {
        let Some(signature) = self.signature(id) else { return Vec::new() };
        let carried = match signature.op.as_str() {
            "repeat" | "repeat_end" => signature.output(name),
            "unsupported" => name.strip_prefix(STAND_IN).and_then(|name| signature.output(name)),
            _ => return Vec::new(),
        };
        let is_read =
            |wire: &Wire| wire.port.is_some() && carried.is_some() && output_index(&signature, wire) == carried;
        wires_where(self.graph(), |_, wire| wire.node == id && is_read(wire))
    }
}

/// An expression's code, unless the new name would change what it means.
fn with_input_renamed(code: &str, from: &str, to: &str) -> Result<String, Problem> {
    expression_function("0.0", &[(to, 1)])?;
    let mut renamed = String::new();
    for token in tokens(code) {
        let is_word = token.kind == TokenKind::Word;
        if is_word && token.text == to {
            return Err(Problem::error(format!("the code already uses `{to}` for something else")));
        }
        renamed += if is_word && token.text == from { to } else { token.text };
    }
    Ok(renamed)
}
