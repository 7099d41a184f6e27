//! Colours: linear in the graph, sRGB on the screen, with an intensity for light brighter than white.

use super::color_picker::{Picked, picker};
use super::field::{Field, popup};
use super::number::short_number;
use crate::editor::theme::rgb;
use crate::library::Type;
use egui::color_picker::show_color_at;
use egui::ecolor::gamma_u8_from_linear_f32;
use egui::{Align2, Color32, Sense, Ui};

/// The colour of a type's ports and wires.
pub fn type_color(ty: Type, dark: bool) -> Color32 {
    let [on_dark, on_light]: [u32; 2] = match ty {
        Type::Any => [0xa8aeb8, 0x737a86],
        Type::Float => [0x7fd0e6, 0x1b8aa8],
        Type::Vec2 => [0x8fe08a, 0x35963a],
        Type::Vec3 | Type::Rgb => [0xf0d878, 0xb38a08],
        Type::Vec4 | Type::Color => [0xf2a6dc, 0xc0489c],
        Type::Gradient | Type::Curve => [0xb49cff, 0x7556dc],
        Type::Texture | Type::Volume => [0xff9470, 0xd4552a],
        Type::Zone => [0x5cc2a6, 0x1f8f72],
    };
    rgb(if dark { on_dark } else { on_light })
}

pub(super) fn intensity(color: [f32; 4]) -> f32 {
    color[..3].iter().copied().fold(1.0, f32::max)
}

/// A linear colour on the screen, opaque. One brighter than white keeps its hue.
pub fn display_color(color: [f32; 4]) -> Color32 {
    let [r, g, b, _] = color.map(|channel| gamma_u8_from_linear_f32(channel / intensity(color)));
    Color32::from_rgb(r, g, b)
}

pub(super) fn with_alpha(color: [f32; 4]) -> Color32 {
    display_color(color).gamma_multiply(if color[3] > 0.0 { color[3].min(1.0) } else { 0.0 })
}

pub(super) fn button(ui: &mut Ui, field: Field, color: &mut [f32; 4], opaque: bool) {
    let response = field.interact(ui, Sense::click());
    let shown = display_color(*color);
    ui.painter().rect(field.rect, field.rounding(), shown, ui.visuals().widgets.noninteractive.bg_stroke);
    if !opaque && color[3] < 1.0 {
        let (_, right) = field.rect.shrink(2.0).split_left_right_at_fraction(0.7);
        show_color_at(ui.painter(), with_alpha(*color), right);
    }
    let id = field.id.with("picker");
    let brightness = Picked::of(ui, id, *color).intensity;
    if brightness != 1.0 {
        let text_color = if egui::Rgba::from(shown).intensity() > 0.25 { Color32::BLACK } else { Color32::WHITE };
        field.text(ui, Align2::LEFT_CENTER, &format!("×{}", short_number(brightness, 4)), text_color);
    }
    popup(ui, &response, |ui| picker(ui, id, color, opaque));
}
