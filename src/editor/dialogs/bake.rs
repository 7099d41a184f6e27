//! The dialogs that ask how to bake a texture or a flipbook.

use super::modal::{Reply, buttons_where, modal, number_fields};
use crate::bake::{FlipbookRecipe, Format, MAX_GRID, MAX_SIDE, MAX_VOXELS_A_SIDE, Part, Recipe, Shape, TextureRecipe};
use crate::document::display_name;
use crate::editor::panels::text::capitalized;
use crate::editor::session::graph_baker::{BakeOffer, BakePlan, BakeSource};
use crate::editor::theme;
use egui::{DragValue, Label, RichText, Ui};
use glam::Vec3;

pub struct BakeDialog {
    source: BakeSource,
    form: Form,
}

enum Form {
    Texture(TextureForm),
    Flipbook(FlipbookRecipe),
}

struct TextureForm {
    parts: Vec<Part>,
    chosen: usize,
    is_volume: bool,
    size: [u32; 2],
    side: u32,
    slices: u32,
    has_own_box: bool,
    bounds: [Vec3; 2],
    format: Format,
    is_color: bool,
    time: f32,
    replaces: bool,
}

impl BakeDialog {
    pub fn new(source: BakeSource, offer: BakeOffer) -> BakeDialog {
        let form = match offer {
            BakeOffer::Flipbook(recipe) => Form::Flipbook(recipe),
            BakeOffer::Texture { parts, bounds, time } => Form::Texture(TextureForm {
                chosen: 0,
                is_volume: parts[0].is_solid(),
                size: [512; 2],
                side: 64,
                slices: 64,
                has_own_box: false,
                bounds,
                format: Format::Automatic,
                is_color: parts[0].is_color,
                time,
                replaces: false,
                parts,
            }),
        };
        BakeDialog { source, form }
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Reply<BakePlan> {
        let answer = modal(ctx, "bake", 420.0, |ui| {
            let title = match &self.form {
                Form::Texture(form) => format!("Bake {} to a texture", display_name(&form.parts[0].wire.node)),
                Form::Flipbook(_) => format!("Bake {} to a six-way flipbook", self.source.name()),
            };
            ui.add(Label::new(RichText::new(title).heading().strong()).truncate());
            ui.add_space(6.0);
            let fault = number_fields(ui, |ui| match &mut self.form {
                Form::Texture(form) => form.show(ui),
                Form::Flipbook(recipe) => flipbook_fields(ui, recipe),
            });
            if let Some(fault) = &fault {
                ui.colored_label(ui.visuals().error_fg_color, sentence(fault));
            }
            buttons_where(ui, &["Bake…", "Cancel"], fault.is_none())
        });
        match (answer, &self.form) {
            (None, _) => Reply::Open,
            (Some(0), form) => {
                let (recipe, replaces) = match form {
                    Form::Texture(form) => (Recipe::Texture(form.recipe()), form.replaces && form.mismatch().is_none()),
                    Form::Flipbook(recipe) => (Recipe::Flipbook(recipe.clone()), false),
                };
                Reply::Chosen(BakePlan { source: self.source.clone(), recipe, replaces })
            }
            (Some(_), _) => Reply::Cancelled,
        }
    }
}

impl TextureForm {
    fn recipe(&self) -> TextureRecipe {
        let TextureForm { size, side, slices, format, is_color, time, .. } = *self;
        let bounds = self.has_own_box.then_some(self.bounds);
        let shape = if self.is_volume { Shape::Solid { side, slices, bounds } } else { Shape::Flat { size } };
        TextureRecipe { part: self.parts[self.chosen].clone(), shape, format, is_color, time }
    }

    fn mismatch(&self) -> Option<String> {
        self.parts[self.chosen].mismatch(self.is_volume)
    }

    /// Gives what stops it from being baked.
    fn show(&mut self, ui: &mut Ui) -> Option<String> {
        if self.parts.len() > 1 {
            theme::field(ui, "Output", |ui| self.output_list(ui));
        }
        theme::field(ui, "Texture", |ui| {
            let kinds =
                [(false, "2D", "Over the UV square"), (true, "3D", "Over a box of Position, as a strip of slices")];
            theme::choice(ui, &mut self.is_volume, &kinds);
        });
        if self.is_volume {
            self.volume_fields(ui);
        } else {
            theme::field(ui, "Size", |ui| pair(ui, self.size.each_mut(), MAX_SIDE, ["by", "texels"]));
            theme::field(ui, "Holds", |ui| {
                let kinds = [(true, "Colour", "In sRGB, if it has 8 bits"), (false, "Data", "The numbers as they are")];
                theme::choice(ui, &mut self.is_color, &kinds);
            });
        }
        theme::field(ui, "Format", |ui| {
            let formats = [
                (Format::Automatic, "As needed", "PNG if every value is from 0 to 1, and else OpenEXR"),
                (Format::Bytes, "8-bit", "PNG, clipped to 0 and 1"),
                (Format::Floats, "Float", "OpenEXR"),
            ];
            theme::choice(ui, &mut self.format, &formats);
        });
        let part = &self.parts[self.chosen];
        if part.changes_with_time {
            theme::field(ui, "Time", |ui| ui.add(theme::number(&mut self.time, -1e6..=1e6).suffix(" s")));
        }
        ui.add_space(4.0);
        let mismatch = self.mismatch();
        let replaces = if mismatch.is_none() { &mut self.replaces } else { &mut false };
        ui.add_enabled(mismatch.is_none(), egui::Checkbox::new(replaces, "Put a Sample node in its place"));
        let time = part.changes_with_time.then_some("time");
        let frozen: Vec<_> = time.into_iter().chain(part.params.iter().map(|name| name.as_str())).collect();
        if let Some(mismatch) = mismatch {
            ui.colored_label(ui.visuals().warn_fg_color, sentence(&mismatch));
        } else if !frozen.is_empty() {
            ui.label(theme::weak(ui, format!("The texture will not change with {}.", frozen.join(", "))));
        }
        self.recipe().check().err().map(|problem| problem.message)
    }

    fn output_list(&mut self, ui: &mut Ui) {
        let name = |index: usize| self.parts[index].wire.port.as_deref().unwrap_or_default();
        let list = egui::ComboBox::from_id_salt("baked output");
        if list.show_index(ui, &mut self.chosen, self.parts.len(), name).changed() {
            self.is_color = self.parts[self.chosen].is_color;
        }
    }

    fn volume_fields(&mut self, ui: &mut Ui) {
        theme::field(ui, "Size", |ui| {
            pair(ui, [&mut self.side, &mut self.slices], MAX_VOXELS_A_SIDE, ["across, and", "slices high"])
        });
        theme::field(ui, "Box", |ui| {
            let kinds = [
                (false, "Automatic", "That of the graph's march, or else of its objects"),
                (true, "Custom", "In world space"),
            ];
            theme::choice(ui, &mut self.has_own_box, &kinds);
        });
        for (label, corner) in ["From", "To"].into_iter().zip(&mut self.bounds).filter(|_| self.has_own_box) {
            theme::field(ui, label, |ui| {
                for component in AsMut::<[f32; 3]>::as_mut(corner) {
                    ui.add(theme::number(component, -1e6..=1e6));
                }
            });
        }
    }
}

/// Gives what stops it from being baked.
fn flipbook_fields(ui: &mut Ui, recipe: &mut FlipbookRecipe) -> Option<String> {
    theme::field(ui, "Frames", |ui| pair(ui, recipe.grid.each_mut(), MAX_GRID, ["columns by", "rows"]));
    theme::field(ui, "Frame size", |ui| {
        ui.add(DragValue::new(&mut recipe.side).range(1..=MAX_SIDE));
        ui.label(theme::weak(ui, "texels"));
    });
    theme::field(ui, "Time", |ui| {
        ui.add(theme::number(&mut recipe.start, -1e6..=1e6).prefix("from ").suffix(" s"));
        ui.add(theme::number(&mut recipe.duration, 0.0..=1e6).prefix("for ").suffix(" s"));
    });
    theme::field(ui, "Plays", |ui| {
        let ways =
            [(false, "Once", "Over a particle's life"), (true, "In a loop", "The first half fades in from the end")];
        theme::choice(ui, &mut recipe.loops, &ways);
    });
    ui.add_space(4.0);
    let [width, height] = recipe.grid.map(|count| count * recipe.side);
    let text = format!("Writes two textures of {width} by {height}, in Unity's layout, and a graph that draws them.");
    ui.label(theme::weak(ui, text));
    recipe.fault()
}

/// Two whole numbers, each with words after it.
fn pair(ui: &mut Ui, numbers: [&mut u32; 2], most: u32, words: [&str; 2]) {
    for (number, words) in numbers.into_iter().zip(words) {
        ui.add(DragValue::new(number).range(1..=most).speed(most as f32 / 500.0));
        ui.label(theme::weak(ui, words));
    }
}

fn sentence(message: &str) -> String {
    capitalized(message) + "."
}
