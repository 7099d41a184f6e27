//! Blurs a panorama as a rough surface reflects it.
//!
//! Every texel is counted, not sampled, so a small sun leaves no speckles. To keep that quick, the GGX lobe is cut into
//! rings that double in radius, and each ring is gathered from a copy of the panorama at half the size of the last.

use super::panorama::{Panorama, Rgb, add_scaled};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The widths of the copies.
const WIDTHS: [usize; 4] = [512, 256, 128, 64];
/// How many texels of its own copy a ring reaches.
const RING_TEXELS: f32 = 6.0;
/// For each blurred level, GGX's alpha, which is the square of the roughness, and the copy whose size it has.
const LEVELS: [(f32, usize); 7] =
    [(1.0 / 64.0, 0), (1.0 / 32.0, 0), (1.0 / 16.0, 1), (1.0 / 8.0, 2), (0.25, 3), (0.5, 3), (1.0, 3)];

/// The panorama at a small size, then blurred for each of [`LEVELS`], and last as a matte surface reflects it.
pub(super) fn levels(panorama: &Panorama) -> Vec<Panorama> {
    let mut copies: Vec<Panorama> = Vec::new();
    for width in WIDTHS {
        copies.push(copies.last().unwrap_or(panorama).resized(width));
    }
    let sources: Vec<_> = copies.iter().map(smoothed_near_poles).collect();
    let blurred = LEVELS.map(|(alpha, first)| blur(&sources[first..], |angle| glossy_lobe(alpha, angle)));
    let matte = blur(&sources[WIDTHS.len() - 1..], f32::cos);
    copies.into_iter().take(1).chain(blurred).chain([matte]).collect()
}

/// At the size of the first source. `lobe` gives the weight of light at an angle of up to 90 degrees.
fn blur(sources: &[Panorama], lobe: impl Fn(f32) -> f32 + Sync) -> Panorama {
    let whole = integral(&lobe);
    let mut outer_rings: Option<Panorama> = None;
    for (index, source) in sources.iter().enumerate().rev() {
        let reach = |source: &Panorama| RING_TEXELS * TAU / source.width as f32;
        let inner = index.checked_sub(1).map(|finer| reach(&sources[finer]));
        let outer = (index + 1 < sources.len()).then(|| reach(source));
        let ring = |angle| {
            let share = outer.map_or(1.0, |outer| fade(angle, outer)) - inner.map_or(0.0, |inner| fade(angle, inner));
            lobe(angle) * share
        };
        let share = integral(ring) / whole;
        let enlarged = outer_rings.map(|rings| rings.resized(source.width));
        outer_rings = Some(Panorama::from_rows(source.width, source.height, |y, row| {
            if let Some(enlarged) = &enlarged {
                row.copy_from_slice(enlarged.row(y));
            }
            let taps = taps(source, y, outer.unwrap_or(FRAC_PI_2), ring);
            let total: f32 = taps.iter().map(|tap| tap.weight).sum();
            for tap in taps {
                add_shifted(row, source.row(tap.row), tap.shift, tap.weight * share / total);
            }
        }));
    }
    outer_rings.expect("there is a source")
}

/// The weight of light that comes at an angle to the mirror direction, on a surface that is seen head-on.
fn glossy_lobe(alpha: f32, angle: f32) -> f32 {
    let (sin, cos) = (angle / 2.0).sin_cos();
    let spread = sin * sin + cos * cos * alpha * alpha;
    let slant = angle.cos();
    let shadowing = slant / (slant + (alpha * alpha * (1.0 - slant * slant) + slant * slant).sqrt());
    shadowing / (spread * spread)
}

/// Falls smoothly from 1 at half the reach to 0 at the reach.
fn fade(angle: f32, reach: f32) -> f32 {
    let within = (2.0 - 2.0 * angle / reach).clamp(0.0, 1.0);
    within * within * (3.0 - 2.0 * within)
}

/// Over a hemisphere, up to a constant factor.
fn integral(weight_at: impl Fn(f32) -> f32) -> f32 {
    const STEPS: usize = 2048;
    let angles = (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32 * FRAC_PI_2);
    angles.map(|angle| weight_at(angle) * angle.sin()).sum()
}

/// A texel that is gathered. The same taps serve a whole row.
struct Tap {
    row: usize,
    /// How many texels to the right it is.
    shift: usize,
    weight: f32,
}

fn taps(source: &Panorama, y: usize, reach: f32, weight_at: impl Fn(f32) -> f32) -> Vec<Tap> {
    let polar = source.polar_angle(y);
    let mut taps = Vec::new();
    for row in (0..source.height).filter(|&row| (source.polar_angle(row) - polar).abs() < reach) {
        let other = source.polar_angle(row);
        let stride = stride(source, row);
        let haversine = |angle: f32| (angle / 2.0).sin().powi(2);
        for shift in (0..=source.width / 2).step_by(stride) {
            let across = polar.sin() * other.sin() * haversine(shift as f32 / source.width as f32 * TAU);
            let angle = 2.0 * (haversine(other - polar) + across).sqrt().min(1.0).asin();
            if angle >= reach {
                break;
            }
            let weight = weight_at(angle) * other.sin() * stride as f32;
            taps.push(Tap { row, shift, weight });
            if shift != 0 && shift != source.width / 2 {
                taps.push(Tap { row, shift: source.width - shift, weight });
            }
        }
    }
    taps.retain(|tap| tap.weight > 0.0);
    taps
}

/// Texels crowd together toward the poles, so there only one in this many is gathered. A power of two.
fn stride(panorama: &Panorama, y: usize) -> usize {
    let crowding = (1.0 / panorama.polar_angle(y).sin()) as usize;
    1 << crowding.clamp(1, panorama.width / 16).ilog2()
}

/// Spreads each texel over those that its row's [`stride`] steps past.
fn smoothed_near_poles(panorama: &Panorama) -> Panorama {
    Panorama::from_rows(panorama.width, panorama.height, |y, row| {
        let stride = stride(panorama, y) as isize;
        for shift in 1 - stride..stride {
            let weight = (stride - shift.abs()) as f32 / (stride * stride) as f32;
            add_shifted(row, panorama.row(y), shift.rem_euclid(panorama.width as isize) as usize, weight);
        }
    })
}

fn add_shifted(sums: &mut [Rgb], row: &[Rgb], shift: usize, weight: f32) {
    let (before_seam, after_seam) = sums.split_at_mut(row.len() - shift);
    add_scaled(before_seam, &row[shift..], weight);
    add_scaled(after_seam, row, weight);
}
