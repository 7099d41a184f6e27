//! What a reader finds in a file, and how that becomes a model.

use super::Progress;
use crate::base::{Location, Problem, UniqueNames};
use crate::scene::geometry::{Geometry, MAX_TRIANGLES};
use crate::scene::model::{Model, Part, Rig, Shape, Slot, SlotMaterial};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most numbers that are read from one file for its shapes, morph targets and clips.
const MAX_NUMBERS: usize = 400_000_000;
const MAX_SLOTS: usize = 4096;

#[derive(Default)]
pub(super) struct Source {
    pub rig: Rig,
    /// One for each of the rig's shapes.
    pub lacks: Vec<Lacks>,
    /// With their names, which may be empty or repeated.
    pub materials: Vec<(String, SlotMaterial)>,
    pub warnings: Vec<String>,
}

/// What must be worked out for a shape.
#[derive(Clone, Copy)]
pub(super) struct Lacks {
    pub normals: bool,
    /// With the UV set that they are to follow.
    pub tangents: Option<u8>,
}

/// Counts what has been read, since a small file can name the same data many times.
#[derive(Default)]
pub(super) struct Budget(AtomicUsize);

impl Budget {
    pub fn spend(&self, numbers: usize) -> Result<(), String> {
        if numbers > MAX_NUMBERS || self.0.fetch_add(numbers, Ordering::Relaxed) + numbers > MAX_NUMBERS {
            return Err(format!("its meshes and animations are over the limit of {MAX_NUMBERS} numbers"));
        }
        Ok(())
    }
}

pub(super) fn within_limit(corners: usize) -> Result<(), String> {
    if corners > 3 * MAX_TRIANGLES { Err(format!("it is over the limit of {MAX_TRIANGLES} triangles")) } else { Ok(()) }
}

impl Source {
    pub fn add_shape(&mut self, shape: Shape, lacks: Lacks) -> usize {
        self.rig.shapes.push(shape);
        self.lacks.push(lacks);
        self.lacks.len() - 1
    }

    pub fn into_model(mut self, file: &Location, progress: Progress) -> Result<Model, String> {
        let corners = |shape: &Shape| shape.geometry.indices.len().max(shape.points.len());
        within_limit(self.rig.parts.iter().map(|part| corners(&self.rig.shapes[part.shape])).sum())?;
        if !self.rig.shapes.par_iter().all(|shape| is_finite(&shape.geometry)) {
            return Err("a vertex is not a finite number".into());
        }
        self.complete_shapes(progress);
        let Source { mut rig, materials, warnings, .. } = self;
        rig.parts.retain(|part| !rig.shapes[part.shape].geometry.indices.is_empty());
        if rig.parts.is_empty() {
            return Err("it has no triangles".into());
        }
        rig.parts.sort_by_key(|part| part.material.unwrap_or(usize::MAX));
        let geometry = geometry_at_rest(&rig);
        if !is_finite(&geometry) {
            return Err("a vertex is not a finite number once its node has placed it".into());
        }
        let slots = slots(&rig, &materials)?;
        make_unique(rig.clips.iter_mut().map(|clip| &mut clip.name), "Animation");
        if rig.clips.is_empty() {
            rig = Rig::default();
        }
        let mut said = FxHashSet::default();
        let warnings = warnings.into_iter().filter(|warning| said.insert(warning.clone()));
        let warnings = warnings.map(|warning| Problem::warning(warning).in_file(file)).collect();
        Ok(Model { geometry, slots, warnings, rig })
    }

    fn complete_shapes(&mut self, progress: Progress) {
        let total: usize = self.rig.shapes.iter().map(|shape| shape.geometry.indices.len() / 3).sum();
        let done = AtomicUsize::new(0);
        self.rig.shapes.par_iter_mut().zip(&self.lacks).for_each(|(shape, lacks)| {
            if lacks.normals {
                shape.add_flat_normals();
            }
            if let Some(uv_set) = lacks.tangents {
                shape.add_tangents(uv_set);
            }
            let triangles = shape.geometry.indices.len() / 3;
            progress((done.fetch_add(triangles, Ordering::Relaxed) + triangles) as f32 / total.max(1) as f32);
        });
    }
}

fn is_finite(geometry: &Geometry) -> bool {
    let numbers: &[f32] = bytemuck::cast_slice(&geometry.vertices);
    numbers.par_chunks(1 << 16).all(|numbers| numbers.iter().all(|number| number.is_finite()))
}

fn geometry_at_rest(rig: &Rig) -> Geometry {
    let pose = rig.pose(None, 0.0);
    let mut indices = Vec::new();
    let mut first = 0;
    for part in &rig.parts {
        let shape = &rig.shapes[part.shape];
        let start = indices.len();
        indices.extend(shape.geometry.indices.iter().map(|index| first + index));
        if shape.is_mirrored_by(&rig.pose_of(part, &pose)) {
            indices[start..].chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        first += shape.points.len() as u32;
    }
    Geometry { vertices: rig.vertices(&pose), indices }
}

/// The parts must be in the order of their materials.
fn slots(rig: &Rig, materials: &[(String, SlotMaterial)]) -> Result<Vec<Slot>, String> {
    let mut slots = Vec::new();
    let mut start = 0;
    for parts in rig.parts.chunk_by(|a, b| a.material == b.material) {
        let count = |part: &Part| rig.shapes[part.shape].geometry.indices.len() as u32;
        let end = start + parts.iter().map(count).sum::<u32>();
        let own = parts[0].material.map(|index| materials[index].clone());
        let (name, material) = own.unwrap_or_else(|| (Slot::DEFAULT_NAME.into(), SlotMaterial::default()));
        slots.push(Slot { name, indices: start..end, material });
        start = end;
    }
    if slots.len() > MAX_SLOTS {
        return Err(format!("it uses {} materials, and the limit is {MAX_SLOTS}", slots.len()));
    }
    make_unique(slots.iter_mut().map(|slot| &mut slot.name), "Material");
    Ok(slots)
}

fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>, unnamed: &str) {
    let mut unique = UniqueNames::default();
    for name in names {
        *name = unique.name(if name.is_empty() { unnamed } else { name });
    }
}
