//! The editor's view of a scene, which never waits: its picture, thumbnails and pixel inspector.

mod comparison;
pub mod cross_device;
pub mod inspector;
pub mod painter;
pub mod picture;
pub mod state;
pub mod thumbnails;
