//! The active graph's parameters: their values, names, order and ranges, and where each is used.

use crate::base::{Name, Value};
use crate::document::Param;
use crate::edit;
use crate::editor::Editor;
use crate::editor::canvas::ParamDrag;
use crate::editor::sheet::SheetId;
use crate::editor::status::count;
use crate::editor::theme::{self, Palette};
use crate::editor::widgets::{Hints, select_all, type_color, value_editor};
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
    /// Whether its name is to be typed now.
    naming: bool,
    uses: FxHashMap<Name, Vec<(Name, Name)>>,
    titles: FxHashMap<Name, String>,
    is_subgraph: bool,
    /// The version of the graph that the three above are of.
    uses_of: Option<(SheetId, u64)>,
}

enum Action {
    Add(Type),
    Set(Name, Param),
    Rename(Name, String),
    Move(Name, usize),
    Remove(Name),
    Browse(Name),
    Reveal(Vec<Name>),
}

impl Editor {
    pub(in crate::editor) fn parameters_panel(&mut self, ui: &mut Ui) -> Option<()> {
        let (sheet, panel) = (self.workspace.active()?, &mut self.parameters);
        let current = Some((sheet.id, sheet.document.shader_revision()));
        if std::mem::replace(&mut panel.uses_of, current) != current {
            panel.uses = edit::param_uses(sheet.graph());
            let listed = panel.uses.values().flat_map(|uses| uses.iter().take(MOST_LISTED));
            panel.titles = listed.map(|(node, _)| (node.clone(), self.workspace.title_of(&sheet.file, node))).collect();
            panel.is_subgraph = sheet.graph().nodes.values().any(|node| node.op == "result");
        }
        let mut actions = Vec::new();
        theme::body(ui, |ui| {
            for (index, (name, param)) in sheet.graph().params.iter().enumerate() {
                let row = ui.push_id((sheet.id, name), |ui| panel.row(ui, name, param, &mut actions)).response;
                let from = |dragged: &ParamDrag| sheet.graph().params.get_index_of(&dragged.0);
                if let Some(from) =
                    row.dnd_hover_payload().and_then(|dragged| from(&dragged)).filter(|&from| from != index)
                {
                    let y = if from < index { row.rect.bottom() + 2.0 } else { row.rect.top() - 2.0 };
                    ui.painter().hline(row.rect.x_range(), y, (2.0, Palette::of(ui.visuals()).accent));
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
            if sheet.graph().params.is_empty() {
                let text = "A parameter is a value that your engine can set, or an input when this graph is used as a \
                            node. Add one and drag it onto a port, or right-click a value on a node to expose it.";
                ui.label(theme::weak(ui, text));
            }
        });
        actions.into_iter().try_for_each(|action| self.change_parameters(action))
    }

    fn change_parameters(&mut self, action: Action) -> Option<()> {
        let sheet = self.workspace.active_mut()?;
        match action {
            Action::Add(ty) => {
                let value = if ty == Type::Color { Value::Color([1.0; 4]) } else { ty.zero() };
                self.parameters.open = Some(edit::add_param(&mut sheet.document, ty.name(), value));
                self.parameters.naming = true;
            }
            Action::Set(name, param) => edit::set_param(&mut sheet.document, &name, param),
            Action::Move(name, index) => edit::move_param(&mut sheet.document, &name, index),
            Action::Remove(name) => edit::remove_param(&mut sheet.document, &name),
            Action::Reveal(nodes) => sheet.canvas.reveal(nodes),
            Action::Rename(from, to) => {
                // A step of its own, so that the graphs that use this one can tell it from a removal.
                self.end_step();
                match edit::rename_param(&mut self.workspace.active_mut()?.document, &from, &to) {
                    Ok(()) => self.parameters.open = Some(to.into()),
                    Err(problem) => self.status.warn(problem.message),
                }
                self.end_step();
            }
            Action::Browse(name) => self.choose_image(move |editor, image| {
                if let Some(sheet) = editor.workspace.active_mut()
                    && let Some(mut param) = sheet.graph().params.get(&name).cloned()
                    && let Some(path) = param.value.path_mut()
                {
                    *path = sheet.file.refer_to(&image);
                    edit::set_param(&mut sheet.document, &name, param);
                }
            }),
        }
        Some(())
    }
}

impl ParametersPanel {
    fn row(&mut self, ui: &mut Ui, name: &Name, before: &Param, actions: &mut Vec<Action>) {
        let mut param = before.clone();
        let is_open = self.open.as_ref() == Some(name);
        ui.horizontal(|ui| {
            let label = self.label(ui, name, &param);
            label.dnd_set_drag_payload(ParamDrag(name.clone()));
            if label.double_clicked() {
                (self.open, self.naming) = (Some(name.clone()), true);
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
            // First, so that it is not lost to a rename in the same frame.
            actions.insert(0, Action::Set(name.clone(), param));
        }
    }

    /// The name, which opens the details and can be dragged.
    fn label(&self, ui: &mut Ui, name: &Name, param: &Param) -> egui::Response {
        let size = vec2((ui.available_width() * 0.42).min(220.0), ui.spacing().interact_size.y);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let palette = Palette::of(ui.visuals());
        if response.hovered() || response.dragged() {
            ui.painter().rect_filled(rect, 4.0, palette.control);
        }
        let caret = if self.open.as_ref() == Some(name) { icon::CARET_DOWN } else { icon::CARET_RIGHT };
        let left = rect.left_center();
        ui.painter().text(
            left + vec2(8.0, 0.0),
            egui::Align2::CENTER_CENTER,
            caret,
            egui::FontId::proportional(11.0),
            palette.weak,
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
            if uses == 0 { palette.weak } else { palette.text },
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
                let renamed = name_field(ui, name, std::mem::take(&mut self.naming));
                actions.extend(renamed.map(|to| Action::Rename(name.clone(), to)));
            });
        });
        if !param.value.lanes().is_empty() && !matches!(param.value, Value::Color(_)) {
            theme::field(ui, "Range", |ui| range_field(ui, param));
        }
        theme::field(ui, "Tooltip", |ui| {
            ui.add(egui::TextEdit::singleline(&mut param.doc).desired_width(f32::INFINITY))
        });
        if self.is_subgraph && !param.value.lanes().is_empty() {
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
}

/// Gives the new name once it has been typed in full, since half a name may be another parameter's.
fn name_field(ui: &mut Ui, name: &str, focus: bool) -> Option<String> {
    let id = ui.id().with("name");
    let mut text = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| name.to_owned());
    let response = ui.add(egui::TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY));
    if focus {
        response.request_focus();
        response.scroll_to_me(None);
        select_all(ui.ctx(), id, &text);
    }
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    Some(text).filter(|text| response.lost_focus() && !cancelled && text != name)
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
        let around = param.value.lanes().iter().fold((0.0_f32, 1.0_f32), |(low, high), &x| (low.min(x), high.max(x)));
        param.range = ranged.then_some(around);
    }
    if let Some((low, high)) = param.range.as_mut().filter(|(low, high)| low.is_finite() && high.is_finite()) {
        ui.add(theme::number(low, f32::MIN..=high.next_down()).prefix("from "));
        ui.add(theme::number(high, low.next_up()..=f32::MAX).prefix("to "));
    }
}
