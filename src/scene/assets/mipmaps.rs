//! Makes a texture's smaller levels, and keeps its coverage right in all of them.

use super::halve::halved;
use super::image::{Image, premultiplied};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// A clipped texture's levels end at this side, since fewer texels cannot be partly covered.
const SMALLEST_CUTOUT_SIDE: u32 = 8;
/// How many points coverage is measured at.
const POINTS: usize = 1 << 14;

/// A channel that a shader compares with a threshold, to drop the pixels below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cutout {
    channel: usize,
    /// Those of an `f32` between 0 and 1.
    threshold_bits: u32,
}

impl Cutout {
    /// `None` for a threshold that all values pass, or only the highest.
    pub fn new(channel: usize, threshold: f32) -> Option<Cutout> {
        (threshold > 0.0 && threshold < 1.0).then_some(Cutout { channel, threshold_bits: threshold.to_bits() })
    }

    fn threshold(self) -> f32 {
        f32::from_bits(self.threshold_bits)
    }
}

/// Averages in linear light. Where alpha is coverage, the colour of a clear texel never shows.
pub fn add_mipmaps(image: &mut Image, alpha_is_coverage: bool, cutout: Option<Cutout>) {
    let alpha_is_coverage = alpha_is_coverage && image.has_alpha();
    let side = |image: &Image, level| image.mip_size(level).into_iter().fold(1, u32::max);
    while side(image, image.mips.len() - 1) > 1 {
        image.mips.push(next_level(image, alpha_is_coverage));
    }
    if alpha_is_coverage {
        for level in (0..image.mips.len() - 1).rev() {
            image.mips[level] = with_clear_texels_filled(image, level);
        }
    }
    if let Some(cutout) = cutout {
        let whole = coverage(image, 0, cutout, |at| image.texel(0, [at[0], at[1], 0])[cutout.channel]);
        if whole > 0.0 && whole < 1.0 {
            let kept = (1..image.mips.len()).take_while(|level| side(image, *level) >= SMALLEST_CUTOUT_SIDE).count();
            image.mips.truncate(1 + kept);
            for level in 1..image.mips.len() {
                keep_coverage(image, level, cutout, whole);
            }
        }
    }
}

/// The bytes of a level whose texels `color` gives.
fn level_from(image: &Image, level: usize, color: impl Fn([u32; 2]) -> Vec4 + Sync) -> Vec<u8> {
    let [width, height] = image.mip_size(level).map(|side| side as usize);
    let bytes = image.format.bytes_per_pixel();
    let mut pixels = vec![0; width * height * bytes];
    pixels.par_chunks_mut(width * bytes).enumerate().for_each(|(y, row)| {
        for (x, pixel) in (0..).zip(row.chunks_mut(bytes)) {
            image.format.encode(color([x, y as u32]), pixel);
        }
    });
    pixels
}

fn next_level(image: &Image, alpha_is_coverage: bool) -> Vec<u8> {
    let level = image.mips.len() - 1;
    let (from, to) = (image.mip_size(level), image.mip_size(level + 1));
    if !alpha_is_coverage && let Some(pixels) = halved(&image.mips[level], from, image.format) {
        return pixels;
    }
    let [columns, rows] = [0, 1].map(|axis| footprints(from[axis], to[axis]));
    level_from(image, level + 1, |[column, row]| {
        let mut plain = Vec4::ZERO;
        let mut covered = Vec4::ZERO;
        for &(y, height) in &rows[row as usize] {
            for &(x, width) in &columns[column as usize] {
                let texel = image.texel(level, [x, y, 0]);
                plain += texel * (width * height);
                if alpha_is_coverage {
                    covered += premultiplied(texel) * (width * height);
                }
            }
        }
        if covered.w > 0.0 { (covered / covered.w).with_w(plain.w) } else { plain }
    })
}

/// For each of `to` texels, the ones of `from` that it covers and the share of each. An odd side covers three.
fn footprints(from: u32, to: u32) -> Vec<Vec<(u32, f32)>> {
    let footprint = |texel: u32| {
        let (start, end) = (texel * from, (texel + 1) * from);
        let share = |source: u32| (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|source| (source, share(source))).collect()
    };
    (0..to).map(footprint).collect()
}

/// Filtering blends a texel with its neighbours, so a clear one takes their colour, or else that of the next level.
fn with_clear_texels_filled(image: &Image, level: usize) -> Vec<u8> {
    let [width, height] = image.mip_size(level);
    let [next_width, next_height] = image.mip_size(level + 1);
    level_from(image, level, |[x, y]| {
        let own = image.texel(level, [x, y, 0]);
        if own.w > 0.0 {
            return own;
        }
        let mut around = Vec4::ZERO;
        for down in [height - 1, 0, 1] {
            for across in [width - 1, 0, 1] {
                around += premultiplied(image.texel(level, [(x + across) % width, (y + down) % height, 0]));
            }
        }
        let color = match around.w > 0.0 {
            true => around / around.w,
            false => image.texel(level + 1, [x * next_width / width, y * next_height / height, 0]),
        };
        color.with_w(own.w)
    })
}

/// The share of a level that passes the threshold once filtered, if `value` gives its texels.
fn coverage(image: &Image, level: usize, cutout: Cutout, value: impl Fn([u32; 2]) -> f32) -> f32 {
    let [width, height] = image.mip_size(level);
    // Steps of these irrational sizes spread evenly, and keep time with no pattern in the image.
    let step = glam::DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let passes = |point: &usize| {
        let at = (step * *point as f64).fract().as_vec2() * Vec2::new(width as f32, height as f32);
        let texel = |across, down| value([(at.x as u32 + across) % width, (at.y as u32 + down) % height]);
        let row = |down| texel(0, down) + (texel(1, down) - texel(0, down)) * at.x.fract();
        let top = row(0);
        top + (row(1) - top) * at.y.fract() >= cutout.threshold()
    };
    (0..POINTS).filter(passes).count() as f32 / POINTS as f32
}

/// Shifts a level's values, keeping 0 and 1, until the share `wanted` of it passes the threshold.
fn keep_coverage(image: &mut Image, level: usize, cutout: Cutout, wanted: f32) {
    let texel = |[x, y]: [u32; 2]| image.texel(level, [x, y, 0]);
    let plain = coverage(image, level, cutout, |at| texel(at)[cutout.channel]);
    if (plain - wanted).abs() <= 0.02 * wanted.min(1.0 - wanted) {
        return;
    }
    let threshold = cutout.threshold();
    // `pivot` is the value that goes to the threshold.
    let shifted = |at: [u32; 2], pivot: f32| {
        let value = texel(at)[cutout.channel].clamp(0.0, 1.0);
        // A fine pattern averages to one value, which without noise would pass everywhere or nowhere.
        let value = value + noise(at) * value * (1.0 - value);
        let slope = (threshold / pivot).max((1.0 - threshold) / (1.0 - pivot));
        (threshold + (value - pivot) * slope).clamp(0.0, 1.0)
    };
    let mut pivots = 0.0..1.0;
    for _ in 0..10 {
        let middle = (pivots.start + pivots.end) / 2.0;
        if coverage(image, level, cutout, |at| shifted(at, middle)) >= wanted {
            pivots.start = middle;
        } else {
            pivots.end = middle;
        }
    }
    let pixels = level_from(image, level, |at| {
        let mut color = texel(at);
        color[cutout.channel] = shifted(at, (pivots.start + pivots.end) / 2.0);
        color
    });
    image.mips[level] = pixels;
}

/// From -0.5 to 0.5.
fn noise(at: [u32; 2]) -> f32 {
    let hash = xxhash_rust::xxh3::xxh3_64(&(at[0] << 16 | at[1]).to_le_bytes());
    f32::from(hash as u16) / f32::from(u16::MAX) - 0.5
}
