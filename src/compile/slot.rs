//! The values that a program starts from.

use crate::base::value::MAX_STOPS;
use crate::base::{Location, Name, OrderedMap, Value};
use std::ops::Range;

const STOP_BYTES: usize = 32;
/// The size of the WGSL struct `Gradient`.
pub const GRADIENT_BYTES: usize = 16 + MAX_STOPS * STOP_BYTES;

/// A parameter or a constant.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Finite and complete. For a parameter, its default.
    pub value: Value,
    /// A parameter's name; for a constant gradient or image, the name of the node that holds it.
    pub name: Name,
    pub is_param: bool,
    /// Whether its value is read from a buffer, rather than written in the code.
    pub is_variable: bool,
    /// Whether the program's problems depend on its value, as on a loop's count, so that changing it needs a compile.
    pub affects_checks: bool,
    /// The file of a texture or a volume.
    pub image: Option<Location>,
    pub range: Option<(f32, f32)>,
    pub doc: String,
}

impl Slot {
    /// What an object's `set` gives this parameter, as a value of its kind.
    pub fn overridden(&self, set: &OrderedMap<Name, Value>) -> Option<Value> {
        self.value.replaced_by(set.get(&self.name).filter(|_| self.is_param)?)
    }

    /// Its bytes in a uniform struct whose earlier fields end at `end`. An image has none.
    pub fn bytes_after(&self, end: usize) -> Option<Range<usize>> {
        let (size, alignment) = match self.value.lanes().len() {
            _ if self.image.is_some() => return None,
            0 => (GRADIENT_BYTES, 16),
            width => (4 * width, 4 * width.next_power_of_two()),
        };
        let start = end.next_multiple_of(alignment);
        Some(start..start + size)
    }

    /// A value that is written in the code.
    pub(super) fn constant(value: Value) -> Slot {
        Slot {
            value,
            name: Name::default(),
            is_param: false,
            is_variable: false,
            affects_checks: false,
            image: None,
            range: None,
            doc: String::new(),
        }
    }
}
