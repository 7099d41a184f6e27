//! A graph being edited, with undo and redo.

use super::change::{Edit, Rename, Target, ValueKey};
use super::graph::Graph;
use super::snapshot::Snapshot;
use crate::base::Value;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// How many steps can be undone.
const UNDO_DEPTH: usize = 1000;

/// The edits that lead to another state. No two of them have the same target.
#[derive(Debug)]
struct Step {
    edits: Vec<Edit>,
    state: u64,
}

/// When each part of the graph last changed.
#[derive(Debug, Default)]
struct ChangeLog {
    by_revision: BTreeMap<u64, Target>,
    by_target: FxHashMap<Target, u64>,
}

impl ChangeLog {
    fn record(&mut self, target: Target, revision: u64) {
        if let Some(earlier) = self.by_target.insert(target.clone(), revision) {
            self.by_revision.remove(&earlier);
        }
        self.by_revision.insert(revision, target);
    }

    fn since(&self, revision: u64) -> impl Iterator<Item = &Target> {
        self.by_revision.range(revision + 1..).map(|(_, target)| target)
    }
}

/// Edits gather in an open step until [`Document::end_step`], so a whole gesture is undone at once.
#[derive(Debug, Default)]
pub struct Document {
    graph: Graph,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    open: Vec<Edit>,
    open_targets: FxHashSet<Target>,
    /// The revision at which the last finished step was first made.
    state: u64,
    saved_state: Option<u64>,
    revision: u64,
    shader_revision: u64,
    structure_revision: u64,
    renames: Vec<Rename>,
    log: ChangeLog,
    /// The latest snapshot whose graph has been copied, and the latest of all.
    base: Option<Snapshot>,
    latest: Option<Snapshot>,
    /// The revision at which the graph was last rewritten, which the log does not record.
    rewritten_at: u64,
}

impl Document {
    /// A document that counts as saved.
    pub fn new(graph: Graph) -> Self {
        Document { graph, saved_state: Some(0), ..Document::default() }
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

    /// Like [`Document::shader_revision`], but also blind to a value that changes to another of its kind.
    pub fn structure_revision(&self) -> u64 {
        self.structure_revision
    }

    /// The values that differ from a snapshot's; `None` if more than values has changed that a shader depends on.
    pub fn values_changed_from(&self, snapshot: &Snapshot) -> Option<Vec<(ValueKey, Value)>> {
        if snapshot.revision() < self.rewritten_at {
            return None;
        }
        let mut values = Vec::new();
        for target in self.log.since(snapshot.revision()).filter(|target| target.affects_shader()) {
            let changes = target.copy_from(&self.graph).value_changes(snapshot.graph())?;
            values.extend(changes.into_iter().map(|change| (change.key, change.value)));
        }
        Some(values)
    }

    /// The graph as it is now. Only the first snapshot copies it on this thread.
    pub fn snapshot(&mut self) -> Snapshot {
        if let Some(latest) = &self.latest {
            if latest.revision() == self.revision {
                return latest.clone();
            }
            if let Some(graph) = latest.copied_graph() {
                self.base = Some(Snapshot::new(latest.revision(), graph.clone(), Vec::new()));
            }
        }
        let base =
            self.base.get_or_insert_with(|| Snapshot::new(self.revision, Arc::new(self.graph.clone()), Vec::new()));
        let edits = self.log.since(base.revision()).map(|target| target.copy_from(&self.graph)).collect();
        self.latest.insert(Snapshot::new(self.revision, base.graph().clone(), edits)).clone()
    }

    /// Names the last finished step. Undo and redo bring back the number that a state had.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// Changes the graph and all of its history, as no step. So when a file moves, undo brings back no stale path.
    pub fn rewrite(&mut self, change: impl Fn(&mut Graph)) {
        self.end_step();
        change(&mut self.graph);
        let mut scratch = Graph::default();
        for edit in self.undo.iter_mut().chain(&mut self.redo).flat_map(|step| &mut step.edits) {
            edit.exchange(&mut scratch);
            change(&mut scratch);
            edit.exchange(&mut scratch);
        }
        self.revision += 1;
        self.shader_revision += 1;
        self.structure_revision += 1;
        self.rewritten_at = self.revision;
        self.base = None;
        self.latest = None;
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

    /// Records a rename that has been applied, for the graphs and scenes that use this graph to follow.
    pub fn note_rename(&mut self, rename: Rename) {
        let joined = self.renames.last().and_then(|last| last.then(&rename));
        if joined.is_some() {
            self.renames.pop();
        }
        let rename = joined.unwrap_or(rename);
        if rename != rename.reversed() {
            self.renames.push(rename);
        }
    }

    /// Those noted since [`Document::clear_renames`], in order. A name typed letter by letter is one.
    pub fn renames(&self) -> &[Rename] {
        &self.renames
    }

    pub fn clear_renames(&mut self) {
        self.renames.clear();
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

    /// Takes back the edits of the open step, and the renames noted with them.
    pub fn cancel_step(&mut self) {
        for mut edit in std::mem::take(&mut self.open) {
            self.exchange(&mut edit);
        }
        self.open_targets.clear();
        self.renames.clear();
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

    /// Undoes or redoes one step if that leads to `state`, and tells whether it did.
    pub fn step_to(&mut self, state: u64) -> bool {
        self.end_step();
        if self.undo.back().is_some_and(|step| step.state == state) {
            self.undo();
        } else if self.redo.last().is_some_and(|step| step.state == state) {
            self.redo();
        }
        self.state == state
    }

    pub fn clear_redo(&mut self) {
        self.redo.clear();
    }

    pub fn is_saved(&self) -> bool {
        self.open.is_empty() && self.saved_state == Some(self.state)
    }

    pub fn mark_saved(&mut self) {
        self.end_step();
        self.mark_saved_at(self.state);
    }

    /// For a file that was written in the background, while the user may have gone on editing.
    pub fn mark_saved_at(&mut self, state: u64) {
        self.saved_state = Some(state);
    }

    /// For a graph that no file holds, such as one recovered after a crash.
    pub fn mark_unsaved(&mut self) {
        self.saved_state = None;
    }

    fn replay(&mut self, step: &mut Step) {
        for edit in &mut step.edits {
            self.exchange(edit);
        }
        std::mem::swap(&mut self.state, &mut step.state);
    }

    fn exchange(&mut self, edit: &mut Edit) {
        self.revision += 1;
        let target = edit.target();
        if target.affects_shader() {
            self.shader_revision += 1;
            let changes = edit.value_changes(&self.graph);
            if changes.is_none_or(|all| all.iter().any(|change| change.replaces_default)) {
                self.structure_revision += 1;
            }
        }
        // Before the first snapshot nobody asks what has changed.
        if self.base.is_some() {
            self.log.record(target, self.revision);
        }
        edit.exchange(&mut self.graph);
    }
}
