//! Draws scenes with wgpu. It needs no window.
//!
//! A [`CompiledScene`] is all that drawing needs of the processor, and a [`SceneRenderer`] is that on the GPU.
//! [`Viewport`] shows one in the editor without ever waiting; the renderer's own `picture` and `probe` wait for
//! everything, for the command line and for tests.

mod capture;
mod device;
mod interpreter;
mod materials;
mod recording;
mod scene;
mod viewport;

pub use capture::offscreen::{Evaluator, check_size};
pub use device::adapters;
pub use device::gpu::Gpu;
pub use device::targets::MAX_PICTURE_SIDE;
#[cfg(feature = "internals")]
pub use interpreter::InterpreterSources;
pub use materials::compiled::CompiledGraph;
pub use materials::variant::SlotValues;
pub use recording::{FrameRange, MAX_FPS, MAX_FRAMES, MAX_GIF_FPS, Recording};
pub use scene::compiled::CompiledScene;
pub use scene::renderer::SceneRenderer;
pub use scene::variations::{Comparison, Variations};
pub use scene::view::{View, flat_scene};
pub use viewport::atlas::{Caption, Thumbnails};
pub use viewport::cross_device::CrossDeviceCopy;
pub use viewport::painter::Drawn;
pub use viewport::picture::Picture;
pub use viewport::range::ValueRange;
pub use viewport::readings::{Layer, Layers, Readings};
pub use viewport::state::Viewport;
