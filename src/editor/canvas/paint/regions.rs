//! Paints what lies behind the wires: the grid, frames and repeat zones.

use super::drawing::Drawing;
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE, ZONE_MARGIN};
use crate::editor::canvas::colors::frame_color;
use crate::editor::canvas::tools::gesture::Gesture;
use crate::editor::widgets::{fit_text, type_color};
use crate::library::Type;
use egui::{Align2, FontId, Mesh, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

const GRID: f32 = 24.0;

impl Drawing<'_> {
    pub fn backdrop(&self, ui: &Ui) {
        let painter = ui.painter();
        let view = self.view;
        let geometry = self.geometry;
        painter.rect_filled(view.rect, 0.0, self.colors.background);
        self.grid(ui);
        let joined = if let Gesture::Move(moving) = &self.canvas.gesture { moving.frame.as_ref() } else { None };
        for region in self.canvas.in_view.frames.iter().map(|&frame| &self.geometry.frames[frame]) {
            let frame = &self.graph.frames[&region.id];
            let rect = view.screen_rect(region.rect);
            let color = frame_color(frame.color);
            let edge = if joined == Some(&region.id) { self.colors.accent } else { color.gamma_multiply(0.45) };
            painter.rect(rect, 10.0 * view.zoom, color.gamma_multiply(0.13), Stroke::new(1.0_f32, edge));
        }
        let color = type_color(Type::Zone, self.colors.dark);
        let edge = Stroke::new(1.0_f32, color.gamma_multiply(0.6));
        let zone_box =
            |rect: Rect| painter.rect(view.screen_rect(rect), 14.0 * view.zoom, color.gamma_multiply(0.09), edge);
        for &(zone, covers_others) in &self.canvas.in_view.zones {
            let zone = &geometry.zones[zone];
            if !covers_others {
                zone_box(zone.rect);
                continue;
            }
            // A box around each of its nodes keeps the others from seeming to be in the loop.
            let rects = zone.members.iter().map(|&member| geometry.nodes[member].rect.expand(ZONE_MARGIN));
            for rect in rects.filter(|rect| rect.intersects(view.visible())) {
                zone_box(rect);
            }
        }
        if geometry.nodes.len() <= 1 && !self.canvas.is_busy() {
            let hint = "Press Space or double-click to add a node,\nor drag a wire out of a port.";
            let place = view.rect.lerp_inside(vec2(0.35, 0.5));
            painter.text(place, Align2::CENTER_CENTER, hint, FontId::proportional(14.0), self.colors.weak);
        }
    }

    /// From far out the titles are the map, so they stay readable, on a patch over whatever is in the way.
    pub fn frame_titles(&self, ui: &Ui) {
        let painter = ui.painter();
        let view = self.view;
        let font = FontId::proportional((17.0 * view.zoom).round().max(11.0));
        let height = (FRAME_TITLE + FRAME_MARGIN / 2.0) * view.zoom;
        for region in self.canvas.in_view.frames.iter().map(|&frame| &self.geometry.frames[frame]) {
            let frame = &self.graph.frames[&region.id];
            let rect = view.screen_rect(region.rect);
            let color = frame_color(frame.color);
            let bottom = rect.top() + height;
            let top = rect.top().min(bottom - font.size - 4.0);
            let room = Rect::from_x_y_ranges(rect.x_range().shrink((FRAME_MARGIN * view.zoom).max(3.0)), top..=bottom);
            let patch = painter.add(Shape::Noop);
            let text_color = color.lerp_to_gamma(self.colors.strong, 0.6);
            let width = fit_text(painter, room, Align2::LEFT_CENTER, &frame.title, font.clone(), text_color);
            if top < rect.top() && width > 0.0 {
                let behind = room.with_max_x(room.left() + width).expand2(vec2(3.0, 0.0));
                painter.set(patch, Shape::rect_filled(behind, 3.0, self.colors.background.lerp_to_gamma(color, 0.25)));
            }
        }
    }

    fn grid(&self, ui: &Ui) {
        let view = self.view;
        let doublings = (1.0 / view.zoom).log2().ceil().max(0.0);
        let step = GRID * doublings.exp2();
        let first = view.to_screen((view.visible().min.to_vec2() / step).floor().to_pos2() * step);
        let spacing = step * view.zoom;
        let mut dots = Mesh::default();
        let counts = (view.rect.size() / spacing).ceil();
        for row in 0..=counts.y as u32 {
            for column in 0..=counts.x as u32 {
                let corner =
                    ui.painter().round_pos_to_pixels(pos2(column as f32, row as f32) * spacing + first.to_vec2());
                dots.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(2.0)), self.colors.grid);
            }
        }
        ui.painter().add(Shape::mesh(dots));
    }
}
