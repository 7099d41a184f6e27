//! `fogwire bake`: writes a scene's light volume as a strip.

use super::console::{baking, report};
use crate::base::{Location, Problems, refuse_inputs};
use crate::export::bake_input_files;
use crate::scene::{BakedVolume, Scene, bake};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene that has a `light_volume`
    scene: PathBuf,
    /// The strip to write: .exr keeps the full range, and .png warns if it clips
    #[arg(short, long, value_name = "STRIP")]
    output: PathBuf,
}

pub fn run(Arguments { scene, output }: Arguments) -> Result<(), Problems> {
    let file = Location::new(scene);
    BakedVolume::format_for(&output)?;
    let scene = Scene::load(&file)?;
    refuse_inputs([&output], &bake_input_files(None, &scene, &file))?;
    let baked = baking(|progress| bake(&scene, &file, progress));
    report(&Problems(baked?.save(&output)?.into_iter().collect()));
    Ok(())
}
