//! A model's images: which can be read, and new ones made from others' channels.

use crate::base::{EmbeddedFile, Kind, Location};
use crate::scene::assets::decode::{IMAGE_EXTENSIONS, decode};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

/// Says why an image cannot be used, without decoding it.
pub(super) fn check(image: &Location) -> Result<(), String> {
    let fault = |cause: &str| format!("the image {image} is left out: {cause}");
    image.check(Kind::Texture).map_err(|problem| fault(&problem.message))?;
    if IMAGE_EXTENSIONS.contains(&image.extension().as_str()) {
        return Ok(());
    }
    let bytes = image.read(Kind::Texture).map_err(|problem| fault(&problem.message))?;
    match image::guess_format(&bytes) {
        Ok(format) if format.reading_enabled() || format == image::ImageFormat::Dds => Ok(()),
        _ if bytes.starts_with(b"\xABKTX") => {
            Err(fault("KTX2 is not read, so export the model with PNG, JPEG or WebP"))
        }
        _ => Err(fault("its format is not one that is read")),
    }
}

pub(super) struct Pixels {
    pub image: RgbaImage,
    pub has_alpha: bool,
}

impl Pixels {
    pub fn read(image: &Location) -> Result<Pixels, String> {
        let decoded = decode(image, |_| Ok(()));
        let pixels = decoded.map_err(|problem| format!("the image {image} is left out: {}", problem.message))?.pixels;
        Ok(Pixels { has_alpha: pixels.has_alpha(), image: pixels.into_rgba8() })
    }

    /// The texel that covers a texel of an image of another size.
    fn at(&self, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> [u8; 4] {
        self.image.get_pixel(x * self.image.width() / width, y * self.image.height() / height).0
    }
}

/// An image as large as the larger of two, each texel made from theirs. One that is absent is white.
pub(super) fn combine(sources: [Option<&Pixels>; 2], texel: impl Fn([u8; 4], [u8; 4]) -> [u8; 4] + Sync) -> RgbaImage {
    let longest = |side: fn(&RgbaImage) -> u32| sources.iter().flatten().map(|source| side(&source.image)).max();
    let size = [RgbaImage::width, RgbaImage::height].map(|side| longest(side).unwrap_or(1));
    let mut image = RgbaImage::from_pixel(size[0], size[1], Rgba([0; 4]));
    image.par_chunks_mut(4 * size[0] as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in (0..).zip(row.as_chunks_mut().0) {
            let [a, b] = sources.map(|source| source.map_or([255; 4], |source| source.at([x, y as u32], size)));
            *pixel = texel(a, b);
        }
    });
    image
}

/// As a PNG file inside the model, so that it is loaded, exported and saved as any other image is.
pub(super) fn embed(model: &Location, name: String, image: &RgbaImage) -> Location {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Up);
    image.write_with_encoder(encoder).expect("writing to memory cannot fail");
    Location::Embedded(EmbeddedFile::new(model, name, bytes))
}
