//! Pictures and nodes' values that are read back.

pub mod offscreen;
pub mod values;
