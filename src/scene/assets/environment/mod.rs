//! Turns a scene's panorama into what shaders and bakes read.

pub(in crate::scene) mod atlas;
pub(in crate::scene) mod panorama;
mod prefilter;
mod reflectance;
