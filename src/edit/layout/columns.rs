//! Puts blocks in columns, which are counted from the right, and leaves room between those for wires to bend in.

use super::bounds::GAP;
use super::diagram::{Diagram, Link};

/// Enough for the edges of two frames, and for a bend.
const LEAST_GAP: f32 = GAP.x + 8.0;
const MOST_GAP: f32 = 240.0;
/// A gap widens by this for each wire that bends in it beyond a few, and for each unit that one rises or falls.
const GAP_PER_WIRE: f32 = 5.0;
const FEW_WIRES: usize = 6;
const GAP_PER_RISE: f32 = 0.08;
const SMALL_RISE: f32 = 400.0;

/// Each block's column: as near to its readers as it can stand. Drops the links that close a cycle from `readers`.
pub fn assign(diagram: &Diagram, wired: &[usize], readers: &mut [Vec<Link>]) -> Vec<usize> {
    let mut columns = vec![0; readers.len()];
    for block in readers_first(wired, readers) {
        columns[block] = readers[block].iter().map(|link| columns[link.to] + 1).max().unwrap_or(0);
    }
    // What feeds nothing stands right after its sources.
    let mut nearest_source = vec![None; readers.len()];
    for link in readers.iter().flatten() {
        let column = columns[link.from];
        nearest_source[link.to] = Some(nearest_source[link.to].map_or(column, |other: usize| other.min(column)));
    }
    for &block in wired.iter().filter(|&&block| readers[block].is_empty()) {
        columns[block] = nearest_source[block].map_or(0, |column| column - 1);
    }
    for members in &diagram.frames {
        let is_wired = |block: usize| !readers[block].is_empty() || nearest_source[block].is_some();
        let (wired, loose): (Vec<usize>, Vec<usize>) = members.iter().partition(|&&block| is_wired(block));
        let width = loose.len().isqrt().max(1);
        let leftmost = wired.iter().map(|&block| columns[block]).max().unwrap_or(width - 1);
        for (index, block) in loose.into_iter().enumerate() {
            columns[block] = if diagram.is_note[block] { leftmost } else { leftmost.saturating_sub(index % width) };
        }
    }
    columns
}

/// Orders blocks so that each follows its readers, and drops the links that close a cycle.
fn readers_first(wired: &[usize], readers: &mut [Vec<Link>]) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        Open,
        Done,
    }
    let mut visits = vec![Visit::New; readers.len()];
    let mut order = Vec::with_capacity(wired.len());
    // The output is first, so a walk that starts from the last keeps it on the right of any cycle.
    for &start in wired.iter().rev() {
        if visits[start] != Visit::New {
            continue;
        }
        // A block, and the next of its readers to visit.
        let mut stack = vec![(start, 0)];
        while let Some((block, next)) = stack.pop() {
            visits[block] = Visit::Open;
            match readers[block].get(next).map(|link| (link.to, visits[link.to])) {
                Some((reader, Visit::New)) => stack.extend([(block, next + 1), (reader, 0)]),
                Some((_, Visit::Done)) => stack.push((block, next + 1)),
                Some((_, Visit::Open)) => {
                    readers[block].swap_remove(next);
                    stack.push((block, next));
                }
                None => {
                    visits[block] = Visit::Done;
                    order.push(block);
                }
            }
        }
    }
    order
}

/// Gives blocks their left edges, once they have their tops.
pub fn spread(diagram: &mut Diagram, placed: &[usize], columns: &[usize]) {
    #[derive(Clone, Default)]
    struct Column {
        width: f32,
        /// Of the wires that end in it.
        wires: usize,
        most_rise: f32,
    }
    let Diagram { blocks, links, .. } = diagram;
    let mut all = vec![Column::default(); columns.iter().max().map_or(0, |last| last + 1)];
    for &block in placed {
        all[columns[block]].width = all[columns[block]].width.max(blocks[block].size.x);
    }
    for link in links.iter() {
        let column = &mut all[columns[link.to]];
        let rise = blocks[link.to].min.y + link.input_y - blocks[link.from].min.y - link.output_y;
        column.wires += 1;
        column.most_rise = column.most_rise.max(rise.abs());
    }
    // Doubles, since a chain of 100,000 nodes outruns a float's whole numbers.
    let mut right = 0.0_f64;
    let mut lefts = Vec::with_capacity(all.len());
    for Column { width, wires, most_rise } in all {
        let extra =
            wires.saturating_sub(FEW_WIRES) as f32 * GAP_PER_WIRE + (most_rise - SMALL_RISE).max(0.0) * GAP_PER_RISE;
        lefts.push(right - f64::from(width));
        right -= f64::from(width + (LEAST_GAP + extra).min(MOST_GAP).round());
    }
    for &block in placed {
        blocks[block].min.x = lefts[columns[block]] as f32;
    }
}
