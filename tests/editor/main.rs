//! The editor, driven through egui's input as a user would drive it, and in a real window.

mod canvas;
mod consistency;
mod discrete;
mod exchange;
mod files;
mod harness;
mod launch;
mod live;
mod monkey;
mod panels;
mod presets;
mod previews;
#[path = "../suite/random_graph.rs"]
#[allow(dead_code, reason = "the other suite uses the rest")]
mod random_graph;
mod recovery;
mod samples;
mod scene;
mod scene_panel;
mod session;
mod starting;
mod volume;
mod window;
mod workspace;
