//! Portals: wires that are drawn as a name at each end, and not as a line. The compiler sees ordinary wires.

use super::editing::{Editing, Ids};
use super::graph::update_node;
use super::query::{WiredInput, output_index, unused_name, wires_where};
use crate::base::{Name, Problem};
use crate::document::{Graph, Node, Wire, display_name};
use crate::library::Signature;
use smol_str::format_smolstr;

/// What the portal from one of a node's outputs is called.
pub fn portal_name(id: &str, node: &Node, signature: &Signature, output: usize) -> Name {
    let port = &signature.outputs[output].name;
    match node.portals.get(port) {
        Some(name) => name.clone(),
        None if signature.outputs.len() == 1 || port == "out" => display_name(id).into(),
        None => format_smolstr!("{} {port}", display_name(id)),
    }
}

fn is_name_taken(graph: &Graph, name: &str) -> bool {
    graph.nodes.values().flat_map(|node| node.portals.values()).any(|taken| taken == name)
}

impl Editing<'_> {
    /// Draws the wire that ends at this input as a portal, or as a line. A portal goes with its last use.
    pub fn set_portal(&mut self, id: &str, port: &str, is_portal: bool) {
        let port = self.written_port(id, port);
        let wires = self.graph().nodes.get(id).into_iter().flat_map(|node| node.inputs.wires());
        let Some(from) = wires.filter(|(own, _)| **own == port).map(|(_, wire)| wire.clone()).next() else { return };
        if is_portal {
            self.declare_portal(&from);
        }
        update_node(self.document, id, |node| node.inputs.set_portal(&port, is_portal));
        if !self.wires_from(&from).iter().any(|input| self.is_portal(&input.node, &input.port)) {
            self.write_portal_name(&from, None);
        }
    }

    /// Makes a portal of an output, and of every wire from it.
    pub fn open_portal(&mut self, from: &Wire) {
        self.declare_portal(from);
        self.set_portals_from(from, true);
    }

    /// Draws every wire from an output as a line again.
    pub fn close_portal(&mut self, from: &Wire) {
        self.write_portal_name(from, None);
        self.set_portals_from(from, false);
    }

    /// Gives the name as it is kept.
    pub fn rename_portal(&mut self, from: &Wire, name: &str) -> Result<Name, Problem> {
        let name = Name::from(name.trim());
        if name.is_empty() {
            return Err(Problem::error("a portal needs a name"));
        }
        if self.portal_name(from).as_ref() != Some(&name) {
            if is_name_taken(self.graph(), &name) {
                return Err(Problem::error(format!("there is already a portal `{name}`")));
            }
            self.write_portal_name(from, Some(name.clone()));
        }
        Ok(name)
    }

    /// What the portal from this output is called, or would be.
    pub fn portal_name(&self, from: &Wire) -> Option<Name> {
        let signature = self.signature(&from.node)?;
        Some(portal_name(&from.node, &self.graph().nodes[&from.node], &signature, output_index(&signature, from)?))
    }

    pub fn is_portal(&self, id: &str, port: &str) -> bool {
        self.graph().nodes.get(id).is_some_and(|node| node.inputs.is_portal(&self.written_port(id, port)))
    }

    /// The inputs that are wired to an output, however they spell it.
    fn wires_from(&self, from: &Wire) -> Vec<WiredInput> {
        let Some(signature) = self.signature(&from.node) else { return Vec::new() };
        let output = output_index(&signature, from);
        wires_where(self.graph(), |_, wire| wire.node == from.node && output_index(&signature, wire) == output)
    }

    fn set_portals_from(&mut self, from: &Wire, is_portal: bool) {
        for WiredInput { node, port, .. } in self.wires_from(from) {
            update_node(self.document, &node, |node| node.inputs.set_portal(&port, is_portal));
        }
    }

    fn output_name(&self, from: &Wire) -> Option<Name> {
        let signature = self.signature(&from.node)?;
        Some(signature.outputs[output_index(&signature, from)?].name.clone())
    }

    pub(super) fn saved_portal_name(&self, from: &Wire) -> Option<Name> {
        self.graph().nodes.get(&from.node)?.portals.get(&self.output_name(from)?).cloned()
    }

    /// Gives a new portal a name that no other has.
    fn declare_portal(&mut self, from: &Wire) {
        let is_used = || self.wires_from(from).iter().any(|input| self.is_portal(&input.node, &input.port));
        if self.saved_portal_name(from).is_none()
            && !is_used()
            && let Some(stem) = self.portal_name(from)
        {
            let name = unused_name(&stem, |name| is_name_taken(self.graph(), name));
            self.write_portal_name(from, Some(name));
        }
    }

    fn write_portal_name(&mut self, from: &Wire, name: Option<Name>) {
        let Some(output) = self.output_name(from) else { return };
        update_node(self.document, &from.node, |node| match name {
            Some(name) => _ = node.portals.insert(output, name),
            None => _ = node.portals.remove(&output),
        });
    }

    /// For an input whose wire has been moved to `new`, while its old source is still there: a portal keeps its name.
    pub(super) fn carry_portal_name(&mut self, reader: &WiredInput, new: &Wire) {
        if self.is_portal(&reader.node, &reader.port) && self.saved_portal_name(new).is_none() {
            self.write_portal_name(new, self.portal_name(&reader.wire));
        }
    }

    /// What one of the nodes that are about to go read through a portal, `heir` now reads through it.
    pub(super) fn inherit_portals(&mut self, heir: &Name, gone: &Ids) {
        let wires = self.graph().nodes[heir].inputs.wires();
        let is_inherited = |wire: &Wire| {
            let is_gone_portal =
                |input: &WiredInput| gone.contains(&input.node) && self.is_portal(&input.node, &input.port);
            self.wires_from(wire).iter().any(is_gone_portal)
        };
        let ports: Vec<_> = wires.filter(|(_, wire)| is_inherited(wire)).map(|(port, _)| port.clone()).collect();
        for port in ports {
            update_node(self.document, heir, |node| node.inputs.set_portal(&port, true));
        }
    }

    /// Before `part` is pasted: its portals that are used get free names, and unused ones go if theirs is taken.
    pub(super) fn make_portal_names_unique(&self, part: &mut Graph) {
        let names = self.graph().nodes.values().flat_map(|node| node.portals.values());
        let mut taken: Ids = names.cloned().collect();
        let used = portal_sources(part);
        for (id, node) in &mut part.nodes {
            node.portals.retain(|_, name| used.contains(id) || !taken.contains(name));
            for name in node.portals.values_mut() {
                *name = unused_name(name, |name| taken.contains(name));
                taken.insert(name.clone());
            }
        }
    }
}

/// For a new subgraph, whose portals may have had all their uses outside it.
pub(super) fn forget_unused_portals(graph: &mut Graph) {
    let used = portal_sources(graph);
    for (_, node) in graph.nodes.iter_mut().filter(|(id, _)| !used.contains(*id)) {
        node.portals.clear();
    }
}

/// The nodes that some input reads through a portal.
fn portal_sources(graph: &Graph) -> Ids {
    let mut sources = Ids::default();
    for node in graph.nodes.values() {
        let portals = node.inputs.wires().filter(|(port, _)| node.inputs.is_portal(port));
        sources.extend(portals.map(|(_, wire)| wire.node.clone()));
    }
    sources
}
