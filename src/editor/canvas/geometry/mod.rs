//! Where a graph's nodes and wires are, and which of them are in view.

pub mod graph;
pub mod hit;
pub mod in_view;
pub mod parts;
mod portals;
mod routing;
mod unused;
pub mod view;
pub mod wire_path;
