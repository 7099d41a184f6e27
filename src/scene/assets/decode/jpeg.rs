//! JPEG files.

use super::decoded::damaged;
use crate::base::Problem;
use crate::scene::ranges::MAX_IMAGE_SIDE;
use image::{DynamicImage, RgbImage};

/// `image` fills in whatever is missing from a JPEG, so this asks its decoder to be strict.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Problem> {
    use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};
    let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(MAX_IMAGE_SIDE as usize).set_max_height(MAX_IMAGE_SIDE as usize);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // Cameras leave harmless junk between the headers, so only the pixels are read strictly.
    decoder.decode_headers().map_err(|error| damaged(error.to_string().trim()))?;
    decoder.set_options(options.set_strict_mode(true));
    let pixels = decoder.decode().map_err(|error| damaged(error.to_string().trim()))?;
    let (width, height) = decoder.dimensions().expect("it was decoded");
    let image = RgbImage::from_raw(width as u32, height as u32, pixels);
    image.map(DynamicImage::from).ok_or_else(|| damaged("its colours are neither grey nor RGB"))
}
