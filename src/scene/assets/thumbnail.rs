//! A small picture of an image file, for pickers.

use super::decode::{Decoded, decode};
use super::image::{Image, PixelFormat};
use crate::base::{Location, Problem};
use image::ColorType;
use image::imageops::FilterType;

/// A larger image gets no picture, since browsing past it would take gigabytes.
const MOST_PIXELS: u32 = 8192 * 8192;

pub struct Thumbnail {
    /// One level of 8-bit sRGB, with straight alpha.
    pub image: Image,
    /// The file's width and height.
    pub full_size: [u32; 2],
}

impl Thumbnail {
    /// It has at most `side` pixels each way, so a long image is squeezed.
    pub fn load(file: &Location, side: u32) -> Result<Thumbnail, Problem> {
        let is_small_enough = |[width, height]: [u32; 2]| match width * height {
            ..=MOST_PIXELS => Ok(()),
            _ => Err(Problem::error(format!("at {width} by {height} pixels it is too large to show here"))),
        };
        let Decoded { pixels, is_premultiplied } = decode(file, is_small_enough)?;
        let full_size = [pixels.width(), pixels.height()];
        let [width, height] = full_size.map(|full| full.min(side));
        let pixels = match pixels.color() {
            // The quicker way rounds its averages, as suits only whole numbers.
            ColorType::Rgb32F | ColorType::Rgba32F => pixels.resize_exact(width, height, FilterType::Triangle),
            _ => pixels.thumbnail_exact(width, height),
        };
        let image = Image::from_decoded(Decoded { pixels, is_premultiplied }, true);
        let image =
            if image.format == PixelFormat::Rgba8Srgb { image } else { image.converted(PixelFormat::Rgba8Srgb) };
        Ok(Thumbnail { image, full_size })
    }
}
