//! The renderer's pictures and readings, as egui shows them.

pub mod budget;
pub mod display;
pub mod meter;
pub mod renderer;
mod retired;
