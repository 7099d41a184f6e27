//! The editor's view of a scene, which never waits: its picture, thumbnails and pixel inspector.

pub mod atlas;
mod comparison;
pub mod cross_device;
pub mod inspector;
pub mod painter;
pub mod picture;
mod preview_values;
pub mod range;
pub mod readings;
pub mod state;
pub mod thumbnails;
