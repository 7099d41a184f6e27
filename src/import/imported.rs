//! The result of an import, and the step that writes it.

use crate::base::{Location, Problem, Problems, follow_links, holds, refuse_inputs, write_all};
use crate::document::Graph;
use crate::project::{Imports, Project};
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A converted graph and its subgraphs, with paths written for where they are to be saved.
#[derive(Clone, Debug)]
pub struct Imported {
    #[doc(hidden)]
    pub graph: Graph,
    /// Where the graph is to be saved.
    pub destination: PathBuf,
    /// Each comes after those that it uses.
    #[doc(hidden)]
    pub subgraphs: Vec<(PathBuf, Graph)>,
    /// Images and a scene that go beside it, with their contents.
    #[doc(hidden)]
    pub other_files: Vec<(PathBuf, Vec<u8>)>,
    /// Whatever could not be carried over as it was.
    pub warnings: Problems,
    /// The files that it was converted from, and those that they use. Writing never replaces one.
    pub inputs: Vec<Location>,
}

impl Imported {
    /// Every graph to write. The graph is last, so that it never refers to a subgraph that is not there yet.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &Graph)> {
        let subgraphs = self.subgraphs.iter().map(|(path, graph)| (path.as_path(), graph));
        subgraphs.chain([(self.destination.as_path(), &self.graph)])
    }

    /// Every file to write, with the graph last.
    fn contents(&self) -> impl Iterator<Item = (&Path, Cow<'_, [u8]>)> {
        let others = self.other_files.iter().map(|(path, bytes)| (path.as_path(), Cow::from(bytes)));
        others.chain(self.files().map(|(path, graph)| (path, graph.to_ron().into_bytes().into())))
    }

    /// The existing files that writing would replace. One beside the graph that is as it should be does not count.
    pub fn conflicts(&self) -> Vec<&Path> {
        let is_conflict = |(path, bytes): &(&Path, Cow<[u8]>)| {
            path.symlink_metadata().is_ok() && (*path == self.destination || !holds(path, bytes))
        };
        self.contents().filter(is_conflict).map(|(path, _)| path).collect()
    }

    /// Saves every file. Unless `overwrite` is set, a conflict is an error and nothing is written.
    pub fn write(&self, overwrite: bool) -> Result<(), Problem> {
        refuse_inputs(self.contents().map(|(path, _)| path), &self.inputs)?;
        let conflicts = self.conflicts();
        if !overwrite && !conflicts.is_empty() {
            let names: Vec<_> = conflicts.iter().map(|path| format!("`{}`", Location::new(path))).collect();
            let message = format!("importing would replace {}, so nothing was written", names.join(", "));
            return Err(Problem::error(message).with_help("choose another place, or add --force"));
        }
        // Only the file that the user named is written through a link.
        let destination = follow_links(&self.destination);
        let contents: Vec<_> = self.contents().collect();
        let place = |path| if path == self.destination { destination.as_path() } else { path };
        write_all(contents.iter().map(|(path, bytes)| (place(*path), &**bytes)))
    }

    /// The graph with its subgraphs, as it will be once it is written.
    pub fn project(&self) -> Project {
        let mut imports = Imports::default();
        for (path, graph) in &self.subgraphs {
            imports.replace(&Location::new(path), Arc::new(graph.clone()));
        }
        Project { graph: Arc::new(self.graph.clone()), file: Location::new(&self.destination), imports }
    }
}
