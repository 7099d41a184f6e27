//! Tells a file's format, and has it decoded.

use super::decoded::{CheckSize, Decoded, damaged};
use super::{dds, exr, jpeg, psd, tiff};
use crate::base::{Kind, Location, Problem};
use crate::scene::ranges::MAX_IMAGE_SIDE;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "webp", "tif", "tiff", "bmp", "tga", "gif", "dds", "hdr", "exr", "psd", "psb"];

/// Decodes a file, unless its header gives a size that is too large or that `accept` refuses.
pub fn decode(file: &Location, accept: impl Fn([u32; 2]) -> Result<(), Problem>) -> Result<Decoded, Problem> {
    let bytes = file.read(Kind::Texture)?;
    let check_size = |[width, height]: [u32; 2]| {
        if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
            let message = format!("the image is {width} by {height} pixels, and the limit is {MAX_IMAGE_SIDE} a side");
            return Err(Problem::error(message));
        }
        accept([width, height])
    };
    // TGA alone has no signature to recognise it by.
    let named = (file.extension() == "tga").then_some(ImageFormat::Tga);
    let is_known = |format: &ImageFormat| format.reading_enabled() || *format == ImageFormat::Dds;
    let decoded = match image::guess_format(&bytes).ok().filter(is_known).or(named) {
        _ if bytes.starts_with(psd::SIGNATURE) => psd::decode(&bytes, &check_size),
        Some(ImageFormat::Dds) => dds::decode(&bytes, &check_size),
        Some(ImageFormat::OpenExr) => exr::decode(&bytes, &check_size),
        Some(ImageFormat::Tiff) if tiff::is_height_map(&bytes) => tiff::decode_height_map(&bytes, &check_size),
        Some(format) => decode_common(&bytes, format, &check_size),
        None => {
            Err(Problem::error("this is not a PNG, JPEG, WebP, TIFF, BMP, TGA, GIF, DDS, PSD, HDR or OpenEXR image"))
        }
    };
    decoded.map_err(|problem| problem.in_file(file))
}

/// Says why a file that is named as Photoshop's cannot be read, without decoding it. Any other file passes.
pub fn check_photoshop_file(file: &Location) -> Result<(), Problem> {
    if matches!(file.extension().as_str(), "psd" | "psb") { psd::check(&file.read(Kind::Texture)?) } else { Ok(()) }
}

fn decode_common(bytes: &[u8], format: ImageFormat, check_size: CheckSize) -> Result<Decoded, Problem> {
    use Orientation::*;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    // Viewers show a picture whose Exif data is damaged as it is stored.
    let orientation = decoder.orientation().unwrap_or(NoTransforms);
    let (width, height) = decoder.dimensions();
    let is_turned = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
    check_size(if is_turned { [height, width] } else { [width, height] })?;
    let mut pixels = match format {
        ImageFormat::Jpeg => jpeg::decode(bytes)?,
        _ => DynamicImage::from_decoder(decoder).map_err(damaged)?,
    };
    pixels.apply_orientation(orientation);
    Ok(Decoded { pixels, is_premultiplied: format == ImageFormat::Tiff && tiff::is_premultiplied(bytes) })
}
