//! Colour adjustments, colour spaces, blend modes and gradients.

use super::{lerp, ramp};
use crate::nodes::case::{Case, case, lanewise};
use crate::nodes::rig::{decode_srgb, encode_srgb};
use fogwire::base::{Gradient, GradientBlend, Value};
use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles, vec3, vec4};
use std::f32::consts::TAU;

const LUMA: Vec3 = vec3(0.2126, 0.7152, 0.0722);

fn rows(rows: [[f32; 3]; 3]) -> Mat3 {
    Mat3::from_cols_array_2d(&rows).transpose()
}

fn xyz_from_rgb() -> Mat3 {
    rows([[0.4124564, 0.3575761, 0.1804375], [0.2126729, 0.7151522, 0.072175], [0.0193339, 0.119192, 0.9503041]])
}

fn to_hsv(c: Vec3) -> Vec3 {
    let (value, chroma) = (c.max_element(), c.max_element() - c.min_element());
    let sector = [(c.y - c.z) / chroma, (c.z - c.x) / chroma + 2.0, (c.x - c.y) / chroma + 4.0][c.max_position()];
    vec3((sector / 6.0).rem_euclid(1.0), chroma / value, value)
}

fn from_hsv(hsv: Vec3) -> Vec3 {
    let (sector, v) = (hsv.x.rem_euclid(1.0) * 6.0, hsv.z);
    let [p, q, t] = [1.0, sector.fract(), 1.0 - sector.fract()].map(|share| v * (1.0 - hsv.y * share));
    [vec3(v, t, p), vec3(q, v, p), vec3(p, v, t), vec3(p, q, v), vec3(t, p, v), vec3(v, p, q)][sector as usize % 6]
}

/// Von Kries adaptation in CAT02 space, from a point on the daylight locus to D65.
fn white_balance(color: Vec3, temperature: f32, tint: f32) -> Vec3 {
    let cones = rows([[0.7328, 0.4296, -0.1624], [-0.7036, 1.6975, 0.0061], [0.003, 0.0136, 0.9834]]);
    let white = |x: f32, y: f32| cones * vec3(x / y, 1.0, (1.0 - x - y) / y);
    let x = 0.31271 - temperature / 0.6 * if temperature < 0.0 { 0.1 } else { 0.05 };
    let gain = white(0.31271, 0.32902) / white(x, 2.87 * x - 3.0 * x * x - 0.2751 + tint / 0.6 * 0.05);
    (cones * xyz_from_rgb()).inverse() * (cones * xyz_from_rgb() * color * gain)
}

/// Planck's law, summed with the multi-lobe fit of the CIE 1931 observer by Wyman, Sloan and Shirley.
fn blackbody(kelvin: f32) -> Vec3 {
    let at = |nanometres: f32| {
        let lobe = |peak: f32, below: f32, above: f32| {
            (-0.5 * ((nanometres - peak) / if nanometres < peak { below } else { above }).powi(2)).exp()
        };
        let observer = vec3(
            1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
        );
        observer * (500.0 / nanometres).powi(5) / ((1.4388e7 / (nanometres * kelvin)).exp() - 1.0)
    };
    let rgb = xyz_from_rgb().inverse() * (38..78).map(|step| at(step as f32 * 10.0)).sum::<Vec3>();
    rgb.max(Vec3::ZERO) / rgb.max_element()
}

fn blend(base: f32, layer: f32, opacity: f32, mode: usize) -> f32 {
    let screen = |a: f32, b: f32| 1.0 - (1.0 - a) * (1.0 - b);
    let burn = |a: f32, b: f32| 1.0 - ((1.0 - a) / b).min(1.0);
    let dodge = |a: f32, b: f32| (a / (1.0 - b)).min(1.0);
    // The light modes darken with the lower half of the layer's range, and lighten with the upper half.
    let light = |a: f32, b: f32, darken: &dyn Fn(f32, f32) -> f32, lighten: &dyn Fn(f32, f32) -> f32| {
        if b <= 0.5 { darken(a, 2.0 * b) } else { lighten(a, 2.0 * b - 1.0) }
    };
    let modes = [
        layer,
        base.min(layer),
        base * layer,
        burn(base, layer),
        base + layer - 1.0,
        base.max(layer),
        screen(base, layer),
        dodge(base, layer),
        base + layer,
        light(layer, base, &|a, b| a * b, &screen),
        light(base, layer, &|a, b| lerp(a * a, a, b), &|a, b| lerp(a, a.sqrt(), b)),
        light(base, layer, &|a, b| a * b, &screen),
        light(base, layer, &burn, &dodge),
        (base + 2.0 * layer - 1.0).clamp(0.0, 1.0),
        light(base, layer, &f32::min, &f32::max),
        f32::from(base + layer >= 1.0),
        (base - layer).abs(),
        lerp(base, 1.0 - base, layer),
        (base + layer).min(2.0 - base - layer),
        base - layer,
        base / layer,
    ];
    lerp(base, modes[mode], opacity)
}

fn mix_in_oklab(a: Vec3, b: Vec3, t: f32) -> Vec3 {
    let cones =
        rows([[0.818933, 0.3618667, -0.1288597], [0.0329845, 0.9293119, 0.0361456], [0.0482003, 0.2643663, 0.6338517]])
            * xyz_from_rgb();
    let lab =
        rows([[0.2104543, 0.7936178, -0.004072], [1.9779985, -2.428592, 0.4505937], [0.025904, 0.7827718, -0.8086758]]);
    let mixed = (lab * (cones * a).map(f32::cbrt)).lerp(lab * (cones * b).map(f32::cbrt), t);
    cones.inverse() * (lab.inverse() * mixed).map(|root| root.powi(3))
}

fn gradient(blend: GradientBlend, mix: fn(Vec3, Vec3, f32) -> Vec3) -> Case {
    let stops = [(0.2, vec4(1.0, 0.1, 0.0, 1.0)), (0.5, vec4(0.0, 0.8, 0.3, 0.25)), (0.9, vec4(0.2, 0.1, 2.0, 0.5))];
    let formula = move |_: Vec4, t: f32| {
        let ((start, a), (end, b)) = if t < 0.5 { (stops[0], stops[1]) } else { (stops[1], stops[2]) };
        let share = if blend == GradientBlend::Steps { ramp(start, end, t).floor() } else { ramp(start, end, t) };
        mix(a.xyz(), b.xyz(), share).extend(lerp(a.w, b.w, share))
    };
    let shuffled = [2, 0, 1].map(|index| (stops[index].0, stops[index].1.into()));
    case("gradient_sample", formula)
        .fixed("gradient", Value::Gradient(Gradient { stops: shuffled.into(), blend }))
        .roughly(1e-3)
}

pub fn cases() -> Vec<Case> {
    let closeness =
        |color: Vec3, key: Vec3, range: f32, softness: f32| ramp(range + softness, range, color.distance(key));
    let bayer = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    vec![
        case("luminance", |color: Vec3| color.dot(LUMA)),
        case("rgb_to_hsv", to_hsv),
        case("hsv_to_rgb", from_hsv),
        case("srgb_to_linear", |color: Vec3| color.map(decode_srgb)),
        case("linear_to_srgb", |color: Vec3| color.map(encode_srgb)),
        case("hue_shift", |color: Vec3, turns: f32| from_hsv(to_hsv(color) + Vec3::X * turns)),
        case("saturation", |color: Vec3, amount: f32| color.dot(LUMA) + (color - color.dot(LUMA)) * amount),
        case("contrast", |color: Vec3, amount: f32, pivot: f32| Vec3::splat(pivot).lerp(color, amount)),
        case("exposure", |color: Vec3, stops: f32| color * 2f32.powf(stops)),
        case("invert_color", |color: Vec3, amount: f32| color + (1.0 - 2.0 * color) * amount),
        case("channel_mixer", |color: Vec3, r: Vec3, g: Vec3, b: Vec3| vec3(color.dot(r), color.dot(g), color.dot(b))),
        case("white_balance", white_balance).roughly(1e-3),
        case("color_mask", closeness),
        case("replace_color", move |color: Vec3, key: Vec3, new: Vec3, range: f32, softness: f32| {
            color.lerp(new, closeness(color, key, range, softness))
        }),
        case("blackbody", blackbody).within("kelvin", 1800.0, 15000.0).roughly(0.01),
        case("cosine_palette", |t: f32, middle: Vec3, swing: Vec3, frequency: Vec3, phase: Vec3| {
            middle + swing * (TAU * (frequency * t + phase)).map(f32::cos)
        })
        .roughly(1e-3),
        case("alpha_over", |under: Vec4, over: Vec4| {
            let premultiplied = |color: Vec4| color.with_w(1.0) * color.w;
            let sum = premultiplied(over) + premultiplied(under) * (1.0 - over.w);
            (sum.xyz() / sum.w).extend(sum.w)
        }),
        lanewise("dither", move |x: f32, pixel: Vec2| {
            x - (bayer[pixel.x.rem_euclid(4.0) as usize][pixel.y.rem_euclid(4.0) as usize] + 1) as f32 / 17.0
        })
        .within("pixel", -8.0, 40.0),
        lanewise("blend", blend).within("base", 0.0, 1.0).within("layer", 0.0, 1.0),
        gradient(GradientBlend::Linear, Vec3::lerp),
        gradient(GradientBlend::Steps, Vec3::lerp),
        gradient(GradientBlend::Oklab, mix_in_oklab),
        gradient(GradientBlend::Srgb, |a, b, t| a.map(encode_srgb).lerp(b.map(encode_srgb), t).map(decode_srgb)),
    ]
}
