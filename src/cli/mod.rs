//! The commands of the `fogwire` program.

mod bake;
mod bake_graph;
mod check;
mod console;
mod export;
mod fmt;
mod import;
mod nodes;
mod probe;
mod render;
mod values;
mod view;
mod watch;

use crate::base::{Kind, Location, Problem, Problems, closest};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use console::{print, report};
use std::path::PathBuf;
use std::process::ExitCode;

/// A node-graph shader editor. With no command, it opens the editor.
///
/// Wherever a path is taken, builtin:NAME names a shipped graph, scene or texture.
#[derive(Parser)]
#[command(name = "fogwire", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The graph to open
    graph: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Report every problem in graphs and their scenes
    Check(check::Arguments),
    /// Rewrite files as the editor saves them
    Fmt(fmt::Arguments),
    /// Write a graph as a shader
    Export(export::Arguments),
    /// Draw the viewport's picture with no window
    Render(render::Arguments),
    /// Print a pixel's colour, or a node's value there
    Probe(probe::Arguments),
    /// Trace a scene's lights and shadows into a light strip
    Bake(bake::Arguments),
    /// Bake a node to a 2D or 3D texture
    BakeTexture(bake_graph::TextureArguments),
    /// Bake a marched volume to a six-way-lit flipbook, and a graph that draws it
    BakeSixWay(bake_graph::FlipbookArguments),
    /// Convert a Unity Shader Graph or material, or a model's material
    Import(import::Arguments),
    /// List the node library
    Nodes(nodes::Arguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the program. Wrong usage exits here, with status 2.
pub fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        // A misspelt command reads as a graph, after which nothing may stand.
        let first = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
        match command_like(&first).filter(|meant| *meant != first) {
            Some(meant) => clap::Error::raw(
                ErrorKind::InvalidSubcommand,
                format!("there is no command `{first}`: did you mean `{meant}`?\n"),
            )
            .exit(),
            None => error.exit(),
        }
    });
    let succeeded = match arguments.command {
        // A window must be on the main thread.
        None => edit(arguments.graph.map(Location::new))
            .inspect_err(|problem| {
                report(&problem.clone().into());
                #[cfg(feature = "editor")]
                crate::editor::desktop::show_failure(problem);
            })
            .is_ok(),
        Some(command) => run(command).inspect_err(report).is_ok(),
    };
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(command: Command) -> Result<(), Problems> {
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Fmt(arguments) => fmt::run(arguments),
        Command::Export(arguments) => export::run(arguments),
        Command::Render(arguments) => render::run(arguments),
        Command::Probe(arguments) => probe::run(arguments),
        Command::Bake(arguments) => bake::run(arguments),
        Command::BakeTexture(arguments) => bake_graph::texture(arguments),
        Command::BakeSixWay(arguments) => bake_graph::flipbook(arguments),
        Command::Import(arguments) => import::run(arguments),
        Command::Nodes(arguments) => nodes::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fogwire", &mut script);
            print(&script)
        }
    }
}

fn command_like(typed: &str) -> Option<String> {
    closest(typed, Arguments::command().get_subcommands().map(clap::Command::get_name)).map(str::to_owned)
}

fn edit(graph: Option<Location>) -> Result<(), Problem> {
    #[cfg(all(windows, feature = "editor"))]
    crate::editor::desktop::close_own_console();
    // A misspelt command reads as the name of a graph.
    if let Some(file) = &graph
        && let Err(problem) = file.check(Kind::Graph)
    {
        return Err(problem.suggest(command_like(&file.to_string()).as_deref()));
    }
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(target_os = "linux") && !has_display {
        return Err(Problem::error("there is no display to open the editor on").with_help(
            "these commands need none: fogwire render builtin:lighthouse_beam -o beam.png, and fogwire export",
        ));
    }
    #[cfg(feature = "editor")]
    return crate::editor::run(graph);
    #[cfg(not(feature = "editor"))]
    Err(Problem::error("this Fogwire was built without the `editor` feature"))
}
