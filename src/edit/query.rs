//! Questions about a graph's wires and names.

use super::editing::Ids;
use crate::base::Name;
use crate::document::{Graph, Node, Wire};
use crate::library::Signature;
use rustc_hash::FxHashMap;

/// A wire, and the input that it ends at.
pub(super) struct WiredInput {
    pub node: Name,
    /// As the node spells it.
    pub port: Name,
    pub wire: Wire,
}

/// The wires that `matches`, given the id of the node that reads each.
pub(super) fn wires_where(graph: &Graph, matches: impl Fn(&Name, &Wire) -> bool) -> Vec<WiredInput> {
    let mut found = Vec::new();
    for (id, node) in &graph.nodes {
        for (port, wire) in node.inputs.wires().filter(|(_, wire)| matches(id, wire)) {
            found.push(WiredInput { node: id.clone(), port: port.clone(), wire: wire.clone() });
        }
    }
    found
}

/// The inputs outside `ids` that are wired to a node inside.
pub(super) fn wires_out_of(graph: &Graph, ids: &Ids) -> Vec<WiredInput> {
    wires_where(graph, |reader, wire| ids.contains(&wire.node) && !ids.contains(reader))
}

/// The nodes of `ids` that exist, and the other end of each loop among them.
pub(super) fn with_zone_partners(graph: &Graph, ids: &Ids) -> Ids {
    let mut all = ids.clone();
    for (end, node) in &graph.nodes {
        if let Some(start) = node.zone_start().filter(|start| ids.contains(*start) || ids.contains(end)) {
            all.extend([start.clone(), end.clone()]);
        }
    }
    all.retain(|id| graph.nodes.contains_key(id));
    all
}

/// Which of a node's outputs a wire from it names.
pub(super) fn output_index(signature: &Signature, wire: &Wire) -> Option<usize> {
    match &wire.port {
        Some(port) => signature.output(port),
        None => (!signature.outputs.is_empty()).then_some(0),
    }
}

/// Whether a graph ends in this node.
pub fn is_sink(node: &Node) -> bool {
    matches!(node.op.as_str(), "output" | "result")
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
        for (_, wire) in node.inputs.wires() {
            readers.entry(&wire.node).or_default().push(id);
        }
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

/// `stem`, or the first of `stem_2`, `stem_3` and so on that is free.
pub fn unused_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut name = Name::from(stem);
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}_{number}").into();
    }
    name
}

/// [`unused_name`] for a port, which a file may spell in any letter case.
pub(super) fn unused_port_name<'a>(stem: &str, taken: impl Iterator<Item = &'a Name> + Clone) -> Name {
    unused_name(stem, |name| taken.clone().any(|other| other.eq_ignore_ascii_case(name)))
}
