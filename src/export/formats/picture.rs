//! Writes a texture, or a volume as a strip, as PNG or OpenEXR.
//!
//! It is always encoded afresh from its pixels, so nothing else that the user's file held can travel with it.

use crate::base::Problem;
use crate::scene::{Image, PixelFormat, premultiply};
use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, Rgba32FImage};
use std::io::Cursor;

pub fn picture_extension(image: &Image) -> &'static str {
    match image.format {
        PixelFormat::Rgba8Srgb | PixelFormat::Rgba8 => "png",
        PixelFormat::Rgba16Float | PixelFormat::Rgba32Float => "exr",
    }
}

/// OpenEXR holds a colour multiplied by its alpha, and data as it is.
pub fn picture(image: &Image, is_color: bool) -> Result<Vec<u8>, Problem> {
    let [width, height, slices] = image.size;
    let mut file = Cursor::new(Vec::new());
    let written = if picture_extension(image) == "exr" {
        let mut strip = Rgba32FImage::from_fn(width * slices, height, |x, y| {
            image.texel(0, [x % width, y, x / width]).to_array().into()
        });
        if is_color {
            premultiply(&mut strip);
        }
        strip.write_with_encoder(OpenExrEncoder::new(&mut file))
    } else {
        let rows: Vec<&[u8]> = image.mips[0].chunks(width as usize * image.format.bytes_per_pixel()).collect();
        let side_by_side = (0..height as usize).flat_map(|row| rows[row..].iter().step_by(height as usize).copied());
        let pixels = side_by_side.collect::<Vec<_>>().concat();
        PngEncoder::new(&mut file).write_image(&pixels, width * slices, height, ExtendedColorType::Rgba8)
    };
    written.map(|()| file.into_inner()).map_err(|error| Problem::error(format!("cannot encode an image: {error}")))
}
