//! Dragging a wire: what it may be plugged into, and the graph as it would then be.

use super::Canvas;
use super::board::Board;
use super::hit::Hit;
use super::palette::Purpose;
use crate::base::{Name, Problem};
use crate::document::{Document, Graph, Wire};
use crate::edit::metrics::Look;
use crate::edit::{self, Editing, Ids};
use crate::library::Type;
use egui::Pos2;
use std::sync::Arc;

/// One end of a wire.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Output(Wire),
    /// With no port, the one that a node with open inputs would add.
    Input(Name, Option<Name>),
}

impl End {
    pub fn input(board: &Board, node: usize, row: usize) -> End {
        let shape = &board.nodes[node].shape;
        End::Input(board.id(node).clone(), (row < shape.rows.len()).then(|| shape.port(row).name.clone()))
    }

    fn node(&self) -> &Name {
        match self {
            End::Output(Wire { node, .. }) | End::Input(node, _) => node,
        }
    }

    pub fn position(&self, board: &Board) -> Option<Pos2> {
        let node = board.nodes.get(self.node())?;
        Some(match self {
            End::Output(wire) => node.output_port(board.output_of(wire)?.1),
            End::Input(_, None) => node.input_port(node.inputs.len()),
            End::Input(_, Some(port)) => node.input_port(node.shape.row_of(port)?),
        })
    }

    pub fn ty(&self, board: &Board) -> Type {
        let input = |id: &Name, port: &Name| {
            board.nodes.get(id).and_then(|node| Some(node.shape.port(node.shape.row_of(port)?).ty))
        };
        match self {
            End::Output(wire) => board.type_of(wire),
            End::Input(id, port) => port.as_ref().and_then(|port| input(id, port)).unwrap_or(Type::Any),
        }
    }
}

/// Wires an output and an input, given in either order.
pub fn plug(editing: &mut Editing, ends: [&End; 2]) -> Result<(), Problem> {
    let ([End::Output(from), End::Input(id, port)] | [End::Input(id, port), End::Output(from)]) = ends else {
        return Err(Problem::error("a wire goes from an output to an input"));
    };
    let output = from.port.as_ref().and_then(|port| editing.signature(&from.node)?.output(port)).unwrap_or(0);
    let from = editing.wire_from(&from.node, output).unwrap_or_else(|| from.clone());
    let port = port.clone().or_else(|| editing.add_port(id)).unwrap_or_default();
    editing.connect(from, id, &port)
}

/// A graph that the viewport shows for as long as the user is about to make it.
pub struct Trial {
    key: egui::Id,
    pub graph: Arc<Graph>,
}

pub struct WireDrag {
    /// The end that stays.
    pub held: End,
    /// The input that the wire was pulled out of. It stays wired until the drop.
    pub lifted: Option<(Name, Name)>,
    /// The nodes that it would make a cycle with.
    forbidden: Ids,
    pub target: Option<End>,
    /// Why the port under the pointer does not take it.
    pub refusal: Option<Problem>,
}

impl WireDrag {
    pub fn new(graph: &Graph, held: End, lifted: Option<(Name, Name)>) -> WireDrag {
        let forbidden = match &held {
            End::Output(wire) => edit::upstream(graph, [wire.node.clone()]),
            End::Input(id, _) => edit::downstream(graph, [id.clone()]),
        };
        WireDrag { held, lifted, forbidden, target: None, refusal: None }
    }

    pub fn may_reach(&self, board: &Board, end: &End) -> bool {
        *end == self.held || self.refuse(board, end).is_none()
    }

    fn refuse(&self, board: &Board, end: &End) -> Option<Problem> {
        let [held, other] = [&self.held, end].map(|end| end.ty(board));
        let is_reroute = |end: &End| matches!(end, End::Input(id, _) if board.nodes[id].shape.look == Look::Reroute);

        if std::mem::discriminant(end) == std::mem::discriminant(&self.held) {
            Some(Problem::error("a wire goes from an output to an input"))
        } else if self.forbidden.contains(end.node()) {
            Some(edit::would_cycle())
        } else if !held.accepts(other) && !is_reroute(end) && !is_reroute(&self.held) {
            Some(Problem::error(format!("a {} does not fit a {}", held.noun(), other.noun())))
        } else {
            None
        }
    }

    /// A row stands for its port, and the rest of a node for the port that suits best.
    fn aim(&self, board: &Board, hit: Hit) -> Option<End> {
        let (index, ty) = (hit.node()?, self.held.ty(board));
        let (node, id) = (&board.nodes[index], board.id(index));
        let output = |output| End::Output(board.wire(index, output));
        match (&self.held, hit) {
            _ if id == self.held.node() || node.shape.look == Look::Note => None,
            (End::Output(_), Hit::Input(_, row) | Hit::Row(_, row)) => Some(End::input(board, index, row)),
            (End::Input(..), Hit::Output(_, chosen)) => Some(output(chosen)),
            (End::Input(..), _) => {
                (!node.outputs.is_empty()).then(|| output(edit::best_output(&node.shape.signature, ty).unwrap_or(0)))
            }
            (End::Output(_), _) => {
                let best = edit::best_input(&node.shape.signature, ty).and_then(|port| node.shape.row_of(&port.name));
                let is_free =
                    |&row: &usize| node.inputs.get(row).is_none_or(|socket| !socket.is_wired && socket.ty.accepts(ty));
                let free = best.into_iter().chain(0..node.row_count()).find(is_free);
                free.or(best).or((!node.inputs.is_empty()).then_some(0)).map(|row| End::input(board, index, row))
            }
        }
    }

    fn commit(&self, editing: &mut Editing) -> Result<(), Problem> {
        let is_put_back = |(id, port): &&(Name, Name)| self.target == Some(End::Input(id.clone(), Some(port.clone())));
        if self.lifted.as_ref().filter(is_put_back).is_some() {
            return Ok(());
        }
        self.target.iter().try_for_each(|target| plug(editing, [&self.held, target]))?;
        self.lifted.iter().for_each(|(id, port)| editing.disconnect(id, port));
        Ok(())
    }
}

impl Canvas {
    /// Makes the trial graph by doing `edit` to a copy, unless the one for `key` is made already.
    pub(super) fn try_out(&mut self, editing: &mut Editing, key: egui::Id, edit: impl FnOnce(&mut Editing) -> bool) {
        if self.trial.as_ref().is_none_or(|trial| trial.key != key) {
            let document = &mut Document::new(editing.graph().clone());
            let is_made = edit(&mut Editing { document, file: editing.file, imports: editing.imports });
            self.trial = is_made.then(|| Trial { key, graph: Arc::new(document.graph().clone()) });
        }
    }

    pub(super) fn drag_wire(&mut self, editing: &mut Editing, drag: &mut WireDrag, pointer: Pos2) {
        let aimed = drag.aim(&self.board, self.hit(pointer));
        drag.refusal = aimed.as_ref().and_then(|end| drag.refuse(&self.board, end));
        drag.target = aimed.filter(|_| drag.refusal.is_none());
        match &drag.target {
            Some(target) => self.try_out(editing, egui::Id::new(target), |copy| drag.commit(copy).is_ok()),
            None => self.trial = None,
        }
    }

    /// On the empty canvas a pulled wire goes, and a new one opens the palette.
    pub(super) fn drop_wire(&mut self, editing: &mut Editing, drag: WireDrag, pointer: Pos2) {
        if let Some(refusal) = drag.refusal {
            self.tell(refusal);
        } else if drag.target.is_some() || drag.lifted.is_some() {
            drag.commit(editing).unwrap_or_else(|problem| self.tell(problem));
        } else if self.view.rect.contains(pointer) && self.hit(pointer).node().is_none() {
            self.open_palette(editing, pointer, Purpose::Plug(drag.held));
        }
    }
}
