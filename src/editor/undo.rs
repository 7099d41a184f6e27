//! One Undo for a graph, its scene, and what an edit to a subgraph does to the graphs that use it.

use super::Editor;
use super::sheet::SheetId;
use super::stage::Moment;
use crate::base::{Location, Name};
use crate::document::{Document, Edit, Input, Node, Wire};
use crate::edit;
use crate::library::{Port, Signature};
use crate::project::Imports;

const MOST_LINKS: usize = 1000;

/// One graph's part in a change to several, with its state before and after.
#[derive(Clone, Copy)]
struct Part {
    sheet: SheetId,
    states: [u64; 2],
}

#[derive(Default)]
pub struct Links {
    /// Steps in different graphs that are undone and redone together.
    links: Vec<Vec<Part>>,
    /// The active graph's state and ports when its last gesture ended.
    settled: Option<(Moment, Signature)>,
}

impl Editor {
    fn moment(&self) -> Option<Moment> {
        self.workspace.active().map(|sheet| (sheet.id, sheet.document.state()))
    }

    /// Ends the gesture. If it renamed or removed a port of a subgraph, the open graphs that use the port follow.
    pub(super) fn end_step(&mut self) {
        self.workspace.sheets.iter_mut().for_each(|sheet| sheet.document.end_step());
        let (Some(moment), Some(sheet)) = (self.moment(), self.workspace.active()) else { return };
        self.stages.values_mut().for_each(|stage| stage.end_step(moment));
        if self.links.settled.as_ref().is_some_and(|(settled, _)| *settled == moment) {
            return;
        }
        let (file, ports) = (sheet.file.clone(), Signature::of_graph("", sheet.graph(), &sheet.file));
        let before = self.links.settled.take().filter(|((id, _), _)| *id == sheet.id);
        if let Some(((id, state), old)) = before
            && (old.inputs.iter().any(|port| ports.input(&port.name).is_none())
                || old.outputs.iter().any(|port| ports.output(&port.name).is_none()))
        {
            let mut link = self.edit_users(id, &file, |document, user, imports| {
                follow_renamed_ports(document, user, &file, [&old, &ports]);
                edit::drop_dead_ports(document, user, imports);
            });
            link.push(Part { sheet: id, states: [state, moment.1] });
            self.links.links.push(link);
            self.links.links.drain(..self.links.links.len().saturating_sub(MOST_LINKS));
        }
        self.links.settled = Some((moment, ports));
    }

    /// Makes one step in each other open graph that has `file` as a node.
    fn edit_users(
        &mut self,
        used: SheetId,
        file: &Location,
        change: impl Fn(&mut Document, &Location, &mut Imports),
    ) -> Vec<Part> {
        self.workspace.refresh();
        let mut parts = Vec::new();
        for user in self.workspace.sheets.iter_mut().filter(|sheet| sheet.id != used) {
            if user.graph().nodes.values().any(|node| is_use_of(node, &user.file, file)) {
                let before = user.document.state();
                change(&mut user.document, &user.file, &mut self.workspace.imports);
                user.document.end_step();
                parts.push(Part { sheet: user.id, states: [before, user.document.state()] });
            }
        }
        parts.retain(|part| part.states[0] != part.states[1]);
        parts
    }

    /// Whether the next step to undo or redo is the scene's, not the graph's.
    fn is_scene_next(&self, redo: bool) -> bool {
        let (Some(sheet), Some(stage)) = (self.workspace.active(), self.stage()) else { return false };
        let graph_has_one = if redo { sheet.document.can_redo() } else { sheet.document.can_undo() };
        stage.next_step(redo).is_some_and(|moment| Some(moment) == self.moment() || !graph_has_one)
    }

    pub(super) fn can_step(&self, redo: bool) -> bool {
        let Some(sheet) = self.workspace.active().filter(|_| !self.is_canvas_busy()) else { return false };
        self.is_scene_next(redo) || if redo { sheet.document.can_redo() } else { sheet.document.can_undo() }
    }

    /// Undoes or redoes one step.
    pub(super) fn step(&mut self, redo: bool) {
        self.end_step();
        if self.is_scene_next(redo) {
            return self.stage_mut().map_or((), |stage| stage.take_step(redo));
        }
        let step = |document: &mut Document| if redo { document.redo() } else { document.undo() };
        let Some(sheet) = self.workspace.active_mut() else { return };
        let (id, from) = (sheet.id, sheet.document.state());
        step(&mut sheet.document);
        let to = sheet.document.state();
        let states = if redo { [from, to] } else { [to, from] };
        let link =
            self.links.links.iter().find(|link| link.iter().any(|part| part.sheet == id && part.states == states));
        for part in link.into_iter().flatten().filter(|part| part.sheet != id) {
            // A graph that has been edited since keeps its edits.
            let other = self.workspace.get_mut(part.sheet).map(|sheet| &mut sheet.document);
            other.filter(|document| document.state() == part.states[usize::from(!redo)]).map(step);
        }
        self.forget_ports();
    }

    /// After a change that was no edit, such as a reload: the graphs that use this one must not follow it.
    pub(super) fn forget_ports(&mut self) {
        self.links.settled = None;
        self.end_step();
    }
}

pub fn is_use_of(node: &Node, user: &Location, file: &Location) -> bool {
    match (node.subgraph(), file) {
        (Some(written), _) => user.join(written) == *file,
        (None, Location::Builtin(name)) => name.strip_prefix("nodes/") == Some(&node.op),
        _ => false,
    }
}

/// Changes each node of the graph at `user` that stands for the graph `file`.
pub fn edit_uses(document: &mut Document, user: &Location, file: &Location, change: impl Fn(&mut Node)) {
    let uses = document.graph().nodes.iter().filter(|(_, node)| is_use_of(node, user, file));
    let uses: Vec<_> = uses.map(|(id, node)| (id.clone(), node.clone())).collect();
    for (id, mut node) in uses {
        change(&mut node);
        document.apply(Edit::Node(id, Some(node)));
    }
}

/// A port counts as renamed if a new name stands in its place.
fn follow_renamed_ports(document: &mut Document, user: &Location, file: &Location, [old, new]: [&Signature; 2]) {
    let renamed = |old: &[Port], new: &[Port], name: &mut Name| {
        let has = |ports: &[Port], name: &str| ports.iter().any(|port| port.name.eq_ignore_ascii_case(name));
        let place = old.iter().position(|port| port.name.eq_ignore_ascii_case(name));
        if let Some(port) = place.filter(|_| old.len() == new.len()).map(|place| &new[place])
            && !has(new, name)
            && !has(old, &port.name)
        {
            *name = port.name.clone();
        }
    };
    edit_uses(document, user, file, |node| {
        node.inputs.iter_mut().for_each(|(port, _)| renamed(&old.inputs, &new.inputs, port))
    });
    let nodes = &document.graph().nodes;
    let is_from_use = |wire: &Wire| nodes.get(&wire.node).is_some_and(|node| is_use_of(node, user, file));
    let mut edits = Vec::new();
    for (id, node) in nodes.iter().filter(|(_, node)| node.inputs.wires().any(|(_, wire)| is_from_use(wire))) {
        let mut node = node.clone();
        for (_, input) in node.inputs.iter_mut() {
            if let Input::Wire(wire) = input
                && is_from_use(wire)
                && let Some(port) = &mut wire.port
            {
                renamed(&old.outputs, &new.outputs, port);
            }
        }
        edits.push(Edit::Node(id.clone(), Some(node)));
    }
    edits.into_iter().for_each(|edit| document.apply(edit));
}
