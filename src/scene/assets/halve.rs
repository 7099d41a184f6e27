//! Halves an 8-bit image with tables, to the same bytes as the general way, which takes a power for each channel.

use super::image::PixelFormat;
use glam::Vec4;
use rayon::prelude::*;
use std::sync::LazyLock;

/// More than the bytes that sRGB's steepest part spreads over 0 to 1, so that no cell holds two steps.
const CELLS: usize = 4096;

struct Coding {
    values: [f32; 256],
    /// The byte at the start of each cell.
    bytes: [u8; CELLS + 1],
    /// For each byte, the least value that gives the next.
    steps: [f32; 256],
}

static SRGB: LazyLock<Coding> = LazyLock::new(|| Coding::of(PixelFormat::Rgba8Srgb));
static PLAIN: LazyLock<Coding> = LazyLock::new(|| Coding::of(PixelFormat::Rgba8));

impl Coding {
    fn of(format: PixelFormat) -> Coding {
        let encode = |value: f32| {
            let mut pixel = [0; 4];
            format.encode(Vec4::splat(value), &mut pixel);
            pixel[0]
        };
        // Positive floats are in the order of their bits.
        let step = |byte: usize| {
            let mut bits = 0..2.0_f32.to_bits();
            while !bits.is_empty() {
                let middle = bits.start.midpoint(bits.end);
                if usize::from(encode(f32::from_bits(middle))) > byte {
                    bits.end = middle;
                } else {
                    bits.start = middle + 1;
                }
            }
            f32::from_bits(bits.start)
        };
        Coding {
            values: std::array::from_fn(|byte| format.decode(&[byte as u8; 4]).x),
            bytes: std::array::from_fn(|cell| encode(cell as f32 / CELLS as f32)),
            steps: std::array::from_fn(step),
        }
    }

    fn mean(&self, bytes: [u8; 4]) -> u8 {
        let [a, b, c, d] = bytes.map(usize::from);
        let mean = (self.values[a] + self.values[b] + self.values[c] + self.values[d]) * 0.25;
        let low = self.bytes[((mean * CELLS as f32) as usize).min(CELLS)];
        low + u8::from(mean >= self.steps[usize::from(low)])
    }
}

/// `None` unless the level has 8 bits a channel and even sides.
pub fn halved(level: &[u8], [width, height]: [u32; 2], format: PixelFormat) -> Option<Vec<u8>> {
    if format.bytes_per_pixel() != 4 || !width.is_multiple_of(2) || !height.is_multiple_of(2) {
        return None;
    }
    let alpha = &*PLAIN;
    let color = if format == PixelFormat::Rgba8Srgb { &*SRGB } else { alpha };
    let row_bytes = 4 * width as usize;
    let mut halved = vec![0; level.len() / 4];
    halved.par_chunks_mut(row_bytes / 2).zip(level.par_chunks(2 * row_bytes)).for_each(|(row, rows)| {
        let (upper, lower) = rows.split_at(row_bytes);
        let pairs = upper.as_chunks::<8>().0.iter().zip(lower.as_chunks::<8>().0);
        for (pixel, (upper, lower)) in row.as_chunks_mut::<4>().0.iter_mut().zip(pairs) {
            let four = |channel: usize| [upper[channel], upper[4 + channel], lower[channel], lower[4 + channel]];
            *pixel = [color.mean(four(0)), color.mean(four(1)), color.mean(four(2)), alpha.mean(four(3))];
        }
    });
    Some(halved)
}
