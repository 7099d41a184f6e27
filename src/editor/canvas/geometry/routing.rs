//! Keeps wires from running behind nodes. A wire is routed when it is first drawn after a change.

use super::graph::CanvasGeometry;
use super::wire_path::WirePath;
use egui::{Rangef, Rect, vec2};

/// How near a wire may come to a node.
const CLEARANCE: f32 = 5.0;
/// The least width in which a wire can change its level.
const LEAST_BEND: f32 = 36.0;
/// Among more nodes than this, the plain curve is taken to meet one.
const MOST_TESTED: usize = 48;
/// With more pairs of a wire and a node than this, looking at each would cost a frame.
const MOST_PAIRS: usize = 1_000_000;

impl CanvasGeometry {
    pub fn route_wires<'a>(&mut self, indices: impl Iterator<Item = &'a usize>) {
        let unrouted: Vec<usize> = indices.copied().filter(|&index| !self.wires[index].is_routed).collect();
        let Some(area) = unrouted.iter().map(|&index| reach(self.wires[index].path)).reduce(Rect::union) else {
            return;
        };
        let obstacles = self.nodes.values().map(|node| node.rect).enumerate();
        let obstacles: Vec<_> = obstacles.filter(|(_, rect)| rect.intersects(area)).collect();
        let are_too_many = unrouted.len() * obstacles.len() > MOST_PAIRS;
        for index in unrouted {
            let wire = &mut self.wires[index];
            let plain = WirePath::new(wire.path.from, wire.path.to);
            let others = obstacles.iter().filter(|(node, _)| *node != wire.from && *node != wire.to);
            wire.path = if plain.to.x - plain.from.x <= LEAST_BEND {
                plain
            } else if are_too_many {
                plain.bent_in(Rangef::new(plain.to.x - LEAST_BEND, plain.to.x))
            } else {
                around(plain, others.map(|(_, rect)| *rect))
            };
            wire.is_routed = true;
        }
    }

    /// For when nodes have moved, perhaps into the way of other nodes' wires.
    pub fn forget_routes(&mut self) {
        for wire in &mut self.wires {
            wire.is_routed = false;
        }
    }
}

/// Where a node must be to come near the wire, however it bends. Those in line with its two nodes are not.
fn reach(path: WirePath) -> Rect {
    Rect::from_two_pos(path.from, path.to).expand2(vec2(-1.0, CLEARANCE))
}

/// The plain curve if that is clear. Or else one that bends after the last obstacle, as a tidy graph always allows, or
/// before the first.
fn around(plain: WirePath, obstacles: impl Iterator<Item = Rect>) -> WirePath {
    let area = reach(plain);
    let near: Vec<_> = obstacles.filter(|rect| rect.intersects(area)).map(|rect| rect.expand(CLEARANCE)).collect();
    if near.len() <= MOST_TESTED && !near.iter().any(|rect| plain.enters(*rect)) {
        return plain;
    }
    let all = near.iter().copied().fold(Rect::NOTHING, Rect::union);
    let late = (plain.from.y, Rangef::new(all.right(), plain.to.x));
    let early = (plain.to.y, Rangef::new(plain.from.x, all.left()));
    let is_clear = |(level, bend): &(f32, Rangef)| {
        bend.span() >= LEAST_BEND && !near.iter().any(|rect| rect.y_range().contains(*level))
    };
    [late, early].into_iter().find(is_clear).map_or(plain, |(_, bend)| plain.bent_in(bend))
}
