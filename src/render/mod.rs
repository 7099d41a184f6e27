//! Draws scenes with wgpu. It needs no window.
//!
//! A [`SceneRenderer`] holds a scene and its graphs, ready to draw. [`Viewport`] shows one in the editor without ever
//! waiting; the stage's own `picture` and `probe` wait for everything, for the command line and for tests.

mod capture;
mod device;
mod interpreter;
mod jobs;
mod materials;
mod scene;
mod viewport;

pub use capture::offscreen::{Evaluator, check_size};
pub use device::gpu::Gpu;
pub use device::targets::MAX_PICTURE_SIDE;
pub use scene::frame::View;
pub use scene::renderer::{SceneRenderer, flat_scene};
pub use viewport::inspector::Readings;
pub use viewport::painter::Drawn;
pub use viewport::picture::{CrossDeviceCopy, Picture};
pub use viewport::state::Viewport;
pub use viewport::thumbnails::Thumbnails;
