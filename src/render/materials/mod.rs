//! What a graph is drawn with: pipelines, bind groups, images and meshes.

pub mod assets;
pub mod compiled;
pub mod context;
pub mod host;
pub mod material_pipeline;
pub mod mesh;
pub mod pipelines;
mod spare_devices;
pub mod variant;
