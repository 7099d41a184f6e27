//! The bar over the parameters: which preset is shown and edited, and making, naming and removing presets.

use crate::base::Name;
use crate::document::{Graph, Preset};
use crate::edit;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::NameField;
use egui::{Button, Label, RichText, Ui};
use egui_phosphor::regular as icon;

/// What menus call no preset.
const DEFAULTS: &str = "Defaults";
const MENU_HEIGHT: f32 = 320.0;
/// Of a preset's name on a button, in letters.
const LONGEST_LABEL: usize = 22;

#[derive(Default)]
pub struct PresetBar {
    /// The shown preset's name while that is typed, and whose preset it is.
    naming: Option<(TabId, NameField)>,
}

enum Action {
    Show(Option<Name>),
    Save,
    Rename,
    Duplicate,
    CopyTo(Option<Name>),
    Remove,
    /// Of a parameter that the graph lacks.
    RemoveValue(Name),
}

impl PresetBar {
    /// It shows nothing for a subgraph, whose values its users give.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let tab = session.shown_tab().filter(|tab| Some(tab.id) == session.tabs.active_id());
        self.naming
            .take_if(|(id, field)| tab.is_none_or(|tab| tab.id != *id || tab.shown_preset() != Some(field.key())));
        let Some(tab) = tab.filter(|tab| !tab.graph().params.is_empty() || !tab.graph().presets.is_empty()) else {
            return;
        };
        let mut action = None;
        theme::toolbar(ui, |ui| {
            ui.add_space(4.0);
            self.controls(ui, tab, &mut action);
        });
        if let Some(action) = action {
            self.perform(action, session);
        }
        self.rename(session);
    }

    fn controls(&mut self, ui: &mut Ui, tab: &GraphTab, action: &mut Option<Action>) {
        let graph = tab.graph();
        let save_tip = "Save the values that are shown as a new preset";
        if graph.presets.is_empty() {
            if ui.button(format!("{} Save as preset", icon::SWATCHES)).on_hover_text(save_tip).clicked() {
                *action = Some(Action::Save);
            }
            return;
        }
        let shown = tab.shown_preset();
        match &mut self.naming {
            Some((_, field)) => {
                _ = field.show(ui, ui.id().with("preset"), |ui, text| ui.add(text.desired_width(150.0)))
            }
            None => *action = preset_menu(ui, graph, shown).map(Action::Show),
        }
        if theme::icon_button(ui, icon::PLUS, false).on_hover_text(save_tip).clicked() {
            *action = Some(Action::Save);
        }
        let more = egui::menu::menu_custom_button(ui, Button::new(icon::DOTS_THREE).frame(false), |ui| {
            more_menu(ui, graph, shown, action);
            if action.is_some() {
                ui.close_menu();
            }
        });
        more.response.on_hover_text("Rename, duplicate, copy or delete");
        ui.add_space(4.0);
        let notice = match shown {
            Some(_) => RichText::new("Edits change this preset").color(ThemeColors::of(ui.visuals()).accent),
            None => theme::weak(ui, "Edits change the defaults"),
        };
        ui.add(Label::new(notice).truncate());
    }

    fn perform(&mut self, action: Action, session: &mut Session) {
        session.end_step();
        let Some(tab) = session.tabs.active_mut() else { return };
        let shown = tab.shown_preset().cloned();
        let shown = shown.as_deref();
        match (action, shown) {
            (Action::Show(preset), _) => tab.preset = preset,
            (Action::Save, _) => {
                let values = tab.graph().values_under(shown);
                self.add(session, "Preset", values, None);
            }
            (Action::Duplicate, Some(name)) => {
                let values = tab.graph().presets[name].clone();
                self.add(session, &format!("{name} copy"), values, shown);
            }
            (Action::Rename, Some(name)) => {
                self.naming = Some((tab.id, NameField::new(&mut tab.document, name.into(), name)))
            }
            (Action::CopyTo(to), _) => {
                edit::copy_values(&mut tab.document, shown, to.as_deref());
                session.tell(format!("Copied the values to {}", to.as_deref().unwrap_or("the defaults")));
            }
            (Action::Remove, Some(name)) => edit::remove_preset(&mut tab.document, name),
            (Action::RemoveValue(param), Some(name)) => edit::revert_value(&mut tab.document, name, &param),
            (Action::Duplicate | Action::Rename | Action::Remove | Action::RemoveValue(_), None) => {}
        }
    }

    /// Shows the new preset, and has the user name it.
    fn add(&mut self, session: &mut Session, stem: &str, values: Preset, after: Option<&str>) {
        let Some(tab) = session.tabs.active_mut() else { return };
        match edit::add_preset(&mut tab.document, stem, values, after) {
            Ok(name) => {
                tab.preset = Some(name);
                self.perform(Action::Rename, session);
            }
            Err(problem) => session.warn(problem.message),
        }
    }

    /// Writes the name into the document as it is typed.
    fn rename(&mut self, session: &mut Session) {
        let (Some((_, field)), Some(tab)) = (&mut self.naming, session.tabs.active_mut()) else { return };
        let before = field.key().clone();
        field.apply(&mut tab.document, |document, from, to| edit::rename_preset(document, from, to));
        tab.follow_preset_name(&before, field.key());
        if let Some((_, field)) = self.naming.take_if(|(_, field)| field.is_left()) {
            if let Err(problem) = field.finish() {
                session.warn(problem.message);
            }
            session.end_step();
        }
    }
}

/// The name of a preset, or of the defaults, which opens a menu of them all. Gives the one that was chosen.
pub fn preset_menu(ui: &mut Ui, graph: &Graph, current: Option<&Name>) -> Option<Option<Name>> {
    let title = format!("{} {} {}", icon::SWATCHES, label(current), icon::CARET_DOWN);
    ui.menu_button(title, |ui| preset_list(ui, graph, |preset| Some(preset == current))).inner.flatten()
}

/// A button for the defaults and for each preset. `is_selected` gives `None` for one to leave out.
fn preset_list(
    ui: &mut Ui,
    graph: &Graph,
    is_selected: impl Fn(Option<&Name>) -> Option<bool>,
) -> Option<Option<Name>> {
    ui.set_min_width(130.0);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut chosen = None;
    egui::ScrollArea::vertical().max_height(MENU_HEIGHT).show(ui, |ui| {
        for preset in [None].into_iter().chain(graph.presets.keys().map(Some)) {
            let Some(is_selected) = is_selected(preset) else { continue };
            let mut text = RichText::new(preset.map_or(DEFAULTS, Name::as_str));
            if preset.is_none() {
                text = text.italics();
            }
            if ui.add(Button::new(text).selected(is_selected)).clicked() {
                chosen = Some(preset.cloned());
                ui.close_menu();
            }
        }
    });
    chosen
}

fn label(preset: Option<&Name>) -> String {
    let name = preset.map_or(DEFAULTS, Name::as_str).replace(char::is_control, " ");
    match name.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name,
    }
}

fn more_menu(ui: &mut Ui, graph: &Graph, shown: Option<&Name>, action: &mut Option<Action>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let mut item = |ui: &mut Ui, text: &str, chosen: Action| {
        if ui.add_enabled(shown.is_some(), Button::new(text)).clicked() {
            *action = Some(chosen);
        }
    };
    item(ui, "Rename", Action::Rename);
    item(ui, "Duplicate", Action::Duplicate);
    let copy_to = ui
        .menu_button("Copy these values to", |ui| preset_list(ui, graph, |preset| (preset != shown).then_some(false)));
    let values = shown.into_iter().flat_map(|name| graph.presets[name].keys());
    for param in values.filter(|param| !graph.params.contains_key(*param)) {
        item(ui, &format!("Remove its value for {param}"), Action::RemoveValue(param.clone()));
    }
    ui.separator();
    item(ui, "Delete", Action::Remove);
    if let Some(to) = copy_to.inner.flatten() {
        *action = Some(Action::CopyTo(to));
    }
}
