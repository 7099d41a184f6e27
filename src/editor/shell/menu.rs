//! The bar along the top: the menus, the tabs and the most used commands.

use super::tab_bar;
use crate::base::Location;
use crate::editor::canvas::{CanvasCommand, CanvasMenu};
use crate::editor::commands::command::Command;
use crate::editor::commands::panel::Panel;
use crate::editor::commands::queue::Commands;
use crate::editor::examples;
use crate::editor::session::starter::Starter;
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use egui::{Align, Color32, Layout, Margin, Ui, vec2};
use egui_phosphor::regular as icon;
use std::path::PathBuf;

pub fn show(ctx: &egui::Context, session: &Session, recent: &[PathBuf], commands: &mut Commands) {
    use Command::*;
    let frame = egui::Frame::none()
        .fill(ThemeColors::of(&ctx.style().visuals).backdrop)
        .inner_margin(Margin::symmetric(6.0, 4.0));
    egui::TopBottomPanel::top("menus").frame(frame).show_separator_line(false).show(ctx, |ui| {
        ui.spacing_mut().interact_size.y = 24.0;
        egui::menu::bar(ui, |ui| {
            ui.spacing_mut().button_padding.x = 7.0;
            ui.spacing_mut().item_spacing.x = 1.0;
            menus(ui, recent, commands);
            ui.add_space(14.0);
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let export = theme::primary_button(ui, format!("{} Export", icon::EXPORT));
                if ui.add_enabled(commands.is_enabled(Export), export).on_hover_text(Export.tooltip(ctx)).clicked() {
                    commands.run(Export);
                }
                commands.icon_button(ui, icon::MAGNIFYING_GLASS, CommandPalette);
                commands.icon_button(ui, icon::ARROW_U_UP_RIGHT, Redo);
                commands.icon_button(ui, icon::ARROW_U_UP_LEFT, Undo);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    commands.icon_button(ui, icon::HOUSE, StartPage);
                    let tabs = egui::ScrollArea::horizontal()
                        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                    ui.style_mut().always_scroll_the_only_direction = true;
                    let room = (ui.available_width() - 30.0).max(0.0);
                    tabs.max_width(room).show(ui, |ui| tab_bar::show(ui, session, room, commands));
                    commands.icon_button(ui, icon::PLUS, New);
                });
            });
        });
    });
}

fn menus(ui: &mut Ui, recent: &[PathBuf], commands: &mut Commands) {
    use Command::*;
    let canvas = |menu: CanvasMenu| -> Vec<_> {
        CanvasCommand::ALL.iter().copied().filter(|command| command.menu() == menu).map(Canvas).collect()
    };
    ui.menu_button("File", |ui| {
        items(ui, commands, &[&Starter::ALL.map(Command::starting), &[Open]]);
        ui.add_enabled_ui(!recent.is_empty(), |ui| {
            ui.menu_button(indented(ui, "Open Recent"), |ui| {
                let files: Vec<_> = recent.iter().map(Location::new).collect();
                file_items(ui, commands, files.iter().map(|file| (file.to_string(), "", file)));
            });
        });
        items(
            ui,
            commands,
            &[
                &[Import],
                &[Save, SaveAs, SaveAll],
                &[Export, ExportAgain, CopyCode, SavePicture, Record],
                &[Close, Quit],
            ],
        );
    });
    ui.menu_button("Edit", |ui| items(ui, commands, &[&[Undo, Redo], &canvas(CanvasMenu::Edit), &[CommandPalette]]));
    ui.menu_button("Node", |ui| items(ui, commands, &[&canvas(CanvasMenu::Node), &[AddImage, LeaveSubgraph]]));
    ui.menu_button("Arrange", |ui| items(ui, commands, &[&canvas(CanvasMenu::Arrange)]));
    ui.menu_button("View", |ui| {
        let viewport = [Play, Rewind, Bloom, Orthographic, ResetCamera];
        let presets = [NextPreset, PreviousPreset, ComparePresets];
        items(
            ui,
            commands,
            &[&canvas(CanvasMenu::View), &[Thumbnails, Inspect, HighlightNonFinite], &viewport, &presets],
        );
    });
    ui.menu_button("Scene", |ui| {
        let files = [OpenScene, OpenPanorama, AddModel, GraphFromMaterial, SaveScene, SaveSceneAs];
        items(
            ui,
            commands,
            &[
                &files,
                &[MoveTool, RotateTool, ScaleTool, DuplicateInScene, RemoveFromScene],
                &[FrameInScene, FrameScene],
                &[Bake, SaveBake],
            ],
        );
    });
    ui.menu_button("Window", |ui| {
        let looks = [LightTheme, Larger, Smaller, AutomaticScale];
        items(ui, commands, &[&[StartPage, NextTab, PreviousTab], &Panel::ALL.map(Show), &[ResetLayout], &looks]);
    });
    ui.menu_button("Examples", |ui| {
        let examples = examples::all().iter();
        file_items(ui, commands, examples.map(|example| (example.name.clone(), example.doc.as_str(), &example.file)));
    });
}

/// Groups of commands, with a line between groups.
fn items(ui: &mut Ui, commands: &mut Commands, groups: &[&[Command]]) {
    ui.set_min_width(250.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let keys = theme::weak(ui, command.keys(ui.ctx()));
            let button = egui::Button::new(indented(ui, command.label())).shortcut_text(keys);
            let response = ui.add_enabled(commands.is_enabled(command), button);
            if commands.is_checked(command) {
                let (at, font) = (response.rect.left_center() + vec2(2.0, 0.0), egui::FontId::proportional(13.0));
                ui.painter().text(
                    at,
                    egui::Align2::LEFT_CENTER,
                    icon::CHECK,
                    font,
                    ThemeColors::of(ui.visuals()).accent,
                );
            }
            if response.clicked() {
                commands.run(command);
                ui.close_menu();
            }
        }
    }
}

/// Files to open, each with a label and perhaps a tooltip.
fn file_items<'a>(ui: &mut Ui, commands: &mut Commands, files: impl Iterator<Item = (String, &'a str, &'a Location)>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (label, tip, file) in files {
        let response = ui.button(label);
        if (if tip.is_empty() { response } else { response.on_hover_text(tip) }).clicked() {
            ui.close_menu();
            commands.open(file.clone());
        }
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
