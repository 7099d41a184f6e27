//! Textures and volumes, decoded and ready to upload.

use crate::base::{Kind, Location, Problem, Value, linear_from_srgb, srgb_from_linear};
use crate::scene::ranges::{MAX_IMAGE_SIDE, MAX_VOLUME_SIDE};
use glam::Vec4;
use half::f16;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use rayon::prelude::*;
use std::io::Cursor;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PixelFormat {
    Rgba8Srgb,
    Rgba8,
    Rgba16Float,
}

impl PixelFormat {
    pub fn bytes_per_pixel(self) -> usize {
        if self == PixelFormat::Rgba16Float { 8 } else { 4 }
    }

    fn decode(self, pixel: &[u8]) -> Vec4 {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));
        Vec4::from_array(std::array::from_fn(|channel| match self {
            PixelFormat::Rgba16Float => f16::from_le_bytes([pixel[2 * channel], pixel[2 * channel + 1]]).to_f32(),
            PixelFormat::Rgba8Srgb if channel < 3 => LINEAR[usize::from(pixel[channel])],
            _ => f32::from(pixel[channel]) / 255.0,
        }))
    }

    pub(super) fn encode(self, color: Vec4, pixel: &mut [u8]) {
        for (channel, value) in color.to_array().into_iter().enumerate() {
            match self {
                PixelFormat::Rgba16Float => {
                    // One infinite or NaN texel would spread through every mip level.
                    let held = if value.is_nan() { 0.0 } else { value.clamp(f16::MIN.to_f32(), f16::MAX.to_f32()) };
                    pixel[2 * channel..][..2].copy_from_slice(&f16::from_f32(held).to_le_bytes());
                }
                PixelFormat::Rgba8Srgb if channel < 3 => pixel[channel] = (srgb_from_linear(value) * 255.0 + 0.5) as u8,
                _ => pixel[channel] = (value * 255.0 + 0.5) as u8,
            }
        }
    }
}

/// How a file becomes an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Texture { srgb: bool },
    Volume { slices: u32 },
}

impl Reading {
    /// For a value that has a path.
    pub fn of(value: &Value) -> Reading {
        match value {
            Value::Volume(volume) => Reading::Volume { slices: volume.slices },
            value => Reading::Texture { srgb: matches!(value, Value::Texture(texture) if texture.srgb) },
        }
    }

    pub fn is_volume(self) -> bool {
        matches!(self, Reading::Volume { .. })
    }

    pub fn load(self, file: &Location) -> Result<Image, Problem> {
        match self {
            Reading::Texture { srgb } => Image::load_texture(file, srgb),
            Reading::Volume { slices } => Image::load_volume(file, slices),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// Width, height and depth. A volume has X across, Z down, and the world's height through its depth.
    pub size: [u32; 3],
    pub format: PixelFormat,
    /// Tightly packed rows, largest level first. A volume has one level.
    pub mips: Vec<Vec<u8>>,
}

impl Image {
    /// With every mip level, averaged in linear light. `srgb` does not apply to floating-point files.
    pub fn load_texture(file: &Location, srgb: bool) -> Result<Image, Problem> {
        let mut image = Image::from_decoded(decode(file, |_| Ok(()))?, srgb);
        while image.mip_size(image.mips.len() - 1) != [1, 1] {
            image.mips.push(image.next_mip());
        }
        Ok(image)
    }

    /// Reads a strip of square slices, lowest first. Whole-number files are sRGB.
    pub fn load_volume(file: &Location, slices: u32) -> Result<Image, Problem> {
        let strip = Image::from_decoded(decode(file, |size| check_strip(size, slices))?, true);
        let side = strip.size[1];
        let rows: Vec<_> = strip.mips[0].chunks(side as usize * strip.format.bytes_per_pixel()).collect();
        let by_slice: Vec<_> =
            (0..slices as usize).flat_map(|slice| rows[slice..].iter().step_by(slices as usize).copied()).collect();
        Ok(Image { size: [side, side, slices], format: strip.format, mips: vec![by_slice.concat()] })
    }

    /// The width and height of a mip level.
    pub fn mip_size(&self, level: usize) -> [u32; 2] {
        [self.size[0], self.size[1]].map(|side| (side >> level).max(1))
    }

    /// The linear RGBA of one texel.
    pub fn texel(&self, level: usize, [x, y, z]: [u32; 3]) -> Vec4 {
        let [width, height] = self.mip_size(level).map(|side| side as usize);
        let index = (z as usize * height + y as usize) * width + x as usize;
        self.format.decode(&self.mips[level][index * self.format.bytes_per_pixel()..])
    }

    fn from_decoded(decoded: DynamicImage, srgb: bool) -> Image {
        let width = decoded.width();
        let height = decoded.height();
        let bytes_per_channel = decoded.color().bytes_per_pixel() / decoded.color().channel_count();
        if bytes_per_channel == 1 {
            let format = if srgb { PixelFormat::Rgba8Srgb } else { PixelFormat::Rgba8 };
            return Image { size: [width, height, 1], format, mips: vec![decoded.into_rgba8().into_raw()] };
        }
        let format = PixelFormat::Rgba16Float;
        let to_linear = if srgb && bytes_per_channel == 2 { linear_from_srgb } else { std::convert::identity };
        let mut pixels = vec![0; width as usize * height as usize * 8];
        // A row at a time, so that a large file is never held as 32-bit floats.
        pixels.par_chunks_mut(width as usize * 8).enumerate().for_each(|(y, row)| {
            let floats = decoded.crop_imm(0, y as u32, width, 1).into_rgba32f();
            for (color, pixel) in floats.pixels().map(|color| Vec4::from(color.0)).zip(row.chunks_mut(8)) {
                format.encode(color.truncate().map(to_linear).extend(color.w), pixel);
            }
        });
        Image { size: [width, height, 1], format, mips: vec![pixels] }
    }

    fn next_mip(&self) -> Vec<u8> {
        let level = self.mips.len() - 1;
        let from = self.mip_size(level);
        let to = self.mip_size(level + 1);
        let [columns, rows] = [0, 1].map(|axis| footprints(from[axis], to[axis]));
        let bytes = self.format.bytes_per_pixel();
        let mut pixels = vec![0; columns.len() * rows.len() * bytes];
        pixels.par_chunks_mut(columns.len() * bytes).zip(rows).for_each(|(row, down)| {
            for (pixel, across) in row.chunks_mut(bytes).zip(&columns) {
                let mut sum = Vec4::ZERO;
                for &(y, height) in &down {
                    for &(x, width) in across {
                        sum += self.texel(level, [x, y, 0]) * (width * height);
                    }
                }
                self.format.encode(sum, pixel);
            }
        });
        pixels
    }
}

/// For each of `to` texels, the ones of `from` that it covers and the share of each. An odd side covers three.
fn footprints(from: u32, to: u32) -> Vec<Vec<(u32, f32)>> {
    let footprint = |texel: u32| {
        let start = texel * from;
        let end = (texel + 1) * from;
        let share = |source: u32| (end.min((source + 1) * to) - start.max(source * to)) as f32 / from as f32;
        (start / to..end.div_ceil(to)).map(|source| (source, share(source))).collect()
    };
    (0..to).map(footprint).collect()
}

fn check_strip([width, height]: [u32; 2], slices: u32) -> Result<(), Problem> {
    let needed = u64::from(height) * u64::from(slices);
    if u64::from(width) != needed {
        let message = format!(
            "the strip is {width} by {height} pixels, but {slices} square slices side by side would be {needed} by {height}"
        );
        return Err(Problem::error(message).with_help(match width % height {
            0 => format!("it has room for `slices: {}`", width / height),
            _ => "a strip's width is its height times the number of slices".into(),
        }));
    }
    if height.max(slices) > MAX_VOLUME_SIDE {
        return Err(Problem::error(format!("the volume is over the limit of {MAX_VOLUME_SIDE} voxels a side")));
    }
    Ok(())
}

/// Decodes a file, unless its header gives a size that is too large or that `accept` refuses.
fn decode(file: &Location, accept: impl Fn([u32; 2]) -> Result<(), Problem>) -> Result<DynamicImage, Problem> {
    let bytes = file.read(Kind::Texture)?;
    let decoded = || {
        // TGA alone has no signature to recognise it by.
        let named =
            file.path().and_then(|path| ImageFormat::from_path(path).ok()).filter(|&format| format == ImageFormat::Tga);
        let format = image::guess_format(&bytes).ok().filter(ImageFormat::reading_enabled).or(named);
        let format = format.ok_or_else(|| Problem::error("this is not a PNG, JPEG, TGA, GIF, HDR or OpenEXR image"))?;
        let decoder = ImageReader::with_format(Cursor::new(&bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_IMAGE_SIDE || width.min(height) == 0 {
            let message = format!("the image is {width} by {height} pixels, and the limit is {MAX_IMAGE_SIDE} a side");
            return Err(Problem::error(message));
        }
        accept([width, height])?;
        if format == ImageFormat::Jpeg {
            return decode_jpeg(&bytes);
        }
        DynamicImage::from_decoder(decoder).map_err(damaged)
    };
    decoded().map_err(|problem| problem.in_file(file))
}

/// `image` fills in whatever is missing from a JPEG, so this asks its decoder to be strict.
fn decode_jpeg(bytes: &[u8]) -> Result<DynamicImage, Problem> {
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

fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::error(format!("cannot decode the image: {cause}"))
}
