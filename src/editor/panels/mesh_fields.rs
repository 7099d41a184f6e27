//! The controls for an object's mesh.

use super::scene_fields::{count, variant_name, vector};
use crate::base::{Location, Value};
use crate::editor::theme::{self, field, number};
use crate::editor::widgets::{Hints, value_editor};
use crate::scene::{Emitter, MAX_CELLS, MAX_PARTICLES, MAX_SLICES, Mesh};
use egui::{ComboBox, DragValue, Ui};
use egui_phosphor::regular as icon;
use glam::Vec2;

/// One of each kind that needs no file.
pub fn meshes() -> [Mesh; 13] {
    let vase = [[0.0, -0.5], [0.2, -0.5], [0.35, -0.1], [0.12, 0.3], [0.2, 0.5]];
    [
        Mesh::Sphere,
        Mesh::Cube,
        Mesh::Plane,
        Mesh::Grid { cells: 64 },
        Mesh::Cylinder,
        Mesh::Cone { start: 0.1, end: 0.5, length: 1.0 },
        Mesh::Torus,
        Mesh::Lathe { outline: vase.map(Vec2::from).into(), sides: 48 },
        Mesh::Rock { seed: 0 },
        Mesh::Crag { seed: 0, count: 12 },
        Mesh::Billboard,
        Mesh::Slices { count: 10, gap: 0.1, size: 1.0 },
        Mesh::Particles(Emitter::default()),
    ]
}

/// A model's is its file's.
pub fn mesh_name(mesh: &Mesh) -> String {
    match mesh {
        Mesh::Model(path) => Location::new(path).stem().into_owned(),
        _ => variant_name(mesh),
    }
}

/// Gives whether the user asks for a model's file.
pub fn mesh_fields(ui: &mut Ui, mesh: &mut Mesh) -> bool {
    let mut browse = false;
    field(ui, "Mesh", |ui| {
        let menu = ComboBox::from_id_salt("mesh").selected_text(mesh_name(mesh)).height(f32::INFINITY);
        menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
            browse = ui.selectable_label(false, format!("{} Model…", icon::FOLDER_OPEN)).clicked();
            for other in meshes() {
                let is_current = std::mem::discriminant(mesh) == std::mem::discriminant(&other);
                if ui.selectable_label(is_current, variant_name(&other)).clicked() && !is_current {
                    *mesh = other;
                }
            }
        });
    });
    match mesh {
        Mesh::Grid { cells } => count(ui, "Cells", cells, 1..=MAX_CELLS),
        Mesh::Cone { start, end, length: reach } => {
            length(ui, "Start radius", start, 0.0);
            length(ui, "End radius", end, 0.0);
            length(ui, "Length", reach, 1e-3);
        }
        Mesh::Lathe { outline, sides } => {
            count(ui, "Sides", sides, 3..=1024);
            ui.collapsing("Outline", |ui| outline_fields(ui, outline));
        }
        Mesh::Rock { seed } => count(ui, "Seed", seed, 0..=u32::MAX),
        Mesh::Crag { seed, count: boulders } => {
            count(ui, "Seed", seed, 0..=u32::MAX);
            count(ui, "Boulders", boulders, 1..=1024);
        }
        Mesh::Slices { count: slices, gap, size } => {
            count(ui, "Count", slices, 1..=MAX_SLICES);
            length(ui, "Gap", gap, 0.0);
            length(ui, "Size", size, 1e-3);
        }
        Mesh::Particles(emitter) => emitter_fields(ui, emitter),
        Mesh::Plane | Mesh::Cube | Mesh::Sphere | Mesh::Cylinder | Mesh::Torus | Mesh::Billboard | Mesh::Model(_) => {}
    }
    browse
}

fn length(ui: &mut Ui, label: &str, length: &mut f32, least: f32) {
    field(ui, label, |ui| ui.add(number(length, least..=1e6)));
}

fn emitter_fields(ui: &mut Ui, Emitter { count, seed, life, area, velocity, spread, size, turn, color }: &mut Emitter) {
    field(ui, "Count", |ui| {
        ui.add(DragValue::new(count).range(1..=MAX_PARTICLES));
        ui.add(DragValue::new(seed).prefix("seed "));
    });
    field(ui, "Life", |ui| ui.add(number(life, 1e-3..=1e6).suffix(" s")));
    field(ui, "Size", |ui| {
        ui.add(number(&mut size.x, 0.0..=1e6).prefix("birth "));
        ui.add(number(&mut size.y, 0.0..=1e6).prefix("death "));
    });
    vector(ui, "Area", area);
    vector(ui, "Velocity", velocity);
    vector(ui, "Spread", spread);
    field(ui, "Turn", |ui| ui.add(number(turn, -3600.0..=3600.0).suffix("°/s")));
    let mut value = Value::Color(*color);
    field(ui, "Vertex colour", |ui| value_editor(ui, ui.id().with("vertex colour"), &mut value, Hints::default()));
    color.copy_from_slice(value.components());
}

fn outline_fields(ui: &mut Ui, outline: &mut Vec<Vec2>) {
    let can_remove = outline.len() > 2;
    let mut added = None;
    let mut removed = None;
    for (at, point) in outline.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            ui.add(number(&mut point.x, 0.0..=1e6).prefix("radius "));
            ui.add(number(&mut point.y, -1e6..=1e6).prefix("height "));
            if theme::icon_button(ui, icon::PLUS, false).on_hover_text("Add a point after this one").clicked() {
                added = Some(at);
            }
            if can_remove && theme::icon_button(ui, icon::X, false).on_hover_text("Remove this point").clicked() {
                removed = Some(at);
            }
        });
    }
    if let Some(at) = added {
        let between = outline.get(at + 1).map(|next| next.midpoint(outline[at]));
        outline.insert(at + 1, between.unwrap_or(outline[at] + Vec2::Y * 0.1));
    } else if let Some(at) = removed {
        outline.remove(at);
    }
}
