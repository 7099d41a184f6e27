//! What a scene reads from other files, or computes once and keeps: images, models and baked light.

pub(super) mod bake;
pub(super) mod blockers;
mod bounce;
pub(super) mod decode;
pub(super) mod environment;
mod halve;
pub(super) mod image;
pub(super) mod mipmaps;
pub(super) mod model;
pub(super) mod purpose;
pub(super) mod reading;
#[cfg(feature = "editor")]
pub(super) mod thumbnail;
