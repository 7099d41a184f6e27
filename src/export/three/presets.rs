//! The table that `shaders/three/presets.js` reads, and the images that only presets have.

use super::assets::ImageFile;
use super::plan::Plan;
use super::script::{Declaration, number, numbers, quoted};
use super::shader::Shaders;
use crate::base::{Name, OrderedMap, Problem, Value};
use crate::compile::Slot;
use crate::export::bundle::Bundle;
use crate::wgsl::Namer;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct PresetImages {
    /// Each has its key in `PRESET_IMAGES` in place of a uniform.
    pub files: Vec<ImageFile>,
    /// For each preset, the keys of the images that it has of its own, by uniform.
    keys: Vec<OrderedMap<Name, Name>>,
}

impl PresetImages {
    pub fn new(
        bundle: &Bundle,
        shaders: &Shaders,
        defaults: &[ImageFile],
        stem: &str,
    ) -> Result<PresetImages, Problem> {
        let mut images = PresetImages::default();
        let mut namer = Namer::default();
        defaults.iter().for_each(|image| namer.reserve(&image.uniform));
        let mut known = FxHashMap::default();
        let effect = bundle.effect();
        for preset in &effect.presets {
            let mut keys = OrderedMap::default();
            for bound in &preset.overrides.images {
                let slot = effect.compiled.shader.images[bound.index].slot;
                let uniform = shaders.uniform(slot).expect("every image has a uniform");
                let identity = (slot, bound.id, bound.sampling);
                if let std::collections::hash_map::Entry::Vacant(entry) = known.entry(identity) {
                    let key = namer.name(&format!("{uniform}_{}", preset.identifier));
                    images.files.push(ImageFile::new(bundle, bound.id, bound.sampling, &key, stem)?);
                    entry.insert(key);
                }
                keys.insert(uniform.clone(), known[&identity].clone());
            }
            images.keys.push(keys);
        }
        Ok(images)
    }
}

/// Each preset lists every parameter that any of them sets, so that one can follow another on a material.
pub(super) fn table(plan: &Plan) -> Declaration {
    let Plan { program, shaders, preset_images, .. } = plan;
    let uniforms_of = |param: &Slot| {
        let own = shaders.uniforms.iter().filter(|(slot, _)| program.slots[*slot].param() == Some(&param.name));
        Vec::from_iter(own.map(|(_, uniform)| &uniform.name))
    };
    let is_varied = |(slot, _): &(usize, &Slot)| program.preset_values(*slot).next().is_some();
    let varied: Vec<(usize, &Slot)> = program.params().iter().enumerate().filter(is_varied).collect();
    let mut text = String::from("const PRESETS = new Map([\n");
    for ((name, preset), own_images) in program.presets.iter().zip(&preset_images.keys) {
        let mut values = String::new();
        let mut images = String::new();
        for (_, param) in &varied {
            let key = property_name(&param.name);
            if param.image.is_none() {
                let value = param.overridden(preset).unwrap_or_else(|| param.value.clone());
                values += &format!("      {key}: {},\n", literal(&param.declared(&value)));
                continue;
            }
            let entry = |uniform: &Name| format!("{uniform}: \"{}\"", own_images.get(uniform).unwrap_or(uniform));
            let entries: Vec<String> = uniforms_of(param).into_iter().map(entry).collect();
            if !entries.is_empty() {
                images += &format!("      {key}: {{ {} }},\n", entries.join(", "));
            }
        }
        let images =
            if plan.is_set("preset_images") { format!("    images: {{\n{images}    }},\n") } else { String::new() };
        text += &format!("  [{}, {{\n    values: {{\n{values}    }},\n{images}  }}],\n", quoted(name));
    }
    Declaration::leaf("PRESETS", text + "]);")
}

/// Written plainly, `__proto__` would set the object's prototype.
fn property_name(name: &str) -> String {
    if name == "__proto__" { format!("[{}]", quoted(name)) } else { quoted(name) }
}

fn literal(value: &Value) -> String {
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    match value {
        Value::Bool(is_on) => is_on.to_string(),
        Value::Int(whole) => whole.to_string(),
        Value::Choice(name) => quoted(name),
        Value::Float(value) => number(*value),
        Value::Gradient(gradient) => {
            list(gradient.sorted().iter().map(|(at, color)| list(vec![number(*at), numbers(color)])).collect())
        }
        Value::Curve(curve) => list(curve.points.iter().map(|point| numbers(point)).collect()),
        vector => numbers(vector.components()),
    }
}

/// For the module's type declarations.
pub(super) fn declarations(plan: &Plan) -> String {
    if plan.program.presets.is_empty() {
        return String::new();
    }
    let names: Vec<String> = plan.program.presets.keys().map(|name| quoted(name)).collect();
    format!(
        "\nexport type PresetName = {};\n\n\
        /** The graph's presets, in their order. */\n\
        export const presetNames: readonly PresetName[];\n\n\
        /** A preset's values with its textures loaded, for `createMaterial` or to assign to a material's `parameters`. */\n\
        export function loadPreset(name: PresetName): Promise<ParameterValues>;\n",
        names.join(" | ")
    )
}
