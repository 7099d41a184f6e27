//! `fogwire export`.

use crate::base::{Location, Problem, Problems, write_atomic};
use crate::compile::{Options, compile};
use crate::library::Library;
use crate::project::Project;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Wgsl,
}

#[derive(clap::Args)]
pub struct Arguments {
    graph: PathBuf,
    #[arg(long, value_enum, default_value = "wgsl")]
    target: Target,
    /// Where to write; without it, WGSL goes to stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Add a JSON line on stderr with the node count and the time each stage took
    #[arg(long)]
    stats: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Problems> {
    let start = Instant::now();
    Library::builtin();
    let project = Project::load(&Location::new(&arguments.graph))?;
    let loaded = Instant::now();
    let program = compile(project.source(), &Options::default());
    let warnings = program.problems.clone().into_result()?;
    let shader = crate::export::wgsl(&program);
    let generated = Instant::now();
    crate::wgsl::validate(&shader.text).map_err(|invalid| Problem::error(invalid.message).in_file(&project.file))?;
    let validated = Instant::now();
    super::report(&warnings);
    if arguments.stats {
        let ms = |from: Instant, to: Instant| (to - from).as_secs_f64() * 1e3;
        let stats = serde_json::json!({
            "nodes": project.graph.nodes.len(),
            "load_ms": ms(start, loaded),
            "generate_ms": ms(loaded, generated),
            "validate_ms": ms(generated, validated),
        });
        eprintln!("{stats}");
    }
    match &arguments.output {
        Some(path) => {
            Ok(super::check_not_input(path, [&project.file])
                .and_then(|()| write_atomic(path, shader.text.as_bytes()))?)
        }
        None => super::print(shader.text.as_bytes()),
    }
}
