//! The studio, the day and the night: each the light from every direction. The scenes' cameras look toward -Z.

use crate::noise::fractal;
use exr::prelude::{Encoding, Image, SpecificChannels, Vec2 as Pixel, WritableImage, f16};
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};
use std::path::Path;

const WIDTH: usize = 1024;
const HEIGHT: usize = WIDTH / 2;
/// The angle that a texel covers.
const TEXEL: f32 = TAU / WIDTH as f32;

/// The light that comes from a unit direction.
type Panorama = fn(Vec3) -> Vec3;

pub const ALL: [(&str, Panorama); 3] = [("studio", studio), ("day", day), ("night", night)];

pub fn save(panorama: Panorama, path: &Path) -> exr::error::UnitResult {
    let channels = SpecificChannels::rgb(|Pixel(x, y): Pixel<usize>| {
        let (sin, cos) = ((x as f32 + 0.5) * TEXEL - PI).sin_cos();
        let (radius, up) = ((y as f32 + 0.5) * TEXEL).sin_cos();
        // Seven bits of fraction show no bands, and make a much smaller file.
        let rounded = |light: f32| f16::from_bits((f16::from_f32(light).to_bits() + 4) & !7);
        let light = panorama(vec3(cos * radius, up, sin * radius));
        (rounded(light.x), rounded(light.y), rounded(light.z))
    });
    let image = Image::from_encoded_channels((WIDTH, HEIGHT), Encoding::SMALL_LOSSLESS, channels);
    image.write().non_parallel().to_file(path)
}

fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// From 0 to 1 around the horizon.
fn bearing(direction: Vec3) -> f32 {
    direction.z.atan2(direction.x) / TAU + 0.5
}

/// 1 within `radius` radians of a direction.
fn disc(direction: Vec3, toward: Vec3, radius: f32) -> f32 {
    smoothstep(radius + TEXEL, radius - TEXEL, direction.distance(toward.normalize()))
}

/// 1 at a direction, and a half at `radius` radians from it.
fn halo(direction: Vec3, toward: Vec3, radius: f32) -> f32 {
    1.0 / (1.0 + direction.distance_squared(toward.normalize()) / (radius * radius))
}

/// Where a ray meets a level plane one unit above or below. `bend` curves the plane down to the horizon.
fn on_plane(direction: Vec3, bend: f32) -> Vec2 {
    vec2(direction.x, direction.z) / (direction.y.abs() + bend)
}

/// An upright rectangle with round corners, one unit away, that is brightest in its middle.
fn softbox(direction: Vec3, toward: Vec3, half_size: Vec2) -> f32 {
    let forward = toward.normalize();
    let right = forward.cross(Vec3::Y).normalize();
    let depth = direction.dot(forward);
    if depth <= 0.0 {
        return 0.0;
    }
    let point = vec2(direction.dot(right), direction.dot(right.cross(forward))) / depth;
    let corner = 0.04;
    let outside = (point.abs() - half_size + corner).max(Vec2::ZERO).length() - corner;
    smoothstep(0.012, -0.012, outside) * (1.0 - 0.3 * (point / half_size).length_squared())
}

/// A grey room with a warm key light, a cool fill, a strip behind and another overhead.
fn studio(direction: Vec3) -> Vec3 {
    let key = vec3(-0.6, 0.65, 0.5);
    let walls = 0.03 + (0.05 + 0.5 * smoothstep(-0.7, 0.7, direction.z)) * smoothstep(1.0, 0.0, direction.y);
    let floor = 0.012 + 0.04 * smoothstep(-0.5, 0.8, direction.z) + 0.2 * smoothstep(-0.45, -1.0, direction.y);
    let room = floor + (walls - floor) * smoothstep(-0.04, 0.02, direction.y);
    let lamps = [
        (key, vec2(0.42, 0.3), vec3(4.4, 4.15, 3.8)),
        (vec3(0.9, 0.25, 0.45), vec2(0.22, 0.42), vec3(1.7, 1.9, 2.2)),
        (vec3(0.7, 0.45, -0.65), vec2(0.08, 0.42), vec3(6.0, 6.3, 7.0)),
        (vec3(-0.85, 0.3, -0.5), vec2(0.06, 0.3), vec3(3.4, 3.2, 3.0)),
        (vec3(0.1, 1.0, -0.3), vec2(0.45, 0.07), Vec3::splat(3.0)),
    ];
    let lamps = lamps.map(|(toward, size, color)| color * softbox(direction, toward, size));
    vec3(0.94, 0.98, 1.08) * room + 0.18 * halo(direction, key, 0.5).powi(2) + lamps.iter().sum::<Vec3>()
}

/// An afternoon sun and scattered cloud, over a plain with hills around it.
fn day(direction: Vec3) -> Vec3 {
    let sun = vec3(-0.6, 0.6, 0.45);
    let haze = vec3(0.66, 0.76, 0.88);
    let height = direction.y;
    let mut sky = vec3(0.07, 0.18, 0.5).lerp(haze, (-5.0 * height.max(0.0)).exp());
    sky += vec3(1.0, 0.9, 0.75) * (0.25 * halo(direction, sun, 0.35) + 3.0 * halo(direction, sun, 0.04));
    let vapour = fractal(on_plane(direction, 0.18) * 0.09 + 0.3, 8, 5, 11);
    let cover = smoothstep(0.08, 0.3, vapour) * smoothstep(0.0, 0.12, height);
    let cloud = vec3(1.15, 1.12, 1.08).lerp(vec3(0.62, 0.67, 0.76), smoothstep(0.2, 0.6, vapour));
    let mut color = sky.lerp(cloud * (1.0 + halo(direction, sun, 0.3)), cover);
    for (seed, rise, tint) in [(3, 0.075, vec3(0.3, 0.41, 0.56)), (5, 0.03, vec3(0.15, 0.23, 0.27))] {
        let ridge = rise * (1.0 + 1.3 * fractal(vec2(bearing(direction), 0.37), 9, 4, seed));
        color = color.lerp(tint, smoothstep(TEXEL, -TEXEL, height - ridge));
    }
    let patches = fractal(on_plane(direction, 0.05) * 0.06, 8, 3, 7) * smoothstep(0.0, -0.15, height);
    let ground = vec3(0.1, 0.125, 0.05).lerp(vec3(0.22, 0.19, 0.11), smoothstep(-0.5, 0.5, patches));
    color = color
        .lerp(ground.lerp(vec3(0.2, 0.26, 0.25), (14.0 * height.min(0.0)).exp()), smoothstep(TEXEL, -TEXEL, height));
    color + vec3(1.0, 0.92, 0.8) * 2400.0 * disc(direction, sun, 0.014)
}

/// A moon and stars over a town, from a square with lamps.
fn night(direction: Vec3) -> Vec3 {
    let moon = vec3(0.55, 0.62, 0.45);
    let height = direction.y;
    let random = |cell: f32, seed: u64| fastrand::Rng::with_seed(seed << 32 | cell as u64).fork().f32();
    let mut sky = vec3(0.006, 0.012, 0.04) + vec3(0.03, 0.045, 0.1) * (-3.5 * height.max(0.0)).exp();
    sky += vec3(0.16, 0.07, 0.05) * (-9.0 * height.max(0.0)).exp();
    sky += vec3(0.5, 0.65, 1.0) * (0.05 * halo(direction, moon, 0.4) + 0.6 * halo(direction, moon, 0.06));
    let cell = (direction * 40.0).floor();
    let luck = random((cell + 64.0).dot(vec3(1.0, 128.0, 16384.0)), 1);
    sky += 1.5 * luck.powi(24) * disc(direction, cell + 0.5, 0.001) * smoothstep(0.1, 0.4, height);

    let around = bearing(direction);
    let roof = 0.03 + 0.2 * random(around * 64.0, 2).powi(3) + 0.04 * random(around * 37.0, 3);
    let window = vec2(around * 256.0, height * 44.0);
    let is_lit = random(window.x.floor() + 256.0 * window.y.floor(), 4) > 0.7 && height < roof - 0.015;
    let is_glass = window.fract().cmpgt(Vec2::splat(0.45)).all();
    let glow = vec3(2.4, 1.4, 0.55).lerp(vec3(0.9, 1.4, 2.0), random(window.x, 5).powi(4));
    let town = if is_lit && is_glass { glow } else { vec3(0.008, 0.009, 0.016) };
    let ground = vec3(0.012, 0.013, 0.02) + vec3(0.05, 0.03, 0.018) * (7.0 * height.min(0.0)).exp();
    let mut color = if height < 0.0 { ground } else { sky.lerp(town, smoothstep(TEXEL, -TEXEL, height - roof)) };

    let lamps = [
        (vec3(-0.8, 0.3, 0.5), vec3(1.0, 0.55, 0.2)),
        (vec3(-0.9, 0.22, -0.35), vec3(0.3, 0.16, 0.06)),
        (vec3(0.9, 0.18, -0.35), vec3(0.15, 0.5, 0.6)),
    ];
    for (toward, tint) in lamps {
        let pool = halo(direction, toward * vec3(1.0, -1.0, 1.0), 0.2).powi(2) * smoothstep(0.0, -0.1, height);
        color += tint * (240.0 * disc(direction, toward, 0.03) + 1.2 * halo(direction, toward, 0.05) + 0.3 * pool);
    }
    color + vec3(0.65, 0.78, 1.0) * 200.0 * disc(direction, moon, 0.03)
}
