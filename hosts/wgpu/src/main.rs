//! Draws a Fogwire WGSL export into a PNG with wgpu, from the manifest and the files that it names.

mod finish;
mod frame;
mod gpu;
mod layer;
mod manifest;
mod material;
mod placement;

use std::collections::HashMap;
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: draw-export MANIFEST.json OUT.png [--size WxH] [--time SECONDS] [--preset NAME] \
                     [--depth reversed|standard] [--far DISTANCE] [--samples 1|4] [--target float|srgb]";

/// The choices that differ between engines. An export draws the same under all of them.
pub struct Options {
    size: [u32; 2],
    time: f32,
    is_reversed: bool,
    /// Infinite by default.
    far: Option<f32>,
    /// More than 1 needs an export made with `--multisampled`.
    samples: u32,
    /// Of the linear picture. An 8-bit one holds no light above 1, so nothing blooms.
    format: wgpu::TextureFormat,
}

fn main() {
    if let Err(error) = run() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [manifest_path, output, flags @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (flags, []) = flags.as_chunks() else { return Err(USAGE.into()) };
    let mut flags: HashMap<&str, &str> = flags.iter().map(|[flag, value]| (&**flag, &**value)).collect();
    let (width, height) = flags.remove("--size").unwrap_or("1280x720").split_once('x').ok_or(USAGE)?;
    let options = Options {
        size: [width.parse()?, height.parse()?],
        time: flags.remove("--time").unwrap_or("0").parse()?,
        is_reversed: match flags.remove("--depth") {
            None | Some("reversed") => true,
            Some("standard") => false,
            Some(_) => return Err(USAGE.into()),
        },
        far: flags.remove("--far").map(str::parse).transpose()?,
        samples: flags.remove("--samples").unwrap_or("1").parse()?,
        format: match flags.remove("--target") {
            None | Some("float") => wgpu::TextureFormat::Rgba16Float,
            Some("srgb") => wgpu::TextureFormat::Rgba8UnormSrgb,
            Some(_) => return Err(USAGE.into()),
        },
    };
    let preset = flags.remove("--preset");
    if !flags.is_empty() {
        return Err(USAGE.into());
    }
    let text = std::fs::read(manifest_path).map_err(|error| format!("{manifest_path}: {error}"))?;
    let mut manifest: manifest::Manifest = serde_json::from_slice(&text)?;
    if let Some(name) = preset {
        manifest.apply_preset(name)?;
    }
    let gpu = gpu::Gpu::new(Path::new(manifest_path).parent().ok_or(USAGE)?)?;
    let pixels = frame::draw(gpu, &manifest, &options)?;
    Ok(image::save_buffer(output, &pixels, options.size[0], options.size[1], image::ColorType::Rgba8)?)
}
