//! `fogwire import`.

use super::console::report;
use crate::base::{Location, Problems};
use crate::import;
use crate::scene::MODEL_EXTENSIONS;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .shadergraph, .shadersubgraph or .mat file, best left in its Unity project; or a model
    file: PathBuf,
    /// The graph to write; its subgraphs, or its images and scene, go beside it
    #[arg(short, long, value_name = "GRAPH")]
    output: PathBuf,
    /// Which of a model's materials to convert, if it has several
    #[arg(long, value_name = "NAME")]
    slot: Option<String>,
    /// Replace files that already exist
    #[arg(short, long)]
    force: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let Arguments { file, output, slot, .. } = &arguments;
    let is_model = MODEL_EXTENSIONS.contains(&Location::new(file).extension().as_str());
    let imported = if is_model || slot.is_some() {
        import::slot_material(file, slot.as_deref(), output)?
    } else {
        import::unity(file, output)?
    };
    imported.write(arguments.force)?;
    report(&imported.warnings);
    Ok(())
}
