//! A graph together with the files that it uses as nodes.

mod imports;
mod open;
mod source;

internal_use!(imports::{Imports, MAX_NESTING, Subgraph});
pub use source::Project;
internal_use!(source::Source);
