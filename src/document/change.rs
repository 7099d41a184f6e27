//! The smallest changes to a graph, and which of them change only a value.

use super::file_order::FileOrder;
use super::graph::{Frame, Graph, Node, Param, Presets, Settings};
use super::input::Input;
use crate::base::comments::Comments;
use crate::base::{Name, OrderedMap, Value};
use std::mem::swap;

/// Replaces one part of a graph; `None` removes it. Every larger action is a series of these.
#[derive(Clone, Debug)]
pub enum Edit {
    Node(Name, Option<Node>),
    Position(Name, Option<[f32; 2]>),
    Frame(Name, Option<Frame>),
    Params(OrderedMap<Name, Param>),
    Presets(Presets),
    Settings(Settings),
    Comments(Comments),
    FileOrder(FileOrder),
}

/// The part of a graph that an [`Edit`] replaces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Node(Name),
    Position(Name),
    Frame(Name),
    Params,
    Presets,
    Settings,
    Comments,
    FileOrder,
}

/// Where a graph holds a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ValueKey {
    Input { node: Name, port: Name },
    Param(Name),
}

/// A new name for something that other graphs and scenes refer to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rename {
    Param {
        from: Name,
        to: Name,
    },
    Choice {
        param: Name,
        from: Name,
        to: Name,
    },
    Preset {
        from: Name,
        to: Name,
    },
    /// An input of the `result` node.
    Output {
        from: Name,
        to: Name,
    },
}

impl Rename {
    pub fn reversed(&self) -> Rename {
        match self.clone() {
            Rename::Param { from, to } => Rename::Param { from: to, to: from },
            Rename::Choice { param, from, to } => Rename::Choice { param, from: to, to: from },
            Rename::Preset { from, to } => Rename::Preset { from: to, to: from },
            Rename::Output { from, to } => Rename::Output { from: to, to: from },
        }
    }

    /// The one rename that does this one and then `next`, if `next` carries on from it.
    pub(super) fn then(&self, next: &Rename) -> Option<Rename> {
        match (self.clone(), next.clone()) {
            (Rename::Param { from, to: between }, Rename::Param { from: start, to }) if between == start => {
                Some(Rename::Param { from, to })
            }
            (Rename::Preset { from, to: between }, Rename::Preset { from: start, to }) if between == start => {
                Some(Rename::Preset { from, to })
            }
            (Rename::Output { from, to: between }, Rename::Output { from: start, to }) if between == start => {
                Some(Rename::Output { from, to })
            }
            _ => None,
        }
    }
}

impl Edit {
    /// Trades contents with the graph, which turns the edit into its own inverse.
    pub fn exchange(&mut self, graph: &mut Graph) {
        fn trade<V>(map: &mut OrderedMap<Name, V>, key: &Name, value: &mut Option<V>) {
            *value = match value.take() {
                Some(new) => map.insert(key.clone(), new),
                None => map.swap_remove(key),
            };
        }
        match self {
            Edit::Node(id, node) => trade(&mut graph.nodes, id, node),
            Edit::Position(id, position) => trade(&mut graph.layout, id, position),
            Edit::Frame(id, frame) => trade(&mut graph.frames, id, frame),
            Edit::Params(params) => swap(&mut graph.params, params),
            Edit::Presets(presets) => swap(&mut graph.presets, presets),
            Edit::Settings(settings) => swap(&mut graph.settings, settings),
            Edit::Comments(comments) => swap(&mut graph.comments, comments),
            Edit::FileOrder(order) => swap(&mut graph.file_order, order),
        }
    }

    pub(super) fn changes(&self, graph: &Graph) -> bool {
        match self {
            Edit::Node(id, node) => graph.nodes.get(id) != node.as_ref(),
            Edit::Position(id, position) => graph.layout.get(id) != position.as_ref(),
            Edit::Frame(id, frame) => graph.frames.get(id) != frame.as_ref(),
            Edit::Params(params) => graph.params.as_slice() != params.as_slice(),
            Edit::Presets(presets) => graph.presets.as_slice() != presets.as_slice(),
            Edit::Settings(settings) => graph.settings != *settings,
            Edit::Comments(comments) => graph.comments != *comments,
            Edit::FileOrder(order) => !graph.file_order.is_identical(order),
        }
    }

    pub(super) fn target(&self) -> Target {
        match self {
            Edit::Node(id, _) => Target::Node(id.clone()),
            Edit::Position(id, _) => Target::Position(id.clone()),
            Edit::Frame(id, _) => Target::Frame(id.clone()),
            Edit::Params(_) => Target::Params,
            Edit::Presets(_) => Target::Presets,
            Edit::Settings(_) => Target::Settings,
            Edit::Comments(_) => Target::Comments,
            Edit::FileOrder(_) => Target::FileOrder,
        }
    }

    /// The values that it would change in `graph`; `None` if it would change more of the shader than values.
    pub(super) fn value_changes(&self, graph: &Graph) -> Option<Vec<ValueChange>> {
        match self {
            Edit::Node(id, node) => match (graph.nodes.get(id), node) {
                (Some(old), Some(new)) => input_changes(id, old, new),
                (None, None) => Some(Vec::new()),
                _ => None,
            },
            Edit::Params(params) => param_changes(&graph.params, params),
            Edit::Presets(presets) => graph.has_presets_like(presets).then(Vec::new),
            Edit::Settings(settings) => (graph.settings == *settings).then(Vec::new),
            Edit::Position(..) | Edit::Frame(..) | Edit::Comments(_) | Edit::FileOrder(_) => Some(Vec::new()),
        }
    }
}

impl Target {
    /// The edit that makes this part of another graph what it is in `graph`.
    pub(super) fn copy_from(&self, graph: &Graph) -> Edit {
        match self {
            Target::Node(id) => Edit::Node(id.clone(), graph.nodes.get(id).cloned()),
            Target::Position(id) => Edit::Position(id.clone(), graph.layout.get(id).copied()),
            Target::Frame(id) => Edit::Frame(id.clone(), graph.frames.get(id).cloned()),
            Target::Params => Edit::Params(graph.params.clone()),
            Target::Presets => Edit::Presets(graph.presets.clone()),
            Target::Settings => Edit::Settings(graph.settings.clone()),
            Target::Comments => Edit::Comments(graph.comments.clone()),
            Target::FileOrder => Edit::FileOrder(graph.file_order.clone()),
        }
    }

    pub(super) fn affects_shader(&self) -> bool {
        matches!(self, Target::Node(_) | Target::Params | Target::Presets | Target::Settings)
    }
}

pub(super) struct ValueChange {
    pub key: ValueKey,
    pub value: Value,
    /// Whether the input was left out before, in which case only the node's signature knows its kind.
    pub replaces_default: bool,
}

fn input_changes(id: &Name, old: &Node, new: &Node) -> Option<Vec<ValueChange>> {
    let keeps_inputs = old.inputs.iter().all(|(port, _)| new.inputs.get(port).is_some());
    let keeps_order = old.inputs.len() < new.inputs.len()
        || old.inputs.iter().zip(new.inputs.iter()).all(|((old, _), (new, _))| old == new);
    if !keeps_inputs || !keeps_order || (&old.op, &old.text, old.muted) != (&new.op, &new.text, new.muted) {
        return None;
    }
    // The canvas reads wires again only when the structure changes.
    if old.portals != new.portals || !old.inputs.has_same_portals(&new.inputs) {
        return None;
    }
    let mut changes = Vec::new();
    for (port, input) in new.inputs.iter() {
        let before = old.inputs.get(port);
        if before == Some(input) {
            continue;
        }
        let Input::Value(value) = input else { return None };
        match before {
            Some(Input::Value(before)) if before.can_change_to(value) => {}
            None => {}
            Some(_) => return None,
        }
        let key = ValueKey::Input { node: id.clone(), port: port.clone() };
        changes.push(ValueChange { key, value: value.clone(), replaces_default: before.is_none() });
    }
    Some(changes)
}

fn param_changes(old: &OrderedMap<Name, Param>, new: &OrderedMap<Name, Param>) -> Option<Vec<ValueChange>> {
    if !old.keys().eq(new.keys()) {
        return None;
    }
    let mut changes = Vec::new();
    for ((name, new), old) in new.iter().zip(old.values()).filter(|((_, new), old)| new != old) {
        let keeps_kind = old.value.discrete() == new.value.discrete();
        let keeps_the_rest =
            *new == Param { value: new.value.clone(), animation: new.animation.clone(), ..old.clone() };
        let has_keys_to_check =
            old.animation != new.animation && [old, new].iter().any(|param| param.animation_problem().is_some());
        if !keeps_the_rest || !keeps_kind || has_keys_to_check || !old.value.can_change_to(&new.value) {
            return None;
        }
        changes.push(ValueChange {
            key: ValueKey::Param(name.clone()),
            value: new.value.clone(),
            replaces_default: false,
        });
    }
    Some(changes)
}
