//! Chooses the image of a texture or a volume, and how it is read.

use super::field::{Field, POPUP_WIDTH, popup, segments};
use super::typing::Typing;
use crate::base::location::BUILTIN;
use crate::base::{Filter, Kind, Texture, Volume, Wrap};
use egui::{Align, Align2, DragValue, Layout, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icon;

/// Each gives whether the user asks for a file.
pub(super) fn texture_button(ui: &mut Ui, field: Field, texture: &mut Texture) -> bool {
    button(ui, field, icon::IMAGE, &mut texture.path, |ui| {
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
    button(ui, field, icon::CUBE, &mut volume.path, |ui| {
        let slices = DragValue::new(&mut volume.slices).range(1..=256).clamp_existing_to_range(false);
        let response = ui.add(slices.suffix(" slices"));
        if response.has_focus() {
            Typing::Continues.report(ui);
        } else if response.lost_focus() {
            Typing::on_leaving(ui).report(ui);
        }
    })
}

fn button(ui: &mut Ui, field: Field, glyph: &str, path: &mut String, options: impl FnOnce(&mut Ui)) -> bool {
    let response = field.interact(ui, Sense::click());
    let name = path.rsplit(['/', '\\', ':']).next().unwrap_or(path);
    field.text(ui, Align2::LEFT_CENTER, &format!("{glyph}  {name}"), ui.visuals().strong_text_color());
    let mut browse = false;
    popup(ui, &response, |ui| {
        ui.set_width(POPUP_WIDTH);
        ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
            browse = ui.button(format!("{}  Choose a file…", icon::FOLDER_OPEN)).clicked();
            ui.weak(if path.starts_with(BUILTIN) { "Built in" } else { path.as_str() });
            ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
                for (name, _) in Kind::Texture.builtins("") {
                    ui.selectable_value(path, format!("{BUILTIN}{name}"), name);
                }
            });
        });
        ui.separator();
        options(ui);
    });
    if browse {
        ui.memory_mut(|memory| memory.close_popup());
    }
    browse
}
