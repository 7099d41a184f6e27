//! Gives blocks their tops, a column at a time from the right.
//!
//! Each output keeps a level lane clear as far as the gap before its last reader, where the canvas bends its wires.

use super::bounds::GAP;
use super::clusters::{Cluster, clusters};
use super::diagram::{Diagram, Link};
use super::skyline::{Need, Skyline};

/// Half the width of a lane. The half gap around each block comes on top.
const LANE: i64 = 4;

/// One block, or a cluster that has been laid out, which moves as a whole.
struct Item {
    members: Vec<usize>,
    /// With half a gap above and below.
    height: i64,
    rightmost: usize,
    leftmost: usize,
}

struct Stacking<'a> {
    diagram: &'a Diagram,
    readers: &'a [Vec<Link>],
    sources: Vec<Vec<usize>>,
    columns: &'a [usize],
    items: Vec<Item>,
    /// For each block, the largest item so far that holds it, and its top within that.
    item_of: Vec<usize>,
    tops: Vec<i64>,
    /// For each item of the cluster at hand that has been placed.
    item_tops: Vec<Option<i64>>,
}

pub fn stack(diagram: &mut Diagram, placed: &[usize], readers: &[Vec<Link>], columns: &[usize]) {
    let count = diagram.blocks.len();
    let mut sources = vec![Vec::new(); count];
    for link in readers.iter().flatten() {
        sources[link.to].push(link.from);
    }
    let item = |block: usize| Item {
        members: vec![block],
        height: (diagram.blocks[block].size.y + GAP.y).ceil() as i64,
        rightmost: columns[block],
        leftmost: columns[block],
    };
    let mut stacking = Stacking {
        diagram,
        readers,
        sources,
        columns,
        items: (0..count).map(item).collect(),
        item_of: (0..count).collect(),
        tops: vec![(GAP.y / 2.0) as i64; count],
        item_tops: vec![None; count],
    };
    for cluster in clusters(diagram).into_iter().chain([Cluster { members: placed.into(), above: 0.0, below: 0.0 }]) {
        stacking.lay_out(cluster);
    }
    let tops = stacking.tops;
    for &block in placed {
        diagram.blocks[block].min.y = tops[block] as f32;
    }
}

impl Stacking<'_> {
    /// Places the cluster's items among themselves, and makes one item of them.
    fn lay_out(&mut self, Cluster { members, above, below }: Cluster) {
        let mut items: Vec<_> = members.iter().map(|&block| self.item_of[block]).collect();
        items.sort_unstable_by_key(|&item| (self.items[item].rightmost, self.items[item].members[0]));
        items.dedup();
        // Two loops that share only some nodes cannot both have a box.
        if items.is_empty() || items.iter().map(|&item| self.items[item].members.len()).sum::<usize>() > members.len() {
            return;
        }
        let (notes, others): (Vec<usize>, Vec<usize>) =
            items.iter().partition(|&&item| self.diagram.is_note.get(item) == Some(&true));
        let mut skyline = Skyline::default();
        let columns: Vec<_> = others.chunk_by(|&a, &b| self.items[a].rightmost == self.items[b].rightmost).collect();
        for column in columns {
            self.place_column(&mut skyline, column);
        }
        for note in notes.into_iter().rev() {
            let top = skyline.extent().start - self.items[note].height;
            self.put(&mut skyline, note, top);
        }

        let extent = skyline.extent();
        let whole = Item {
            height: extent.end - extent.start + (above + below) as i64,
            rightmost: self.items[items[0]].rightmost,
            leftmost: items.iter().map(|&item| self.items[item].leftmost).max().unwrap_or(0),
            members: {
                let mut members = members;
                members.sort_unstable();
                members
            },
        };
        for item in items {
            let shift = self.item_tops[item].take().expect("each item was placed") - extent.start + above as i64;
            for block in std::mem::take(&mut self.items[item].members) {
                self.tops[block] += shift;
                self.item_of[block] = self.items.len();
            }
        }
        self.items.push(whole);
        self.item_tops.push(None);
    }

    /// Those that fit where they wish share that place out, and then the others go as near as they can.
    fn place_column(&mut self, skyline: &mut Skyline, column: &[usize]) {
        let mut wishes: Vec<_> = column.iter().map(|&item| (item, self.wish(item))).collect();
        wishes.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (mut fitting, hindered): (Vec<_>, Vec<_>) =
            wishes.into_iter().partition(|&(item, wish)| skyline.fits(&self.needs(item), wish.round() as i64));
        self.share_out(&mut fitting);
        for (item, wish) in fitting.into_iter().chain(hindered) {
            let top = skyline.nearest_fit(&self.needs(item), wish.round() as i64);
            self.put(skyline, item, top);
        }
    }

    fn put(&mut self, skyline: &mut Skyline, item: usize, top: i64) {
        skyline.take(top..top + self.items[item].height, self.items[item].leftmost);
        self.item_tops[item] = Some(top);
    }

    /// Room for the item itself, and for the lane of each wire that passes a column to its right.
    fn needs(&self, item: usize) -> Vec<Need> {
        let Item { members, height, rightmost, .. } = &self.items[item];
        let mut needs = vec![Need { heights: 0..*height, column: *rightmost }];
        for link in members.iter().flat_map(|&block| &self.readers[block]) {
            let last_passed = self.columns[link.to] + 1;
            let middle = self.tops[link.from] + link.output_y as i64;
            let heights = middle - LANE..middle + LANE;
            match needs.last_mut() {
                _ if last_passed >= *rightmost => {}
                Some(same) if same.heights == heights => same.column = same.column.min(last_passed),
                _ => needs.push(Need { heights, column: last_passed }),
            }
        }
        needs
    }

    /// The top that an item would like: level with what it is wired to, the nearest counting most.
    fn wish(&self, item: usize) -> f64 {
        let mut sum = 0.0;
        let mut total_weight = 0.0;
        for &block in &self.items[item].members {
            // The fraction keeps sources in the order of the ports that they feed.
            let readers = self.readers[block].iter().map(|link| (link.to, f64::from(link.input_y) / 1024.0));
            for (other, order) in readers.chain(self.sources[block].iter().map(|&source| (source, 0.0))) {
                let Some(item_top) = self.item_tops[self.item_of[other]] else { continue };
                let weight = (self.columns[block].abs_diff(self.columns[other]) as f64).powi(-3);
                sum += ((item_top + self.tops[other] - self.tops[block]) as f64 + order) * weight;
                total_weight += weight;
            }
        }
        // Those that feed nothing keep their order, with the output on top.
        if total_weight > 0.0 { sum / total_weight } else { 0.0 }
    }

    /// Moves wishes apart, in order and as little as the heights allow: runs that collide centre on their mean wish.
    fn share_out(&self, wishes: &mut [(usize, f64)]) {
        struct Run {
            count: usize,
            top: f64,
            height: f64,
        }
        let mut runs: Vec<Run> = Vec::new();
        for &(item, top) in wishes.iter() {
            let mut run = Run { count: 1, top, height: self.items[item].height as f64 };
            while let Some(above) = runs.pop_if(|above| above.top + above.height > run.top) {
                let count = above.count + run.count;
                let top = (above.top * above.count as f64 + (run.top - above.height) * run.count as f64) / count as f64;
                run = Run { count, top, height: above.height + run.height };
            }
            runs.push(run);
        }
        let mut wishes = wishes.iter_mut();
        for run in runs {
            let mut top = run.top.round();
            for (item, wish) in wishes.by_ref().take(run.count) {
                *wish = top;
                top += self.items[*item].height as f64;
            }
        }
    }
}
