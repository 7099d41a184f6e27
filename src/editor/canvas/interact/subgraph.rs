//! Turns the selection into a subgraph.

use crate::edit::{Editing, Ids};
use crate::editor::canvas::api::CanvasRequest;
use crate::editor::canvas::state::Canvas;

impl Canvas {
    pub(super) fn make_subgraph(&mut self, editing: &mut Editing) {
        let file = editing.draft_location(&self.selection);
        match editing.make_subgraph(&self.selection, &file, |id| self.geometry.position(id)) {
            Ok((id, subgraph)) => {
                self.selection = Ids::from_iter([id]);
                self.geometry.pin(editing);
                self.requests.push(CanvasRequest::KeepDraft(file, subgraph));
            }
            Err(problem) => self.tell(problem),
        }
    }
}
