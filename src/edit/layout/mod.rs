//! Places nodes automatically: left to right, with no overlaps, and each frame's nodes together.

mod layered;
mod overlap;

use super::metrics::{FRAME_MARGIN, FRAME_TITLE, Look, Shape};
use super::query::is_sink;
use crate::base::{Name, OrderedMap};
use crate::project::Source;
use glam::{Vec2, vec2};

/// The room between nodes.
const GAP: Vec2 = vec2(48.0, 24.0);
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

/// A rectangle on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub min: Vec2,
    pub size: Vec2,
}

impl Block {
    pub fn max(self) -> Vec2 {
        self.min + self.size
    }

    pub fn union(self, other: Block) -> Block {
        let min = self.min.min(other.min);
        Block { min, size: self.max().max(other.max()) - min }
    }

    pub fn overlaps(self, other: Block) -> bool {
        self.min.cmplt(other.max()).all() && other.min.cmplt(self.max()).all()
    }

    /// This, moved along an axis, forward or back, until it overlaps none of the others.
    fn slid_clear(mut self, others: &[Block], axis: usize, is_forward: bool) -> Block {
        let across = 1 - axis;
        let is_in_line =
            |other: &&Block| other.min[across] < self.max()[across] && self.min[across] < other.max()[across];
        let mut in_line: Vec<_> = others.iter().filter(is_in_line).collect();
        let met_at = |block: &Block| if is_forward { block.min[axis] } else { -block.max()[axis] };
        in_line.sort_by(|a, b| met_at(a).total_cmp(&met_at(b)));
        for other in in_line {
            if other.overlaps(self) {
                self.min[axis] = if is_forward {
                    other.max()[axis] + GAP[axis]
                } else {
                    other.min[axis] - GAP[axis] - self.size[axis]
                };
            }
        }
        self
    }

    /// The shortest step down, up, right or left after which this overlaps none of the others.
    pub fn way_out(self, others: &[Block]) -> Vec2 {
        let step = |(axis, is_forward)| self.slid_clear(others, axis, is_forward).min - self.min;
        let steps = [(1, true), (1, false), (0, true), (0, false)].map(step);
        steps.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// The frame around this.
    pub fn framed(self) -> Block {
        let before = vec2(FRAME_MARGIN, FRAME_MARGIN / 2.0 + FRAME_TITLE);
        Block { min: self.min - before, size: self.size + before + FRAME_MARGIN }
    }
}

/// A wire between two blocks.
#[derive(Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    /// How far below the top of `to` the top of `from` would best be.
    drop: f32,
    /// How far `from` may reach past the left edge of `to`, with the wire still running left to right.
    slack: f32,
}

/// Blocks to arrange among themselves.
#[derive(Default)]
struct Group {
    blocks: Vec<Block>,
    is_note: Vec<bool>,
    links: Vec<Link>,
}

/// A fresh layout of the whole graph.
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
    let block =
        |id: &Name, corner: [f32; 2]| Block { min: corner.into(), size: Shape::of(source, &graph.nodes[id]).size };
    let mut taken: Vec<_> = positions.iter().map(|(id, &corner)| block(id, corner)).collect();
    let Some(bounds) = taken.iter().copied().reduce(Block::union) else { return positions.extend(fresh) };
    // Nodes that were added to a graph with no layout leave the others where they were.
    if positions.keys().all(graph.file_order.is_added_node()) && taken.len() <= MANY {
        let mut covered = Vec::new();
        let added = taken.clone();
        for (id, corner) in fresh {
            let new = block(&id, corner);
            if added.iter().any(|other| other.overlaps(new)) {
                covered.push((id, new));
            } else {
                taken.push(new);
                positions.insert(id, corner);
            }
        }
        for (id, new) in covered {
            let new = new.slid_clear(&taken, 1, true);
            taken.push(new);
            positions.insert(id, new.min.into());
        }
        return;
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
            let shape = Shape::of(source, node);
            nodes.blocks.push(Block { min: positions.get(id).copied().unwrap_or_default().into(), size: shape.size });
            nodes.is_note.push(shape.look == Look::Note);
            nodes.links.extend(node.inputs.wires().filter_map(|(port, wire)| {
                // Only enough to keep the sources in the order of their ports.
                let drop = shape.signature.input(port).unwrap_or(0) as f32 / 64.0;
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
            members.nodes.iter().filter_map(|id| index.get_index_of(id)).for_each(|node| frame_of[node] = Some(frame));
        }
        // Each node's group, and its place in that group. A loose node is a group of one.
        let mut groups: Vec<(Group, bool)> = Vec::new();
        let mut group_of_frame = vec![None; source.graph.frames.len()];
        let mut homes = Vec::with_capacity(index.len());
        for (node, frame) in frame_of.into_iter().enumerate() {
            let group = frame.map_or(groups.len(), |frame| *group_of_frame[frame].get_or_insert(groups.len()));
            if group == groups.len() {
                groups.push((Group::default(), frame.is_some()));
            }
            let members = &mut groups[group].0;
            homes.push((group, members.blocks.len()));
            members.blocks.push(nodes.blocks[node]);
            members.is_note.push(nodes.is_note[node]);
        }
        let (inner, outer): (Vec<Link>, _) =
            nodes.links.iter().partition(|link| homes[link.from].0 == homes[link.to].0);
        for link in inner {
            groups[homes[link.to].0].0.links.push(Link { from: homes[link.from].1, to: homes[link.to].1, ..link });
        }

        let mut top = Group::default();
        for (group, is_framed) in &mut groups {
            if *is_framed {
                arrange(group);
            }
            let bounds = group.blocks.iter().copied().fold(group.blocks[0], Block::union);
            let bounds = if *is_framed { bounds.framed() } else { bounds };
            group.blocks.iter_mut().for_each(|block| block.min -= bounds.min);
            top.blocks.push(bounds);
            top.is_note.push(!*is_framed && group.is_note[0]);
        }
        let offset = |node: usize| groups[homes[node].0].0.blocks[homes[node].1].min;
        for Link { from, to, drop, .. } in outer {
            let (from_group, to_group) = (homes[from].0, homes[to].0);
            // Two frames that share an early value can stand one above the other.
            let after_source = top.blocks[from_group].size.x - offset(from).x - nodes.blocks[from].size.x;
            let are_frames = groups[from_group].1 && groups[to_group].1;
            let slack = if are_frames { after_source + offset(to).x - 2.0 * FRAME_MARGIN } else { 0.0 };
            top.links.push(Link { from: from_group, to: to_group, drop: drop + offset(to).y - offset(from).y, slack });
        }
        arrange(&mut top);
        let corner = |node: usize| (top.blocks[homes[node].0].min + offset(node)).round();
        index.keys().enumerate().map(|(node, &id)| (id.clone(), corner(node).into())).collect()
    }
}
