//! What the edits work on.

use crate::base::{Location, Name};
use crate::document::{Document, Graph};
use crate::project::{Imports, Source};
use rustc_hash::FxHashSet;

/// Node ids.
pub type Ids = FxHashSet<Name>;

/// A document in its place, for the edits that need to know a node's ports.
pub struct Editing<'a> {
    pub document: &'a mut Document,
    pub file: &'a Location,
    pub imports: &'a mut Imports,
}

impl Editing<'_> {
    pub fn graph(&self) -> &Graph {
        self.document.graph()
    }

    pub fn source(&self) -> Source<'_> {
        Source { graph: self.document.graph(), file: self.file, imports: self.imports }
    }
}
