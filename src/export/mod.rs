//! Exports: a graph as the files that an engine needs to draw it.
//!
//! [`Shader::from_file`] gives a graph's WGSL and needs no cargo feature. With the feature `gpu`, `files` makes any
//! target in memory, and `Files::write` writes it.

// Each target is a folder that implements `exporter::Exporter`, and has a line in the table in `target.rs`.
#[cfg(feature = "gpu")]
mod bevy;
#[cfg(feature = "gpu")]
mod godot;
#[cfg(feature = "gpu")]
mod languages;
#[cfg(feature = "gpu")]
mod three;
#[cfg(feature = "gpu")]
mod unity;
#[cfg(feature = "gpu")]
mod web;
#[cfg(feature = "gpu")]
mod wgsl;

#[cfg(feature = "gpu")]
mod bundle;
#[cfg(feature = "gpu")]
mod destination;
#[cfg(feature = "gpu")]
mod exporter;
#[cfg(feature = "gpu")]
mod files;
#[cfg(feature = "gpu")]
mod formats;
#[cfg(feature = "gpu")]
mod function;
#[cfg(feature = "gpu")]
mod inputs;
#[cfg(feature = "gpu")]
mod manifest;
#[cfg(feature = "gpu")]
mod record;
mod shader;
#[cfg(feature = "gpu")]
mod target;

#[cfg(feature = "gpu")]
pub use files::Files;
#[cfg(feature = "gpu")]
pub(crate) use function::function_text;
#[cfg(feature = "gpu")]
pub(crate) use inputs::export_input_files;
#[cfg(feature = "gpu")]
pub use inputs::{bake_input_files, input_files};
pub use shader::{Shader, ShaderOptions, Timings};
#[cfg(feature = "gpu")]
pub use target::{Options, Target, files};
