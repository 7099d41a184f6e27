//! What each node should give, worked out apart from its WGSL.

pub mod color;
pub mod mapping;
pub mod math;
pub mod mesh;
pub mod noise;
pub mod shape;
pub mod surface;
pub mod vector;

use super::case::Case;

pub fn all() -> Vec<Case> {
    let groups = [
        math::cases,
        vector::cases,
        color::cases,
        surface::cases,
        mesh::cases,
        mapping::cases,
        shape::cases,
        noise::cases,
    ];
    groups.iter().flat_map(|cases| cases()).collect()
}

fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// From 0 at `low` to 1 at `high`, held there.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    ((x - low) / (high - low)).clamp(0.0, 1.0)
}

fn hermite(t: f32) -> f32 {
    3.0 * t.powi(2) - 2.0 * t.powi(3)
}

fn quintic(t: f32) -> f32 {
    6.0 * t.powi(5) - 15.0 * t.powi(4) + 10.0 * t.powi(3)
}

/// The quadratic smooth minimum.
fn smooth_min(a: f32, b: f32, k: f32) -> f32 {
    let h = (0.5 + 0.5 * (b - a) / k).clamp(0.0, 1.0);
    lerp(b, a, h) - k * h * (1.0 - h)
}
