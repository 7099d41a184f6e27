//! DirectDraw Surface files, block-compressed or not.

use super::decoded::{CheckSize, Decoded, damaged};
use crate::base::Problem;
use dds::header::AlphaMode;
use dds::{
    Channels, ColorFormat, DataLayout, DataRegion, Decoder, Format, ImageViewMut, Precision, Size, TextureArrayKind,
};
use image::{DynamicImage, ImageBuffer, Pixel, Rgba};
use std::io::Cursor;

/// Gives the largest level. A cube map becomes a strip of its six faces, and a volume a strip of its slices.
pub fn decode(bytes: &[u8], check_size: CheckSize) -> Result<Decoded, Problem> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let surfaces = match decoder.layout() {
        DataLayout::Volume(volume) => volume.main().depth(),
        DataLayout::TextureArray(array) if array.kind() == TextureArrayKind::CubeMaps => 6,
        _ => 1,
    };
    let Size { width, height } = decoder.main_size();
    check_size([width.saturating_mul(surfaces), height])?;
    if decoder.layout().data_len() > bytes.len() as u64 {
        return Err(damaged("it is cut short"));
    }
    let format = decoder.format();
    let mut pixels: DynamicImage = match format.precision() {
        Precision::U8 => strip::<u8>(&mut decoder, surfaces)?.into(),
        Precision::U16 => strip::<u16>(&mut decoder, surfaces)?.into(),
        Precision::F32 => strip::<f32>(&mut decoder, surfaces)?.into(),
    };
    if let (Format::BC5_UNORM | Format::BC5_SNORM, Some(pixels)) = (format, pixels.as_mut_rgba8()) {
        pixels.pixels_mut().for_each(add_normal_z);
    }
    // The decoder itself divides these two by their alpha.
    let is_straight = matches!(format, Format::BC2_UNORM_PREMULTIPLIED_ALPHA | Format::BC3_UNORM_PREMULTIPLIED_ALPHA);
    Ok(Decoded { pixels, is_premultiplied: !is_straight && decoder.header().alpha_mode() == AlphaMode::Premultiplied })
}

/// `T` is the type of the format's precision.
fn strip<T>(decoder: &mut Decoder<Cursor<&[u8]>>, surfaces: u32) -> Result<ImageBuffer<Rgba<T>, Vec<T>>, Problem>
where
    T: image::Primitive + bytemuck::Pod,
    Rgba<T>: Pixel<Subpixel = T>,
{
    let size = decoder.main_size();
    let color = ColorFormat::new(Channels::Rgba, decoder.format().precision());
    let mut strip = ImageBuffer::new(size.width * surfaces, size.height);
    let mut surface = ImageBuffer::<Rgba<T>, _>::new(size.width, size.height);
    for index in 0..surfaces {
        let view = ImageViewMut::new(bytemuck::cast_slice_mut(&mut surface), size, color).expect("it has that size");
        decoder.read_surface(view).map_err(damaged)?;
        image::imageops::replace(&mut strip, &surface, (index * size.width).into(), 0);
        if decoder.layout().volume().is_none() {
            decoder.skip_mipmaps().map_err(damaged)?;
        }
    }
    Ok(strip)
}

/// BC5 holds the X and Y of a normal map, whose Z follows from them.
fn add_normal_z(pixel: &mut Rgba<u8>) {
    let [x, y] = [pixel[0], pixel[1]].map(|byte| f32::from(byte) / 127.5 - 1.0);
    let z = (1.0 - x * x - y * y).max(0.0).sqrt();
    pixel[2] = ((z + 1.0) * 127.5).round() as u8;
}
