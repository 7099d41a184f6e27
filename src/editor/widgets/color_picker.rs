//! The colour picker: a square of tints, the same colour as numbers in three spaces, an eyedropper and swatches.

use super::color::intensity;
use super::field::{Field, select_all};
use super::hints::Hints;
use super::number::number;
use super::typing::Typing;
use super::{eyedropper, swatches};
use crate::base::{linear_from_srgb, srgb_from_linear};
use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Align2, Color32, Id, Mesh, Rect, Sense, Stroke, TextEdit, Ui, vec2};
use egui_phosphor::regular as icon;

/// The width of the name before a row of numbers.
const LABEL: f32 = 46.0;
const GAP: f32 = 4.0;

/// What the picker shows. A colour alone cannot say the hue of grey, or how a dim one splits into tint and intensity.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Picked {
    color: [f32; 4],
    /// The tint's hue, saturation and value, 0 to 1. They are of its sRGB codes, as in paint programs.
    hsv: [f32; 3],
    pub intensity: f32,
}

impl Picked {
    pub fn of(ui: &Ui, id: Id, color: [f32; 4]) -> Picked {
        let color = color.map(|channel| if channel.is_finite() { channel } else { 0.0 });
        let known = ui.data(|data| data.get_temp::<Picked>(id));
        known.filter(|picked| picked.color == color).unwrap_or_else(|| {
            let mut picked = Picked { color, hsv: known.map_or([0.0; 3], |known| known.hsv), intensity: 1.0 };
            picked.set_linear([color[0], color[1], color[2]]);
            picked
        })
    }

    fn srgb(&self) -> [f32; 3] {
        rgb_from_hsv(self.hsv.into())
    }

    /// Grey keeps the hue that there was.
    fn hsv_of(&self, srgb: [f32; 3]) -> [f32; 3] {
        let (hue, saturation, value) = hsv_from_rgb(srgb.map(|channel| channel.clamp(0.0, 1.0)));
        [if saturation > 0.0 { hue } else { self.hsv[0] }, saturation, value]
    }

    fn set_linear(&mut self, rgb: [f32; 3]) {
        self.color[..3].copy_from_slice(&rgb);
        self.intensity = intensity(self.color);
        self.hsv = self.hsv_of(rgb.map(|channel| srgb_from_linear(channel / self.intensity)));
    }

    fn set_tint(&mut self, hsv: [f32; 3], intensity: f32) {
        self.hsv = hsv;
        self.intensity = intensity;
        let rgb = self.srgb().map(|code| rounded(linear_from_srgb(code)) * intensity);
        self.color[..3].copy_from_slice(&rgb);
    }
}

/// Fine enough to tell all 8-bit codes apart, and short in a file.
fn rounded(linear: f32) -> f32 {
    (linear * 1e4).round() / 1e4
}

fn codes(srgb: [f32; 3]) -> [u8; 3] {
    srgb.map(|channel| (channel * 255.0).round() as u8)
}

fn on_screen(hsv: [f32; 3]) -> Color32 {
    let [r, g, b] = codes(rgb_from_hsv(hsv.into()));
    Color32::from_rgb(r, g, b)
}

pub(super) fn picker(ui: &mut Ui, id: Id, color: &mut [f32; 4], opaque: bool) {
    let before = Picked::of(ui, id, *color);
    let mut picked = before;
    pads(ui, id, &mut picked);
    let row = Field::row(ui, id.with("hex"), ui.spacing().interact_size.y);
    let (left, right) = row.rect.split_left_right_at_x(row.rect.left() + LABEL);
    let dropper = Field { id: id.with("eyedropper"), rect: left.with_max_x(left.right() - GAP) };
    eyedropper_button(ui, dropper, &mut picked);
    let (left, right) = right.split_left_right_at_fraction(0.38);
    hex(ui, Field { rect: left, ..row }, &mut picked, opaque);
    let mut brightness = picked.intensity;
    let hints = Hints { label: "Intensity", range: Some((1.0, 16.0)), ..Hints::default() };
    number(ui, Field { id: id.with("intensity"), rect: right.with_min_x(right.left() + GAP) }, &mut brightness, hints);
    if brightness != picked.intensity {
        picked.set_tint(picked.hsv, brightness);
    }
    spaces(ui, id, &mut picked);
    if !opaque {
        let row = Field::row(ui, id.with("alpha"), ui.spacing().interact_size.y);
        number(ui, row, &mut picked.color[3], Hints { label: "Alpha", range: Some((0.0, 1.0)), ..hints });
    }
    if let Some([r, g, b, alpha]) = swatches::show(ui, id.with("swatches"), picked.color) {
        picked.set_linear([r, g, b]);
        picked.color[3] = if opaque { picked.color[3] } else { alpha };
    }
    let picked = restored_by_escape(ui, id, before).unwrap_or(picked);
    if picked != before {
        *color = picked.color;
    }
    ui.data_mut(|data| data.insert_temp(id, picked));
}

/// After Escape, the colour that the typing began with. A field can restore only its own rounded number.
fn restored_by_escape(ui: &Ui, id: Id, before: Picked) -> Option<Picked> {
    let typing = Typing::take(ui).inspect(|typing| typing.report(ui));
    let id = id.with("before typing");
    let original = ui.data(|data| data.get_temp::<Picked>(id));
    match typing {
        Some(Typing::Continues) => ui.data_mut(|data| data.insert_temp(id, original.unwrap_or(before))),
        _ => ui.data_mut(|data| data.remove::<Picked>(id)),
    }
    original.filter(|_| typing == Some(Typing::Cancelled))
}

fn pads(ui: &mut Ui, id: Id, picked: &mut Picked) {
    let [hue, saturation, value] = picked.hsv;
    let square = Field::row(ui, id.with("square"), 140.0);
    if let Some(at) = pad(ui, square, vec2(saturation, 1.0 - value), |at| [hue, at.x, 1.0 - at.y]) {
        picked.set_tint([hue, at.x, 1.0 - at.y], picked.intensity);
    }
    let hues = Field::row(ui, id.with("hue"), 16.0);
    if let Some(at) = pad(ui, hues, vec2(hue, 0.5), |at| [at.x, 1.0, 1.0]) {
        picked.set_tint([at.x, saturation, value], picked.intensity);
    }
}

/// A field of colours with a ring on it. Gives where it is being dragged to, from 0 to 1.
fn pad(ui: &Ui, field: Field, ring: egui::Vec2, hsv_at: impl Fn(egui::Vec2) -> [f32; 3]) -> Option<egui::Vec2> {
    const CELLS: u32 = 18;
    let pointer = ui.interact(field.rect, field.id, Sense::click_and_drag()).interact_pointer_pos();
    let mut mesh = Mesh::default();
    for corner in 0..(CELLS + 1).pow(2) {
        let column = corner % (CELLS + 1);
        let row = corner / (CELLS + 1);
        let at = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(field.rect.lerp_inside(at), on_screen(hsv_at(at)));
        if column < CELLS && row < CELLS {
            mesh.indices.extend([0, 1, CELLS + 1, 1, CELLS + 1, CELLS + 2].map(|offset| corner + offset));
        }
    }
    ui.painter().add(mesh);
    let center = field.rect.lerp_inside(ring);
    ui.painter().circle(center, 4.5, on_screen(hsv_at(ring)), Stroke::new(2.5_f32, Color32::BLACK));
    ui.painter().circle_stroke(center, 4.5, Stroke::new(1.5_f32, Color32::WHITE));
    pointer.map(|pointer| (field.rect.clamp(pointer) - field.rect.min) / field.rect.size())
}

fn eyedropper_button(ui: &Ui, field: Field, picked: &mut Picked) {
    if let Some(light) = eyedropper::show(ui.ctx(), field.id) {
        picked.set_linear(light.to_array().map(rounded));
    }
    let response = field.interact(ui, Sense::click());
    field.text(ui, Align2::CENTER_CENTER, icon::EYEDROPPER_SAMPLE, ui.visuals().strong_text_color());
    let tip = "Take a colour from the window. The viewport gives the light that looks like that pixel.";
    if response.clicked() {
        eyedropper::start(ui.ctx(), field.id);
    } else if !eyedropper::is_picking(ui.ctx()) {
        response.on_hover_text(tip);
    }
}

/// One way to give a colour as three numbers.
struct Space {
    name: &'static str,
    tip: &'static str,
    channels: [&'static str; 3],
    /// What stands for 1 in each channel, which is shown as a whole number. `None` shows the numbers as they are.
    scales: Option<[f32; 3]>,
}

const SRGB: Space = Space {
    name: "sRGB",
    tip: "0 to 255, as paint programs and the hex code give it. Intensity multiplies its light.",
    channels: ["R", "G", "B"],
    scales: Some([255.0; 3]),
};
const HSV: Space = Space {
    name: "HSV",
    tip: "Degrees of hue, and saturation and value in percent, of the sRGB colour.",
    channels: ["H", "S", "V"],
    scales: Some([360.0, 100.0, 100.0]),
};
const LINEAR: Space = Space {
    name: "Linear",
    tip: "The light that the shader gets and the file holds, intensity included.",
    channels: ["R", "G", "B"],
    scales: None,
};

fn spaces(ui: &mut Ui, id: Id, picked: &mut Picked) {
    if let Some(srgb) = SRGB.row(ui, id, picked.srgb()) {
        picked.set_tint(picked.hsv_of(srgb), picked.intensity);
    }
    if let Some(hsv) = HSV.row(ui, id, picked.hsv) {
        picked.set_tint(hsv, picked.intensity);
    }
    if let Some(rgb) = LINEAR.row(ui, id, [picked.color[0], picked.color[1], picked.color[2]]) {
        picked.set_linear(rgb);
    }
}

impl Space {
    /// Gives the channels if one has been edited. The others keep the digits that are not shown.
    fn row(&self, ui: &mut Ui, id: Id, before: [f32; 3]) -> Option<[f32; 3]> {
        let row = Field::row(ui, id.with(self.name), ui.spacing().interact_size.y);
        let (label, numbers) = row.rect.split_left_right_at_x(row.rect.left() + LABEL);
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(label.left_center(), Align2::LEFT_CENTER, self.name, font, ui.visuals().text_color());
        ui.interact(label, row.id, Sense::hover()).on_hover_text(self.tip);
        let stride = (numbers.width() + GAP) / 3.0;
        let mut channels = before;
        for (index, channel) in channels.iter_mut().enumerate() {
            let rect = Rect::from_min_size(
                numbers.min + vec2(stride * index as f32, 0.0),
                vec2(stride - GAP, numbers.height()),
            );
            let scale = self.scales.map(|scales| scales[index]);
            let shown = scale.map_or(*channel, |scale| (*channel * scale).round());
            let mut edited = shown;
            let range = (0.0, scale.unwrap_or(1.0));
            let hints = Hints { label: self.channels[index], range: Some(range), ..Hints::default() };
            number(ui, Field { id: row.id.with(index), rect }, &mut edited, hints);
            if edited != shown {
                *channel = scale.map_or(edited, |scale| (edited / scale).clamp(0.0, 1.0));
            }
        }
        (channels != before).then_some(channels)
    }
}

/// The bytes of `RGB`, `RRGGBB` or `RRGGBBAA`, with or without `#`.
fn parse_hex(text: &str) -> Option<Vec<u8>> {
    let digits = text.trim().trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
    let digits: Vec<u8> = digits.collect::<Option<_>>()?;
    match digits.len() {
        3 => Some(digits.iter().map(|digit| digit * 17).collect()),
        6 | 8 => Some(digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect()),
        _ => None,
    }
}

/// The tint follows each keystroke that leaves a whole code.
fn hex(ui: &mut Ui, field: Field, picked: &mut Picked, opaque: bool) {
    let typed = ui.data_mut(|data| data.remove_temp::<String>(field.id));
    let was_typing = typed.is_some();
    let [r, g, b] = codes(picked.srgb());
    let mut text = typed.unwrap_or_else(|| format!("#{r:02X}{g:02X}{b:02X}"));
    let mut output = ui.new_child(egui::UiBuilder::new().max_rect(field.rect));
    let response = output.add(TextEdit::singleline(&mut text).id(field.id).font(egui::TextStyle::Monospace));
    if response.gained_focus() {
        select_all(ui.ctx(), field.id, &text);
    }
    if let Some(bytes) = parse_hex(&text).filter(|_| response.changed()) {
        let share = |index: usize| f32::from(bytes[index]) / 255.0;
        picked.set_tint(picked.hsv_of([0, 1, 2].map(share)), picked.intensity);
        if bytes.len() == 4 && !opaque {
            picked.color[3] = rounded(share(3));
        }
    }
    if ui.memory(|memory| memory.has_focus(field.id)) {
        Typing::Continues.report(ui);
        ui.data_mut(|data| data.insert_temp(field.id, text));
    } else if was_typing {
        Typing::on_leaving(ui).report(ui);
    }
}
