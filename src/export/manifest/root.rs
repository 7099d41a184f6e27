//! The top of a manifest.

use super::material::Material;
use super::scene::Scene;
use crate::export::bundle::Bundle;
use serde::Serialize;

/// The version of the manifest's format.
const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Manifest {
    generator: &'static str,
    version: u32,
    conventions: Conventions,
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
            effect: Material::new(bundle.effect(), shader_file, bundle, stem),
            scene: Scene::new(bundle, stem),
        }
    }
}
