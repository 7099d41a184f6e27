//! The editor for any value.

use super::field::Field;
use super::hints::Hints;
use super::typing::Typing;
use super::{color, curve, discrete, gradient, image, number};
use crate::base::Value;
use egui::{Id, Ui, vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edited {
    pub changed: bool,
    /// The gesture is over, and with it the undo step.
    pub finished: bool,
    /// Escape was pressed while a number or a colour was being typed, and the value is as it was before.
    pub cancelled: bool,
    /// The user asks for an image file.
    pub browse: bool,
}

/// One row, as wide as the room there is. Colours, gradients, curves and images open a popup.
pub fn value_editor(ui: &mut Ui, id: Id, value: &mut Value, hints: Hints) -> Edited {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
    value_editor_in(ui, Field { id, rect }, value, hints)
}

/// [`value_editor`] in a given place.
pub fn value_editor_in(ui: &mut Ui, field: Field, value: &mut Value, hints: Hints) -> Edited {
    let before = value.clone();
    let mut browse = false;
    // Forgets what a field outside any value editor reported.
    Typing::take(ui);
    match value {
        Value::Bool(is_on) => discrete::toggle(ui, field, is_on, hints),
        Value::Int(whole) => discrete::whole_number(ui, field, whole, hints),
        Value::Choice(_) => discrete::choice(ui, field, value, hints),
        Value::Float(_) if !hints.choices.is_empty() => discrete::choice(ui, field, value, hints),
        Value::Float(x) => number::number(ui, field, x, hints),
        Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => number::vector(ui, field, value.components_mut(), hints),
        Value::Color(color) => color::button(ui, field.after_label(ui, hints.label), color, hints.opaque),
        Value::Gradient(gradient) => gradient::button(ui, field, gradient),
        Value::Curve(curve) => curve::button(ui, field, curve),
        Value::Texture(texture) => browse = image::texture_button(ui, field, texture),
        Value::Volume(volume) => browse = image::volume_button(ui, field, volume),
    }
    // A file may hold NaN, which is unequal to itself.
    let changed = *value != before && format!("{value:?}") != format!("{before:?}");
    let typing = Typing::take(ui);
    let is_held = match typing {
        Some(Typing::Continues) => true,
        Some(Typing::Cancelled) => false,
        Some(Typing::Finished) | None => ui.input(|input| input.pointer.any_down()),
    };
    let unfinished = field.id.with("unfinished");
    let finished = ui.data_mut(|data| {
        if changed && is_held {
            data.insert_temp(unfinished, true);
        }
        !is_held && (data.remove_temp::<bool>(unfinished).is_some() || changed)
    });
    Edited { changed, finished, cancelled: typing == Some(Typing::Cancelled), browse }
}
