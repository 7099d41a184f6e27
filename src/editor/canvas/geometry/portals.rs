//! Where a graph's portals start and end.

use super::graph::CanvasGeometry;
use super::hit::Hit;
use super::parts::PortalGeometry;
use crate::document::Graph;
use crate::edit::metrics::NodeStyle;
use crate::edit::{self, Ids};

impl CanvasGeometry {
    /// Needs the wires.
    pub(super) fn read_portals(&mut self, graph: &Graph) {
        self.portals.clear();
        for (index, node) in graph.nodes.values().enumerate() {
            for output in node.portals.keys() {
                if let Some(output) = self.nodes[index].metrics.signature.output(output) {
                    self.portal_from(graph, index, output);
                }
            }
        }
        for index in 0..self.wires.len() {
            let wire = self.wires[index];
            if wire.is_portal {
                let portal = self.portal_from(graph, wire.from, wire.output);
                self.portals[portal].wires.push(index);
                self.nodes[wire.to].inputs[wire.row].portal = Some(portal as u32);
            }
        }
    }

    /// The index of the portal that starts at an output, which is made if there is none.
    fn portal_from(&mut self, graph: &Graph, node: usize, output: usize) -> usize {
        let (id, shown) = self.nodes.get_index_mut(node).expect("the index is the geometry's own");
        let portal = shown.outputs[output].portal.get_or_insert_with(|| {
            let name = edit::portal_name(id, &graph.nodes[node], &shown.metrics.signature, output);
            self.portals.push(PortalGeometry { name, node, output, wires: Vec::new() });
            self.portals.len() as u32 - 1
        });
        *portal as usize
    }

    pub fn portal_into(&self, node: usize, row: usize) -> Option<&PortalGeometry> {
        Some(&self.portals[self.nodes[node].inputs.get(row)?.portal? as usize])
    }

    pub fn portal_out_of(&self, node: usize, output: usize) -> Option<&PortalGeometry> {
        Some(&self.portals[self.nodes[node].outputs.get(output)?.portal? as usize])
    }

    /// The node and row, if this is where a portal ends.
    pub fn portal_end_at(&self, hit: Hit) -> Option<(usize, usize)> {
        let (node, row) = match hit {
            Hit::Input(node, row) | Hit::Row(node, row) => (node, row),
            Hit::Node(node) if self.nodes[node].metrics.style == NodeStyle::Reroute => (node, 0),
            _ => return None,
        };
        self.portal_into(node, row).map(|_| (node, row))
    }

    /// The nodes that read a portal.
    pub fn portal_readers(&self, portal: &PortalGeometry) -> Ids {
        portal.wires.iter().map(|&wire| self.id(self.wires[wire].to).clone()).collect()
    }

    /// The sources of the portals that a node reads, or else the readers of those that start at it.
    pub fn other_portal_ends(&self, node: usize) -> Ids {
        let shown = &self.nodes[node];
        let read = (0..shown.inputs.len()).filter_map(|row| self.portal_into(node, row));
        let sources: Ids = read.map(|portal| self.id(portal.node).clone()).collect();
        if !sources.is_empty() {
            return sources;
        }
        let given = (0..shown.outputs.len()).filter_map(|output| self.portal_out_of(node, output));
        given.flat_map(|portal| self.portal_readers(portal)).collect()
    }
}
