//! Chooses the image of a texture or a volume, and how it is read.

use super::field::{Field, popup, segments};
use super::image_list::{self, ImageContext};
use super::tile::paint_picture;
use super::typing::Typing;
use crate::base::{Filter, Texture, Volume, Wrap};
use egui::{Align, Align2, DragValue, Layout, Sense, Ui};
use egui_phosphor::regular as icon;

/// Each gives whether the user asks for a file.
pub(super) fn texture_button(ui: &mut Ui, field: Field, texture: &mut Texture) -> bool {
    button(ui, field, &mut texture.path, |ui| {
        ui.checkbox(&mut texture.srgb, "Colours (sRGB)")
            .on_hover_text("Wherever it is used as data, such as a normal, a roughness or a mask, it is read as data");
        if texture.srgb {
            ui.checkbox(&mut texture.always_srgb, "Even as data").on_hover_text("Decode sRGB whatever its use");
        }
        segments(ui, "Wrap", &mut texture.wrap, &[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]);
        segments(ui, "Filter", &mut texture.filter, &[Filter::Linear, Filter::Nearest]);
    })
}

pub(super) fn volume_button(ui: &mut Ui, field: Field, volume: &mut Volume) -> bool {
    button(ui, field, &mut volume.path, |ui| {
        let slices = DragValue::new(&mut volume.slices).range(1..=256).clamp_existing_to_range(false);
        let response = ui.add(slices.suffix(" slices"));
        if response.has_focus() {
            Typing::Continues.report(ui);
        } else if response.lost_focus() {
            Typing::on_leaving(ui).report(ui);
        }
    })
}

fn button(ui: &mut Ui, field: Field, path: &mut String, options: impl FnOnce(&mut Ui)) -> bool {
    let Some(context) = ImageContext::load(ui.ctx()) else { return false };
    let response = field.interact(ui, Sense::click());
    let (square, rest) = field.rect.split_left_right_at_x(field.rect.left() + field.rect.height());
    paint_picture(ui, square.shrink(1.0), &context.path_of(path));
    let name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
    Field { rect: rest, ..field }.text(ui, Align2::LEFT_CENTER, name, ui.visuals().strong_text_color());
    let mut browse = false;
    popup(ui, &response, |ui| {
        ui.set_width(image_list::WIDTH);
        ui.horizontal(|ui| {
            browse = ui.button(format!("{}  Choose a file…", icon::FOLDER_OPEN)).clicked();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(egui::Label::new(path.as_str()).truncate())
            });
        });
        image_list::show(ui, field.id, &context, path);
        ui.separator();
        options(ui);
    });
    if browse {
        ui.memory_mut(|memory| memory.close_popup());
    }
    browse
}
