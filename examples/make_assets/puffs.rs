//! A flipbook of a puff of smoke that rolls outward and frays.

use crate::noise::fractal;
use crate::textures::{byte, paint, smoothstep};
use glam::{Vec2, Vec3};
use image::{DynamicImage, Rgba};

const COLUMNS: u32 = 4;
const FRAME_SIDE: u32 = 96;

/// The puff is a cluster of balls, in a frame from -1 to 1.
struct Ball {
    centre: Vec3,
    radius: f32,
}

/// Data: a tangent-space normal, and the density in alpha.
pub fn puffs() -> DynamicImage {
    let count = COLUMNS * COLUMNS;
    let age_of = |frame: u32| frame as f32 / (count - 1) as f32;
    let clusters: Vec<_> = (0..count).map(|frame| balls(age_of(frame))).collect();
    let pixel = |uv: Vec2| {
        let cell = (uv * COLUMNS as f32).as_uvec2();
        let frame = cell.y * COLUMNS + cell.x;
        let point = ((uv * COLUMNS as f32).fract() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let at = |point: Vec2| height_and_density(&clusters[frame as usize], point, age_of(frame));
        let slope = |axis: Vec2| (at(point - axis * 0.03).x - at(point + axis * 0.03).x) / 0.06;
        let normal = Vec3::new(slope(Vec2::X), slope(Vec2::Y), 1.0).normalize();
        Rgba((normal / 2.0 + 0.5).extend(at(point).y).to_array().map(byte))
    };
    paint(COLUMNS * FRAME_SIDE, COLUMNS * FRAME_SIDE, pixel).into()
}

fn balls(age: f32) -> Vec<Ball> {
    let mut random = fastrand::Rng::with_seed(11);
    let mut ball = |_| {
        let around = Vec2::from_angle(random.f32() * std::f32::consts::TAU);
        // Each rolls from the front of the puff over its edge, and others come up in their place.
        let tilt = (random.f32() * 1.9 - 0.9).acos() - 0.5 + 0.9 * age;
        let centre = (around * tilt.sin()).extend(tilt.cos()) * (0.46 + 0.12 * random.f32() + 0.06 * age);
        Ball { centre, radius: 0.18 + 0.18 * random.f32() }
    };
    (0..90).map(&mut ball).chain([Ball { centre: Vec3::ZERO, radius: 0.72 }]).collect()
}

fn height_and_density(balls: &[Ball], point: Vec2, age: f32) -> Vec2 {
    /// Higher makes sharper creases between balls.
    const SHARPNESS: f32 = 14.0;
    // The noise spreads with the puff.
    let uv = point / (2.0 + age) + 0.5;
    let curled = point + (0.06 + 0.12 * age) * Vec2::new(fractal(uv, 5, 3, 12), fractal(uv, 5, 3, 13));
    let mut thickness = 0.0;
    let mut weight = 1.0;
    for Ball { centre, radius } in balls {
        let dome = (1.0 - curled.distance_squared(centre.truncate()) / (radius * radius)).max(0.0);
        thickness += radius * dome * dome;
        weight += dome * dome * ((centre.z + radius * dome) * SHARPNESS).exp();
    }
    let frayed = thickness * ((1.2 + 1.4 * age) * fractal(uv, 6, 3, 14)).exp();
    let density = (1.0 - (-(1.3 - 0.5 * age) * frayed).exp()) * smoothstep(0.98, 0.55, point.length());
    Vec2::new(weight.ln() / SHARPNESS, density)
}
