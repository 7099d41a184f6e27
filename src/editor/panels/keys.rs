//! The timeline's tracks: a row for each parameter that has keys.

use super::time_axis::TimeAxis;
use crate::base::{Name, Value};
use crate::document::{Animation, Param};
use crate::edit;
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::{display_color, fit_text};
use egui::{Align, Align2, Color32, CursorIcon, FontId, Key, Layout, Modifiers, Painter, Pos2, Rect, Response};
use egui::{Sense, Shape, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;

pub const TRACK_HEIGHT: f32 = 23.0;
/// How near the pointer must be to a key, in points.
const REACH: f32 = 7.0;
/// Between the samples of the line that shows a value, in points.
const SAMPLE_STEP: f32 = 3.0;

#[derive(Default)]
pub struct Tracks {
    /// The parameter and the index of the key that is being dragged.
    dragged: Option<(Name, usize)>,
    /// Where each parameter's keys were last drawn.
    pub rects: Vec<(Name, Rect)>,
}

enum Action {
    Seek(f32),
    Add(f32),
    Move(usize, f32),
    Remove(usize),
    ToggleRepeat,
    ToggleEase,
    Clear,
}

impl Tracks {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, axis: TimeAxis) {
        self.dragged.take_if(|_| !ui.input(|input| input.pointer.primary_down()));
        let Some(tab) = session.shown_tab() else { return };
        let mut chosen = None;
        let count = tab.graph().animated_params().count();
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).min_scrolled_height(0.0);
        area.show_rows(ui, TRACK_HEIGHT, count, |ui, rows| {
            for (name, param) in tab.graph().animated_params().skip(rows.start).take(rows.len()) {
                let (_, row) = ui.allocate_space(vec2(ui.available_width(), TRACK_HEIGHT));
                let mut ui = ui.new_child(UiBuilder::new().id_salt(name).max_rect(row));
                if let Some(action) = self.row(&mut ui, name, param, axis, session.time()) {
                    chosen = Some((name.clone(), action));
                }
            }
        });
        if let Some((name, action)) = chosen {
            self.perform(action, &name, session);
        }
    }

    fn row(&mut self, ui: &mut Ui, name: &Name, param: &Param, axis: TimeAxis, now: f32) -> Option<Action> {
        let row = ui.max_rect();
        let colors = ThemeColors::of(ui.visuals());
        let rect = Rect::from_x_y_ranges(axis.span.expand(REACH), row.y_range());
        let label = row.with_min_x(row.left() + 10.0).with_max_x(rect.left() - 2.0);
        fit_text(ui.painter(), label, Align2::LEFT_CENTER, name, FontId::proportional(12.0), colors.text);
        self.rects.push((name.clone(), rect));

        let response = ui.interact(rect, ui.id().with("keys"), Sense { focusable: false, ..Sense::click_and_drag() });
        let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
        painter.rect_filled(rect.shrink2(vec2(0.0, 1.5)), 4.0, colors.well);
        paint_values(&painter, rect, param, axis, colors.warning.gamma_multiply(0.55));
        painter.vline(axis.x_of(now), rect.y_range(), (1.5, colors.accent));
        let hovered = response.hover_pos().and_then(|at| key_near(&param.animation, axis, at));
        let current = param.animation.key_at(edit::key_time(now));
        for (index, (time, _)) in param.animation.keys.iter().enumerate().filter(|(_, (time, _))| time.is_finite()) {
            let at = pos2(axis.x_of(*time), rect.center().y);
            let radius = if hovered == Some(index) { 6.5 } else { 5.0 };
            diamond(&painter, at, radius + 1.5, colors.well);
            diamond(&painter, at, radius, if current == Some(index) { colors.strong } else { colors.warning });
        }

        let buttons = row.with_min_x(rect.right()).with_max_x(row.right() - 6.0);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(buttons).layout(Layout::right_to_left(Align::Center)));
        ui.spacing_mut().item_spacing.x = 2.0;
        let mut action = self.take_pointer(&ui, response, name, &param.animation, axis, hovered.or(current));
        for (sign, is_on, tip, chosen) in [
            (icon::TRASH, false, "Remove these keys", Action::Clear),
            (
                icon::INFINITY,
                param.animation.repeat,
                "Repeat these keys, rather than holding the last",
                Action::ToggleRepeat,
            ),
            (icon::WAVE_SINE, param.animation.ease, "Ease into and out of each key", Action::ToggleEase),
        ] {
            if theme::icon_button(&mut ui, sign, is_on).on_hover_text(tip).clicked() {
                action = Some(chosen);
            }
        }
        action
    }

    /// `deletable` is the key that Delete would remove.
    fn take_pointer(
        &mut self,
        ui: &Ui,
        track: Response,
        name: &Name,
        animation: &Animation,
        axis: TimeAxis,
        deletable: Option<usize>,
    ) -> Option<Action> {
        if track.drag_started_by(egui::PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin());
            self.dragged = origin.and_then(|at| key_near(animation, axis, at)).map(|index| (name.clone(), index));
        }
        let pointer = track.interact_pointer_pos().or(track.hover_pos())?;
        let key = key_near(animation, axis, pointer);
        let time = axis.snapped_time_at(pointer.x, ui);
        if track.dragged_by(egui::PointerButton::Primary) {
            return Some(self.dragged.as_ref().map_or(Action::Seek(time), |(_, index)| Action::Move(*index, time)));
        }
        let track = match key {
            Some(index) => {
                let tip = format!("{} s. Drag to move it, and right-click to delete it.", animation.keys[index].0);
                track.on_hover_cursor(CursorIcon::Grab).on_hover_text_at_pointer(tip)
            }
            None => track.on_hover_text_at_pointer("Double-click to add a key"),
        };
        let is_deleting = !ui.ctx().wants_keyboard_input()
            && [Key::Delete, Key::Backspace]
                .into_iter()
                .any(|key| ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)));
        match key {
            _ if is_deleting => deletable.map(Action::Remove),
            Some(index) if track.secondary_clicked() => Some(Action::Remove(index)),
            Some(index) if track.clicked() => Some(Action::Seek(edit::key_time(animation.keys[index].0.max(0.0)))),
            None if track.double_clicked() => Some(Action::Add(time)),
            None if track.clicked() => Some(Action::Seek(time)),
            _ => None,
        }
    }

    fn perform(&mut self, action: Action, name: &Name, session: &mut Session) {
        let Some(tab) = session.shown_tab_mut() else { return };
        let (id, document) = (tab.id, &mut tab.document);
        match action {
            Action::Seek(time) => session.seek(time),
            Action::Add(time) => {
                session.seek(time);
                session.toggle_key(id, name);
            }
            Action::Move(index, time) => {
                self.dragged = Some((name.clone(), edit::move_key(document, name, index, time)));
                session.seek(time);
            }
            Action::Remove(index) => edit::remove_key(document, name, index),
            Action::ToggleRepeat => edit::update_animation(document, name, |animation| animation.repeat ^= true),
            Action::ToggleEase => edit::update_animation(document, name, |animation| animation.ease ^= true),
            Action::Clear => edit::update_animation(document, name, |animation| animation.keys.clear()),
        }
    }
}

fn key_near(animation: &Animation, axis: TimeAxis, pointer: Pos2) -> Option<usize> {
    let distances = animation.keys.iter().map(|(time, _)| (axis.x_of(*time) - pointer.x).abs()).enumerate();
    distances.filter(|(_, distance)| *distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// A colour as a band, and any other value as a line for each of its numbers.
fn paint_values(painter: &Painter, rect: Rect, param: &Param, axis: TimeAxis, line: Color32) {
    let xs = (0..=(axis.span.span() / SAMPLE_STEP) as usize).map(|step| axis.span.min + step as f32 * SAMPLE_STEP);
    let mut samples: Vec<(f32, Vec<f32>)> = Vec::new();
    for (x, value) in xs.filter_map(|x| Some((x, param.value_at(axis.time_at(x))?))) {
        match (&value, value.as_number(&param.choices)) {
            (Value::Color(color), _) => {
                let band = Rect::from_center_size(pos2(x, rect.center().y), vec2(SAMPLE_STEP + 1.0, 8.0));
                painter.rect_filled(band, 0.0, display_color(*color));
            }
            (_, Some(number)) => samples.push((x, vec![number])),
            (_, None) => samples.push((x, value.components().to_vec())),
        }
    }
    let numbers = || samples.iter().flat_map(|(_, numbers)| numbers).map(|number| f64::from(*number));
    let (Some(low), Some(high)) = (numbers().reduce(f64::min), numbers().reduce(f64::max)) else { return };
    let share = |number: f32| if low < high { ((f64::from(number) - low) / (high - low)) as f32 } else { 0.5 };
    for component in 0..samples[0].1.len() {
        let point = |(x, numbers): &(f32, Vec<f32>)| {
            pos2(*x, egui::lerp(rect.bottom() - 4.5..=rect.top() + 4.5, share(numbers[component])))
        };
        painter.add(Shape::line(samples.iter().map(point).collect(), (1.2, line)));
    }
}

pub fn diamond(painter: &Painter, centre: Pos2, radius: f32, fill: Color32) {
    let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| centre + vec2(x, y) * radius);
    painter.add(Shape::convex_polygon(corners.into(), fill, egui::Stroke::NONE));
}
