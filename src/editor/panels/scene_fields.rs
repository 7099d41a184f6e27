//! The controls for a scene's lights and its world, and those that its other parts share.

use crate::base::{Value, ron_text};
use crate::editor::theme::{choice, field, number};
use crate::editor::widgets::{Hints, value_editor};
use crate::scene::{Camera, Fog, Lens, Light, LightVolume, MAX_BOUNCES, MAX_VOLUME_SIDE, Scene, ToneMap};
use egui::{DragValue, Ui};
use glam::Vec3;
use std::ops::RangeInclusive;

/// What a scene file calls this kind of mesh or light.
pub fn variant_name(part: &impl serde::Serialize) -> String {
    ron_text::inline(part).chars().take_while(char::is_ascii_alphabetic).collect()
}

pub fn vector(ui: &mut Ui, label: &str, vector: &mut Vec3) {
    let mut value = Value::Vec3(vector.to_array());
    field(ui, label, |ui| value_editor(ui, ui.id().with(label), &mut value, Hints::default()));
    *vector = Vec3::from_slice(value.components());
}

pub fn color(ui: &mut Ui, label: &str, color: &mut Vec3) {
    let mut value = Value::Color(color.extend(1.0).to_array());
    field(ui, label, |ui| {
        value_editor(ui, ui.id().with(label), &mut value, Hints { opaque: true, ..Hints::default() })
    });
    *color = Vec3::from_slice(value.components());
}

pub fn count(ui: &mut Ui, label: &str, count: &mut u32, range: RangeInclusive<u32>) {
    field(ui, label, |ui| ui.add(DragValue::new(count).range(range)));
}

pub fn light_fields(ui: &mut Ui, light: &mut Light) {
    let (Light::Sun { color: rgb, .. } | Light::Point { color: rgb, .. } | Light::Spot { color: rgb, .. }) = light;
    color(ui, "Colour", rgb);
    if let Light::Point { position, range, .. } | Light::Spot { position, range, .. } = light {
        vector(ui, "Position", position);
        field(ui, "Range", |ui| ui.add(number(range, 0.01..=1e6)));
    }
    if let Light::Sun { direction, .. } | Light::Spot { direction, .. } = light {
        vector(ui, "Direction", direction);
    }
    if let Light::Spot { angle, softness, shadow, spin, .. } = light {
        field(ui, "Cone", |ui| {
            ui.add(number(angle, 0.1..=180.0).suffix("°"));
            ui.add(number(softness, 0.0..=1.0).prefix("softness "));
        });
        field(ui, "Spin", |ui| {
            ui.add(number(spin, -3600.0..=3600.0).speed(0.2).suffix("°/s"));
            ui.checkbox(shadow, "Casts shadows");
        });
    }
}

pub fn world_fields(ui: &mut Ui, scene: &mut Scene, camera: &mut Camera) {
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
    field(ui, "Bloom above", |ui| ui.add(number(&mut scene.bloom_threshold, 0.0..=1e3)));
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
        bounces: 2,
    };
    if let Some(volume) = optional(ui, "Light volume", &mut scene.light_volume, usual) {
        vector(ui, "From", &mut volume.min);
        vector(ui, "To", &mut volume.max);
        count(ui, "Voxels across", &mut volume.resolution, 1..=MAX_VOLUME_SIDE);
        count(ui, "Voxels up", &mut volume.slices, 1..=MAX_VOLUME_SIDE);
        count(ui, "Bounces", &mut volume.bounces, 0..=MAX_BOUNCES);
    }
    if let Lens::Perspective(angle) = &mut camera.lens {
        field(ui, "Field of view", |ui| ui.add(number(angle, 1.0..=170.0).suffix("°")));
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
