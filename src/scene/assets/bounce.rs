//! The light that surfaces send into a baked volume. It changes slowly, so it is traced on a coarse grid of probes.

use super::blockers::Blockers;
use crate::scene::light::{IncomingLight, Light};
use crate::scene::light_volume::LightVolume;
use fastrand::Rng;
use glam::{UVec3, Vec3};
use obvhs::ray::Ray;
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most probes along an axis.
const MOST_PROBES: u32 = 16;
/// From each probe.
const PATHS: u32 = 1024;

pub(super) struct BounceLight {
    grid: LightVolume,
    /// X runs fastest, then Z, then height.
    probes: Vec<Probe>,
}

struct Probe {
    /// The mean over all directions, as with ambient light.
    light: Vec3,
    /// To the nearest surface that its paths met.
    clearance: f32,
}

struct Tracer<'a, Incoming> {
    blockers: &'a Blockers,
    lights: Vec<Incoming>,
    /// The parts of the environment.
    sky: Vec<Incoming>,
    bounces: u32,
}

impl BounceLight {
    /// `sky` is the environment as suns. `None` if `progress` cancels it.
    pub fn trace(
        volume: LightVolume,
        blockers: &Blockers,
        lights: &[Light],
        sky: &[Light],
        progress: impl Fn(f32) -> bool + Sync,
    ) -> Option<BounceLight> {
        let [lights, sky] = [lights, sky].map(|lights| lights.iter().map(Light::incoming).collect());
        let tracer = Tracer { blockers, lights, sky, bounces: volume.bounces };
        let side = volume.resolution.min(MOST_PROBES);
        let grid = LightVolume { resolution: side, slices: volume.slices.min(MOST_PROBES), ..volume };
        let count = side * side * grid.slices;
        let done = AtomicUsize::new(0);
        let probes = (0..count).into_par_iter().map(|index| {
            let centre = grid.centre(UVec3::new(index % side, index / (side * side), index / side % side));
            let probe = tracer.probe(centre, &mut Rng::with_seed(index.into()));
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / count as f32).then_some(probe)
        });
        Some(BounceLight { grid, probes: probes.collect::<Option<_>>()? })
    }

    /// Blends those of the eight probes around a point that it can see, so that no light comes through a wall.
    pub fn at(&self, point: Vec3, blockers: &Blockers) -> Vec3 {
        let LightVolume { min, max, resolution: side, slices, .. } = self.grid;
        let counts = UVec3::new(side, slices, side);
        let place = ((point - min) / (max - min) * counts.as_vec3() - 0.5).clamp(Vec3::ZERO, counts.as_vec3() - 1.0);
        let mut sum = Vec3::ZERO;
        let mut total = 0.0;
        for corner in (0..8).map(|bits| UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2)) {
            let cell = (place.as_uvec3() + corner).min(counts - 1);
            let probe = &self.probes[((cell.y * side + cell.z) * side + cell.x) as usize];
            let (direction, distance) = (self.grid.centre(cell) - point).normalize_and_length();
            let ray = || Ray::new(point.into(), direction.into(), 0.0, distance);
            // The paths may have passed either side of the very nearest point.
            if distance <= 0.9 * probe.clearance || !blockers.block(ray(), &mut None) {
                // A probe of no weight still counts if the point sees no other.
                let weight = (1.0 - (place.fract() - corner.as_vec3()).abs()).element_product() + 1e-6;
                sum += probe.light * weight;
                total += weight;
            }
        }
        if total > 0.0 { sum / total } else { Vec3::ZERO }
    }
}

impl<Incoming: Fn(Vec3) -> IncomingLight> Tracer<'_, Incoming> {
    fn probe(&self, centre: Vec3, random: &mut Rng) -> Probe {
        let golden_angle = PI * (3.0 - 5f32.sqrt());
        let turn = TAU * random.f32();
        let mut probe = Probe { light: Vec3::ZERO, clearance: f32::INFINITY };
        for path in (0..PATHS).map(|path| path as f32) {
            let mut origin = centre;
            let mut direction = on_sphere(1.0 - 2.0 * (path + 0.5) / PATHS as f32, turn + path * golden_angle);
            let mut carried = Vec3::splat(1.0 / PATHS as f32);
            for bounce in 0..self.bounces {
                let Some(hit) = self.blockers.nearest(Ray::new(origin.into(), direction.into(), 0.0, f32::MAX)) else {
                    break;
                };
                if bounce == 0 {
                    probe.clearance = probe.clearance.min(hit.distance);
                }
                let lift = 1e-5 * (origin.abs().max_element() + hit.distance);
                origin += direction * hit.distance + hit.normal * lift;
                probe.light += carried * hit.finish.emission;
                carried *= hit.finish.albedo;
                if carried == Vec3::ZERO {
                    break;
                }
                probe.light += carried * self.direct_light(origin, hit.normal, random);
                // These directions are spread as a matte surface gathers light.
                let any = on_sphere(2.0 * random.f32() - 1.0, TAU * random.f32());
                direction = (hit.normal + any).normalize_or(hit.normal);
            }
        }
        probe
    }

    /// What a white matte surface shows under the lights, and under one random part of the environment for all of it.
    fn direct_light(&self, point: Vec3, normal: Vec3, random: &mut Rng) -> Vec3 {
        let from = |light: &Incoming| {
            let IncomingLight { direction, distance, color } = light(point);
            let shown = color * normal.dot(direction).max(0.0);
            let ray = || Ray::new(point.into(), direction.into(), 0.0, distance.min(f32::MAX));
            if shown == Vec3::ZERO || self.blockers.block(ray(), &mut None) { Vec3::ZERO } else { shown }
        };
        // The parts add up to the sky's mean, and the mean of a surface's cosine over all directions is a quarter.
        let sky = random.choice(&self.sky).map_or(Vec3::ZERO, from) * (4 * self.sky.len()) as f32;
        self.lights.iter().map(from).sum::<Vec3>() + sky
    }
}

fn on_sphere(height: f32, angle: f32) -> Vec3 {
    let radius = (1.0 - height * height).max(0.0).sqrt();
    Vec3::new(radius * angle.cos(), height, radius * angle.sin())
}
