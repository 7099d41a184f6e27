//! The names of the files, from the export's folder.

use super::presets;
use crate::export::bundle::{AssetName, Owner};
use crate::export::exporter::is_identifier_with;

pub const MATERIAL: &str = "material.tres";
pub const DEMO: &str = "demo.tscn";
/// The first mesh that the scene puts the effect on.
pub const MESH: &str = "mesh.tres";
/// A screen graph as a `CompositorEffect`.
pub const EFFECT: &str = "effect.tres";

/// What only the demo uses.
const DEMO_FOLDER: &str = "demo/";

/// A script that the export writes if a resource uses it.
#[derive(Clone, Copy)]
pub struct Script {
    pub path: &'static str,
    pub text: &'static str,
    /// The scripts that it loads.
    pub loads: &'static [Script],
}

macro_rules! script {
    ($folder:literal, $name:literal, $loads:expr) => {
        Script {
            path: concat!($folder, $name),
            text: include_str!(concat!("../../../shaders/godot/", $name)),
            loads: $loads,
        }
    };
}

pub const SCENE_INPUTS: Script = script!(
    "",
    "scene_inputs.gd",
    &[script!("", "light_list.gd", &[]), script!("", "shadow_casters.gd", &[]), script!("", "shadow_map.gd", &[])]
);
pub const SCREEN_EFFECT: Script = script!("", "screen_effect.gd", &[script!("", "screen_pass.gd", &[])]);
pub const DEMO_SCRIPT: Script = script!("demo/", "demo.gd", &[]);
pub const PARTICLES: Script = script!("demo/", "particles.gd", &[]);
pub const SCRIPTS: [Script; 4] = [SCENE_INPUTS, SCREEN_EFFECT, DEMO_SCRIPT, PARTICLES];

pub fn in_demo(name: &str) -> String {
    format!("{DEMO_FOLDER}{name}")
}

pub fn of_asset(name: &AssetName, extension: &str) -> String {
    let file = format!("{}.{extension}", name.identifier);
    if name.owner == Owner::Effect { file } else { in_demo(&file) }
}

pub fn could_choose(name: &str) -> bool {
    let is_script = |script: &Script| script.path == name;
    if SCRIPTS.iter().any(|script| is_script(script) || script.loads.iter().any(is_script)) {
        return true;
    }
    match name.strip_prefix(DEMO_FOLDER) {
        Some(name) => is_identifier_with(name, &["gdshader", "dds", "mesh.tres", "scene.gdshader"]),
        None => {
            [MATERIAL, DEMO, MESH, EFFECT].contains(&name)
                || is_identifier_with(name, &["gdshader", "dds", presets::EXTENSION])
        }
    }
}
