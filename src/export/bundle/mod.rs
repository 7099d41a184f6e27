//! An effect with all that it takes to draw it elsewhere, as typed data. Every target starts from one.

mod assets;
mod contents;
mod enlarger;
mod environment;
mod expected_mesh;
mod material;
mod post;

pub(super) use assets::{Asset, AssetName, Assets, ImageAsset, ImageId, Owner};
pub(super) use contents::{Bundle, BundleOptions, BundledObject};
pub(super) use enlarger::EnlargingShader;
pub(super) use environment::BackgroundShader;
pub(super) use expected_mesh::ExpectedMesh;
pub(super) use material::{BoundImage, BundledMaterial, BundledPreset, Overrides};
pub(super) use post::PostShader;
