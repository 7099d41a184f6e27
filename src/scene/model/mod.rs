//! A loaded mesh: its triangles, a slot for each of its materials, and its clips.

#[cfg(feature = "gpu")]
mod animation;
#[cfg(feature = "gpu")]
mod clip;
mod material;
#[cfg(feature = "gpu")]
mod rig;
#[cfg(feature = "gpu")]
mod shape;

#[cfg(feature = "gpu")]
pub use clip::Clip;
pub use material::{AlphaMode, SlotMaterial, SlotTexture};
#[cfg(feature = "gpu")]
pub(super) use {
    clip::{Interpolation, Property, Track, rotation},
    rig::{Joint, Node, Part, Rig},
    shape::{Influence, Morph, Offset, Shape},
};

use super::geometry::Geometry;
use crate::base::Problem;
use std::ops::Range;

#[derive(Debug)]
pub struct Model {
    /// As the file has it, with no clip playing.
    pub geometry: Geometry,
    /// At least one. Together they cover the indices, in order.
    pub slots: Vec<Slot>,
    /// What the file holds that could not be read.
    pub warnings: Vec<Problem>,
    /// Empty if it has no clips.
    #[cfg(feature = "gpu")]
    pub(super) rig: Rig,
}

/// The triangles that share a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Unique in its model.
    pub name: String,
    pub indices: Range<u32>,
    pub material: SlotMaterial,
}

impl Slot {
    /// Of the triangles that have no material.
    pub const DEFAULT_NAME: &str = "Default";
}

impl From<Geometry> for Model {
    fn from(geometry: Geometry) -> Model {
        let indices = 0..geometry.indices.len() as u32;
        let slot = Slot { name: Slot::DEFAULT_NAME.into(), indices, material: SlotMaterial::default() };
        Model {
            geometry,
            slots: vec![slot],
            warnings: Vec::new(),
            #[cfg(feature = "gpu")]
            rig: Rig::default(),
        }
    }
}
