//! A material for each preset, with the properties in which it differs from the shader's defaults.

use super::plan::Plan;
use super::properties::{Property, PropertyValue, image_texture, ramp_texture};
use crate::base::unique_name;
use crate::codegen::Core;
use crate::export::bundle::BundledPreset;
use heck::ToUpperCamelCase;

pub(super) struct PresetMaterial {
    /// Its file's name without the extension, such as `Water_DeepSea`.
    pub stem: String,
    /// By their references.
    pub values: Vec<(String, PropertyValue)>,
}

pub(super) fn list(plan: &Plan, core: &Core, properties: &[Property]) -> Vec<PresetMaterial> {
    let mut materials: Vec<PresetMaterial> = Vec::new();
    for preset in &plan.bundle.effect().presets {
        // Many file systems ignore letter case, and camel case drops what else told two names apart.
        let is_taken = |stem: &str| materials.iter().any(|other| other.stem.eq_ignore_ascii_case(stem));
        let stem = unique_name(&format!("{}_{}", plan.stem, preset.identifier.to_upper_camel_case()), "_", is_taken);
        let value =
            |property: &Property| Some((property.reference.clone(), value(plan, core, preset, property, &stem)?));
        let values = properties.iter().filter_map(value).collect();
        materials.push(PresetMaterial { stem, values });
    }
    materials
}

/// `None` where the preset leaves the default.
fn value(plan: &Plan, core: &Core, preset: &BundledPreset, property: &Property, stem: &str) -> Option<PropertyValue> {
    let slot = property.slot?;
    // The extra `_` keeps it from the name of a default's texture, whatever the preset is called.
    let file_stem = format!("{stem}_{}", property.reference);
    let shader = &plan.bundle.effect().compiled.shader;
    if let Some(bound) = preset.overrides.images.iter().find(|bound| shader.images[bound.index].slot == slot) {
        return Some(PropertyValue::Texture(image_texture(plan, slot, bound, &file_stem)));
    }
    let value = plan.bundle.effect().own_value(&preset.overrides, slot)?;
    if let Some(lookup) = core.gradient_lookups.iter().find(|lookup| lookup.slot == slot) {
        return Some(PropertyValue::Texture(ramp_texture(value, lookup, &file_stem)));
    }
    Some(match (&property.value, value.components()) {
        (&PropertyValue::Color { is_hdr, .. }, &[r, g, b, a]) => PropertyValue::Color { linear: [r, g, b, a], is_hdr },
        (_, &[value]) => PropertyValue::Float { value, range: None },
        (_, components) => PropertyValue::Vector(components.to_vec()),
    })
}
