//! Unity's gradients, whose colour and alpha keys are separate lists, as one list of stops.

use super::converter::Converter;
use super::file::{color, components, list, number};
use super::term::Term;
use crate::base::{Gradient, GradientBlend, Value};
use glam::Vec3;
use serde_json::Value as Json;

/// Unity's limit for each list, which keeps the two together within ours.
const MOST_KEYS: usize = 8;
/// In Fixed mode a key's colour lasts up to and including its time, so the next starts just after.
const JUST_AFTER: f32 = 1e-5;

#[derive(Clone, Copy)]
struct Key {
    time: f32,
    /// A linear colour, or an alpha in every component.
    value: Vec3,
}

impl Converter<'_> {
    /// In Unity the node that samples a gradient decides this, by its version.
    pub fn choose_gradient_blend(&mut self) {
        let samplers = self.file.nodes.iter().filter(|node| node.kind() == "SampleGradient");
        let mut is_old = samplers.map(|node| node.object.setting("m_SGVersion") == 0);
        let first = is_old.next().unwrap_or(self.file.is_old);
        self.gradient_blend = if first { GradientBlend::Srgb } else { GradientBlend::Linear };
        if is_old.any(|other| other != first) {
            self.warn(
                "its Sample Gradient nodes are of two versions, and every gradient blends as the first does".into(),
            );
        }
    }

    pub fn gradient(&self, json: &Json) -> Term {
        Term::Value(Value::Gradient(self.saved_gradient(json)))
    }

    /// Reads the engine's own form of a gradient, or the lists that a Gradient node keeps.
    pub fn saved_gradient(&self, json: &Json) -> Gradient {
        // Only the first version of Sample Gradient takes the keys as sRGB.
        let rgb = |key: &Json| Vec3::from_slice(&color(key, self.gradient_blend != GradientBlend::Srgb));
        let colors: Vec<Key>;
        let alphas: Vec<Key>;
        let mode;
        if json["m_SerializableColorKeys"].is_array() {
            let keys = |name: &str| list(&json[name]).iter().take(MOST_KEYS);
            let alpha_key = |[alpha, time, ..]: [f32; 4]| Key { time, value: Vec3::splat(alpha) };
            colors =
                keys("m_SerializableColorKeys").map(|key| Key { time: components(key)[3], value: rgb(key) }).collect();
            alphas = keys("m_SerializableAlphaKeys").map(components).map(alpha_key).collect();
            mode = &json["m_SerializableMode"];
        } else {
            colors = engine_keys(json, "m_NumColorKeys", "ctime", rgb);
            alphas = engine_keys(json, "m_NumAlphaKeys", "atime", |key| Vec3::splat(components(key)[3]));
            mode = &json["m_Mode"];
        }
        let blend = match mode.as_i64() {
            Some(1) => GradientBlend::Steps,
            Some(2) => GradientBlend::Oklab,
            _ => self.gradient_blend,
        };
        merge(&in_order(colors, blend), &in_order(alphas, blend), blend)
    }
}

/// The engine keeps both lists in `key0` and so on, with their times as 16-bit fractions.
fn engine_keys(json: &Json, count_field: &str, time_prefix: &str, value: impl Fn(&Json) -> Vec3) -> Vec<Key> {
    let count = (number(&json[count_field]).unwrap_or(0.0) as usize).min(MOST_KEYS);
    let key = |index| Key {
        time: number(&json[format!("{time_prefix}{index}")]).unwrap_or(0.0) / f32::from(u16::MAX),
        value: value(&json[format!("key{index}")]),
    };
    (0..count).map(key).collect()
}

/// Sorted, within range, and never empty.
fn in_order(mut keys: Vec<Key>, blend: GradientBlend) -> Vec<Key> {
    let limit = Vec3::splat(1e6);
    for key in &mut keys {
        key.time = key.time.clamp(0.0, 1.0);
        key.value = key.value.clamp(-limit, limit);
    }
    keys.sort_by(|a, b| a.time.total_cmp(&b.time));
    // Fixed mode shows a segment's right-hand key, and Steps its left-hand stop.
    if blend == GradientBlend::Steps {
        let mut start = 0.0;
        for key in &mut keys {
            let end = key.time;
            key.time = start;
            start = end + JUST_AFTER;
        }
    }
    if keys.is_empty() { vec![Key { time: 0.0, value: Vec3::ONE }] } else { keys }
}

fn merge(colors: &[Key], alphas: &[Key], blend: GradientBlend) -> Gradient {
    let alpha_blend = if blend == GradientBlend::Steps { blend } else { GradientBlend::Linear };
    let mut times: Vec<f32> = colors.iter().chain(alphas).map(|key| key.time).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let nth_or_last = |values: &[Vec3], index: usize| values[index.min(values.len() - 1)];
    let mut stops = Vec::new();
    for time in times {
        let colors = values_at(colors, time, blend);
        let alphas = values_at(alphas, time, alpha_blend);
        // Two keys at one time make a hard edge, so each time has a stop for each key there.
        for index in 0..colors.len().max(alphas.len()) {
            stops.push((time, nth_or_last(&colors, index).extend(nth_or_last(&alphas, index).x).into()));
        }
    }
    Gradient { stops, blend }
}

/// The keys at a time, or else the one value between its neighbours.
fn values_at(keys: &[Key], time: f32, blend: GradientBlend) -> Vec<Vec3> {
    let before = keys.partition_point(|key| key.time < time);
    let after = keys.partition_point(|key| key.time <= time);
    if before < after {
        return keys[before..after].iter().map(|key| key.value).collect();
    }
    let left = keys[before.saturating_sub(1)];
    let right = keys[after.min(keys.len() - 1)];
    let share = if left.time < right.time { (time - left.time) / (right.time - left.time) } else { 0.0 };
    vec![if share == 0.0 { left.value } else { blend.mix(left.value, right.value, share) }]
}
