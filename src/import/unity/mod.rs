//! Unity Shader Graph files and their materials.
//!
//! Inside a converted graph every value keeps Unity's conventions, so all its arithmetic means what it did. Values are
//! converted only where they enter or leave: Z is negated for handedness, and V is flipped for UV and screen origins.
//! `nodes.table` says what each node becomes.

mod assets;
mod binding;
mod builder;
mod convert;
mod converter;
mod evaluate;
mod file;
mod flatness;
mod gradient;
mod importer;
mod material_file;
mod materials;
mod matrix;
mod mesh_axes;
mod names;
mod outputs;
mod place;
mod placeholder;
mod presets;
mod properties;
mod render_state;
mod sampling;
mod special;
mod subgraph;
mod table;
mod term;
mod textures;
mod yaml;

pub use convert::{MAX_SUBGRAPHS, is_unity_file, unity};
pub use file::{MAX_FILE_BYTES, MAX_NODES, MAX_PROPERTIES};
