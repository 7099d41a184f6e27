//! Refuses scenes that cannot be drawn, so that later code may trust every number.

use super::{MAX_LIGHTS, MAX_OBJECTS, Material, Scene};
use crate::base::{Place, Problem};
use glam::Vec3;
use std::fmt::Display;
use std::ops::RangeInclusive;

/// The most triangles that a scene's grids, lathes, crags, slices and particles have together.
const MAX_MADE_TRIANGLES: u64 = 10_000_000;
/// Squared distances between points this far out still fit a 32-bit float with room to spare.
const LARGEST: f32 = 1e9;
/// The smallest length, scale or angle that is not taken for zero.
pub(super) const SMALLEST: f32 = 1e-6;

pub(super) type Checked = Result<(), Problem>;

pub(super) fn require(holds: bool, field: &str, message: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Problem::error(format!("`{field}` {message}")).at([field])) }
}

pub(super) fn between<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Checked {
    let (low, high) = (range.start(), range.end());
    require(range.contains(&value), field, format_args!("is {value}, and must be from {low} to {high}"))
}

pub(super) fn finite(field: &str, numbers: &[f32]) -> Checked {
    require(numbers.iter().all(|number| number.is_finite()), field, "is not a finite number")?;
    require(numbers.iter().all(|number| number.abs() <= LARGEST), field, format_args!("is beyond ±{LARGEST:e}"))
}

pub(super) fn vector(field: &str, value: Vec3) -> Checked {
    finite(field, &value.to_array())
}

pub(super) fn positive(field: &str, value: f32) -> Checked {
    finite(field, &[value])?;
    require(value >= SMALLEST, field, "must be above 0")
}

pub(super) fn not_negative(field: &str, numbers: &[f32]) -> Checked {
    finite(field, numbers)?;
    require(numbers.iter().all(|&number| number >= 0.0), field, "cannot be negative")
}

/// Places a problem found in a part under the field or list index that holds the part.
pub(super) fn inside(key: impl Display, checked: Checked) -> Checked {
    checked.map_err(|mut problem| {
        if let Place::Path(path) = &mut problem.place {
            path.insert(0, key.to_string().into());
        }
        problem
    })
}

fn each<T>(field: &str, items: &[T], limit: usize, check: impl Fn(&T) -> Checked) -> Checked {
    require(items.len() <= limit, field, format_args!("has {} entries, and the limit is {limit}", items.len()))?;
    inside(field, items.iter().enumerate().try_for_each(|(index, item)| inside(index, check(item))))
}

impl Scene {
    /// The first value that is out of range, with its place in the file.
    pub fn check(&self) -> Result<(), Problem> {
        inside("camera", self.camera.check())?;
        vector("background", self.background)?;
        vector("ambient", self.ambient)?;
        if let Some(fog) = self.fog {
            inside("fog", vector("color", fog.color).and_then(|()| not_negative("density", &[fog.density])))?;
        }
        not_negative("exposure", &[self.exposure])?;
        not_negative("bloom_threshold", &[self.bloom_threshold])?;
        each("lights", &self.lights, MAX_LIGHTS, |light| light.check())?;
        each("objects", &self.objects, MAX_OBJECTS, |object| object.check())?;
        let triangles: u64 = self.objects.iter().map(|object| object.mesh.asked_triangles()).sum();
        let excess = format_args!("would make about {triangles} triangles, and the limit is {MAX_MADE_TRIANGLES}");
        require(triangles <= MAX_MADE_TRIANGLES, "objects", excess)?;
        each("post", &self.post, 64, |_| Ok(()))?;
        let all_graphs = self.post.iter().all(|pass| matches!(pass, Material::This | Material::Graph(_)));
        require(all_graphs, "post", "takes only screen graphs: `This` or `Graph(\"path\")`")?;
        inside("light_volume", self.light_volume.map_or(Ok(()), |volume| volume.check()))
    }
}
