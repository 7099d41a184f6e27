//! What a target implements.

use super::shader::Timings;
use crate::base::{Location, Problem, Problems};
use crate::codegen::Language;
use crate::compile::Program;
use crate::document::Graph;
use crate::project::Project;
use crate::scene::Scene;
use std::path::Path;

/// Makes one target's files in memory. It never changes the output's folder: [`Files`](super::Files) does the writing.
pub(super) trait Exporter: Sync {
    fn info(&self) -> TargetInfo;

    /// Whether it could choose this name for a file, beside a main file with this stem or in its folder.
    ///
    /// Files that an earlier export left are removed only if their names pass, so it should pass as few as it can.
    fn could_choose(&self, stem: &str, name: &str) -> bool;

    /// Errors for what the engine cannot do with a graph, and warnings for what it does differently, each at its node.
    ///
    /// The editor shows them as the graph changes, so they read no file. `export` is called only if there is no error.
    fn refusals(&self, _program: &Program, _graph: &Graph) -> Vec<Problem> {
        Vec::new()
    }

    /// Whether it shades this graph at its `resolution`. If not, it is given the graph with a resolution of 1.
    fn can_reduce(&self, _program: &Program) -> bool {
        false
    }

    /// The language in which `--function` writes the graph for it, if it takes that.
    fn function_language(&self) -> Option<Language> {
        None
    }

    fn export(&self, request: &Request) -> Result<Output, Problems>;
}

/// What the command line and the Export dialog say of a target.
#[derive(Clone, Copy)]
pub(super) struct TargetInfo {
    /// As `--target` spells it.
    pub name: &'static str,
    pub label: &'static str,
    pub summary: &'static str,
    /// The main file's, or `None` for a target that is a folder.
    pub extension: Option<&'static str>,
    /// It sets up its own drawing, and so has no manifest and no use for `multisampled`.
    pub is_self_contained: bool,
    pub takes_effect_only: bool,
}

pub(super) struct Request<'a> {
    pub project: &'a Project,
    /// In place of the graph's own scene.
    pub scene: Option<(&'a Scene, &'a Location)>,
    /// Where the files will go, for a target that must keep something of those that are there.
    pub folder: &'a Path,
    /// The name of the main file. It is empty for a folder.
    pub file_name: &'a str,
    /// That name without its extension, which the other files' names start with.
    pub stem: &'a str,
    pub multisampled: bool,
    pub effect_only: bool,
}

pub(super) struct Output {
    /// The one that an engine loads comes first.
    pub files: Vec<OutputFile>,
    pub warnings: Problems,
    pub timings: Timings,
}

pub(super) struct OutputFile {
    /// Its path from the export's folder, with `/` between the parts.
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_rewritten_by_engine: bool,
}

impl OutputFile {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> OutputFile {
        OutputFile { name: name.into(), bytes: bytes.into(), is_rewritten_by_engine: false }
    }

    /// A file that the engine saves again in its own way, such as import settings. While an export has nothing new
    /// for it, it is left as it is found.
    pub fn rewritten_by_engine(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> OutputFile {
        OutputFile { is_rewritten_by_engine: true, ..OutputFile::new(name, bytes) }
    }
}

/// Places a problem at the graph's output node.
pub(super) fn at_output(problem: Problem, graph: &Graph) -> Problem {
    match graph.nodes.iter().find(|(_, node)| node.op == "output") {
        Some((id, _)) => problem.at_node(id),
        None => problem,
    }
}

/// A choice as an engine's inspector shows it. Godot and Unity both keep the list as one text, with no way to quote
/// their separators, so only letters and digits are kept.
pub(super) fn choice_label(choice: &str, index: usize) -> String {
    let label = heck::ToTitleCase::to_title_case(choice);
    if label.is_empty() { format!("Choice {index}") } else { label }
}

/// Whether a name is an identifier, a dot, and one of `extensions`.
pub(super) fn is_identifier_with(name: &str, extensions: &[&str]) -> bool {
    name.split_once('.').is_some_and(|(identifier, extension)| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        !identifier.is_empty() && identifier.bytes().all(is_plain) && extensions.contains(&extension)
    })
}
