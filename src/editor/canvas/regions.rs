//! Paints what lies behind the wires: the grid, frames and repeat zones.

use super::card::Drawing;
use super::gesture::Gesture;
use crate::document::Frame;
use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE};
use crate::editor::widgets::{fit_text, type_color};
use crate::library::Type;
use egui::{Align2, Color32, FontId, Mesh, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

const GRID: f32 = 24.0;

pub fn frame_color(frame: &Frame) -> Color32 {
    let [r, g, b] = frame.color.unwrap_or([0.5, 0.55, 0.64]).map(|lane| (lane * 255.0) as u8);
    Color32::from_rgb(r, g, b)
}

impl Drawing<'_> {
    pub fn backdrop(&self, ui: &Ui) {
        let (painter, view, board) = (ui.painter(), &self.canvas.view, &self.canvas.board);
        painter.rect_filled(view.rect, 0.0, self.ink.paper);
        self.grid(ui);
        let joined = if let Gesture::Move(moving) = &self.canvas.gesture { moving.frame.as_ref() } else { None };
        for region in board.frames.iter().filter(|frame| frame.rect.intersects(view.visible())) {
            let (frame, rect) = (&self.graph.frames[&region.id], view.screen_rect(region.rect));
            let color = frame_color(frame);
            let edge = if joined == Some(&region.id) { self.ink.accent } else { color.gamma_multiply(0.45) };
            painter.rect(rect, 10.0 * view.zoom, color.gamma_multiply(0.13), Stroke::new(1.0_f32, edge));
        }
        let color = type_color(Type::Zone, self.ink.dark);
        for zone in board.zones.iter().filter(|zone| zone.rect.intersects(view.visible())) {
            let edge = Stroke::new(1.0_f32, color.gamma_multiply(0.6));
            painter.rect(view.screen_rect(zone.rect), 14.0 * view.zoom, color.gamma_multiply(0.09), edge);
        }
        if board.nodes.len() <= 1 && !self.canvas.is_busy() {
            let hint = "Press Space or double-click to add a node,\nor drag a wire out of a port.";
            let place = view.rect.lerp_inside(vec2(0.35, 0.5));
            painter.text(place, Align2::CENTER_CENTER, hint, FontId::proportional(14.0), self.ink.weak);
        }
    }

    /// From far out the titles are the map, so they stay readable, on a patch over whatever is in the way.
    pub fn frame_titles(&self, ui: &Ui) {
        let (painter, view) = (ui.painter(), &self.canvas.view);
        let font = FontId::proportional((17.0 * view.zoom).round().max(11.0));
        let height = (FRAME_TITLE + FRAME_MARGIN / 2.0) * view.zoom;
        for region in self.canvas.board.frames.iter().filter(|frame| frame.rect.intersects(view.visible())) {
            let (frame, rect) = (&self.graph.frames[&region.id], view.screen_rect(region.rect));
            let (color, bottom) = (frame_color(frame), rect.top() + height);
            let top = rect.top().min(bottom - font.size - 4.0);
            let room = Rect::from_x_y_ranges(rect.x_range().shrink((FRAME_MARGIN * view.zoom).max(3.0)), top..=bottom);
            let (patch, ink) = (painter.add(Shape::Noop), color.lerp_to_gamma(self.ink.strong, 0.6));
            let width = fit_text(painter, room, Align2::LEFT_CENTER, &frame.title, font.clone(), ink);
            if top < rect.top() && width > 0.0 {
                let behind = room.with_max_x(room.left() + width).expand2(vec2(3.0, 0.0));
                painter.set(patch, Shape::rect_filled(behind, 3.0, self.ink.paper.lerp_to_gamma(color, 0.25)));
            }
        }
    }

    fn grid(&self, ui: &Ui) {
        let view = &self.canvas.view;
        let doublings = (1.0 / view.zoom).log2().ceil().max(0.0);
        let step = GRID * doublings.exp2();
        let first = view.screen((view.visible().min.to_vec2() / step).floor().to_pos2() * step);
        let (spacing, mut dots) = (step * view.zoom, Mesh::default());
        let counts = (view.rect.size() / spacing).ceil();
        for row in 0..=counts.y as u32 {
            for column in 0..=counts.x as u32 {
                let corner =
                    ui.painter().round_pos_to_pixels(pos2(column as f32, row as f32) * spacing + first.to_vec2());
                dots.add_colored_rect(Rect::from_min_size(corner, Vec2::splat(2.0)), self.ink.grid);
            }
        }
        ui.painter().add(Shape::mesh(dots));
    }
}
