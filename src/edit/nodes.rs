//! Adds, removes, renames and mutes nodes.

use super::editing::{Editing, Ids};
use super::graph::{rename_comments, update_node, write_input};
use super::query::{WiredInput, wires_out_of, wires_where, with_zone_partners};
use super::{arrange, frames, metrics};
use crate::base::{Name, Problem, Value};
use crate::document::{Document, Edit, Input, Node, Wire, display_name};
use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

/// The room between the two ends of a new repeat zone.
const ZONE_SPAN: f32 = 520.0;

impl Editing<'_> {
    /// Adds one node, ready for use, and gives its id. Either end of a loop comes with the other, which is second.
    pub fn add(&mut self, node: Node, position: Vec2) -> Vec<Name> {
        let one = || Value::Float(1.0);
        match node.op.as_str() {
            "repeat" | "repeat_end" => {
                let start = self.insert(Node::new("repeat").with("value", Value::Float(0.0)), position);
                let output = |port: &str| Input::Wire(Wire { node: start.clone(), port: Some(port.into()) });
                let end = Node::new("repeat_end").with("zone", output("zone")).with("value", output("value"));
                vec![start, self.insert(end, position + vec2(ZONE_SPAN, 0.0))]
            }
            "expression" if node.inputs.is_empty() && node.text.is_empty() => {
                vec![self.insert(Node { text: "a * b".into(), ..node }.with("a", one()).with("b", one()), position)]
            }
            "result" if node.inputs.is_empty() => vec![self.insert(node.with("value", Value::Float(0.0)), position)],
            _ => vec![self.insert(node, position)],
        }
    }

    fn insert(&mut self, node: Node, position: Vec2) -> Name {
        let id = self.graph().fresh_id(node.id_stem());
        let is_imported = node.subgraph().is_some() || node.custom().is_some();
        self.document.apply(Edit::Node(id.clone(), Some(node)));
        arrange::place(self.document, [(id.clone(), position)]);
        if is_imported {
            self.imports.load_for(self.document.graph(), self.file);
        }
        id
    }

    /// Removes nodes and their wires. One end of a loop takes the other with it.
    pub fn remove(&mut self, ids: &Ids) {
        let ids = with_zone_partners(self.graph(), ids);
        for reader in wires_out_of(self.graph(), &ids) {
            self.disconnect(&reader.node, &reader.port);
        }
        frames::leave_frames(self.document, &ids);
        for id in ids {
            self.document.apply(Edit::Node(id.clone(), None));
            self.document.apply(Edit::Position(id, None));
        }
    }

    /// Removes nodes, and wires what fed each of them to what it fed.
    pub fn dissolve(&mut self, ids: &Ids) {
        let ids = with_zone_partners(self.graph(), ids);
        let mut origins = FxHashMap::default();
        let has_portals = |id: &Name| {
            let inputs = &self.graph().nodes[id].inputs;
            inputs.wires().any(|(port, _)| inputs.is_portal(port))
        };
        let has_portals = ids.iter().any(has_portals);
        for reader in wires_out_of(self.graph(), &ids) {
            if let Some(origin) = self.origin(reader.wire.clone(), &ids, &mut origins)
                && self.fits(&origin, &reader.node, &reader.port).is_ok()
            {
                write_input(self.document, &reader.node, &reader.port, Input::Wire(origin.clone()));
                self.carry_portal_name(&reader, &origin);
                if has_portals {
                    self.inherit_portals(&reader.node, &ids);
                }
            }
        }
        self.remove(&ids);
    }

    /// Follows first wires upstream until one comes from outside `ids`.
    fn origin(&self, mut wire: Wire, ids: &Ids, known: &mut FxHashMap<Name, Option<Wire>>) -> Option<Wire> {
        let mut path = Vec::new();
        let origin = loop {
            if !ids.contains(&wire.node) {
                break Some(wire);
            }
            if let Some(origin) = known.get(&wire.node) {
                break origin.clone();
            }
            // Marked at once, so that a cycle ends the walk.
            known.insert(wire.node.clone(), None);
            path.push(wire.node.clone());
            let Some(node) = self.graph().nodes.get(&wire.node) else { break None };
            let signature = metrics::signature(self.source(), node);
            let wired = signature.inputs.iter().filter_map(|port| match node.inputs.get(&port.name) {
                Some(Input::Wire(wire)) => Some((port, wire)),
                _ => None,
            });
            match wired.min_by_key(|(port, _)| (!port.ty.is_number(), port.name != "x")) {
                Some((_, upstream)) => wire = upstream.clone(),
                None => break None,
            }
        };
        known.extend(path.into_iter().map(|id| (id, origin.clone())));
        origin
    }
}

pub fn set_muted(document: &mut Document, ids: &Ids, muted: bool) {
    for id in ids {
        update_node(document, id, |node| node.muted = muted);
    }
}

pub fn set_text(document: &mut Document, id: &str, text: &str) {
    update_node(document, id, |node| node.text = text.into());
}

/// Gives the node's new id, which has a hidden suffix if another node has that name. An empty name restores the op's.
pub fn rename_node(document: &mut Document, from: &str, name: &str) -> Result<Name, Problem> {
    let graph = document.graph();
    let name = name.trim();
    let node = graph.nodes.get(from).cloned().ok_or_else(|| Problem::error(format!("there is no node `{from}`")))?;
    if name.contains(['.', '~']) {
        return Err(Problem::error("a node's name cannot have `.` or `~` in it"));
    }
    // A broken wire must not find the node by its new name.
    let is_awaited = || !wires_where(graph, |_, wire| wire.node == name).is_empty();
    let to = match name {
        "" => graph.fresh_id(node.id_stem()),
        _ if name == display_name(from) => return Ok(from.into()),
        _ if graph.nodes.contains_key(name) || graph.frames.contains_key(name) || is_awaited() => graph.fresh_id(name),
        _ => name.into(),
    };
    let position = graph.layout.get(from).copied();
    let frames: Vec<_> = graph.frames.keys().cloned().collect();
    document.apply(Edit::Node(from.into(), None));
    document.apply(Edit::Position(from.into(), None));
    document.apply(Edit::Node(to.clone(), Some(node)));
    document.apply(Edit::Position(to.clone(), position));
    for WiredInput { node, port, wire } in wires_where(document.graph(), |_, wire| wire.node == from) {
        write_input(document, &node, &port, Input::Wire(Wire { node: to.clone(), ..wire }));
    }
    for id in frames {
        frames::update_frame(document, &id, |frame| {
            for member in frame.nodes.iter_mut().filter(|member| *member == from) {
                *member = to.clone();
            }
        });
    }
    rename_comments(document, &["nodes", "layout"], from, &to);
    Ok(to)
}
