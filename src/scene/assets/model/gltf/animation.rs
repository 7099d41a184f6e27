//! Reads a glTF animation as a clip.

use super::accessor::Data;
use super::document::{index, item, list};
use crate::scene::model::{Clip, Interpolation, Property, Track};
use glam::Vec4;
use serde_json::Value;
use std::ops::Range;

/// `weights` says where each node's morph weights are among the rig's.
pub fn read(
    data: &Data,
    animation: &Value,
    weights: &[Range<usize>],
    warnings: &mut Vec<String>,
) -> Result<Clip, String> {
    let name = animation["name"].as_str().unwrap_or_default().to_owned();
    let mut tracks = Vec::new();
    for channel in list(&animation["channels"]) {
        let pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
        let Some((node, path)) = pointer.map_or_else(|| plain_target(&channel["target"]), pointed_target) else {
            if pointer.is_some_and(|pointer| pointer.starts_with("/materials/")) {
                warnings.push("the animation of the model's materials is not played".into());
            }
            continue;
        };
        let own_weights = item(weights, node, "node")?.clone();
        let (properties, width) = match path {
            "translation" => (vec![Property::Translation(node)], 3),
            "rotation" => (vec![Property::Rotation(node)], 4),
            "scale" => (vec![Property::Scale(node)], 3),
            "weights" if !own_weights.is_empty() => (own_weights.map(Property::Weight).collect(), 1),
            _ => continue,
        };
        let sampler = item(list(&animation["samplers"]), index(&channel["sampler"]).unwrap_or(0), "sampler")?;
        tracks.extend(read_tracks(data, sampler, &properties, width)?);
    }
    let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name, duration, tracks })
}

fn plain_target(target: &Value) -> Option<(usize, &str)> {
    Some((index(&target["node"])?, target["path"].as_str()?))
}

/// Of a pointer such as `/nodes/3/rotation`.
fn pointed_target(pointer: &str) -> Option<(usize, &str)> {
    let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
    Some((node.parse().ok()?, path))
}

/// Each of a sampler's keys holds a value of `width` numbers for each property in turn.
fn read_tracks(data: &Data, sampler: &Value, properties: &[Property], width: usize) -> Result<Vec<Track>, String> {
    let accessor = |key: &str| index(&sampler[key]).ok_or_else(|| format!("a sampler has no {key}"));
    let times = data.read::<f32>(accessor("input")?, "times", 1..=1)?.numbers;
    let values = data.read::<f32>(accessor("output")?, "keys", width..=width)?;
    let (interpolation, values_in_a_key) = match sampler["interpolation"].as_str() {
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        _ => (Interpolation::Linear, 1),
    };
    if values.count() != times.len() * values_in_a_key * properties.len() {
        return Err(format!("a sampler has {} values for {} times", values.count(), times.len()));
    }
    if !times.iter().chain(&values.numbers).all(|number| number.is_finite()) || !times.is_sorted() {
        return Err("a sampler's times are out of order, or a number is not finite".into());
    }
    data.budget.spend(4 * values.count())?;
    let widened = |value: &[f32]| Vec4::from_array(std::array::from_fn(|at| value.get(at).copied().unwrap_or(0.0)));
    let track = |(at, &property): (usize, &Property)| {
        let values = values.iter().skip(at).step_by(properties.len()).map(widened).collect();
        Track { property, interpolation, times: times.clone(), values }
    };
    Ok(properties.iter().enumerate().map(track).collect())
}
