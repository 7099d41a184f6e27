//! A texture's file, and the settings that make Unity import it as Fogwire reads it.

use crate::base::{Filter, Problem, Sampling, Wrap};
use crate::export::formats::{picture, picture_extension};
use crate::scene::{Image, PixelFormat};
use crate::wgsl::expand;

const IMPORTER: &str = include_str!("../../../shaders/unity/texture.meta.template");

pub(super) struct TextureAsset {
    pub file: String,
    pub is_volume: bool,
    pub alpha_is_coverage: bool,
    /// What its alpha is clipped at.
    pub clip_threshold: Option<f32>,
    image: Image,
    sampling: Sampling,
}

impl TextureAsset {
    pub fn new(file_stem: &str, image: Image, is_volume: bool, sampling: Sampling) -> TextureAsset {
        let file = format!("{file_stem}.{}", picture_extension(&image));
        TextureAsset { file, is_volume, alpha_is_coverage: false, clip_threshold: None, image, sampling }
    }

    /// Unity numbers the main object of a file after its class.
    pub fn file_id(&self) -> u32 {
        if self.is_volume { 11_700_000 } else { 2_800_000 }
    }

    /// Unity takes an OpenEXR file's numbers as they are, so no colour is multiplied by its alpha.
    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        if !self.is_volume {
            return picture(&self.image, false);
        }
        // Unity counts a slice's rows from the bottom, and the shader flips only what it reads of 2D textures.
        let [width, height, _] = self.image.size.map(|side| side as usize);
        let row_bytes = width * self.image.format.bytes_per_pixel();
        let slices = self.image.mips[0].chunks(row_bytes * height);
        let pixels = slices.flat_map(|slice| slice.rchunks(row_bytes)).flatten().copied().collect();
        picture(&Image { mips: vec![pixels], ..self.image }, false)
    }

    /// Uncompressed, since compression would change data and noise.
    pub fn importer(&self) -> String {
        let has_mipmaps = self.image.mips.len() > 1;
        let filter = match self.sampling.filter {
            Filter::Nearest => 0,
            Filter::Linear if has_mipmaps => 2,
            Filter::Linear => 1,
        };
        let wrap = match self.sampling.wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1,
            Wrap::Mirror => 2,
        };
        let numbers: [(&str, i64); 10] = [
            ("has_mipmaps", has_mipmaps.into()),
            ("is_srgb", (self.image.format == PixelFormat::Rgba8Srgb).into()),
            ("keeps_coverage", self.clip_threshold.is_some().into()),
            ("alpha_is_coverage", self.alpha_is_coverage.into()),
            ("filter", filter),
            ("wrap", wrap),
            ("anisotropy", self.sampling.max_anisotropy.into()),
            // `TextureImporterShape`: 3D or 2D.
            ("shape", if self.is_volume { 8 } else { 1 }),
            ("slices", self.image.size[2].into()),
            // `TextureImporterFormat`: RGBAFloat or Automatic.
            ("format", if self.image.format == PixelFormat::Rgba32Float { 20 } else { -1 }),
        ];
        let numbers = numbers.map(|(name, number)| (name, number.to_string()));
        let threshold = self.clip_threshold.unwrap_or(0.5).to_string();
        let mut values = vec![("clip_threshold", threshold.as_str())];
        values.extend(numbers.iter().map(|(name, number)| (*name, number.as_str())));
        expand(IMPORTER, |_| false, &values)
    }
}
