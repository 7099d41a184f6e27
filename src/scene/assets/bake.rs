//! Traces a scene's lights and shadows into a volume.

use super::environment::panorama::{Panorama, Region};
use super::image::{Image, PixelFormat};
use crate::base::{Kind, Location, Problem, srgb_from_linear, write_atomic};
use crate::document::{Blend, Graph};
use crate::scene::file::Scene;
use crate::scene::light::Light;
use crate::scene::light_volume::LightVolume;
use crate::scene::mesh::Meshes;
use crate::scene::model::{AlphaMode, SlotMaterial};
use crate::scene::object::{Material, Object};
use crate::scene::validate::blame_environment;
use glam::{Mat3, Quat, UVec3, Vec3, Vec3A};
use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage};
use obvhs::bvh2::{Bvh2, builder::build_bvh2_from_tris};
use obvhs::{BvhBuildParams, ray::Ray, triangle::Triangle};
use rayon::prelude::*;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// The most triangles that cast shadows in a bake. Each object counts its own, and takes about 200 bytes for each.
pub const MAX_BAKED_TRIANGLES: usize = 10_000_000;

/// The light that reaches each voxel's centre from all directions.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedVolume {
    pub volume: LightVolume,
    /// X runs fastest, then Z, then height.
    voxels: Vec<Vec3>,
}

impl BakedVolume {
    pub fn voxel(&self, UVec3 { x, y, z }: UVec3) -> Vec3 {
        let side = self.volume.resolution;
        self.voxels[((y * side + z) * side + x) as usize]
    }

    pub fn to_image(&self) -> Image {
        let LightVolume { resolution, slices, .. } = self.volume;
        let format = PixelFormat::Rgba16Float;
        let mut pixels = vec![0; self.voxels.len() * format.bytes_per_pixel()];
        let each = pixels.par_chunks_mut(format.bytes_per_pixel()).zip(&self.voxels);
        each.for_each(|(pixel, light)| format.encode(light.extend(1.0), pixel));
        Image { size: [resolution, resolution, slices], format, mips: vec![pixels] }
    }

    /// The slices side by side, lowest first, in linear light.
    pub fn to_strip(&self) -> Rgb32FImage {
        let LightVolume { resolution: side, slices, .. } = self.volume;
        Rgb32FImage::from_fn(side * slices, side, |x, z| {
            self.voxel(UVec3::new(x % side, x / side, z)).to_array().into()
        })
    }

    /// The strip in sRGB, clipped at 1.
    pub fn to_srgb_strip(&self) -> RgbImage {
        let strip = self.to_strip();
        let bytes = strip.par_iter().map(|&light| (srgb_from_linear(light) * 255.0 + 0.5) as u8).collect();
        RgbImage::from_raw(strip.width(), strip.height(), bytes).expect("there is a byte for each number")
    }

    /// Writes the strip as OpenEXR, or as an sRGB PNG with a warning if that clips it.
    pub fn save(&self, path: &Path) -> Result<Option<Problem>, Problem> {
        let file = Location::new(path);
        let format = BakedVolume::format_for(path)?;
        let strip: DynamicImage =
            if format == ImageFormat::Png { self.to_srgb_strip().into() } else { self.to_strip().into() };
        let mut bytes = std::io::Cursor::new(Vec::new());
        strip.write_to(&mut bytes, format).map_err(|error| Problem::error(error.to_string()).in_file(&file))?;
        write_atomic(path, bytes.get_ref())?;
        let clipped = self.voxels.iter().filter(|light| light.max_element() > 1.001).count();
        Ok((format == ImageFormat::Png && clipped > 0).then(|| {
            Problem::warning(format!("a PNG clips light above 1, which {clipped} of {} voxels have", self.voxels.len()))
                .with_help("write an .exr file to keep the full range")
                .in_file(&file)
        }))
    }

    /// The format that `save` would write, so that a wrong name can be refused before baking.
    pub fn format_for(path: &Path) -> Result<ImageFormat, Problem> {
        let format = ImageFormat::from_path(path).ok().filter(|f| matches!(f, ImageFormat::Png | ImageFormat::OpenExr));
        format.ok_or_else(|| Problem::error("a strip's name must end in .exr or .png").in_file(&Location::new(path)))
    }
}

/// Sums the ambient light and every light and part of the environment that no solid object hides, at time 0.
///
/// `progress` hears the share done, from several threads, and cancels the bake by returning false.
pub fn bake(scene: &Scene, file: &Location, progress: impl Fn(f32) -> bool + Sync) -> Result<BakedVolume, Problem> {
    scene.check().map_err(|problem| problem.in_file(file))?;
    let volume = scene.light_volume.ok_or_else(|| {
        Problem::error("the scene has no `light_volume` to bake")
            .with_help("add `light_volume: (min: (-25.0, 0.0, -25.0), max: (25.0, 18.0, 25.0))`, around your level")
            .in_file(file)
    })?;
    let blockers = Blockers::of(scene, file)?;
    let suns = environment_as_suns(scene, file)?;
    let lights: Vec<_> = scene.lights.iter().chain(&suns).map(|light| light.incoming()).collect();
    let side = volume.resolution;
    let rows = (side * volume.slices) as usize;
    let mut voxels = vec![scene.ambient; rows * side as usize];
    let done = AtomicUsize::new(0);
    let finished = voxels.par_chunks_mut(side as usize).enumerate().all(|(index, row)| {
        let y = index as u32 / side;
        let z = index as u32 % side;
        for light in &lights {
            let mut last_blocker = None;
            for (x, voxel) in (0..).zip(&mut *row) {
                let centre = volume.centre(UVec3::new(x, y, z));
                let incoming = light(centre);
                let ray = || Ray::new(centre.into(), incoming.direction.into(), 0.0, incoming.distance.min(f32::MAX));
                if incoming.color != Vec3::ZERO && !blockers.block(ray(), &mut last_blocker) {
                    *voxel += incoming.color;
                }
            }
        }
        progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / rows as f32)
    });
    if finished { Ok(BakedVolume { volume, voxels }) } else { Err(Problem::error("the bake was cancelled")) }
}

/// Together they have the panorama's average.
fn environment_as_suns(scene: &Scene, file: &Location) -> Result<Vec<Light>, Problem> {
    let Some(environment) = &scene.environment else { return Ok(Vec::new()) };
    let panorama =
        Panorama::load(&file.join(&environment.image)).map_err(|problem| blame_environment(&problem, file))?;
    let turn = Quat::from_rotation_y(environment.rotation.to_radians());
    let as_sun =
        |Region { direction, color }| Light::Sun { direction: turn * -direction, color: color * environment.intensity };
    Ok(panorama.regions().into_iter().map(as_sun).collect())
}

/// A slot that casts shadows in a bake.
pub struct Caster<'a> {
    object: &'a Object,
    /// Among its mesh's triangles.
    triangles: Range<usize>,
}

/// What casts shadows in a bake, unless that has too many triangles.
pub fn shadow_casters<'a>(scene: &'a Scene, file: &Location, meshes: &mut Meshes) -> Result<Vec<Caster<'a>>, Problem> {
    let mut solids = Vec::new();
    let mut count = 0;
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
            if is_solid(object.material_of(&slot.name), &slot.material, file).map_err(located)? {
                let triangles = slot.indices.start as usize / 3..slot.indices.end as usize / 3;
                count += triangles.len();
                solids.push(Caster { object, triangles });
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
struct Blockers {
    tree: Bvh2,
    /// In the tree's order.
    triangles: Vec<Triangle>,
}

impl Blockers {
    fn of(scene: &Scene, file: &Location) -> Result<Blockers, Problem> {
        let mut meshes = Meshes::default();
        let solids = shadow_casters(scene, file, &mut meshes)?;
        let mut triangles = Vec::new();
        for Caster { object, triangles: range } in solids {
            let geometry =
                meshes.get(&object.mesh, file).expect("it was counted").geometry_at(object.animation.as_deref(), 0.0);
            let all = geometry.triangles(object.world_from_local(0.0), Mat3::ZERO);
            triangles.extend(all.skip(range.start).take(range.len()).map(sealed));
        }
        let tree = build_bvh2_from_tris(&triangles, BvhBuildParams::fast_build(), &mut Duration::default());
        let triangles = tree.primitive_indices.iter().map(|&index| triangles[index as usize]).collect();
        Ok(Blockers { tree, triangles })
    }

    /// `last` is the triangle that hid the voxel before, which most often hides this one too.
    fn block(&self, ray: Ray, last: &mut Option<usize>) -> bool {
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

/// The graph being shown is not known to a bake, and is most often the smoke that reads it.
fn is_solid(material: &Material, own: &SlotMaterial, scene_file: &Location) -> Result<bool, Problem> {
    Ok(match material {
        Material::This => false,
        Material::Flat(..) | Material::Matte(..) => true,
        Material::Own => own.alpha_mode != AlphaMode::Blend,
        Material::Graph(path) => {
            let file = scene_file.join(path);
            Graph::parse_exact(&file.read_text(Kind::Graph)?, &file)?.settings.material.blend == Blend::Opaque
        }
    })
}
