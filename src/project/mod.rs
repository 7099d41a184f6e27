//! A graph together with the files that it uses as nodes.

mod fix;
mod imports;
mod open;
mod source;
mod switch;

internal_use!(imports::{Imports, MAX_NESTING, Subgraph});
pub use source::Project;
internal_use!(source::Source);
pub(crate) use switch::{SWITCH_CHOICE, param_behind, switch_port};
