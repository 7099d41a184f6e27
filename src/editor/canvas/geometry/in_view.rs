//! Which parts of a graph are in view. It is kept until the view or the geometry changes, so that a frame in which
//! only a value changes takes no longer in a large graph.

use super::graph::CanvasGeometry;
use super::parts::Region;
use egui::Rect;

/// How far outside the view a node can still show its shadow, cost or problem.
const NODE_MARGIN: f32 = 40.0;
const MOST_CURVED: usize = 1200;
/// More lines than this across the view only hide the nodes.
const MOST_SAMPLED: usize = 600;

/// Indices into a [`CanvasGeometry`].
#[derive(Default)]
pub struct InView {
    pub nodes: Vec<usize>,
    pub frames: Vec<usize>,
    pub zones: Vec<usize>,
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
    pub fn update(&mut self, geometry: &CanvasGeometry, area: Rect) {
        let key = Some((area, geometry.version()));
        if self.found_for == key {
            return;
        }
        let regions_in_view =
            |regions: &[Region]| (0..regions.len()).filter(|&region| regions[region].rect.intersects(area)).collect();
        *self = InView {
            nodes: geometry.nodes_touching(area.expand(NODE_MARGIN)),
            frames: regions_in_view(&geometry.frames),
            zones: regions_in_view(&geometry.zones),
            found_for: key,
            ..InView::default()
        };
        for (index, wire) in geometry.wires.iter().enumerate().filter(|(_, wire)| wire.path.may_touch(area)) {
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
