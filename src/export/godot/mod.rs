//! A folder for Godot 4: a material, its shader and textures, and a scene that shows it.

mod code;
mod columns;
mod demo;
mod environment;
mod exporter;
mod material;
mod mesh;
mod paths;
mod presets;
mod ramp;
mod reads;
mod resource;
mod scene_uniforms;
mod screen;
mod shader;
mod stages;
mod uniforms;

pub(super) use exporter::Godot;
