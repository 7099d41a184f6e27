//! What opens under a parameter: its name, type, range or choices, group, tooltip and uses.

use super::groups::group_items;
use super::{Action, MOST_LISTED, Named, ParametersPanel};
use crate::base::{Discrete, Name, Value};
use crate::document::Param;
use crate::editor::theme;
use egui::{Align, ComboBox, Layout, Ui};
use egui_phosphor::regular as icon;

/// What one number can be changed between.
const NUMBER_TYPES: [(&str, Option<Discrete>); 3] =
    [("Float", None), ("Whole number", Some(Discrete::Int)), ("Toggle", Some(Discrete::Bool))];

impl ParametersPanel {
    pub(super) fn details(
        &mut self,
        ui: &mut Ui,
        name: &Name,
        param: &mut Param,
        groups: &[&str],
        actions: &mut Vec<Action>,
    ) {
        theme::field(ui, "Name", |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if theme::icon_button(ui, icon::TRASH, false)
                    .on_hover_text("Remove. Inputs that use it keep its value.")
                    .clicked()
                {
                    actions.push(Action::Remove(name.clone()));
                }
                self.editable_name(ui, ui.id().with("name"), Named::Param, name, actions);
            });
        });
        match param.value {
            Value::Choice(_) => self.choices(ui, name, param, actions),
            _ if param.value.is_scalar() => theme::field(ui, "Type", |ui| type_field(ui, name, param, actions)),
            _ => {}
        }
        if matches!(param.value, Value::Float(_) | Value::Int(_) | Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_)) {
            theme::field(ui, "Range", |ui| range_field(ui, param));
        }
        theme::field(ui, "Group", |ui| {
            let shown = if param.group.is_empty() { "No group" } else { &param.group };
            let menu = ComboBox::from_id_salt("group").selected_text(shown).truncate();
            menu.show_ui(ui, |ui| group_items(ui, name, &param.group, groups, actions));
        });
        theme::field(ui, "Tooltip", |ui| {
            ui.add(egui::TextEdit::singleline(&mut param.doc).desired_width(f32::INFINITY))
        });
        if self.is_subgraph && !param.value.components().is_empty() {
            theme::field(ui, "If unwired", |ui| unwired_field(ui, &mut param.unwired));
        }
        theme::field(ui, "Used by", |ui| self.uses(ui, name, actions));
    }

    fn choices(&mut self, ui: &mut Ui, name: &Name, param: &Param, actions: &mut Vec<Action>) {
        let count = param.choices.len();
        for (index, choice) in param.choices.iter().enumerate() {
            theme::field(ui, if index == 0 { "Choices" } else { "" }, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.spacing_mut().item_spacing.x = 1.0;
                    let mut button = |sign: &str, tip: &str, action: Option<Action>| {
                        let button = ui.add_enabled_ui(action.is_some(), |ui| theme::icon_button(ui, sign, false));
                        if button.inner.on_hover_text(tip).clicked() {
                            actions.extend(action);
                        }
                    };
                    let moved = |to: usize| Action::MoveChoice(name.clone(), index, to);
                    button(
                        icon::X,
                        "Remove this choice",
                        (count > 1).then(|| Action::RemoveChoice(name.clone(), choice.clone())),
                    );
                    button(icon::ARROW_DOWN, "Move it down", (index + 1 < count).then(|| moved(index + 1)));
                    button(icon::ARROW_UP, "Move it up", index.checked_sub(1).map(moved));
                    self.editable_name(
                        ui,
                        ui.id().with(("choice", index)),
                        Named::Choice(name.clone()),
                        choice,
                        actions,
                    );
                });
            });
        }
        if theme::field(ui, "", |ui| ui.button(format!("{} Add choice", icon::PLUS)).clicked()) {
            actions.push(Action::AddChoice(name.clone()));
        }
    }

    fn uses(&self, ui: &mut Ui, name: &Name, actions: &mut Vec<Action>) {
        let uses = self.uses.get(name).map_or(&[][..], Vec::as_slice);
        ui.horizontal_wrapped(|ui| {
            for (node, port) in uses.iter().take(MOST_LISTED) {
                if ui.button(format!("{} · {port}", self.titles[node])).on_hover_text("Show this node").clicked() {
                    actions.push(Action::Reveal(vec![node.clone()]));
                }
            }
            if uses.is_empty() {
                ui.label(theme::weak(ui, "Nothing yet: drag it onto a port."));
            } else if uses.len() > 1 && ui.link(format!("Select all {}", uses.len())).clicked() {
                actions.push(Action::Reveal(uses.iter().map(|(node, _)| node.clone()).collect()));
            }
        });
    }

    /// A text field that starts the renaming when it gets the focus.
    fn editable_name(&mut self, ui: &mut Ui, id: egui::Id, named: Named, name: &Name, actions: &mut Vec<Action>) {
        if !self.name_field(ui, id, &named, name)
            && ui.add(egui::TextEdit::singleline(&mut name.to_string()).id(id).desired_width(f32::INFINITY)).has_focus()
        {
            actions.push(Action::StartNaming(named, name.clone()));
        }
    }
}

fn type_field(ui: &mut Ui, name: &Name, param: &Param, actions: &mut Vec<Action>) {
    let own = param.value.discrete();
    let shown = NUMBER_TYPES.iter().find(|(_, kind)| *kind == own).map_or("", |(label, _)| label);
    ComboBox::from_id_salt("type").selected_text(shown).show_ui(ui, |ui| {
        for (label, kind) in NUMBER_TYPES {
            if ui.selectable_label(kind == own, label).clicked() {
                actions.push(Action::SetType(name.clone(), kind));
            }
        }
    });
}

/// What a subgraph's input reads when nothing is wired to it.
fn unwired_field(ui: &mut Ui, unwired: &mut Option<Name>) {
    const VALUE: &str = "its value";
    egui::ComboBox::from_id_salt("unwired").selected_text(unwired.as_deref().unwrap_or(VALUE)).show_ui(ui, |ui| {
        for op in
            [None, Some("uv"), Some("screen_uv"), Some("position"), Some("normal"), Some("view_dir"), Some("time")]
        {
            ui.selectable_value(unwired, op.map(Name::from), op.unwrap_or(VALUE));
        }
    });
}

fn range_field(ui: &mut Ui, param: &mut Param) {
    let mut ranged = param.range.is_some();
    let is_whole = param.value.is_discrete();
    if ui.checkbox(&mut ranged, "Slider").changed() {
        let numbers = param.value.for_shader(&[]).unwrap_or(Value::Float(0.0));
        let usual = (0.0_f32, if is_whole { 10.0_f32 } else { 1.0 });
        let around = numbers.components().iter().fold(usual, |(low, high), &x| (low.min(x), high.max(x)));
        param.range = ranged.then_some(around);
    }
    let Some((low, high)) = param.range.as_mut().filter(|(low, high)| low.is_finite() && high.is_finite()) else {
        return;
    };
    let (highest_low, lowest_high) =
        if is_whole { (*high - 1.0, *low + 1.0) } else { (high.next_down(), low.next_up()) };
    for (end, allowed, prefix) in [(low, f32::MIN..=highest_low, "from "), (high, lowest_high..=f32::MAX, "to ")] {
        let field = theme::number(end, allowed).prefix(prefix);
        if ui.add(if is_whole { field.speed(0.1).max_decimals(0) } else { field }).changed() && is_whole {
            *end = end.round();
        }
    }
}
