//! A scene on the GPU, and the passes that draw it.

pub mod frame;
pub mod post;
pub mod renderer;
