//! Numbers that are dragged or typed, and vectors of them.

use super::arithmetic::evaluate;
use super::field::{Field, select_all};
use super::hints::Hints;
use super::typing::Typing;
use egui::{Align, CursorIcon, Layout, Margin, Rect, Response, Sense, TextEdit, Ui, UiBuilder, vec2};

/// A number in about `room` characters.
pub fn short_number(x: f32, room: usize) -> String {
    let whole = format!("{x:.0}").len();
    let text = format!("{x:.*}", room.saturating_sub(whole + 1).min(4));
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    match text {
        _ if x == 0.0 => "0".into(),
        "0" | "-0" if x.abs() >= 1e-2 => format!("{x:.2}"),
        "0" | "-0" => format!("{x:.0e}"),
        _ if whole > room.max(5) => format!("{x:.1e}"),
        _ => text.into(),
    }
}

pub(super) fn number(ui: &mut Ui, field: Field, x: &mut f32, hints: Hints) {
    number_with_speed(ui, field, x, hints, 0.01);
}

/// `least_speed` is how far a pixel of dragging moves a number that has no range.
pub(super) fn number_with_speed(ui: &mut Ui, field: Field, x: &mut f32, hints: Hints, least_speed: f64) {
    // Asking first lets Tab bring the focus here in this frame.
    let has_focus = ui.memory_mut(|memory| {
        memory.interested_in_focus(field.id);
        memory.has_focus(field.id)
    });
    if has_focus {
        return typed(ui, field, x);
    }
    // The focus went elsewhere before this frame.
    if let Some(typed) = ui.data(|data| data.get_temp::<TypedNumber>(field.id)) {
        typed.leave(ui, field, x);
    }
    let response = field.interact(ui, Sense::click_and_drag()).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    let range = hints.range.filter(|(low, high)| low < high && (high - low).is_finite());
    if response.clicked() {
        response.request_focus();
    } else if response.dragged_by(egui::PointerButton::Primary) {
        dragged(ui, field, x, range, least_speed, &response);
    }
    if let Some((low, high)) = range {
        let filled = field.rect.with_max_x(field.rect.lerp_inside(vec2((*x - low) / (high - low), 0.0)).x);
        let painter = ui.painter().with_clip_rect(filled.intersect(ui.clip_rect()));
        painter.rect_filled(field.rect, field.rounding(), ui.visuals().selection.stroke.color.gamma_multiply(0.3));
    }
    let room = (field.rect.width() / field.rect.height() * 2.6) as usize;
    field.labelled_text(ui, hints.label, &short_number(*x, room.clamp(3, 7)));
}

/// Shift makes the drag finer, and Ctrl coarser.
fn dragged(ui: &Ui, field: Field, x: &mut f32, range: Option<(f32, f32)>, least_speed: f64, response: &Response) {
    let pixels = response.drag_delta().x;
    let exact_id = field.id.with("exact");
    let stored = ui.data(|data| data.get_temp::<f64>(exact_id)).filter(|_| !response.drag_started());
    let exact = stored.unwrap_or(if x.is_finite() { f64::from(*x) } else { 0.0 });
    let modifiers = ui.input(|input| input.modifiers);
    let per_pixel = match range {
        Some((low, high)) => f64::from((high - low) / field.rect.width().max(150.0)),
        None => (0.01 * exact.abs()).max(least_speed),
    } * if modifiers.shift { 0.1 } else { 1.0 };
    let (low, high) = range.map_or((f32::MIN, f32::MAX), |(low, high)| (low.min(*x), high.max(*x)));
    let exact = (exact + f64::from(pixels) * per_pixel).clamp(low.into(), high.into());
    ui.data_mut(|data| data.insert_temp(exact_id, exact));
    if pixels != 0.0 {
        let step = 10_f64.powf(per_pixel.log10().round() + f64::from(modifiers.command));
        *x = (((exact / step).round() * step) as f32).clamp(low, high) + 0.0;
    }
}

/// A number's field while it has the focus.
#[derive(Clone)]
struct TypedNumber {
    text: String,
    /// What Escape restores.
    original: f32,
}

impl TypedNumber {
    fn leave(&self, ui: &Ui, field: Field, x: &mut f32) {
        let typing = Typing::on_leaving(ui);
        if typing == Typing::Cancelled {
            *x = self.original;
        }
        typing.report(ui);
        ui.data_mut(|data| data.remove::<TypedNumber>(field.id));
    }
}

/// The value follows each keystroke. Text that is no number leaves it as it was.
fn typed(ui: &mut Ui, field: Field, x: &mut f32) {
    let stored = ui.data(|data| data.get_temp::<TypedNumber>(field.id));
    let mut typed = stored.unwrap_or_else(|| {
        let text = format!("{x:?}").trim_end_matches(".0").to_owned();
        select_all(ui.ctx(), field.id, &text);
        TypedNumber { text, original: *x }
    });
    let editor = TextEdit::singleline(&mut typed.text).id(field.id).margin(Margin::symmetric(3.0, 0.0));
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    let mut inside = ui.new_child(UiBuilder::new().max_rect(field.rect).layout(layout));
    let response = inside.add(editor.vertical_align(Align::Center));
    if response.changed()
        && let Some(number) = evaluate(&typed.text)
    {
        *x = number;
    }
    if response.lost_focus() {
        // What only began as a number, such as `1/0`, was not meant as its beginning.
        if evaluate(&typed.text).is_none() {
            *x = typed.original;
        }
        typed.leave(ui, field, x);
    } else {
        Typing::Continues.report(ui);
        ui.data_mut(|data| data.insert_temp(field.id, typed));
    }
}

pub(super) fn vector(ui: &mut Ui, field: Field, components: &mut [f32], hints: Hints) {
    let rect = field.after_label(ui, hints.label).rect;
    let gap = rect.height() * 0.1;
    let stride = (rect.width() + gap) / components.len() as f32;
    for (index, x) in components.iter_mut().enumerate() {
        let rect = Rect::from_min_size(rect.min + vec2(stride * index as f32, 0.0), vec2(stride - gap, rect.height()));
        number(ui, Field { id: field.id.with(index), rect }, x, Hints { label: "", ..hints });
    }
}
