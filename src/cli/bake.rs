//! `fogwire bake`: writes a scene's light volume as a strip.

use super::console::{progress_bar, report};
use crate::base::{Location, Problems, refuse_inputs};
use crate::export::bake_input_files;
use crate::scene::{BakedVolume, Scene, bake};
use std::path::PathBuf;

const TICKS: u64 = 1000;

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
    let bar = progress_bar(TICKS, "Baking");
    let baked = bake(&scene, &file, |share| {
        bar.set_position((share * TICKS as f32) as u64);
        true
    });
    bar.finish_and_clear();
    report(&Problems(baked?.save(&output)?.into_iter().collect()));
    Ok(())
}
