//! An effect with all that it takes to draw it elsewhere, as typed data. Every target starts from one.

mod assets;
mod contents;
mod material;
mod post;

<<<<<<< HEAD
pub(super) use assets::{Asset, Assets, ImageAsset, ImageId, Owner};
=======
pub(super) use assets::{Asset, AssetName, ImageId, Owner};
>>>>>>> e2ae104 (Export a material and a demo scene for Godot 4)
pub(super) use contents::{Bundle, BundleOptions, BundledObject};
pub(super) use material::BundledMaterial;
pub(super) use post::PostShader;
