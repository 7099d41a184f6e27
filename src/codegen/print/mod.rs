//! The printer: linked WGSL as Godot's language, GLSL, HLSL, or WGSL again with an engine's names.
//!
//! `read` makes a typed syntax tree, `transform` rewrites what the language or the engine lacks, and `write` spells the
//! rest. The tree is read from the text rather than from naga, whose IR has no comments, `for` loops or `&&`, and has
//! replaced constant expressions with their values. The text has been validated, so reading does not check it again.

mod language;
mod options;
mod printer;
mod read;
mod reserved;
mod stages;
mod transform;
mod tree;
mod types;
mod write;

pub use language::Language;
pub use options::{PrintOptions, Printed, PrintedRoot, Unsupported};
pub use printer::print;
pub use stages::{print_glsl, print_hlsl};
