//! One open graph: its document, its canvas, and what it compiles to.

use super::canvas::Canvas;
use super::export::ExportPlan;
use crate::base::{Kind, Location, Problem};
use crate::compile::{self, Program};
use crate::document::{Document, Graph};
use crate::project::{Imports, Source};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(pub(super) u64);

/// Stands for a file's text, to tell whether another program has changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub fn of(text: &str) -> Fingerprint {
        Fingerprint(rustc_hash::FxBuildHasher.hash_one(text))
    }

    /// `None` if the file cannot be read.
    pub fn on_disk(file: &Location, kind: Kind) -> Option<Fingerprint> {
        file.read_text(kind).ok().map(|text| Fingerprint::of(&text))
    }
}

impl std::fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A graph on its way into the editor.
pub struct Opened {
    pub graph: Graph,
    pub file: Location,
    /// `None` for a graph that has never had a file.
    pub fingerprint: Option<Fingerprint>,
}

impl Opened {
    pub fn read(file: &Location) -> Result<Opened, Problem> {
        let text = file.read_text(Kind::Graph)?;
        Ok(Opened {
            graph: Graph::from_ron(&text, file)?,
            file: file.clone(),
            fingerprint: Some(Fingerprint::of(&text)),
        })
    }
}

pub struct Sheet {
    pub id: SheetId,
    /// Where the graph lives, or would if it were saved. Its paths are relative to this.
    pub file: Location,
    pub document: Document,
    pub canvas: Canvas,
    /// The file's text when it was last read or written; `None` until the graph has a file.
    pub(super) fingerprint: Option<Fingerprint>,
    /// The graph that this one was entered from.
    pub(super) parent: Option<SheetId>,
    /// The last export, to be repeated.
    pub(super) export: Option<ExportPlan>,
    /// The graph as of its last change that matters to a shader, to share with the renderer and other graphs.
    pub(super) snapshot: Arc<Graph>,
    pub(super) snapshot_revision: Option<u64>,
    pub(super) compiled: Option<Compiled>,
}

pub(super) struct Compiled {
    pub program: Arc<Program>,
    /// The subgraphs and WGSL files in use.
    pub uses: Vec<Location>,
    pub generation: u64,
}

impl Sheet {
    pub(super) fn new(id: SheetId, Opened { graph, file, fingerprint }: Opened) -> Sheet {
        let (canvas, parent, export, snapshot, snapshot_revision, compiled) = Default::default();
        let document = Document::new(graph);
        Sheet { id, file, document, canvas, fingerprint, parent, export, snapshot, snapshot_revision, compiled }
    }

    pub fn graph(&self) -> &Graph {
        self.document.graph()
    }

    pub fn has_file(&self) -> bool {
        self.fingerprint.is_some()
    }

    /// What tabs, the title and questions call it.
    pub fn name(&self) -> String {
        match self.file.path().and_then(|path| path.file_name()).filter(|_| self.has_file()) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => self.file.stem().into_owned(),
        }
    }

    /// Whether another program has written the file since it was last read or written here.
    pub(super) fn changed_on_disk(&self) -> bool {
        let exists = self.file.path().is_some_and(|path| path.exists());
        self.has_file() && exists && Fingerprint::on_disk(&self.file, Kind::Graph) != self.fingerprint
    }

    /// Compiles unless that has been done in this generation of the workspace.
    pub(super) fn compile(&mut self, imports: &mut Imports, generation: u64) -> &Compiled {
        self.compiled.take_if(|compiled| compiled.generation != generation);
        self.compiled.get_or_insert_with(|| {
            let graph = self.document.graph();
            let uses = imports.load_for(graph, &self.file);
            let source = Source { graph, file: &self.file, imports };
            Compiled { program: Arc::new(compile::compile(source, &compile::Options::default())), uses, generation }
        })
    }
}
