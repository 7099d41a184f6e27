//! Paints wires, what they do to lanes, and their numbers at the inspected pixel.

use super::board::Link;
use super::card::{Detail, Drawing, MOST_WATCHED};
use super::gesture::Gesture;
use super::hit::Hit;
use super::plug::End;
use crate::document::Wire;
use crate::editor::widgets::{short_number, type_color};
use crate::library::Type;
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

/// With more wires than this in view, those that only pass through it are drawn straight.
const CROWD: usize = 300;
/// How far a wire bends out past its ends, at most.
const MOST_BEND: f32 = 140.0;

/// The path of a wire from an output to an input, on the board.
pub fn path([from, to]: [Pos2; 2]) -> CubicBezierShape {
    let span = to - from;
    let bend = (span.x.abs() * 0.5).max(span.y.abs().min(90.0) * 0.4).min(if span.x < 0.0 { MOST_BEND } else { 400.0 });
    let points = [from, from + vec2(bend, 0.0), to - vec2(bend, 0.0), to];
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE)
}

/// Fine enough to look smooth at this zoom.
pub fn polyline(ends: [Pos2; 2], zoom: f32) -> impl Iterator<Item = Pos2> {
    let (path, pieces) = (path(ends), (2.5 * (ends[0].distance(ends[1]) * zoom).sqrt()).clamp(8.0, 80.0) as u32);
    (0..=pieces).map(move |piece| path.sample(piece as f32 / pieces as f32))
}

pub fn may_touch(link: &Link, area: Rect) -> bool {
    let bend = if link.ends[1].x < link.ends[0].x + 60.0 { MOST_BEND / 2.0 } else { 0.0 };
    Rect::from_two_pos(link.ends[0], link.ends[1]).expand2(vec2(bend, 0.0)).intersects(area)
}

/// Whether the line through the ends has corners of `area` on both sides.
fn line_crosses([from, to]: [Pos2; 2], area: Rect) -> bool {
    let normal = (to - from).rot90();
    normal.dot(area.center() - from).abs() <= normal.abs().dot(area.size() / 2.0)
}

/// What happens to a vector's lanes on the way into a port of another width.
fn lane_change(given: Type, taken: Type) -> Option<&'static str> {
    Some(match (given.width()?, taken.width()?) {
        (2.., 1) => ".x",
        (3.., 2) => ".xy",
        (4, 3) => ".xyz",
        (2, 3) => "+0",
        (2, 4) => "+0,1",
        (3, 4) => "+1",
        _ => return None,
    })
}

impl Drawing<'_> {
    /// Gives the wires that have an end in view.
    pub fn wires(&self, ui: &Ui) -> Vec<Link> {
        let (canvas, area) = (self.canvas, self.canvas.view.visible());
        let (board, view) = (&canvas.board, &canvas.view);
        let row_of = |(id, port): &(crate::base::Name, crate::base::Name)| {
            let (index, _, node) = board.nodes.get_full(id)?;
            Some((index, node.shape.row_of(port)?))
        };
        let (lifted, lit) = match (&canvas.gesture, self.hover) {
            (Gesture::Wire(drag), _) => (drag.lifted.as_ref().and_then(row_of), None),
            (Gesture::Move(moving), _) => (None, moving.splice.as_ref().and_then(row_of)),
            (_, Hit::Wire(node, row)) => (None, Some((node, row))),
            _ => (None, None),
        };
        let is_crowded = board.links.iter().filter(|link| may_touch(link, area)).nth(CROWD).is_some();
        let (mut straight, mut curved) = (Mesh::default(), Vec::new());
        for link in board.links.iter().filter(|link| may_touch(link, area) && lifted != Some((link.to, link.row))) {
            let has_end_in_view = || link.ends.iter().any(|&end| area.contains(end));
            if !is_crowded || self.detail >= Detail::Rows && curved.len() < 4 * CROWD && has_end_in_view() {
                curved.push(*link);
            } else if line_crosses(link.ends, area) {
                let [from, to] = link.ends.map(|end| view.screen(end));
                let (side, first) = ((to - from).normalized().rot90() * 0.5, straight.vertices.len() as u32);
                let color = type_color(link.ty, self.ink.dark).gamma_multiply(0.35);
                [from + side, from - side, to + side, to - side]
                    .into_iter()
                    .for_each(|at| straight.colored_vertex(at, color));
                straight.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| first + corner));
            }
        }
        ui.painter().add(Shape::mesh(straight));
        for link in &curved {
            let is_selected = [link.from, link.to].iter().any(|&node| canvas.selection.contains(board.id(node)));
            let color = type_color(link.ty, self.ink.dark);
            let (color, weight) = match () {
                _ if lit == Some((link.to, link.row)) => (self.ink.accent, 1.8),
                _ if self.port_problem(link.to, link.row).is_some_and(|problem| problem.is_error()) => {
                    (self.ink.error, 1.2)
                }
                _ if link.ty == Type::Zone => (color.gamma_multiply(0.35), 1.0),
                _ if is_selected => (color, 1.3),
                _ => (color.lerp_to_gamma(self.ink.paper, 0.28), 1.0),
            };
            self.wire(ui, link.ends, color, weight);
        }
        curved.retain(|link| link.ends.iter().any(|&end| area.contains(end)));
        curved
    }

    fn wire(&self, ui: &Ui, ends: [Pos2; 2], color: Color32, weight: f32) {
        let view = &self.canvas.view;
        let stroke = Stroke::new((2.2 * view.zoom).clamp(1.0, 3.5) * weight, color);
        ui.painter().add(Shape::line(polyline(ends, view.zoom).map(|point| view.screen(point)).collect(), stroke));
    }

    /// Gives the outputs whose numbers would be shown.
    pub fn wire_labels(&self, ui: &Ui, links: &[Link]) -> Vec<Wire> {
        let (board, view) = (&self.canvas.board, &self.canvas.view);
        let mut sources: Vec<_> = links.iter().filter(|link| link.ty.is_number()).map(|l| (l.from, l.output)).collect();
        sources.sort_unstable();
        sources.dedup();
        sources.truncate(if self.detail >= Detail::Pictures { MOST_WATCHED } else { 0 });
        for link in links.iter().filter(|_| self.detail >= Detail::Rows) {
            if let Some(change) = lane_change(link.ty, board.nodes[link.to].inputs[link.row].ty) {
                let place = view.screen(link.ends[1] - vec2(9.0, 0.0));
                self.tag(ui, place, Align2::RIGHT_CENTER, change, self.font(10.5), self.ink.text);
            }
        }
        let wires: Vec<_> = sources.iter().map(|&(node, output)| board.wire(node, output)).collect();
        for (wire, &(node, output)) in wires.iter().zip(&sources) {
            let Some(lanes) = self.live.readings.and_then(|readings| readings.get(wire)) else { continue };
            let text = lanes.iter().map(|&lane| short_number(lane, 5)).collect::<Vec<_>>().join("\n");
            let color = if lanes.iter().all(|lane| lane.is_finite()) { self.ink.strong } else { self.ink.error };
            // Beside a lone output there is room on the node, where the numbers hide no other.
            let is_inside = board.nodes[node].outputs.len() == 1;
            let (side, anchor) = if is_inside { (-8.0, Align2::RIGHT_CENTER) } else { (8.0, Align2::LEFT_CENTER) };
            let place = view.screen(board.nodes[node].output_port(output) + vec2(side, 0.0));
            let font = FontId::monospace((12.0 * view.zoom).round().max(9.0));
            self.tag(ui, place, anchor, &text, font, color);
        }
        wires
    }

    /// Words on a patch that keeps them readable over wires.
    pub fn tag(&self, ui: &Ui, place: Pos2, anchor: Align2, text: &str, font: FontId, color: Color32) {
        let padding = vec2(0.3, 0.08) * font.size;
        let galley = ui.painter().layout_no_wrap(text.into(), font, color);
        let rect = anchor.anchor_size(place, galley.size() + 2.0 * padding);
        ui.painter().rect(rect, padding.x, self.ink.paper, Stroke::new(1.0_f32, color.gamma_multiply(0.35)));
        ui.painter().galley(rect.min + padding, galley, color);
    }

    /// The wire, box or cut that the user is making.
    pub fn gesture(&self, ui: &Ui) {
        let (canvas, view) = (self.canvas, &self.canvas.view);
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or_default();
        let loose = |end: &End, to: Pos2, color: Option<Color32>| {
            let Some(from) = end.position(&canvas.board) else { return };
            let ends = if matches!(end, End::Output(_)) { [from, to] } else { [to, from] };
            let color = color.unwrap_or(type_color(end.ty(&canvas.board), self.ink.dark));
            self.wire(ui, ends, color, 1.3);
            ui.painter().circle_filled(view.screen(to), 4.0, color);
        };
        match &canvas.gesture {
            Gesture::Wire(drag) => {
                let snapped = drag.target.as_ref().and_then(|target| target.position(&canvas.board));
                loose(
                    &drag.held,
                    snapped.unwrap_or(view.board(pointer)),
                    drag.refusal.as_ref().map(|_| self.ink.error),
                );
                if let Some(refusal) = &drag.refusal {
                    let (place, font) = (pointer + Vec2::splat(16.0), FontId::proportional(13.0));
                    self.tag(ui, place, Align2::LEFT_TOP, &refusal.message, font, self.ink.error);
                }
            }
            Gesture::Select { corner, .. } => {
                let rect = Rect::from_two_pos(view.screen(*corner), pointer);
                ui.painter().rect(
                    rect,
                    2.0,
                    self.ink.accent.gamma_multiply(0.1),
                    Stroke::new(1.0_f32, self.ink.accent),
                );
            }
            Gesture::Cut(points) => {
                let points: Vec<_> = points.iter().map(|&point| view.screen(point)).collect();
                ui.painter().extend(Shape::dashed_line(&points, Stroke::new(1.5_f32, self.ink.error), 6.0, 4.0));
            }
            _ => canvas
                .palette
                .iter()
                .filter_map(|palette| palette.loose_wire())
                .for_each(|(end, to)| loose(end, to, None)),
        }
    }
}
