//! Writes a program as WGSL, and as the other targets.

pub mod wgsl;

pub use wgsl::{Wgsl, wgsl};
