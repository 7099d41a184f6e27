//! An ES module for three.js: the graph's shaders, inside the parts of `shaders/three` that it needs.

mod assets;
mod declarations;
mod exporter;
mod module;
mod plan;
mod presets;
mod script;
mod shader;
mod tables;

pub(super) use exporter::Three;
