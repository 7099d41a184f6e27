//! Turns a selection into a graph of its own.
//!
//! The edit is first made on a copy, and kept only if the copy compiles to the same program as the original.

use super::editing::{Editing, Ids};
use super::equivalence::are_equivalent;
use super::graph::write_input;
use super::metrics::{REROUTE, ROW, WIDTH};
use super::port_names::port_stem;
use super::portals::forget_unused_portals;
use super::query::{WiredInput, is_sink, output_index, unused_name, unused_port_name, upstream};
use super::query::{wires_out_of, wires_where, with_zone_partners};
use super::wire_types::wire_types;
use crate::base::{Location, Name, OrderedMap, Problem};
use crate::compile::{Options, Program, compile};
use crate::document::{Document, Frame, Graph, Input, NEW_SUBGRAPH, Node, Param, Wire, display_name};
use crate::library::Type;
use glam::{Vec2, vec2};
use heck::ToSnakeCase;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A subgraph, and how it takes the place of its nodes.
struct Grouping {
    members: Ids,
    file: Location,
    subgraph: Arc<Graph>,
    /// The node that uses the subgraph.
    node: Node,
    position: Vec2,
    /// The outputs of the members that the rest of the graph reads, and the subgraph's name for each.
    outputs: OrderedMap<Wire, Name>,
}

impl Editing<'_> {
    /// Where a subgraph of these nodes is taken to be until it is saved: beside this graph, under a name that no file
    /// has. If the nodes are those of one frame, it is called after that.
    pub fn draft_location(&self, ids: &Ids) -> Location {
        let is_selection =
            |frame: &&Frame| frame.nodes.len() == ids.len() && frame.nodes.iter().all(|id| ids.contains(id));
        let title = self.graph().frames.values().find(is_selection).map(|frame| frame.title.to_snake_case());
        let stem = title.as_deref().filter(|title| !title.is_empty()).unwrap_or(NEW_SUBGRAPH);
        self.file.join(&format!("{}~{:08x}.ron", &stem[..stem.floor_char_boundary(60)], fastrand::u32(..)))
    }

    /// Puts one node in the place of these. Gives its id, and the graph that it expects at `file`, which is not written.
    pub fn make_subgraph(
        &mut self,
        ids: &Ids,
        file: &Location,
        position: impl Fn(&Name) -> Option<Vec2>,
    ) -> Result<(Name, Arc<Graph>), Problem> {
        let grouping = self.plan_grouping(ids, file.clone(), position)?;
        self.imports.replace(file, grouping.subgraph.clone());
        Ok((self.replace_members(&grouping), grouping.subgraph))
    }

    fn subgraph_members(&self, ids: &Ids) -> Result<Ids, Problem> {
        let graph = self.graph();
        let mut members = with_zone_partners(graph, ids);
        members.retain(|id| !is_sink(&graph.nodes[id]));
        if members.is_empty() {
            return Err(Problem::error("select the nodes that the subgraph should hold"));
        }
        if !self.outside_upstream_of(&members).is_disjoint(&members) {
            let problem = Problem::error("a wire leaves the selection and comes back into it");
            return Err(problem.with_help("select the nodes in between as well"));
        }
        Ok(members)
    }

    /// The other nodes that feed these, and all that they read.
    fn outside_upstream_of(&self, members: &Ids) -> Ids {
        let sources = members.iter().flat_map(|id| self.graph().nodes[id].inputs.wires()).map(|(_, wire)| &wire.node);
        upstream(self.graph(), sources.filter(|id| !members.contains(*id)).cloned())
    }

    fn plan_grouping(
        &self,
        ids: &Ids,
        file: Location,
        position: impl Fn(&Name) -> Option<Vec2>,
    ) -> Result<Grouping, Problem> {
        let members = self.subgraph_members(ids)?;
        let mut subgraph = self.excerpt(&members, position);
        let corners = || subgraph.layout.values().map(|&corner| Vec2::from(corner));
        let least = corners().reduce(Vec2::min).unwrap_or_default();
        let most = corners().reduce(Vec2::max).unwrap_or_default();

        let mut node = Node::new(self.file.refer_to(&file));
        for name in subgraph.params.keys() {
            node.inputs.set(name, Input::Param(name.clone()));
        }
        self.add_subgraph_inputs(&members, &mut subgraph, &mut node);

        let outputs = self.subgraph_outputs(&members);
        let inputs = outputs.iter().map(|(wire, name)| (name.clone(), Input::Wire(wire.clone()))).collect();
        // A broken wire must not find the new node by its name.
        let is_taken = |id: &str| members.contains(id) || !wires_where(&subgraph, |_, wire| wire.node == id).is_empty();
        let result = unused_name("result", is_taken);
        subgraph.layout.insert(result.clone(), vec2(most.x + 2.0 * WIDTH, least.y.midpoint(most.y).round()).into());
        subgraph.nodes.insert(result, Node { inputs, ..Node::new("result") });
        subgraph.settings.material.domain = self.graph().settings.material.domain;
        forget_unused_portals(&mut subgraph);
        subgraph.relocate(self.file, &file);

        let subgraph = Arc::new(subgraph);
        let grouping = Grouping { members, file, subgraph, node, position: least.midpoint(most), outputs };
        self.verify(&grouping)?;
        Ok(grouping)
    }

    /// The one spelling of the output that a wire names. `None` if the wire is broken.
    fn resolved(&self, wire: &Wire) -> Option<Wire> {
        let signature = self.source().signature(self.graph().nodes.get(&wire.node)?).ok()?;
        self.wire_from(&wire.node, output_index(&signature, wire)?)
    }

    /// What to call the port for each of these wires, by its resolved spelling.
    fn port_stems(&self, inputs: &[WiredInput]) -> FxHashMap<Wire, String> {
        let mut readers = FxHashMap::<Wire, Vec<&WiredInput>>::default();
        for input in inputs {
            readers.entry(self.resolved(&input.wire).unwrap_or_else(|| input.wire.clone())).or_default().push(input);
        }
        let stem = |wire, readers| port_stem(self.graph(), wire, self.saved_portal_name(wire), readers);
        readers.iter().map(|(wire, readers)| (wire.clone(), stem(wire, readers))).collect()
    }

    /// Makes a parameter of each wire that comes in.
    fn add_subgraph_inputs(&self, members: &Ids, subgraph: &mut Graph, node: &mut Node) {
        let comes_in = |wire: &Wire| !members.contains(&wire.node) && self.graph().nodes.contains_key(&wire.node);
        let incoming = wires_where(subgraph, |_, wire| comes_in(wire));
        let types = wire_types(self.source(), &incoming);
        let stems = self.port_stems(&incoming);
        let mut names = OrderedMap::<(Wire, Type), Name>::default();
        for (row, (WiredInput { node: reader, port, wire }, ty)) in incoming.into_iter().zip(types).enumerate() {
            let wire = self.resolved(&wire).unwrap_or(wire);
            let name = names.entry((wire.clone(), ty)).or_insert_with(|| {
                let name = unused_port_name(&stems[&wire], subgraph.params.keys());
                subgraph.params.insert(name.clone(), Param::new(ty.zero()));
                node.inputs.set(&name, Input::Wire(wire));
                name
            });
            let mut input = Input::Param(name.clone());
            // A muted node passes on its first wired input, so that must stay a wire.
            if subgraph.nodes[&reader].muted {
                let reroute = subgraph.fresh_id("reroute");
                if let Some(&corner) = subgraph.layout.get(&reader) {
                    let offset = vec2(-2.0 * REROUTE, ROW * (1 + row % 4) as f32);
                    subgraph.layout.insert(reroute.clone(), (Vec2::from(corner) + offset).into());
                }
                subgraph.nodes.insert(reroute.clone(), Node::new("reroute").with("x", input));
                input = Input::wire(&reroute);
            }
            subgraph.nodes[&reader].inputs.set(&port, input);
        }
    }

    /// What the rest of the graph reads, or else the value of a member that nothing reads.
    fn subgraph_outputs(&self, members: &Ids) -> OrderedMap<Wire, Name> {
        let mut outputs = OrderedMap::<Wire, Name>::default();
        let outgoing = wires_out_of(self.graph(), members);
        let stems = self.port_stems(&outgoing);
        for WiredInput { wire, .. } in outgoing {
            let wire = self.resolved(&wire).unwrap_or(wire);
            let name = unused_port_name(&stems[&wire], outputs.values());
            outputs.entry(wire).or_insert(name);
        }
        if outputs.is_empty() {
            let inner = wires_where(self.graph(), |reader, _| members.contains(reader));
            let read: Ids = inner.into_iter().map(|input| input.wire.node).collect();
            let mut unread = self.graph().nodes.keys().filter(|id| members.contains(*id) && !read.contains(*id));
            if let Some(wire) = unread.find_map(|id| self.wire_from(id, 0)) {
                outputs.insert(wire, "value".into());
            }
        }
        outputs
    }

    fn replace_members(&mut self, grouping: &Grouping) -> Name {
        let readers = wires_out_of(self.graph(), &grouping.members);
        let id = self.add(grouping.node.clone(), grouping.position).remove(0);
        for reader in readers {
            let output = grouping.outputs[&self.resolved(&reader.wire).unwrap_or(reader.wire.clone())].clone();
            let output = Wire { node: id.clone(), port: Some(output) };
            write_input(self.document, &reader.node, &reader.port, Input::Wire(output.clone()));
            self.carry_portal_name(&reader, &output);
        }
        self.inherit_portals(&id, &grouping.members);
        self.remove(&grouping.members);
        id
    }

    /// Refuses a grouping that would change the picture, what the graph gives as a node, or a value that it passes on.
    fn verify(&self, grouping: &Grouping) -> Result<(), Problem> {
        let mut imports = self.imports.clone();
        imports.replace(&grouping.file, grouping.subgraph.clone());
        let document = &mut Document::new(self.graph().clone());
        let mut copy = Editing { document, file: self.file, imports: &mut imports };
        copy.replace_members(grouping);

        let mut compared = wires_where(self.graph(), |reader, _| self.graph().nodes[reader].op == "result");
        // A watched value is seen from outside its loop, where a carried float has not widened yet.
        let upstream = self.outside_upstream_of(&grouping.members);
        if !upstream.iter().filter_map(|id| self.graph().nodes.get(id)).any(|node| node.op == "repeat") {
            compared.extend(wires_out_of(self.graph(), &grouping.members));
        }
        let before = self.compile_watching(&compared);
        let after = copy.compile_watching(&compared);
        let has_new_error = after.problems.has_errors() && !before.problems.has_errors();
        if are_equivalent(&before, &after) && !has_new_error {
            return Ok(());
        }
        let first_error = |program: &Program| program.problems.0.iter().find(|problem| problem.is_error()).cloned();
        Err(match (first_error(&before), first_error(&after)) {
            (Some(error), _) => {
                let place = error.node().map(|id| format!(" on `{}`", display_name(id))).unwrap_or_default();
                Problem::error(format!("mend the error{place} before making a subgraph")).with_help(error.message)
            }
            (None, Some(error)) if error.message.contains("sideways") => {
                Problem::error("the selection is partly inside a loop and partly outside it")
                    .with_help("select the whole loop, or only nodes inside it")
            }
            (None, Some(error)) => Problem::error("as a subgraph these nodes would fail").with_help(error.message),
            (None, None) => Problem::error("a wire into the selection changes its width as a loop runs")
                .with_help("a subgraph's inputs have fixed widths, so select the whole loop"),
        })
    }

    fn compile_watching(&self, inputs: &[WiredInput]) -> Program {
        let wire_at = |input: &WiredInput| match self.graph().nodes[&input.node].inputs.get(&input.port) {
            Some(Input::Wire(wire)) => Some(wire.clone()),
            _ => None,
        };
        compile(self.source(), &Options { watch: inputs.iter().filter_map(wire_at).collect(), ..Options::default() })
    }
}
