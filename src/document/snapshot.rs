//! A graph as it was at one revision, for other threads.

use super::change::Edit;
use super::graph::Graph;
use std::sync::{Arc, OnceLock};

/// An earlier copy of the graph and the edits since. Taking one costs as much as those edits; the graph itself is
/// copied by whichever thread first asks for it.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    revision: u64,
    base: Arc<Graph>,
    edits: Vec<Edit>,
    graph: OnceLock<Arc<Graph>>,
}

impl Snapshot {
    pub(super) fn new(revision: u64, base: Arc<Graph>, edits: Vec<Edit>) -> Snapshot {
        let graph = if edits.is_empty() { OnceLock::from(base.clone()) } else { OnceLock::new() };
        Snapshot(Arc::new(Contents { revision, base, edits, graph }))
    }

    pub fn revision(&self) -> u64 {
        self.0.revision
    }

    pub fn graph(&self) -> &Arc<Graph> {
        self.0.graph.get_or_init(|| {
            let mut graph = Graph::clone(&self.0.base);
            for edit in &self.0.edits {
                edit.clone().exchange(&mut graph);
            }
            Arc::new(graph)
        })
    }

    /// The graph, if some thread has already asked for it.
    pub(super) fn copied_graph(&self) -> Option<&Arc<Graph>> {
        self.0.graph.get()
    }
}
