//! What is under the pointer.

use super::graph::CanvasGeometry;
use super::parts::WireGeometry;
use super::view::{Detail, View};
use crate::edit::Ids;
use crate::edit::metrics::{FRAME_TITLE, NodeStyle, REROUTE, ROW};
use egui::{Pos2, Rect, Vec2, vec2};

/// How near to a port or a wire counts as on it, in points.
const PORT_REACH: f32 = 10.0;
const WIRE_REACH: f32 = 6.0;

/// By indices in the geometry: a node, and then a row or an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Nothing,
    Node(usize),
    Row(usize, usize),
    Input(usize, usize),
    Output(usize, usize),
    /// The name of the portal that starts at this output.
    PortalStart(usize, usize),
    /// The wire that ends at this row.
    Wire(usize, usize),
    FrameTitle(usize),
}

impl Hit {
    pub fn node(self) -> Option<usize> {
        match self {
            Hit::Node(node) | Hit::Row(node, _) | Hit::Input(node, _) | Hit::Output(node, _) => Some(node),
            Hit::PortalStart(node, _) => Some(node),
            _ => None,
        }
    }

    /// The nodes that a press here takes hold of.
    pub fn nodes(self, geometry: &CanvasGeometry) -> Ids {
        let members = match self {
            Hit::FrameTitle(frame) => geometry.frames[frame].members.clone(),
            _ => Vec::from_iter(self.node()),
        };
        members.into_iter().map(|node| geometry.id(node).clone()).collect()
    }
}

impl CanvasGeometry {
    /// `pointer` is on the screen. Selected nodes lie on top.
    pub fn hit(&self, view: &View, selection: &Ids, pointer: Pos2) -> Hit {
        let point = view.to_graph(pointer);
        let reach = (PORT_REACH / view.zoom).clamp(PORT_REACH, 2.0 * PORT_REACH);
        let near = self.nodes_touching(Rect::from_center_size(point, Vec2::splat(2.0 * reach)));
        let mut from_top = self.stacked(near, selection).into_iter().rev();
        if let Some(hit) = from_top.find_map(|node| self.hit_node(node, point, reach, view.detail())) {
            return hit;
        }
        if view.detail() == Detail::Rows
            && let Some(wire) = self.wire_near(point, WIRE_REACH / view.zoom)
        {
            return Hit::Wire(wire.to, wire.row);
        }
        let title = |rect: Rect| rect.with_max_y(rect.top() + FRAME_TITLE + 8.0).expand2(vec2(0.0, 4.0 / view.zoom));
        self.frames.iter().rposition(|frame| title(frame.rect).contains(point)).map_or(Hit::Nothing, Hit::FrameTitle)
    }

    fn hit_node(&self, index: usize, point: Pos2, reach: f32, detail: Detail) -> Option<Hit> {
        let node = &self.nodes[index];
        if node.metrics.style == NodeStyle::Reroute && point.distance(node.rect.center()) < REROUTE / 3.0 {
            return Some(Hit::Node(index));
        }
        let inputs = (0..node.row_count()).map(|row| (node.input_port(row), Hit::Input(index, row)));
        let outputs = (0..node.outputs.len()).map(|output| (node.output_port(output), Hit::Output(index, output)));
        let ports = inputs.chain(outputs).map(|(at, hit)| (at.distance(point), hit));
        if let Some((distance, hit)) = ports.min_by(|(a, _), (b, _)| a.total_cmp(b))
            && distance <= reach
            && detail > Detail::Boxes
        {
            return Some(hit);
        }
        if !node.rect.contains(point) {
            return None;
        }
        let has_name_at =
            |&output: &usize| node.outputs[output].portal.is_some() && node.portal_room(output).contains(point);
        if let Some(output) = (0..node.outputs.len()).find(has_name_at).filter(|_| detail == Detail::Rows) {
            return Some(Hit::PortalStart(index, output));
        }
        let row = (point.y - node.rect.top() - node.metrics.row_top(0)) / ROW;
        let is_row = (0.0..node.row_count() as f32).contains(&row) && detail == Detail::Rows;
        Some(if is_row { Hit::Row(index, row as usize) } else { Hit::Node(index) })
    }

    pub fn wire_near(&self, point: Pos2, reach: f32) -> Option<&WireGeometry> {
        // Among this many nobody aims at one wire, and measuring them all would cost frames.
        const MOST_MEASURED: usize = 200;
        let around = Rect::from_center_size(point, Vec2::splat(2.0 * reach));
        let near = self.wires.iter().filter(|wire| !wire.is_portal && wire.path.may_touch(around)).take(MOST_MEASURED);
        let measured = near.map(|wire| (wire.path.distance_to(point), wire));
        let (distance, nearest) = measured.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        (distance <= reach).then_some(nearest)
    }
}
