//! What to compile a graph for.

use crate::document::Wire;

/// What the program draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Goal {
    /// The graph's output node.
    #[default]
    Output,
    /// One node's value as a colour.
    Show(Wire),
    /// One node's value, with every component untouched.
    Probe(Wire),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Keeps the values that a user can drag out of the code, so that changing one leaves the shader as it is.
    pub live: bool,
    /// In a live program, previews show the graph's surfaces as far as they cover the picture, not just the nearest.
    pub follow_coverage: bool,
    /// The scene has an environment, which lighting then reads.
    pub environment: bool,
    /// Further values to compute, as seen from outside any loop. See `Program::watched`.
    pub watch: Vec<Wire>,
}
