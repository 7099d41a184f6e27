//! `fogwire import`.

use super::console::report;
use crate::base::Problems;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .shadergraph or .shadersubgraph file, best left in its Unity project
    file: PathBuf,
    /// The graph to write; its subgraphs go beside it
    #[arg(short, long, value_name = "GRAPH")]
    output: PathBuf,
    /// Replace files that already exist
    #[arg(short, long)]
    force: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let imported = crate::import::unity(&arguments.file, &arguments.output)?;
    imported.write(arguments.force)?;
    report(&imported.warnings);
    Ok(())
}
