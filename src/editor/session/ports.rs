//! How a graph or a scene follows a change to the ports of a graph that it uses.

use crate::base::discrete::find_choice;
use crate::base::{Location, Name, Value};
use crate::document::{Edit, Graph, Input, Inputs, Node, Rename, Wire};
use crate::edit::{self, Editing, Ids};
use crate::scene::{Material, Object, Scene};
use rustc_hash::FxHashMap;

/// The names by which others use a graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ports {
    params: Vec<Name>,
    outputs: Vec<Name>,
    presets: Vec<Name>,
}

impl Ports {
    pub fn of(graph: &Graph) -> Ports {
        let result = graph.nodes.iter().filter(|(_, node)| node.op == "result").min_by_key(|(id, _)| *id);
        let outputs = result.into_iter().flat_map(|(_, node)| node.inputs.iter().map(|(port, _)| port.clone()));
        Ports {
            params: graph.params.keys().cloned().collect(),
            outputs: outputs.collect(),
            presets: graph.presets.keys().cloned().collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct PortChange {
    pub before: Ports,
    pub after: Ports,
    pub renames: Vec<Rename>,
}

/// What becomes of a name that a user of the graph has written.
enum Outcome {
    Kept,
    Renamed(Name),
    Removed,
}

/// An input that was changed because a port went, to be put back if the port returns.
pub struct LostInput {
    node: Name,
    port: Name,
    index: usize,
    input: Input,
    is_portal: bool,
    /// What was left in its place.
    left: Option<Input>,
}

/// The same for one of an object's own values.
pub enum LostValue {
    Set { object: usize, param: Name, value: Value },
    Preset { object: usize, name: Name },
}

impl PortChange {
    pub fn reversed(&self) -> PortChange {
        let renames = self.renames.iter().rev().map(Rename::reversed).collect();
        PortChange { before: self.after.clone(), after: self.before.clone(), renames }
    }

    fn param(&self, written: &str) -> Outcome {
        let renames = self.renames.iter().filter_map(|rename| match rename {
            Rename::Param { from, to } => Some((from, to)),
            _ => None,
        });
        outcome(written, &self.before.params, &self.after.params, renames)
    }

    fn output(&self, written: &str) -> Outcome {
        let renames = self.renames.iter().filter_map(|rename| match rename {
            Rename::Output { from, to } => Some((from, to)),
            _ => None,
        });
        outcome(written, &self.before.outputs, &self.after.outputs, renames)
    }

    fn preset(&self, written: &str) -> Outcome {
        let renames = self.renames.iter().filter_map(|rename| match rename {
            Rename::Preset { from, to } => Some((from, to)),
            _ => None,
        });
        outcome(written, &self.before.presets, &self.after.presets, renames)
    }

    /// A value that a user of the graph gives a parameter, with a choice under its new name.
    fn value(&self, written: &str, value: &Value) -> Value {
        let Value::Choice(chosen) = value else { return value.clone() };
        let mut name = written;
        let mut chosen = chosen;
        for rename in &self.renames {
            match rename {
                Rename::Param { from, to } if from.eq_ignore_ascii_case(name) => name = to,
                Rename::Choice { param, from, to }
                    if param.eq_ignore_ascii_case(name)
                        && find_choice(chosen, std::slice::from_ref(from)).is_some() =>
                {
                    chosen = to
                }
                _ => {}
            }
        }
        Value::Choice(chosen.clone())
    }

    /// A wire that names no port is from the first output, which another may have displaced.
    fn wire(&self, wire: &Wire) -> Outcome {
        let Some(written) = wire.port.as_ref().or(self.before.outputs.first()) else { return Outcome::Kept };
        let name = match self.output(written) {
            Outcome::Kept if wire.port.is_some() => return Outcome::Kept,
            Outcome::Kept => written.clone(),
            Outcome::Renamed(name) => name,
            Outcome::Removed => return Outcome::Removed,
        };
        let is_still_first = wire.port.is_none() && self.after.outputs.first() == Some(&name);
        if is_still_first { Outcome::Kept } else { Outcome::Renamed(name) }
    }

    /// Edits a graph that has `used` as a node. It puts `lost` back, and gives what it has taken away.
    pub fn apply_to_graph(&self, editing: &mut Editing, used: &Location, lost: Vec<LostInput>) -> Vec<LostInput> {
        let uses = uses_of(editing.graph(), editing.file, used);
        let reads_use = |node: &Node| node.inputs.wires().any(|(_, wire)| uses.contains(&wire.node));
        let affected = editing.graph().nodes.iter().filter(|(id, node)| uses.contains(*id) || reads_use(node));
        let affected: Vec<_> = affected.map(|(id, node)| (id.clone(), node.clone())).collect();
        let mut taken = Vec::new();
        for (id, node) in affected {
            let mut inputs = Inputs::default();
            let mut lost_here = Vec::new();
            for (index, (written, input)) in node.inputs.iter().enumerate() {
                let port = match if uses.contains(&id) { self.param(written) } else { Outcome::Kept } {
                    Outcome::Kept => Some(written.clone()),
                    Outcome::Renamed(name) => Some(name),
                    Outcome::Removed => None,
                };
                let followed = match input {
                    Input::Wire(wire) if uses.contains(&wire.node) => match self.wire(wire) {
                        Outcome::Kept => Some(input.clone()),
                        Outcome::Renamed(name) => Some(Input::Wire(Wire { port: Some(name), ..wire.clone() })),
                        // An input that the user named stays, as it does when its wire is pulled out.
                        Outcome::Removed => editing.is_named_input(&id, written).then_some(Value::Float(0.0).into()),
                    },
                    Input::Value(value) if uses.contains(&id) => Some(self.value(written, value).into()),
                    _ => Some(input.clone()),
                };
                let kept = port.zip(followed);
                if kept.as_ref().is_none_or(|(_, left)| std::mem::discriminant(left) != std::mem::discriminant(input)) {
                    let left = kept.as_ref().map(|(_, left)| left.clone());
                    lost_here.push(LostInput {
                        node: id.clone(),
                        port: written.clone(),
                        index,
                        input: input.clone(),
                        is_portal: node.inputs.is_portal(written),
                        left,
                    });
                }
                if let Some((port, input)) = kept.filter(|(port, _)| port == written || node.inputs.get(port).is_none())
                {
                    inputs.set(&port, input);
                    inputs.set_portal(&port, node.inputs.is_portal(written));
                }
            }
            let followed = |(output, portal): (&Name, &Name)| match self.output(output) {
                Outcome::Renamed(name) if uses.contains(&id) => (name, portal.clone()),
                _ => (output.clone(), portal.clone()),
            };
            let portals = node.portals.iter().map(followed).collect();
            editing.document.apply(Edit::Node(id, Some(Node { inputs, portals, ..node })));
            taken.extend(lost_here);
        }
        for lost in lost {
            restore(editing, lost);
        }
        taken
    }

    /// Edits the own values and presets of the objects whose material `is_use`. A name that one of `others` has too
    /// stays where the material is [`Material::This`]: those are the other graphs that are shown in the scene.
    pub fn apply_to_scene(
        &self,
        scene: &mut Scene,
        is_use: impl Fn(&Material) -> bool,
        others: &[&Graph],
        lost: Vec<LostValue>,
    ) -> Vec<LostValue> {
        let mut taken = Vec::new();
        let has_names = |object: &Object| !object.set.is_empty() || object.preset.is_some();
        let objects = scene.objects.iter_mut().enumerate();
        for (index, object) in objects.filter(|(_, object)| has_names(object) && object.materials().any(&is_use)) {
            let others = if object.materials().any(|material| *material == Material::This) { others } else { &[] };
            if let Some(name) = object.preset.clone()
                && !others.iter().any(|graph| graph.presets.contains_key(&name))
            {
                match self.preset(&name) {
                    Outcome::Kept => {}
                    Outcome::Renamed(name) => object.preset = Some(name),
                    Outcome::Removed => {
                        object.preset = None;
                        taken.push(LostValue::Preset { object: index, name });
                    }
                }
            }
            for (param, value) in std::mem::take(&mut object.set) {
                let value = self.value(&param, &value);
                let outcome = if self.before.params.contains(&param) { self.param(&param) } else { Outcome::Kept };
                if matches!(outcome, Outcome::Kept) || others.iter().any(|graph| graph.params.contains_key(&param)) {
                    object.set.entry(param.clone()).or_insert(value.clone());
                }
                match outcome {
                    Outcome::Kept => {}
                    Outcome::Renamed(name) => _ = object.set.insert(name, value),
                    Outcome::Removed => taken.push(LostValue::Set { object: index, param, value }),
                }
            }
        }
        for lost in lost {
            let (LostValue::Set { object, .. } | LostValue::Preset { object, .. }) = lost;
            let Some(object) = scene.objects.get_mut(object).filter(|object| object.materials().any(&is_use)) else {
                continue;
            };
            match lost {
                LostValue::Set { param, value, .. } => _ = object.set.entry(param).or_insert(value),
                LostValue::Preset { name, .. } => _ = object.preset.get_or_insert(name),
            }
        }
        taken
    }
}

/// A name that was wrong already is kept, so that the error stays for the user to mend.
fn outcome<'a>(
    written: &str,
    before: &'a [Name],
    after: &[Name],
    renames: impl Iterator<Item = (&'a Name, &'a Name)>,
) -> Outcome {
    // As the compiler does, it forgives letter case only where no name is spelt exactly so.
    let exact = before.iter().find(|name| *name == written);
    let Some(old) = exact.or_else(|| before.iter().find(|name| name.eq_ignore_ascii_case(written))) else {
        return Outcome::Kept;
    };
    let new = renames.fold(old, |name, (from, to)| if name == from { to } else { name });
    match after.contains(new) {
        true if new == old => Outcome::Kept,
        true => Outcome::Renamed(new.clone()),
        false => Outcome::Removed,
    }
}

/// Does nothing if the user has given the input something else since, or what it read is gone.
fn restore(editing: &mut Editing, lost: LostInput) {
    let graph = editing.graph();
    let Some(node) = graph.nodes.get(&lost.node).filter(|node| node.inputs.get(&lost.port) == lost.left.as_ref())
    else {
        return;
    };
    let is_possible = match &lost.input {
        Input::Wire(wire) => {
            graph.nodes.contains_key(&wire.node) && !edit::upstream(graph, [wire.node.clone()]).contains(&lost.node)
        }
        Input::Param(name) => graph.params.contains_key(name),
        Input::Value(_) => true,
    };
    if is_possible {
        let mut inputs: Vec<_> = node.inputs.iter().filter(|(port, _)| *port != lost.port).cloned().collect();
        inputs.insert(lost.index.min(inputs.len()), (lost.port.clone(), lost.input));
        let mut inputs: Inputs = inputs.into_iter().collect();
        for (port, _) in node.inputs.wires() {
            inputs.set_portal(port, node.inputs.is_portal(port));
        }
        inputs.set_portal(&lost.port, lost.is_portal);
        let node = Node { inputs, ..node.clone() };
        editing.document.apply(Edit::Node(lost.node, Some(node)));
    }
}

/// The nodes of the graph at `file` that stand for the graph `used`.
pub fn uses_of(graph: &Graph, file: &Location, used: &Location) -> Ids {
    let library_op = if let Location::Builtin(name) = used { name.strip_prefix("nodes/") } else { None };
    // Following a path asks the disk, so each is followed once.
    let mut known: FxHashMap<&str, bool> = FxHashMap::default();
    let uses = graph.nodes.iter().filter(|(_, node)| match node.subgraph() {
        Some(written) => *known.entry(written).or_insert_with(|| file.join(written) == *used),
        None => library_op == Some(&node.op),
    });
    uses.map(|(id, _)| id.clone()).collect()
}
