//! An effect with all that it takes to draw it elsewhere, as typed data. Every target starts from one.

mod assets;
mod contents;
mod effect_mesh;
mod enlarger;
mod environment;
mod expected_mesh;
mod material;
mod pass_shader;
mod post;

pub(super) use assets::{Asset, AssetName, Assets, ImageAsset, ImageId, Owner};
pub(super) use contents::{Bundle, BundleOptions, BundledObject};
pub(super) use effect_mesh::EffectMesh;
pub(super) use enlarger::EnlargingShader;
pub(super) use expected_mesh::ExpectedMesh;
pub(super) use material::{BoundImage, BundledMaterial, BundledPreset, Overrides};
pub(super) use pass_shader::PassShader;
pub(super) use post::link_post;
