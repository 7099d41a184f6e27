//! The heading of a group of parameters, and the menu that puts a parameter in one.

use super::{Action, Named, ParametersPanel, action_items};
use crate::base::Name;
use crate::editor::canvas::ParamDrag;
use crate::editor::session::graph_tab::TabId;
use crate::editor::theme::ThemeColors;
use crate::editor::widgets::fit_text;
use egui::{Align2, FontId, Id, Sense, TextStyle, Ui, vec2};
use egui_phosphor::regular as icon;

/// A heading that is being dragged.
struct GroupDrag(Name);

impl ParametersPanel {
    /// Tells whether the group's parameters show.
    pub(super) fn heading(
        &mut self,
        ui: &mut Ui,
        tab: TabId,
        group: &str,
        size: usize,
        actions: &mut Vec<Action>,
    ) -> bool {
        let group = Name::from(group);
        ui.add_space(3.0);
        if self.name_field(ui, Id::new("group name"), &Named::Group, &group) {
            return true;
        }
        let key = (tab, group.clone());
        let is_open = !self.collapsed.contains(&key);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
        let response = ui.interact(rect, ui.id().with(&key), Sense::click_and_drag());
        let colors = ThemeColors::of(ui.visuals());
        let strength = if response.hovered() || response.dragged() { 1.0 } else { 0.55 };
        ui.painter().rect_filled(rect, 4.0, colors.control.gamma_multiply(strength));
        let caret = if is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
        let small = FontId::proportional(11.0);
        ui.painter().text(
            rect.left_center() + vec2(8.0, 0.0),
            Align2::CENTER_CENTER,
            caret,
            small.clone(),
            colors.text,
        );
        let room = rect.with_min_x(rect.left() + 18.0).with_max_x(rect.right() - 30.0);
        fit_text(ui.painter(), room, Align2::LEFT_CENTER, &group, TextStyle::Body.resolve(ui.style()), colors.strong);
        if !is_open {
            ui.painter().text(rect.right_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, size, small, colors.weak);
        }

        response.dnd_set_drag_payload(GroupDrag(group.clone()));
        let param = response.dnd_hover_payload::<ParamDrag>();
        let other = response.dnd_hover_payload::<GroupDrag>().filter(|dragged| dragged.0 != group);
        if param.is_some() || other.is_some() {
            ui.painter().rect_stroke(rect, 4.0, (1.5, colors.accent));
        }
        if ui.input(|input| input.pointer.any_released()) {
            actions.extend(param.map(|param| Action::SetGroup(param.0.clone(), group.clone())));
            actions.extend(other.map(|other| Action::MoveGroup(other.0.clone(), group.clone())));
        }
        // The second click of a double-click opens again what the first closed.
        if response.clicked() && !self.collapsed.remove(&key) {
            self.collapsed.insert(key);
        }
        if response.double_clicked() {
            actions.push(Action::StartNaming(Named::Group, group.clone()));
        }
        response.context_menu(|ui| {
            let items = [
                ("Rename Group", Action::StartNaming(Named::Group, group.clone())),
                ("Remove Group, Keep Parameters", Action::RemoveGroup(group.clone())),
            ];
            action_items(ui, items, actions);
        });
        response.on_hover_text(
            "Drag a parameter here to add it, or drag this onto another group to reorder. Double-click to rename.",
        );
        is_open
    }
}

/// The items that move the parameter `name`, which is in the group `own`.
pub(super) fn group_items(ui: &mut Ui, name: &Name, own: &str, groups: &[&str], actions: &mut Vec<Action>) {
    for group in [""].iter().chain(groups) {
        if ui.selectable_label(own == *group, if group.is_empty() { "No group" } else { group }).clicked() {
            actions.push(Action::SetGroup(name.clone(), Name::new(group)));
            ui.close_menu();
        }
    }
    if ui.selectable_label(false, "New group…").clicked() {
        actions.push(Action::NewGroup(name.clone()));
        ui.close_menu();
    }
}
