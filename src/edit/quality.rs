//! What trades a volume's time against its error: the steps of its marches, and its resolution.

use super::graph::set_material;
use super::params::set_param;
use crate::base::{Name, Value};
use crate::document::{Document, Edit, Graph, Input, Material, Param, Resolution, ValueKey};
use crate::library::Body;
use crate::project::Source;

const STEPS: &str = "steps";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    /// Of the march that has the most. `None` if the graph has no march with a number of steps.
    pub steps: Option<u32>,
    pub resolution: Resolution,
}

/// Where a graph holds the steps of its marches, each with its value for when the graph gives none.
#[derive(Clone, Debug, Default)]
pub struct StepCounts(Vec<(ValueKey, Value)>);

impl StepCounts {
    /// A march is a subgraph with an input named `steps`. One that is wired has no count to change.
    pub fn of(source: Source) -> StepCounts {
        let mut counts: Vec<(ValueKey, Value)> = Vec::new();
        for (id, node) in source.graph.nodes.iter().filter(|(_, node)| !node.muted) {
            let Ok(signature) = source.signature(node) else { continue };
            let Some(port) = signature.input(STEPS).filter(|_| matches!(signature.body, Body::Subgraph(_))) else {
                continue;
            };
            let key = match node.inputs.get(STEPS) {
                Some(Input::Wire(_)) => continue,
                Some(Input::Param(name)) => ValueKey::Param(name.clone()),
                _ => ValueKey::Input { node: id.clone(), port: STEPS.into() },
            };
            if counts.iter().all(|(known, _)| *known != key) {
                counts.push((key, signature.inputs[port].default.clone()));
            }
        }
        StepCounts(counts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The parameters that hold some of them.
    pub fn params(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().filter_map(|(key, _)| if let ValueKey::Param(name) = key { Some(name) } else { None })
    }

    pub fn quality(&self, graph: &Graph) -> Quality {
        let steps = self.values(graph).filter_map(|(_, value)| value.as_number(&[])).reduce(f32::max);
        Quality { steps: steps.map(|steps| steps.max(1.0) as u32), resolution: graph.settings.material.resolution }
    }

    /// Several marches keep their proportions.
    pub fn set(&self, document: &mut Document, quality: Quality) {
        let graph = document.graph();
        let scale = quality.steps.zip(self.quality(graph).steps).map_or(1.0, |(new, old)| new as f32 / old as f32);
        let scaled = |(key, value): (&ValueKey, &Value)| {
            let steps = (value.as_number(&[])?.floor().max(1.0) * scale).round().max(1.0);
            Some((key.clone(), if value.is_discrete() { Value::Int(steps as i32) } else { Value::Float(steps) }))
        };
        for (key, value) in Vec::from_iter(self.values(graph).filter_map(scaled)) {
            match key {
                ValueKey::Param(name) => {
                    let param = Param { value, ..document.graph().params[&name].clone() };
                    set_param(document, &name, param);
                }
                ValueKey::Input { node: id, port } => {
                    let node = document.graph().nodes[&id].clone().with(&port, value);
                    document.apply(Edit::Node(id, Some(node)));
                }
            }
        }
        let material = Material { resolution: quality.resolution, ..document.graph().settings.material };
        set_material(document, material);
    }

    fn values<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = (&'a ValueKey, &'a Value)> {
        self.0.iter().filter_map(|(key, default)| {
            let value = match key {
                ValueKey::Param(name) => &graph.params.get(name)?.value,
                ValueKey::Input { node, port } => match graph.nodes.get(node)?.inputs.get(port) {
                    Some(Input::Value(value)) => value,
                    _ => default,
                },
            };
            Some((key, value))
        })
    }
}
