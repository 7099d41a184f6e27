//! Noise, from its hash in whole numbers, which is what every GPU must agree with.

use super::{hermite, lerp, quintic, ramp};
use crate::nodes::case::{Case, case};
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, ivec3, vec2, vec3};
use std::f32::consts::{SQRT_2, TAU};

const STRIDES: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
const SALTS: [u32; 4] = [0, 0x3c6e_f372, 0xa54f_f53a, 0x510e_527f];
const START: u32 = 0x68e3_1da4;

fn hash(key: u32) -> u32 {
    (key ^ key >> 15).wrapping_mul(key | 1)
}

fn key(cell: IVec3) -> u32 {
    (0..3).fold(START, |sum, axis| sum.wrapping_add((cell[axis] as u32).wrapping_mul(STRIDES[axis])))
}

fn signed(bits: u32) -> f32 {
    bits as i32 as f32 / 2f32.powi(32)
}

fn four(key: u32) -> Vec4 {
    SALTS.map(|salt| signed(hash(key ^ salt))).into()
}

/// Sums what each corner of the cell says, from its hash and the way from it to the point.
fn lattice(point: Vec3, ease: fn(f32) -> f32, corner: impl Fn(u32, Vec3) -> f32) -> f32 {
    let cells = (0..8).map(|n| point.floor().as_ivec3() + ivec3(n & 1, n >> 1 & 1, n >> 2));
    let weight = |arm: Vec3| arm.abs().map(|length| ease(1.0 - length)).element_product();
    cells.map(|cell| weight(point - cell.as_vec3()) * corner(hash(key(cell)), point - cell.as_vec3())).sum()
}

fn value(point: Vec3) -> f32 {
    0.5 + lattice(point, hermite, |bits, _| signed(bits))
}

fn slope(bits: u32) -> Vec3 {
    [0, 8, 16].map(|shift| signed(bits << shift)).into()
}

fn fractal(first: Vec3, [octaves, roughness]: [f32; 2], style: usize, next: impl Fn(Vec3) -> Vec3) -> f32 {
    let points = std::iter::successors(Some(first), |point| Some(next(*point)));
    let layers = points.take(octaves.ceil() as usize).zip(0..).map(|(point, octave)| {
        let (value, weight) = (value(point), roughness.powi(octave) * (octaves - octave as f32).min(1.0));
        vec2([value, (2.0 * value - 1.0).abs(), 1.0 - (2.0 * value - 1.0).abs()][style], 1.0) * weight
    });
    let sum: Vec2 = layers.sum();
    sum.x / sum.y
}

/// `shift` gives a cell's point from its four numbers.
fn cells(point: Vec3, layers: &[i32], shift: impl Fn(Vec4) -> Vec3) -> (f32, f32, f32) {
    let around =
        layers.iter().flat_map(|&z| (0..9).map(move |n| point.floor().as_ivec3() + ivec3(n % 3 - 1, n / 3 - 1, z)));
    let mut found: Vec<(f32, f32)> =
        around.map(|cell| (point.distance(cell.as_vec3() + shift(four(key(cell)))), four(key(cell)).w)).collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    (found[0].0, found[1].0 - found[0].0, found[0].1 + 0.5)
}

/// Perlin noise before it is brought to 0..1, and the distance to the nearest point of all in the cells around.
fn tiling(point: Vec3, period: f32) -> Vec2 {
    let wrap = |cell: IVec3| if period > 0.0 { cell.rem_euclid(IVec3::splat(period as i32)) } else { cell };
    let around = (0..64).map(|n| point.floor().as_ivec3() + ivec3(n & 3, n >> 2 & 3, n >> 4) - 1);
    around.fold(vec2(0.0, f32::MAX), |found, cell| {
        let vector = slope(hash(key(wrap(cell))));
        let arm = point - cell.as_vec3();
        let weight = arm.abs().map(|length| quintic((1.0 - length).max(0.0))).element_product();
        vec2(found.x + weight * vector.dot(arm), found.y.min(arm.distance(0.5 * vector.zxy())))
    })
}

/// The cells in a tile, and those in a unit.
fn fitted(scale: f32, tile: f32) -> (f32, f32) {
    let period = (scale.abs() * tile).round().max(1.0);
    if tile > 0.0 { (period, period / tile) } else { (0.0, scale) }
}

fn perlin_worley(point: Vec3, scale: f32, octaves: f32, roughness: f32, tile: f32) -> (f32, f32, f32) {
    let (period, scale) = fitted(scale, tile);
    let layers = (0..octaves.ceil() as i32).map(|octave| {
        let finer = 2f32.powi(octave);
        let found = tiling(point * scale * finer + vec3(17.31, 5.73, 11.57) * (finer - 1.0), period * finer);
        let values = vec2(0.5 + 1.4 * found.x, 1.0 - (found.y / 0.75).powi(2)).clamp(Vec2::ZERO, Vec2::ONE);
        values.extend(1.0) * roughness.powi(octave) * (octaves - octave as f32).min(1.0)
    });
    let sum: Vec3 = layers.sum();
    let Vec2 { x: perlin, y: worley } = sum.xy() / sum.z;
    (worley + perlin * (1.0 - worley), perlin, worley)
}

/// By central differences of three Perlin noises.
fn curl(point: Vec3, scale: f32, tile: f32) -> Vec3 {
    const STEP: f32 = 1.0 / 128.0;
    let (period, scale) = fitted(scale, tile);
    let potential = |at: Vec3| Vec3::from([0.0, 31.37, -57.71].map(|shift| tiling(at + shift, period).x));
    let change =
        |axis: Vec3| (potential(point * scale + axis * STEP) - potential(point * scale - axis * STEP)) / (2.0 * STEP);
    Vec3::AXES.into_iter().map(|axis| axis.cross(change(axis))).sum()
}

pub fn cases() -> Vec<Case> {
    let shift = vec3(17.31, 5.73, 11.57);
    let gentle = |case: Case| case.within("lacunarity", 1.0, 2.2).roughly(2e-3);
    vec![
        case("noise", |point: Vec3, scale: f32| value(point * scale)),
        case("noise_2d", |uv: Vec2, scale: f32| value(uv.extend(0.0) * scale)),
        case("vector_noise", |point: Vec3, scale: f32| {
            Vec3::from([0.0, 31.37, -57.71].map(|shift| value(point * scale + shift))) * 2.0 - 1.0
        }),
        case("gradient_noise", |point: Vec3, scale: f32| {
            (0.5 + 1.4 * lattice(point * scale, quintic, |bits, arm| slope(bits).dot(arm))).clamp(0.0, 1.0)
        }),
        case("gradient_noise_2d", |uv: Vec2, scale: f32| {
            0.5 + lattice(uv.extend(0.0) * scale, quintic, |bits, arm| slope(bits).xy().normalize().dot(arm.xy()))
                / SQRT_2
        }),
        gentle(case(
            "fractal_noise",
            move |point: Vec3, scale: f32, octaves: f32, roughness: f32, lacunarity: f32, style: usize| {
                fractal(point * scale, [octaves, roughness], style, |point| point * lacunarity + shift)
            },
        )),
        gentle(case(
            "fractal_noise_2d",
            move |uv: Vec2, scale: f32, octaves: f32, roughness: f32, lacunarity: f32, style: usize| {
                let next = |point: Vec3| (vec2(0.8, 0.6).rotate(point.xy()) * lacunarity + shift.xy()).extend(0.0);
                fractal(uv.extend(0.0) * scale, [octaves, roughness], style, next)
            },
        )),
        case("worley_noise", |point: Vec3, scale: f32, jitter: f32| {
            cells(point * scale, &[-1, 0, 1], |random| 0.5 + random.xyz() * jitter)
        }),
        case("worley_noise_2d", |uv: Vec2, scale: f32, jitter: f32, phase: f32| {
            let swing = |random: Vec4| (random.xy() * TAU + phase * (0.6 + 0.8 * random.z)).map(f32::sin);
            cells(uv.extend(0.0) * scale, &[0], |random| (0.5 + swing(random) * 0.45 * jitter).extend(0.0))
        })
        .roughly(1e-3),
        case("perlin_worley_noise", perlin_worley).within("tile", -2.0, 3.0).within("octaves", 1.0, 4.0).roughly(2e-3),
        case("curl_noise", curl).within("tile", -2.0, 3.0).roughly(4e-3),
        case("height_profile", |height: f32, kind: f32| {
            let [base, top] = [lerp(0.06, 0.1, kind), lerp(0.2, 1.0, kind)];
            (1.0 - ramp(base, 0.0, height).powi(2)) * (1.0 - ramp(base, top, height).powi(2))
        }),
        case("noise_dissolve", move |amount: f32, point: Vec3, scale: f32, width: f32, color: Vec4| {
            let pattern = ramp(0.2, 0.8, fractal(point * scale, [3.0, 0.5], 0, |point| point * 2.0 + shift));
            let left = pattern - lerp(-width, 1.001, amount);
            (Vec3::splat(f32::from(left >= 0.0)), color * ramp(width, 0.0, left))
        })
        .roughly(1e-3),
        case("random", |seed: Vec3, low: f32, high: f32| {
            let lane = |axis: usize| {
                hash(hash(
                    seed[axis].to_bits().wrapping_mul(STRIDES[axis]).wrapping_add([START, SALTS[1], SALTS[2]][axis]),
                ))
            };
            let numbers = low
                + (high - low)
                    * (four(
                        (0..3).fold(0u32, |sum, axis| sum.wrapping_add(lane(axis).wrapping_mul(axis as u32 * 2 + 1))),
                    ) + 0.5);
            (numbers.w, numbers.xyz())
        }),
    ]
}
