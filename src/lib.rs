//! Fogwire: a node-graph shader editor, and the compiler that turns its graphs into WGSL.

pub mod base;
pub mod compile;
pub mod document;
pub mod export;
pub mod library;
pub mod project;
#[cfg(feature = "gpu")]
pub mod scene;
pub mod wgsl;
