//! Writes a program as WGSL, and as the other targets.

#[cfg(feature = "gpu")]
pub mod audit;
mod needs;
pub mod wgsl;

pub use needs::Needs;
pub use wgsl::{Wgsl, wgsl};
