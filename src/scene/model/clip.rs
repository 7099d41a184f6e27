//! Animation clips: keys that move a model's nodes and morph targets.

use glam::{Quat, Vec4};

#[derive(Debug)]
pub struct Clip {
    /// Unique in its model.
    pub name: String,
    /// In seconds.
    pub duration: f32,
    pub(in crate::scene) tracks: Vec<Track>,
}

/// What a track changes, with the index of its node or morph weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::scene) enum Property {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::scene) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the slope before it, its own, and the slope after it.
    Cubic,
}

#[derive(Debug)]
pub(in crate::scene) struct Track {
    pub property: Property,
    pub interpolation: Interpolation,
    /// At least one, in order.
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Clip {
    /// Where it is at a time, as it repeats.
    pub fn looped(&self, time: f32) -> f32 {
        if self.duration > 0.0 { time.rem_euclid(self.duration) } else { 0.0 }
    }
}

impl Track {
    /// Held at the first and last keys.
    pub fn value_at(&self, time: f32) -> Vec4 {
        let is_cubic = self.interpolation == Interpolation::Cubic;
        let value = |key: usize| self.values[if is_cubic { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|key| *key <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() {
            return value(last);
        }
        let span = self.times[next] - self.times[last];
        let t = (time - self.times[last]) / span;
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => value(last),
            (Interpolation::Linear, Property::Rotation(_)) => {
                rotation(value(last)).slerp(rotation(value(next)), t).into()
            }
            (Interpolation::Linear, _) => value(last).lerp(value(next), t),
            (Interpolation::Cubic, _) => {
                let slopes = self.values[3 * last + 2] * (1.0 - t) - self.values[3 * next] * t;
                value(last).lerp(value(next), t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
            }
        }
    }
}

/// Files hold quaternions that rounding has taken from unit length.
pub(in crate::scene) fn rotation(components: Vec4) -> Quat {
    Quat::from_vec4(components.normalize_or(Vec4::W))
}
