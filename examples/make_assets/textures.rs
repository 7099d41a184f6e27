//! Each built-in texture, as a function of its UV.

use crate::noise::{domes, fractal};
use crate::puffs::puffs;
use fogwire::base::srgb_from_linear;
use glam::{Vec2, Vec3};
use image::{DynamicImage, ImageBuffer, Luma, LumaA, Pixel, Rgb};

pub fn all() -> Vec<(&'static str, DynamicImage)> {
    vec![
        ("white", paint(1, 1, |_| Luma([255])).into()),
        ("black", paint(1, 1, |_| Luma([0])).into()),
        ("grey", paint(1, 1, |_| Luma([128])).into()),
        ("red", paint(1, 1, |_| Rgb([255, 0, 0])).into()),
        ("normal", paint(1, 1, |_| Rgb([128, 128, 255])).into()),
        ("checker", paint(256, 256, checker).into()),
        ("noise", paint(256, 256, |uv| Luma([byte(0.5 + 0.62 * fractal(uv, 4, 5, 1))])).into()),
        ("billows", paint(256, 256, billows).into()),
        ("ripples", paint(256, 256, ripples).into()),
        ("beam_length", paint(1, 256, beam_length).into()),
        ("smoke", paint(128, 128, smoke).into()),
        ("puffs", puffs()),
        ("flare", paint(256, 256, flare).into()),
        ("lens_dirt", lens_dirt()),
    ]
}

pub fn paint<P: Pixel<Subpixel = u8>>(width: u32, height: u32, pixel: impl Fn(Vec2) -> P) -> ImageBuffer<P, Vec<u8>> {
    let size = Vec2::new(width as f32, height as f32);
    ImageBuffer::from_fn(width, height, |x, y| pixel((Vec2::new(x as f32, y as f32) + 0.5) / size))
}

pub fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn checker(uv: Vec2) -> Luma<u8> {
    Luma([if (uv * 8.0).as_uvec2().element_sum().is_multiple_of(2) { 220 } else { 90 }])
}

/// Tiling noise of rounded lumps with creases between them. It is gentle, so a cloud that it shapes holds together.
fn billows(uv: Vec2) -> Luma<u8> {
    let lumps = |octave: u32| domes(uv, 3 << octave, u64::from(octave)) * 0.45_f32.powi(octave as i32);
    Luma([byte(0.22 + 0.32 * (0..4).map(lumps).sum::<f32>())])
}

/// A tiling normal map of choppy water.
fn ripples(uv: Vec2) -> Rgb<u8> {
    let slope = |step: Vec2| fractal(uv - step / 512.0, 6, 3, 8) - fractal(uv + step / 512.0, 6, 3, 8);
    let normal = Vec3::new(slope(Vec2::X), slope(Vec2::Y), 0.12).normalize();
    Rgb(normal.to_array().map(|lane| byte(0.5 + lane / 2.0)))
}

/// Data: 1 at the lamp, where `v` is 0, and 0 at the far end.
fn beam_length(uv: Vec2) -> Luma<u8> {
    Luma([byte((1.0 - uv.y).powf(1.3) / (1.0 + 5.0 * uv.y))])
}

/// A ragged puff that is clear before it reaches the edge.
fn smoke(uv: Vec2) -> LumaA<u8> {
    let radius = 2.0 * uv.distance(Vec2::splat(0.5));
    let curled = uv + 0.08 * Vec2::new(fractal(uv, 3, 2, 2), fractal(uv, 3, 2, 3));
    let billows = fractal(curled, 4, 4, 4);
    let body = smoothstep(1.0, 0.0, radius - 0.45 * billows) * smoothstep(1.0, 0.7, radius);
    LumaA([byte(0.93 + 0.12 * billows), byte(body * (0.8 + 0.55 * billows))])
}

/// A hot core with fine rays and a wide streak, in sRGB.
fn flare(uv: Vec2) -> Luma<u8> {
    let offset = 2.0 * uv - 1.0;
    let radius = offset.length();
    let around = Vec2::new(offset.to_angle() / std::f32::consts::TAU, 0.37);
    let rays = (0.5 + fractal(around, 14, 3, 5)).max(0.0).powi(3) * 0.09 * (-5.5 * radius).exp();
    let core = 1.0 / (1.0 + (radius / 0.045).powi(2)).powf(1.2);
    let streak = 0.25 * (-(offset.y / 0.014).powi(2) - 3.2 * offset.x.abs()).exp();
    Luma([byte(srgb_from_linear((core + rays + streak) * smoothstep(1.0, 0.5, radius)))])
}

/// Specks out of focus, over faint smears, in sRGB. It is wider than high, as screens are.
fn lens_dirt() -> DynamicImage {
    const SHAPE: Vec2 = Vec2::new(16.0 / 9.0, 1.0);
    let mut random = fastrand::Rng::with_seed(6);
    let mut speck = |_| {
        let centre = Vec2::new(random.f32(), random.f32()) * SHAPE;
        let radius = 0.006 + 0.05 * random.f32().powi(4);
        let tint = Vec3::new(1.0, 0.85, 0.65).lerp(Vec3::new(0.65, 0.85, 1.0), random.f32());
        (centre, radius, tint * (0.05 + 0.4 * random.f32().powi(2)))
    };
    let specks: Vec<_> = (0..260).map(&mut speck).collect();
    let pixel = |uv: Vec2| {
        let discs = specks.iter().map(|&(centre, radius, color)| {
            let out = centre.distance(uv * SHAPE) / radius;
            color * smoothstep(1.0, 0.75, out) * (0.7 + 0.4 * out * out)
        });
        let light = discs.sum::<Vec3>() + 0.12 * smoothstep(-0.1, 0.7, fractal(uv, 3, 3, 7));
        Rgb(light.to_array().map(|lane| byte(srgb_from_linear(lane))))
    };
    paint(480, 270, pixel).into()
}
