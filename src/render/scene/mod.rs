//! A scene on the GPU, and the passes that draw it.

pub mod compiled;
pub mod draw_item;
mod draw_pass;
pub mod enlarger;
pub mod environment;
pub mod frame;
mod layer;
pub mod overdraw;
mod placement;
pub mod post;
pub mod renderer;
mod reuse;
mod shadows;
pub mod variations;
pub mod view;
