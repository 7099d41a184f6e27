//! Draws scenes with wgpu. It needs no window.
//!
//! A [`Stage`] holds a scene and its graphs, ready to draw. [`Viewport`] shows one in the editor without ever
//! waiting; the stage's own `picture` and `probe` wait for everything, for the command line and for tests.

mod assets;
mod capture;
mod courier;
mod frame;
mod gpu;
mod host;
mod inspector;
mod interpreter;
mod jobs;
mod look;
mod mesa;
mod pacing;
mod painter;
mod picture;
mod pipelines;
mod post;
mod shading;
mod stage;
mod targets;
mod thumbnails;
mod timer;
mod viewport;
mod watch;

use crate::codegen::ShaderRequirements;
pub use capture::{Evaluator, check_size};
pub use frame::Shot;
pub use gpu::Gpu;
pub use inspector::Readings;
pub use painter::Drawn;
pub use picture::{Ferry, Picture};
pub use stage::{Stage, flat_scene};
pub use thumbnails::Thumbnails;
pub use viewport::Viewport;

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 8192;
