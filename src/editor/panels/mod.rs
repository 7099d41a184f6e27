//! What each panel of the dock shows. A panel gives `None` if there is no graph to show.

pub mod code;
mod gizmo;
mod graph;
mod material;
pub mod parameters;
mod problems;
mod scene;
mod scene_fields;
pub mod viewport;

pub use gizmo::Tool;
