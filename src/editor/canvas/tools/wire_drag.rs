//! A wire that is being dragged, and what it may be connected to.

use crate::base::{Name, Problem};
use crate::document::{Graph, Wire};
use crate::edit::metrics::NodeStyle;
use crate::edit::{self, Editing, Ids};
use crate::editor::canvas::geometry::graph::CanvasGeometry;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::InputId;
use crate::library::Type;
use egui::Pos2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WireEnd {
    Output(Wire),
    Input(InputId),
    /// The input that this node, whose user names its inputs, would add.
    NewInput(Name),
}

impl WireEnd {
    pub fn at_row(geometry: &CanvasGeometry, node: usize, row: usize) -> WireEnd {
        if row < geometry.nodes[node].inputs.len() {
            WireEnd::Input(geometry.input(node, row))
        } else {
            WireEnd::NewInput(geometry.id(node).clone())
        }
    }

    fn node(&self) -> &Name {
        match self {
            WireEnd::Output(Wire { node, .. }) | WireEnd::Input(InputId { node, .. }) | WireEnd::NewInput(node) => node,
        }
    }

    pub fn is_output(&self) -> bool {
        matches!(self, WireEnd::Output(_))
    }

    pub fn position(&self, geometry: &CanvasGeometry) -> Option<Pos2> {
        let node = geometry.nodes.get(self.node())?;
        Some(match self {
            WireEnd::Output(wire) => node.output_port(geometry.output_of(wire)?.1),
            WireEnd::Input(input) => node.input_port(node.metrics.row_of(&input.port)?),
            WireEnd::NewInput(_) => node.input_port(node.inputs.len()),
        })
    }

    /// What an output gives, or what an input is declared to take.
    pub fn ty(&self, geometry: &CanvasGeometry) -> Type {
        match self {
            WireEnd::Output(wire) => geometry.type_of(wire),
            WireEnd::Input(input) => {
                geometry.row_of(input).map_or(Type::Any, |(node, row)| geometry.nodes[node].metrics.port(row).ty)
            }
            WireEnd::NewInput(_) => Type::Any,
        }
    }

    /// Wires an output and an input, given in either order.
    pub fn connect(&self, editing: &mut Editing, other: &WireEnd) -> Result<(), Problem> {
        self.connect_through(editing, other, false)
    }

    /// The same, with a portal or a line.
    pub fn connect_through(&self, editing: &mut Editing, other: &WireEnd, is_portal: bool) -> Result<(), Problem> {
        let (from, port, input) = match (self, other) {
            (WireEnd::Output(from), input @ WireEnd::Input(id))
            | (input @ WireEnd::Input(id), WireEnd::Output(from)) => (from, id.port.clone(), input),
            (WireEnd::Output(from), input @ WireEnd::NewInput(id))
            | (input @ WireEnd::NewInput(id), WireEnd::Output(from)) => {
                (from, editing.add_port(id).unwrap_or_default(), input)
            }
            _ => return Err(same_side()),
        };
        let output = from.port.as_ref().and_then(|port| editing.signature(&from.node)?.output(port)).unwrap_or(0);
        let from = editing.wire_from(&from.node, output).unwrap_or_else(|| from.clone());
        editing.connect(from, input.node(), &port)?;
        if is_portal {
            editing.set_portal(input.node(), &port, true);
        }
        Ok(())
    }
}

fn same_side() -> Problem {
    Problem::error("a wire goes from an output to an input")
}

pub struct WireDrag {
    /// The end that stays.
    pub fixed: WireEnd,
    /// The input that the wire was pulled out of. It stays wired until the drop.
    pub detached: Option<InputId>,
    /// The nodes that it would make a cycle with.
    forbidden: Ids,
    pub target: Option<WireEnd>,
    /// Why the port under the pointer does not take it.
    pub refusal: Option<Problem>,
}

impl WireDrag {
    pub fn new(graph: &Graph, fixed: WireEnd, detached: Option<InputId>) -> WireDrag {
        let start = [fixed.node().clone()];
        let forbidden = if fixed.is_output() { edit::upstream(graph, start) } else { edit::downstream(graph, start) };
        WireDrag { fixed, detached, forbidden, target: None, refusal: None }
    }

    pub fn may_reach(&self, geometry: &CanvasGeometry, end: &WireEnd) -> bool {
        *end == self.fixed || self.refusal_of(geometry, end).is_none()
    }

    /// Finds the target, or the refusal, for what is under the pointer.
    pub fn hover(&mut self, geometry: &CanvasGeometry, hit: Hit) {
        let end = self.end_at(geometry, hit);
        self.refusal = end.as_ref().and_then(|end| self.refusal_of(geometry, end));
        self.target = end.filter(|_| self.refusal.is_none());
    }

    fn refusal_of(&self, geometry: &CanvasGeometry, end: &WireEnd) -> Option<Problem> {
        let fixed_type = self.fixed.ty(geometry);
        let other_type = end.ty(geometry);
        let takes_anything = |end: &WireEnd| {
            let node = geometry.nodes.get(end.node());
            !end.is_output() && node.is_some_and(|node| node.metrics.style == NodeStyle::Reroute)
        };
        if end.is_output() == self.fixed.is_output() {
            Some(same_side())
        } else if self.forbidden.contains(end.node()) {
            Some(edit::would_cycle())
        } else if !fixed_type.accepts(other_type) && !takes_anything(end) && !takes_anything(&self.fixed) {
            Some(Problem::error(format!("a {} does not fit a {}", fixed_type.noun(), other_type.noun())))
        } else {
            None
        }
    }

    /// A row stands for its port, and the rest of a node for the port that suits best.
    fn end_at(&self, geometry: &CanvasGeometry, hit: Hit) -> Option<WireEnd> {
        let index = hit.node()?;
        let node = &geometry.nodes[index];
        if geometry.id(index) == self.fixed.node() || node.metrics.style == NodeStyle::Note {
            return None;
        }
        let ty = self.fixed.ty(geometry);
        if !self.fixed.is_output() {
            let output = match hit {
                Hit::Output(_, output) => output,
                _ if node.outputs.is_empty() => return None,
                _ => edit::best_output(&node.metrics.signature, ty).unwrap_or(0),
            };
            return Some(WireEnd::Output(geometry.wire(index, output)));
        }
        if let Hit::Input(_, row) | Hit::Row(_, row) = hit {
            return Some(WireEnd::at_row(geometry, index, row));
        }
        let best = edit::best_input(&node.metrics.signature, ty).and_then(|port| node.metrics.row_of(&port.name));
        let is_free = |&row: &usize| node.inputs.get(row).is_none_or(|port| !port.is_wired && port.ty.accepts(ty));
        let free = best.into_iter().chain(0..node.row_count()).find(is_free);
        let first = (!node.inputs.is_empty()).then_some(0);
        Some(WireEnd::at_row(geometry, index, free.or(best).or(first)?))
    }

    pub fn commit(&self, editing: &mut Editing) -> Result<(), Problem> {
        if matches!(&self.target, Some(WireEnd::Input(input)) if self.detached.as_ref() == Some(input)) {
            return Ok(());
        }
        if let Some(target) = &self.target {
            let is_portal = self.detached.as_ref().is_some_and(|input| editing.is_portal(&input.node, &input.port));
            self.fixed.connect_through(editing, target, is_portal)?;
        }
        if let Some(InputId { node, port }) = &self.detached {
            editing.disconnect(node, port);
        }
        Ok(())
    }
}
