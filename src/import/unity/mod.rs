//! Unity Shader Graph files.
//!
//! Inside a converted graph every value keeps Unity's conventions, so all its arithmetic means what it did. Values are
//! converted only where they enter or leave: Z is negated for handedness, and V is flipped for UV and screen origins.
//! `nodes.table` says what each node becomes.

mod assets;
mod builder;
mod convert;
mod converter;
mod evaluate;
mod file;
mod gradient;
mod importer;
mod matrix;
mod mesh_axes;
mod names;
mod outputs;
mod place;
mod properties;
mod render_state;
mod sampling;
mod special;
mod subgraph;
mod table;
mod term;
mod textures;

pub use convert::{MAX_SUBGRAPHS, is_unity_file, unity};
pub use file::{MAX_FILE_BYTES, MAX_NODES, MAX_PROPERTIES};
