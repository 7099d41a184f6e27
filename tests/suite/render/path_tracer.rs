//! A path tracer for one medium in a box, under a sun, by delta tracking. It shares nothing with the renderer.

use glam::Vec3;
use std::f32::consts::{PI, TAU};

pub struct Medium {
    /// Extinction, from 0 to `densest`.
    pub density: fn(Vec3) -> f32,
    pub densest: f32,
    /// Of the box, which is centred on the origin.
    pub half_size: Vec3,
    pub albedo: Vec3,
    pub anisotropy: f32,
}

/// Per steradian. `cosine` is 1 for light that goes straight on.
pub fn henyey_greenstein(cosine: f32, g: f32) -> f32 {
    (1.0 - g * g) / (4.0 * PI * (1.0 + g * g - 2.0 * g * cosine).powf(1.5))
}

/// Where a ray enters and leaves a box that is centred on the origin.
pub fn span_in_box(origin: Vec3, direction: Vec3, half_size: Vec3) -> (f32, f32) {
    let [a, b] = [-half_size, half_size].map(|corner| (corner - origin) / direction);
    (a.min(b).max_element().max(0.0), a.max(b).min_element())
}

impl Medium {
    /// Where a ray first collides, if it does.
    fn collision(&self, origin: Vec3, direction: Vec3, random: &mut fastrand::Rng) -> Option<Vec3> {
        let (mut distance, exit) = span_in_box(origin, direction, self.half_size);
        loop {
            distance -= (1.0 - random.f32()).ln() / self.densest;
            let point = origin + direction * distance;
            if distance >= exit {
                return None;
            } else if random.f32() * self.densest < (self.density)(point) {
                return Some(point);
            }
        }
    }

    fn scatter(&self, direction: Vec3, random: &mut fastrand::Rng) -> Vec3 {
        let g = self.anisotropy;
        let even = 2.0 * random.f32() - 1.0;
        let cosine =
            if g == 0.0 { even } else { (1.0 + g * g - ((1.0 - g * g) / (1.0 + g * even)).powi(2)) / (2.0 * g) };
        let (x, y) = direction.any_orthonormal_pair();
        let (sin, cos) = (TAU * random.f32()).sin_cos();
        (direction * cosine + (x * cos + y * sin) * (1.0 - cosine * cosine).max(0.0).sqrt()).normalize()
    }

    /// One path's estimate of the light along a ray from a sun whose irradiance is pi: that scattered once, and all.
    pub fn trace(&self, mut origin: Vec3, mut direction: Vec3, to_sun: Vec3, random: &mut fastrand::Rng) -> [Vec3; 2] {
        let mut once = None;
        let mut all = Vec3::ZERO;
        let mut carried = Vec3::ONE;
        while let Some(point) = self.collision(origin, direction, random) {
            carried *= self.albedo;
            if self.collision(point, to_sun, random).is_none() {
                all += carried * PI * henyey_greenstein(direction.dot(to_sun), self.anisotropy);
            }
            once.get_or_insert(all);
            origin = point;
            direction = self.scatter(direction, random);
        }
        [once.unwrap_or_default(), all]
    }
}
