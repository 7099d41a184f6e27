//! How a value wants to be edited.

use crate::base::Name;

/// What a port or parameter says about how its value is edited.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    pub label: &'a str,
    /// What dragging covers. A typed number may lie outside it.
    pub range: Option<(f32, f32)>,
    /// What a choice can be.
    pub choices: &'a [Name],
    /// The colour's alpha is not used.
    pub opaque: bool,
}
