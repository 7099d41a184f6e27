//! A tab for each open graph.

use crate::editor::commands::queue::{Commands, Request};
use crate::editor::session::state::Session;
use crate::editor::theme::ThemeColors;
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

/// Names are shortened to fit the room, and past that the row scrolls.
pub fn show(ui: &mut Ui, session: &Session, room: f32, commands: &mut Commands) {
    let longest = (room / session.tabs.listed().count() as f32 - 41.0).clamp(36.0, 200.0);
    let colors = ThemeColors::of(ui.visuals());
    let active = session.tabs.active_id();
    let is_newly_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id(), None), active) != active);
    for tab in session.tabs.listed() {
        let is_active = Some(tab.id) == active;
        let name = egui::WidgetText::from(tab.name());
        let name = name.into_galley(ui, Some(egui::TextWrapMode::Truncate), longest, egui::TextStyle::Button);
        let (_, rect) = ui.allocate_space(vec2(name.size().x + 36.0, 24.0));
        let response = ui.interact(rect, ui.id().with(tab.id), Sense::click());
        let corner = Rect::from_center_size(rect.right_center() - vec2(13.0, 0.0), vec2(18.0, 18.0));
        let close = ui.interact(corner, response.id.with("close"), Sense::click());
        let is_hovered = response.contains_pointer();
        let fill = match (is_active, is_hovered) {
            (true, _) if ui.visuals().dark_mode => colors.control,
            (true, _) => colors.well,
            (false, true) => colors.panel,
            (false, false) => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect, 5.0, fill);
        let color = if is_active { colors.strong } else { colors.weak };
        ui.painter().galley(rect.left_center() + vec2(10.0, -name.size().y / 2.0), name, color);
        if !session.is_saved_with_scene(tab.id) && !close.hovered() {
            ui.painter().circle_filled(corner.center(), 3.5, colors.accent);
        } else if is_active || is_hovered {
            let color = if close.hovered() { colors.strong } else { colors.weak };
            ui.painter().text(corner.center(), Align2::CENTER_CENTER, icon::X, FontId::proportional(12.0), color);
        }
        if is_active && is_newly_active {
            response.scroll_to_me(None);
        }
        let place = || if tab.is_draft { "No file yet".to_owned() } else { tab.file.to_string() };
        if close.clicked() || response.middle_clicked() {
            commands.requests.push(Request::Close(tab.id));
        } else if response.on_hover_ui(|ui| _ = ui.label(place())).clicked() {
            commands.requests.push(Request::Activate(tab.id));
        }
    }
}
