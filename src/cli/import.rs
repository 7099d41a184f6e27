//! `fogwire import`.

use super::console::report;
use crate::base::Problems;
use crate::import;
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
    let is_model = crate::scene::MODEL_EXTENSIONS
        .iter()
        .any(|known| file.extension().is_some_and(|it| it.eq_ignore_ascii_case(known)));
    let imported = if is_model || slot.is_some() {
        import::slot_material(file, slot.as_deref(), output)?
    } else {
        import::unity(file, output)?
    };
    imported.write(arguments.force)?;
    report(&imported.warnings);
    Ok(())
}
