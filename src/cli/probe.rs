//! `fogwire probe`.

use super::view::{ViewArguments, pair};
use crate::base::{Problem, Problems};
use crate::document::Wire;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    view: ViewArguments,
    /// The pixel; 0,0 is the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    at: [u32; 2],
    /// Print this node's value on the nearest surface that wears the graph, instead of the pixel's linear RGBA
    #[arg(long, value_name = "ID[.PORT]")]
    node: Option<String>,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &[',']).ok_or("give two whole numbers, such as 640,360")
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let (mut renderer, shot) = arguments.view.open(false, &[])?;
    let lanes = match &arguments.node {
        Some(node) => renderer.probe(&shot, arguments.at, &Wire::parse(node))?,
        None => renderer.probe_pixel(&shot, arguments.at)?.to_vec(),
    };
    if !lanes.iter().all(|lane| lane.is_finite()) {
        super::report(
            &Problem::warning(format!("the value is {lanes:?}; JSON has only finite numbers, so it shows null")).into(),
        );
    }
    super::print(format!("{}\n", serde_json::to_string(&lanes).expect("numbers are JSON")).as_bytes())
}
