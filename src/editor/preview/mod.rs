//! The renderer's pictures and readings, as egui shows them.

pub mod display;
pub mod renderer;
