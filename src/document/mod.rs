//! Graphs as plain data: the file format, edits and undo.

mod change;
mod file;
mod graph;
mod history;
mod input;
mod snapshot;

pub use change::{Edit, Rename, ValueKey};
pub use file::{MAX_NODES, VERSION};
pub use graph::{Blend, Cull, Domain, Frame, Graph, Material, Node, Param, Settings, display_name};
pub use history::Document;
pub use input::{Input, Inputs, Wire};
pub use snapshot::Snapshot;
