//! Fogwire: a node-graph shader editor, and the compiler that turns its graphs into WGSL.

pub mod base;
#[cfg(feature = "gpu")]
pub mod cli;
pub mod codegen;
pub mod compile;
pub mod document;
pub mod edit;
#[cfg(feature = "editor")]
pub mod editor;
pub mod export;
#[cfg(feature = "gpu")]
pub mod frame;
#[cfg(feature = "gpu")]
pub mod import;
pub mod library;
pub mod project;
#[cfg(feature = "gpu")]
pub mod render;
pub mod scene;
#[cfg(feature = "gpu")]
pub mod task;
pub mod wgsl;
