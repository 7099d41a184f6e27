//! Pushes overlapping blocks apart, and keeps what is left of or above what.

use super::bounds::{Bounds, GAP};
use super::diagram::Diagram;
use rustc_hash::FxHashMap;

/// The width of the strips in which the lowest edge so far is kept.
const STRIP: f32 = 16.0;
/// A wider block keeps this many strips only. No frame that a person made comes near.
const MOST_STRIPS: i64 = 1 << 16;

/// Blocks to separate among themselves: each is a node, or a whole frame.
#[derive(Default)]
struct Group {
    blocks: Vec<Bounds>,
    /// From a source to its reader.
    links: Vec<(usize, usize)>,
}

/// Separates each frame's nodes, and then the frames and the loose nodes.
pub fn separate(diagram: &mut Diagram) {
    let mut frame_of = vec![None; diagram.blocks.len()];
    for (frame, members) in diagram.frames.iter().enumerate() {
        for &member in members {
            frame_of[member] = Some(frame);
        }
    }
    // A loose node is a group of one. Each node has its group, and its index there.
    let mut groups: Vec<(Group, bool)> = Vec::new();
    let mut group_of_frame = vec![None; diagram.frames.len()];
    let mut places = Vec::with_capacity(frame_of.len());
    for (node, frame) in frame_of.into_iter().enumerate() {
        let group = frame.map_or(groups.len(), |frame| *group_of_frame[frame].get_or_insert(groups.len()));
        if group == groups.len() {
            groups.push((Group::default(), frame.is_some()));
        }
        let blocks = &mut groups[group].0.blocks;
        places.push((group, blocks.len()));
        blocks.push(diagram.blocks[node]);
    }
    let mut top = Group::default();
    for link in &diagram.links {
        let (from_group, from) = places[link.from];
        let (to_group, to) = places[link.to];
        if from_group == to_group {
            groups[to_group].0.links.push((from, to));
        } else {
            top.links.push((from_group, to_group));
        }
    }
    for (group, is_frame) in &mut groups {
        if *is_frame {
            group.separate();
        }
        let bounds = group.blocks.iter().copied().fold(group.blocks[0], Bounds::union);
        let bounds = if *is_frame { bounds.framed() } else { bounds };
        for block in &mut group.blocks {
            block.min -= bounds.min;
        }
        top.blocks.push(bounds);
    }
    top.separate();
    for (block, (group, index)) in diagram.blocks.iter_mut().zip(places) {
        block.min = top.blocks[group].min + groups[group].0.blocks[index].min;
    }
}

impl Group {
    fn separate(&mut self) {
        let Group { blocks, links } = self;
        // First sideways, where a reader stood beside its source and now has too little room.
        let old = blocks.clone();
        links.sort_by(|a, b| old[a.1].min.x.total_cmp(&old[b.1].min.x));
        for &(from, to) in links.iter().filter(|&&(from, to)| old[to].min.x > old[from].min.x + old[from].size.x / 3.0)
        {
            blocks[to].min.x = blocks[to].min.x.max(blocks[from].max().x + GAP.x * 0.75);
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
}
