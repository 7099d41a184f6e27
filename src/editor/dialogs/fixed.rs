//! The part of the Export dialog that fixes toggles, choices and whole numbers.

use crate::base::{Name, Value};
use crate::document::Graph;
use crate::editor::theme;
use egui::Ui;

/// A longer list scrolls.
const HEIGHT: f32 = 96.0;

/// A checkbox for each parameter that can be fixed, and nothing if none can.
pub fn fixed_params(ui: &mut Ui, graph: &Graph, fixed: &mut Vec<Name>) {
    let fixable = || graph.params.iter().filter(|(_, param)| param.value.is_discrete());
    fixed.retain(|name| fixable().any(|(other, _)| other == name));
    if fixable().next().is_none() {
        return;
    }
    ui.add_space(6.0);
    ui.label(theme::weak(ui, "Fix in the code, and leave out the unused side"));
    egui::ScrollArea::vertical().id_salt("fixed").max_height(HEIGHT).min_scrolled_height(HEIGHT).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (name, param) in fixable() {
                let value = match &param.value {
                    Value::Bool(is_on) => if *is_on { "on" } else { "off" }.into(),
                    Value::Choice(choice) => choice.replace('_', " "),
                    number => number.as_number(&[]).unwrap_or_default().to_string(),
                };
                let mut is_fixed = fixed.contains(name);
                let tip = "It keeps the value that it has in the Parameters panel, and the engine cannot change it.";
                if ui.checkbox(&mut is_fixed, format!("{name}: {value}")).on_hover_text(tip).changed() {
                    fixed.retain(|other| other != name);
                    fixed.extend(is_fixed.then(|| name.clone()));
                }
            }
        });
    });
}
