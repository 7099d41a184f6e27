//! The active graph's parameters: their values, names, order and ranges, and where each is used.

use super::text::{count, node_title};
use crate::base::{Name, Value};
use crate::document::Param;
use crate::edit;
use crate::editor::canvas::{Canvas, ParamDrag};
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::{Hints, NameField, type_color, value_editor};
use crate::library::Type;
use egui::{Align, Layout, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use rustc_hash::FxHashMap;

const KINDS: [(&str, Type); 9] = [
    ("Float", Type::Float),
    ("Vector 2", Type::Vec2),
    ("Vector 3", Type::Vec3),
    ("Vector 4", Type::Vec4),
    ("Colour", Type::Color),
    ("Gradient", Type::Gradient),
    ("Curve", Type::Curve),
    ("Texture", Type::Texture),
    ("Volume", Type::Volume),
];
/// More uses than this are only counted.
const MOST_LISTED: usize = 24;

#[derive(Default)]
pub struct ParametersPanel {
    /// The parameter whose details show.
    open: Option<Name>,
    /// Its name while that is typed, and whose parameter it is.
    naming: Option<(TabId, NameField)>,
    uses: FxHashMap<Name, Vec<(Name, Name)>>,
    titles: FxHashMap<Name, String>,
    is_subgraph: bool,
    /// The version of the graph that the three above are of.
    uses_of: Option<(TabId, u64)>,
}

enum Action {
    Add(Type),
    Set(Name, Param),
    StartNaming(Name),
    Move(Name, usize),
    Remove(Name),
    Browse(Name),
    Reveal(Vec<Name>),
}

impl ParametersPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, canvas: &mut Canvas) {
        let Some(tab) = session.tabs.active() else { return };
        self.naming.take_if(|(id, field)| *id != tab.id || self.open.as_ref() != Some(field.key()));
        let current = Some((tab.id, tab.document.structure_revision()));
        if self.uses_of != current {
            self.uses_of = current;
            self.uses = edit::param_uses(tab.graph());
            let listed = self.uses.values().flat_map(|uses| uses.iter().take(MOST_LISTED));
            self.titles = listed.map(|(node, _)| (node.clone(), node_title(session, &tab.file, node))).collect();
            self.is_subgraph = tab.graph().nodes.values().any(|node| node.op == "result");
        }
        let mut actions = Vec::new();
        theme::body(ui, |ui| {
            for (index, (name, param)) in tab.graph().params.iter().enumerate() {
                let row = ui.push_id((tab.id, index), |ui| self.row(ui, name, param, &mut actions)).response;
                let from = |dragged: &ParamDrag| tab.graph().params.get_index_of(&dragged.0);
                if let Some(from) =
                    row.dnd_hover_payload().and_then(|dragged| from(&dragged)).filter(|&from| from != index)
                {
                    let y = if from < index { row.rect.bottom() + 2.0 } else { row.rect.top() - 2.0 };
                    ui.painter().hline(row.rect.x_range(), y, (2.0, ThemeColors::of(ui.visuals()).accent));
                    actions.extend(
                        row.dnd_release_payload::<ParamDrag>().map(|dragged| Action::Move(dragged.0.clone(), index)),
                    );
                }
            }
            ui.add_space(2.0);
            ui.menu_button(format!("{} Add parameter", icon::PLUS), |ui| {
                for (label, ty) in KINDS {
                    if ui.button(label).clicked() {
                        actions.push(Action::Add(ty));
                        ui.close_menu();
                    }
                }
            });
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

    fn perform(&mut self, action: Action, session: &mut Session, canvas: &mut Canvas) {
        let Some(GraphTab { id, document, .. }) = session.tabs.active_mut() else { return };
        let id = *id;
        match action {
            Action::Add(ty) => {
                let value = if ty == Type::Color { Value::Color([1.0; 4]) } else { ty.zero() };
                let name = edit::add_param(document, ty.name(), value);
                self.perform(Action::StartNaming(name), session, canvas);
            }
            Action::StartNaming(name) => {
                session.end_step();
                let Some(tab) = session.tabs.active_mut() else { return };
                self.naming = Some((id, NameField::new(&mut tab.document, name.clone(), &name)));
                self.open = Some(name);
            }
            Action::Set(name, param) => edit::set_param(document, &name, param),
            Action::Move(name, index) => edit::move_param(document, &name, index),
            Action::Remove(name) => {
                self.naming = None;
                edit::remove_param(document, &name);
            }
            Action::Reveal(nodes) => canvas.reveal(nodes),
            Action::Browse(name) => session.choose_file("Choose an image", FileType::IMAGE, move |session, image| {
                if let Some(tab) = session.tabs.get_mut(id)
                    && let Some(mut param) = tab.graph().params.get(&name).cloned()
                    && let Some(path) = param.value.path_mut()
                {
                    *path = tab.file.refer_to(&image);
                    edit::set_param(&mut tab.document, &name, param);
                }
            }),
        }
    }

    /// Writes the name into the document as it is typed.
    fn rename(&mut self, session: &mut Session) {
        let (Some((_, field)), Some(tab)) = (&mut self.naming, session.tabs.active_mut()) else { return };
        field.apply(&mut tab.document, |document, from, to| edit::rename_param(document, from, to).map(|()| to.into()));
        self.open = Some(field.key().clone());
        if let Some((_, field)) = self.naming.take_if(|(_, field)| field.is_left()) {
            if let Err(problem) = field.finish() {
                session.warn(problem.message);
            }
            session.end_step();
        }
    }

    fn row(&mut self, ui: &mut Ui, name: &Name, before: &Param, actions: &mut Vec<Action>) {
        let mut param = before.clone();
        let is_open = self.open.as_ref() == Some(name);
        ui.horizontal(|ui| {
            let label = self.label(ui, name, &param);
            label.dnd_set_drag_payload(ParamDrag(name.clone()));
            if label.double_clicked() {
                actions.push(Action::StartNaming(name.clone()));
            } else if label.clicked() {
                self.open = (!is_open).then(|| name.clone());
            }
            let hints = Hints { range: param.range, ..Hints::default() };
            if value_editor(ui, ui.id().with("value"), &mut param.value, hints).browse {
                actions.push(Action::Browse(name.clone()));
            }
        });
        if is_open {
            let frame = egui::Frame::group(ui.style()).inner_margin(8.0);
            frame.show(ui, |ui| self.details(ui, name, &mut param, actions));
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
            let hint = "Drag it onto a port to use it, or up and down to reorder.";
            ui.label(theme::weak(ui, format!("Used by {}. {hint}", count(uses, "input"))));
        })
    }

    fn details(&mut self, ui: &mut Ui, name: &Name, param: &mut Param, actions: &mut Vec<Action>) {
        theme::field(ui, "Name", |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if theme::icon_button(ui, icon::TRASH, false)
                    .on_hover_text("Remove. Inputs that use it keep its value.")
                    .clicked()
                {
                    actions.push(Action::Remove(name.clone()));
                }
                self.name_field(ui, name, actions);
            });
        });
        if !param.value.components().is_empty() && !matches!(param.value, Value::Color(_)) {
            theme::field(ui, "Range", |ui| range_field(ui, param));
        }
        theme::field(ui, "Tooltip", |ui| {
            ui.add(egui::TextEdit::singleline(&mut param.doc).desired_width(f32::INFINITY))
        });
        if self.is_subgraph && !param.value.components().is_empty() {
            theme::field(ui, "If unwired", |ui| unwired_field(ui, &mut param.unwired));
        }
        let uses = self.uses.get(name).map_or(&[][..], Vec::as_slice);
        theme::field(ui, "Used by", |ui| {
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
        });
    }

    fn name_field(&mut self, ui: &mut Ui, name: &Name, actions: &mut Vec<Action>) {
        let id = ui.id().with("name");
        let add = |ui: &mut Ui, field: egui::TextEdit| ui.add(field.desired_width(f32::INFINITY));
        match &mut self.naming {
            Some((_, field)) => {
                let response = field.show(ui, id, add);
                if response.gained_focus() {
                    response.scroll_to_me(None);
                }
            }
            None => {
                if add(ui, egui::TextEdit::singleline(&mut name.to_string()).id(id)).has_focus() {
                    actions.push(Action::StartNaming(name.clone()));
                }
            }
        }
    }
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
    if ui.checkbox(&mut ranged, "Slider").changed() {
        let around =
            param.value.components().iter().fold((0.0_f32, 1.0_f32), |(low, high), &x| (low.min(x), high.max(x)));
        param.range = ranged.then_some(around);
    }
    if let Some((low, high)) = param.range.as_mut().filter(|(low, high)| low.is_finite() && high.is_finite()) {
        ui.add(theme::number(low, f32::MIN..=high.next_down()).prefix("from "));
        ui.add(theme::number(high, low.next_up()..=f32::MAX).prefix("to "));
    }
}
