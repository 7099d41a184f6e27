//! Lays blocks out from right to left, each as near to its readers as it can stand.

use super::bounds::{Bounds, GAP};
use super::group::{Group, Link};
use glam::{Vec2, vec2};

/// Rows of notes and unwired blocks may be this wide even under a narrower graph.
const LEAST_ROW: f32 = 720.0;

pub fn arrange(group: &mut Group) {
    let mut is_wired = vec![false; group.blocks.len()];
    for link in &group.links {
        is_wired[link.from] = true;
        is_wired[link.to] = true;
    }
    let all = 0..group.blocks.len();
    let (wired, loose): (Vec<_>, Vec<_>) = all.partition(|&block| is_wired[block]);
    let (notes, loose): (Vec<_>, Vec<_>) = loose.into_iter().partition(|&block| group.is_note[block]);
    place_wired(group, &wired);

    let blocks = &mut group.blocks;
    let bounds = wired.iter().map(|&block| blocks[block]).reduce(Bounds::union);
    let area: f32 = loose.iter().map(|&block| (blocks[block].size + GAP).element_product()).sum();
    let width = bounds.map_or(0.0, |bounds| bounds.size.x).max(LEAST_ROW).max(1.3 * area.sqrt());
    let mut top = fill_rows(blocks, &notes, 0.0, width);
    if let Some(bounds) = bounds {
        for &block in &wired {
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

fn place_wired(group: &mut Group, wired: &[usize]) {
    let Group { blocks, links, .. } = group;
    let mut readers = vec![Vec::new(); blocks.len()];
    for link in links.iter() {
        readers[link.from].push(*link);
    }
    let order = readers_first(wired, &mut readers);

    // Doubles, since a chain of 100,000 nodes outruns a float's whole numbers.
    let mut right = vec![0.0_f64; blocks.len()];
    for &block in &order {
        let room = |link: &Link| right[link.to] - f64::from((blocks[link.to].size.x + GAP.x - link.slack).max(1.0));
        right[block] = readers[block].iter().map(room).fold(0.0, f64::min);
        blocks[block].min.x = (right[block] - f64::from(blocks[block].size.x)) as f32;
    }

    let mut by_column = order;
    by_column.sort_by(|&a, &b| right[b].total_cmp(&right[a]));
    let mut obstacles: Vec<Bounds> = Vec::new();
    for column in by_column.chunk_by(|&a, &b| right[a] == right[b]) {
        let mut wishes: Vec<_> = column.iter().map(|&block| (block, wish(blocks, block, &readers[block]))).collect();
        wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
        obstacles.retain(|obstacle| f64::from(obstacle.min.x - GAP.x / 2.0) < right[column[0]]);
        obstacles.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
        stack(blocks, &wishes);
        dodge(blocks, &wishes, &obstacles);
        obstacles.extend(column.iter().map(|&block| blocks[block]));
    }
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

/// The top that a block would like: level with its readers, the nearest counting most.
fn wish(blocks: &[Bounds], block: usize, readers: &[Link]) -> f32 {
    let pull = |link: &Link| {
        let weight = (GAP.x / (blocks[link.to].min.x - blocks[block].max().x).max(GAP.x)).powi(2);
        vec2(blocks[link.to].min.y + link.drop, 1.0) * weight
    };
    let Vec2 { x: sum, y: weight } = readers.iter().map(pull).sum();
    // Blocks that feed nothing keep their order, with the output on top.
    if weight > 0.0 { sum / weight } else { block as f32 / blocks.len() as f32 }
}

/// Stacks a column in order, as near to its wishes as the heights allow: runs that collide centre on their mean wish.
fn stack(blocks: &mut [Bounds], wishes: &[(usize, f32)]) {
    struct Run {
        count: usize,
        top: f32,
        height: f32,
    }
    let mut runs: Vec<Run> = Vec::new();
    for &(block, top) in wishes {
        let mut run = Run { count: 1, top, height: blocks[block].size.y + GAP.y };
        while let Some(above) = runs.pop_if(|above| above.top + above.height > run.top) {
            let count = above.count + run.count;
            let top = (above.top * above.count as f32 + (run.top - above.height) * run.count as f32) / count as f32;
            run = Run { count, top, height: above.height + run.height };
        }
        runs.push(run);
    }
    let mut members = wishes.iter();
    for Run { count, mut top, .. } in runs {
        for &(block, _) in members.by_ref().take(count) {
            blocks[block].min.y = top.round();
            top += blocks[block].size.y + GAP.y;
        }
    }
}

/// Moves a column's blocks off the wider blocks that reach into it, which are sorted from the top.
fn dodge(blocks: &mut [Bounds], column: &[(usize, f32)], mut obstacles: &[Bounds]) {
    let mut free_from = f32::NEG_INFINITY;
    for &(block, _) in column {
        let mut top = blocks[block].min.y.max(free_from);
        let height = blocks[block].size.y + GAP.y;
        while let [obstacle, rest @ ..] = obstacles
            && obstacle.min.y < top + height
        {
            let above = obstacle.min.y - height;
            let below = obstacle.max().y + GAP.y;
            if above >= free_from && top - above < below - top {
                top = above;
                break;
            }
            free_from = free_from.max(below);
            top = top.max(below);
            obstacles = rest;
        }
        blocks[block].min.y = top;
        free_from = top + height;
    }
}
