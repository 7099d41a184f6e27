//! The triangles that stop and reflect light in a bake.

use crate::base::{Kind, Location, Problem};
use crate::document::{Blend, Graph};
use crate::scene::file::Scene;
use crate::scene::mesh::Meshes;
use crate::scene::model::{AlphaMode, SlotMaterial};
use crate::scene::object::{Material, Object};
use glam::{Mat3, Vec3, Vec3A};
use obvhs::bvh2::{Bvh2, builder::build_bvh2_from_tris};
use obvhs::ray::{Ray, RayHit};
use obvhs::{BvhBuildParams, triangle::Triangle};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::time::Duration;

/// The most triangles that cast shadows in a bake. Each object counts its own, and takes about 200 bytes for each.
pub const MAX_BAKED_TRIANGLES: usize = 10_000_000;

/// The colour taken for a graph or a texture, which a bake does not evaluate.
const UNKNOWN_ALBEDO: f32 = 0.4;

/// Those of the graphs that have been read, by their paths in the scene.
type Blends = FxHashMap<String, Blend>;

/// What a surface does to light, on both of its sides.
#[derive(Clone, Copy)]
pub(super) struct Finish {
    pub albedo: Vec3,
    pub emission: Vec3,
}

/// Where a ray meets a surface.
pub(super) struct Hit {
    pub distance: f32,
    /// On the ray's side.
    pub normal: Vec3,
    pub finish: Finish,
}

/// A slot that casts shadows in a bake.
pub struct Caster<'a> {
    object: &'a Object,
    /// Among its mesh's triangles.
    triangles: Range<usize>,
    finish: Finish,
}

/// What casts shadows in a bake, unless that has too many triangles.
pub fn shadow_casters<'a>(scene: &'a Scene, file: &Location, meshes: &mut Meshes) -> Result<Vec<Caster<'a>>, Problem> {
    let mut solids = Vec::new();
    let mut count = 0;
    let mut blends = Blends::default();
    for (index, object) in scene.objects.iter().enumerate() {
        let located = |problem: Problem| problem.seen_from(file).at(["objects", &index.to_string()]);
        if !object.shadow
            || object.mesh.faces_camera()
            || object.materials().all(|material| *material == Material::This)
        {
            continue;
        }
        let model = meshes.get(&object.mesh, file).map_err(|problem| located(problem.clone()))?;
        for slot in &model.slots {
            if let Some(finish) =
                finish_of(object.material_of(&slot.name), &slot.material, file, &mut blends).map_err(located)?
            {
                let triangles = slot.indices.start as usize / 3..slot.indices.end as usize / 3;
                count += triangles.len();
                solids.push(Caster { object, triangles, finish });
            }
        }
        if count > MAX_BAKED_TRIANGLES {
            let problem = Problem::error(format!(
                "with this object, the triangles that cast shadows pass a bake's limit of {MAX_BAKED_TRIANGLES}"
            ));
            return Err(located(problem.with_help("give small objects `shadow: false`")));
        }
    }
    Ok(solids)
}

/// The triangles that cast shadows.
pub(super) struct Blockers {
    tree: Bvh2,
    /// In the tree's order.
    triangles: Vec<Triangle>,
    /// For each run of triangles in the scene's order, where it ends and its finish.
    finishes: Vec<(usize, Finish)>,
}

impl Blockers {
    pub fn of(scene: &Scene, file: &Location) -> Result<Blockers, Problem> {
        let mut meshes = Meshes::default();
        let solids = shadow_casters(scene, file, &mut meshes)?;
        let mut triangles = Vec::new();
        let mut finishes = Vec::new();
        for Caster { object, triangles: range, finish } in solids {
            let geometry =
                meshes.get(&object.mesh, file).expect("it was counted").geometry_at(object.animation.as_deref(), 0.0);
            let all = geometry.triangles(object.world_from_local(0.0), Mat3::ZERO);
            triangles.extend(all.skip(range.start).take(range.len()).map(sealed));
            finishes.push((triangles.len(), finish));
        }
        let tree = build_bvh2_from_tris(&triangles, BvhBuildParams::fast_build(), &mut Duration::default());
        let triangles = tree.primitive_indices.iter().map(|&index| triangles[index as usize]).collect();
        Ok(Blockers { tree, triangles, finishes })
    }

    pub fn nearest(&self, ray: Ray) -> Option<Hit> {
        let mut hit = RayHit::none();
        if !self.tree.ray_traverse(ray, &mut hit, |ray, index| self.triangles[index].intersect(ray)) {
            return None;
        }
        let Triangle { v0, v1, v2 } = self.triangles[hit.primitive_id as usize];
        let normal = (v1 - v0).cross(v2 - v0).normalize_or(-ray.direction);
        let original = self.tree.primitive_indices[hit.primitive_id as usize] as usize;
        let (_, finish) = self.finishes[self.finishes.partition_point(|(end, _)| *end <= original)];
        Some(Hit { distance: hit.t, normal: (normal * -normal.dot(ray.direction).signum()).into(), finish })
    }

    /// `last` is the triangle that hid the voxel before, which most often hides this one too.
    pub fn block(&self, ray: Ray, last: &mut Option<usize>) -> bool {
        if last.is_some_and(|index| self.triangles[index].intersect(&ray).is_finite()) {
            return true;
        }
        *last = None;
        !self.tree.ray_traverse_miss(ray, |ray, index| {
            let distance = self.triangles[index].intersect(ray);
            if distance.is_finite() {
                *last = Some(index);
            }
            distance
        })
    }
}

/// A hair larger than the triangle, so that no ray slips along the edge between two.
pub(in crate::scene) fn sealed(corners: [Vec3; 3]) -> Triangle {
    let centre = corners.iter().sum::<Vec3>() / 3.0;
    let [v0, v1, v2] = corners.map(|corner| Vec3A::from(corner + (corner - centre) * 1e-4));
    Triangle { v0, v1, v2 }
}

/// `None` if light passes. The graph being shown is not known to a bake, and is most often the smoke that reads it.
fn finish_of(
    material: &Material,
    own: &SlotMaterial,
    scene_file: &Location,
    blends: &mut Blends,
) -> Result<Option<Finish>, Problem> {
    let matte = |albedo: Vec3| Finish { albedo: albedo.clamp(Vec3::ZERO, Vec3::ONE), emission: Vec3::ZERO };
    let unlit = |emission: Vec3| Finish { albedo: Vec3::ZERO, emission };
    Ok(match *material {
        Material::This => None,
        Material::Flat(r, g, b) => Some(unlit(Vec3::new(r, g, b))),
        Material::Matte(r, g, b) => Some(matte(Vec3::new(r, g, b))),
        Material::Own => {
            let color = own.color.truncate() * if own.color_texture.is_some() { UNKNOWN_ALBEDO } else { 1.0 };
            // An emission texture is mostly black.
            let emission = if own.emission_texture.is_some() { Vec3::ZERO } else { own.emission };
            let finish = if own.is_unlit { unlit(color) } else { Finish { emission, ..matte(color) } };
            (own.alpha_mode != AlphaMode::Blend).then_some(finish)
        }
        Material::Graph(ref path) => {
            let blend = match blends.entry(path.clone()) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(entry) => {
                    let file = scene_file.join(path);
                    *entry.insert(Graph::parse_exact(&file.read_text(Kind::Graph)?, &file)?.settings.material.blend)
                }
            };
            (blend == Blend::Opaque).then(|| matte(Vec3::splat(UNKNOWN_ALBEDO)))
        }
    })
}
