//! The active graph's parameters, in their groups: their values, names and order.

mod details;
mod groups;

use super::presets::PresetBar;
use super::shown_value::{self, ValueAction};
use super::text::{count, node_title};
use crate::base::{Discrete, Name, Value, in_groups};
use crate::document::Param;
use crate::edit;
use crate::editor::canvas::{Canvas, ParamDrag};
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::{NameField, type_color};
use crate::library::Type;
use egui::{PointerButton, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use rustc_hash::{FxHashMap, FxHashSet};

/// More uses than this are only counted.
const MOST_LISTED: usize = 24;

#[derive(Default)]
pub struct ParametersPanel {
    presets: PresetBar,
    /// The parameter whose details show.
    open: Option<Name>,
    /// The parameter whose name the last click was on.
    clicked: Option<Name>,
    naming: Option<Naming>,
    /// The groups whose parameters are hidden.
    collapsed: FxHashSet<(TabId, Name)>,
    uses: FxHashMap<Name, Vec<(Name, Name)>>,
    titles: FxHashMap<Name, String>,
    is_subgraph: bool,
    /// The version of the graph that the three above are of.
    uses_of: Option<(TabId, u64)>,
}

/// A name that is being typed.
struct Naming {
    tab: TabId,
    named: Named,
    field: NameField,
}

#[derive(Clone, PartialEq)]
enum Named {
    Param,
    /// Of this parameter.
    Choice(Name),
    Group,
}

/// The first name in each is a parameter's, unless the action is on a group.
enum Action {
    /// With the stem of its name.
    Add(&'static str, Param),
    Set(Name, Param),
    SetType(Name, Option<Discrete>),
    StartNaming(Named, Name),
    /// To the place of another.
    Move(Name, Name),
    Remove(Name),
    Value(Name, ValueAction),
    Reveal(Vec<Name>),
    AddChoice(Name),
    MoveChoice(Name, usize, usize),
    RemoveChoice(Name, Name),
    SetGroup(Name, Name),
    NewGroup(Name),
    /// To the place of another.
    MoveGroup(Name, Name),
    RemoveGroup(Name),
}

impl Naming {
    /// Whether its field is still to be seen. `open` is the parameter whose details show.
    fn is_shown(&self, tab: &GraphTab, open: Option<&Name>) -> bool {
        let key = self.field.key();
        let params = &tab.graph().params;
        self.tab == tab.id
            && match &self.named {
                Named::Param => open == Some(key),
                Named::Choice(param) => {
                    open == Some(param) && params.get(param).is_some_and(|own| own.choices.contains(key))
                }
                Named::Group => params.values().any(|param| param.group == *key),
            }
    }
}

impl ParametersPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, canvas: &mut Canvas) {
        let Some(tab) = session.tabs.active() else { return };
        self.naming.take_if(|naming| !naming.is_shown(tab, self.open.as_ref()));
        let current = Some((tab.id, tab.document.structure_revision()));
        if self.uses_of != current {
            self.uses_of = current;
            self.uses = edit::param_uses(tab.graph());
            let listed = self.uses.values().flat_map(|uses| uses.iter().take(MOST_LISTED));
            self.titles = listed.map(|(node, _)| (node.clone(), node_title(session, &tab.file, node))).collect();
            self.is_subgraph = tab.graph().nodes.values().any(|node| node.op == "result");
        }
        let mut actions = Vec::new();
        // The first click of a double-click may close the details above a name, which then moves from under the second.
        let clicked_before = self.clicked.take_if(|_| ui.input(|input| input.pointer.any_click()));
        let is_double = ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
        actions.extend(clicked_before.filter(|_| is_double).map(|name| Action::StartNaming(Named::Param, name)));
        theme::body(ui, |ui| {
            self.presets.show(ui, session);
            let Some(tab) = session.tabs.active() else { return };
            self.list(ui, session, tab, &mut actions);
            ui.add_space(2.0);
            ui.menu_button(format!("{} Add parameter", icon::PLUS), |ui| add_menu(ui, &mut actions));
            if tab.graph().params.is_empty() {
                let text = "A parameter is a value that your engine can set, or an input when this graph is used as a \
                            node. Add one and drag it onto a port, or right-click a value on a node to expose it.";
                ui.label(theme::weak(ui, text));
            }
        });
        for action in actions {
            self.perform(action, session, canvas);
        }
        self.rename(session);
    }

    fn list(&mut self, ui: &mut Ui, session: &Session, tab: &GraphTab, actions: &mut Vec<Action>) {
        let graph = tab.graph();
        let tab = tab.id;
        let grouped = in_groups(graph.params.iter().enumerate(), |(_, (_, param))| &param.group);
        let groups: Vec<&str> = grouped.keys().copied().filter(|group| !group.is_empty()).collect();
        for (group, members) in &grouped {
            if !group.is_empty() && !self.heading(ui, tab, group, members.len(), actions) {
                continue;
            }
            for &(index, (name, param)) in members {
                if self.open.as_ref() != Some(name) && theme::skip_unseen_row(ui) {
                    continue;
                }
                let row = ui.push_id((tab, index), |ui| self.row(ui, session, name, param, &groups, actions)).response;
                let dragged =
                    row.dnd_hover_payload::<ParamDrag>().and_then(|dragged| graph.params.get_full(&dragged.0));
                if let Some((from, dragged, moved)) = dragged.filter(|(from, ..)| *from != index) {
                    let lands_below = from < index && moved.group == param.group;
                    let y = if lands_below { row.rect.bottom() + 2.0 } else { row.rect.top() - 2.0 };
                    ui.painter().hline(row.rect.x_range(), y, (2.0, ThemeColors::of(ui.visuals()).accent));
                    if row.dnd_release_payload::<ParamDrag>().is_some() {
                        actions.push(Action::Move(dragged.clone(), name.clone()));
                    }
                }
            }
        }
    }

    fn perform(&mut self, action: Action, session: &mut Session, canvas: &mut Canvas) {
        let Some(GraphTab { id, document, .. }) = session.tabs.active_mut() else { return };
        let id = *id;
        match action {
            Action::Add(stem, param) => {
                let name = edit::add_param(document, stem, param.value.clone());
                edit::set_param(document, &name, param);
                self.start_naming(Named::Param, name, session);
            }
            Action::StartNaming(named, name) => self.start_naming(named, name, session),
            Action::Set(name, param) => edit::set_param(document, &name, param),
            Action::SetType(name, kind) => edit::set_number_type(document, &name, kind),
            Action::Move(name, target) => edit::move_param_to(document, &name, &target),
            Action::Remove(name) => {
                self.naming = None;
                session.remove_param(id, &name);
            }
            Action::AddChoice(name) => {
                if let Some(choice) = edit::add_choice(document, &name) {
                    self.start_naming(Named::Choice(name), choice, session);
                }
            }
            Action::MoveChoice(name, from, to) => edit::move_choice(document, &name, from, to),
            Action::RemoveChoice(name, choice) => edit::remove_choice(document, &name, &choice),
            Action::SetGroup(name, group) => {
                edit::set_group(document, &name, &group);
                self.collapsed.remove(&(id, group));
            }
            Action::NewGroup(name) => {
                let is_taken = |group: &str| document.graph().params.values().any(|param| param.group == group);
                let group = edit::unused_name("Group", is_taken);
                edit::set_group(document, &name, &group);
                self.start_naming(Named::Group, group, session);
            }
            Action::MoveGroup(group, target) => edit::move_group(document, &group, &target),
            Action::RemoveGroup(group) => edit::remove_group(document, &group),
            Action::Reveal(nodes) => canvas.reveal(nodes),
            Action::Value(name, action) => shown_value::perform(action, session, id, name),
        }
    }

    fn start_naming(&mut self, named: Named, name: Name, session: &mut Session) {
        session.end_step();
        let Some(tab) = session.tabs.active_mut() else { return };
        if named == Named::Param {
            self.open = Some(name.clone());
        }
        self.naming =
            Some(Naming { tab: tab.id, named, field: NameField::new(&mut tab.document, name.clone(), &name) });
    }

    /// Writes the name into the document as it is typed.
    fn rename(&mut self, session: &mut Session) {
        let (Some(Naming { named, field, .. }), Some(tab)) = (&mut self.naming, session.tabs.active_mut()) else {
            return;
        };
        field.apply(&mut tab.document, |document, from, to| {
            match named {
                Named::Param => edit::rename_param(document, from, to)?,
                Named::Choice(param) => edit::rename_choice(document, param, from, to)?,
                Named::Group => edit::rename_group(document, from, to)?,
            }
            Ok(to.trim().into())
        });
        if *named == Named::Param {
            self.open = Some(field.key().clone());
        }
        if let Some(Naming { field, .. }) = self.naming.take_if(|naming| naming.field.is_left()) {
            if let Err(problem) = field.finish() {
                session.warn(problem.message);
            }
            session.end_step();
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        name: &Name,
        before: &Param,
        groups: &[&str],
        actions: &mut Vec<Action>,
    ) {
        let mut param = before.clone();
        let is_open = self.open.as_ref() == Some(name);
        ui.horizontal(|ui| {
            let label = self.label(ui, name, &param);
            label.dnd_set_drag_payload(ParamDrag(name.clone()));
            if label.clicked() {
                self.clicked = Some(name.clone());
                self.open = (!is_open).then(|| name.clone());
            }
            label.context_menu(|ui| {
                let rename = Action::StartNaming(Named::Param, name.clone());
                action_items(ui, [("Rename", rename), ("Delete", Action::Remove(name.clone()))], actions);
                ui.separator();
                groups::group_items(ui, name, &param.group, groups, actions);
            });
            let edited = shown_value::show(ui, session, name, before);
            actions.extend(edited.map(|action| Action::Value(name.clone(), action)));
        });
        if is_open {
            let frame = egui::Frame::group(ui.style()).inner_margin(8.0);
            frame.show(ui, |ui| self.details(ui, name, &mut param, groups, actions));
        }
        // A file may hold NaN, which is unequal to itself.
        if param != *before && format!("{param:?}") != format!("{before:?}") {
            actions.insert(0, Action::Set(name.clone(), param));
        }
    }

    /// The name, which opens the details and can be dragged.
    fn label(&self, ui: &mut Ui, name: &Name, param: &Param) -> egui::Response {
        let size = vec2((ui.available_width() * 0.42).min(220.0), ui.spacing().interact_size.y);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let colors = ThemeColors::of(ui.visuals());
        if response.hovered() || response.dragged() {
            ui.painter().rect_filled(rect, 4.0, colors.control);
        }
        let caret = if self.open.as_ref() == Some(name) { icon::CARET_DOWN } else { icon::CARET_RIGHT };
        let left = rect.left_center();
        ui.painter().text(
            left + vec2(8.0, 0.0),
            egui::Align2::CENTER_CENTER,
            caret,
            egui::FontId::proportional(11.0),
            colors.weak,
        );
        ui.painter().circle_filled(
            left + vec2(22.0, 0.0),
            4.0,
            type_color(Type::of(&param.value), ui.visuals().dark_mode),
        );
        let uses = self.uses.get(name).map_or(0, Vec::len);
        let text = egui::WidgetText::from(name.as_str());
        let text = text.into_galley(ui, Some(egui::TextWrapMode::Truncate), size.x - 34.0, egui::TextStyle::Body);
        ui.painter().galley(
            left + vec2(32.0, -text.size().y / 2.0),
            text,
            if uses == 0 { colors.weak } else { colors.text },
        );
        if response.dragged() {
            egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), response.id, |ui| ui.label(name.as_str()));
        }
        response.on_hover_ui(|ui| {
            if !param.doc.is_empty() {
                ui.label(&param.doc);
            }
            let hint = "Drag it onto a port to use it, or up and down to reorder. Right-click to group or delete it.";
            ui.label(theme::weak(ui, format!("Used by {}. {hint}", count(uses, "input"))));
        })
    }

    /// Shows the field in which this is being renamed, and tells whether it is.
    fn name_field(&mut self, ui: &mut Ui, id: egui::Id, named: &Named, name: &Name) -> bool {
        let Some(naming) = self.naming.as_mut().filter(|naming| naming.named == *named && naming.field.key() == name)
        else {
            return false;
        };
        let response = naming.field.show(ui, id, |ui, field| ui.add(field.desired_width(f32::INFINITY)));
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        true
    }
}

fn add_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    let of_type = |label, ty: Type| (label, ty.name(), Param::new(ty.zero()));
    let kinds = [
        of_type("Float", Type::Float),
        ("Whole number", "count", Param::new(Value::Int(1))),
        ("Toggle", "toggle", Param::new(Value::Bool(false))),
        ("Choice", "choice", Param::choice(vec!["a".into(), "b".into()], 0)),
        of_type("Vector 2", Type::Vec2),
        of_type("Vector 3", Type::Vec3),
        of_type("Vector 4", Type::Vec4),
        ("Colour", "color", Param::new(Value::Color([1.0; 4]))),
        of_type("Gradient", Type::Gradient),
        of_type("Curve", Type::Curve),
        of_type("Texture", Type::Texture),
        of_type("Volume", Type::Volume),
    ];
    action_items(ui, kinds.map(|(label, stem, param)| (label, Action::Add(stem, param))), actions);
}

fn action_items(ui: &mut Ui, items: impl IntoIterator<Item = (&'static str, Action)>, actions: &mut Vec<Action>) {
    for (label, action) in items {
        if ui.button(label).clicked() {
            actions.push(action);
            ui.close_menu();
        }
    }
}
