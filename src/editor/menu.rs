//! The bar along the top: the menus, and a tab for each open graph.

use super::canvas::{CanvasCommand, CanvasMenu};
use super::command::Command::{self, *};
use super::dock::Panel;
use super::theme::{self, Palette};
use super::{Editor, Stage, examples};
use crate::base::Location;
use egui::{Align, Color32, Layout, Margin, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

impl Editor {
    pub(super) fn menu_bar(&mut self, ctx: &egui::Context) {
        let frame = egui::Frame::none()
            .fill(Palette::of(&ctx.style().visuals).backdrop)
            .inner_margin(Margin::symmetric(6.0, 4.0));
        egui::TopBottomPanel::top("menus").frame(frame).show_separator_line(false).show(ctx, |ui| {
            ui.spacing_mut().interact_size.y = 24.0;
            egui::menu::bar(ui, |ui| {
                ui.spacing_mut().button_padding.x = 7.0;
                ui.spacing_mut().item_spacing.x = 1.0;
                self.menus(ui);
                ui.add_space(14.0);
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let export = theme::primary_button(ui, format!("{} Export", icon::EXPORT));
                    if ui.add_enabled(self.is_enabled(Export), export).on_hover_text(Export.tooltip(ctx)).clicked() {
                        self.queue.push(Export);
                    }
                    self.tool(ui, icon::MAGNIFYING_GLASS, Commands);
                    self.tool(ui, icon::ARROW_U_UP_RIGHT, Redo);
                    self.tool(ui, icon::ARROW_U_UP_LEFT, Undo);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        self.tool(ui, icon::HOUSE, StartPage);
                        let tabs = egui::ScrollArea::horizontal()
                            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                        ui.style_mut().always_scroll_the_only_direction = true;
                        let room = (ui.available_width() - 30.0).max(0.0);
                        tabs.max_width(room).show(ui, |ui| self.tabs(ui, room));
                        self.tool(ui, icon::PLUS, New);
                    });
                });
            });
        });
    }

    fn menus(&mut self, ui: &mut Ui) {
        let canvas = |menu: CanvasMenu| -> Vec<_> {
            CanvasCommand::ALL.iter().copied().filter(|command| command.menu() == menu).map(Canvas).collect()
        };
        ui.menu_button("File", |ui| {
            self.items(ui, &[&[New, Open]]);
            ui.add_enabled_ui(!self.preferences.recent.is_empty(), |ui| {
                ui.menu_button(indented(ui, "Open Recent"), |ui| {
                    let files: Vec<_> = self.preferences.recent.iter().map(Location::new).collect();
                    self.file_items(ui, files.iter().map(|file| (file.to_string(), "", file)));
                });
            });
            self.items(
                ui,
                &[&[Import], &[Save, SaveAs, SaveAll], &[Export, ExportAgain, CopyCode, SavePicture], &[Close, Quit]],
            );
        });
        ui.menu_button("Edit", |ui| self.items(ui, &[&[Undo, Redo], &canvas(CanvasMenu::Edit), &[Commands]]));
        ui.menu_button("Node", |ui| self.items(ui, &[&canvas(CanvasMenu::Node), &[LeaveSubgraph]]));
        ui.menu_button("Arrange", |ui| self.items(ui, &[&canvas(CanvasMenu::Arrange)]));
        ui.menu_button("View", |ui| {
            let viewport = [Play, Rewind, Orthographic, ResetCamera];
            self.items(ui, &[&canvas(CanvasMenu::View), &[Thumbnails, Inspect, HighlightNonFinite], &viewport]);
        });
        ui.menu_button("Scene", |ui| {
            let files = [OpenScene, AddModel, SaveScene, SaveSceneAs];
            self.items(ui, &[&files, &[MoveTool, RotateTool, ScaleTool, RemoveFromScene], &[Bake, SaveBake]]);
        });
        ui.menu_button("Window", |ui| {
            let looks = [LightTheme, Larger, Smaller, AutomaticScale];
            self.items(ui, &[&[StartPage, NextTab, PreviousTab], &Panel::ALL.map(Show), &[ResetLayout], &looks]);
        });
        ui.menu_button("Examples", |ui| {
            let examples = examples::all().iter();
            self.file_items(ui, examples.map(|example| (example.name.clone(), example.doc.as_str(), &example.file)));
        });
    }

    /// Groups of commands, with a line between groups.
    fn items(&mut self, ui: &mut Ui, groups: &[&[Command]]) {
        ui.set_min_width(250.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in *group {
                let keys = theme::weak(ui, command.keys(ui.ctx()));
                let button = egui::Button::new(indented(ui, command.label())).shortcut_text(keys);
                let response = ui.add_enabled(self.is_enabled(command), button);
                if self.is_checked(command) {
                    let (at, font) = (response.rect.left_center() + vec2(2.0, 0.0), egui::FontId::proportional(13.0));
                    ui.painter().text(
                        at,
                        egui::Align2::LEFT_CENTER,
                        icon::CHECK,
                        font,
                        Palette::of(ui.visuals()).accent,
                    );
                }
                if response.clicked() {
                    self.queue.push(command);
                    ui.close_menu();
                }
            }
        }
    }

    /// Files to open, each with a label and perhaps a tooltip.
    fn file_items<'a>(&mut self, ui: &mut Ui, files: impl Iterator<Item = (String, &'a str, &'a Location)>) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (label, tip, file) in files {
            let response = ui.button(label);
            if (if tip.is_empty() { response } else { response.on_hover_text(tip) }).clicked() {
                ui.close_menu();
                self.open(file);
            }
        }
    }

    /// A command as an icon, lit while it is on.
    pub(super) fn tool(&mut self, ui: &mut Ui, icon: &str, command: Command) {
        let button =
            ui.add_enabled_ui(self.is_enabled(command), |ui| theme::icon_button(ui, icon, self.is_checked(command)));
        let tip = |ui: &mut Ui| drop(ui.label(command.tooltip(ui.ctx())));
        if button.inner.on_hover_ui(tip).on_disabled_hover_ui(tip).clicked() {
            self.queue.push(command);
        }
    }

    /// Names are shortened to fit the room, and past that the row scrolls.
    fn tabs(&mut self, ui: &mut Ui, room: f32) {
        let longest = (room / self.workspace.sheets.len() as f32 - 41.0).clamp(36.0, 200.0);
        let palette = Palette::of(ui.visuals());
        let active = self.workspace.active_id();
        let newly_active = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(ui.id(), None), active) != active);
        let (mut chosen, mut closed) = (None, None);
        for sheet in &self.workspace.sheets {
            let is_active = Some(sheet.id) == active;
            let color = if is_active { palette.strong } else { palette.weak };
            let name = egui::WidgetText::from(sheet.name());
            let name = name.into_galley(ui, Some(egui::TextWrapMode::Truncate), longest, egui::TextStyle::Button);
            let (_, rect) = ui.allocate_space(vec2(name.size().x + 36.0, 24.0));
            let tab = ui.interact(rect, ui.id().with(sheet.id), Sense::click());
            let corner = Rect::from_center_size(rect.right_center() - vec2(13.0, 0.0), vec2(18.0, 18.0));
            let close = ui.interact(corner, tab.id.with("close"), Sense::click());
            let hovered = tab.contains_pointer();
            let fill = if is_active {
                if ui.visuals().dark_mode { palette.control } else { palette.well }
            } else if hovered {
                palette.panel
            } else {
                Color32::TRANSPARENT
            };
            ui.painter().rect_filled(rect, 5.0, fill);
            ui.painter().galley(rect.left_center() + vec2(10.0, -name.size().y / 2.0), name, color);
            let is_saved =
                sheet.document.is_saved() && self.stages.get(&Stage::file_for(sheet)).is_none_or(Stage::is_saved);
            if !is_saved && !close.hovered() {
                ui.painter().circle_filled(corner.center(), 3.5, palette.accent);
            } else if is_active || hovered {
                let color = if close.hovered() { palette.strong } else { palette.weak };
                ui.painter().text(
                    corner.center(),
                    egui::Align2::CENTER_CENTER,
                    icon::X,
                    egui::FontId::proportional(12.0),
                    color,
                );
            }
            if is_active && newly_active {
                tab.scroll_to_me(None);
            }
            if close.clicked() || tab.middle_clicked() {
                closed = Some(sheet.id);
            } else if tab.on_hover_ui(|ui| drop(ui.label(sheet.file.to_string()))).clicked() {
                chosen = Some(sheet.id);
            }
        }
        if chosen.is_some() {
            self.workspace.activate(chosen);
        }
        closed.into_iter().for_each(|id| self.close(id));
    }
}

/// Leaves room for a tick.
fn indented(ui: &Ui, label: &str) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    job.append(
        label,
        17.0,
        egui::TextFormat::simple(egui::TextStyle::Button.resolve(ui.style()), Color32::PLACEHOLDER),
    );
    job
}
