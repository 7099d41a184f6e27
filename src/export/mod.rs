//! The files that each target needs to draw a graph.
//!
//! [`Shader::from_file`] gives a graph's WGSL and needs no cargo feature. With the feature `gpu`, `files` gives
//! everything that a target's engine needs to draw the graph.

#[cfg(feature = "gpu")]
mod bevy;
#[cfg(feature = "gpu")]
mod bundle;
mod corners;
#[cfg(feature = "gpu")]
mod formats;
#[cfg(feature = "gpu")]
mod inputs;
#[cfg(feature = "gpu")]
mod native;
#[cfg(feature = "gpu")]
mod output;
#[cfg(feature = "gpu")]
mod page;
#[cfg(feature = "gpu")]
mod record;
mod shader;
#[cfg(feature = "gpu")]
mod target;

#[cfg(feature = "gpu")]
pub use inputs::{bake_input_files, input_files};
#[cfg(feature = "gpu")]
pub use output::Files;
pub use shader::{Shader, ShaderOptions, Timings};
#[cfg(feature = "gpu")]
pub use target::{Options, Target, files};
