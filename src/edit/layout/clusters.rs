//! Orders frames and loops so that each can be laid out as one block, after those inside it.

use super::diagram::Diagram;
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE, ZONE_MARGIN};
use rustc_hash::FxHashMap;

pub struct Cluster {
    pub members: Vec<usize>,
    /// The room that its box takes above and below them.
    pub above: f32,
    pub below: f32,
}

/// The smallest first. A loop that lies partly in a frame is left out, since no box can hold just its nodes.
pub fn clusters(diagram: &Diagram) -> Vec<Cluster> {
    let mut frame_of = vec![None; diagram.blocks.len()];
    for (frame, members) in diagram.frames.iter().enumerate() {
        for &member in members {
            frame_of[member] = Some(frame);
        }
    }
    let suits_frames = |zone: &&Vec<usize>| {
        let mut shared = FxHashMap::<usize, usize>::default();
        for frame in zone.iter().filter_map(|&member| frame_of[member]) {
            *shared.entry(frame).or_default() += 1;
        }
        shared.into_iter().all(|(frame, count)| count == zone.len() || count == diagram.frames[frame].len())
    };
    let zones = diagram.zones.iter().filter(suits_frames);
    let zones = zones.map(|zone| Cluster { members: zone.clone(), above: ZONE_MARGIN, below: ZONE_MARGIN });
    let above = FRAME_TITLE + FRAME_MARGIN / 2.0;
    let frames = diagram.frames.iter().map(|frame| Cluster { members: frame.clone(), above, below: FRAME_MARGIN });
    let mut all: Vec<_> = zones.chain(frames).collect();
    all.sort_by_key(|cluster| cluster.members.len());
    all
}
