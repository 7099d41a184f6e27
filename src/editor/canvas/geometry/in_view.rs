//! Which parts of a graph are in view. It is kept until the view or the geometry changes, so that a frame in which
//! only a value changes takes no longer in a large graph.

use super::graph::CanvasGeometry;
use super::parts::Region;
use super::view::Detail;
use egui::Rect;

/// How far outside the view a node can still show its shadow or problem.
const NODE_MARGIN: f32 = 40.0;
const MOST_CURVED: usize = 1200;
/// More lines than this across the view only hide the nodes.
const MOST_SAMPLED: usize = 600;

/// With more wires than this in view, those that only pass through it are drawn straight.
const MANY_WIRES: usize = 300;
/// With more loops than this in view, none is tested for the nodes that its box covers.
const MOST_TESTED_ZONES: usize = 32;

/// Indices into a [`CanvasGeometry`].
#[derive(Default)]
pub struct InView {
    pub nodes: Vec<usize>,
    pub frames: Vec<usize>,
    /// Each with whether its box would cover a node that is not its own.
    pub zones: Vec<(usize, bool)>,
    /// The wires that are drawn as portals, and have an end in view. No other list has them.
    pub portal_wires: Vec<usize>,
    /// The wires that have an end in view, up to the most that are drawn curved.
    pub ending_wires: Vec<usize>,
    /// The other wires whose curves may be in view.
    pub other_wires: Vec<usize>,
    /// Those of them that would be if they were straight, and an even sample of these.
    pub crossing_wires: Vec<usize>,
    pub crossing_sample: Vec<usize>,
    /// The area and the geometry's version that all this is for.
    found_for: Option<(Rect, u64)>,
}

impl InView {
    /// Which wires are drawn as curves: those that end in view, and those that pass through it.
    pub fn curved_wires(&self, detail: Detail) -> [&[usize]; 2] {
        if self.ending_wires.len() + self.other_wires.len() <= MANY_WIRES {
            [&self.ending_wires, &self.other_wires]
        } else if detail == Detail::Rows {
            [&self.ending_wires, &[]]
        } else {
            [&[], &[]]
        }
    }

    /// Which are drawn as straight lines.
    pub fn straight_wires(&self, detail: Detail) -> [&[usize]; 2] {
        if self.ending_wires.len() + self.other_wires.len() <= MANY_WIRES {
            [&[], &[]]
        } else if detail == Detail::Rows {
            [&self.crossing_sample, &[]]
        } else {
            [&self.crossing_wires, &self.ending_wires]
        }
    }

    pub fn update(&mut self, geometry: &CanvasGeometry, area: Rect) {
        let key = Some((area, geometry.version()));
        if self.found_for == key {
            return;
        }
        let regions_in_view = |regions: &[Region]| -> Vec<usize> {
            (0..regions.len()).filter(|&region| regions[region].rect.intersects(area)).collect()
        };
        let zones = regions_in_view(&geometry.zones);
        let covers_others =
            |zone: usize| zones.len() <= MOST_TESTED_ZONES && geometry.covers_others(&geometry.zones[zone]);
        *self = InView {
            nodes: geometry.nodes_touching(area.expand(NODE_MARGIN)),
            frames: regions_in_view(&geometry.frames),
            zones: zones.iter().map(|&zone| (zone, covers_others(zone))).collect(),
            found_for: key,
            ..InView::default()
        };
        for (index, wire) in geometry.wires.iter().enumerate().filter(|(_, wire)| wire.path.may_touch(area)) {
            if wire.is_portal {
                self.portal_wires
                    .extend((self.portal_wires.len() < MOST_CURVED && wire.path.ends_in(area)).then_some(index));
                continue;
            }
            if self.ending_wires.len() < MOST_CURVED && wire.path.ends_in(area) {
                self.ending_wires.push(index);
                continue;
            }
            self.other_wires.push(index);
            if wire.path.line_crosses(area) {
                self.crossing_wires.push(index);
            }
        }
        // By a wire's own index, so that the sample does not flicker as the view moves.
        let stride = self.crossing_wires.len().div_ceil(MOST_SAMPLED).next_power_of_two();
        self.crossing_sample = self.crossing_wires.iter().copied().filter(|index| index % stride == 0).collect();
    }
}
