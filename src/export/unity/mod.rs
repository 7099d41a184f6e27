//! A folder for a Unity project: HLSL, a Shader Graph that calls it, a material, and what they use.

mod assets;
mod exporter;
mod functions;
mod graph;
mod hlsl;
mod mesh;
mod objects;
mod plan;
mod presets;
mod properties;
mod targets;
mod textures;

pub(super) use exporter::Unity;
