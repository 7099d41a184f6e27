//! What is under the pointer.

use super::board::Link;
use super::card::Detail;
use super::{Canvas, wires};
use crate::edit::metrics::{FRAME_TITLE, Look, REROUTE, ROW};
use egui::{Pos2, Rect, Vec2, vec2};

/// How near to a port or a wire counts as on it, in points.
const PORT_REACH: f32 = 10.0;
const WIRE_REACH: f32 = 6.0;

/// By indices on the board: a node, and then a row or an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hit {
    Nothing,
    Node(usize),
    Row(usize, usize),
    Input(usize, usize),
    Output(usize, usize),
    /// The wire that ends at this row.
    Wire(usize, usize),
    FrameTitle(usize),
}

impl Hit {
    pub fn node(self) -> Option<usize> {
        match self {
            Hit::Node(node) | Hit::Row(node, _) | Hit::Input(node, _) | Hit::Output(node, _) => Some(node),
            _ => None,
        }
    }
}

fn distance_to_wire(link: &Link, point: Pos2) -> f32 {
    let points: Vec<_> = wires::polyline(link.ends, 1.0).collect();
    let to_piece = |piece: &[Pos2]| {
        let along = piece[1] - piece[0];
        let share = ((point - piece[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        point.distance(piece[0] + along * share)
    };
    points.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
}

/// Whether a stroke of the knife cuts this wire.
pub fn crosses(link: &Link, stroke: &[Pos2]) -> bool {
    let side = |line: &[Pos2], point: Pos2| (line[1] - line[0]).rot90().dot(point - line[0]) > 0.0;
    let parts = |a: &[Pos2], b: &[Pos2]| side(a, b[0]) != side(a, b[1]);
    let points: Vec<_> = wires::polyline(link.ends, 1.0).collect();
    points.windows(2).any(|piece| stroke.windows(2).any(|cut| parts(piece, cut) && parts(cut, piece)))
}

impl Canvas {
    pub(super) fn hit(&self, pointer: Pos2) -> Hit {
        let (board, zoom, point) = (&self.board, self.view.zoom, self.view.board(pointer));
        let (detail, reach) = (Detail::at(zoom), (PORT_REACH / zoom).clamp(PORT_REACH, 2.0 * PORT_REACH));
        let around = Rect::from_center_size(point, Vec2::splat(2.0 * reach));
        for index in board.nodes_in(around, &self.selection).into_iter().rev() {
            let node = &board.nodes[index];
            if node.shape.look == Look::Reroute && point.distance(node.rect.center()) < REROUTE / 3.0 {
                return Hit::Node(index);
            }
            let inputs = (0..node.row_count()).map(|row| (node.input_port(row), Hit::Input(index, row)));
            let outputs = (0..node.outputs.len()).map(|output| (node.output_port(output), Hit::Output(index, output)));
            let nearest =
                inputs.chain(outputs).map(|(at, hit)| (at.distance(point), hit)).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, hit)) = nearest.filter(|(distance, _)| *distance <= reach && detail > Detail::Boxes) {
                return hit;
            }
            if node.rect.contains(point) {
                let row = (point.y - node.rect.top() - node.shape.row_top(0)) / ROW;
                let is_row = (0.0..node.row_count() as f32).contains(&row) && detail == Detail::Rows;
                return if is_row { Hit::Row(index, row as usize) } else { Hit::Node(index) };
            }
        }
        let title = |rect: Rect| rect.with_max_y(rect.top() + FRAME_TITLE + 8.0).expand2(vec2(0.0, 4.0 / zoom));
        let wire = (detail == Detail::Rows).then(|| self.wire_near(point, WIRE_REACH / zoom)).flatten();
        let frame = || board.frames.iter().rposition(|frame| title(frame.rect).contains(point)).map(Hit::FrameTitle);
        wire.map(|link| Hit::Wire(link.to, link.row)).or_else(frame).unwrap_or(Hit::Nothing)
    }

    pub(super) fn wire_near(&self, point: Pos2, reach: f32) -> Option<&Link> {
        // In a thicket nobody aims at one wire, and measuring them all would cost frames.
        const MOST_MEASURED: usize = 200;
        let around = Rect::from_center_size(point, Vec2::splat(2.0 * reach));
        let near = self.board.links.iter().filter(|link| wires::may_touch(link, around)).take(MOST_MEASURED);
        let measured =
            near.map(|link| (distance_to_wire(link, point), link)).filter(|(distance, _)| *distance <= reach);
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, link)| link)
    }
}
