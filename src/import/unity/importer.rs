//! What one import keeps while it converts a graph and its subgraphs.

use super::assets::Assets;
use super::flatness::Dependence;
use super::names::unique;
use super::sampling::TextureReaders;
use crate::base::{Location, Name, OrderedMap, Problem, Texture};
use crate::document::Graph;
use crate::library::Type;
use crate::project::Imports;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// What a node needs to know of the subgraph that it uses.
#[derive(Default)]
pub struct Interface {
    /// Parameter names, by the GUID of the property and by the reference name of a keyword or dropdown.
    pub inputs: FxHashMap<String, Name>,
    /// The parameters that hold a texture parameter's tiling and offset.
    pub tilings: FxHashMap<Name, [Name; 2]>,
    pub dependence: Dependence,
    /// How its nodes read each texture parameter.
    pub textures: FxHashMap<Name, TextureReaders>,
    /// Output names and types by slot id.
    pub outputs: OrderedMap<i64, (Name, Type)>,
}

pub struct Subgraph {
    /// Its file name, beside the destination.
    pub op: Name,
    pub graph: Arc<Graph>,
    pub interface: Interface,
}

/// One import: the files found and converted so far.
pub struct Importer {
    pub assets: Assets,
    pub destination: PathBuf,
    /// File stems in lower case, since some file systems ignore it.
    taken: FxHashSet<String>,
    /// By GUID, and the textures that it is given with tiling.
    pub converted: FxHashMap<(String, Vec<String>), Result<Rc<Subgraph>, String>>,
    /// By GUID: the image, or why it cannot be used.
    pub images: FxHashMap<String, Result<Texture, String>>,
    /// The files being converted, outermost first.
    pub open: Vec<PathBuf>,
    pub subgraphs: Vec<(PathBuf, Graph)>,
    pub imports: Imports,
    /// A set, in order.
    pub warnings: OrderedMap<Problem, ()>,
}

impl Importer {
    pub fn new(file: &Path, destination: &Path) -> Importer {
        Importer {
            assets: Assets::around(file),
            taken: [Location::new(destination).stem().to_lowercase()].into_iter().collect(),
            destination: destination.to_owned(),
            converted: FxHashMap::default(),
            images: FxHashMap::default(),
            open: Vec::new(),
            subgraphs: Vec::new(),
            imports: Imports::default(),
            warnings: OrderedMap::default(),
        }
    }

    /// Gives a subgraph, converted from `source`, a file beside the destination.
    pub fn add_subgraph(&mut self, source: &Path, graph: Graph, interface: Interface) -> Subgraph {
        // A graph reads a backslash as a separator, and `builtin:` as no file at all.
        let mut stem = Location::new(source).stem().replace(['\\', ':'], "_");
        if !interface.tilings.is_empty() {
            stem.push_str(" tiled");
        }
        let stem = unique(&stem, |name| self.taken.contains(&name.to_lowercase()));
        self.taken.insert(stem.to_lowercase());
        let op = format!("{stem}.ron");
        let path = self.destination.with_file_name(&op);
        let shared = Arc::new(graph.clone());
        self.imports.replace(&Location::new(&path), shared.clone());
        self.subgraphs.push((path, graph));
        Subgraph { op: op.into(), graph: shared, interface }
    }
}
