//! What the renderer is given to draw, so that it can also read the wires of the graph on the canvas.
//!
//! The renderer reads wires of its own graph only. Inside a subgraph, each wanted wire is therefore led out through
//! copies of the subgraphs as a further output, and so shows the value that it has where the subgraph is used.

use super::sheet::Sheet;
use super::stage::Stage;
use super::undo::is_use_of;
use super::workspace::Workspace;
use crate::base::{Location, Name};
use crate::document::{Graph, Input, Node, Wire};
use crate::project::Project;
use crate::scene::{Material, Scene};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Subject {
    pub project: Project,
    /// The graph that the scene calls `This`, if another of the scene's graphs is being shown in its place.
    displaced: Option<Location>,
    pub wires: WireMap,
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

impl Subject {
    /// `wanted` are wires of the active graph. Its trial, if it has one, stands in for it.
    pub fn of(workspace: &mut Workspace, stage: &Stage, wanted: &[Wire]) -> Option<Subject> {
        let root = workspace.root()?.id;
        let mut imports = workspace.project(root)?.imports;
        let trail = workspace.trail();
        let active = trail.last()?;
        let graph = active.canvas.pending_graph().unwrap_or(&active.snapshot).clone();
        imports.load_for(&graph, &active.file);
        imports.replace(&trail[0].file, trail[0].snapshot.clone());
        imports.replace(&active.file, graph.clone());

        let mut project = Project { graph, file: active.file.clone(), imports };
        let mut wires = WireMap::Same;
        for pair in trail.windows(2).rev() {
            let [user, used] = pair else { continue };
            let Some(instance) = instance(user, used) else { break };
            let inner = wanted.iter().filter_map(|wire| Some((wire, wires.outer(wire)?)));
            wires = WireMap::Through(lead_out(&mut project, user, instance, inner));
        }
        if project.file == trail[0].file {
            return Some(Subject { project, displaced: None, wires });
        }
        let wears =
            |material: &Material| matches!(material, Material::Graph(path) if stage.file.join(path) == project.file);
        if stage.scene().objects.iter().map(|object| &object.material).chain(&stage.scene().post).any(wears) {
            return Some(Subject { project, displaced: Some(trail[0].file.clone()), wires });
        }
        // The active graph is no longer part of the picture.
        let project = Project { graph: trail[0].snapshot.clone(), file: trail[0].file.clone(), ..project };
        Some(Subject { project, displaced: None, wires: WireMap::Through(FxHashMap::default()) })
    }

    /// The scene, with everything wearing what it would if the outermost graph were being shown.
    pub fn scene(&self, stage: &Stage) -> Arc<Scene> {
        let Some(displaced) = &self.displaced else { return stage.scene().clone() };
        let mut scene = Scene::clone(stage.scene());
        let materials = scene.objects.iter_mut().map(|object| &mut object.material).chain(&mut scene.post);
        for material in materials.filter(|material| **material == Material::This) {
            *material = Material::Graph(stage.file.refer_to(displaced));
        }
        Arc::new(scene)
    }

    pub fn displaced(&self) -> Option<&Location> {
        self.displaced.as_ref()
    }
}

/// The node that was entered: of those that stand for `used`, the selected one.
fn instance<'a>(user: &'a Sheet, used: &Sheet) -> Option<&'a Name> {
    let uses = user.snapshot.nodes.iter().filter(|(_, node)| is_use_of(node, &user.file, &used.file));
    uses.map(|(id, _)| id).min_by_key(|id| !user.canvas.selection().contains(*id))
}

/// Turns the project of a subgraph into that of its user, and gives the wire that each of `wires` has become.
fn lead_out<'a>(
    project: &mut Project,
    user: &Sheet,
    instance: &Name,
    wires: impl Iterator<Item = (&'a Wire, Wire)>,
) -> FxHashMap<Wire, Wire> {
    let mut used = Graph::clone(&project.graph);
    let result = used.nodes.iter().filter(|(_, node)| node.op == "result").map(|(id, _)| id).min().cloned();
    let result = result.unwrap_or_else(|| used.fresh_id("result"));
    let result = used.nodes.entry(result).or_insert_with(|| Node::new("result"));
    let outer = wires.map(|(wanted, inner)| {
        let port = Name::from(format!("wire {wanted}"));
        result.inputs.set(&port, Input::Wire(inner));
        (wanted.clone(), Wire { node: instance.clone(), port: Some(port) })
    });
    let outer = outer.collect();

    // Beside the original, so that its paths lead where they did.
    let copy = match &project.file {
        Location::Builtin(name) => Location::Builtin(format!("{name}.shown")),
        Location::File(path) => Location::new(path.real().with_added_extension("shown.ron")),
    };
    project.imports.replace(&copy, Arc::new(used));
    let mut graph = Graph::clone(&user.snapshot);
    graph.nodes[instance].op = user.file.refer_to(&copy).into();
    (project.graph, project.file) = (Arc::new(graph), user.file.clone());
    outer
}
