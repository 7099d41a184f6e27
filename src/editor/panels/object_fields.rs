//! The controls for one object of a scene: its place, its mesh, its materials and its own values.

use super::material_menu::{MaterialMenus, MaterialRow, SceneRequest};
use super::mesh_fields::mesh_fields;
use super::scene_fields::vector;
use crate::base::{Name, OrderedMap};
use crate::document::Param;
use crate::editor::session::scene_document::MaterialPlace;
use crate::editor::theme::{self, field, number};
use crate::editor::widgets::{Hints, value_editor};
use crate::scene::{MaterialField, Mesh, Model, Object};
use egui::{Align, ComboBox, Layout, Ui};
use egui_phosphor::regular as icon;

/// What is known of an object besides its entry in the scene.
pub struct ObjectDetails<'a> {
    pub index: usize,
    /// `None` until it has loaded.
    pub model: Option<&'a Model>,
    /// Those of all its graphs, with images named as the scene would name them.
    pub params: OrderedMap<Name, Param>,
    pub presets: Vec<Name>,
}

pub fn object_fields(ui: &mut Ui, object: &mut Object, details: &ObjectDetails, menus: &mut MaterialMenus) {
    let mut mesh = object.mesh.clone();
    if mesh_fields(ui, &mut mesh) {
        menus.request = Some(SceneRequest::ChooseModel(details.index));
    }
    object.set_mesh(mesh);
    if let Some(model) = details.model {
        clip_field(ui, &mut object.animation, model);
    }
    material_fields(ui, object, details, menus);
    preset_field(ui, &mut object.preset, &details.presets);
    ui.separator();
    vector(ui, "Position", &mut object.at);
    vector(ui, "Rotation", &mut object.rotate);
    vector(ui, "Scale", &mut object.scale);
    field(ui, "Spin", |ui| {
        ui.add(number(&mut object.spin, -3600.0..=3600.0).speed(0.2).suffix("°/s"));
        ui.checkbox(&mut object.shadow, "Casts shadow");
    });
    field(ui, "Name", |ui| ui.add(egui::TextEdit::singleline(&mut object.name).desired_width(f32::INFINITY)));
    own_value_fields(ui, object, details, menus);
}

fn clip_field(ui: &mut Ui, clip: &mut Option<String>, model: &Model) {
    const STILL: &str = "None";
    if clip.is_none() && model.clip_names().next().is_none() {
        return;
    }
    field(ui, "Animation", |ui| {
        let menu = ComboBox::from_id_salt("clip").selected_text(clip.as_deref().unwrap_or(STILL));
        menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            ui.selectable_value(clip, None, STILL);
            for name in model.clip_names() {
                ui.selectable_value(clip, Some(name.to_owned()), name);
            }
        });
    });
}

fn preset_field(ui: &mut Ui, preset: &mut Option<Name>, presets: &[Name]) {
    const NONE: &str = "None";
    if preset.is_none() && presets.is_empty() {
        return;
    }
    field(ui, "Preset", |ui| {
        let menu = ComboBox::from_id_salt("preset").selected_text(preset.as_deref().unwrap_or(NONE));
        menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            ui.selectable_value(preset, None, NONE).on_hover_text("It follows the preset that the viewport shows");
            for name in presets {
                ui.selectable_value(preset, Some(name.clone()), name.as_str());
            }
        });
    });
}

fn material_fields(ui: &mut Ui, object: &mut Object, details: &ObjectDetails, menus: &mut MaterialMenus) {
    let offers_own = matches!(object.mesh, Mesh::Model(_));
    let row = |label, field, none| MaterialRow {
        label,
        place: MaterialPlace::Object(details.index, field),
        none,
        offers_own,
    };
    let mut material = Some(object.material.clone());
    menus.show(ui, row("Material", MaterialField::Material, None), &mut material, |_| {});
    if let Some(material) = material {
        object.material = material;
    }

    let loaded = details.model.filter(|_| offers_own).map_or(&[][..], |model| &model.slots);
    let mut slots: Vec<Name> = loaded.iter().map(|slot| Name::new(&slot.name)).collect();
    // Those that the model lacks are listed too, so that they can be cleared.
    slots.extend(object.slots.keys().filter(|name| loaded.iter().all(|slot| slot.name != **name)).cloned());
    let labels: Vec<String> = slots.iter().map(|name| format!("   {name}")).collect();
    for (name, label) in slots.iter().zip(&labels) {
        let mut material = object.slots.get(name).cloned();
        let mut converts = false;
        menus.show(ui, row(label, MaterialField::Slot(name.clone()), Some("As above")), &mut material, |ui| {
            let tip = format!("Make an editable graph from the model's material {name}");
            converts = theme::icon_button(ui, icon::PENCIL_SIMPLE, false).on_hover_text(tip).clicked();
        });
        match material {
            Some(material) => _ = object.slots.insert(name.clone(), material),
            None => _ = object.slots.shift_remove(name),
        }
        if converts {
            menus.request = Some(SceneRequest::GraphFromSlot(details.index, name.to_string()));
        }
    }
    menus.show(ui, row("Overlay", MaterialField::Overlay, Some("None")), &mut object.overlay, |_| {});
}

/// A row for each parameter. Changing one makes the value the object's own.
fn own_value_fields(ui: &mut Ui, object: &mut Object, details: &ObjectDetails, menus: &mut MaterialMenus) {
    let unknown = object.set.iter().filter(|(name, _)| !details.params.contains_key(*name));
    let unknown: Vec<(Name, Param)> = unknown.map(|(name, value)| (name.clone(), Param::new(value.clone()))).collect();
    if details.params.is_empty() && unknown.is_empty() {
        return;
    }
    ui.separator();
    ui.label(theme::weak(ui, "This object's own values").small());
    for (name, param) in details.params.iter().chain(unknown.iter().map(|(name, param)| (name, param))) {
        let own = object.set.get(name).map(|own| param.fit(own).unwrap_or_else(|_| own.clone()));
        let is_own = own.is_some();
        let mut value = own.unwrap_or_else(|| param.value.clone());
        field(ui, name, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let reset =
                    ui.add_enabled_ui(is_own, |ui| theme::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, is_own));
                let hints = Hints { range: param.range, choices: &param.choices, ..Hints::default() };
                let edited = value_editor(ui, ui.id().with(("own value", name)), &mut value, hints);
                if reset.inner.on_hover_text("Use the graph's value again").clicked() {
                    object.set.shift_remove(name);
                } else if edited.browse {
                    menus.request = Some(SceneRequest::ChooseImage(details.index, name.clone(), value));
                } else if edited.changed {
                    object.set.insert(name.clone(), value);
                }
            });
        });
    }
}
