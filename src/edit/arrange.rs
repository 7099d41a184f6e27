//! Moves nodes and lines them up.

use super::layout::{Block, REACH};
use super::metrics::Shape;
use super::{Editing, downstream, upstream};
use crate::base::Name;
use crate::document::{Document, Edit};
use glam::Vec2;

/// The least room that lining up leaves between two nodes.
const GAP: f32 = 20.0;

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
pub fn align(document: &mut Document, mut nodes: Vec<(Name, Block)>, alignment: Alignment) {
    use Alignment::*;
    let Some(bounds) = nodes.iter().map(|(_, block)| *block).reduce(Block::union) else { return };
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
    /// Pushes what feeds a node to the left, and what it feeds to the right, until the node fits between them.
    pub fn make_room(&mut self, id: &Name) {
        let graph = self.graph();
        let block = |id: &Name| {
            Some(Block {
                min: (*graph.layout.get(id)?).into(),
                size: Shape::of(self.source(), graph.nodes.get(id)?).size,
            })
        };
        let Some(middle) = block(id) else { return };
        let mut moves = Vec::new();
        for (side, way) in [(upstream(graph, [id.clone()]), -1.0), (downstream(graph, [id.clone()]), 1.0)] {
            let blocks: Vec<_> =
                side.iter().filter(|other| *other != id).filter_map(|id| Some((id, block(id)?))).collect();
            let gap =
                |other: Block| if way < 0.0 { middle.min.x - other.max().x } else { other.min.x - middle.max().x };
            let push = blocks.iter().map(|(_, other)| 2.0 * GAP - gap(*other)).fold(0.0, f32::max);
            moves.extend(blocks.into_iter().map(|(id, other)| (id.clone(), other.min + Vec2::X * way * push)));
        }
        place(self.document, moves);
    }
}
