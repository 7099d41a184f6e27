//! Closing graphs and the editor. Every way out asks about what is unsaved.

use super::graph_tab::{DocumentId, SceneId, TabId};
use super::prompt::Question;
use super::state::{Event, Session};

impl Session {
    /// Asks first about the graph, and about the scenes that no other open graph is shown in.
    pub fn close(&mut self, id: TabId) {
        self.when_files_are_idle(move |session| {
            session.end_step();
            let unsaved = session.lost_by_closing(id);
            let Some(first) = unsaved.first() else { return session.discard(id) };
            let text = match &unsaved[..] {
                [DocumentId::Graph(_), _, ..] => "Its changes, and those to its scene, are lost unless you save them.",
                _ => "Its changes are lost unless you save them.",
            };
            let question = Question::new(format!("Save {}?", session.name_of(first)), text)
                .answer("Save", move |session: &mut Session| {
                    session.save_each(unsaved, Box::new(move |session| session.close(id)))
                })
                .answer("Don't save", move |session| session.discard(id));
            session.ask(question.cancel("Cancel"));
        });
    }

    /// Goes back along the breadcrumb. The tabs of subgraphs that were only looked at close on the way.
    pub fn leave_to(&mut self, id: TabId) {
        self.end_step();
        while let Some(tab) = self.tabs.active().filter(|tab| tab.id != id && tab.parent.is_some()) {
            if tab.document.revision() == 0 && self.lost_by_closing(tab.id).is_empty() {
                self.discard(tab.id);
            } else {
                self.tabs.activate(tab.parent);
            }
        }
    }

    pub fn quit(&mut self) {
        self.when_files_are_idle(|session| {
            session.end_step();
            let unsaved = session.unsaved_documents();
            if unsaved.is_empty() {
                return session.leave();
            }
            let names: Vec<_> = unsaved.iter().map(|id| session.name_of(id)).collect();
            let text = format!("There are unsaved changes to:\n\n{}", names.join("\n"));
            let question = Question::new("Save before closing?", text)
                .answer("Save", |session: &mut Session| session.save_each(unsaved, Box::new(Session::quit)))
                .answer("Don't save", Session::leave);
            session.ask(question.cancel("Cancel"));
        });
    }

    fn leave(&mut self) {
        // A save that was just made may have an export to repeat.
        self.export_after_saves();
        self.is_quitting = true;
        self.events.push(Event::Quit);
    }

    /// Closes a graph, and undoes what its unsaved edits did to the others.
    fn discard(&mut self, id: TabId) {
        self.export_after_saves();
        // A draft keeps its edits, so the graphs that use it must too.
        if self.tabs.get(id).is_some_and(|tab| !tab.is_draft) {
            self.unfollow(id, |_| false);
            self.hide_drafts_entered_from(id);
        }
        for scene in self.scenes_only_of(id) {
            self.scenes.remove(&scene);
        }
        if let Some(closed) = self.tabs.remove(id) {
            self.files.forget(&closed);
        }
        self.load_scenes();
    }

    fn hide_drafts_entered_from(&mut self, id: TabId) {
        let entered = self.tabs.iter().filter(|tab| tab.is_draft && tab.parent == Some(id));
        for draft in entered.map(|tab| tab.id).collect::<Vec<_>>() {
            self.hide_drafts_entered_from(draft);
            self.tabs.remove(draft);
        }
    }

    fn lost_by_closing(&self, id: TabId) -> Vec<DocumentId> {
        let scenes = self.scenes_only_of(id);
        let mut unsaved = self.unsaved_documents();
        unsaved.retain(|document| match document {
            DocumentId::Graph(tab) => *tab == id && !self.drafts_in_use().contains(tab),
            DocumentId::Scene(scene) => scenes.contains(scene),
        });
        unsaved
    }

    /// Its copies of built-in scenes, and its scene's file unless another open graph names that too.
    fn scenes_only_of(&self, id: TabId) -> Vec<SceneId> {
        let is_only_user = |scene: &SceneId| self.tabs.iter().all(|tab| (tab.scene() == scene) == (tab.id == id));
        self.scenes.keys().filter(|scene| scene.owner == Some(id) || is_only_user(scene)).cloned().collect()
    }
}
