//! Finds a graph's Raymarch and Lit Volume nodes, in subgraphs too, and computes other things from their inputs.

use super::stage::{Sheet, Stage, Subject, add, as_plain_surface, expression, feed};
use crate::base::{Location, Name, Problem, Problems};
use crate::document::{Graph, Input, Node, Wire, display_name};
use crate::edit::{is_sink, upstream};
use crate::project::{MAX_NESTING, Project};
use crate::render::Gpu;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The output that each subgraph on the way to a march gains.
const BAKED_PORT: &str = "value_for_baking";

pub struct March {
    /// A node of the graph, and then one in each subgraph on the way, with that subgraph's file. The march is last.
    path: Vec<(Location, Name)>,
    pub node: Node,
}

impl March {
    /// Those in or under the node `only`, or else those that reach the output. One subgraph's are listed once.
    pub fn all(project: &Project, only: Option<&Name>) -> Vec<March> {
        let mut found = Vec::new();
        visit(project, (&project.graph, &project.file), only, &[], &mut FxHashSet::default(), &mut found);
        found
    }

    /// Such as `sky > clouds`.
    pub fn name(&self) -> String {
        self.path.iter().map(|(_, id)| display_name(id)).collect::<Vec<_>>().join(" > ")
    }

    pub fn is_lit(&self) -> bool {
        self.node.op == "lit_volume"
    }

    /// A new node that takes the same inputs at these ports.
    pub fn copy(&self, op: &str, ports: &[&str]) -> Node {
        let given = ports.iter().filter_map(|port| Some((*port, self.node.inputs.get(port)?.clone())));
        given.fold(Node::new(op), |node, (port, input)| node.with(port, input))
    }

    /// Lets `build` add nodes beside the march. Gives the graph with those, and a wire that carries what `build` gave.
    pub fn extended(&self, project: &Project, build: impl FnOnce(&mut Graph) -> Node) -> (Project, Wire) {
        let mut project = as_plain_surface(project);
        let mut build = Some(build);
        let mut source_in = |graph: &mut Graph, id: &Name| match build.take() {
            Some(build) => {
                let node = build(graph);
                add(graph, node)
            }
            None => Wire { node: id.clone(), port: Some(BAKED_PORT.into()) },
        };
        for (file, id) in self.path[1..].iter().rev() {
            let mut graph = Graph::clone(&project.imports.subgraph(file).expect("the march is in it").graph);
            let source = Input::Wire(source_in(&mut graph, id));
            for result in graph.nodes.values_mut().filter(|node| node.op == "result") {
                result.inputs.set(BAKED_PORT, source.clone());
            }
            project.imports.replace(file, Arc::new(graph));
        }
        let wire = source_in(Arc::make_mut(&mut project.graph), &self.path[0].1);
        (project, wire)
    }

    /// The box that it marches through, in world space.
    pub fn bounds(&self, gpu: &Gpu, subject: &Subject, time: f32) -> Result<[Vec3; 2], Problems> {
        let shown = self.extended(&subject.project, |graph| {
            let mut either = expression("select(box_min, box_max, pixel.x > 0.5)");
            for (port, unwired) in [("box_min", "min"), ("box_max", "max")] {
                let given = self.node.inputs.get(port).cloned();
                let corner = given.unwrap_or_else(|| feed(graph, Node::new("object_bounds"), unwired));
                either = either.with(port, feed(graph, Node::new("vec3").with("value", corner), ""));
            }
            either.with("pixel", feed(graph, Node::new("screen_uv"), ""))
        });
        let sheet = Sheet { centre: Vec3::ZERO, size: Vec2::new(2.0, 1.0) };
        let corners = Stage::new(gpu, subject, shown, sheet, Vec::new())?.draw([2, 1], 0.0, time)?;
        let [a, b] = [0, 1].map(|x| Vec3::from_slice(&corners[(x, 0)].0));
        if !(a - b).is_finite() || (a - b).abs().min_element() <= 0.0 {
            let (file, id) = self.path.last().expect("the march is on its path");
            let problem = Problem::error(format!("the box from {a} to {b} holds nothing to bake"));
            return Err(problem.in_file(file).at(["nodes", id]).into());
        }
        Ok([a.min(b), a.max(b)])
    }
}

fn visit(
    project: &Project,
    (graph, file): (&Graph, &Location),
    only: Option<&Name>,
    path: &[(Location, Name)],
    visited: &mut FxHashSet<Location>,
    found: &mut Vec<March>,
) {
    if path.len() > MAX_NESTING || !visited.insert(file.clone()) {
        return;
    }
    let sinks = graph.nodes.iter().filter(|(_, node)| is_sink(node)).map(|(id, _)| id.clone());
    let used = upstream(graph, sinks);
    let is_wanted = |id: &Name| only.map_or_else(|| used.contains(id), |only| only == id);
    for (id, node) in graph.nodes.iter().filter(|(id, node)| is_wanted(id) && !node.muted) {
        let path = || [path, &[(file.clone(), id.clone())]].concat();
        if matches!(node.op.as_str(), "raymarch" | "lit_volume") {
            found.push(March { path: path(), node: node.clone() });
        } else if let Some(inner) = node.subgraph().map(|written| project.imports.locate(file, written))
            && let Ok(subgraph) = project.imports.subgraph(&inner)
        {
            visit(project, (&subgraph.graph, &inner), None, &path(), visited, found);
        }
    }
}
