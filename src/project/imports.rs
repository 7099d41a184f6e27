//! Loads, once each, the subgraphs and WGSL files that graphs use as nodes.

use crate::base::{Location, Name, Problem, Stamp};
use crate::document::Graph;
use crate::library::{Library, NodeFile, Signature};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::Arc;

/// How deep subgraphs may nest.
pub const MAX_NESTING: usize = 32;

#[derive(Clone, Debug)]
pub struct Subgraph {
    pub graph: Arc<Graph>,
    pub signature: Arc<Signature>,
}

/// A cache by location, failures included. Cloning it copies no graph.
#[derive(Clone, Debug, Default)]
pub struct Imports {
    graphs: FxHashMap<Location, Result<Subgraph, Problem>>,
    node_files: FxHashMap<Location, Result<Arc<NodeFile>, Problem>>,
    /// Of each file that was read from disk, from just before that.
    stamps: FxHashMap<Location, Stamp>,
    /// Where the paths that each graph writes lead. Asking the file system for every node would be slow.
    locations: FxHashMap<Location, FxHashMap<Name, Location>>,
}

impl Imports {
    /// Loads whatever `graph` uses, directly or not, that is not loaded yet. Gives every file that it uses as a node.
    pub fn load_for(&mut self, graph: &Graph, file: &Location) -> Vec<Location> {
        let mut used = Vec::new();
        let mut queue = VecDeque::new();
        let mut seen = FxHashSet::default();
        let mut visit = |imports: &mut Imports, graph: &Graph, file: &Location, depth, queue: &mut VecDeque<_>| {
            let mut ops = FxHashSet::default();
            for node in graph.nodes.values() {
                let (subgraph, custom) = (node.subgraph(), node.custom());
                let Some(written) = subgraph.or(custom.map(|custom| custom.0)) else { continue };
                if !ops.insert(written) {
                    continue;
                }
                let known = imports.locations.entry(file.clone()).or_default();
                let location = known.entry(written.into()).or_insert_with(|| file.join(written)).clone();
                if !seen.insert(location.clone()) {
                    continue;
                }
                if subgraph.is_none() {
                    imports.load_node_file(&location).ok();
                } else if let Ok(loaded) = imports.load_subgraph(&location) {
                    queue.push_back((loaded.graph.clone(), location.clone(), depth + 1));
                }
                used.push(location);
            }
        };
        visit(self, graph, file, 0, &mut queue);
        while let Some((graph, file, depth)) = queue.pop_front() {
            if depth <= MAX_NESTING {
                visit(self, &graph, &file, depth, &mut queue);
            }
        }
        used
    }

    pub fn load_subgraph(&mut self, file: &Location) -> Result<&Subgraph, &Problem> {
        let load = || {
            self.stamps.insert(file.clone(), Stamp::of(file));
            Graph::load(file).map(|graph| subgraph(Arc::new(graph), file))
        };
        self.graphs.entry(file.clone()).or_insert_with(load).as_ref()
    }

    pub fn load_node_file(&mut self, file: &Location) -> Result<&Arc<NodeFile>, &Problem> {
        let load = || {
            self.stamps.insert(file.clone(), Stamp::of(file));
            NodeFile::load(file).map(Arc::new)
        };
        self.node_files.entry(file.clone()).or_insert_with(load).as_ref()
    }

    /// [`Location::join`] for the path of a subgraph or a node file, as it led when it was loaded.
    pub fn locate(&self, file: &Location, written: &str) -> Location {
        let known = self.locations.get(file).and_then(|known| known.get(written));
        known.cloned().unwrap_or_else(|| file.join(written))
    }

    /// Uses `graph` in place of the file's contents, so that unsaved edits show in the graphs that use it.
    pub fn replace(&mut self, file: &Location, graph: Arc<Graph>) {
        if !self
            .graphs
            .get(file)
            .is_some_and(|known| known.as_ref().is_ok_and(|known| Arc::ptr_eq(&known.graph, &graph)))
        {
            self.graphs.insert(file.clone(), Ok(subgraph(graph, file)));
            self.stamps.remove(file);
        }
    }

    /// Takes over all that `other` has loaded or replaced.
    pub fn extend(&mut self, other: &Imports) {
        self.graphs.extend(other.graphs.clone());
        self.node_files.extend(other.node_files.clone());
        self.stamps.extend(other.stamps.clone());
        self.locations.extend(other.locations.clone());
    }

    /// Takes over what only `other` has.
    pub fn add_missing(&mut self, other: &Imports) {
        let mut missing = other.clone();
        missing.retain(|file| !self.graphs.contains_key(file) && !self.node_files.contains_key(file));
        self.extend(&missing);
    }

    /// Drops a file that changed, so that the next [`Imports::load_for`] reads it again.
    pub fn forget(&mut self, file: &Location) {
        self.retain(|known| known != file);
        // The change may have been to a link on the way there.
        self.locations.clear();
    }

    pub fn retain(&mut self, keep: impl Fn(&Location) -> bool) {
        self.graphs.retain(|file, _| keep(file));
        self.node_files.retain(|file, _| keep(file));
        self.stamps.retain(|file, _| keep(file));
        self.locations.retain(|file, known| keep(file) && known.values().all(&keep));
    }

    /// The files that were read from disk, each as it was just before.
    pub fn stamps(&self) -> &FxHashMap<Location, Stamp> {
        &self.stamps
    }

    pub fn subgraph(&self, file: &Location) -> Result<&Subgraph, Problem> {
        found(self.graphs.get(file), file)
    }

    pub fn node_file(&self, file: &Location) -> Result<&Arc<NodeFile>, Problem> {
        found(self.node_files.get(file), file)
    }

    /// The graph of a subgraph or of a compound library node.
    pub fn graph(&self, file: &Location) -> Option<(&Location, &Arc<Graph>)> {
        let (file, loaded) = match Library::builtin().graph(file) {
            Some(found) => return Some(found),
            None => self.graphs.get_key_value(file)?,
        };
        Some((file, &loaded.as_ref().ok()?.graph))
    }
}

fn subgraph(graph: Arc<Graph>, file: &Location) -> Subgraph {
    Subgraph { signature: Arc::new(Signature::of_graph(&file.to_string(), &graph, file)), graph }
}

fn found<'a, T>(entry: Option<&'a Result<T, Problem>>, file: &Location) -> Result<&'a T, Problem> {
    let entry = entry.ok_or_else(|| Problem::error("the file has not been loaded").in_file(file))?;
    entry.as_ref().map_err(Problem::clone)
}
