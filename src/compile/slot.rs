//! The values that a program starts from.

use crate::base::{Location, Name, OrderedMap, Value};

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

    /// A value that is written in the code.
    pub(super) fn constant(value: Value) -> Slot {
        Slot {
            value,
            name: Name::default(),
            is_param: false,
            is_variable: false,
            image: None,
            range: None,
            doc: String::new(),
        }
    }
}
