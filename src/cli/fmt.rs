//! `fogwire fmt`.

use crate::base::{Kind, Location, Problem, Problems, Value, write_atomic};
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
        Ok(graph) => {
            refuse_non_finite(&graph, file)?;
            graph.to_ron()
        }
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
    let check = |value: &Value| match value.fault() {
        Some(fault) if !value.is_finite() => Err(Problem::error(fault).in_file(file)),
        _ => Ok(()),
    };
    for (name, param) in &graph.params {
        check(&param.value).map_err(|problem| problem.at(["params", name, "value"]))?;
        let mut keys = param.animation.keys.iter().map(|(_, value)| value);
        keys.try_for_each(check).map_err(|problem| problem.at(["params", name, "animation"]))?;
    }
    for (name, preset) in &graph.presets {
        for (param, value) in preset {
            check(value).map_err(|problem| problem.at(["presets", name, param]))?;
        }
    }
    for (id, node) in &graph.nodes {
        for (port, input) in node.inputs.iter() {
            if let Input::Value(value) = input {
                check(value).map_err(|problem| problem.at_port(id, port))?;
            }
        }
    }
    Ok(())
}
