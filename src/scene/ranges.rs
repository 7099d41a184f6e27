//! The ranges of a scene's numbers. They are checked on loading, so that later code may trust every one.

use crate::base::{Place, Problem};
use glam::Vec3;
use std::fmt::Display;
use std::ops::RangeInclusive;

/// The longest side of an image, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 16_384;
/// The most voxels along each side of a volume.
pub const MAX_VOLUME_SIDE: u32 = 2048;
/// Squared distances between points this far out still fit a 32-bit float with room to spare.
const LARGEST: f32 = 1e9;
/// The smallest length, scale or angle that is not taken for zero.
pub(super) const SMALLEST: f32 = 1e-6;

pub(super) type Checked = Result<(), Problem>;

pub(super) fn require(holds: bool, field: &str, message: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Problem::error(format!("`{field}` {message}")).at([field])) }
}

pub(super) fn between<T: PartialOrd + Display>(field: &str, value: T, range: RangeInclusive<T>) -> Checked {
    let low = range.start();
    let high = range.end();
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

pub(super) fn each<T>(field: &str, items: &[T], limit: usize, check: impl Fn(&T) -> Checked) -> Checked {
    require(items.len() <= limit, field, format_args!("has {} entries, and the limit is {limit}", items.len()))?;
    inside(field, items.iter().enumerate().try_for_each(|(index, item)| inside(index, check(item))))
}

/// The default of a field that scales something.
pub(super) fn one() -> f32 {
    1.0
}
