//! Asks the compiler what some wires carry.

use super::query::{WiredInput, output_index};
use crate::base::Value;
use crate::compile::{Op, Options, compile};
use crate::document::{Input, Node};
use crate::library::Type;
use crate::project::Source;

/// The type of each wire as its reader gets it.
///
/// A port's inferred type is not enough: a float that a loop widens is a float to a thumbnail, and a vector in the loop.
/// So a copy of the graph gets an Add in each wire, whose instructions tell the width in each place.
pub(super) fn wire_types(source: Source, wires: &[WiredInput]) -> Vec<Type> {
    let program = compile(source, &Options::default());
    let inferred = |input: &WiredInput| {
        let (index, _, node) = source.graph.nodes.get_full(&input.wire.node)?;
        let output = output_index(&*source.signature(node).ok()?, &input.wire)?;
        Some(program.output_type(index, output))
    };
    let mut types: Vec<Type> = wires.iter().map(|input| inferred(input).unwrap_or(Type::Any)).collect();

    let mut graph = source.graph.clone();
    let first_marker = graph.nodes.len();
    for (index, input) in wires.iter().enumerate() {
        // No two markers add the same number, and no user adds one this small, so none merges with another node.
        let unique = Value::Float(f32::from_bits(index as u32 + 1));
        let marker = graph.fresh_id("marker");
        graph
            .nodes
            .insert(marker.clone(), Node::new("add").with("a", Input::Wire(input.wire.clone())).with("b", unique));
        if types[index].is_number() {
            graph.nodes[&input.node].inputs.set(&input.port, Input::wire(&marker));
        }
    }
    let marked = compile(Source { graph: &graph, ..source }, &Options::default());
    // A loop's body is built again after it widens, so among equally deep instructions the last is right.
    let mut depths = vec![0; wires.len()];
    for instruction in marked.instructions.iter().filter(|instruction| matches!(instruction.op, Op::Call { .. })) {
        if let Some(index) = (instruction.origin as usize).checked_sub(first_marker)
            && types[index].is_number()
            && instruction.loops.len() >= depths[index]
        {
            types[index] = instruction.ty;
            depths[index] = instruction.loops.len();
        }
    }
    types
}
