//! A graph whose names have all become indices.

use crate::base::{Location, Name, Place, Problem, Value, closest};
use crate::document::{Graph, Node, Wire};
use crate::library::{Port, Primitive, Signature};
use smallvec::SmallVec;
use std::ops::Range;
use std::sync::Arc;

/// What feeds an input. Whatever was broken has become `Default`.
#[derive(Clone, Copy)]
pub enum Feed<'a> {
    Default,
    Wire { node: u32, output: u32 },
    Param(u32),
    Value(&'a Value),
}

pub struct CheckedNode {
    /// `None` for a node that cannot run, and gives 0.
    pub signature: Option<Arc<Signature>>,
    /// Its part of [`Checked::feeds`].
    pub inputs: Range<u32>,
    /// Where its outputs start, counting all nodes' outputs in order.
    pub first_output: u32,
    /// For a subgraph, its index among the checked graphs.
    pub subgraph: u32,
}

/// A graph with no cycles and no dangling references, which later passes can trust.
pub struct Checked<'a> {
    pub graph: &'a Graph,
    pub file: &'a Location,
    pub nodes: Vec<CheckedNode>,
    pub feeds: Vec<Feed<'a>>,
    pub output_count: u32,
    pub output: Option<u32>,
    pub result: Option<u32>,
    /// Each parameter's value as a shader is given it, or a harmless one if it has a fault.
    pub params: Vec<Value>,
    /// For each node, the `repeat` nodes whose iterations change it. Empty if the graph has no loops.
    pub zones: Vec<SmallVec<[u32; 2]>>,
    /// Its nodes, and those of its subgraphs for each use.
    pub expanded_size: usize,
    /// How deep its subgraphs go.
    pub nesting: usize,
    pub first_error: Option<Problem>,
}

impl<'a> Checked<'a> {
    #[inline]
    pub fn id(&self, node: u32) -> &'a Name {
        self.graph.nodes.get_index(node as usize).expect("a checked index").0
    }

    pub fn node(&self, node: u32) -> &'a Node {
        &self.graph.nodes[node as usize]
    }

    #[inline]
    pub fn signature(&self, node: u32) -> Option<&Signature> {
        self.nodes[node as usize].signature.as_deref()
    }

    pub fn primitive(&self, node: u32) -> Option<Primitive> {
        self.signature(node)?.primitive()
    }

    /// The feed of each of the node's inputs.
    #[inline]
    pub fn feeds(&self, node: u32) -> &[Feed<'a>] {
        let inputs = &self.nodes[node as usize].inputs;
        &self.feeds[inputs.start as usize..inputs.end as usize]
    }

    /// Makes a node one that cannot run.
    pub fn disable(&mut self, node: u32) {
        let node = &mut self.nodes[node as usize];
        node.signature = None;
        node.inputs.end = node.inputs.start;
    }

    /// Each wired input of a node, and the node that feeds it.
    pub fn wires(&self, node: u32) -> impl Iterator<Item = (usize, u32)> {
        let wired =
            |(port, feed): (usize, &Feed)| if let Feed::Wire { node, .. } = feed { Some((port, *node)) } else { None };
        self.feeds(node).iter().enumerate().filter_map(wired)
    }

    /// The nodes that feed a node.
    pub fn sources(&self, node: u32) -> impl Iterator<Item = u32> {
        self.wires(node).map(|(_, source)| source)
    }

    /// The `repeat` node that a `repeat_end` closes.
    pub fn zone_start(&self, end: u32) -> Option<u32> {
        let Feed::Wire { node, .. } = self.feeds(end)[0] else { return None };
        (self.primitive(node) == Some(Primitive::Repeat)).then_some(node)
    }

    /// A node, or one of its inputs, in the graph's file.
    pub fn place(&self, node: u32, port: Option<usize>) -> Place {
        let mut path = vec!["nodes".into(), self.id(node).clone()];
        if let Some(port) = port {
            let name = self.signature(node).map(|signature| signature.inputs[port].name.clone());
            path.extend(["inputs".into(), name.unwrap_or_default()]);
        }
        Place::Path(path)
    }

    pub fn at_node(&self, problem: Problem, node: u32) -> Problem {
        Problem { place: self.place(node, None), ..problem.in_file(self.file) }
    }

    pub fn at_port(&self, problem: Problem, node: u32, port: usize) -> Problem {
        Problem { place: self.place(node, Some(port)), ..problem.in_file(self.file) }
    }

    /// The node and output that a wire names. `Ok(None)` if the node has a problem of its own.
    #[inline]
    pub fn resolve(&self, wire: &Wire, suggests: bool) -> Result<Option<(u32, u32)>, Problem> {
        let Some(node) = self.graph.nodes.get_index_of(wire.node.as_str()) else {
            return Err(self.no_such_node(&wire.node, suggests));
        };
        let Some(signature) = self.signature(node as u32) else { return Ok(None) };
        let output = match &wire.port {
            _ if signature.outputs.is_empty() => return Err(Problem::error(format!("`{}` has no outputs", wire.node))),
            // A placeholder that lists no outputs answers to any name.
            Some(port)
                if signature.primitive() != Some(Primitive::Unsupported) || signature.stand_ins().count() > 0 =>
            {
                signature.output(port).ok_or_else(|| no_such_port(&wire.node, "output", port, &signature.outputs))?
            }
            _ => 0,
        };
        Ok(Some((node as u32, output as u32)))
    }

    #[cold]
    fn no_such_node(&self, id: &str, suggests: bool) -> Problem {
        let problem = Problem::error(format!("there is no node `{id}`"));
        if self.graph.params.contains_key(id) {
            return problem.with_help(format!("a parameter is read with `Param(\"{id}\")`"));
        }
        problem.suggest(suggests.then(|| closest(id, self.graph.nodes.keys().map(Name::as_str))).flatten())
    }
}

#[cold]
pub fn no_such_port(owner: &str, side: &str, port: &str, ports: &[Port]) -> Problem {
    let names = ports.iter().map(|port| port.name.as_str());
    Problem::error(format!("`{owner}` has no {side} `{port}`")).offer(port, names)
}
