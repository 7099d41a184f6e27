//! Writes a program as WGSL, and as the other targets.
//!
//! [`Shader::from_file`] gives a graph's WGSL and needs no cargo feature. With the feature `gpu`, `files` gives
//! everything that a target's engine needs to draw the graph.

#[cfg(feature = "gpu")]
pub mod audit;
#[cfg(feature = "gpu")]
mod bevy;
mod blame;
#[cfg(feature = "gpu")]
mod bundle;
mod corners;
#[cfg(feature = "gpu")]
mod formats;
mod function;
#[cfg(feature = "gpu")]
mod inputs;
#[cfg(feature = "gpu")]
mod native;
mod needs;
#[cfg(feature = "gpu")]
mod output;
#[cfg(feature = "gpu")]
mod page;
#[cfg(feature = "gpu")]
mod record;
mod shader;
#[cfg(feature = "gpu")]
mod target;
pub mod wgsl;

#[cfg(feature = "gpu")]
pub use inputs::{bake_input_files, input_files};
pub use needs::Needs;
#[cfg(feature = "gpu")]
pub use output::Files;
pub use shader::{Shader, ShaderOptions, Timings};
#[cfg(feature = "gpu")]
pub use target::{Options, Target, files};
pub use wgsl::{Wgsl, wgsl};
