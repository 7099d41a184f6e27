//! A parameter's value as the viewport shows it, with the buttons that key it, sweep it and take it out of a preset.

use super::keys::diamond;
use crate::base::{Name, Value};
use crate::document::Param;
use crate::edit;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::graph_tab::TabId;
use crate::editor::session::state::Session;
use crate::editor::session::values::Origin;
use crate::editor::theme::ThemeColors;
use crate::editor::widgets::{Hints, value_editor};
use egui::{Align, Align2, Color32, FontId, Layout, Response, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

const BUTTON_WIDTH: f32 = 19.0;

pub enum ValueAction {
    Set(Value),
    /// The texture or volume whose file is to change.
    Browse(Value),
    Revert,
    ToggleKey,
    ToggleSweep,
}

/// Fills the rest of the row of one of the active graph's parameters.
pub fn show(ui: &mut Ui, session: &Session, name: &Name, param: &Param) -> Option<ValueAction> {
    let id = session.tabs.active()?.id;
    let (mut value, origin) = session.shown_value(id, name, param);
    let mut action = None;
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        if session.shown_tab().is_some_and(|tab| tab.id == id) {
            action = animation_buttons(ui, param, session.time());
        }
        if let Some((preset, values)) = session.edited_preset(id) {
            let accent = ThemeColors::of(ui.visuals()).accent;
            let sign = values.contains_key(name).then_some((icon::ARROW_COUNTER_CLOCKWISE, accent));
            if button(ui, sign, || format!("{preset} has a value of its own. Click to follow the default.")).clicked() {
                action = Some(ValueAction::Revert);
            }
        }
        ui.add_space(3.0);
        ui.spacing_mut().item_spacing = ui.ctx().style().spacing.item_spacing;
        if origin == Origin::Keys {
            let visuals = ui.visuals_mut();
            let keyed = ThemeColors::of(visuals).warning;
            visuals.selection.stroke.color = keyed;
            visuals.widgets.active.fg_stroke.color = keyed;
        }
        let hints = Hints { range: param.range, choices: &param.choices, ..Hints::default() };
        let edited = value_editor(ui, ui.id().with("value"), &mut value, hints);
        if edited.browse {
            action = Some(ValueAction::Browse(value));
        } else if edited.changed {
            action = Some(ValueAction::Set(value));
        }
    });
    action
}

fn animation_buttons(ui: &mut Ui, param: &Param, time: f32) -> Option<ValueAction> {
    let colors = ThemeColors::of(ui.visuals());
    let color = if param.is_animated() { colors.warning } else { colors.weak.gamma_multiply(0.7) };
    let is_on_key = param.animation.key_at(edit::key_time(time)).is_some();
    let key = button(ui, param.can_have_keys().then_some((icon::DIAMOND, color)), || {
        let tip = match param.is_animated() {
            _ if is_on_key => "Remove the key at this time",
            true => "Add a key at this time. Changing the value adds one too.",
            false => "Add a key at this time, to animate it on the timeline",
        };
        tip.into()
    });
    if is_on_key {
        diamond(ui.painter(), key.rect.center(), 5.0, color);
    }
    // A sweep must not replace keys that were set by hand.
    let is_offered = param.can_have_keys() && (!param.is_animated() || param.animation.repeat);
    let sweep = button(ui, is_offered.then_some((icon::WAVE_TRIANGLE, color)), || {
        if param.is_animated() { "Stop, and remove its keys" } else { "Sweep it through its values" }.into()
    });
    match (key.clicked(), sweep.clicked()) {
        (true, _) => Some(ValueAction::ToggleKey),
        (_, true) => Some(ValueAction::ToggleSweep),
        _ => None,
    }
}

/// With no icon it only keeps the rows' values in line.
fn button(ui: &mut Ui, sign: Option<(&str, Color32)>, tip: impl FnOnce() -> String) -> Response {
    let sense = if sign.is_some() { Sense { focusable: false, ..Sense::click() } } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(BUTTON_WIDTH, ui.spacing().interact_size.y), sense);
    let Some((icon, color)) = sign else { return response };
    if response.hovered() {
        ui.painter().rect_filled(rect, 4.0, ThemeColors::of(ui.visuals()).control_hovered);
    }
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, FontId::proportional(14.0), color);
    response.on_hover_ui(|ui| _ = ui.label(tip()))
}

pub fn perform(action: ValueAction, session: &mut Session, id: TabId, name: Name) {
    match action {
        ValueAction::Set(value) => session.set_shown_value(id, &name, value),
        ValueAction::Browse(mut value) => {
            session.choose_file("Choose an image", FileType::IMAGE, move |session, image| {
                if let Some((tab, path)) = session.tabs.get(id).zip(value.path_mut()) {
                    *path = tab.file.refer_to(&image);
                    session.set_shown_value(id, &name, value);
                }
            })
        }
        ValueAction::Revert => {
            let preset = session.edited_preset(id).map(|(preset, _)| preset.clone());
            if let Some((tab, preset)) = session.tabs.get_mut(id).zip(preset) {
                edit::revert_value(&mut tab.document, &preset, &name);
            }
        }
        ValueAction::ToggleKey => session.toggle_key(id, &name),
        ValueAction::ToggleSweep => session.toggle_sweep(id, &name),
    }
}
