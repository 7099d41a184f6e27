//! The scene that the graph is shown in: choosing it, its objects and lights, and its surroundings.

use super::gizmo::light_icon;
use super::scene_fields::{MESHES, light_fields, object_fields, variant_name, world_fields};
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location};
use crate::editor::Editor;
use crate::editor::command::Command;
use crate::editor::stage::Item;
use crate::editor::theme;
use crate::scene::{Camera, Light, Material, Object, Scene};
use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use heck::ToTitleCase;

impl Editor {
    /// The name of the scene, which opens a menu of others.
    pub(super) fn scene_menu(&mut self, ui: &mut Ui) -> Option<()> {
        let (root, stage) = (self.workspace.root()?.id, self.stage()?);
        let (current, unsaved) = (stage.file.clone(), if stage.is_saved() { "" } else { " •" });
        ui.menu_button(format!("{}{unsaved} {}", stage.name().to_title_case(), icon::CARET_DOWN), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.horizontal_top(|ui| {
                for (heading, folder, prefix) in [("Meshes", "plain", "plain/"), ("Scenes", "", "")] {
                    ui.allocate_ui_with_layout(egui::vec2(130.0, 0.0), Layout::top_down_justified(Align::Min), |ui| {
                        ui.label(theme::weak(ui, heading).small());
                        for (name, _) in Kind::Scene.builtins(folder) {
                            let file = Location::new(format!("{BUILTIN}{prefix}{name}"));
                            if ui.add(egui::Button::new(name.to_title_case()).selected(file == current)).clicked() {
                                self.set_scene(root, &file);
                                ui.close_menu();
                            }
                        }
                    });
                }
            });
            ui.separator();
            for command in [Command::OpenScene, Command::AddModel] {
                if ui.button(command.label()).clicked() {
                    self.queue.push(command);
                    ui.close_menu();
                }
            }
        });
        Some(())
    }

    pub(in crate::editor) fn scene_panel(&mut self, ui: &mut Ui) -> Option<()> {
        self.view.points_at_scene |= ui.rect_contains_pointer(ui.max_rect());
        let stage = self.stage()?;
        let (before, camera, mut selected) = (stage.scene().clone(), stage.camera, stage.selected);
        let (mut scene, mut open) = (Scene::clone(&before), None);
        theme::toolbar(ui, |ui| {
            self.scene_menu(ui);
            ui.menu_button(format!("{} Add", icon::PLUS), |ui| add_menu(ui, &mut scene, &camera, &mut selected));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.tool(ui, icon::FLOPPY_DISK, Command::SaveScene);
                self.bake_button(ui);
            });
        });
        let list = egui::SidePanel::left(ui.id().with("items")).frame(egui::Frame::none()).resizable(false);
        list.exact_width((ui.available_width() * 0.32).min(200.0))
            .show_inside(ui, |ui| item_list(ui, &scene, &mut selected));
        theme::body(ui, |ui| {
            ui.push_id(selected, |ui| match selected {
                Some(Item::Object(index)) => open = object_fields(ui, &mut scene.objects[index]),
                Some(Item::Light(index)) => light_fields(ui, &mut scene.lights[index]),
                None => world_fields(ui, &mut scene, &camera),
            });
            if selected.is_some() && ui.button(format!("{} Remove", icon::TRASH)).clicked() {
                self.queue.push(Command::RemoveFromScene);
            }
        });
        let stage = self.stage_mut()?;
        match if scene == *before { Ok(()) } else { stage.edit(|old| *old = scene) } {
            Ok(()) => stage.selected = selected,
            Err(problem) => self.status.warn(problem.message),
        }
        self.open_material(self.workspace.root()?.id, &open?)
    }

    fn bake_button(&mut self, ui: &mut Ui) {
        if let Some(share) = self.stage().and_then(|stage| stage.baker.progress()) {
            ui.add(
                egui::ProgressBar::new(share)
                    .desired_width(110.0)
                    .rounding(4.0)
                    .text(format!("Baking {:.0}%", share * 100.0)),
            );
            return;
        }
        let button =
            ui.add_enabled(self.is_enabled(Command::Bake), egui::Button::new(format!("{} Bake", icon::SUN_HORIZON)));
        let button = button.on_hover_text("Trace the lights and shadows into the volume that Baked Light reads");
        if button.on_disabled_hover_text("Turn on the light volume, under World, to bake").clicked() {
            self.queue.push(Command::Bake);
        }
    }
}

fn add_menu(ui: &mut Ui, scene: &mut Scene, camera: &Camera, selected: &mut Option<Item>) {
    let size = (camera.view_height() * 0.25).max(0.1);
    let (position, direction, range) = (camera.target + Vec3::Y * size, Vec3::NEG_Y, size * 20.0);
    let color = Vec3::splat(size * size);
    let lights = [
        ("Sun", Light::Sun { direction: Vec3::new(-0.5, -0.8, -0.4), color: Vec3::ONE }),
        ("Point light", Light::Point { position, color, range }),
        ("Spot light", Light::Spot { position, direction, color, range, angle: 30.0, softness: 0.25 }),
    ];
    for (label, light) in lights {
        if ui.button(format!("{} {label}", light_icon(&light))).clicked() {
            *selected = Some(Item::Light(scene.lights.len()));
            scene.lights.push(light);
            ui.close_menu();
        }
    }
    ui.separator();
    for mesh in MESHES {
        if ui.button(variant_name(&mesh)).clicked() {
            *selected = Some(Item::Object(scene.objects.len()));
            scene.objects.push(Object {
                at: camera.target,
                scale: Vec3::splat(size),
                ..Object::new(mesh, Material::This)
            });
            ui.close_menu();
        }
    }
}

fn item_list(ui: &mut Ui, scene: &Scene, selected: &mut Option<Item>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
    let item = |row: usize| match row.checked_sub(1) {
        None => (None, format!("{} World", icon::GLOBE_SIMPLE)),
        Some(index) if index < scene.lights.len() => {
            let light = &scene.lights[index];
            (Some(Item::Light(index)), format!("{} {} {}", light_icon(light), variant_name(light), index + 1))
        }
        Some(past_world) => {
            let index = past_world - scene.lights.len();
            let object = &scene.objects[index];
            let sign = if object.material == Material::This { icon::GRAPH } else { icon::CUBE };
            let name = if object.name.is_empty() { variant_name(&object.mesh) } else { object.name.clone() };
            (Some(Item::Object(index)), format!("{sign} {name}"))
        }
    };
    let rows = 1 + scene.lights.len() + scene.objects.len();
    egui::Frame::none().inner_margin(egui::Margin::symmetric(6.0, 2.0)).show(ui, |ui| {
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        // What was picked in the viewport is brought into view, once.
        let listed = ui.id().with("listed");
        if ui.data(|data| data.get_temp::<Option<Item>>(listed)).flatten() != *selected {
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
