//! The compiler: the problems it finds, the code it writes, and what that code computes.

mod agreement;
mod code;
pub mod custom;
mod gradients;
pub mod hostile;
mod limits;
mod loops;
mod portable;
mod problems;
mod subgraphs;
mod tidy;
mod widths;

use fogwire::base::{Location, Problem};
use fogwire::compile::{Options, compile};
use fogwire::project::Project;

/// Writes files to a new folder, and loads the first as a graph.
pub fn files(files: &[(&str, &str)]) -> (Project, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    (Project::load(&Location::new(folder.path().join(files[0].0))).unwrap(), folder)
}

/// The problem that mentions `cause` and marks `node` in the graph itself. The rest of the graph must still be valid.
#[track_caller]
fn problem_at(project: &Project, node: &str, cause: &str) -> Problem {
    let program = compile(project.source(), &Options::default());
    fogwire::wgsl::validate(&fogwire::codegen::wgsl(&program).text).unwrap();
    let is_it = |problem: &&Problem| {
        problem.file.as_ref() == Some(&project.file)
            && problem.node().is_some_and(|id| id.starts_with(node))
            && problem.to_string().contains(cause)
    };
    program
        .problems
        .0
        .iter()
        .find(is_it)
        .cloned()
        .unwrap_or_else(|| panic!("no `{cause}` at `{node}` in {:#?}", program.problems.0))
}

/// The statements of the fragment function.
fn body(project: &Project) -> Vec<String> {
    let text = fogwire::codegen::wgsl(&crate::support::program(project)).text;
    text.lines()
        .skip_while(|line| !line.contains("_fragment("))
        .skip(1)
        .take_while(|line| *line != "}")
        .map(str::to_owned)
        .collect()
}
