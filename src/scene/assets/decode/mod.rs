//! Reads the pixels of an image file, upright.

mod dds;
mod decoded;
mod exr;
mod file;
mod jpeg;
mod psd;
mod tiff;

pub(super) use decoded::Decoded;
pub(super) use file::decode;
pub use file::{IMAGE_EXTENSIONS, check_photoshop_file};
