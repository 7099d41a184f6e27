//! Paints wires, what they do to components, and their numbers at the inspected pixel.

use super::drawing::{Drawing, MOST_WATCHED};
use crate::document::Wire;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::WireGeometry;
use crate::editor::canvas::geometry::view::Detail;
use crate::editor::canvas::geometry::wire_path::WirePath;
use crate::editor::canvas::tools::gesture::Gesture;
use crate::editor::canvas::tools::palette::PaletteMode;
use crate::editor::canvas::tools::wire_drag::WireEnd;
use crate::editor::widgets::{short_number, type_color};
use crate::library::Type;
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};

/// What happens to a vector's components on the way into a port of another width.
fn width_change(given: Type, taken: Type) -> Option<&'static str> {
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
    /// Gives the curved wires and the portals that have an end in view.
    pub fn wires(&self, ui: &Ui) -> Vec<WireGeometry> {
        let in_view = &self.canvas.in_view;
        let detached = match &self.canvas.gesture {
            Gesture::Wire(drag) => drag.detached.as_ref().and_then(|input| self.geometry.row_of(input)),
            _ => None,
        };
        let shown = |indices: &[usize]| -> Vec<WireGeometry> {
            let wires = indices.iter().map(|&index| self.geometry.wires[index]);
            wires.filter(|wire| detached != Some((wire.to, wire.row))).collect()
        };
        for indices in in_view.straight_wires(self.detail) {
            self.straight_wires(ui, indices);
        }
        let [mut ending, passing] = in_view.curved_wires(self.detail).map(shown);
        self.curved_wires(ui, &passing);
        self.curved_wires(ui, &ending);
        ending.extend(shown(&in_view.portal_wires));
        ending
    }

    /// Thin and faint, as one mesh.
    fn straight_wires(&self, ui: &Ui, indices: &[usize]) {
        let mut mesh = Mesh::default();
        mesh.reserve_vertices(4 * indices.len());
        mesh.reserve_triangles(2 * indices.len());
        for wire in indices.iter().map(|&index| &self.geometry.wires[index]) {
            let from = self.view.to_screen(wire.path.from);
            let to = self.view.to_screen(wire.path.to);
            let side = (to - from).normalized().rot90() * 0.5;
            let color = type_color(wire.ty, self.colors.dark).gamma_multiply(0.35);
            let first = mesh.vertices.len() as u32;
            for corner in [from + side, from - side, to + side, to - side] {
                mesh.colored_vertex(corner, color);
            }
            mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| first + corner));
        }
        ui.painter().add(Shape::mesh(mesh));
    }

    fn curved_wires(&self, ui: &Ui, wires: &[WireGeometry]) {
        let highlighted = match (&self.canvas.gesture, self.hover) {
            (Gesture::Move(moving), _) => moving.splice.as_ref().and_then(|input| self.geometry.row_of(input)),
            (_, Hit::Wire(node, row)) => Some((node, row)),
            _ => None,
        };
        let is_selected = |node: usize| self.canvas.selection.contains(self.geometry.id(node));
        for wire in wires {
            let color = type_color(wire.ty, self.colors.dark);
            let (color, weight) = if highlighted == Some((wire.to, wire.row)) {
                (self.colors.accent, 1.8)
            } else if self.port_problem(wire.to, wire.row).is_some_and(|problem| problem.is_error()) {
                (self.colors.error, 1.2)
            } else if wire.ty == Type::Zone {
                (color.gamma_multiply(0.35), 1.0)
            } else if is_selected(wire.from) || is_selected(wire.to) {
                (color, 1.3)
            } else {
                (color.lerp_to_gamma(self.colors.background, 0.28), 1.0)
            };
            self.curve(ui, wire.path, color, weight);
        }
    }

    fn curve(&self, ui: &Ui, path: WirePath, color: Color32, weight: f32) {
        let stroke = Stroke::new((2.2 * self.view.zoom).clamp(1.0, 3.5) * weight, color);
        let points = path.polyline(self.view.zoom).map(|point| self.view.to_screen(point));
        ui.painter().add(Shape::line(points.collect(), stroke));
    }

    /// Gives the outputs whose numbers would be shown.
    pub fn wire_labels(&self, ui: &Ui, wires: &[WireGeometry]) -> Vec<Wire> {
        if self.detail == Detail::Boxes {
            return Vec::new();
        }
        for wire in wires.iter().filter(|_| self.detail == Detail::Rows) {
            if let Some(change) = width_change(wire.ty, self.geometry.nodes[wire.to].inputs[wire.row].ty) {
                let place = self.view.to_screen(wire.path.to - vec2(if wire.is_portal { 23.0 } else { 9.0 }, 0.0));
                self.tag(ui, place, Align2::RIGHT_CENTER, change, self.font(10.5), self.colors.text);
            }
        }
        let numbers = wires.iter().filter(|wire| wire.ty.is_number());
        let mut sources: Vec<_> = numbers.map(|wire| (wire.from, wire.output)).collect();
        sources.sort_unstable();
        sources.dedup();
        let mut wanted = Vec::new();
        let mut above = None;
        for (node, output) in sources.into_iter().take(MOST_WATCHED) {
            let wire = self.geometry.wire(node, output);
            if let Some(components) = self.previews.readings.and_then(|readings| readings.get(&wire)) {
                let has_ended = self.previews.ended.is_some_and(|ended| ended.contains(&wire));
                let top = above.filter(|(other, _)| *other == node).map_or(f32::MIN, |(_, bottom)| bottom);
                above = Some((node, self.reading(ui, (node, output), components, has_ended, top)));
            }
            wanted.push(wire);
        }
        wanted
    }

    /// Keeps below `top`, where the numbers of the node's output above end. Gives where its own end.
    fn reading(&self, ui: &Ui, (node, output): (usize, usize), components: &[f32], has_ended: bool, top: f32) -> f32 {
        let node = &self.geometry.nodes[node];
        // A column would push the numbers of the next output beside another port.
        let separator = if node.outputs.len() == 1 { "\n" } else { " " };
        let text = components.iter().map(|&x| short_number(x, 5)).collect::<Vec<_>>().join(separator);
        let color = if has_ended { self.colors.warning } else { self.colors.strong };
        let color = if components.iter().all(|x| x.is_finite()) { color } else { self.colors.error };
        let color = if self.previews.are_late { color.gamma_multiply(0.35) } else { color };
        // Beside a lone output there is room on the node, where the numbers hide no other.
        let (side, anchor) =
            if node.outputs.len() == 1 { (-8.0, Align2::RIGHT_CENTER) } else { (8.0, Align2::LEFT_CENTER) };
        let place = self.view.to_screen(node.output_port(output) + vec2(side, 0.0));
        let font = FontId::monospace((12.0 * self.view.zoom).round().max(9.0));
        let half_height = (text.lines().count() as f32 * ui.fonts(|fonts| fonts.row_height(&font))) / 2.0 + 2.0;
        let moved = Pos2 { y: place.y.max(top + half_height), ..place };
        if moved != place {
            let port = self.view.to_screen(node.output_port(output));
            ui.painter().line_segment([port, moved], Stroke::new(1.0_f32, color));
        }
        self.tag(ui, moved, anchor, &text, font, color);
        moved.y + half_height
    }

    /// The wire, box or cut that the user is making.
    pub fn gesture(&self, ui: &Ui) {
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or_default();
        match &self.canvas.gesture {
            Gesture::Wire(drag) => {
                let snapped = drag.target.as_ref().and_then(|target| target.position(self.geometry));
                let color = drag.refusal.as_ref().map(|_| self.colors.error);
                self.loose_wire(ui, &drag.fixed, snapped.unwrap_or(self.view.to_graph(pointer)), color);
                if let Some(refusal) = &drag.refusal {
                    let place = pointer + Vec2::splat(16.0);
                    let font = FontId::proportional(13.0);
                    self.tag(ui, place, Align2::LEFT_TOP, &refusal.message, font, self.colors.error);
                }
            }
            Gesture::Select { corner, .. } => {
                let rect = Rect::from_two_pos(self.view.to_screen(*corner), pointer);
                let accent = self.colors.accent;
                ui.painter().rect(rect, 2.0, accent.gamma_multiply(0.1), Stroke::new(1.0_f32, accent));
            }
            Gesture::Cut(points) => {
                let points: Vec<_> = points.iter().map(|&point| self.view.to_screen(point)).collect();
                ui.painter().extend(Shape::dashed_line(&points, Stroke::new(1.5_f32, self.colors.error), 6.0, 4.0));
            }
            _ => {
                if let Some(palette) = &self.canvas.palette
                    && let PaletteMode::Connect(fixed) = &palette.mode
                {
                    self.loose_wire(ui, fixed, palette.graph_position, None);
                }
            }
        }
    }

    /// A wire with one end at a port, by default in that port's colour.
    fn loose_wire(&self, ui: &Ui, fixed: &WireEnd, loose: Pos2, color: Option<Color32>) {
        let Some(port) = fixed.position(self.geometry) else { return };
        let path = if fixed.is_output() { WirePath::new(port, loose) } else { WirePath::new(loose, port) };
        let color = color.unwrap_or(type_color(fixed.ty(self.geometry), self.colors.dark));
        self.curve(ui, path, color, 1.3);
        ui.painter().circle_filled(self.view.to_screen(loose), 4.0, color);
    }
}
