//! A scene on the GPU, and the passes that draw it.

pub mod compiled;
pub mod draw_item;
pub mod environment;
pub mod frame;
pub mod post;
pub mod renderer;
pub mod view;
