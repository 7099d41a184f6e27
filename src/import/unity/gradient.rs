//! Unity's gradients, whose colour and alpha keys are separate lists, as one list of stops.

use super::builder::Term;
use super::convert::Converter;
use super::file::{lanes, list, number};
use super::properties::color;
use crate::base::{Gradient, GradientBlend, Value};
use glam::Vec3;
use serde_json::Value as Json;

/// Unity's limit for each list, which keeps the two together within ours.
const MOST_KEYS: usize = 8;
/// In Fixed mode a key's colour lasts up to and including its time, so the next starts just after.
const JUST_AFTER: f32 = 1e-5;

/// A time and a linear colour. An alpha key has its alpha in every lane.
type Key = (f32, Vec3);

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
        let (colors, alphas, mode): (Vec<Key>, Vec<Key>, _) = if json["m_SerializableColorKeys"].is_array() {
            let keys = |name: &str| list(&json[name]).iter().take(MOST_KEYS);
            let colors = keys("m_SerializableColorKeys").map(|key| (lanes(key)[3], rgb(key)));
            let alphas = keys("m_SerializableAlphaKeys").map(lanes).map(|[alpha, time, ..]| (time, Vec3::splat(alpha)));
            (colors.collect(), alphas.collect(), &json["m_SerializableMode"])
        } else {
            let keys = |count: &str, time: &'static str| {
                let time = move |index| number(&json[format!("{time}{index}")]).unwrap_or(0.0) / 65535.0;
                let count = (number(&json[count]).unwrap_or(0.0) as usize).min(MOST_KEYS);
                (0..count).map(move |index| (time(index), &json[format!("key{index}")]))
            };
            let colors = keys("m_NumColorKeys", "ctime").map(|(time, key)| (time, rgb(key)));
            let alphas = keys("m_NumAlphaKeys", "atime").map(|(time, key)| (time, Vec3::splat(lanes(key)[3])));
            (colors.collect(), alphas.collect(), &json["m_Mode"])
        };
        let blend = match mode.as_i64() {
            Some(1) => GradientBlend::Steps,
            Some(2) => GradientBlend::Oklab,
            _ => self.gradient_blend,
        };
        merge([colors, alphas], blend)
    }
}

fn merge(lists: [Vec<Key>; 2], blend: GradientBlend) -> Gradient {
    let [colors, alphas] = lists.map(|keys| {
        let limit = Vec3::splat(1e6);
        let mut keys: Vec<Key> =
            keys.into_iter().map(|(time, key)| (time.clamp(0.0, 1.0), key.clamp(-limit, limit))).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Fixed mode shows a segment's right-hand key, and Steps its left-hand stop.
        if blend == GradientBlend::Steps {
            let mut start = 0.0;
            keys.iter_mut().for_each(|key| (key.0, start) = (start, key.0 + JUST_AFTER));
        }
        if keys.is_empty() { vec![(0.0, Vec3::ONE)] } else { keys }
    });
    let alpha_blend = if blend == GradientBlend::Steps { blend } else { GradientBlend::Linear };
    // Two keys at one time make a hard edge, so each time has a stop for each key there.
    let mut times: Vec<f32> = colors.iter().chain(&alphas).map(|key| key.0).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let stops = times.into_iter().flat_map(|time| {
        let (colors, alphas) = (values_at(&colors, time, blend), values_at(&alphas, time, alpha_blend));
        let nth = |values: &[Vec3], index: usize| values[index.min(values.len() - 1)];
        (0..colors.len().max(alphas.len()))
            .map(move |index| (time, nth(&colors, index).extend(nth(&alphas, index).x).into()))
    });
    Gradient { stops: stops.collect(), blend }
}

/// The keys at a time, or else the one value between its neighbours.
fn values_at(keys: &[Key], time: f32, blend: GradientBlend) -> Vec<Vec3> {
    let (before, after) = (keys.partition_point(|key| key.0 < time), keys.partition_point(|key| key.0 <= time));
    if before < after {
        return keys[before..after].iter().map(|key| key.1).collect();
    }
    let ((start, a), (end, b)) = (keys[before.saturating_sub(1)], keys[after.min(keys.len() - 1)]);
    let share = if start < end { (time - start) / (end - start) } else { 0.0 };
    vec![if share == 0.0 { a } else { blend.mix(a, b, share) }]
}
