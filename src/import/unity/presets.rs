//! One of a graph's materials gives the parameters their defaults, and each material becomes a preset.

use super::converter::Converter;
use super::materials::Material;
use super::names::unique;
use super::render_state::RenderState;
use super::textures::own_texture;
use crate::base::{Location, Problem, Value};
use crate::document::{self, MAX_PRESETS, Param, Preset};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// The materials that use the graph being imported.
#[derive(Clone, Copy, Default)]
pub struct Materials<'a> {
    /// The one that the user named.
    pub named: Option<&'a Material>,
    pub others: &'a [Material],
}

/// What a material gives the parameters.
struct Values {
    preset: Preset,
    /// Why textures have their plain defaults.
    faults: Vec<String>,
}

impl<'a> Converter<'a> {
    /// Call it once the nodes have said how they read each texture.
    pub fn apply_materials(&mut self, Materials { named, others }: Materials<'a>) {
        let own = self.values(None);
        let mut others: Vec<(&Material, Values)> =
            others.iter().map(|material| (material, self.values(Some(material)))).collect();
        // The first is the likeliest to show what the graph is for.
        others.sort_by_cached_key(|(material, values)| {
            let is_untouched = values.preset == own.preset;
            (is_untouched, values.faults.len(), material.is_variant(), kinship(&material.file, self.location))
        });
        if others.len() > MAX_PRESETS {
            let count = others.len();
            self.warn(format!("the graph has {count} materials, and only the limit of {MAX_PRESETS} became presets"));
            others.truncate(MAX_PRESETS);
        }
        self.material = named.or(others.first().map(|(material, _)| *material));
        let defaults = self.values(self.material);
        self.warn_of_values(self.material, &defaults);
        for (name, value) in &defaults.preset {
            let param = &mut self.graph.params[name];
            widen_range(param, value);
            param.value = value.clone();
        }
        others.sort_by_cached_key(|(material, _)| material.file.stem().to_lowercase());
        // In lower case, since an export names a file after each preset.
        let mut taken = FxHashSet::default();
        for (material, mut values) in others {
            self.warn_of_values(Some(material), &values);
            values.preset.retain(|name, value| *value != defaults.preset[name]);
            for (name, value) in &values.preset {
                widen_range(&mut self.graph.params[name], value);
            }
            let name = unique(material.file.stem().trim(), |name| taken.contains(&name.to_lowercase()));
            taken.insert(name.to_lowercase());
            self.graph.presets.insert(name, values.preset);
            self.preset_materials.push(material);
        }
    }

    /// A value for every parameter that came from a property: the material's, or else the graph's own.
    fn values(&mut self, material: Option<&Material>) -> Values {
        let mut values = Values { preset: Preset::default(), faults: Vec::new() };
        for binding in &self.bindings {
            let param = &self.graph.params[&binding.param];
            let value = if param.value.path().is_some() {
                let slot = material.filter(|_| binding.is_exposed()).and_then(|it| it.texture(&binding.reference));
                let guid = slot.map_or_else(|| own_texture(binding.property), |slot| slot.guid.clone());
                let (mut texture, fault) = self.importer.texture(binding.property, guid.as_deref());
                values.faults.extend(fault.map(|fault| format!("the property `{}` {fault}", binding.param)));
                if let Some(readers) = self.interface.textures.get(&binding.param) {
                    readers.usage.apply(&mut texture);
                }
                texture
            } else {
                let given = material.and_then(|material| binding.value(param, material));
                given.unwrap_or_else(|| param.value.clone())
            };
            values.preset.insert(binding.param.clone(), value);
        }
        values
    }

    /// A preset holds only values.
    pub fn warn_of_preset_states(&mut self, state: &RenderState) {
        let look = |state: &RenderState| (document::Material { order: 0, ..state.material() }, state.clipping());
        for material in &self.preset_materials {
            if look(&RenderState { overrides: Some(material), ..*state }) != look(state) {
                let message = "its preset lacks this material's own blending, render face, clipping or depth test";
                let warning = Problem::warning(message).with_help("import the material itself to keep them");
                self.importer.warnings.insert(warning.in_file(&material.file), ());
            }
        }
    }

    fn warn_of_values(&mut self, material: Option<&Material>, values: &Values) {
        let file = material.map_or(self.location, |material| &material.file);
        for fault in &values.faults {
            // Many materials share a texture, and one warning of it is enough.
            if self.texture_faults.insert(fault.clone()) {
                self.importer.warnings.insert(Problem::warning(fault).in_file(file), ());
            }
        }
        self.importer.warnings.extend(material.and_then(Material::warning).map(|warning| (warning, ())));
    }
}

/// Sorts first a material that is named after the graph, then the nearest, then the one with the shortest name.
fn kinship(material: &Location, graph: &Location) -> impl Ord + use<> {
    let name = material.stem().to_lowercase();
    let [own, theirs] = [material, graph].map(|file| file.path().into_iter().flatten());
    let shared = own.zip(theirs).take_while(|(own, theirs)| own == theirs).count();
    (!name.contains(&graph.stem().to_lowercase()), Reverse(shared), name.len(), name)
}

/// A material can hold a value that its slider no longer reaches.
fn widen_range(param: &mut Param, value: &Value) {
    if let (Some((low, high)), Some(number)) = (param.range, value.as_number(&[])) {
        param.range = Some((low.min(number), high.max(number)));
    }
}
