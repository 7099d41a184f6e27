//! A graph being edited, with undo and redo.

use super::{Frame, Graph, Node, Param, Settings};
use crate::base::comments::Comments;
use crate::base::{Location, Name, OrderedMap};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant, swap};

/// How many steps can be undone.
const UNDO_DEPTH: usize = 1000;

/// Replaces one part of a graph; `None` removes it. Every larger action is a series of these.
#[derive(Clone, Debug)]
pub enum Edit {
    Node(Name, Option<Node>),
    Position(Name, Option<[f32; 2]>),
    Frame(Name, Option<Frame>),
    Params(OrderedMap<Name, Param>),
    Settings(Settings),
    Comments(Comments),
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
            Edit::Settings(settings) => swap(&mut graph.settings, settings),
            Edit::Comments(comments) => swap(&mut graph.comments, comments),
        }
    }

    fn changes(&self, graph: &Graph) -> bool {
        match self {
            Edit::Node(id, node) => graph.nodes.get(id) != node.as_ref(),
            Edit::Position(id, position) => graph.layout.get(id) != position.as_ref(),
            Edit::Frame(id, frame) => graph.frames.get(id) != frame.as_ref(),
            Edit::Params(params) => graph.params.as_slice() != params.as_slice(),
            Edit::Settings(settings) => graph.settings != *settings,
            Edit::Comments(comments) => graph.comments != *comments,
        }
    }

    fn target(&self) -> (Discriminant<Edit>, Name) {
        match self {
            Edit::Node(id, _) | Edit::Position(id, _) | Edit::Frame(id, _) => (discriminant(self), id.clone()),
            _ => (discriminant(self), Name::default()),
        }
    }

    fn affects_shader(&self) -> bool {
        matches!(self, Edit::Node(..) | Edit::Params(_) | Edit::Settings(_))
    }
}

/// The edits that lead back to an earlier state. No two of them have the same target.
#[derive(Debug)]
struct Step {
    edits: Vec<Edit>,
    state: u64,
}

/// Edits gather in an open step until [`Document::end_step`], so a whole gesture is undone at once.
#[derive(Debug)]
pub struct Document {
    graph: Graph,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    open: Vec<Edit>,
    open_targets: FxHashSet<(Discriminant<Edit>, Name)>,
    /// The revision at which the last finished step was first made.
    state: u64,
    saved_state: Option<u64>,
    revision: u64,
    shader_revision: u64,
}

impl Document {
    /// A document that counts as saved.
    pub fn new(graph: Graph) -> Self {
        let (undo, redo, open, open_targets) = Default::default();
        Document {
            graph,
            undo,
            redo,
            open,
            open_targets,
            state: 0,
            saved_state: Some(0),
            revision: 0,
            shader_revision: 0,
        }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Grows with every change, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Like [`Document::revision`], but blind to positions, frames and comments.
    pub fn shader_revision(&self) -> u64 {
        self.shader_revision
    }

    /// Names the last finished step. Undo and redo bring back the number that a state had.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// [`Graph::relocate`] for the graph and its history, so that undo brings back no stale path.
    pub fn relocate(&mut self, from: &Location, to: &Location) {
        self.end_step();
        self.graph.relocate(from, to);
        let mut scratch = Graph::default();
        for edit in self.undo.iter_mut().chain(&mut self.redo).flat_map(|step| &mut step.edits) {
            edit.exchange(&mut scratch);
            scratch.relocate(from, to);
            edit.exchange(&mut scratch);
        }
        self.revision += 1;
        self.shader_revision += 1;
    }

    pub fn apply(&mut self, mut edit: Edit) {
        if !edit.changes(&self.graph) {
            return;
        }
        self.exchange(&mut edit);
        // Only the first inverse matters, so a long drag keeps one.
        if self.open_targets.insert(edit.target()) {
            self.open.push(edit);
        }
    }

    /// Ends the gesture. One that left everything as it was makes no step.
    pub fn end_step(&mut self) {
        let mut edits = std::mem::take(&mut self.open);
        self.open_targets.clear();
        edits.retain(|edit| edit.changes(&self.graph));
        if edits.is_empty() {
            return;
        }
        if self.undo.len() == UNDO_DEPTH {
            self.undo.pop_front();
        }
        self.undo.push_back(Step { edits, state: self.state });
        self.redo.clear();
        self.state = self.revision;
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty() || !self.open.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_step();
        if let Some(mut step) = self.undo.pop_back() {
            self.replay(&mut step);
            self.redo.push(step);
        }
    }

    pub fn redo(&mut self) {
        self.end_step();
        if let Some(mut step) = self.redo.pop() {
            self.replay(&mut step);
            self.undo.push_back(step);
        }
    }

    pub fn is_saved(&self) -> bool {
        self.open.is_empty() && self.saved_state == Some(self.state)
    }

    pub fn mark_saved(&mut self) {
        self.end_step();
        self.saved_state = Some(self.state);
    }

    /// For a graph that no file holds, such as one recovered after a crash.
    pub fn mark_unsaved(&mut self) {
        self.saved_state = None;
    }

    fn replay(&mut self, step: &mut Step) {
        step.edits.iter_mut().for_each(|edit| self.exchange(edit));
        swap(&mut self.state, &mut step.state);
    }

    fn exchange(&mut self, edit: &mut Edit) {
        edit.exchange(&mut self.graph);
        self.revision += 1;
        self.shader_revision += u64::from(edit.affects_shader());
    }
}
