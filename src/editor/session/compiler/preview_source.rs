//! The graph that the viewport draws, made so that it can also show the wires of the graph on the canvas.
//!
//! The renderer reads wires of its own graph only. Inside a subgraph, each wanted wire is therefore led out through
//! copies of the subgraphs as a further output, and so shows the value that it has where the subgraph is used.

use crate::base::{Location, Name};
use crate::document::{Graph, Input, Node, Wire};
use crate::edit::Ids;
use crate::editor::session::ports::uses_of;
use crate::project::{Imports, Project};
use crate::scene::{Material, Scene};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A graph on the breadcrumb.
pub struct Level {
    pub graph: Arc<Graph>,
    pub file: Location,
    /// The nodes of the level before that were selected when this one was entered.
    pub entered_by: Ids,
}

pub struct PreviewSource {
    pub project: Project,
    pub wires: WireMap,
    /// The graph that the scene calls `This`, if another of the scene's graphs is being shown in its place.
    pub displaced: Option<Location>,
}

/// Between the wires on the canvas and those of the graph that is drawn.
pub enum WireMap {
    Same,
    Through(FxHashMap<Wire, Wire>),
}

impl WireMap {
    pub fn outer(&self, wire: &Wire) -> Option<Wire> {
        match self {
            WireMap::Same => Some(wire.clone()),
            WireMap::Through(outer) => outer.get(wire).cloned(),
        }
    }

    /// Restates results by the wires on the canvas that asked for them.
    pub fn inner<T, U>(
        &self,
        wanted: &[Wire],
        results: &FxHashMap<Wire, T>,
        convert: impl Fn(&T) -> U,
    ) -> FxHashMap<Wire, U> {
        wanted.iter().filter_map(|wire| Some((wire.clone(), convert(results.get(&self.outer(wire)?)?)))).collect()
    }
}

impl PreviewSource {
    /// `levels` are outermost first, and `wanted` are wires of the last.
    pub fn new(
        levels: &[Level],
        wanted: &[Wire],
        imports: Imports,
        scene: &Scene,
        scene_file: &Location,
    ) -> PreviewSource {
        let (root, active) = (&levels[0], &levels[levels.len() - 1]);
        let mut project = Project { graph: active.graph.clone(), file: active.file.clone(), imports };
        let mut wires = WireMap::Same;
        for [user, used] in levels.array_windows().rev() {
            // The node that was entered: of those that stand for the subgraph, a selected one.
            let uses = uses_of(&user.graph, &user.file, &used.file);
            let Some(instance) = uses.iter().min_by_key(|id| (!used.entered_by.contains(*id), *id)) else { break };
            let existing = wanted.iter().filter(|wire| active.graph.nodes.contains_key(&wire.node));
            let inner = existing.filter_map(|wire| Some((wire, wires.outer(wire)?)));
            wires = WireMap::Through(lead_out(&mut project, user, instance, inner));
        }
        if project.file == root.file {
            return PreviewSource { project, wires, displaced: None };
        }
        let is_shown =
            |material: &Material| matches!(material, Material::Graph(path) if scene_file.join(path) == project.file);
        if scene.materials().any(is_shown) {
            return PreviewSource { project, wires, displaced: Some(root.file.clone()) };
        }
        // The active graph is no longer part of the picture.
        let project = Project { graph: root.graph.clone(), file: root.file.clone(), ..project };
        PreviewSource { project, wires: WireMap::Through(FxHashMap::default()), displaced: None }
    }
}

/// The scene, with every object using the material that it would if `displaced` were being shown.
pub fn scene_as_shown(scene: &Arc<Scene>, file: &Location, displaced: Option<&Location>) -> Arc<Scene> {
    let Some(displaced) = displaced else { return scene.clone() };
    let written = file.refer_to(displaced);
    let mut scene = Scene::clone(scene);
    for material in scene.materials_mut().filter(|material| **material == Material::This) {
        *material = Material::Graph(written.clone());
    }
    Arc::new(scene)
}

/// Where the copy of a subgraph is taken to be: beside the original, so that its paths lead where they did.
pub fn copy_of(file: &Location) -> Location {
    match file {
        Location::Builtin(name) => Location::Builtin(format!("{name}.shown")),
        Location::File(path) => Location::new(path.real().with_added_extension("shown.ron")),
        Location::Embedded(_) => file.clone(),
    }
}

/// Turns the project of a subgraph into that of its user, and gives the wire that each of `wires` has become.
fn lead_out<'a>(
    project: &mut Project,
    user: &Level,
    instance: &Name,
    wires: impl Iterator<Item = (&'a Wire, Wire)>,
) -> FxHashMap<Wire, Wire> {
    let mut used = Graph::clone(&project.graph);
    let result = used.nodes.iter().filter(|(_, node)| node.op == "result").map(|(id, _)| id).min().cloned();
    let result = result.unwrap_or_else(|| used.fresh_id("result"));
    let result = used.nodes.entry(result).or_insert_with(|| Node::new("result"));
    let mut outer = FxHashMap::default();
    for (wanted, inner) in wires {
        let port = Name::from(format!("wire {wanted}"));
        result.inputs.set(&port, Input::Wire(inner));
        outer.insert(wanted.clone(), Wire { node: instance.clone(), port: Some(port) });
    }
    let copy = copy_of(&project.file);
    project.imports.replace(&copy, Arc::new(used));
    let mut graph = Graph::clone(&user.graph);
    graph.nodes[instance].op = user.file.refer_to(&copy).into();
    project.graph = Arc::new(graph);
    project.file = user.file.clone();
    outer
}
