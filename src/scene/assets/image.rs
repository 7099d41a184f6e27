//! Textures and volumes, decoded and ready to upload.

use super::decode::Decoded;
use crate::base::{Sampling, linear_from_srgb, srgb_from_linear};
use glam::Vec4;
use half::f16;
use rayon::prelude::*;
use std::sync::LazyLock;

/// A 16-bit file with more texels than this is held in half floats, to halve its memory.
const MAX_EXACT_TEXELS: u32 = 4097 * 4097;

/// For each byte.
pub(super) static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PixelFormat {
    Rgba8Srgb,
    Rgba8,
    Rgba16Float,
    /// For files of 16-bit whole numbers, of which a half float would keep 11 bits.
    Rgba32Float,
}

impl PixelFormat {
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            PixelFormat::Rgba8Srgb | PixelFormat::Rgba8 => 4,
            PixelFormat::Rgba16Float => 8,
            PixelFormat::Rgba32Float => 16,
        }
    }

    pub(super) fn decode(self, pixel: &[u8]) -> Vec4 {
        Vec4::from_array(std::array::from_fn(|channel| match self {
            PixelFormat::Rgba16Float => f16::from_le_bytes([pixel[2 * channel], pixel[2 * channel + 1]]).to_f32(),
            PixelFormat::Rgba32Float => f32::from_le_bytes(pixel.as_chunks().0[channel]),
            PixelFormat::Rgba8Srgb if channel < 3 => LINEAR_FROM_SRGB[usize::from(pixel[channel])],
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
                PixelFormat::Rgba32Float => pixel.as_chunks_mut().0[channel] = value.to_le_bytes(),
                PixelFormat::Rgba8Srgb if channel < 3 => pixel[channel] = (srgb_from_linear(value) * 255.0 + 0.5) as u8,
                _ => pixel[channel] = (value * 255.0 + 0.5) as u8,
            }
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
    /// One row of linear RGBA in half floats, with no mipmaps.
    pub fn from_row(texels: &[[f32; 4]]) -> Image {
        let format = PixelFormat::Rgba16Float;
        let mut pixels = vec![0; texels.len() * format.bytes_per_pixel()];
        for (texel, pixel) in texels.iter().zip(pixels.chunks_mut(format.bytes_per_pixel())) {
            format.encode(Vec4::from(*texel), pixel);
        }
        Image { size: [texels.len() as u32, 1, 1], format, mips: vec![pixels] }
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

    /// A cut-out, whose levels end early, is not filtered anisotropically: averaging several samples would take away
    /// the coverage that each level was made to keep.
    pub fn max_anisotropy(&self) -> u16 {
        if self.mip_size(self.mips.len() - 1) == [1, 1] { Sampling::MAX_ANISOTROPY } else { 1 }
    }

    /// Whether any texel is less than opaque.
    pub(super) fn has_alpha(&self) -> bool {
        match self.format.bytes_per_pixel() {
            4 => self.mips[0].as_chunks::<4>().0.iter().any(|pixel| pixel[3] < u8::MAX),
            bytes => self.mips[0].par_chunks(bytes).any(|pixel| self.format.decode(pixel).w < 1.0),
        }
    }

    /// One level. A colour's whole numbers are sRGB, and its alpha ends up straight; data is kept as it is.
    pub(super) fn from_decoded(Decoded { pixels: decoded, is_premultiplied }: Decoded, is_color: bool) -> Image {
        let (width, height) = (decoded.width(), decoded.height());
        let bytes_per_channel = decoded.color().bytes_per_pixel() / decoded.color().channel_count();
        let format = match bytes_per_channel {
            1 if is_color => PixelFormat::Rgba8Srgb,
            1 => PixelFormat::Rgba8,
            2 if width * height <= MAX_EXACT_TEXELS => PixelFormat::Rgba32Float,
            _ => PixelFormat::Rgba16Float,
        };
        let divides = is_color && is_premultiplied;
        if bytes_per_channel == 1 && !divides {
            return Image { size: [width, height, 1], format, mips: vec![decoded.into_rgba8().into_raw()] };
        }
        let to_linear = if is_color && bytes_per_channel <= 2 { linear_from_srgb } else { std::convert::identity };
        let bytes = format.bytes_per_pixel();
        let mut pixels = vec![0; width as usize * height as usize * bytes];
        // A row at a time, so that a large file is never held as 32-bit floats.
        pixels.par_chunks_mut(width as usize * bytes).enumerate().for_each(|(y, row)| {
            let floats = decoded.crop_imm(0, y as u32, width, 1).into_rgba32f();
            for (color, pixel) in floats.pixels().map(|color| Vec4::from(color.0)).zip(row.chunks_mut(bytes)) {
                let straight = if divides && color.w > 0.0 { color.truncate() / color.w } else { color.truncate() };
                format.encode(straight.map(to_linear).extend(color.w), pixel);
            }
        });
        Image { size: [width, height, 1], format, mips: vec![pixels] }
    }

    /// The same texels in another format.
    pub fn converted(&self, format: PixelFormat) -> Image {
        let convert = |level: &Vec<u8>| {
            let from = level.chunks(self.format.bytes_per_pixel());
            let mut pixels = vec![0; from.len() * format.bytes_per_pixel()];
            for (from, to) in from.zip(pixels.chunks_mut(format.bytes_per_pixel())) {
                format.encode(self.format.decode(from), to);
            }
            pixels
        };
        Image { size: self.size, format, mips: self.mips.iter().map(convert).collect() }
    }
}

/// Multiplies each colour by its alpha, as OpenEXR holds it.
pub fn premultiply(picture: &mut image::Rgba32FImage) {
    for pixel in picture.pixels_mut() {
        pixel.0 = premultiplied(Vec4::from(pixel.0)).to_array();
    }
}

pub(super) fn premultiplied(color: Vec4) -> Vec4 {
    color.with_w(1.0) * color.w.max(0.0)
}
