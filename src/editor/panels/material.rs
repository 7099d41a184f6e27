//! The active graph's name, and how it is blended, culled and lit.

use super::volume_cost::VolumeCost;
use crate::document::{Blend, Cull, Domain, Edit, Material, Resolution};
use crate::edit::{Editing, set_material};
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::state::Session;
use crate::editor::theme::{self, choice, field};
use egui::{TextEdit, Ui};

/// The lowest resolution that the slider offers.
const LEAST_PERCENT: f32 = 10.0;

pub fn show(ui: &mut Ui, session: &mut Session, cost: &mut VolumeCost, preview: Option<&PreviewRenderer>) {
    theme::body(ui, |ui| {
        let Some(tab) = session.tabs.active_mut() else { return };
        let mut edited = tab.graph().settings.material;
        blending(ui, &mut edited);
        let was_opaque = tab.graph().settings.material.blend == Blend::Opaque;
        set_material(&mut tab.document, edited);
        let mut editing = Editing { document: &mut tab.document, file: &tab.file, imports: &mut session.files.imports };
        if was_opaque && edited.blend != Blend::Opaque && editing.stop_clipping_a_fade() {
            session.tell("Turned alpha clip off, since it would cut away what fades");
        }
        cost.show(ui, session, preview);
        let Some(tab) = session.tabs.active_mut() else { return };
        let mut settings = tab.graph().settings.clone();
        if settings.material.domain == Domain::Surface {
            surface(ui, &mut settings.material);
        }
        ui.separator();
        let name = TextEdit::singleline(&mut settings.name).hint_text(tab.file.stem());
        field(ui, "Name", |ui| ui.add(name.id_salt((tab.id, "name")).desired_width(f32::INFINITY)));
        let doc = TextEdit::multiline(&mut settings.doc).hint_text("What the graph does").desired_rows(2);
        field(ui, "Description", |ui| ui.add(doc.id_salt((tab.id, "doc")).desired_width(f32::INFINITY)));
        tab.document.apply(Edit::Settings(settings));
    });
}

fn blending(ui: &mut Ui, material: &mut Material) {
    let domains = [
        (Domain::Surface, "Surface", "Colours a mesh."),
        (Domain::Screen, "Screen", "Runs over the finished picture, before tone mapping."),
    ];
    field(ui, "Draws on", |ui| choice(ui, &mut material.domain, &domains));
    let blends = [
        (Blend::Opaque, "Opaque", "Hides what is behind, and ignores alpha."),
        (Blend::Alpha, "Alpha", "Covers what is behind by its alpha, as fog and smoke do."),
        (Blend::Additive, "Additive", "Adds its light to what is behind, as beams and glows do."),
        (
            Blend::Premultiplied,
            "Premultiplied",
            "Adds its colour whole and dims what is behind by its alpha, as fire does.",
        ),
        (Blend::Multiply, "Multiply", "Tints what is behind by its colour, as stains and coloured glass do."),
    ];
    field(ui, "Blend", |ui| ui.horizontal_wrapped(|ui| choice(ui, &mut material.blend, &blends)));
    resolution(ui, material);
}

fn surface(ui: &mut Ui, material: &mut Material) {
    let sides = [
        (Cull::Back, "Back", "Draws only the faces that look toward the camera."),
        (Cull::Front, "Front", "Draws only the far faces, so that the camera can enter a volume."),
        (Cull::Off, "Off", "Draws both sides."),
    ];
    field(ui, "Cull", |ui| choice(ui, &mut material.cull, &sides));
    field(ui, "Shading", |ui| {
        ui.checkbox(&mut material.lit, "Lit")
            .on_hover_text("The scene's lights shade it, by normal, metallic and roughness.");
        ui.checkbox(&mut material.fog, "Distance fog").on_hover_text("The scene's fog applies. A sky turns this off.");
    });
    field(ui, "Depth", |ui| {
        ui.checkbox(&mut material.depth_test, "Test").on_hover_text("Nearer opaque objects hide it.");
        ui.add(egui::DragValue::new(&mut material.order).speed(0.1).prefix("order "))
            .on_hover_text("Higher draws later.");
    });
}

/// An Opaque material shows it only to put back a value that it has kept.
fn resolution(ui: &mut Ui, material: &mut Material) {
    if material.blend == Blend::Opaque && material.resolution == Resolution::FULL {
        return;
    }
    let mut percent = material.resolution.0 * 100.0;
    let slider = egui::Slider::new(&mut percent, LEAST_PERCENT..=100.0).suffix("%").max_decimals(0);
    let tip = "Shades it at this share of the picture's width and height, and enlarges it with sharp edges at objects. \
               50% costs about a quarter. It suits clouds, fog and soft particles.";
    let slider = slider.clamping(egui::SliderClamping::Edits);
    if field(ui, "Resolution", |ui| ui.add(slider).on_hover_text(tip)).changed() {
        material.resolution = Resolution(percent.round() / 100.0);
    }
}
