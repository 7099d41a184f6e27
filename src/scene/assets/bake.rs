//! Traces a scene's lights and shadows into a volume.

use super::blockers::Blockers;
use super::bounce::BounceLight;
use super::environment::panorama::{Panorama, Region};
use super::image::{Image, PixelFormat};
use crate::base::{Location, Problem, srgb_from_linear, write_atomic};
use crate::scene::file::Scene;
use crate::scene::light::Light;
use crate::scene::light_volume::LightVolume;
use crate::scene::validate::blame_environment;
use glam::{Quat, UVec3, Vec3};
use image::{DynamicImage, ImageFormat, Rgb32FImage, RgbImage};
use obvhs::ray::Ray;
use rayon::prelude::*;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// Sums the ambient light and every light and part of the environment that no solid object hides, at time 0, and
/// what surfaces reflect of those.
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
    let cancelled = || Problem::error("the bake was cancelled");
    // Tracing the bounces counts as the first half.
    let start = if volume.bounces > 0 { 0.5 } else { 0.0 };
    let mut bounced = None;
    if volume.bounces > 0 {
        let traced = BounceLight::trace(volume, &blockers, &scene.lights, &suns, |share| progress(share * start));
        bounced = Some(traced.ok_or_else(cancelled)?);
    }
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
        if let Some(bounced) = &bounced {
            for (x, voxel) in (0..).zip(&mut *row) {
                *voxel += bounced.at(volume.centre(UVec3::new(x, y, z)), &blockers);
            }
        }
        progress(start + (1.0 - start) * (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / rows as f32)
    });
    if finished { Ok(BakedVolume { volume, voxels }) } else { Err(cancelled()) }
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
