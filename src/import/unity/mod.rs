//! Unity Shader Graph files.
//!
//! Inside a converted graph every value keeps Unity's conventions, so all its arithmetic means what it did. Values are
//! converted only where they enter or leave: Z is negated for handedness, and V is flipped for UV and screen origins.
//! `nodes.table` says what each node becomes.

mod assets;
mod builder;
mod convert;
mod evaluate;
mod file;
mod gradient;
mod matrix;
mod outputs;
mod place;
mod properties;
mod special;
mod table;

use super::Imported;
use crate::base::{Location, Name, OrderedMap, Problem, Problems, follow_links};
use crate::document::Graph;
use crate::library::Type;
use crate::project::{Imports, MAX_NESTING, Source};
use assets::Assets;
use properties::TextureReaders;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

/// The largest Unity file, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The most nodes in one Unity file.
pub const MAX_NODES: usize = 10_000;
/// The most properties, keywords and dropdowns in one Unity file.
pub const MAX_PROPERTIES: usize = 1_000;
/// The most subgraph files that one import converts.
pub const MAX_SUBGRAPHS: usize = 1_000;

/// Whether the name ends in `.shadergraph` or `.shadersubgraph`, in any letter case.
pub fn is_unity_file(path: &Path) -> bool {
    matches!(assets::extension(path).as_str(), "shadergraph" | "shadersubgraph")
}

/// Converts a graph or a subgraph that is to be saved as `destination`, with its own subgraphs beside it.
pub fn unity(file: &Path, destination: &Path) -> Result<Imported, Problem> {
    let absolute = |path: &Path| {
        let location = Location::new(path);
        let on_disk = location.path().map(Path::to_owned);
        on_disk.ok_or_else(|| Problem::error("importing needs a file on disk").in_file(&location))
    };
    let (file, destination) = (absolute(file)?, absolute(destination)?);
    let real_destination = follow_links(&destination);
    if is_unity_file(&real_destination) || assets::extension(&real_destination) == "meta" {
        let problem = Problem::error("importing never writes over Unity's files").with_help("name a `.ron` file");
        return Err(problem.in_file(&Location::new(destination)));
    }
    let mut importer = Importer {
        assets: Assets::around(&file),
        taken: [Location::new(&destination).stem().to_lowercase()].into_iter().collect(),
        destination: destination.clone(),
        converted: FxHashMap::default(),
        open: Vec::new(),
        subgraphs: Vec::new(),
        imports: Imports::default(),
        warnings: OrderedMap::default(),
    };
    let (graph, _) = importer.convert(&file)?;
    let warnings = Problems(importer.warnings.into_keys().collect());
    let inputs = importer.assets.used().chain([file]).map(Location::new).collect();
    Ok(Imported { graph, destination, subgraphs: importer.subgraphs, warnings, inputs })
}

/// What a node needs to know of the subgraph that it uses.
#[derive(Default)]
struct Interface {
    /// Parameter names, by the GUID of the property and by the reference name of a keyword or dropdown.
    inputs: FxHashMap<String, Name>,
    /// The entries of each dropdown.
    choices: FxHashMap<Name, Vec<String>>,
    /// How its nodes read each texture parameter.
    textures: FxHashMap<Name, TextureReaders>,
    /// Output names and types by slot id.
    outputs: OrderedMap<i64, (Name, Type)>,
}

struct Subgraph {
    /// Its file name, beside the destination.
    op: Name,
    graph: Arc<Graph>,
    interface: Interface,
}

/// One import: the files found and converted so far.
struct Importer {
    assets: Assets,
    destination: PathBuf,
    /// File stems in lower case, since some file systems ignore it.
    taken: FxHashSet<String>,
    /// By GUID.
    converted: FxHashMap<String, Result<Rc<Subgraph>, String>>,
    /// The files being converted, outermost first.
    open: Vec<PathBuf>,
    subgraphs: Vec<(PathBuf, Graph)>,
    imports: Imports,
    /// A set, in order.
    warnings: OrderedMap<Problem, ()>,
}

impl Importer {
    fn convert(&mut self, path: &Path) -> Result<(Graph, Interface), Problem> {
        let location = Location::new(path);
        let file = file::read(&location)?;
        self.open.push(path.to_owned());
        let converted = convert::convert(&file, &location, self);
        self.open.pop();
        let (mut graph, interface) = converted?;
        let source = Source { graph: &graph, file: &Location::new(&self.destination), imports: &self.imports };
        graph.layout = crate::edit::layout::remove_overlaps(source);
        Ok((graph, interface))
    }

    /// Converts a subgraph, once, or says why it cannot be.
    fn subgraph(&mut self, guid: &str) -> Result<Rc<Subgraph>, String> {
        if let Some(known) = self.converted.get(guid) {
            return known.clone();
        }
        let path = self.assets.find(guid).ok_or_else(|| format!("no subgraph in the project has the GUID {guid}"))?;
        if self.open.contains(&path) {
            return Err("the subgraph contains itself".into());
        } else if self.open.len() >= MAX_NESTING {
            return Err(format!("subgraphs can nest {MAX_NESTING} deep at most"));
        } else if self.converted.len() >= MAX_SUBGRAPHS {
            return Err(format!("one import can convert {MAX_SUBGRAPHS} subgraphs at most"));
        }
        let converted = self.convert(&path).map_err(|problem| problem.to_string()).map(|(graph, interface)| {
            // A graph reads a backslash as a separator, and `builtin:` as no file at all.
            let stem = Location::new(&path).stem().replace(['\\', ':'], "_");
            let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} {number}")));
            let op = names.find(|name| self.taken.insert(name.to_lowercase())).unwrap_or_default() + ".ron";
            let (path, shared) = (self.destination.with_file_name(&op), Arc::new(graph.clone()));
            self.imports.replace(&Location::new(&path), shared.clone());
            self.subgraphs.push((path, graph));
            Rc::new(Subgraph { op: op.into(), graph: shared, interface })
        });
        self.converted.insert(guid.into(), converted.clone());
        converted
    }
}
