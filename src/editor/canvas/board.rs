//! The graph as geometry: where each node, wire, frame and zone is. It is rebuilt when the document changes.

use crate::base::{Name, OrderedMap, Problem};
use crate::compile::{Cost, Program};
use crate::document::{Graph, Input, Wire};
use crate::edit::layout::{self, Block, Positions};
use crate::edit::metrics::{Look, Shape};
use crate::edit::{self, Editing, Ids};
use crate::library::{Primitive, Type};
use egui::{Pos2, Rect, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::sync::Arc;

pub fn to_glam(point: impl Into<[f32; 2]>) -> glam::Vec2 {
    point.into().into()
}

pub fn to_egui(vector: glam::Vec2) -> Vec2 {
    vector.to_array().into()
}

#[derive(Clone, Copy)]
pub struct Socket {
    /// What flows through it, as inferred.
    pub ty: Type,
    pub is_wired: bool,
}

pub struct BoardNode {
    pub shape: Shape,
    pub rect: Rect,
    /// One for each row.
    pub inputs: SmallVec<[Socket; 4]>,
    pub outputs: SmallVec<[Socket; 4]>,
}

impl BoardNode {
    pub fn input_port(&self, row: usize) -> Pos2 {
        self.rect.min + to_egui(self.shape.input_port(row))
    }

    pub fn output_port(&self, output: usize) -> Pos2 {
        self.rect.min + to_egui(self.shape.output_port(output))
    }

    /// The inputs, and the port that adds one.
    pub fn row_count(&self) -> usize {
        self.inputs.len() + usize::from(self.shape.signature.has_open_inputs())
    }

    pub fn block(&self) -> Block {
        Block { min: to_glam(self.rect.min), size: self.shape.size }
    }
}

/// A wire, by the indices of its nodes.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub output: usize,
    pub to: usize,
    pub row: usize,
    pub ty: Type,
    /// On the board.
    pub ends: [Pos2; 2],
}

/// A frame or a repeat zone.
pub struct Region {
    pub id: Name,
    pub members: Vec<usize>,
    pub rect: Rect,
}

pub struct Board {
    /// In the graph's order.
    pub nodes: OrderedMap<Name, BoardNode>,
    pub links: Vec<Link>,
    pub frames: Vec<Region>,
    pub zones: Vec<Region>,
    pub problems: FxHashMap<Name, Vec<Problem>>,
    pub bounds: Rect,
    /// Where the nodes with no saved position stand. They stay there while the graph is rewired.
    automatic: Positions,
    program: Option<Arc<Program>>,
    costs: OnceCell<Vec<Cost>>,
    shader_revision: u64,
    revision: u64,
}

impl Default for Board {
    fn default() -> Self {
        let (nodes, links, frames, zones, problems, automatic, program, costs) = Default::default();
        let (bounds, shader_revision, revision) = (Rect::NOTHING, 0, 0);
        Board { nodes, links, frames, zones, problems, bounds, automatic, program, costs, shader_revision, revision }
    }
}

impl Board {
    /// Gives whether the nodes themselves may have changed.
    pub fn refresh(&mut self, editing: &Editing, program: &Arc<Program>) -> bool {
        let document = &editing.document;
        let is_same_program = self.program.as_ref().is_some_and(|own| Arc::ptr_eq(own, program));
        let is_stale = !is_same_program || self.shader_revision != document.shader_revision();
        if is_stale {
            (self.program, self.costs) = (Some(program.clone()), OnceCell::new());
            self.read_nodes(editing, program);
            self.read_wires(editing.graph());
            self.find_zones();
        }
        if is_stale || self.revision != document.revision() {
            self.read_positions(editing);
        }
        (self.shader_revision, self.revision) = (document.shader_revision(), document.revision());
        is_stale
    }

    fn read_nodes(&mut self, editing: &Editing, program: &Program) {
        self.nodes.clear();
        for (index, (id, node)) in editing.graph().nodes.iter().enumerate() {
            let shape = Shape::of(editing.source(), node);
            // The program is a frame behind the canvas's own edits.
            let is_known = program.node_ids.get(index) == Some(id);
            let socket = |inferred: Type, declared: Type| Socket {
                ty: if is_known && inferred != Type::Any { inferred } else { declared },
                is_wired: false,
            };
            let rows = shape.rows.iter().map(|&input| (input as usize, &shape.signature.inputs[input as usize]));
            let inputs = rows.map(|(input, port)| socket(program.input_type(index, input), port.ty)).collect();
            let outputs = shape.signature.outputs.iter().enumerate();
            let outputs = outputs.map(|(output, port)| socket(program.output_type(index, output), port.ty)).collect();
            self.nodes.insert(id.clone(), BoardNode { shape, rect: Rect::NOTHING, inputs, outputs });
        }
        self.problems.clear();
        for problem in program.problems.0.iter().filter(|problem| problem.file.as_ref() == Some(editing.file)) {
            problem
                .node()
                .into_iter()
                .for_each(|id| self.problems.entry(id.clone()).or_default().push(problem.clone()));
        }
    }

    fn read_wires(&mut self, graph: &Graph) {
        self.links.clear();
        for (to, node) in graph.nodes.values().enumerate() {
            for (port, wire) in node.inputs.wires() {
                let (Some((from, output)), Some(row)) = (self.output_of(wire), self.nodes[to].shape.row_of(port))
                else {
                    continue;
                };
                self.nodes[to].inputs[row].is_wired = true;
                let source = &mut self.nodes[from].outputs[output];
                source.is_wired = true;
                self.links.push(Link { from, output, to, row, ty: source.ty, ends: [Pos2::ZERO; 2] });
            }
        }
    }

    /// A zone holds the two ends of a loop and whatever depends on its passes.
    fn find_zones(&mut self) {
        self.zones.clear();
        let mut readers = Vec::new();
        for zone in self.links.iter().filter(|link| link.ty == Type::Zone) {
            if readers.is_empty() {
                readers = vec![SmallVec::<[usize; 2]>::new(); self.nodes.len()];
                self.links.iter().for_each(|link| readers[link.from].push(link.to));
            }
            let mut members = vec![zone.to, zone.from];
            let mut seen: FxHashSet<_> = members.iter().copied().collect();
            let mut next = 1;
            while let Some(&member) = members.get(next) {
                let is_output = |node: usize| self.nodes[node].shape.signature.primitive() == Some(Primitive::Output);
                members.extend(readers[member].iter().filter(|&&reader| !is_output(reader) && seen.insert(reader)));
                next += 1;
            }
            self.zones.push(Region { id: self.id(zone.from).clone(), members, rect: Rect::NOTHING });
        }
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
            node.rect = Rect::from_min_size(corner.into(), to_egui(node.shape.size));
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
        for link in self.links.iter_mut().filter(|link| has_moved(link.from) || has_moved(link.to)) {
            link.ends = [nodes[link.from].output_port(link.output), nodes[link.to].input_port(link.row)];
        }
        let around = |members: &[usize]| members.iter().fold(Rect::NOTHING, |all, &node| all.union(nodes[node].rect));
        for frame in &mut self.frames {
            let inner = around(&frame.members);
            let outer = Block { min: to_glam(inner.min), size: to_glam(inner.size()) }.framed();
            frame.rect = Rect::from_min_size(to_egui(outer.min).to_pos2(), to_egui(outer.size));
        }
        self.zones.iter_mut().for_each(|zone| zone.rect = around(&zone.members).expand(11.0));
        let rects = nodes.values().map(|node| node.rect).chain(self.frames.iter().map(|frame| frame.rect));
        self.bounds = rects.fold(Rect::NOTHING, Rect::union);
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

    /// [`Board::pin`], if one of the nodes that are about to move has no saved position.
    /// Otherwise the file gains no lines, which another person's edit could conflict with.
    pub fn pin_before_moving<'a>(&self, editing: &mut Editing, mut ids: impl Iterator<Item = &'a Name>) -> Vec<Name> {
        if ids.all(|id| editing.graph().layout.contains_key(id)) { Vec::new() } else { self.pin(editing) }
    }

    /// Keeps a node with no saved position where it is under its new id.
    pub fn follow_rename(&mut self, from: &Name, to: &Name) {
        self.automatic.extend(self.automatic.get(from).map(|&corner| (to.clone(), corner)));
    }

    /// Moves nodes in the document and here, without reading the whole graph again.
    pub fn move_nodes(&mut self, editing: &mut Editing, corners: impl Iterator<Item = (Name, Pos2)>) {
        let mut has_moved = vec![false; self.nodes.len()];
        for (id, corner) in corners {
            if let Some((index, _, node)) = self.nodes.get_full_mut(&id) {
                edit::place(editing.document, [(id, to_glam(corner))]);
                (node.rect, has_moved[index]) = (Rect::from_min_size(corner.round(), node.rect.size()), true);
            }
        }
        self.follow_nodes(|node| has_moved[node]);
        self.revision = editing.document.revision();
    }

    pub fn id(&self, node: usize) -> &Name {
        self.nodes.get_index(node).expect("the index is the board's own").0
    }

    pub fn position(&self, id: &Name) -> Option<glam::Vec2> {
        Some(to_glam(self.nodes.get(id)?.rect.min))
    }

    pub fn bounds_of(&self, ids: &Ids) -> Rect {
        ids.iter().filter_map(|id| self.nodes.get(id)).fold(Rect::NOTHING, |all, node| all.union(node.rect))
    }

    /// A wire to a port that is not there starts from the first, where it can be seen and mended.
    pub fn output_of(&self, wire: &Wire) -> Option<(usize, usize)> {
        let (index, _, node) = self.nodes.get_full(&wire.node).filter(|(.., node)| !node.outputs.is_empty())?;
        Some((index, wire.port.as_ref().and_then(|port| node.shape.signature.output(port)).unwrap_or(0)))
    }

    pub fn type_of(&self, wire: &Wire) -> Type {
        self.output_of(wire).map_or(Type::Any, |(node, output)| self.nodes[node].outputs[output].ty)
    }

    /// An output as the renderer is asked for it.
    pub fn wire(&self, node: usize, output: usize) -> Wire {
        let port = (output > 0).then(|| self.nodes[node].shape.signature.outputs[output].name.clone());
        Wire { node: self.id(node).clone(), port }
    }

    /// The node and the input of a row.
    pub fn input(&self, node: usize, row: usize) -> (Name, Name) {
        (self.id(node).clone(), self.nodes[node].shape.port(row).name.clone())
    }

    /// What the file gives for a row.
    pub fn written<'a>(&self, graph: &'a Graph, node: usize, row: usize) -> Option<&'a Input> {
        let (shape, inputs) = (&self.nodes[node].shape, &graph.nodes.get(self.id(node))?.inputs);
        let respelt = || inputs.iter().find(|(port, _)| shape.row_of(port) == Some(row)).map(|(_, input)| input);
        inputs.get(&shape.port(row).name).or_else(respelt)
    }

    pub fn costs(&self) -> &[Cost] {
        self.costs.get_or_init(|| self.program.as_ref().map(|program| program.costs()).unwrap_or_default())
    }

    /// The nodes that touch `area`, from the lowest to the topmost.
    pub fn nodes_in(&self, area: Rect, selection: &Ids) -> Vec<usize> {
        let touching = self.nodes.iter().enumerate().filter(|(_, (_, node))| node.rect.intersects(area));
        let mut found: Vec<_> = touching
            .map(|(index, (id, node))| (node.shape.look != Look::Note, selection.contains(id), index))
            .collect();
        found.sort_unstable();
        found.into_iter().map(|(.., index)| index).collect()
    }
}
