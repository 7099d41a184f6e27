//! Colours: linear in the graph, sRGB on the screen, with an intensity for light brighter than white.

use super::Hints;
use super::field::{Field, POPUP_WIDTH, popup};
use super::number::{number, short_number};
use crate::library::Type;
use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::{Hsva, gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use egui::{Align2, Color32, Id, Sense, TextEdit, Ui};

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
    let [_, r, g, b] = if dark { on_dark } else { on_light }.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

fn intensity(color: [f32; 4]) -> f32 {
    color[..3].iter().copied().fold(1.0, f32::max)
}

/// A linear colour on the screen, opaque. One brighter than white keeps its hue.
pub fn display_color(color: [f32; 4]) -> Color32 {
    let [r, g, b, _] = color.map(|lane| gamma_u8_from_linear_f32(lane / intensity(color)));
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
    if intensity(*color) > 1.0 {
        let ink = if egui::Rgba::from(shown).intensity() > 0.25 { Color32::BLACK } else { Color32::WHITE };
        field.text(ui, Align2::LEFT_CENTER, &format!("×{}", short_number(intensity(*color), 4)), ink);
    }
    popup(ui, &response, |ui| picker(ui, field.id.with("picker"), color, opaque));
}

/// What the picker shows. A colour alone cannot say the hue of grey, or how a dim one splits into tint and intensity.
#[derive(Clone, Copy)]
struct Picked {
    color: [f32; 4],
    tint: Hsva,
    intensity: f32,
}

pub(super) fn picker(ui: &mut Ui, id: Id, color: &mut [f32; 4], opaque: bool) {
    let remembered = ui.data(|data| data.get_temp::<Picked>(id)).filter(|picked| picked.color == *color);
    let before = remembered.unwrap_or_else(|| {
        let [r, g, b, _] = color.map(|lane| (lane / intensity(*color)).max(0.0));
        Picked {
            color: *color,
            tint: Hsva::from_rgba_unmultiplied(r, g, b, color[3].abs()),
            intensity: intensity(*color),
        }
    });
    let Picked { mut tint, mut intensity, .. } = before;
    ui.spacing_mut().slider_width = POPUP_WIDTH;
    color_picker_hsva_2d(ui, &mut tint, if opaque { Alpha::Opaque } else { Alpha::OnlyBlend });
    // egui's picker rounds a colour even when nobody touches it.
    let lanes = |tint: Hsva| glam::vec4(tint.h, tint.s, tint.v, if opaque { 1.0 } else { tint.a });
    if lanes(tint).abs_diff_eq(lanes(before.tint), 1e-5) {
        tint = before.tint;
    }

    let row = Field::row(ui, id.with("intensity"), ui.spacing().interact_size.y);
    let (left, right) = row.rect.split_left_right_at_fraction(0.64);
    let hints = Hints { label: "Intensity", range: Some((1.0, 16.0)), ..Hints::default() };
    number(ui, Field { rect: left.with_max_x(left.right() - 6.0), ..row }, &mut intensity, hints);
    hex(ui, Field { id: id.with("hex"), rect: right }, &mut tint);

    if tint != before.tint || intensity != before.intensity {
        let [r, g, b] = tint.to_rgb().map(|lane| (lane * 1e4).round() * intensity / 1e4);
        *color = [r, g, b, if opaque { color[3] } else { (tint.a * 1e3).round() / 1e3 }];
    }
    ui.data_mut(|data| data.insert_temp(id, Picked { color: *color, tint, intensity }));
}

fn hex(ui: &mut Ui, field: Field, tint: &mut Hsva) {
    let typed = ui.data(|data| data.get_temp::<String>(field.id)).filter(|_| ui.memory(|m| m.has_focus(field.id)));
    let [r, g, b] = tint.to_srgb();
    let mut text = typed.unwrap_or_else(|| format!("#{r:02X}{g:02X}{b:02X}"));
    let mut output = ui.new_child(egui::UiBuilder::new().max_rect(field.rect));
    let response = output.add(TextEdit::singleline(&mut text).id(field.id).font(egui::TextStyle::Monospace));
    if response.gained_focus() {
        super::field::select_all(ui.ctx(), field.id, &text);
    }
    let digits = text.trim().trim_start_matches('#');
    if let (true, 6, Ok(packed)) = (response.changed(), digits.len(), u32::from_str_radix(digits, 16)) {
        let [_, r, g, b] = packed.to_be_bytes().map(linear_f32_from_gamma_u8);
        *tint = Hsva::from_rgba_unmultiplied(r, g, b, tint.a);
    }
    ui.data_mut(|data| data.insert_temp(field.id, text));
}
