//! In Unity a normal does not follow the vertices' offset, and tangents do not follow a normal map's UVs.

use crate::base::Name;
use crate::document::{Graph, Input, Node};
use crate::library::Library;

/// Wires the mesh's own normal and UVs to the inputs that would follow those if they were left unwired.
pub fn keep_mesh_axes(graph: &mut Graph) {
    // A subgraph can be used by a graph with an offset.
    let may_move = graph
        .nodes
        .values()
        .any(|node| node.op == "result" || node.op == "output" && node.inputs.get("offset").is_some());
    for index in 0..graph.nodes.len() {
        let Some(signature) = Library::builtin().signature(&graph.nodes[index].op) else { continue };
        for port in &signature.inputs {
            let Some(unwired) = &port.unwired else { continue };
            let follows = match unwired.op.as_str() {
                "normal" => may_move && (signature.op != "output" || graph.settings.material.lit),
                "uv" => signature.op == "tangent_to_world",
                _ => false,
            };
            if follows && graph.nodes[index].inputs.get(&port.name).is_none() {
                let source = Input::wire(&node_with_op(graph, &unwired.op));
                graph.nodes[index] = std::mem::take(&mut graph.nodes[index]).with(&port.name, source);
            }
        }
    }
}

/// Adds one if the graph has none.
fn node_with_op(graph: &mut Graph, op: &Name) -> Name {
    if let Some((id, _)) = graph.nodes.iter().find(|(_, node)| node.op == *op) {
        return id.clone();
    }
    let mut id = format!("mesh_{op}");
    while graph.nodes.contains_key(id.as_str()) {
        id.push('_');
    }
    graph.nodes.insert(id.as_str().into(), Node::new(op.clone()));
    id.into()
}
