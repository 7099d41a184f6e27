//! Copies and pastes nodes as the text of a graph file.

use super::editing::{Editing, Ids};
use super::params::param_uses;
use super::query::{unused_name, wires_where, with_zone_partners};
use super::{arrange, layout};
use crate::base::{Location, Name, Problem};
use crate::document::{Document, Edit, Frame, Graph, Input, MAX_NODES, Param};
use crate::project::Source;
use glam::Vec2;
use rustc_hash::FxHashMap;
use std::mem::discriminant;

/// Has no folder, so paths on the clipboard are absolute and lead to the same files from any graph.
pub fn clipboard() -> Location {
    Location::Builtin("clipboard".into())
}

impl Editing<'_> {
    /// These nodes as a graph of their own, with their parameters and whole frames. Wires from outside dangle.
    pub(super) fn excerpt(&self, ids: &Ids, position: impl Fn(&Name) -> Option<Vec2>) -> Graph {
        let graph = self.graph();
        let mut part = Graph::default();
        for (id, node) in graph.nodes.iter().filter(|(id, _)| ids.contains(*id)) {
            part.nodes.insert(id.clone(), node.clone());
            if let Some(position) = position(id) {
                part.layout.insert(id.clone(), position.round().into());
            }
        }
        let uses = param_uses(&part);
        let params = graph.params.iter().filter(|(name, _)| uses.contains_key(*name));
        part.params = params.map(|(name, param)| (name.clone(), param.clone())).collect();
        let is_whole = |frame: &Frame| !frame.nodes.is_empty() && frame.nodes.iter().all(|id| ids.contains(id));
        let frames = graph.frames.iter().filter(|(_, frame)| is_whole(frame));
        part.frames = frames.map(|(id, frame)| (id.clone(), frame.clone())).collect();
        part
    }

    /// `position` says where each node stands, since automatic positions are not in the graph.
    pub fn copy(&mut self, ids: &Ids, position: impl Fn(&Name) -> Option<Vec2>) -> String {
        let part = self.excerpt(&with_zone_partners(self.graph(), ids), position);
        let mut part = self.without_dangling_wires(part);
        for (name, preset) in &self.graph().presets {
            for (param, value) in preset.iter().filter(|(param, _)| part.params.contains_key(*param)) {
                part.presets.entry(name.clone()).or_default().insert(param.clone(), value.clone());
            }
        }
        part.relocate(self.file, &clipboard());
        part.to_ron()
    }

    /// Adds the nodes of a graph's text with their top-left corner at `corner`, and gives their new ids.
    pub fn paste(&mut self, text: &str, corner: Vec2) -> Result<Ids, Problem> {
        let mut part = Graph::from_ron(text.trim_start_matches('\u{feff}'), &clipboard())
            .map_err(|problem| Problem::error(format!("the clipboard holds no nodes: {}", problem.message)))?;
        part.relocate(&clipboard(), self.file);
        self.imports.load_for(&part, self.file);
        self.drop_second_outputs(&mut part);
        let mut part = self.without_dangling_wires(part);
        part.layout = layout::complete(Source { graph: &part, ..self.source() });
        let least = part.layout.values().map(|&position| Vec2::from(position)).reduce(Vec2::min).unwrap_or_default();
        self.merge(part, corner - least)
    }

    /// Copies nodes in place, `offset` away. The copies read what the originals read.
    pub fn duplicate(
        &mut self,
        ids: &Ids,
        position: impl Fn(&Name) -> Option<Vec2>,
        offset: Vec2,
    ) -> Result<Ids, Problem> {
        let mut part = self.excerpt(&with_zone_partners(self.graph(), ids), position);
        self.drop_second_outputs(&mut part);
        self.merge(part, offset)
    }

    /// A graph has one `output` and one `result`.
    fn drop_second_outputs(&self, part: &mut Graph) {
        for op in ["output", "result"] {
            if self.graph().nodes.values().any(|node| node.op == op) {
                part.nodes.retain(|_, node| node.op != op);
            }
        }
    }

    /// A portal from an output that this graph has does not dangle.
    fn without_dangling_wires(&mut self, part: Graph) -> Graph {
        let mut dangling = wires_where(&part, |_, wire| !part.nodes.contains_key(&wire.node));
        dangling.retain(|input| {
            !part.nodes[&input.node].inputs.is_portal(&input.port) || self.portal_name(&input.wire).is_none()
        });
        if dangling.is_empty() {
            return part;
        }
        let mut editing = Editing { document: &mut Document::new(part), file: self.file, imports: self.imports };
        for input in dangling {
            editing.disconnect(&input.node, &input.port);
        }
        editing.graph().clone()
    }

    fn merge(&mut self, mut part: Graph, offset: Vec2) -> Result<Ids, Problem> {
        if self.graph().nodes.len() + part.nodes.len() > MAX_NODES {
            return Err(Problem::error(format!("a graph can have {MAX_NODES} nodes at most")));
        }
        let mut new_ids = Ids::default();
        let mut ids = FxHashMap::default();
        for old in part.nodes.keys() {
            let mut fresh = self.graph().fresh_id(old);
            while !new_ids.insert(fresh.clone()) {
                fresh = self.graph().fresh_id(old);
            }
            ids.insert(old.clone(), fresh);
        }
        let params = self.merge_params(&part);
        self.make_portal_names_unique(&mut part);
        for (id, mut node) in part.nodes {
            for (_, input) in node.inputs.iter_mut() {
                let (name, renamed) = match input {
                    Input::Wire(wire) => (&mut wire.node, &ids),
                    Input::Param(name) => (name, &params),
                    Input::Value(_) => continue,
                };
                *name = renamed.get(name).unwrap_or(name).clone();
            }
            self.document.apply(Edit::Node(ids[&id].clone(), Some(node)));
        }
        let moved = part.layout.iter().filter_map(|(id, &at)| Some((ids.get(id)?.clone(), Vec2::from(at) + offset)));
        arrange::place(self.document, moved);
        for (id, mut frame) in part.frames {
            frame.nodes = frame.nodes.iter().filter_map(|id| ids.get(id).cloned()).collect();
            let id = self.graph().fresh_id(&id);
            self.document.apply(Edit::Frame(id, (!frame.nodes.is_empty()).then_some(frame)));
        }
        Ok(new_ids)
    }

    /// A parameter of the same name and type is shared; a new one brings its presets' values. Gives the name that each has here.
    fn merge_params(&mut self, part: &Graph) -> FxHashMap<Name, Name> {
        let mut params = self.graph().params.clone();
        let mut presets = self.graph().presets.clone();
        let mut names = FxHashMap::default();
        for (name, param) in &part.params {
            let differs =
                |own: &Param| discriminant(&own.value) != discriminant(&param.value) || own.choices != param.choices;
            let clashes = |name: &str| params.get(name).is_some_and(differs);
            let here = unused_name(name, |other| clashes(other) || other != name && part.params.contains_key(other));
            if !params.contains_key(&here) {
                params.insert(here.clone(), param.clone());
                for (preset, value) in
                    part.presets.iter().filter_map(|(preset, values)| Some((preset, values.get(name)?)))
                {
                    presets.entry(preset.clone()).or_default().insert(here.clone(), value.clone());
                }
            }
            names.insert(name.clone(), here);
        }
        self.document.apply(Edit::Params(params));
        self.document.apply(Edit::Presets(presets));
        names
    }
}
