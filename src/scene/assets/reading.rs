//! How a file becomes an image, given its settings and its use.

use super::decode::decode;
use super::image::Image;
use super::mipmaps::{Cutout, add_mipmaps};
use crate::base::{Location, Problem, Value};
use crate::compile::ImageUse;
use crate::scene::ranges::MAX_VOLUME_SIDE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Texture { is_color: bool, alpha_is_coverage: bool, cutout: Option<Cutout> },
    Volume { slices: u32 },
}

impl Reading {
    /// For a texture or a volume. `number_in` gives the present value of one of the program's slots.
    pub fn of(value: &Value, image_use: ImageUse, number_in: impl Fn(usize) -> f32) -> Reading {
        if let Value::Volume(volume) = value {
            return Reading::Volume { slices: volume.slices };
        }
        let is_color =
            matches!(value, Value::Texture(texture) if texture.srgb && (texture.always_srgb || !image_use.is_data));
        Reading::Texture {
            is_color,
            alpha_is_coverage: image_use.alpha_is_coverage,
            cutout: image_use.clip.and_then(|clip| Cutout::new(clip.channel, number_in(clip.threshold))),
        }
    }

    /// By its settings alone.
    pub fn plain(value: &Value) -> Reading {
        Reading::of(value, ImageUse::default(), |_| 0.0)
    }

    pub fn is_volume(self) -> bool {
        matches!(self, Reading::Volume { .. })
    }

    pub fn load(self, file: &Location) -> Result<Image, Problem> {
        match self {
            Reading::Texture { is_color, alpha_is_coverage, cutout } => {
                let mut image = Image::from_decoded(decode(file, |_| Ok(()))?, is_color);
                add_mipmaps(&mut image, alpha_is_coverage, cutout);
                Ok(image)
            }
            Reading::Volume { slices } => {
                let strip = Image::from_decoded(decode(file, |size| check_strip(size, slices))?, true);
                let side = strip.size[1];
                let rows: Vec<_> = strip.mips[0].chunks(side as usize * strip.format.bytes_per_pixel()).collect();
                let rows_of = |slice: usize| rows[slice..].iter().step_by(slices as usize).copied();
                let by_slice: Vec<_> = (0..slices as usize).flat_map(rows_of).collect();
                Ok(Image { size: [side, side, slices], format: strip.format, mips: vec![by_slice.concat()] })
            }
        }
    }
}

#[cfg(feature = "internals")]
impl Image {
    /// With every mip level, each channel averaged by itself.
    pub fn load_texture(file: &Location, is_color: bool) -> Result<Image, Problem> {
        Reading::Texture { is_color, alpha_is_coverage: false, cutout: None }.load(file)
    }

    /// Reads a strip of square slices, lowest first. Whole-number files are sRGB.
    pub fn load_volume(file: &Location, slices: u32) -> Result<Image, Problem> {
        Reading::Volume { slices }.load(file)
    }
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
