//! `fogwire fmt`.

use crate::base::{Kind, Location, Problem, Problems, write_atomic};
use crate::document::{Graph, Input};
use crate::scene::Scene;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
    /// Graph files; a scene file is formatted too
    #[arg(required = true)]
    graphs: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let problems = arguments.graphs.iter().filter_map(|path| format(&Location::new(path), arguments.check).err());
    Problems(problems.collect()).into_result().map(drop)
}

fn format(file: &Location, only_check: bool) -> Result<(), Problem> {
    let formatted = match Graph::load(file) {
        Ok(graph) => refuse_non_finite(&graph, file).map(|()| graph.to_ron())?,
        Err(_) if super::check::is_scene(file) => Scene::load(file)?.to_ron(),
        Err(problem) => return Err(problem),
    };
    if *file.read(Kind::Graph).or_else(|_| file.read(Kind::Scene))? == *formatted.as_bytes() {
        return Ok(());
    }
    match file.path().filter(|_| !only_check) {
        Some(path) => write_atomic(path, formatted.as_bytes()),
        None => Err(Problem::error("the file is not formatted").with_help("run `fogwire fmt` on it").in_file(file)),
    }
}

/// Unknown nodes and broken wires are written back as they are. A number such as `1e99` could not be.
fn refuse_non_finite(graph: &Graph, file: &Location) -> Result<(), Problem> {
    let fault = |value: &crate::base::Value| {
        value.fault().filter(|_| !value.is_finite()).map(|fault| Problem::error(fault).in_file(file))
    };
    let in_params =
        graph.params.iter().filter_map(|(name, param)| Some(fault(&param.value)?.at(["params", name, "value"])));
    let inputs =
        graph.nodes.iter().flat_map(|(id, node)| node.inputs.iter().map(move |(port, input)| (id, port, input)));
    let in_nodes =
        inputs.filter_map(
            |(id, port, input)| {
                if let Input::Value(value) = input { Some(fault(value)?.at_port(id, port)) } else { None }
            },
        );
    in_params.chain(in_nodes).next().map_or(Ok(()), Err)
}
