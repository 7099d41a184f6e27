//! Moves nodes and lines them up.

use super::editing::{Editing, Ids};
use super::layout::{Bounds, REACH};
use super::metrics::NodeMetrics;
use super::query::{downstream, is_sink, upstream};
use crate::base::Name;
use crate::document::{Document, Edit};
use glam::Vec2;

/// The least room that lining up leaves between two nodes.
const GAP: f32 = 20.0;
/// With this many nodes in the box around some new ones, they are taken to collide.
const MOST_COMPARED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
    Top,
    Bottom,
    /// Equal gaps from left to right.
    SpreadAcross,
    /// Equal gaps from top to bottom.
    SpreadDown,
}

/// Saves positions, as whole numbers.
pub fn place(document: &mut Document, positions: impl IntoIterator<Item = (Name, Vec2)>) {
    for (id, position) in positions {
        // Adding zero turns -0 into 0.
        let position = position.max(Vec2::splat(-REACH)).min(Vec2::splat(REACH)).round() + Vec2::ZERO;
        document.apply(Edit::Position(id, Some(position.into())));
    }
}

/// Nodes that would then overlap move apart along the line.
pub fn align(document: &mut Document, mut nodes: Vec<(Name, Bounds)>, alignment: Alignment) {
    use Alignment::*;
    let Some(bounds) = nodes.iter().map(|(_, block)| *block).reduce(Bounds::union) else { return };
    let along = usize::from(matches!(alignment, Left | Right | SpreadDown));
    let across = 1 - along;
    nodes.sort_by(|(a_id, a), (b_id, b)| a.min[along].total_cmp(&b.min[along]).then_with(|| a_id.cmp(b_id)));
    let filled: f32 = nodes.iter().map(|(_, block)| block.size[along]).sum();
    let even_gap = GAP.max((bounds.size[along] - filled) / (nodes.len().max(2) - 1) as f32);
    let mut free_from = bounds.min[along];
    for (_, block) in &mut nodes {
        let is_spread = matches!(alignment, SpreadAcross | SpreadDown);
        block.min[across] = match alignment {
            Left | Top => bounds.min[across],
            Right | Bottom => bounds.max()[across] - block.size[across],
            SpreadAcross | SpreadDown => block.min[across],
        };
        block.min[along] = if is_spread { free_from } else { block.min[along].max(free_from) };
        free_from = block.max()[along] + if is_spread { even_gap } else { GAP };
    }
    place(document, nodes.into_iter().map(|(id, block)| (id, block.min)));
}

impl Editing<'_> {
    /// Moves new nodes, together, off the `others`. An output in their way moves on to the right, as the graph grows.
    pub fn make_way(&mut self, new: &Ids, mut others: Vec<(Name, Bounds)>) {
        let blocks: Vec<_> = new.iter().filter_map(|id| Some((id.clone(), self.saved_bounds(id)?))).collect();
        let Some(bounds) = blocks.iter().map(|(_, block)| *block).reduce(Bounds::union) else { return };
        // Saving a position for an output that has none would save every other too.
        let graph = self.graph();
        let is_end = |id: &Name| graph.nodes.get(id).is_some_and(is_sink) && graph.layout.contains_key(id);
        let is_covered = |block: &Bounds| blocks.iter().any(|(_, new)| new.overlaps(*block));
        let end = others
            .iter()
            .position(|(id, block)| block.overlaps(bounds) && is_end(id) && is_covered(block))
            .map(|at| others.swap_remove(at));
        let mut taken: Vec<_> = others.into_iter().map(|(_, block)| block).collect();
        // A loop's two ends may well stand on either side of other nodes.
        let near: Vec<_> = taken.iter().filter(|other| other.overlaps(bounds)).take(MOST_COMPARED).collect();
        let is_clear = near.len() < MOST_COMPARED && !near.into_iter().any(is_covered);
        let step = if is_clear { Vec2::ZERO } else { bounds.way_out(&taken) };
        place(self.document, blocks.into_iter().map(|(id, block)| (id, block.min + step)));
        let bounds = Bounds { min: bounds.min + step, ..bounds };
        if let Some((id, mut block)) = end.filter(|(_, block)| block.overlaps(bounds)) {
            block.min.x = bounds.max().x + 2.0 * GAP;
            taken.push(bounds);
            place(self.document, [(id, block.min + block.way_out(&taken))]);
        }
    }

    /// Where a node with a saved position stands.
    fn saved_bounds(&self, id: &Name) -> Option<Bounds> {
        let graph = self.graph();
        Some(Bounds {
            min: (*graph.layout.get(id)?).into(),
            size: NodeMetrics::of(self.source(), graph.nodes.get(id)?).size,
        })
    }

    /// Pushes what feeds a node to the left, and what it feeds to the right, until the node fits between them.
    pub fn make_room(&mut self, id: &Name) {
        let graph = self.graph();
        let block = |id: &Name| self.saved_bounds(id);
        let Some(middle) = block(id) else { return };
        let mut moves = Vec::new();
        for (side, way) in [(upstream(graph, [id.clone()]), -1.0), (downstream(graph, [id.clone()]), 1.0)] {
            let blocks: Vec<_> =
                side.iter().filter(|other| *other != id).filter_map(|id| Some((id, block(id)?))).collect();
            let gap =
                |other: Bounds| if way < 0.0 { middle.min.x - other.max().x } else { other.min.x - middle.max().x };
            let push = blocks.iter().map(|(_, other)| 2.0 * GAP - gap(*other)).fold(0.0, f32::max);
            moves.extend(blocks.into_iter().map(|(id, other)| (id.clone(), other.min + Vec2::X * way * push)));
        }
        place(self.document, moves);
    }
}
