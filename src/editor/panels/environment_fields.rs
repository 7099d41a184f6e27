//! The controls for a scene's environment.

use crate::base::Location;
use crate::base::location::BUILTIN;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::theme::{choice, field, number};
use crate::editor::widgets::image_tile;
use crate::scene::{Background, Environment};
use egui::Ui;
use heck::ToTitleCase;
use std::path::Path;

/// The built-in textures that are panoramas.
const PANORAMAS: [&str; 3] = ["studio", "day", "night"];

pub fn environment_fields(ui: &mut Ui, environment: &mut Option<Environment>, commands: &mut Commands) {
    field(ui, "Environment", |ui| panorama_menu(ui, environment, commands));
    let Some(environment) = environment else { return };
    field(ui, "Intensity", |ui| ui.add(number(&mut environment.intensity, 0.0..=1e3)));
    field(ui, "Rotation", |ui| ui.add(number(&mut environment.rotation, -360.0..=360.0).speed(0.5).suffix("°")));
    let backgrounds = [
        (Background::Hidden, "Hidden", "The panorama only lights the scene, in front of the background colour."),
        (Background::Blurred, "Blurred", "The panorama is the background, out of focus."),
        (Background::Sharp, "Sharp", "The panorama is the background."),
    ];
    field(ui, "Panorama", |ui| ui.horizontal_wrapped(|ui| choice(ui, &mut environment.background, &backgrounds)));
}

fn panorama_menu(ui: &mut Ui, environment: &mut Option<Environment>, commands: &mut Commands) {
    let current = environment.as_ref().map(|environment| environment.image.clone());
    let name = current.as_ref().map_or("None".into(), |image| Location::new(image).stem().to_title_case());
    egui::ComboBox::from_id_salt("environment").selected_text(name).truncate().show_ui(ui, |ui| {
        if ui.selectable_label(current.is_none(), "None").clicked() {
            *environment = None;
        }
        ui.horizontal(|ui| {
            for name in PANORAMAS {
                let image = format!("{BUILTIN}{name}");
                let is_current = current.as_ref() == Some(&image);
                if image_tile(ui, 72.0, Path::new(&image), &name.to_title_case(), is_current).clicked() {
                    Environment::set_image(environment, image);
                }
            }
        });
        if ui.selectable_label(false, Command::OpenPanorama.label()).clicked() {
            commands.run(Command::OpenPanorama);
        }
    });
}
