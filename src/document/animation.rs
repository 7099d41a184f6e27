//! A parameter's keys, and its value at a time.

use super::graph::{Graph, Param};
use crate::base::{Name, Problem, Value, is_default};
use serde::{Deserialize, Deserializer, Serialize};

/// The most keys of one parameter.
pub const MAX_KEYS: usize = 1000;
/// The latest time of a key, in seconds.
pub const LATEST_KEY: f32 = 3600.0;
/// How long a sweep takes there and back.
const SWEEP_SECONDS: f32 = 4.0;

/// With no keys, the parameter is not animated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Animation {
    /// Seconds and the value then, earliest first.
    #[serde(deserialize_with = "sorted_keys")]
    pub keys: Vec<(f32, Value)>,
    /// Whether it starts again after its last key, rather than holding that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: bool,
    /// Whether it slows to a stop at each key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ease: bool,
}

fn sorted_keys<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(f32, Value)>, D::Error> {
    let mut keys = Vec::<(f32, Value)>::deserialize(deserializer)?;
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(keys)
}

impl Animation {
    /// The index of the key that is at this time, to the nearest hundredth of a second.
    pub fn key_at(&self, time: f32) -> Option<usize> {
        self.keys.iter().rposition(|(own, _)| (own - time).abs() <= 0.005)
    }

    /// The keys before and after a time, and how far it is from the one to the other.
    fn span_at(&self, time: f32) -> Option<(&Value, &Value, f32)> {
        let first = self.keys.first()?.0;
        let last = self.keys.last()?.0;
        let has_wrapped = self.repeat && time > last && last > first;
        let time = if has_wrapped { first + (time - first) % (last - first) } else { time };
        let next = self.keys.partition_point(|(own, _)| *own <= time);
        let (start, from) = &self.keys[next.saturating_sub(1)];
        let (end, to) = &self.keys[next.min(self.keys.len() - 1)];
        let share = if start < end { (time - start) / (end - start) } else { 0.0 };
        Some((from, to, if self.ease { share * share * (3.0 - 2.0 * share) } else { share }))
    }
}

impl Param {
    pub fn is_animated(&self) -> bool {
        !self.animation.keys.is_empty()
    }

    /// Gradients, curves and images cannot.
    pub fn can_have_keys(&self) -> bool {
        self.value.is_discrete() || !self.value.components().is_empty()
    }

    /// What its keys give it at a time. `None` if it has none, or they do not suit it.
    pub fn value_at(&self, time: f32) -> Option<Value> {
        let (from, to, share) = self.animation.span_at(time).filter(|_| self.can_have_keys())?;
        let mut value = self.fit(from).ok()?;
        let to = self.fit(to).ok()?;
        let mix = |a: f64, b: f64| a + (b - a) * f64::from(share);
        if let (Value::Int(a), Value::Int(b)) = (&mut value, &to) {
            *a = mix((*a).into(), (*b).into()).round() as i32;
        }
        for (a, b) in value.components_mut().iter_mut().zip(to.components()) {
            *a = mix((*a).into(), (*b).into()) as f32;
        }
        Some(value).filter(Value::is_finite)
    }

    /// The first thing that is wrong with its keys.
    pub fn animation_problem(&self) -> Option<Problem> {
        let keys = &self.animation.keys;
        if self.is_animated() && !self.can_have_keys() {
            return Some(Problem::error(format!("{} cannot have keys", self.value.noun())));
        }
        if keys.len() > MAX_KEYS {
            return Some(Problem::error(format!("it has {} keys, and the limit is {MAX_KEYS}", keys.len())));
        }
        keys.iter().find_map(|(time, value)| {
            if !(0.0..=LATEST_KEY).contains(time) {
                return Some(Problem::error(format!(
                    "a key can be at 0 to {LATEST_KEY} seconds, and one is at {time}"
                )));
            }
            let problem = self.fit(value).err()?;
            Some(Problem { message: format!("the key at {time} s: {}", problem.message), ..problem })
        })
    }

    /// Repeating keys that go through all that it can be: its range, its choices, or the hues of the colour `now`.
    pub fn sweep(&self, now: &Value) -> Animation {
        let values: Vec<Value> = match *now {
            Value::Bool(is_on) => vec![Value::Bool(is_on), Value::Bool(!is_on)],
            Value::Choice(_) => self.choices.iter().take(MAX_KEYS - 1).cloned().map(Value::Choice).collect(),
            Value::Color([r, g, b, a]) if r == g && g == b => {
                [0.0, r.max(1.0)].map(|grey| Value::Color([grey, grey, grey, a])).into()
            }
            Value::Color([r, g, b, a]) => [[r, g, b, a], [b, r, g, a], [g, b, r, a]].map(Value::Color).into(),
            _ => self.sweep_ends(now).into(),
        };
        let step = (SWEEP_SECONDS / values.len() as f32).floor().max(1.0);
        let round_trip = values.iter().chain(values.first()).cloned();
        let keys = round_trip.enumerate().map(|(index, value)| (index as f32 * step, value));
        Animation { keys: keys.collect(), repeat: true, ease: false }
    }

    /// With no range, it goes from 0 to twice its value, or to 1 if that is 0.
    fn sweep_ends(&self, now: &Value) -> [Value; 2] {
        let range = self.range.filter(|(low, high)| low.is_finite() && high.is_finite());
        let is_zero = now.components().iter().all(|x| *x == 0.0);
        let ends = |x: f32| match range {
            Some((low, high)) => [low, high],
            None if x == 0.0 && is_zero => [0.0, 1.0],
            None => [0.0, (2.0 * x).clamp(f32::MIN, f32::MAX)],
        };
        [0, 1].map(|end| {
            let mut value = now.clone();
            if let Value::Int(number) = &mut value {
                *number = ends(*number as f32)[end].round() as i32;
            }
            for x in value.components_mut() {
                *x = ends(*x)[end];
            }
            self.fit(&value).unwrap_or_else(|_| now.clone())
        })
    }
}

impl Graph {
    pub fn animated_params(&self) -> impl Iterator<Item = (&Name, &Param)> {
        self.params.iter().filter(|(_, param)| param.is_animated())
    }

    /// The time of the last key, if any parameter has more than one.
    pub fn animation_end(&self) -> Option<f32> {
        let moving = self.params.values().filter(|param| param.animation.keys.len() > 1);
        let ends = moving.filter_map(|param| Some(param.animation.keys.last()?.0));
        ends.filter(|end| *end > 0.0 && *end <= LATEST_KEY).reduce(f32::max)
    }
}
