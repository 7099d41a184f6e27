//! Pictures and nodes' values that are read back.

#[cfg(feature = "editor")]
mod measure;
pub mod offscreen;
pub mod passes;
pub mod values;
