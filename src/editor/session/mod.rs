//! The open graphs and scenes, their files, undo and recovery. It knows nothing of egui.
//!
//! [`Session`] holds the state. What it asks of the user is data, a [`Prompt`], which the window draws.

mod close;
pub mod compiler;
mod drafts;
pub mod export;
pub mod files;
pub mod graph_baker;
pub mod graph_tab;
mod incoming;
mod jobs;
mod light_baker;
mod links;
mod look;
pub mod open;
mod outputs;
mod ports;
pub mod prompt;
pub mod recorder;
pub mod recovery;
mod reload;
mod save;
pub mod scene_document;
mod scene_edits;
mod slot_graph;
pub mod sources;
pub mod starter;
pub mod state;
mod stoppable;
pub mod tabs;
pub mod undo;
mod update;
pub mod values;
mod write;

pub use prompt::Prompt;
pub use state::Session;
