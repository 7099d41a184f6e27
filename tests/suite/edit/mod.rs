//! Edits to graphs, the clipboard and automatic layout.

mod actions;
mod choices;
mod layout;
mod meaning;
mod merge;
mod portals;
mod random;

use fogwire::base::Location;
use fogwire::compile::{Options, compile};
use fogwire::document::{Document, Graph, Input};
use fogwire::edit::{Editing, Ids};
use fogwire::project::Imports;

/// A document and what it needs around it.
struct Desk {
    document: Document,
    file: Location,
    imports: Imports,
}

impl Desk {
    fn new(graph: Graph, file: Location) -> Desk {
        let mut imports = Imports::default();
        imports.load_for(&graph, &file);
        Desk { document: Document::new(graph), file, imports }
    }

    /// From the fields of a graph file after its version.
    fn at(file: impl AsRef<std::path::Path>, fields: &str) -> Desk {
        let file = Location::new(file);
        Desk::new(Graph::from_ron(&format!("(version: 1, {fields})"), &file).unwrap(), file)
    }

    fn with(fields: &str) -> Desk {
        Desk::at("graph.ron", fields)
    }

    fn edit(&mut self) -> Editing<'_> {
        Editing { document: &mut self.document, file: &self.file, imports: &mut self.imports }
    }

    fn graph(&self) -> &Graph {
        self.document.graph()
    }

    fn input(&self, id: &str, port: &str) -> Option<Input> {
        self.graph().nodes[id].inputs.get(port).cloned()
    }

    #[track_caller]
    fn assert_compiles(&mut self) {
        let problems = compile(self.edit().source(), &Options::default()).problems;
        assert!(!problems.has_errors(), "{problems}");
    }
}

fn ids(names: &[&str]) -> Ids {
    names.iter().map(|&name| name.into()).collect()
}
