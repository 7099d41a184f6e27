//! The values that a program starts from.

use crate::base::value::MAX_STOPS;
use crate::base::{Discrete, Location, Name, OrderedMap, Problem, Value};
use crate::library::MeshInput;
use std::ops::Range;

const STOP_BYTES: usize = 32;
/// The size of the WGSL struct `Gradient`.
pub const GRADIENT_BYTES: usize = 16 + MAX_STOPS * STOP_BYTES;

/// A parameter or a constant.
#[derive(Clone, Debug)]
pub struct Slot {
    /// Finite and complete, and a float in place of a toggle, a whole number or a choice. For a parameter, its default.
    pub value: Value,
    /// A parameter's name; for a constant gradient or image, the name of the node that holds it.
    pub name: Name,
    pub is_param: bool,
    /// For a parameter that `mesh_material` adds, what it is.
    pub mesh_input: Option<MeshInput>,
    /// Whether its value is read from a buffer, rather than written in the code.
    pub is_variable: bool,
    /// Whether it is a toggle or a choice that is written in the code, so that what it does not choose is left out.
    /// It has a name if it is a parameter that an export has fixed.
    pub is_fixed: bool,
    /// Whether the program's problems depend on its value, as on a loop's count, so that changing it needs a compile.
    pub affects_checks: bool,
    /// The file of a texture or a volume.
    pub image: Option<Location>,
    pub image_use: ImageUse,
    /// For the copy of a texture parameter that is read as data, that parameter.
    pub copy_of: Option<Name>,
    pub range: Option<(f32, f32)>,
    /// What a parameter is, if its float stands for something else.
    pub discrete: Option<Discrete>,
    /// The names of the numbers from 0 on, if it holds a choice.
    pub choices: Vec<Name>,
    pub group: String,
    pub doc: String,
}

/// What a program does with a texture, which decides how its file is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImageUse {
    /// Whether its red, green and blue are numbers rather than a colour.
    pub is_data: bool,
    /// Whether its colour shows only as far as its alpha lets it.
    pub alpha_is_coverage: bool,
    pub clip: Option<Clip>,
}

/// A channel that is compared with the output's `alpha_clip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clip {
    pub channel: usize,
    /// The slot that holds `alpha_clip`.
    pub threshold: usize,
}

impl Slot {
    /// What an object's `set` gives this parameter, as a value of its kind.
    pub fn overridden(&self, set: &OrderedMap<Name, Value>) -> Option<Value> {
        self.fit(set.get(self.param()?)?).ok()
    }

    /// What it holds when its parameter is given a value.
    pub fn fit(&self, given: &Value) -> Result<Value, Problem> {
        self.declared(&self.value).fit(given, &self.choices)?.for_shader(&self.choices)
    }

    /// A value that it holds, as its parameter would be written.
    pub fn declared(&self, held: &Value) -> Value {
        let declared = || self.discrete?.value(held.as_number(&[])?, &self.choices);
        declared().unwrap_or_else(|| held.clone())
    }

    /// The parameter whose value it holds.
    pub fn param(&self) -> Option<&Name> {
        if self.is_param { Some(&self.name) } else { self.copy_of.as_ref() }
    }

    /// A second slot for a texture that is used both as colour and as data.
    pub(super) fn copy_as_data(&self) -> Slot {
        Slot {
            name: format!("{}_data", self.name).into(),
            is_param: false,
            copy_of: self.is_param.then(|| self.name.clone()),
            image_use: ImageUse { is_data: true, alpha_is_coverage: false, ..self.image_use },
            ..self.clone()
        }
    }

    /// Its bytes in a uniform struct whose earlier fields end at `end`. An image has none.
    pub fn bytes_after(&self, end: usize) -> Option<Range<usize>> {
        let (size, alignment) = match self.value.components().len() {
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
            mesh_input: None,
            is_variable: false,
            is_fixed: false,
            affects_checks: false,
            image: None,
            image_use: ImageUse::default(),
            copy_of: None,
            range: None,
            discrete: None,
            choices: Vec::new(),
            group: String::new(),
            doc: String::new(),
        }
    }
}
