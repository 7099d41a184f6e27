//! A map of the whole graph in a corner, while some of it is far out of view. Pressing on it moves the view there.

use crate::editor::canvas::colors::CanvasColors;
use crate::editor::canvas::state::Canvas;
use egui::emath::RectTransform;
use egui::{Mesh, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};

const MOST_SIZE: Vec2 = vec2(170.0, 110.0);
const PADDING: f32 = 6.0;
/// Of a larger graph, an even sample shows the same outline.
const MOST_BOXES: usize = 1000;

impl Canvas {
    /// Gives whether the pointer is on it.
    pub(super) fn show_minimap(&mut self, ui: &Ui) -> bool {
        let bounds = self.geometry.bounds();
        let view = &mut self.view;
        let id = ui.id().with("minimap");
        let is_far_out_of_view = !view.visible().scale_from_center(2.0).contains_rect(bounds);
        let is_needed = self.geometry.nodes.len() > 3 && is_far_out_of_view || ui.ctx().is_being_dragged(id);
        if self.hides_minimap || !is_needed || view.rect.size().min_elem() < 2.0 * MOST_SIZE.y {
            return false;
        }
        let size = bounds.size() * (MOST_SIZE / bounds.size()).min_elem();
        let corner = view.rect.right_bottom() - Vec2::splat(10.0);
        let panel = Rect::from_min_max(corner - size.max(Vec2::splat(24.0)) - Vec2::splat(2.0 * PADDING), corner);
        let to_map = RectTransform::from_to(bounds, Rect::from_center_size(panel.center(), size));
        let response = ui.interact(panel, id, Sense::drag());
        if let Some(pointer) = response.interact_pointer_pos() {
            view.pan((view.center - to_map.inverse().transform_pos_clamped(pointer)) * view.zoom);
            ui.ctx().request_repaint();
        }

        let colors = CanvasColors::of(ui.visuals());
        let painter = ui.painter_at(panel.expand(1.0));
        painter.rect(panel, 5.0, colors.background, Stroke::new(1.0_f32, colors.weak.gamma_multiply(0.4)));
        let mut boxes = Mesh::default();
        for (id, node) in self.geometry.nodes.iter().step_by(self.geometry.nodes.len().div_ceil(MOST_BOXES).max(1)) {
            let color = if self.selection.contains(id) { colors.accent } else { colors.title(&node.metrics.signature) };
            let rect = to_map.transform_rect(node.rect);
            boxes.add_colored_rect(Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.5))), color);
        }
        painter.add(Shape::mesh(boxes));
        let seen = to_map.transform_rect(view.visible()).expand(1.0).intersect(panel.shrink(2.0));
        if seen.is_positive() {
            painter.rect(seen, 2.0, colors.strong.gamma_multiply(0.06), Stroke::new(1.0_f32, colors.text));
        }
        self.pointer.is_some_and(|pointer| panel.contains(pointer))
    }
}
