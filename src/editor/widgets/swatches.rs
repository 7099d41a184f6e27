//! Colours that the user keeps, shared by every picker.

use super::color::{intensity, with_alpha};
use super::field::{Field, POPUP_WIDTH};
use super::number::short_number;
use egui::color_picker::show_color_at;
use egui::{Align2, Context, Id, Rect, Sense, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

const COLUMNS: usize = 12;
/// Three rows.
pub const MOST_SWATCHES: usize = 3 * COLUMNS;

/// Linear colours, with their intensity and alpha.
#[derive(Clone, Default)]
pub struct Swatches(pub Vec<[f32; 4]>);

impl Swatches {
    pub fn load(ctx: &Context) -> Swatches {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn store(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }
}

/// The swatches, and a button that adds `current`. Gives the one that was clicked.
pub(super) fn show(ui: &mut Ui, id: Id, current: [f32; 4]) -> Option<[f32; 4]> {
    let Swatches(mut swatches) = Swatches::load(ui.ctx());
    let pitch = POPUP_WIDTH / COLUMNS as f32;
    let rows = (swatches.len() + 1).min(MOST_SWATCHES).div_ceil(COLUMNS);
    let area = Field::row(ui, id, rows as f32 * pitch).rect;
    let cell = |index: usize| {
        let corner = area.min + vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * pitch;
        Field { id: id.with(index), rect: Rect::from_min_size(corner, Vec2::splat(pitch - 2.0)) }
    };
    let mut chosen = None;
    let mut removed = None;
    for (index, swatch) in swatches.iter().enumerate() {
        let field = cell(index);
        let response = ui.interact(field.rect, field.id, Sense::click());
        show_color_at(ui.painter(), with_alpha(*swatch), field.rect);
        if response.hovered() || *swatch == current {
            ui.painter().rect_stroke(field.rect, 0.0, (1.5, ui.visuals().strong_text_color()));
        }
        let tip = format!("Intensity {}. Right-click to remove", short_number(intensity(*swatch), 4));
        let response = response.on_hover_text(tip);
        if response.clicked() {
            chosen = Some(*swatch);
        } else if response.secondary_clicked() {
            removed = Some(index);
        }
    }
    if swatches.len() < MOST_SWATCHES {
        let field = cell(swatches.len());
        let response = field.interact(ui, Sense::click()).on_hover_text("Keep this colour as a swatch");
        field.text(ui, Align2::CENTER_CENTER, icon::PLUS, ui.visuals().text_color());
        if swatches.is_empty() {
            let rest = Field { rect: area.with_min_x(field.rect.right()).with_max_y(field.rect.bottom()), ..field };
            rest.text(ui, Align2::LEFT_CENTER, "Keep as a swatch", ui.visuals().text_color());
        }
        if response.clicked() && !swatches.contains(&current) {
            swatches.push(current);
        }
    }
    if let Some(index) = removed {
        swatches.remove(index);
    }
    Swatches(swatches).store(ui.ctx());
    chosen
}
