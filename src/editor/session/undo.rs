//! One Undo for a graph and its scene.

use super::graph_tab::{DocumentId, TabId};
use super::links::Transition;
use super::scene_document::{Direction, GraphState};
use super::state::Session;

impl Session {
    /// Ends the gesture, in every document that it changed.
    pub fn end_step(&mut self) {
        let (links, mut documents) = self.linked_documents();
        links.end_step(&mut documents);
    }

    pub fn can_step(&self, direction: Direction) -> bool {
        self.next_to_step(direction).is_some()
    }

    /// Undoes or redoes one step.
    pub fn step(&mut self, direction: Direction) {
        self.end_step();
        let Some(id) = self.next_to_step(direction) else { return };
        let (links, mut documents) = self.linked_documents();
        let from = documents.state(&id).unwrap_or_default();
        match &id {
            DocumentId::Graph(id) if let Some(tab) = documents.tabs.get_mut(*id) => match direction {
                Direction::Undo => tab.document.undo(),
                Direction::Redo => tab.document.redo(),
            },
            DocumentId::Scene(id) if let Some(scene) = documents.scenes.get_mut(id) => scene.step(direction),
            _ => {}
        }
        let to = documents.state(&id).unwrap_or_default();
        links.stepped(&mut documents, &id, Transition { from, to });
    }

    /// Takes back what a graph's unsaved edits did to other documents, but for those that are to `keep` it.
    pub(super) fn unfollow(&mut self, id: TabId, keep: impl Fn(&DocumentId) -> bool) {
        self.end_step();
        let (links, mut documents) = self.linked_documents();
        links.discard(&mut documents, id, keep);
    }

    pub(super) fn graph_state(&self) -> Option<GraphState> {
        let tab = self.tabs.active().or(self.tabs.first())?;
        Some(GraphState { tab: tab.id, state: tab.document.state() })
    }

    /// The scene's step comes first if the graph is as it was when that step was made.
    fn next_to_step(&self, direction: Direction) -> Option<DocumentId> {
        let tab = self.tabs.active()?;
        let graph_has_one = match direction {
            Direction::Undo => tab.document.can_undo(),
            Direction::Redo => tab.document.can_redo(),
        };
        let scene_step = self.scene().and_then(|scene| scene.next_step(direction));
        if scene_step.is_some() && (scene_step == self.graph_state() || !graph_has_one) {
            return Some(DocumentId::Scene(self.tabs.root()?.scene().clone()));
        }
        graph_has_one.then_some(DocumentId::Graph(tab.id))
    }
}
