//! Writes the built-in textures to `assets/textures`: `cargo run --example make_assets`.

mod noise;
mod panoramas;
mod puffs;
mod strips;
mod textures;

use image::DynamicImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/textures");
    for (name, image) in textures::all().into_iter().chain(strips::all()?) {
        save(&image, &folder.join(name).with_extension("png"))?;
    }
    for (name, panorama) in panoramas::ALL {
        panoramas::save(panorama, &folder.join(name).with_extension("exr"))?;
    }
    Ok(())
}

fn save(image: &DynamicImage, path: &Path) -> Result<(), Box<dyn Error>> {
    let file = std::fs::File::create(path)?;
    Ok(image.write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive))?)
}
