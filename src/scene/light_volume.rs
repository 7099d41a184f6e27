//! The part of a scene whose light is baked.

use super::ranges::{Checked, MAX_IMAGE_SIDE, MAX_VOLUME_SIDE, between, require, vector};
use crate::base::is_default;
use glam::{UVec3, Vec3};
use serde::{Deserialize, Serialize};

/// The most bounces of baked light.
pub const MAX_BOUNCES: u32 = 8;

/// The box to bake, and how finely.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightVolume {
    pub min: Vec3,
    pub max: Vec3,
    /// Voxels along X and along Z.
    #[serde(default = "usual_resolution")]
    pub resolution: u32,
    /// Voxels along Y.
    #[serde(default = "usual_slices")]
    pub slices: u32,
    /// How often light is reflected by surfaces on its way.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bounces: u32,
}

fn usual_resolution() -> u32 {
    256
}

fn usual_slices() -> u32 {
    16
}

impl LightVolume {
    /// The world position of a voxel's centre.
    pub fn centre(&self, voxel: UVec3) -> Vec3 {
        let counts = UVec3::new(self.resolution, self.slices, self.resolution).as_vec3();
        self.min + (self.max - self.min) * (voxel.as_vec3() + 0.5) / counts
    }

    pub(super) fn check(&self) -> Checked {
        vector("min", self.min)?;
        vector("max", self.max)?;
        require(self.max.cmpgt(self.min).all(), "max", "must be above `min` on every axis")?;
        between("bounces", self.bounces, 0..=MAX_BOUNCES)?;
        between("resolution", self.resolution, 1..=MAX_VOLUME_SIDE)?;
        between("slices", self.slices, 1..=MAX_VOLUME_SIDE.min(MAX_IMAGE_SIDE / self.resolution))
    }
}
