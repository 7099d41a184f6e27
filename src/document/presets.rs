//! What a graph's presets give its parameters.

use super::graph::{Graph, Param, Preset, Presets};
use crate::base::{Name, Problem, Value};

/// The most presets of one graph.
pub const MAX_PRESETS: usize = 1000;

impl Param {
    /// A preset's value as this parameter takes it. A gradient gives only its stops, since the blend is in the code.
    pub fn preset_value(&self, given: &Value) -> Result<Value, Problem> {
        let mut value = self.fit(given)?;
        if let (Value::Gradient(fitted), Value::Gradient(own)) = (&mut value, &self.value) {
            fitted.blend = own.blend;
        }
        Ok(value)
    }
}

impl Graph {
    /// Those of a preset's values that suit their parameters, each as its parameter takes it.
    pub fn fitted(&self, preset: &Preset) -> Preset {
        let fit =
            |(name, value): (&Name, &Value)| Some((name.clone(), self.params.get(name)?.preset_value(value).ok()?));
        preset.iter().filter_map(fit).collect()
    }

    /// Every parameter's value under a preset, or with none its default.
    pub fn values_under(&self, preset: Option<&str>) -> Preset {
        let mut values: Preset = self.params.iter().map(|(name, param)| (name.clone(), param.value.clone())).collect();
        values.extend(preset.and_then(|name| self.presets.get(name)).into_iter().flat_map(|own| self.fitted(own)));
        values
    }

    /// A preset by a name that a user has typed. Letter case matters only between two presets.
    pub fn find_preset(&self, typed: &str) -> Result<&Name, Problem> {
        let names = || self.presets.keys();
        let exact = names().find(|name| *name == typed);
        exact.or_else(|| names().find(|name| name.to_lowercase() == typed.to_lowercase())).ok_or_else(|| {
            let problem = Problem::error(format!("the graph has no preset `{typed}`"));
            problem.offer(typed, names().map(Name::as_str))
        })
    }

    /// Makes a preset's values the defaults. Every preset still gives what it did.
    pub fn start_from(&mut self, preset: &str) {
        if let Some(values) = self.presets.get(preset).map(|preset| self.fitted(preset)) {
            self.replace_defaults(values);
        }
    }

    /// A preset that relied on one of the old defaults now holds it.
    pub fn replace_defaults(&mut self, values: Preset) {
        for (name, value) in values {
            let Some(param) = self.params.get_mut(&name).filter(|param| param.value != value) else { continue };
            let old = std::mem::replace(&mut param.value, value);
            for preset in self.presets.values_mut() {
                preset.entry(name.clone()).or_insert_with(|| old.clone());
            }
        }
    }

    /// Whether `other` differs from its presets only in sound values, which leave the compiler nothing to check.
    pub(super) fn has_presets_like(&self, other: &Presets) -> bool {
        let is_sound = |(name, value): (&Name, &Value)| {
            self.params.get(name).is_some_and(|param| param.value.can_change_to(value) && param.fit(value).is_ok())
        };
        let adds_sound =
            |a: &Preset, b: &Preset| b.iter().filter(|(name, value)| a.get(*name) != Some(value)).all(is_sound);
        self.presets.keys().eq(other.keys())
            && self.presets.values().zip(other.values()).all(|(a, b)| adds_sound(a, b) && adds_sound(b, a))
    }
}
