//! Colours: linear in the graph, sRGB on the screen, with an intensity for light brighter than white.

use super::field::{Field, popup, select_all};
use super::hints::Hints;
use super::number::{number, short_number};
use super::typing::Typing;
use crate::editor::theme::rgb;
use crate::library::Type;
use egui::color_picker::show_color_at;
use egui::ecolor::{Hsva, HsvaGamma, gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use egui::{Align2, Color32, Id, Mesh, Sense, Stroke, TextEdit, Ui, vec2};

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

fn intensity(color: [f32; 4]) -> f32 {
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

/// What the picker shows. A colour alone cannot say the hue of grey, or how a dim one splits into tint and intensity.
#[derive(Clone, Copy, PartialEq)]
struct Picked {
    color: [f32; 4],
    tint: HsvaGamma,
    intensity: f32,
}

impl Picked {
    fn of(ui: &Ui, id: Id, color: [f32; 4]) -> Picked {
        let color = color.map(|channel| if channel.is_finite() { channel } else { 0.0 });
        ui.data(|data| data.get_temp::<Picked>(id)).filter(|picked| picked.color == color).unwrap_or_else(|| {
            let [r, g, b, _] = color.map(|channel| (channel / intensity(color)).max(0.0));
            Picked { color, tint: Hsva::from_rgba_unmultiplied(r, g, b, color[3]).into(), intensity: intensity(color) }
        })
    }
}

pub(super) fn picker(ui: &mut Ui, id: Id, color: &mut [f32; 4], opaque: bool) {
    let before = Picked::of(ui, id, *color);
    let Picked { mut tint, mut intensity, .. } = before;
    let shown = HsvaGamma { a: 1.0, ..tint };
    let mut darkness = 1.0 - tint.v;
    let square = Field::row(ui, id.with("square"), 140.0);
    if pad(ui, square, &mut tint.s, Some(&mut darkness), |s, y| HsvaGamma { s, v: 1.0 - y, ..shown }) {
        tint.v = 1.0 - darkness;
    }
    let hues = Field::row(ui, id.with("hue"), 16.0);
    pad(ui, hues, &mut tint.h, None, |h, _| HsvaGamma { h, s: 1.0, v: 1.0, a: 1.0 });

    let row = Field::row(ui, id.with("intensity"), ui.spacing().interact_size.y);
    let (left, right) = row.rect.split_left_right_at_fraction(0.64);
    let hints = Hints { label: "Intensity", range: Some((1.0, 16.0)), ..Hints::default() };
    number(ui, Field { rect: left.with_max_x(left.right() - 6.0), ..row }, &mut intensity, hints);
    let restored = hex(ui, Field { id: id.with("hex"), rect: right }, &mut tint, *color);
    if !opaque {
        let row = Field::row(ui, id.with("alpha"), ui.spacing().interact_size.y);
        number(ui, row, &mut tint.a, Hints { label: "Alpha", range: Some((0.0, 1.0)), ..hints });
    }

    let mut picked = Picked { tint, intensity, ..before };
    if let Some(original) = restored {
        *color = original;
        picked = Picked::of(ui, id, original);
    } else if picked != before {
        let [r, g, b] = Hsva::from(tint).to_rgb().map(|channel| (channel * 1e4).round() / 1e4 * intensity);
        *color = [r, g, b, tint.a];
        picked.color = *color;
    }
    ui.data_mut(|data| data.insert_temp(id, picked));
}

/// A field of colours with a ring to drag across it, and down it if there is a `y`. Gives whether it is being dragged.
fn pad(ui: &Ui, field: Field, x: &mut f32, y: Option<&mut f32>, color_at: impl Fn(f32, f32) -> HsvaGamma) -> bool {
    const CELLS: u32 = 18;
    let pointer = ui.interact(field.rect, field.id, Sense::click_and_drag()).interact_pointer_pos();
    let share = pointer.map(|pointer| (field.rect.clamp(pointer) - field.rect.min) / field.rect.size());
    *x = share.map_or(*x, |share| share.x);
    let y = y.map_or(0.5, |y| {
        *y = share.map_or(*y, |share| share.y);
        *y
    });
    let mut mesh = Mesh::default();
    for corner in 0..(CELLS + 1).pow(2) {
        let column = corner % (CELLS + 1);
        let row = corner / (CELLS + 1);
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(field.rect.lerp_inside(at), color_at(at.x, at.y).into());
        if column < CELLS && row < CELLS {
            mesh.indices.extend([0, 1, CELLS + 1, 1, CELLS + 1, CELLS + 2].map(|offset| corner + offset));
        }
    }
    ui.painter().add(mesh);
    let ring = field.rect.lerp_inside(vec2(*x, y));
    ui.painter().circle(ring, 4.5, color_at(*x, y), Stroke::new(2.5_f32, Color32::BLACK));
    ui.painter().circle_stroke(ring, 4.5, Stroke::new(1.5_f32, Color32::WHITE));
    pointer.is_some()
}

/// The hex field while it has the focus.
#[derive(Clone)]
struct TypedHex {
    text: String,
    /// What Escape restores.
    original: [f32; 4],
}

/// The tint follows each keystroke that leaves six digits. After Escape, gives the colour that the typing began with.
fn hex(ui: &mut Ui, field: Field, tint: &mut HsvaGamma, color: [f32; 4]) -> Option<[f32; 4]> {
    let stored = ui.data(|data| data.get_temp::<TypedHex>(field.id));
    let was_typing = stored.is_some();
    let [r, g, b] = Hsva::from(*tint).to_srgb();
    let mut typed = stored.unwrap_or_else(|| TypedHex { text: format!("#{r:02X}{g:02X}{b:02X}"), original: color });
    let mut output = ui.new_child(egui::UiBuilder::new().max_rect(field.rect));
    let response = output.add(TextEdit::singleline(&mut typed.text).id(field.id).font(egui::TextStyle::Monospace));
    if response.gained_focus() {
        select_all(ui.ctx(), field.id, &typed.text);
    }
    let digits = typed.text.trim().trim_start_matches('#');
    if response.changed()
        && digits.len() == 6
        && let Ok(packed) = u32::from_str_radix(digits, 16)
    {
        let [_, r, g, b] = packed.to_be_bytes().map(linear_f32_from_gamma_u8);
        *tint = Hsva::from_rgba_unmultiplied(r, g, b, tint.a).into();
    }
    if ui.memory(|memory| memory.has_focus(field.id)) {
        Typing::Continues.report(ui);
        ui.data_mut(|data| data.insert_temp(field.id, typed));
        return None;
    }
    if !was_typing {
        return None;
    }
    ui.data_mut(|data| data.remove::<TypedHex>(field.id));
    let typing = Typing::on_leaving(ui);
    typing.report(ui);
    (typing == Typing::Cancelled).then_some(typed.original)
}
