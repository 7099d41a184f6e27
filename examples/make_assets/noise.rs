//! Noise that repeats across the unit square.

use glam::{IVec2, Vec2};

fn cell_random(cell: IVec2, cells: i32, seed: u64) -> fastrand::Rng {
    let wrapped = cell.rem_euclid(IVec2::splat(cells)).as_u64vec2();
    fastrand::Rng::with_seed(seed << 40 | wrapped.x << 20 | wrapped.y).fork()
}

/// A dome of height 1 over a random point in each cell.
pub fn domes(uv: Vec2, cells: i32, seed: u64) -> f32 {
    let point = uv * cells as f32;
    let around = (0..9).map(|index| point.floor().as_ivec2() + IVec2::new(index % 3, index / 3) - 1);
    let heights = around.map(|cell| {
        let mut random = cell_random(cell, cells, seed);
        1.0 - 1.5 * point.distance_squared(cell.as_vec2() + Vec2::new(random.f32(), random.f32()))
    });
    heights.fold(0.0, f32::max)
}

/// Gradient noise with `cells` cells a side, about -0.7 to 0.7.
fn gradient(uv: Vec2, cells: i32, seed: u64) -> f32 {
    let point = uv * cells as f32;
    let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
    let corner = |x, y| {
        let mut random = cell_random(cell + IVec2::new(x, y), cells, seed);
        Vec2::from_angle(random.f32() * std::f32::consts::TAU).dot(within - IVec2::new(x, y).as_vec2())
    };
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * ease.x;
    row(0) + (row(1) - row(0)) * ease.y
}

/// Octaves of gradient noise, each twice as fine and half as strong as the last.
pub fn fractal(uv: Vec2, cells: i32, octaves: u32, seed: u64) -> f32 {
    // The shift keeps the octaves' zeros, which lie on their grids, from lining up.
    let octave = |n: u32| gradient(uv + 0.173 * n as f32, cells << n, seed * 16 + u64::from(n)) / (1 << n) as f32;
    (0..octaves).map(octave).sum()
}
