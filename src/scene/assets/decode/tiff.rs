//! What the `image` crate does not read of a TIFF file.

use super::decoded::{CheckSize, Decoded, damaged};
use crate::base::Problem;
use image::{DynamicImage, Rgb32FImage};
use std::io::Cursor;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

/// The value of `ExtraSamples` for an alpha that the colours are multiplied by.
const ASSOCIATED_ALPHA: u16 = 1;

pub fn is_premultiplied(bytes: &[u8]) -> bool {
    let extra = Decoder::new(Cursor::new(bytes)).and_then(|mut file| file.find_tag_unsigned_vec(Tag::ExtraSamples));
    matches!(extra, Ok(Some(extra)) if extra.first() == Some(&ASSOCIATED_ALPHA))
}

/// Whether it has one channel of 32 bits, as terrain and sculpting programs write heights.
pub fn is_height_map(bytes: &[u8]) -> bool {
    matches!(Decoder::new(Cursor::new(bytes)).and_then(|mut file| file.colortype()), Ok(ColorType::Gray(32)))
}

pub fn decode_height_map(bytes: &[u8], check_size: CheckSize) -> Result<Decoded, Problem> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    check_size([width, height])?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(size_of::<f32>() * (width * height) as usize);
    let DecodingResult::F32(heights) = decoder.with_limits(limits).read_image().map_err(damaged)? else {
        return Err(damaged("its 32-bit values are not floats"));
    };
    let grey = Rgb32FImage::from_raw(width, height, heights.into_iter().flat_map(|height| [height; 3]).collect());
    let pixels = grey.map(DynamicImage::from).ok_or_else(|| damaged("it is cut short"))?;
    Ok(Decoded { pixels, is_premultiplied: false })
}
