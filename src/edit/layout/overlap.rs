//! Pushes overlapping blocks apart, and keeps what is left of or above what.

use super::bounds::GAP;
use super::group::Group;
use rustc_hash::FxHashMap;

/// The width of the strips in which the lowest edge so far is kept.
const STRIP: f32 = 16.0;
/// A wider block keeps this many strips only. No frame that a person made comes near.
const MOST_STRIPS: i64 = 1 << 16;

pub fn separate(group: &mut Group) {
    let Group { blocks, links, .. } = group;
    // First sideways, where a reader stood beside its source and now has too little room.
    let old = blocks.clone();
    links.sort_by(|a, b| old[a.to].min.x.total_cmp(&old[b.to].min.x));
    for link in links.iter().filter(|link| old[link.to].min.x > old[link.from].min.x + old[link.from].size.x / 3.0) {
        blocks[link.to].min.x = blocks[link.to].min.x.max(blocks[link.from].max().x + GAP.x * 0.75);
    }

    let mut from_top: Vec<_> = blocks.iter_mut().collect();
    from_top.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
    let mut floors = FxHashMap::<i64, f32>::default();
    for block in from_top {
        let first = ((block.min.x - 1.0) / STRIP).floor() as i64;
        let last = ((block.max().x + 1.0) / STRIP).floor() as i64;
        let strips = first..=last.min(first + MOST_STRIPS);
        block.min.y = strips.clone().filter_map(|strip| floors.get(&strip).copied()).fold(block.min.y, f32::max);
        floors.extend(strips.map(|strip| (strip, block.max().y + GAP.y / 2.0)));
    }
}
