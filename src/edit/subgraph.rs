//! Turns a selection into a graph file of its own.

use super::metrics::WIDTH;
use super::nodes::{wires_out_of, with_zone_partners};
use super::{Editing, Ids, inputs_where, unused_name, upstream};
use crate::base::{Location, Name, OrderedMap, Problem};
use crate::document::{Input, Node, Param, Wire, display_name};
use crate::library::Type;
use glam::{Vec2, vec2};
use std::path::Path;

impl Editing<'_> {
    /// The nodes that a subgraph of `ids` would hold, or why there can be none.
    pub fn subgraph_members(&self, ids: &Ids) -> Result<Ids, Problem> {
        let graph = self.graph();
        let mut ids = with_zone_partners(graph, ids);
        ids.retain(|id| !matches!(graph.nodes[id].op.as_str(), "output" | "result"));
        if ids.is_empty() {
            return Err(Problem::error("select the nodes that the subgraph should hold"));
        }
        let sources = ids.iter().flat_map(|id| graph.nodes[id].inputs.wires()).map(|(_, wire)| &wire.node);
        if !upstream(graph, sources.filter(|id| !ids.contains(*id)).cloned()).is_disjoint(&ids) {
            let problem = Problem::error("a wire leaves the selection and comes back into it");
            return Err(problem.with_help("select the nodes in between as well"));
        }
        Ok(ids)
    }

    /// Writes the nodes to `path` and puts one node in their place, whose id it gives. `type_of` says what a wire carries.
    pub fn make_subgraph(
        &mut self,
        ids: &Ids,
        path: &Path,
        position: impl Fn(&Name) -> Option<Vec2>,
        type_of: impl Fn(&Wire) -> Type,
    ) -> Result<Name, Problem> {
        let (ids, location) = (self.subgraph_members(ids)?, Location::new(path));
        if location == *self.file || self.imports.load_for(self.document.graph(), self.file).contains(&location) {
            return Err(Problem::error("this graph uses that file: choose another name").in_file(&location));
        }
        let mut part = self.excerpt(&ids, position);
        let mut outer = Node::new(self.file.refer_to(&location));
        part.params.keys().for_each(|name| outer.inputs.set(name, Input::Param(name.clone())));

        let mut incoming = OrderedMap::<Wire, Name>::default();
        for (id, port, input) in inputs_where(&part, |_, input| matches!(input, Input::Wire(_))) {
            let Input::Wire(wire) = input else { continue };
            if ids.contains(&wire.node) {
                continue;
            }
            let name = incoming.entry(wire).or_insert_with_key(|wire| {
                let name = port_name(wire, |name| part.params.keys().any(|taken| taken.eq_ignore_ascii_case(name)));
                part.params.insert(name.clone(), Param::new(type_of(wire).zero()));
                outer.inputs.set(&name, Input::Wire(wire.clone()));
                name
            });
            part.nodes[&id].inputs.set(&port, Input::Param(name.clone()));
        }

        let mut outgoing = OrderedMap::<Wire, Name>::default();
        let mut readers = Vec::new();
        for (id, port, input) in wires_out_of(self.graph(), &ids) {
            let Input::Wire(wire) = input else { continue };
            let fresh = port_name(&wire, |name| outgoing.values().any(|taken| taken.eq_ignore_ascii_case(name)));
            readers.push((id, port, outgoing.entry(wire).or_insert(fresh).clone()));
        }
        if outgoing.is_empty() {
            let read: Ids =
                part.nodes.values().flat_map(|node| node.inputs.wires()).map(|w| w.1.node.clone()).collect();
            let last = part.nodes.keys().filter(|id| !read.contains(*id)).find_map(|id| self.wire_from(id, 0));
            outgoing.extend(last.map(|wire| (wire, "value".into())));
        }
        let inputs = outgoing.into_iter().map(|(wire, name)| (name, Input::Wire(wire))).collect();

        let corners = || part.layout.values().map(|&corner| Vec2::from(corner));
        let (least, most) = (corners().reduce(Vec2::min).unwrap_or_default(), corners().reduce(Vec2::max));
        let (most, result) = (most.unwrap_or_default(), unused_name("result", |id| part.nodes.contains_key(id)));
        part.layout.insert(result.clone(), vec2(most.x + 2.0 * WIDTH, least.y.midpoint(most.y).round()).into());
        part.nodes.insert(result, Node { inputs, ..Node::new("result") });
        part.settings.material.domain = self.graph().settings.material.domain;
        part.relocate(self.file, &location);
        part.save(path)?;

        self.imports.forget(&location);
        let id = self.add(outer, least.midpoint(most)).remove(0);
        for (reader, port, output) in readers {
            self.set_input(&reader, &port, Input::Wire(Wire { node: id.clone(), port: Some(output) }));
        }
        self.remove(&ids);
        Ok(id)
    }
}

fn port_name(wire: &Wire, is_taken: impl Fn(&str) -> bool) -> Name {
    unused_name(wire.port.as_deref().unwrap_or(display_name(&wire.node)), is_taken)
}
