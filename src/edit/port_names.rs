//! What to call the port of a new subgraph that a wire passes through.

use super::query::WiredInput;
use crate::base::Name;
use crate::document::{Graph, Wire, display_name};

/// Whether a port's name says what passes through it, as `a`, `x` and `value` do not.
fn is_telling(name: &str) -> bool {
    name.trim().chars().count() > 1 && !matches!(name, "value" | "out")
}

/// The name of the wire's `portal`, or of an input that it feeds. If none is telling, that of its source, or else the
/// reader's and its port's.
pub(super) fn port_stem(graph: &Graph, wire: &Wire, portal: Option<Name>, readers: &[&WiredInput]) -> String {
    let fed = portal.as_deref().into_iter().chain(readers.iter().map(|reader| reader.port.as_str()));
    let source_port = wire.port.as_deref();
    let source = graph.nodes.get(&wire.node);
    // A node with no wires, such as Time, is called after what it gives.
    let source = source.filter(|node| node.is_named_by(&wire.node) || node.inputs.wires().next().is_none());
    let source_name = source.map(|_| display_name(&wire.node)).filter(|name| !name.trim().is_empty());
    match (fed.chain(source_port).find(|name| is_telling(name)).or(source_name), readers.first()) {
        (Some(name), _) => name.to_owned(),
        (None, Some(reader)) => format!("{}_{}", display_name(&reader.node), reader.port),
        (None, None) => "value".to_owned(),
    }
}
