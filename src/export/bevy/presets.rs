//! A constructor of the material for each preset.

use super::fields::{Contents, Field, ImageField};
use crate::base::{Name, Value};
use crate::export::bundle::Bundle;
use crate::wgsl::Namer;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Presets {
    pub list: Vec<Preset>,
    /// The images that only presets have. Each is named as its handle and its file are.
    pub images: Vec<(Name, ImageField)>,
}

pub(super) struct Preset {
    /// As its user wrote it.
    pub name: Name,
    pub function: String,
    /// The fields that it sets, by their names in Rust.
    pub values: Vec<(Name, PresetValue)>,
}

pub(super) enum PresetValue {
    Numbers(Value),
    /// A toggle, a whole number or a choice, as Rust writes it.
    Discrete(String),
    /// Among [`Presets::images`].
    Image(usize),
}

impl Presets {
    pub fn new(bundle: &Bundle, fields: &[Field]) -> Presets {
        let effect = bundle.effect();
        let mut presets = Presets::default();
        let mut namer = Namer::default();
        for field in fields {
            namer.reserve(&field.name);
            if let Some(image) = field.image() {
                namer.reserve(&image.texture);
            }
        }
        let mut known = FxHashMap::default();
        for preset in &effect.presets {
            let mut values = Vec::new();
            for (field, slot) in fields.iter().filter_map(|field| Some((field, field.slot?))) {
                let shader = &effect.compiled.shader;
                let bound = preset.overrides.images.iter().find(|bound| shader.images[bound.index].slot == slot);
                let value = match (&field.contents, bound, effect.own_value(&preset.overrides, slot)) {
                    (Contents::Image(default), Some(bound), _) => {
                        PresetValue::Image(*known.entry((bound.id, bound.sampling)).or_insert_with(|| {
                            let name = namer.name(&format!("{}_{}", preset.identifier, field.name));
                            let variables = [default.texture.clone(), default.sampler.clone()];
                            let pixels = &bundle.assets.image(bound.id).image;
                            let image = ImageField::new(&name, variables, pixels, default.is_volume, bound.sampling);
                            presets.images.push((name, image));
                            presets.images.len() - 1
                        }))
                    }
                    (Contents::Numbers { .. }, _, Some(value)) => match &field.discrete {
                        Some(ty) => PresetValue::Discrete(ty.literal(value.components()[0])),
                        None => PresetValue::Numbers(value.clone()),
                    },
                    _ => continue,
                };
                values.push((field.name.clone(), value));
            }
            let function = format!("preset_{}", preset.identifier);
            presets.list.push(Preset { name: preset.name.clone(), function, values });
        }
        presets
    }
}
