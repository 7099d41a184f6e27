//! The editor's view of a scene, which never waits: its picture, thumbnails and pixel inspector.

pub mod atlas;
mod comparison;
pub mod cross_device;
pub mod inspector;
#[cfg(feature = "internals")]
mod internals;
pub mod painter;
pub mod picture;
mod previews;
pub mod range;
pub mod readings;
pub mod state;
pub mod thumbnails;
