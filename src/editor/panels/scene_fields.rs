//! The controls for one part of a scene: an object, a light or the world.

use crate::base::{Location, Value, ron_text};
use crate::editor::theme::{choice, field, number};
use crate::editor::widgets::{Hints, value_editor};
use crate::scene::{
    Camera, Fog, Light, LightVolume, MAX_CELLS, MAX_PARTICLES, MAX_SLICES, Material, Mesh, Object, Scene, ToneMap,
};
use egui::{DragValue, Ui};
use glam::Vec3;

pub const MESHES: [Mesh; 9] = [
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

/// What a scene file calls this kind of mesh or light.
pub fn variant_name(part: &impl serde::Serialize) -> String {
    ron_text::inline(part).chars().take_while(char::is_ascii_alphabetic).collect()
}

fn vector(ui: &mut Ui, label: &str, vector: &mut Vec3) {
    let mut value = Value::Vec3(vector.to_array());
    field(ui, label, |ui| value_editor(ui, ui.id().with(label), &mut value, Hints::default()));
    *vector = Vec3::from_slice(value.components());
}

fn color(ui: &mut Ui, label: &str, color: &mut Vec3) {
    let mut value = Value::Color(color.extend(1.0).to_array());
    field(ui, label, |ui| {
        value_editor(ui, ui.id().with(label), &mut value, Hints { opaque: true, ..Hints::default() })
    });
    *color = Vec3::from_slice(value.components());
}

/// Gives the material, if the user asked for its graph.
pub fn object_fields(ui: &mut Ui, object: &mut Object) -> Option<Material> {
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
    mesh_fields(ui, &mut object.mesh);
    let name = |material: &Material| match material {
        Material::This => "This graph".to_owned(),
        Material::Graph(path) => Location::new(path).stem().into_owned(),
        Material::Own => "Its own".to_owned(),
        Material::Flat(..) => "Flat colour".to_owned(),
        Material::Matte(..) => "Lit colour".to_owned(),
    };
    let open = field(ui, "Material", |ui| {
        egui::ComboBox::from_id_salt("material").selected_text(name(&object.material)).truncate().show_ui(ui, |ui| {
            for material in
                [Material::This, Material::Own, Material::Matte(0.5, 0.5, 0.5), Material::Flat(0.5, 0.5, 0.5)]
            {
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

fn mesh_fields(ui: &mut Ui, mesh: &mut Mesh) {
    let count = |ui: &mut Ui, label, count: &mut u32, most| {
        _ = field(ui, label, |ui| ui.add(DragValue::new(count).range(1..=most)))
    };
    let length = |ui: &mut Ui, label, length: &mut f32, least: f32| {
        _ = field(ui, label, |ui| ui.add(number(length, least..=1e6)))
    };
    match mesh {
        Mesh::Grid { cells } => count(ui, "Cells", cells, MAX_CELLS),
        Mesh::Cone { start, end, length: reach } => {
            length(ui, "Start radius", start, 0.0);
            length(ui, "End radius", end, 0.0);
            length(ui, "Length", reach, 1e-3);
        }
        Mesh::Slices { count: slices, gap, size } => {
            count(ui, "Count", slices, MAX_SLICES);
            length(ui, "Gap", gap, 0.0);
            length(ui, "Size", size, 1e-3);
        }
        Mesh::Particles(emitter) => {
            count(ui, "Count", &mut emitter.count, MAX_PARTICLES);
            length(ui, "Life", &mut emitter.life, 1e-3);
            length(ui, "Size at birth", &mut emitter.size.x, 0.0);
            length(ui, "Size at death", &mut emitter.size.y, 0.0);
            vector(ui, "Area", &mut emitter.area);
            vector(ui, "Velocity", &mut emitter.velocity);
        }
        _ => {}
    }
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
    if let Light::Spot { angle, softness, .. } = light {
        field(ui, "Cone", |ui| {
            ui.add(number(angle, 0.1..=180.0).suffix("°"));
            ui.add(number(softness, 0.0..=1.0).prefix("softness "));
        });
    }
}

pub fn world_fields(ui: &mut Ui, scene: &mut Scene, camera: &Camera) {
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
