//! A scene on the GPU, and the passes that draw it.

pub mod compiled;
pub mod draw_item;
mod draw_pass;
pub mod enlarger;
pub mod environment;
pub mod frame;
mod layer;
mod overdraw;
pub mod post;
pub mod renderer;
mod reuse;
pub mod variations;
pub mod view;
