//! The scene that the graph is shown in: choosing it, its objects and lights, and its surroundings.

use super::environment_fields::environment_fields;
use super::gizmo::light_icon;
use super::material_menu::{MaterialMenus, SceneRequest, screen_graph_fields};
use super::mesh_fields::{mesh_name, meshes};
use super::object_fields::{ObjectDetails, object_fields};
use super::scene_fields::{light_fields, variant_name, world_fields};
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location};
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::scene_document::SceneItem;
use crate::editor::session::state::Session;
use crate::editor::theme;
use crate::scene::{Camera, Light, Material, Object, Scene};
use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use heck::ToTitleCase;
use std::sync::Arc;

/// The name of the scene, which opens a menu of others.
pub fn scene_menu(ui: &mut Ui, session: &mut Session, commands: &mut Commands) {
    let (Some(root), Some(document)) = (session.tabs.root().map(|root| root.id), session.scene()) else { return };
    let current = document.file.clone();
    // Another mesh is shown in the kind of light that the graph was made in.
    let meshes = if document.scene().environment.is_some() { "studio" } else { "plain" };
    let unsaved = if document.is_saved() { "" } else { " •" };
    ui.menu_button(format!("{}{unsaved} {}", document.name().to_title_case(), icon::CARET_DOWN), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal_top(|ui| {
            let names = |folder| Vec::from_iter(Kind::Scene.builtins(folder).map(|(name, _)| name));
            let scenes = names("");
            // One column of them would not fit in a small window.
            let (first, second) = scenes.split_at(scenes.len().div_ceil(2));
            for (heading, folder, names) in
                [("Meshes", meshes, &names(meshes)[..]), ("Scenes", "", first), ("", "", second)]
            {
                ui.allocate_ui_with_layout(egui::vec2(130.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
                    ui.label(theme::weak(ui, heading).small());
                    for name in names {
                        let file =
                            Location::new(format!("{BUILTIN}{}", format!("{folder}/{name}").trim_start_matches('/')));
                        if ui.add(egui::Button::new(name.to_title_case()).selected(file == current)).clicked() {
                            session.set_scene(root, &file);
                            ui.close_menu();
                        }
                    }
                });
            }
        });
        ui.separator();
        for command in [Command::OpenScene, Command::AddModel] {
            if ui.button(command.label()).clicked() {
                commands.run(command);
                ui.close_menu();
            }
        }
    });
}

pub fn show(ui: &mut Ui, session: &mut Session, preview: Option<&PreviewRenderer>, commands: &mut Commands) {
    let Some(document) = session.scene() else { return };
    let before = document.scene().clone();
    let mut camera = document.camera;
    let bake_progress = document.baker.progress();
    let mut selected = document.selected;
    let mut scene = Scene::clone(&before);
    let mut menus = MaterialMenus { open_graphs: session.graphs_for_scene(), request: None };
    theme::toolbar(ui, |ui| {
        scene_menu(ui, session, commands);
        ui.menu_button(format!("{} Add", icon::PLUS), |ui| add_menu(ui, &mut scene, &camera, &mut selected, commands));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.icon_button(ui, icon::FLOPPY_DISK, Command::SaveScene);
            bake_button(ui, bake_progress, commands);
            commands.icon_button(ui, icon::TRASH, Command::RemoveFromScene);
            commands.icon_button(ui, icon::COPY, Command::DuplicateInScene);
        });
    });
    let list = egui::SidePanel::left(ui.id().with("items")).frame(egui::Frame::none()).resizable(false);
    list.exact_width((ui.available_width() * 0.32).min(200.0))
        .show_inside(ui, |ui| item_list(ui, &scene, &mut selected));
    theme::body(ui, |ui| {
        ui.push_id((session.tabs.root().map(|root| root.id), selected), |ui| match selected {
            Some(SceneItem::Object(index)) => {
                let model = preview.and_then(|preview| preview.model(&scene, index));
                let params = session.params_of(&scene.objects[index]);
                let presets = session.presets_of(&scene.objects[index]);
                let details = ObjectDetails { index, model: model.map(Arc::as_ref), params, presets };
                object_fields(ui, &mut scene.objects[index], &details, &mut menus);
            }
            Some(SceneItem::Light(index)) => light_fields(ui, &mut scene.lights[index]),
            None => {
                environment_fields(ui, &mut scene.environment, commands);
                world_fields(ui, &mut scene, &mut camera);
                screen_graph_fields(ui, &mut scene.post, &mut menus);
            }
        });
    });
    // The menu may have chosen another scene.
    let Some(document) = session.scene_mut().filter(|document| Arc::ptr_eq(document.scene(), &before)) else { return };
    document.camera = camera;
    let edited = if scene == *before { Ok(()) } else { document.edit(|old| *old = scene) };
    match edited {
        Ok(()) => document.selected = selected,
        // A number that is half typed, such as a scale's "0.", is no mistake yet.
        Err(_) if ui.ctx().wants_keyboard_input() => {}
        Err(problem) => session.warn(problem.message),
    }
    match menus.request {
        Some(SceneRequest::OpenGraph(material)) => session.open_material(&material),
        Some(SceneRequest::ChooseGraph(place)) => session.choose_material_graph(place),
        Some(SceneRequest::ChooseModel(index)) => session.choose_object_model(index),
        Some(SceneRequest::ChooseImage(index, param, value)) => session.choose_object_image(index, param, value),
        Some(SceneRequest::GraphFromSlot(index, slot)) => session.make_graph_from_slot(index, Some(slot)),
        None => {}
    }
}

fn bake_button(ui: &mut Ui, progress: Option<f32>, commands: &mut Commands) {
    if let Some(share) = progress {
        ui.add(
            egui::ProgressBar::new(share)
                .desired_width(110.0)
                .rounding(4.0)
                .text(format!("Baking {:.0}%", share * 100.0)),
        );
        return;
    }
    let button =
        ui.add_enabled(commands.is_enabled(Command::Bake), egui::Button::new(format!("{} Bake", icon::SUN_HORIZON)));
    let button = button.on_hover_text("Trace the lights and shadows into the volume that Baked Light reads");
    if button.on_disabled_hover_text("Turn on the light volume, under World, to bake").clicked() {
        commands.run(Command::Bake);
    }
}

fn add_menu(
    ui: &mut Ui,
    scene: &mut Scene,
    camera: &Camera,
    selected: &mut Option<SceneItem>,
    commands: &mut Commands,
) {
    let size = (camera.view_height() * 0.25).max(0.1);
    let (position, direction, range) = (camera.target + Vec3::Y * size, Vec3::NEG_Y, size * 20.0);
    let color = Vec3::splat(size * size);
    let lights = [
        ("Sun", Light::Sun { direction: Vec3::new(-0.5, -0.8, -0.4), color: Vec3::ONE }),
        ("Point light", Light::Point { position, color, range }),
        (
            "Spot light",
            Light::Spot { position, direction, color, range, angle: 30.0, softness: 0.25, shadow: true, spin: 0.0 },
        ),
    ];
    for (label, light) in lights {
        if ui.button(format!("{} {label}", light_icon(&light))).clicked() {
            *selected = Some(SceneItem::Light(scene.lights.len()));
            scene.lights.push(light);
            ui.close_menu();
        }
    }
    ui.separator();
    if ui.button(format!("{} Model…", icon::FOLDER_OPEN)).clicked() {
        commands.run(Command::AddModel);
        ui.close_menu();
    }
    for mesh in meshes() {
        if ui.button(variant_name(&mesh)).clicked() {
            *selected = Some(SceneItem::Object(scene.objects.len()));
            scene.objects.push(Object {
                at: camera.target,
                scale: Vec3::splat(size),
                ..Object::new(mesh, Material::This)
            });
            ui.close_menu();
        }
    }
}

fn item_list(ui: &mut Ui, scene: &Scene, selected: &mut Option<SceneItem>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
    let item = |row: usize| match row.checked_sub(1) {
        None => (None, format!("{} World", icon::GLOBE_SIMPLE)),
        Some(index) if index < scene.lights.len() => {
            let light = &scene.lights[index];
            (Some(SceneItem::Light(index)), format!("{} {} {}", light_icon(light), variant_name(light), index + 1))
        }
        Some(past_world) => {
            let index = past_world - scene.lights.len();
            let object = &scene.objects[index];
            let sign =
                if object.materials().any(|material| *material == Material::This) { icon::GRAPH } else { icon::CUBE };
            let name = if object.name.is_empty() { mesh_name(&object.mesh) } else { object.name.clone() };
            (Some(SceneItem::Object(index)), format!("{sign} {name}"))
        }
    };
    let rows = 1 + scene.lights.len() + scene.objects.len();
    egui::Frame::none().inner_margin(egui::Margin::symmetric(6.0, 2.0)).show(ui, |ui| {
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        // What was picked in the viewport is brought into view, once.
        let listed = ui.id().with("listed");
        if ui.data(|data| data.get_temp::<Option<SceneItem>>(listed)).flatten() != *selected {
            let row = (0..rows).position(|row| item(row).0 == *selected).unwrap_or(0);
            area = area.vertical_scroll_offset(row.saturating_sub(2) as f32 * 20.0);
        }
        area.show_rows(ui, 20.0, rows, |ui, rows| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (item, label) in rows.map(item) {
                    if ui.add(egui::Button::new(label).truncate().selected(*selected == item)).clicked() {
                        *selected = item;
                    }
                }
            });
        });
        ui.data_mut(|data| data.insert_temp(listed, *selected));
    });
}
