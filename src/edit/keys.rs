//! The keys that animate a parameter.

use super::params::set_param;
use crate::base::Value;
use crate::document::{Animation, Document, LATEST_KEY, MAX_KEYS};

/// The nearest time at which the editor puts a key: a whole number of hundredths of a second.
pub fn key_time(time: f32) -> f32 {
    (time.clamp(0.0, LATEST_KEY) * 100.0).round() / 100.0
}

/// Changes the key at this time, or adds one if there is room for another.
pub fn set_key(document: &mut Document, name: &str, time: f32, value: Value) {
    let time = key_time(time);
    update_animation(document, name, |animation| match animation.key_at(time) {
        Some(index) => animation.keys[index].1 = value,
        None if animation.keys.len() < MAX_KEYS => _ = insert(animation, time, value),
        None => {}
    });
}

/// Gives the key's index afterwards. It stays where it is if another key is at that time.
pub fn move_key(document: &mut Document, name: &str, index: usize, time: f32) -> usize {
    let time = key_time(time);
    let mut new_index = index;
    update_animation(document, name, |animation| {
        if index < animation.keys.len() && animation.key_at(time).is_none() {
            let (_, value) = animation.keys.remove(index);
            new_index = insert(animation, time, value);
        }
    });
    new_index
}

pub fn remove_key(document: &mut Document, name: &str, index: usize) {
    update_animation(document, name, |animation| {
        if index < animation.keys.len() {
            animation.keys.remove(index);
        }
    });
}

/// One that is left with no keys loses its settings too.
pub fn update_animation(document: &mut Document, name: &str, change: impl FnOnce(&mut Animation)) {
    let Some(mut param) = document.graph().params.get(name).cloned() else { return };
    change(&mut param.animation);
    if !param.is_animated() {
        param.animation = Animation::default();
    }
    set_param(document, name, param);
}

fn insert(animation: &mut Animation, time: f32, value: Value) -> usize {
    let index = animation.keys.partition_point(|(own, _)| *own < time);
    animation.keys.insert(index, (time, value));
    index
}
