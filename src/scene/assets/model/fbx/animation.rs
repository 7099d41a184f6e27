//! Reads an FBX animation stack as a clip. ufbx resolves its layers, pivots and Euler curves into linear keys.

use super::nodes::ChannelWeights;
use super::{explain, limited_memory, quaternion, vec3};
use crate::scene::assets::model::source::Budget;
use crate::scene::model::{Clip, Interpolation, Property, Track};
use glam::Vec4;

/// `None` if it moves nothing, as the empty take does that many programs write.
pub fn read(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    weights: &ChannelWeights,
    budget: &Budget,
) -> Result<Option<Clip>, String> {
    let options = ufbx::BakeOpts {
        trim_start_time: true,
        temp_allocator: limited_memory(),
        result_allocator: limited_memory(),
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(explain)?;
    let vectors = |keys: &[ufbx::BakedVec3], scale: f32| -> Vec<(f64, Vec4)> {
        keys.iter().map(|key| (key.time, vec3(key.value).extend(0.0) * scale)).collect()
    };
    let mut keyed = Vec::new();
    for node in baked.nodes.iter() {
        let index = node.typed_id as usize;
        let rotations = node.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))).collect();
        keyed.push((Property::Translation(index), vectors(&node.translation_keys, 1.0)));
        keyed.push((Property::Rotation(index), rotations));
        keyed.push((Property::Scale(index), vectors(&node.scale_keys, 1.0)));
    }
    for element in baked.elements.iter() {
        let Some(percent) = element.props.iter().find(|property| property.name == "DeformPercent") else { continue };
        for weight in weights.get(&element.element_id).into_iter().flatten() {
            keyed.push((Property::Weight(*weight), vectors(&percent.keys, 0.01)));
        }
    }
    let mut tracks = Vec::new();
    for (property, keys) in keyed.into_iter().filter(|(_, keys)| !keys.is_empty()) {
        budget.spend(5 * keys.len())?;
        if !keys.iter().all(|(time, value)| time.is_finite() && value.is_finite()) {
            return Err("a key is not a finite number".into());
        }
        let (times, values) = keys.into_iter().map(|(time, value)| (time as f32, value)).unzip();
        tracks.push(Track { property, interpolation: Interpolation::Linear, times, values });
    }
    let duration = if baked.playback_duration > 0.0 { baked.playback_duration } else { baked.key_time_max } as f32;
    Ok((!tracks.is_empty()).then(|| Clip { name: stack.element.name.to_string(), duration, tracks }))
}
