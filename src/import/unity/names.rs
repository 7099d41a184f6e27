//! Names for what Unity lets share one.

use crate::base::{Name, unique_name};

/// The name, with a number after it if it is taken.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    unique_name(if name.is_empty() { "value" } else { name }, " ", is_taken).into()
}
