//! Paints a node's title bar, which always says what the node does, and its name too where there is room.

use super::drawing::Drawing;
use crate::edit::metrics::TITLE;
use crate::editor::canvas::geometry::view::Detail;
use crate::editor::canvas::title::nickname;
use crate::editor::widgets::fit_text;
use crate::library::Body;
use egui::{Align2, FontId, Rect, Rounding, Ui, vec2};
use egui_phosphor::regular as icon;

/// From further out, a title has room for two or three letters.
const LEAST_TITLE_ZOOM: f32 = 0.18;
/// From further out, a second line would leave no room for the picture.
const LEAST_NAME_ZOOM: f32 = 0.3;

impl Drawing<'_> {
    /// Gives the bar.
    pub fn title_bar(&self, ui: &Ui, index: usize, rect: Rect, rounding: f32) -> Rect {
        let zoom = self.view.zoom;
        let id = self.geometry.id(index);
        let node = &self.graph.nodes[index];
        let signature = &self.geometry.nodes[index].metrics.signature;
        // A cost takes the place of the name, since both on one line would cut each other short.
        let lines = match self.cost_label(index) {
            Some(cost) => Some((signature.title.to_string(), cost)),
            None => nickname(id, node, signature).map(|name| (name.to_owned(), signature.title.to_string())),
        };
        let lines = lines.filter(|_| zoom >= LEAST_NAME_ZOOM);
        let font = |size: f32| FontId::proportional((size * zoom).round().max(if zoom < 0.22 { 8.0 } else { 9.0 }));
        let count = if lines.is_some() { 2.0 } else { 1.0 };
        let least_height = if self.detail == Detail::Rows { 0.0 } else { count * (font(13.0).size + 1.0) + 1.0 };
        let bar = rect.with_max_y(rect.top() + (TITLE * zoom).max(least_height).min(rect.height() * 0.7));
        let rounding = Rounding { sw: 0.0, se: 0.0, ..Rounding::same(rounding) };
        ui.painter().rect_filled(bar, rounding, self.title_color(index));
        if zoom < LEAST_TITLE_ZOOM {
            return bar;
        }

        let strong = self.colors.strong;
        let mut room = bar.shrink2(vec2(9.0 * zoom, 0.0));
        let marks = [
            (self.canvas.solo.as_ref().is_some_and(|solo| solo.node == *id), icon::EYE),
            (node.muted, icon::PROHIBIT),
            (self.detail == Detail::Rows && matches!(signature.body, Body::Subgraph(_)), icon::STACK),
        ];
        for (_, mark) in marks.into_iter().filter(|(is_shown, _)| *is_shown) {
            room.max.x -= fit_text(ui.painter(), room, Align2::RIGHT_CENTER, mark, font(14.0), strong) + 4.0 * zoom;
        }
        let write = |room: Rect, text: &str, size, color| {
            let font = FontId::proportional(font(size).size.min(room.height().round()));
            fit_text(ui.painter(), room, Align2::LEFT_CENTER, text, font, color)
        };
        if let Some((first, second)) = lines {
            let (upper, lower) = room.shrink2(vec2(0.0, 1.5 * zoom)).split_top_bottom_at_fraction(0.5);
            write(upper, &first, 14.0, strong);
            write(lower, &second, 13.0, strong.gamma_multiply(0.75));
        } else {
            write(room, &signature.title, 14.0, strong);
        }
        bar
    }
}
