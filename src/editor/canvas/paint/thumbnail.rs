//! Paints a node's thumbnail, and on it the iteration and the range of values that it shows.

use super::drawing::Drawing;
use crate::editor::widgets::short_number;
use crate::render::{Caption, ValueRange};
use egui::epaint::RectShape;
use egui::{Align2, Color32, FontId, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

/// A thumbnail with a shorter side, in points, has no room for words.
const LEAST_CAPTIONED: f32 = 34.0;

/// Such as "-2 to 5"; `None` for values that are shown as they are.
pub fn range_text(caption: &Caption) -> Option<String> {
    let ValueRange { low, high, is_exceeded: [has_lower, has_higher] } = caption.range;
    if caption.range == ValueRange::UNIT {
        return caption.has_non_finite.then(|| "NaN or inf".into());
    }
    // Ends that lie close together need more digits.
    let digits = (low.abs().max(high.abs()) / (high - low)).log10().ceil().clamp(0.0, 5.0) as usize;
    let [low, high] = [low, high].map(|end| short_number(end, 4 + digits));
    let text = match caption.constant {
        Some(value) => short_number(value, 5),
        None => format!("{}{low} to {high}{}", if has_lower { "<" } else { "" }, if has_higher { "+" } else { "" }),
    };
    Some(if caption.has_non_finite { text + ", NaN" } else { text })
}

impl Drawing<'_> {
    pub fn thumbnail(&self, ui: &Ui, index: usize, rect: Rect) {
        let geometry = self.geometry;
        let Some(wire) = geometry.nodes[index].metrics.previewed().map(|output| geometry.wire(index, output)) else {
            return;
        };
        let mut shape = RectShape::filled(rect, 4.0 * self.view.zoom, self.colors.field);
        if let Some((atlas, tiles)) = self.previews.thumbnails
            && let Some(&tile) = tiles.get(&wire)
        {
            shape.fill = if self.previews.are_late { Color32::from_gray(110) } else { Color32::WHITE };
            shape.fill_texture_id = atlas;
            shape.uv = tile;
        }
        ui.painter().add(shape);
        if self.previews.are_late {
            let font = FontId::proportional((16.0 * self.view.zoom).round().max(6.0));
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::HOURGLASS, font, self.colors.weak);
        }
        if self.previews.are_too_costly && rect.width() >= LEAST_CAPTIONED {
            let font = FontId::proportional((rect.width() / 6.0).round());
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Too costly.\nSelect and\npress P.",
                font,
                self.colors.weak,
            );
        }
        let caption = self.previews.captions.and_then(|captions| captions.get(&wire));
        let Some(caption) = caption.filter(|_| rect.width() >= LEAST_CAPTIONED) else { return };
        if let Some(range) = range_text(caption) {
            write_on(ui, rect, Align2::LEFT_BOTTOM, range);
        }
        if !caption.iterations.is_empty() {
            let iterations: Vec<_> = caption.iterations.iter().map(u32::to_string).collect();
            write_on(ui, rect, Align2::LEFT_TOP, format!("#{}", iterations.join(", ")));
        }
    }
}

/// Light words on a dark patch, whatever the theme, since they lie on a picture. They shrink to fit.
fn write_on(ui: &Ui, thumbnail: Rect, corner: Align2, text: String) {
    let layout = |size: f32| ui.painter().layout_no_wrap(text.clone(), FontId::proportional(size), Color32::WHITE);
    let size = (thumbnail.width() * 0.135).round().max(8.0);
    let room = thumbnail.width() - 4.0;
    let galley = layout(size.min((size * room / layout(size).size().x).floor()).max(5.0));
    let patch = corner.align_size_within_rect(galley.size() + vec2(4.0, 0.0), thumbnail);
    ui.painter().rect_filled(patch, 2.0, Color32::from_black_alpha(215));
    ui.painter().galley(patch.min + vec2(2.0, 0.0), galley, Color32::WHITE);
}
