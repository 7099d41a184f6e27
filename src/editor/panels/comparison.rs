//! On the picture: the menu of presets, and the divider between two that are being compared.

use super::presets::preset_menu;
use super::viewport::plate;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::session::graph_tab::GraphTab;
use egui::{Align, Align2, Color32, CursorIcon, FontId, Layout, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

/// The row under the viewport's own tools.
const ROW_OFFSET: f32 = 30.0;
const HANDLE_RADIUS: f32 = 11.0;

pub fn show(ui: &mut Ui, picture: Rect, tab: &mut GraphTab, commands: &mut Commands) {
    if tab.graph().presets.is_empty() {
        return;
    }
    if let Some(comparison) = &mut tab.comparison {
        divider(ui, picture, &mut comparison.divider);
    }
    let row = picture.shrink(6.0).translate(vec2(0.0, ROW_OFFSET));
    plate(ui, row, Layout::left_to_right(Align::Min), |ui| {
        if let Some(preset) = preset_menu(ui, tab.graph(), tab.shown_preset()) {
            tab.preset = preset;
        }
        commands.icon_button(ui, icon::SQUARE_SPLIT_HORIZONTAL, Command::ComparePresets);
    });
    if tab.is_comparing() {
        plate(ui, row, Layout::right_to_left(Align::Min), |ui| {
            let chosen = preset_menu(ui, tab.graph(), tab.compared_preset());
            if let Some((comparison, preset)) = tab.comparison.as_mut().zip(chosen) {
                comparison.preset = preset;
            }
        });
    }
}

fn divider(ui: &Ui, picture: Rect, share: &mut f32) {
    let x_of = |share: f32| picture.lerp_inside(vec2(share, 0.0)).x;
    let grip =
        Rect::from_center_size(pos2(x_of(*share), picture.center().y), vec2(2.0 * HANDLE_RADIUS, picture.height()));
    let response = ui.interact(grip.intersect(picture), ui.id().with("divider"), Sense::drag());
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if response.dragged() {
        *share = (*share + response.drag_delta().x / picture.width().max(1.0)).clamp(0.0, 1.0);
    }
    let centre = pos2(x_of(*share), picture.center().y);
    let painter = ui.painter();
    painter.vline(centre.x, picture.y_range(), (3.5, Color32::from_black_alpha(110)));
    painter.vline(centre.x, picture.y_range(), (1.5, Color32::WHITE));
    painter.circle(centre, HANDLE_RADIUS, Color32::WHITE, (1.0, Color32::from_black_alpha(110)));
    painter.text(centre, Align2::CENTER_CENTER, icon::ARROWS_HORIZONTAL, FontId::proportional(15.0), Color32::BLACK);
}
