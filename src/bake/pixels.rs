//! Turns baked numbers into image files that read back as those numbers.

use crate::base::{Problem, srgb_from_linear};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat, Rgba32FImage, RgbaImage};
use std::io::Cursor;

/// A value of one component is grey, and only one of four has alpha.
pub fn png(values: &Rgba32FImage, width: u8, is_srgb: bool) -> Result<Vec<u8>, Problem> {
    let to_byte = |(index, value): (usize, &f32)| {
        let held = value.clamp(0.0, 1.0);
        (255.0 * if is_srgb && index % 4 < 3 { srgb_from_linear(held) } else { held }).round() as u8
    };
    let bytes = values.iter().enumerate().map(to_byte).collect();
    let rgba = RgbaImage::from_raw(values.width(), values.height(), bytes).expect("a byte for each number");
    let image: DynamicImage = match width {
        1 => image::GrayImage::from_fn(rgba.width(), rgba.height(), |x, y| [rgba[(x, y)][0]].into()).into(),
        4 => rgba.into(),
        _ => DynamicImage::from(rgba).into_rgb8().into(),
    };
    let mut file = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive);
    image.write_with_encoder(encoder).map_err(unencodable)?;
    Ok(file)
}

/// A colour is stored multiplied by its alpha, where a reader can divide it again.
pub fn exr(mut values: Rgba32FImage, width: u8, is_color: bool) -> Result<Vec<u8>, Problem> {
    let image: DynamicImage = if width == 4 {
        for [r, g, b, alpha] in values.pixels_mut().map(|pixel| &mut pixel.0).filter(|it| is_color && it[3] > 0.0) {
            [r, g, b].into_iter().for_each(|component| *component *= *alpha);
        }
        values.into()
    } else {
        DynamicImage::from(values).into_rgb32f().into()
    };
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::OpenExr).map_err(unencodable)?;
    Ok(file.into_inner())
}

fn unencodable(error: image::ImageError) -> Problem {
    Problem::error(format!("cannot encode the image: {error}"))
}

/// Whether opposite edges differ no more than neighbours just inside them do, so that the image repeats with no seam.
pub fn tiles(values: &Rgba32FImage) -> bool {
    let (width, height) = values.dimensions();
    let is_seamless = |along: u32, across: u32, at: &dyn Fn(u32, u32) -> [f32; 4]| {
        let step = |from: u32, to: u32| -> f32 {
            let pairs = (0..along).flat_map(|index| at(index, from).into_iter().zip(at(index, to)));
            pairs.map(|(a, b)| (a - b).abs()).sum()
        };
        let last = across - 1;
        step(0, last) <= step(0, last.min(1)) + step(last, last.saturating_sub(1)) + 1e-4 * along as f32
    };
    is_seamless(width, height, &|x, y| values[(x, y)].0) && is_seamless(height, width, &|y, x| values[(x, y)].0)
}

/// Gives each texel that `is_clear` the red, green and blue of a near one that is not, so that filtering shows no fringe.
pub fn fill_clear(frame: &mut Rgba32FImage, is_clear: impl Fn(u32, u32) -> bool) {
    let (width, height) = frame.dimensions();
    let all = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut is_open: Vec<bool> = all().map(|(x, y)| is_clear(x, y)).collect();
    let mut queue: std::collections::VecDeque<_> = all().filter(|&(x, y)| !is_clear(x, y)).collect();
    while let Some((x, y)) = queue.pop_front() {
        let color = frame[(x, y)].0;
        for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
            if x < width && y < height && std::mem::take(&mut is_open[(y * width + x) as usize]) {
                frame[(x, y)].0[..3].copy_from_slice(&color[..3]);
                queue.push_back((x, y));
            }
        }
    }
}
