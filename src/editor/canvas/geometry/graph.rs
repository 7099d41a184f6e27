//! The graph as geometry: where each node, wire, frame and zone is.
//!
//! A change of structure or a new program rebuilds it, a move updates it, and a change of value leaves it alone.

use super::parts::{InputId, NodeGeometry, PortGeometry, PortalGeometry, Region, WireGeometry, to_egui, to_glam};
use super::wire_path::WirePath;
use crate::base::{Name, OrderedMap, Problem};
use crate::compile::{Cost, Program};
use crate::document::{Document, Graph, Input, Wire};
use crate::edit::layout::{self, Bounds, Positions};
use crate::edit::metrics::{NodeMetrics, NodeStyle, PORTAL_STUB, ZONE_MARGIN};
use crate::edit::{self, Editing, Ids};
use crate::library::{Primitive, Type};
use egui::{Pos2, Rect, vec2};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::sync::Arc;

#[derive(Default)]
pub struct CanvasGeometry {
    /// In the graph's order.
    pub nodes: OrderedMap<Name, NodeGeometry>,
    pub wires: Vec<WireGeometry>,
    pub portals: Vec<PortalGeometry>,
    pub frames: Vec<Region>,
    pub zones: Vec<Region>,
    pub problems: FxHashMap<Name, Vec<Problem>>,
    /// Whether the graph has an `output` node.
    pub has_output: bool,
    bounds: Option<Rect>,
    /// Where the nodes with no saved position stand. They stay there while the graph is rewired.
    automatic: Positions,
    program: Option<Arc<Program>>,
    costs: OnceCell<Costs>,
    /// The new id of a node that was renamed since the last rebuild, and its old one.
    old_ids: FxHashMap<Name, Name>,
    structure_revision: Option<u64>,
    layout_revision: u64,
    version: u64,
}

#[derive(Default)]
struct Costs {
    by_compiled_index: Vec<Cost>,
    most_operations: u64,
    total: Cost,
}

/// Counts the edits that no shader depends on, such as those of positions and frames.
fn layout_revision(document: &Document) -> u64 {
    document.revision() - document.shader_revision()
}

impl CanvasGeometry {
    /// Gives whether the nodes themselves may have changed.
    pub fn refresh(&mut self, editing: &Editing, program: Option<&Arc<Program>>) -> bool {
        let document = &*editing.document;
        let new_program = program.filter(|new| !self.program.as_ref().is_some_and(|own| Arc::ptr_eq(own, new)));
        if let Some(program) = new_program {
            self.program = Some(program.clone());
            self.costs = OnceCell::new();
        }
        let is_stale = new_program.is_some() || self.structure_revision != Some(document.structure_revision());
        if is_stale {
            self.read_nodes(editing);
            self.read_problems(editing);
            self.read_wires(editing.graph());
            self.read_portals(editing.graph());
            self.find_unused_ports(editing.source());
            self.find_zones();
        }
        if is_stale || self.layout_revision != layout_revision(document) {
            self.read_positions(editing);
        }
        self.structure_revision = Some(document.structure_revision());
        self.layout_revision = layout_revision(document);
        is_stale
    }

    /// Grows whenever anything here changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    fn read_nodes(&mut self, editing: &Editing) {
        let graph = editing.graph();
        let old_nodes = std::mem::take(&mut self.nodes);
        let compiled_ids = self.program.as_ref().map_or(&[][..], |program| &program.node_ids);
        // Needed only while the program is of an earlier graph, whose nodes were in another order.
        let compiled_indices = OnceCell::<FxHashMap<&Name, usize>>::new();
        self.nodes.reserve(graph.nodes.len());
        for (index, (id, node)) in graph.nodes.iter().enumerate() {
            let compiled_index = if compiled_ids.get(index) == Some(id) {
                Some(index)
            } else {
                compiled_indices.get_or_init(|| compiled_ids.iter().zip(0..).collect()).get(id).copied()
            };
            let types = match (&self.program, compiled_index) {
                (Some(program), Some(index)) => KnownTypes::Compiled(program, index),
                _ => match old_nodes.get(self.old_ids.get(id).unwrap_or(id)) {
                    Some(old) => KnownTypes::Earlier(old),
                    None => KnownTypes::None,
                },
            };
            let metrics = NodeMetrics::of(editing.source(), node);
            let inputs = (0..metrics.rows.len()).map(|row| types.input(&metrics, row)).collect();
            let outputs = (0..metrics.signature.outputs.len()).map(|output| types.output(&metrics, output)).collect();
            let geometry = NodeGeometry { metrics, rect: Rect::NOTHING, inputs, outputs, compiled_index };
            self.nodes.insert(id.clone(), geometry);
        }
        self.old_ids.clear();
        self.has_output = graph.nodes.values().any(|node| node.op == "output");
    }

    /// A node that the program does not know, such as one being renamed, keeps the problems that it had.
    fn read_problems(&mut self, editing: &Editing) {
        let nodes = &self.nodes;
        self.problems.retain(|id, _| nodes.get(id).is_some_and(|node| node.compiled_index.is_none()));
        let problems = self.program.iter().flat_map(|program| &program.problems.0);
        for problem in problems.filter(|problem| problem.file.as_ref() == Some(editing.file)) {
            if let Some(id) = problem.node() {
                self.problems.entry(id.clone()).or_default().push(problem.clone());
            }
        }
    }

    fn read_wires(&mut self, graph: &Graph) {
        self.wires.clear();
        for (to, node) in graph.nodes.values().enumerate() {
            for (port, wire) in node.inputs.wires() {
                let Some((from, output)) = self.output_of(wire) else { continue };
                let Some(row) = self.nodes[to].metrics.row_of(port) else { continue };
                self.nodes[to].inputs[row].is_wired = true;
                let source = &mut self.nodes[from].outputs[output];
                source.is_wired = true;
                let is_portal = node.inputs.is_portal(port);
                let path = WirePath::default();
                self.wires.push(WireGeometry {
                    from,
                    output,
                    to,
                    row,
                    ty: source.ty,
                    path,
                    is_routed: false,
                    is_portal,
                });
            }
        }
    }

    fn find_zones(&mut self) {
        let zone_wires = self.wires.iter().filter(|wire| wire.ty == Type::Zone);
        let loops: Vec<_> = zone_wires.map(|wire| (wire.from, wire.to)).collect();
        let is_output = |node: usize| self.nodes[node].metrics.signature.primitive() == Some(Primitive::Output);
        let wires = self.wires.iter().filter(|wire| !is_output(wire.to)).map(|wire| (wire.from, wire.to));
        let zones = layout::zone_members(self.nodes.len(), &loops, wires).into_iter().zip(&loops);
        let zones =
            zones.map(|(members, &(start, _))| Region { id: self.id(start).clone(), members, rect: Rect::NOTHING });
        self.zones = zones.collect();
    }

    fn read_positions(&mut self, editing: &Editing) {
        let graph = editing.graph();
        if graph.nodes.keys().any(|id| !graph.layout.contains_key(id) && !self.automatic.contains_key(id)) {
            let mut all = self.automatic.clone();
            all.extend(graph.layout.clone());
            layout::place_missing(editing.source(), &mut all);
            self.automatic.extend(all.into_iter().filter(|(id, _)| !graph.layout.contains_key(id)));
        }
        for (id, node) in &mut self.nodes {
            let corner = graph.layout.get(id).unwrap_or_else(|| &self.automatic[id]);
            let corner = corner.map(|coordinate| coordinate.clamp(-layout::REACH, layout::REACH));
            node.rect = Rect::from_min_size(corner.into(), to_egui(node.metrics.size));
        }
        let frames = graph.frames.iter().map(|(id, frame)| {
            let members = frame.nodes.iter().filter_map(|id| self.nodes.get_index_of(id)).collect();
            Region { id: id.clone(), members, rect: Rect::NOTHING }
        });
        self.frames = frames.filter(|frame| !frame.members.is_empty()).collect();
        self.follow_nodes(|_| true);
    }

    /// Puts wires, frames and zones where their nodes are.
    fn follow_nodes(&mut self, has_moved: impl Fn(usize) -> bool) {
        let nodes = &self.nodes;
        for wire in self.wires.iter_mut().filter(|wire| has_moved(wire.from) || has_moved(wire.to)) {
            wire.path = WirePath::new(nodes[wire.from].output_port(wire.output), nodes[wire.to].input_port(wire.row));
            wire.is_routed = false;
        }
        let around = |members: &[usize]| members.iter().fold(Rect::NOTHING, |all, &node| all.union(nodes[node].rect));
        for frame in &mut self.frames {
            let inner = around(&frame.members);
            let outer = Bounds { min: to_glam(inner.min), size: to_glam(inner.size()) }.framed();
            frame.rect = Rect::from_min_size(to_egui(outer.min).to_pos2(), to_egui(outer.size));
        }
        for zone in &mut self.zones {
            zone.rect = around(&zone.members).expand(ZONE_MARGIN);
        }
        let stubs = vec2(if self.portals.is_empty() { 0.0 } else { PORTAL_STUB }, 0.0);
        let regions = self.frames.iter().chain(&self.zones).map(|region| region.rect);
        let rects = nodes.values().map(|node| node.rect.expand2(stubs)).chain(regions);
        self.bounds = rects.reduce(Rect::union);
        self.version += 1;
    }

    /// Saves the automatic positions, so that a graph in which one node was placed opens as it was left.
    /// Gives the nodes that had none saved.
    pub fn pin(&self, editing: &mut Editing) -> Vec<Name> {
        let graph = editing.graph();
        let unsaved = self.automatic.iter().filter(|(id, _)| !graph.layout.contains_key(*id));
        let unsaved = unsaved.filter(|(id, _)| graph.nodes.contains_key(*id));
        let positions: Vec<_> = unsaved.map(|(id, &corner)| (id.clone(), corner.into())).collect();
        edit::place(editing.document, positions.iter().cloned());
        positions.into_iter().map(|(id, _)| id).collect()
    }

    /// [`CanvasGeometry::pin`], if one of the nodes that are about to move has no saved position.
    /// Otherwise the file gains no lines, which another person's edit could conflict with.
    pub fn pin_before_moving<'a>(&self, editing: &mut Editing, mut ids: impl Iterator<Item = &'a Name>) -> Vec<Name> {
        if ids.all(|id| editing.graph().layout.contains_key(id)) { Vec::new() } else { self.pin(editing) }
    }

    /// Keeps a node's automatic position, types and problems under its new id.
    pub fn follow_rename(&mut self, from: &Name, to: &Name) {
        if let Some(&corner) = self.automatic.get(from) {
            self.automatic.insert(to.clone(), corner);
        }
        if let Some(problems) = self.problems.remove(from) {
            self.problems.insert(to.clone(), problems);
        }
        self.old_ids.insert(to.clone(), from.clone());
    }

    /// Moves nodes in the document and here, without reading the whole graph again.
    pub fn move_nodes(&mut self, editing: &mut Editing, corners: impl Iterator<Item = (Name, Pos2)>) {
        let mut has_moved = vec![false; self.nodes.len()];
        for (id, corner) in corners {
            if let Some((index, _, node)) = self.nodes.get_full_mut(&id) {
                edit::place(editing.document, [(id, to_glam(corner))]);
                node.rect = Rect::from_min_size(corner.round(), node.rect.size());
                has_moved[index] = true;
            }
        }
        self.follow_nodes(|node| has_moved[node]);
        self.layout_revision = layout_revision(editing.document);
    }

    pub fn id(&self, node: usize) -> &Name {
        self.nodes.get_index(node).expect("the index is the geometry's own").0
    }

    pub fn position(&self, id: &Name) -> Option<glam::Vec2> {
        Some(to_glam(self.nodes.get(id)?.rect.min))
    }

    /// Around every node, frame and zone.
    pub fn bounds(&self) -> Rect {
        self.bounds.unwrap_or(Rect::NOTHING)
    }

    pub fn bounds_of(&self, ids: &Ids) -> Rect {
        ids.iter().filter_map(|id| self.nodes.get(id)).fold(Rect::NOTHING, |all, node| all.union(node.rect))
    }

    /// A node and one of its outputs. A wire to a port that is not there starts from the first, to be seen and mended.
    pub fn output_of(&self, wire: &Wire) -> Option<(usize, usize)> {
        let (index, _, node) = self.nodes.get_full(&wire.node).filter(|(.., node)| !node.outputs.is_empty())?;
        Some((index, wire.port.as_ref().and_then(|port| node.metrics.signature.output(port)).unwrap_or(0)))
    }

    /// A node and one of its rows.
    pub fn row_of(&self, input: &InputId) -> Option<(usize, usize)> {
        let (index, _, node) = self.nodes.get_full(&input.node)?;
        Some((index, node.metrics.row_of(&input.port)?))
    }

    pub fn type_of(&self, wire: &Wire) -> Type {
        self.output_of(wire).map_or(Type::Any, |(node, output)| self.nodes[node].outputs[output].ty)
    }

    /// An output as the renderer is asked for it.
    pub fn wire(&self, node: usize, output: usize) -> Wire {
        let port = (output > 0).then(|| self.nodes[node].metrics.signature.outputs[output].name.clone());
        Wire { node: self.id(node).clone(), port }
    }

    pub fn input(&self, node: usize, row: usize) -> InputId {
        InputId { node: self.id(node).clone(), port: self.nodes[node].metrics.port(row).name.clone() }
    }

    /// What the file gives for a row, in whichever letter case it spells the port.
    pub fn written<'a>(&self, graph: &'a Graph, node: usize, row: usize) -> Option<&'a Input> {
        let metrics = &self.nodes[node].metrics;
        let inputs = &graph.nodes.get(self.id(node))?.inputs;
        let in_other_case = || inputs.iter().find(|(port, _)| metrics.row_of(port) == Some(row));
        inputs.get(&metrics.port(row).name).or_else(|| in_other_case().map(|(_, input)| input))
    }

    fn costs(&self) -> &Costs {
        self.costs.get_or_init(|| {
            let by_compiled_index = self.program.as_ref().map(|program| program.costs()).unwrap_or_default();
            let most_operations = by_compiled_index.iter().map(|cost| cost.operations).max().unwrap_or(0);
            let mut total = Cost::default();
            for cost in &by_compiled_index {
                total += *cost;
            }
            Costs { by_compiled_index, most_operations, total }
        })
    }

    pub fn total_cost(&self) -> Cost {
        self.costs().total
    }

    pub fn cost(&self, node: usize) -> Option<&Cost> {
        self.costs().by_compiled_index.get(self.nodes[node].compiled_index?)
    }

    /// A node's operations as a share of the costliest node's.
    pub fn relative_cost(&self, node: usize) -> Option<f32> {
        Some(self.cost(node)?.operations as f32 / self.costs().most_operations.max(1) as f32)
    }

    /// Whether a box around a loop would hold a node that is not in the loop.
    pub fn covers_others(&self, zone: &Region) -> bool {
        let covered = self.nodes.values().filter(|node| node.rect.intersects(zone.rect));
        covered.filter(|node| node.metrics.style != NodeStyle::Note).count() > zone.members.len()
    }

    /// The node that the graph ends in, or else the one furthest right.
    pub fn last_node(&self) -> Option<&NodeGeometry> {
        let is_sink = |node: &NodeGeometry| {
            matches!(node.metrics.signature.primitive(), Some(Primitive::Output | Primitive::Result))
        };
        self.nodes.values().max_by(|a, b| is_sink(a).cmp(&is_sink(b)).then(a.rect.right().total_cmp(&b.rect.right())))
    }

    pub fn nodes_touching(&self, area: Rect) -> Vec<usize> {
        let nodes = self.nodes.values().enumerate();
        nodes.filter(|(_, node)| node.rect.intersects(area)).map(|(index, _)| index).collect()
    }

    /// Orders nodes from the lowest to the topmost: notes, then other nodes, with the selected ones last of each.
    pub fn stacked(&self, mut nodes: Vec<usize>, selection: &Ids) -> Vec<usize> {
        nodes.sort_by_cached_key(|&node| {
            (self.nodes[node].metrics.style != NodeStyle::Note, selection.contains(self.id(node)))
        });
        nodes
    }
}

/// Where a node's inferred types come from.
enum KnownTypes<'a> {
    /// A program, and the node's index in it.
    Compiled(&'a Program, usize),
    /// The node as it was last shown.
    Earlier(&'a NodeGeometry),
    None,
}

impl KnownTypes<'_> {
    fn input(&self, metrics: &NodeMetrics, row: usize) -> PortGeometry {
        let inferred = match self {
            KnownTypes::Compiled(program, node) => Some(program.input_type(*node, metrics.rows[row] as usize)),
            KnownTypes::Earlier(node) => node.inputs.get(row).map(|port| port.ty),
            KnownTypes::None => None,
        };
        unwired_port(inferred, metrics.port(row).ty)
    }

    fn output(&self, metrics: &NodeMetrics, output: usize) -> PortGeometry {
        let inferred = match self {
            KnownTypes::Compiled(program, node) => Some(program.output_type(*node, output)),
            KnownTypes::Earlier(node) => node.outputs.get(output).map(|port| port.ty),
            KnownTypes::None => None,
        };
        unwired_port(inferred, metrics.signature.outputs[output].ty)
    }
}

/// An inferred type may be of another port that stood here when the graph was compiled, so it counts only if it fits.
fn unwired_port(inferred: Option<Type>, declared: Type) -> PortGeometry {
    let fits = |ty: &Type| match declared {
        Type::Any => *ty != Type::Zone,
        _ => declared.width().is_some() && declared.width() == ty.width(),
    };
    PortGeometry { ty: inferred.filter(fits).unwrap_or(declared), is_wired: false, portal: None, why_unused: None }
}
