//! Graphs as plain data: the file format, edits and undo.

mod file;
mod graph;
mod history;
mod input;

pub use file::{MAX_NODES, VERSION};
pub use graph::{Blend, Cull, Domain, Frame, Graph, Material, Node, Param, Settings, display_name};
pub use history::{Document, Edit};
pub use input::{Input, Inputs, Wire};
