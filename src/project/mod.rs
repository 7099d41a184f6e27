//! A graph together with the files that it uses as nodes.

mod imports;
mod open;
mod source;

pub use imports::{Imports, MAX_NESTING, Subgraph};
pub use source::{Project, Source};
