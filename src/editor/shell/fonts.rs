//! The built-in fonts, and system fonts for the scripts that they lack, loaded when such text is first shown.

use crate::task::{Task, TaskPool};
use ab_glyph::Font;
use egui::epaint::Shape;
use egui::{FontData, FontDefinitions, FontId, LayerId};
use rustc_hash::FxHashSet;

pub struct Fonts {
    definitions: FontDefinitions,
    /// Every character beyond ASCII that has been looked for, found or not.
    seen: FxHashSet<char>,
    tasks: TaskPool,
    search: Option<Task<Vec<(String, FontData)>>>,
}

impl Fonts {
    pub fn install(ctx: &egui::Context, tasks: &TaskPool) -> Fonts {
        let mut definitions = FontDefinitions::default();
        egui_phosphor::add_to_fonts(&mut definitions, egui_phosphor::Variant::Regular);
        // The monospace font has arrows and mathematical signs that the other lacks.
        definitions.families.entry(egui::FontFamily::Proportional).or_default().push("Hack".into());
        ctx.set_fonts(definitions.clone());
        Fonts { definitions, seen: FxHashSet::default(), search: None, tasks: tasks.clone() }
    }

    /// Call last in a frame. Looking at what was painted covers every name, path and note, wherever it shows.
    pub fn cover_painted_text(&mut self, ctx: &egui::Context) {
        if let Some(found) = Task::take_result(&mut self.search) {
            for (name, data) in found.unwrap_or_default() {
                self.definitions.families.values_mut().for_each(|family| family.push(name.clone()));
                self.definitions.font_data.insert(name, data);
            }
            ctx.set_fonts(self.definitions.clone());
            ctx.request_repaint();
        } else if self.search.is_none() {
            let mut missing = self.newly_painted(ctx);
            missing.retain(|&c| !c.is_control() && !ctx.fonts(|fonts| fonts.has_glyph(&FontId::default(), c)));
            self.search = (!missing.is_empty())
                .then(|| self.tasks.spawn("looking for fonts", move || Ok(system_fonts_for(missing))));
        }
    }

    #[cfg(feature = "internals")]
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    fn newly_painted(&mut self, ctx: &egui::Context) -> Vec<char> {
        let mut layers: FxHashSet<LayerId> = ctx.memory(|memory| memory.layer_ids().collect());
        layers.insert(LayerId::background());
        let mut new = Vec::new();
        ctx.graphics(|graphics| {
            for painted in layers.iter().filter_map(|layer| graphics.get(*layer)).flat_map(|list| list.all_entries()) {
                self.note(&painted.shape, &mut new);
            }
        });
        new
    }

    fn note(&mut self, shape: &Shape, new: &mut Vec<char>) {
        match shape {
            Shape::Text(text) if !text.galley.text().is_ascii() => {
                new.extend(text.galley.text().chars().filter(|&c| !c.is_ascii() && self.seen.insert(c)));
            }
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.note(shape, new)),
            _ => {}
        }
    }
}

/// Installed fonts that between them draw as many of `missing` as any can, plain sans-serif faces first.
fn system_fonts_for(mut missing: Vec<char>) -> Vec<(String, FontData)> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().collect();
    faces.sort_by_key(|face| {
        let plainness = (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), face.monospaced);
        (plainness, !face.post_script_name.contains("Sans"), face.post_script_name.len())
    });
    let mut found = Vec::new();
    for face in faces {
        if missing.is_empty() {
            break;
        }
        database.with_face_data(face.id, |bytes, index| {
            let Ok(font) = ab_glyph::FontRef::try_from_slice_and_index(bytes, index) else { return };
            let before = missing.len();
            // egui draws outlines only, so a bitmap glyph does not count.
            missing.retain(|&c| font.glyph_id(c).0 == 0 || font.outline(font.glyph_id(c)).is_none());
            if missing.len() < before {
                found.push((face.post_script_name.clone(), FontData { index, ..FontData::from_owned(bytes.to_vec()) }));
            }
        });
    }
    found
}
