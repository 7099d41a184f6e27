//! Paints the two ends of a portal: a stub at the port, and the portal's name beside it on the node.

use super::drawing::Drawing;
use crate::edit::metrics::{PORTAL_STUB, ROW};
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::PortalGeometry;
use crate::editor::canvas::geometry::view::Detail;
use crate::editor::canvas::geometry::wire_path::WirePath;
use crate::editor::widgets::{fit_text, type_color};
use egui::epaint::RectShape;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};

const RING: f32 = 4.5;
/// The most lines that show where one portal leads.
const MOST_TRACED: usize = 64;

impl Drawing<'_> {
    fn portal_color(&self, portal: &PortalGeometry) -> Color32 {
        type_color(self.geometry.nodes[portal.node].outputs[portal.output].ty, self.colors.dark)
    }

    /// The portal's name on a tag, against the right edge of `room`.
    pub fn portal_tag(&self, ui: &Ui, room: Rect, portal: &PortalGeometry) {
        let zoom = self.view.zoom;
        let color = self.portal_color(portal);
        let panel = ui.painter().add(Shape::Noop);
        let inner = room.with_min_x(room.left() + 19.0 * zoom).with_max_x(room.right() - 6.0 * zoom);
        let used =
            fit_text(ui.painter(), inner, Align2::RIGHT_CENTER, &portal.name, self.font(13.0), self.colors.strong);
        let rect = room.with_min_x(inner.right() - used - 19.0 * zoom);
        let fill = self.colors.node.lerp_to_gamma(color, 0.28);
        ui.painter().set(panel, RectShape::new(rect, 3.0 * zoom, fill, Stroke::new(1.0_f32, color)));
        self.ring(ui, rect.left_center() + vec2(10.0 * zoom, 0.0), color);
    }

    fn ring(&self, ui: &Ui, center: Pos2, color: Color32) {
        let zoom = self.view.zoom;
        ui.painter().circle(center, RING * zoom, self.colors.background, Stroke::new(1.8 * zoom, color));
    }

    /// The names of the portals that start at a node.
    pub fn portal_starts(&self, ui: &Ui, index: usize) {
        let node = &self.geometry.nodes[index];
        for output in 0..node.outputs.len() {
            if let Some(portal) = self.geometry.portal_out_of(index, output) {
                self.portal_tag(ui, self.view.screen_rect(node.portal_room(output)), portal);
            }
        }
    }

    /// The whole of a reroute that reads a portal.
    pub fn portal_reroute(&self, ui: &Ui, rect: Rect, portal: &PortalGeometry) {
        if self.detail == Detail::Rows {
            let room = Rect::from_center_size(
                rect.center(),
                vec2(rect.width() - 20.0 * self.view.zoom, (ROW - 4.0) * self.view.zoom),
            );
            self.portal_tag(ui, room, portal);
        }
    }

    pub fn portal_stubs(&self, ui: &Ui, index: usize) {
        let node = &self.geometry.nodes[index];
        let stub = |port: Pos2, length: f32, portal: &PortalGeometry| {
            let color = self.portal_color(portal);
            let ends = [port, port + vec2(length, 0.0)].map(|point| self.view.to_screen(point));
            ui.painter().line_segment(ends, Stroke::new((2.2 * self.view.zoom).max(1.0), color));
            self.ring(ui, ends[1], color);
        };
        for row in 0..node.inputs.len() {
            if let Some(portal) = self.geometry.portal_into(index, row) {
                stub(node.input_port(row), -PORTAL_STUB, portal);
            }
        }
        for output in 0..node.outputs.len() {
            if let Some(portal) = self.geometry.portal_out_of(index, output) {
                stub(node.output_port(output), PORTAL_STUB, portal);
            }
        }
    }

    /// Dashed lines show where the portal under the pointer leads.
    pub fn portal_traces(&self, ui: &Ui) {
        let geometry = self.geometry;
        let portal = match self.hover {
            Hit::Output(node, output) | Hit::PortalStart(node, output) => geometry.portal_out_of(node, output),
            hit => geometry.portal_end_at(hit).and_then(|(node, row)| geometry.portal_into(node, row)),
        };
        let Some(portal) = portal else { return };
        let stroke = Stroke::new(1.5_f32, self.portal_color(portal).gamma_multiply(0.8));
        for wire in portal.wires.iter().take(MOST_TRACED).map(|&wire| &geometry.wires[wire]) {
            let path = WirePath::new(wire.path.from + vec2(PORTAL_STUB, 0.0), wire.path.to - vec2(PORTAL_STUB, 0.0));
            let points: Vec<_> = path.polyline(self.view.zoom).map(|point| self.view.to_screen(point)).collect();
            // The dashes of a very long line are longer, so that there are not too many.
            let dash = (points[0].distance(points[points.len() - 1]) / 400.0).max(5.0);
            ui.painter().extend(Shape::dashed_line(&points, stroke, dash, dash));
        }
    }
}
