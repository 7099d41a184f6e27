//! Lays a diagram out afresh: notes on top, then what is wired or framed in columns, then the rest.

use super::bounds::{Bounds, GAP};
use super::diagram::Diagram;
use super::{columns, stacking};
use glam::vec2;

/// Rows of notes and unwired blocks may be this wide even under a narrower graph.
const LEAST_ROW: f32 = 720.0;

pub fn arrange(diagram: &mut Diagram) {
    let count = diagram.blocks.len();
    let mut readers = vec![Vec::new(); count];
    let mut is_in_column = vec![false; count];
    for link in &diagram.links {
        readers[link.from].push(*link);
        is_in_column[link.from] = true;
        is_in_column[link.to] = true;
    }
    let wired: Vec<_> = (0..count).filter(|&block| is_in_column[block]).collect();
    for &member in diagram.frames.iter().chain(&diagram.zones).flatten() {
        is_in_column[member] = true;
    }
    let (placed, loose): (Vec<_>, Vec<_>) = (0..count).partition(|&block| is_in_column[block]);
    let (notes, loose): (Vec<_>, Vec<_>) = loose.into_iter().partition(|&block| diagram.is_note[block]);
    let columns = columns::assign(diagram, &wired, &mut readers);
    stacking::stack(diagram, &placed, &readers, &columns);
    columns::spread(diagram, &placed, &columns);

    let Diagram { blocks, frames, .. } = diagram;
    let around = |members: &[usize]| members.iter().map(|&block| blocks[block]).reduce(Bounds::union);
    let frames = frames.iter().filter_map(|members| around(members)).map(Bounds::framed);
    let bounds = frames.chain(around(&placed)).reduce(Bounds::union);
    let area: f32 = loose.iter().map(|&block| (blocks[block].size + GAP).element_product()).sum();
    let width = bounds.map_or(0.0, |bounds| bounds.size.x).max(LEAST_ROW).max(1.3 * area.sqrt());
    let mut top = fill_rows(blocks, &notes, 0.0, width);
    if let Some(bounds) = bounds {
        for &block in &placed {
            blocks[block].min += vec2(0.0, top) - bounds.min;
        }
        top += bounds.size.y + GAP.y;
    }
    fill_rows(blocks, &loose, top, width);
}

/// Gives the top of the free room below the rows.
fn fill_rows(blocks: &mut [Bounds], members: &[usize], top: f32, width: f32) -> f32 {
    let mut cursor = vec2(0.0, top);
    let mut bottom = top;
    for &member in members {
        let block = &mut blocks[member];
        if cursor.x > 0.0 && cursor.x + block.size.x > width {
            cursor = vec2(0.0, bottom);
        }
        block.min = cursor;
        cursor.x += block.size.x + GAP.x;
        bottom = bottom.max(block.max().y + GAP.y);
    }
    bottom
}
