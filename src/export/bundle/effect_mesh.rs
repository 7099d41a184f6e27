//! One object's triangles that have the effect, for a target that gives its user a single mesh.

use super::contents::Bundle;
use crate::scene::{Geometry, Object};
use glam::Vec3;
use std::collections::BTreeSet;

pub struct EffectMesh<'a> {
    pub object: &'a Object,
    /// Every slot that has the effect. A mirrored object's winding is reversed.
    pub geometry: Geometry,
    /// The corners of the box around the whole mesh, its other slots included.
    pub bounds: [Vec3; 2],
}

impl Bundle {
    /// That of the scene's object with this index, which must have the effect.
    pub fn effect_mesh(&self, index: usize) -> EffectMesh<'_> {
        let parts = self.objects.iter().filter(|part| part.index == index && part.material == 0);
        // A slot comes twice if the effect is its overlay too.
        let mut seen = BTreeSet::new();
        let mut geometry = Geometry::default();
        let mut bounds = [Vec3::ZERO; 2];
        for part in parts.filter(|part| seen.insert(part.slot)) {
            let mesh = self.assets.mesh(part.mesh);
            geometry.append(mesh.geometry.clone());
            bounds = [mesh.min, mesh.max];
        }
        EffectMesh { object: &self.scene.objects[index], geometry, bounds }
    }
}

impl EffectMesh<'_> {
    /// For an engine that itself allows for a mirrored object.
    pub fn unmirrored(self) -> Geometry {
        self.geometry.wound_for(self.object.is_mirrored())
    }
}
