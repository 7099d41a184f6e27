//! The scene that the graph is shown in: choosing it, its objects and lights, and its surroundings.

use super::gizmo::light_icon;
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location, Value};
use crate::editor::Editor;
use crate::editor::command::Command;
use crate::editor::stage::Item;
use crate::editor::theme::{self, choice, field, number};
use crate::editor::widgets::{Hints, value_editor};
use crate::scene::{Camera, Fog, Light, LightVolume, Material, Mesh, Object, Scene, ToneMap};
use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use glam::Vec3;
use heck::ToTitleCase;

const MESHES: [Mesh; 9] = [
    Mesh::Sphere,
    Mesh::Cube,
    Mesh::Plane,
    Mesh::Grid { cells: 64 },
    Mesh::Cylinder,
    Mesh::Cone { start: 0.1, end: 0.5, length: 1.0 },
    Mesh::Torus,
    Mesh::Billboard,
    Mesh::Slices { count: 10, gap: 0.1, size: 1.0 },
];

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

/// What a scene file calls this kind of mesh or light.
fn variant_name(part: &impl serde::Serialize) -> String {
    crate::base::ron_text::inline(part).chars().take_while(char::is_ascii_alphabetic).collect()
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
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, 20.0, rows, |ui, rows| {
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                for (item, label) in rows.map(item) {
                    if ui.add(egui::Button::new(label).truncate().selected(*selected == item)).clicked() {
                        *selected = item;
                    }
                }
            });
        });
    });
}

fn vector(ui: &mut Ui, label: &str, vector: &mut Vec3) {
    let mut value = Value::Vec3(vector.to_array());
    field(ui, label, |ui| value_editor(ui, ui.id().with(label), &mut value, Hints::default()));
    *vector = Vec3::from_slice(value.lanes());
}

fn color(ui: &mut Ui, label: &str, color: &mut Vec3) {
    let mut value = Value::Color(color.extend(1.0).to_array());
    field(ui, label, |ui| {
        value_editor(ui, ui.id().with(label), &mut value, Hints { opaque: true, ..Hints::default() })
    });
    *color = Vec3::from_slice(value.lanes());
}

/// Gives the material, if the user asked for its graph.
fn object_fields(ui: &mut Ui, object: &mut Object) -> Option<Material> {
    vector(ui, "Position", &mut object.at);
    vector(ui, "Rotation", &mut object.rotate);
    vector(ui, "Scale", &mut object.scale);
    field(ui, "Mesh", |ui| {
        egui::ComboBox::from_id_salt("mesh").selected_text(variant_name(&object.mesh)).show_ui(ui, |ui| {
            MESHES
                .into_iter()
                .for_each(|mesh| drop(ui.selectable_value(&mut object.mesh, mesh.clone(), variant_name(&mesh))));
        });
    });
    let name = |material: &Material| match material {
        Material::This => "This graph".to_owned(),
        Material::Graph(path) => Location::new(path).stem().into_owned(),
        Material::Flat(..) => "Flat colour".to_owned(),
        Material::Matte(..) => "Lit colour".to_owned(),
    };
    let open = field(ui, "Wears", |ui| {
        egui::ComboBox::from_id_salt("material").selected_text(name(&object.material)).truncate().show_ui(ui, |ui| {
            for material in [Material::This, Material::Matte(0.5, 0.5, 0.5), Material::Flat(0.5, 0.5, 0.5)] {
                ui.selectable_value(&mut object.material, material.clone(), name(&material));
            }
        });
        matches!(object.material, Material::Graph(_)) && ui.button("Open").clicked()
    });
    if let Material::Flat(r, g, b) | Material::Matte(r, g, b) = &mut object.material {
        let mut rgb = Vec3::new(*r, *g, *b);
        color(ui, "Colour", &mut rgb);
        (*r, *g, *b) = rgb.into();
    }
    field(ui, "Spin", |ui| {
        ui.add(number(&mut object.spin, -3600.0..=3600.0).speed(0.2).suffix("°/s"));
        ui.checkbox(&mut object.shadow, "Casts shadow");
    });
    field(ui, "Name", |ui| ui.add(egui::TextEdit::singleline(&mut object.name).desired_width(f32::INFINITY)));
    open.then(|| object.material.clone())
}

fn light_fields(ui: &mut Ui, light: &mut Light) {
    let (Light::Sun { color: rgb, .. } | Light::Point { color: rgb, .. } | Light::Spot { color: rgb, .. }) = light;
    color(ui, "Colour", rgb);
    if let Light::Point { position, range, .. } | Light::Spot { position, range, .. } = light {
        vector(ui, "Position", position);
        field(ui, "Range", |ui| ui.add(number(range, 0.01..=1e6)));
    }
    if let Light::Sun { direction, .. } | Light::Spot { direction, .. } = light {
        vector(ui, "Direction", direction);
    }
    if let Light::Spot { angle, softness, .. } = light {
        field(ui, "Cone", |ui| {
            ui.add(number(angle, 0.1..=180.0).suffix("°"));
            ui.add(number(softness, 0.0..=1.0).prefix("softness "));
        });
    }
}

fn world_fields(ui: &mut Ui, scene: &mut Scene, camera: &Camera) {
    color(ui, "Background", &mut scene.background);
    color(ui, "Ambient", &mut scene.ambient);
    let tone_maps = [
        (ToneMap::None, "None", "Clips light above 1."),
        (ToneMap::Neutral, "Neutral", "Keeps colours, and rolls off only the highlights."),
        (ToneMap::Aces, "ACES", "A filmic curve with strong contrast."),
        (ToneMap::Reinhard, "Reinhard", "A soft curve that never clips."),
    ];
    field(ui, "Tone map", |ui| ui.horizontal_wrapped(|ui| choice(ui, &mut scene.tone_map, &tone_maps)));
    field(ui, "Exposure", |ui| ui.add(number(&mut scene.exposure, 0.0..=1e3)));
    field(ui, "Quality", |ui| {
        ui.checkbox(&mut scene.antialias, "Smooth");
        ui.checkbox(&mut scene.shadows, "Shadows");
    });
    let usual = Fog { color: scene.background, density: 0.02 };
    if let Some(fog) = optional(ui, "Distance fog", &mut scene.fog, usual) {
        color(ui, "Fog colour", &mut fog.color);
        field(ui, "Density", |ui| ui.add(number(&mut fog.density, 0.0..=100.0).speed(0.0005)));
    }
    let reach = Vec3::splat(camera.view_height().ceil());
    let usual = LightVolume {
        min: camera.target.round() - reach,
        max: camera.target.round() + reach,
        resolution: 128,
        slices: 16,
    };
    if let Some(volume) = optional(ui, "Light volume", &mut scene.light_volume, usual) {
        vector(ui, "From", &mut volume.min);
        vector(ui, "To", &mut volume.max);
    }
    let keep = field(ui, "Camera", |ui| ui.add_enabled(scene.camera != *camera, egui::Button::new("Keep this view")));
    if keep.on_hover_text("Make it the view that the scene opens with").clicked() {
        scene.camera = *camera;
    }
}

/// A tick box for a part that a scene may lack.
fn optional<'a, T>(ui: &mut Ui, label: &str, part: &'a mut Option<T>, usual: T) -> Option<&'a mut T> {
    let mut present = part.is_some();
    if field(ui, label, |ui| ui.checkbox(&mut present, "")).changed() {
        *part = present.then_some(usual);
    }
    part.as_mut()
}
