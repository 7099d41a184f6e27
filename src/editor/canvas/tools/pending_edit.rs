//! An edit that is previewed before it is made.

use crate::base::Problem;
use crate::document::{Document, Graph};
use crate::edit::Editing;
use std::sync::Arc;

/// The graph as it would be after an edit, which the viewport shows for as long as the user is about to make it.
pub struct PendingEdit {
    /// Tells one edit from another.
    key: egui::Id,
    /// `None` if the edit is refused, which is kept so that the graph is not copied again in each frame.
    pub graph: Option<Arc<Graph>>,
}

impl PendingEdit {
    /// Does `edit` to a copy of the graph, unless `pending` is of the same `key` already.
    pub fn update(
        pending: &mut Option<PendingEdit>,
        editing: &mut Editing,
        key: egui::Id,
        edit: impl FnOnce(&mut Editing) -> Result<(), Problem>,
    ) {
        if pending.as_ref().is_none_or(|pending| pending.key != key) {
            let document = &mut Document::new(editing.graph().clone());
            let made = edit(&mut Editing { document, file: editing.file, imports: editing.imports });
            *pending = Some(PendingEdit { key, graph: made.ok().map(|()| Arc::new(document.graph().clone())) });
        }
    }
}
