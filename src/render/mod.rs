//! Draws scenes with wgpu. It needs no window.
//!
//! A [`Stage`] holds a scene and its graphs, ready to draw. [`Viewport`] shows one in the editor without ever
//! waiting; the stage's own `picture` and `probe` wait for everything, for the command line and for tests.

mod assets;
mod capture;
mod frame;
mod gpu;
mod host;
mod interpreter;
mod jobs;
mod look;
mod mesa;
mod pacing;
mod painter;
mod pipelines;
mod post;
mod previews;
mod shading;
mod stage;
mod targets;
mod timer;
mod viewport;

pub use crate::export::Needs;
pub use crate::export::audit::{audit_graph, audit_scene};
pub use crate::scene::{DEFAULT_SCENE, scene_of};
pub use capture::{Evaluator, check_size};
pub use frame::Shot;
pub use gpu::Gpu;
pub use painter::Drawn;
pub use previews::{Readings, Thumbnails};
pub use stage::{Stage, flat_scene};
pub use viewport::Viewport;

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 8192;
