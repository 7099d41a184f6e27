//! The top of a manifest.

use super::material::Material;
use super::scene::Scene;
use crate::export::bundle::{Asset, Bundle};
use crate::scene::PixelFormat;
use serde::Serialize;

/// The version of the manifest's format.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Manifest {
    generator: &'static str,
    version: u32,
    conventions: Conventions,
    /// What a WebGPU device must have for the textures as they are.
    required_features: Vec<&'static str>,
    pub effect: Material,
    scene: Scene,
}

#[derive(Serialize)]
struct Conventions {
    color_space: &'static str,
    world: &'static str,
    front_face: &'static str,
    matrices: &'static str,
    uv_origin: &'static str,
    clip_depth: &'static str,
}

impl Manifest {
    /// The bundle's files are named after `stem`, and the effect's shader is in `shader_file`.
    pub fn new(bundle: &Bundle, stem: &str, shader_file: &str) -> Manifest {
        let mut effect = Material::new(bundle.effect(), shader_file, bundle, stem);
        effect.mesh = bundle.expected_mesh();
        let is_full_float = |(_, asset): (String, Asset)| matches!(asset, Asset::Image(asset) if asset.image.format == PixelFormat::Rgba32Float);
        Manifest {
            generator: "Fogwire",
            version: VERSION,
            conventions: Conventions {
                color_space: "linear, with sRGB primaries",
                world: "right-handed, Y up",
                front_face: "ccw",
                matrices: "column-major",
                uv_origin: "top left",
                clip_depth: "0 to 1, standard or reversed",
            },
            required_features: Vec::from_iter(
                bundle.assets.files(stem).any(is_full_float).then_some("float32-filterable"),
            ),
            effect,
            scene: Scene::new(bundle, stem),
        }
    }
}
