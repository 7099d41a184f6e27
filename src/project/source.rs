//! A graph in its place, where each of its nodes can be looked up.

use super::Imports;
use super::switch::switch_signature;
use crate::base::{Location, Problem, closest};
use crate::document::{Graph, Node};
use crate::library::{Library, Port, Primitive, Signature, Type};
use std::sync::Arc;

/// A graph, where it lives, and what it uses. An unsaved graph has the place where it would be saved.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub graph: &'a Graph,
    pub file: &'a Location,
    pub imports: &'a Imports,
}

/// A graph with the subgraphs and node files that it uses.
#[derive(Clone, Debug)]
pub struct Project {
    #[doc(hidden)]
    pub graph: Arc<Graph>,
    /// Where the graph was read from. Its paths lead from there.
    pub file: Location,
    #[doc(hidden)]
    pub imports: Imports,
}

impl Project {
    /// Reads a graph, and the subgraphs and node files that it uses.
    pub fn load(file: &Location) -> Result<Project, Problem> {
        Ok(Project::new(Graph::load(file)?, file.clone()))
    }

    /// Loads what `graph` uses.
    #[doc(hidden)]
    pub fn new(graph: Graph, file: Location) -> Project {
        let mut imports = Imports::default();
        imports.load_for(&graph, &file);
        Project { graph: Arc::new(graph), file, imports }
    }

    /// Another graph, such as one of the same scene. The graphs that stand in for files here do so there too.
    pub(crate) fn sibling(&self, file: &Location) -> Result<Project, Problem> {
        let mut imports = self.imports.clone();
        let graph = imports.load_subgraph(file).map_err(Problem::clone)?.graph.clone();
        imports.load_for(&graph, file);
        Ok(Project { graph, file: file.clone(), imports })
    }

    #[doc(hidden)]
    pub fn source(&self) -> Source<'_> {
        Source { graph: &self.graph, file: &self.file, imports: &self.imports }
    }
}

impl Source<'_> {
    /// The node's ports, those that its user named included. The problem, if any, has no place yet.
    pub fn signature(&self, node: &Node) -> Result<Arc<Signature>, Problem> {
        match Library::builtin().signature(&node.op) {
            Some(signature) if signature.primitive().is_some() => Ok(self.with_own_ports(signature, node)),
            Some(signature) => Ok(signature.clone()),
            None => self.imported_signature(node),
        }
    }

    fn imported_signature(&self, node: &Node) -> Result<Arc<Signature>, Problem> {
        if let Some(written) = node.subgraph() {
            return Ok(self.imports.subgraph(&self.imports.locate(self.file, written))?.signature.clone());
        }
        if let Some((written, name)) = node.custom() {
            let signatures = &self.imports.node_file(&self.imports.locate(self.file, written))?.signatures;
            return signatures.get(name).cloned().ok_or_else(|| {
                Problem::error(format!("`{written}` has no function `node_{name}`"))
                    .suggest(closest(name, signatures.keys().map(|name| name.as_str())))
            });
        }
        let signatures = || Library::builtin().signatures();
        let by_alias =
            signatures().find(|known| known.aliases.iter().any(|alias| alias.eq_ignore_ascii_case(&node.op)));
        let meant = by_alias.map(|known| known.op.as_str());
        let meant = meant.or_else(|| closest(&node.op, signatures().map(|known| known.op.as_str())));
        Err(Problem::error(format!("unknown op `{}`", node.op)).suggest(meant))
    }

    fn with_own_ports(&self, signature: &Arc<Signature>, node: &Node) -> Arc<Signature> {
        let named_on = |node: &Node, fixed: &Signature| -> Vec<Port> {
            let names = node.inputs.iter().map(|(name, _)| name).filter(|name| fixed.input(name).is_none());
            names.map(|name| Port { unwired: None, ..Port::new(name, Type::Any) }).collect()
        };
        let own = match signature.primitive() {
            Some(Primitive::Switch) => return Arc::new(switch_signature(signature, self.graph, node)),
            Some(Primitive::RepeatEnd) => {
                let start =
                    node.zone_start().and_then(|id| self.graph.nodes.get(id)).filter(|start| start.op == "repeat");
                let fixed = Library::builtin().signature("repeat");
                start.zip(fixed).map(|(start, fixed)| named_on(start, fixed)).unwrap_or_default()
            }
            _ if signature.has_open_inputs() => named_on(node, signature),
            _ => Vec::new(),
        };
        if own.is_empty() {
            return signature.clone();
        }
        let mut signature = Signature::clone(signature);
        if matches!(signature.primitive(), Some(Primitive::Repeat | Primitive::RepeatEnd)) {
            signature.outputs.extend(own.iter().cloned());
        }
        signature.inputs.extend(own);
        let given: Vec<Port> = signature.stand_ins().map(|(_, name)| Port::new(name, Type::Any)).collect();
        if !given.is_empty() {
            signature.outputs = given;
        }
        Arc::new(signature)
    }
}
