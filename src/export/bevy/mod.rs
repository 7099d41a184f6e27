//! A Rust module for Bevy: a material and its plugin, with the shader, textures and mesh that they embed.

mod dialect;
mod discrete;
mod exporter;
mod fields;
mod layout;
mod listing;
mod plan;
mod presets;
mod rust;
mod shader;

pub(super) use dialect::Dialect;
pub(super) use exporter::Bevy;
