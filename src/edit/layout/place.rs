//! Gives nodes their positions.

use super::bounds::{Bounds, GAP};
use super::group::{Group, Link};
use super::{layered, overlap};
use crate::base::{Name, OrderedMap};
use crate::edit::metrics::{FRAME_MARGIN, NodeMetrics, NodeStyle};
use crate::edit::query::is_sink;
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
#[cfg_attr(not(feature = "internals"), allow(dead_code))]
pub fn tidy(source: Source) -> Positions {
    tidy_only(source, |_| true)
}

/// A fresh layout of some nodes, from the origin.
pub fn tidy_only(source: Source, is_included: impl Fn(&Name) -> bool) -> Positions {
    let plan = Plan::new(source, &Positions::default(), is_included);
    plan.arrange(source, layered::arrange)
}

/// A position for every node: the saved one if it has one.
pub fn complete(source: Source) -> Positions {
    let mut positions = source.graph.layout.clone();
    place_missing(source, &mut positions);
    positions
}

/// Like [`complete`], but nodes and frames that overlap are pushed apart.
pub fn remove_overlaps(source: Source) -> Positions {
    Plan::new(source, &complete(source), |_| true).arrange(source, overlap::separate)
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
    nodes: Group,
}

impl<'a> Plan<'a> {
    fn new(source: Source<'a>, positions: &Positions, is_included: impl Fn(&Name) -> bool) -> Self {
        let mut included: Vec<_> = source.graph.nodes.iter().filter(|(id, _)| is_included(id)).collect();
        included.sort_unstable_by_key(|(id, node)| (!is_sink(node), *id));
        let index: OrderedMap<_, _> = included.iter().map(|(id, _)| (*id, ())).collect();
        // A node that was put into a wire leaves the wire's ends as they stood.
        let included_source = |id: &Name| {
            let first_source = |id: &&Name| Some(&source.graph.nodes.get(*id)?.inputs.wires().next()?.1.node);
            std::iter::successors(Some(id), first_source).take(1 + MOST_SKIPPED).find_map(|id| index.get_index_of(id))
        };
        let mut nodes = Group::default();
        for (to, (id, node)) in included.into_iter().enumerate() {
            let metrics = NodeMetrics::of(source, node);
            nodes
                .blocks
                .push(Bounds { min: positions.get(id).copied().unwrap_or_default().into(), size: metrics.size });
            nodes.is_note.push(metrics.style == NodeStyle::Note);
            nodes.links.extend(node.inputs.wires().filter_map(|(port, wire)| {
                // Only enough to keep the sources in the order of their ports.
                let drop = metrics.signature.input(port).unwrap_or(0) as f32 / 64.0;
                Some(Link { from: included_source(&wire.node)?, to, drop, slack: 0.0 })
            }));
        }
        Plan { index, nodes }
    }

    /// Arranges each frame's nodes, then the frames and the loose nodes.
    fn arrange(self, source: Source, arrange: fn(&mut Group)) -> Positions {
        let Plan { index, nodes } = self;
        let mut frame_of = vec![None; index.len()];
        for (frame, members) in source.graph.frames.values().enumerate() {
            for node in members.nodes.iter().filter_map(|id| index.get_index_of(id)) {
                frame_of[node] = Some(frame);
            }
        }
        // A loose node is a group of one.
        let mut groups: Vec<Group> = Vec::new();
        let mut group_of_frame = vec![None; source.graph.frames.len()];
        let mut places = Vec::with_capacity(index.len());
        for (node, frame) in frame_of.into_iter().enumerate() {
            let group = frame.map_or(groups.len(), |frame| *group_of_frame[frame].get_or_insert(groups.len()));
            if group == groups.len() {
                groups.push(Group { is_frame: frame.is_some(), ..Group::default() });
            }
            places.push(Place { group, block: groups[group].blocks.len() });
            groups[group].blocks.push(nodes.blocks[node]);
            groups[group].is_note.push(nodes.is_note[node]);
        }
        let (inner, outer): (Vec<Link>, _) =
            nodes.links.iter().partition(|link| places[link.from].group == places[link.to].group);
        for link in inner {
            let within = Link { from: places[link.from].block, to: places[link.to].block, ..link };
            groups[places[link.to].group].links.push(within);
        }

        let mut top = Group::default();
        for group in &mut groups {
            if group.is_frame {
                arrange(group);
            }
            let bounds = group.blocks.iter().copied().fold(group.blocks[0], Bounds::union);
            let bounds = if group.is_frame { bounds.framed() } else { bounds };
            for block in &mut group.blocks {
                block.min -= bounds.min;
            }
            top.blocks.push(bounds);
            top.is_note.push(!group.is_frame && group.is_note[0]);
        }
        let offset = |node: usize| groups[places[node].group].blocks[places[node].block].min;
        for Link { from, to, drop, .. } in outer {
            let from_group = places[from].group;
            let to_group = places[to].group;
            // Two frames that share an early value can stand one above the other.
            let after_source = top.blocks[from_group].size.x - offset(from).x - nodes.blocks[from].size.x;
            let are_frames = groups[from_group].is_frame && groups[to_group].is_frame;
            let slack = if are_frames { after_source + offset(to).x - 2.0 * FRAME_MARGIN } else { 0.0 };
            top.links.push(Link { from: from_group, to: to_group, drop: drop + offset(to).y - offset(from).y, slack });
        }
        arrange(&mut top);
        let corner = |node: usize| (top.blocks[places[node].group].min + offset(node)).round();
        index.keys().enumerate().map(|(node, &id)| (id.clone(), corner(node).into())).collect()
    }
}

/// A node's group, and its index there.
struct Place {
    group: usize,
    block: usize,
}
