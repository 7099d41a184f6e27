//! `fogwire probe`.

use super::console::{print, report};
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
    /// Print this node's value on the nearest surface that uses the graph, instead of the pixel's linear RGBA
    #[arg(long, value_name = "ID[.PORT]")]
    node: Option<String>,
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &[',']).ok_or("give two whole numbers, such as 640,360")
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let (mut renderer, view) = arguments.view.open(false, &[])?;
    let components = match &arguments.node {
        Some(node) => renderer.probe(&view, arguments.at, &Wire::parse(node))?,
        None => renderer.probe_pixel(&view, arguments.at)?.to_vec(),
    };
    if !components.iter().all(|component| component.is_finite()) {
        report(
            &Problem::warning(format!("the value is {components:?}; JSON has only finite numbers, so it shows null"))
                .into(),
        );
    }
    print(format!("{}\n", serde_json::to_string(&components).expect("numbers are JSON")).as_bytes())
}
