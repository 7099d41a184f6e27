//! An image's picture, alone or over its name.

use super::field::fit_text;
use super::thumbnails::{ImageThumbnails, Picture};
use crate::base::Problem;
use egui::{Align2, Color32, FontId, Rect, Response, Sense, TextStyle, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use std::path::Path;

/// The room under a picture for its name.
pub const CAPTION: f32 = 16.0;

/// Paints an image in a square, or a sign that it is late or unreadable. `path` may be `builtin:NAME`.
pub(super) fn paint_picture(ui: &Ui, square: Rect, path: &Path) -> Option<Result<Picture, Problem>> {
    if !ui.is_rect_visible(square) {
        return None;
    }
    let picture = ImageThumbnails::of(ui.ctx()).and_then(|thumbnails| thumbnails.get(path));
    match &picture {
        Some(Ok(Picture { texture, size: [width, height] })) => {
            // A strip in its true shape would be a line.
            let aspect = (*width as f32 / *height as f32).clamp(0.5, 2.0);
            let rect = Rect::from_center_size(square.center(), square.size() * vec2(aspect, 1.0) / aspect.max(1.0));
            ui.painter().rect_filled(square, 0.0, ui.visuals().extreme_bg_color);
            paint_checks(ui, rect);
            egui::Image::from_texture(texture).paint_at(ui, rect);
            ui.painter().rect_stroke(square, 0.0, ui.visuals().widgets.noninteractive.bg_stroke);
        }
        Some(Err(_)) => paint_sign(ui, square, icon::IMAGE_BROKEN, ui.visuals().warn_fg_color),
        None => paint_sign(ui, square, icon::IMAGE, ui.visuals().weak_text_color()),
    }
    picture
}

/// What shows where an image is transparent.
fn paint_checks(ui: &Ui, rect: Rect) {
    let counts = (rect.size() / 8.0).ceil();
    let mut mesh = egui::Mesh::default();
    for row in 0..counts.y as u32 {
        for column in 0..counts.x as u32 {
            let corner = rect.lerp_inside(vec2(column as f32, row as f32) / counts);
            let grey = if (row + column) % 2 == 0 { 60 } else { 90 };
            mesh.add_colored_rect(Rect::from_min_size(corner, rect.size() / counts), Color32::from_gray(grey));
        }
    }
    ui.painter().add(mesh);
}

fn paint_sign(ui: &Ui, square: Rect, glyph: &str, color: Color32) {
    let font = FontId::proportional((square.height() * 0.7).round().clamp(5.0, 40.0));
    ui.painter().text(square.center(), Align2::CENTER_CENTER, glyph, font, color);
}

/// A button, `width` wide, with a name under a square that is left to paint.
fn tile(ui: &mut Ui, width: f32, name: &str, is_chosen: bool) -> (Response, Rect) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, width + CAPTION), Sense::click());
    let look = ui.style().interact_selectable(&response, is_chosen);
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, look.rounding, look.weak_bg_fill);
    }
    if ui.is_rect_visible(rect) {
        let caption = rect.with_min_y(rect.top() + width - 3.0).shrink2(vec2(2.0, 0.0));
        let color = if is_chosen { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
        fit_text(ui.painter(), caption, Align2::CENTER_CENTER, name, TextStyle::Small.resolve(ui.style()), color);
    }
    (response, Rect::from_min_size(rect.min, Vec2::splat(width)).shrink(4.0))
}

pub fn image_tile(ui: &mut Ui, width: f32, path: &Path, name: &str, is_chosen: bool) -> Response {
    let (response, square) = tile(ui, width, name, is_chosen);
    let picture = paint_picture(ui, square, path);
    response.on_hover_ui(|ui| {
        ui.label(path.display().to_string());
        match picture {
            Some(Ok(Picture { size: [width, height], .. })) => _ = ui.label(format!("{width} × {height}")),
            Some(Err(problem)) => _ = ui.colored_label(ui.visuals().warn_fg_color, problem.message),
            None => {}
        }
    })
}

pub fn folder_tile(ui: &mut Ui, width: f32, name: &str) -> Response {
    let (response, square) = tile(ui, width, name, false);
    paint_sign(ui, square, icon::FOLDER_SIMPLE, ui.visuals().text_color());
    response.on_hover_text(name)
}
