//! Reads the pixels of an image file, upright.

mod dds;
mod decoded;
mod exr;
mod file;
mod jpeg;
mod tiff;

pub(super) use decoded::Decoded;
pub use file::IMAGE_EXTENSIONS;
pub(super) use file::decode;
