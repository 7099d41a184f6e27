//! A texture's file, and the settings that make Unity import it as Fogwire reads it.

use crate::base::{Filter, Problem, Sampling, Wrap};
use crate::export::formats::{picture, picture_extension};
use crate::scene::{Image, PixelFormat};
use crate::wgsl::expand;

const IMPORTER: &str = include_str!("../../../shaders/unity/texture.meta.template");
/// Unity shrinks an image with a longer side.
const MOST_TEXELS: u32 = 16384;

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
        if self.is_volume { picture(&self.flipbook(), false) } else { picture(&self.image, false) }
    }

    /// The columns and rows of a volume's slices.
    fn grid(&self) -> [u32; 2] {
        let [width, _, slices] = self.image.size;
        let fits = |columns: &u32| slices % columns == 0 && columns * width <= MOST_TEXELS;
        let columns = (1..=slices).rfind(fits).unwrap_or(1);
        [columns, slices / columns]
    }

    /// The slices in reading order. Each is upside down, since Unity counts rows from the bottom.
    fn flipbook(&self) -> Image {
        let [width, height, _] = self.image.size;
        let [columns, rows] = self.grid();
        let lines: Vec<&[u8]> =
            self.image.mips[0].chunks(width as usize * self.image.format.bytes_per_pixel()).collect();
        let mut pixels = Vec::with_capacity(self.image.mips[0].len());
        for y in 0..rows * height {
            for column in 0..columns {
                let slice = y / height * columns + column;
                pixels.extend(lines[(slice * height + height - 1 - y % height) as usize]);
            }
        }
        Image { size: [columns * width, rows * height, 1], format: self.image.format, mips: vec![pixels] }
    }

    /// Uncompressed, since compression would change data and noise.
    pub fn importer(&self) -> String {
        let has_mipmaps = self.image.mips.len() > 1;
        let [columns, rows] = self.grid();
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
        let numbers: [(&str, i64); 12] = [
            ("has_mipmaps", has_mipmaps.into()),
            ("is_srgb", (self.image.format == PixelFormat::Rgba8Srgb).into()),
            ("keeps_coverage", self.clip_threshold.is_some().into()),
            ("alpha_is_coverage", self.alpha_is_coverage.into()),
            ("most_texels", MOST_TEXELS.into()),
            ("filter", filter),
            ("wrap", wrap),
            ("anisotropy", self.sampling.max_anisotropy.into()),
            // `TextureImporterShape`: 3D or 2D.
            ("shape", if self.is_volume { 8 } else { 1 }),
            ("columns", columns.into()),
            ("rows", rows.into()),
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
