//! Writes a texture, or a volume as a strip, as PNG or OpenEXR.
//!
//! It is always encoded afresh from its pixels, so nothing else that the user's file held can travel with it.

use crate::base::Problem;
use crate::scene::{Image, PixelFormat};
use half::f16;
use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use std::io::Cursor;

pub fn picture_extension(image: &Image) -> &'static str {
    if image.format == PixelFormat::Rgba16Float { "exr" } else { "png" }
}

pub fn picture(image: &Image) -> Result<Vec<u8>, Problem> {
    let [width, height, slices] = image.size;
    let rows: Vec<&[u8]> = image.mips[0].chunks(width as usize * image.format.bytes_per_pixel()).collect();
    let side_by_side = (0..height as usize).flat_map(|row| rows[row..].iter().step_by(height as usize).copied());
    let pixels = side_by_side.collect::<Vec<_>>().concat();
    let mut file = Cursor::new(Vec::new());
    let written = if image.format == PixelFormat::Rgba16Float {
        let floats: Vec<f32> = pixels.as_chunks().0.iter().map(|half| f16::from_le_bytes(*half).to_f32()).collect();
        let bytes = bytemuck::cast_slice(&floats);
        OpenExrEncoder::new(&mut file).write_image(bytes, width * slices, height, ExtendedColorType::Rgba32F)
    } else {
        PngEncoder::new(&mut file).write_image(&pixels, width * slices, height, ExtendedColorType::Rgba8)
    };
    written.map(|()| file.into_inner()).map_err(|error| Problem::error(format!("cannot encode an image: {error}")))
}
