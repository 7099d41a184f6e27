//! Graphs as plain data: the file format, edits and undo.

mod animation;
mod change;
mod file_order;
mod graph;
mod history;
mod input;
mod presets;
mod read;
mod resolution;
mod snapshot;
mod write;

pub use animation::{Animation, LATEST_KEY, MAX_KEYS};
pub use change::{Edit, Rename, ValueKey};
pub use file_order::FileOrder;
pub use graph::{
    Blend, Cull, Domain, Frame, Graph, Material, NEW_SUBGRAPH, Node, Param, Preset, Presets, Settings, display_name,
};
pub use history::Document;
pub use input::{Input, Inputs, Wire};
pub use presets::MAX_PRESETS;
pub use read::{MAX_NODES, VERSION};
pub use resolution::Resolution;
pub use snapshot::Snapshot;
