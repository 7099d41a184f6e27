//! The JSON that tells an engine how to draw a bundle. These types are its format, which `docs/export-manifest.md`
//! describes: within a version, fields are only added.

mod binding;
mod enlarger;
mod files;
mod material;
mod root;
mod scene;
mod value;
mod webgpu;

pub(super) use files::{could_choose, files, image_files};
pub(super) use material::Stage;
pub(super) use root::Manifest;
pub(super) use webgpu::Texture;
