//! The checkbox, the field for a whole number, and the dropdown.

use super::field::{Field, popup};
use super::hints::Hints;
use super::number::{number_with_speed, short_number};
use crate::base::Value;
use crate::base::discrete::MAX_INT;
use egui::{Align, Align2, Layout, ScrollArea, Sense, Shape, Stroke, Ui, Vec2, vec2};

/// Ten pixels of dragging for each step.
const WHOLE_NUMBER_SPEED: f64 = 0.1;

/// The whole row takes the click.
pub(super) fn toggle(ui: &mut Ui, field: Field, is_on: &mut bool, hints: Hints) {
    let response = ui.interact(field.rect, field.id, Sense::click());
    if response.clicked() {
        *is_on = !*is_on;
    }
    let side = field.rect.height() * 0.8;
    let align = if hints.label.is_empty() { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
    let square = align.align_size_within_rect(Vec2::splat(side), field.rect);
    let visuals = ui.style().interact(&response);
    let accent = ui.visuals().selection.stroke.color;
    let (fill, outline) = if *is_on { (accent, accent) } else { (visuals.bg_fill, ui.visuals().weak_text_color()) };
    ui.painter().rect(square, field.rounding(), fill, Stroke::new(side * 0.06, outline));
    if *is_on {
        let tick = [vec2(0.22, 0.52), vec2(0.43, 0.73), vec2(0.78, 0.28)].map(|at| square.lerp_inside(at));
        ui.painter().add(Shape::line(tick.into(), Stroke::new(side * 0.13, ui.visuals().extreme_bg_color)));
    }
    let rect = field.rect.with_max_x(square.left());
    Field { rect, ..field }.text(ui, Align2::LEFT_CENTER, hints.label, ui.visuals().text_color());
}

pub(super) fn whole_number(ui: &mut Ui, field: Field, whole: &mut i32, hints: Hints) {
    let before = *whole as f32;
    let mut number = before;
    number_with_speed(ui, field, &mut number, hints, WHOLE_NUMBER_SPEED);
    if number != before {
        *whole = (number.round() as i32).clamp(-MAX_INT, MAX_INT);
    }
}

/// `value` is a choice, or a number that stands for one. What is picked is always a choice.
pub(super) fn choice(ui: &mut Ui, field: Field, value: &mut Value, hints: Hints) {
    let response = field.interact(ui, Sense::click());
    let number = value.as_number(hints.choices);
    let index = (0..hints.choices.len()).find(|index| number == Some(*index as f32));
    let name = match (index, &*value) {
        (Some(index), _) => hints.choices[index].replace('_', " "),
        (None, Value::Choice(unknown)) => format!("{unknown}?"),
        (None, _) => short_number(number.unwrap_or_default(), 5),
    };
    field.labelled_text(ui, hints.label, &format!("{name} {}", egui_phosphor::regular::CARET_DOWN));
    popup(ui, &response, |ui| {
        ui.set_width(field.rect.width().max(140.0));
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
                for (option, name) in hints.choices.iter().enumerate() {
                    if ui.selectable_label(index == Some(option), name.replace('_', " ")).clicked() {
                        *value = Value::Choice(name.clone());
                        ui.memory_mut(|memory| memory.close_popup());
                    }
                }
            });
        });
    });
}
