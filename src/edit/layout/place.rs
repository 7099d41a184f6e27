//! Gives nodes their positions.

use super::bounds::{Bounds, GAP};
use super::diagram::{Diagram, Link};
use super::zones::zone_members;
use super::{layered, overlap};
use crate::base::{Name, OrderedMap};
use crate::document::Wire;
use crate::edit::metrics::{NodeMetrics, NodeStyle};
use crate::edit::query::{is_sink, output_index};
use crate::project::Source;
use glam::{Vec2, vec2};

/// How far from the origin a node can stand.
pub const REACH: f32 = 1e8;
/// More new nodes than this are laid out as a graph of their own, not one by one.
const FEW: usize = 32;
/// With more added nodes than this, keeping the others clear of each would take too long.
const MANY: usize = 500;
/// How many nodes that are left out of a layout a wire is followed through.
const MOST_SKIPPED: usize = 8;

/// Top-left corners by node id.
pub type Positions = OrderedMap<Name, [f32; 2]>;

/// A fresh layout of the whole graph.
#[cfg(feature = "internals")]
pub fn tidy(source: Source) -> Positions {
    tidy_only(source, |_| true)
}

/// A fresh layout of some nodes, from the origin.
pub fn tidy_only(source: Source, is_included: impl Fn(&Name) -> bool) -> Positions {
    Plan::new(source, &Positions::default(), is_included).arrange(layered::arrange)
}

/// A position for every node: the saved one if it has one.
pub fn complete(source: Source) -> Positions {
    let mut positions = source.graph.layout.clone();
    place_missing(source, &mut positions);
    positions
}

/// Like [`complete`], but nodes and frames that overlap are pushed apart.
pub fn remove_overlaps(source: Source) -> Positions {
    Plan::new(source, &complete(source), |_| true).arrange(overlap::separate)
}

/// Adds the nodes that `positions` lacks, and moves no other.
pub fn place_missing(source: Source, positions: &mut Positions) {
    let graph = source.graph;
    positions.retain(|id, _| graph.nodes.contains_key(id));
    for coordinate in positions.values_mut().flatten() {
        *coordinate = coordinate.clamp(-REACH, REACH);
    }
    let missing = graph.nodes.len() - positions.len();
    if missing == 0 {
        return;
    }
    let fresh = tidy_only(source, |id| !positions.contains_key(id));
    let block = |id: &Name, corner: [f32; 2]| Bounds {
        min: corner.into(),
        size: NodeMetrics::of(source, &graph.nodes[id]).size,
    };
    let mut taken: Vec<_> = positions.iter().map(|(id, &corner)| block(id, corner)).collect();
    let Some(bounds) = taken.iter().copied().reduce(Bounds::union) else { return positions.extend(fresh) };
    let is_sink_placed = positions.keys().any(|id| is_sink(&graph.nodes[id]));
    if !is_sink_placed && taken.len() <= MANY && positions.keys().all(graph.file_order.is_added_node()) {
        let fresh = fresh.into_iter().map(|(id, corner)| (id.clone(), block(&id, corner)));
        return place_around_added(positions, taken, fresh);
    }
    let below = vec2(bounds.min.x, bounds.max().y + 3.0 * GAP.y);
    if missing > FEW {
        return positions.extend(fresh.into_iter().map(|(id, corner)| (id, (below + Vec2::from(corner)).into())));
    }
    // From right to left, so that each finds its reader in place.
    for (id, corner) in fresh.sorted_by(|_, a, _, b| b[0].total_cmp(&a[0])) {
        let mut new = block(&id, corner);
        let placed = |other: &Name| positions.get(other).map(|&corner| block(other, corner));
        let mut readers = graph.nodes.iter().filter(|(_, node)| node.inputs.wires().any(|(_, wire)| wire.node == id));
        let before = readers.find_map(|(reader, _)| placed(reader)).map(|to| to.min - vec2(new.size.x + GAP.x, 0.0));
        let after = graph.nodes[&id].inputs.wires().find_map(|(_, wire)| placed(&wire.node));
        new.min = before.or(after.map(|from| vec2(from.max().x + GAP.x, from.min.y))).unwrap_or(below + new.min);
        new = new.slid_clear(&taken, 1, true);
        taken.push(new);
        positions.insert(id, new.min.into());
    }
}

/// For a graph with no layout that has had nodes added: the others stand as they did, unless a new one covers them.
fn place_around_added(positions: &mut Positions, added: Vec<Bounds>, fresh: impl Iterator<Item = (Name, Bounds)>) {
    let (covered, clear): (Vec<_>, Vec<_>) = fresh.partition(|(_, new)| added.iter().any(|other| other.overlaps(*new)));
    let mut taken = added;
    for (id, new) in clear {
        taken.push(new);
        positions.insert(id, new.min.into());
    }
    for (id, new) in covered {
        let new = new.slid_clear(&taken, 1, true);
        taken.push(new);
        positions.insert(id, new.min.into());
    }
}

/// Nodes as blocks, sorted by id so that the order of a file's entries changes nothing.
struct Plan<'a> {
    index: OrderedMap<&'a Name, ()>,
    diagram: Diagram,
}

impl<'a> Plan<'a> {
    fn new(source: Source<'a>, positions: &Positions, is_included: impl Fn(&Name) -> bool) -> Self {
        let graph = source.graph;
        let mut included: Vec<_> = graph.nodes.iter().filter(|(id, _)| is_included(id)).collect();
        included.sort_unstable_by_key(|(id, node)| (!is_sink(node), *id));
        let index: OrderedMap<_, _> = included.iter().map(|(id, _)| (*id, ())).collect();
        let metrics: Vec<_> = included.iter().map(|(_, node)| NodeMetrics::of(source, node)).collect();
        // A node that was put into a wire leaves the wire's ends as they stood.
        let included_source = |wire: &'a Wire| {
            let first_source = |wire: &&'a Wire| Some(graph.nodes.get(&wire.node)?.inputs.wires().next()?.1);
            let mut upstream = std::iter::successors(Some(wire), first_source).take(1 + MOST_SKIPPED);
            upstream.find_map(|wire| Some((index.get_index_of(&wire.node)?, wire)))
        };
        let mut diagram = Diagram::default();
        let mut loops = Vec::new();
        let mut wires = Vec::new();
        for (to, (id, node)) in included.into_iter().enumerate() {
            let own = &metrics[to];
            diagram.blocks.push(Bounds { min: positions.get(id).copied().unwrap_or_default().into(), size: own.size });
            diagram.is_note.push(own.style == NodeStyle::Note);
            loops.extend(node.zone_start().and_then(|start| index.get_index_of(start)).map(|start| (start, to)));
            for (port, wire) in node.inputs.wires() {
                let Some((from, wire)) = included_source(wire) else { continue };
                if node.op != "output" {
                    wires.push((from, to));
                }
                if !node.inputs.is_portal(port) {
                    let output_y =
                        metrics[from].output_port(output_index(&metrics[from].signature, wire).unwrap_or(0)).y;
                    let input_y = own.input_port(own.row_of(port).unwrap_or(0)).y;
                    diagram.links.push(Link { from, to, output_y, input_y });
                }
            }
        }
        loops.retain(|(start, end)| start != end);
        diagram.zones = zone_members(index.len(), &loops, wires.into_iter());
        let mut is_framed = vec![false; index.len()];
        for frame in graph.frames.values() {
            let members = frame.nodes.iter().filter_map(|id| index.get_index_of(id));
            diagram.frames.push(members.filter(|&node| !std::mem::replace(&mut is_framed[node], true)).collect());
        }
        Plan { index, diagram }
    }

    fn arrange(mut self, arrange: fn(&mut Diagram)) -> Positions {
        arrange(&mut self.diagram);
        self.index.keys().zip(self.diagram.blocks).map(|(&id, block)| (id.clone(), block.min.round().into())).collect()
    }
}
