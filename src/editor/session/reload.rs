//! Follows files that other programs change. Unsaved edits are never replaced without asking.

use super::files::disk_state::{DiskState, Fingerprint, Found};
use super::graph_tab::{DocumentId, SceneId, TabId};
use super::prompt::Question;
use super::state::{FileUser, Session};
use crate::base::{Kind, Location, Stamp};
use crate::document::Graph;
use crate::edit;
use crate::scene::Scene;

impl Session {
    pub(super) fn follow_files(&mut self) {
        for file in self.files.take_changed() {
            self.file_changed(file);
        }
        // A save that is under way changes what the file is known to hold.
        if self.file_jobs.doing().is_none() {
            let due: Vec<_> = self.reloads.iter().filter(|id| self.can_reload(id)).cloned().collect();
            for id in due {
                self.reloads.remove(&id);
                self.read_again(id);
            }
        }
    }

    fn file_changed(&mut self, file: Location) {
        if let Some(id) = self.tabs.find(&file) {
            // Graphs that use it get the open one, and so hear of the change once that is reloaded.
            self.reloads.insert(DocumentId::Graph(id));
            return;
        }
        self.files.forget(&file);
        let is_model = self.compiler.is_model_file(&file);
        for scene in self.scenes.values_mut().filter(|scene| is_model || scene.has_panorama(&file)) {
            scene.baker.outdate();
        }
        match self.scenes.keys().find(|scene| scene.file == file) {
            Some(scene) => _ = self.reloads.insert(DocumentId::Scene(scene.clone())),
            None if file.path().is_some_and(|path| path.exists()) => self.tell(format!("Reloaded {file}")),
            None => {}
        }
        // The change may have been to a link on the way to a scene.
        self.tabs.iter_mut().for_each(|tab| tab.locate_scene());
    }

    /// Not from under a gesture, and not while the question that it may need would interrupt.
    fn can_reload(&self, id: &DocumentId) -> bool {
        let would_interrupt = self.activity.is_typing || self.activity.is_asked || !self.prompts.is_empty();
        !(self.activity.is_mid_gesture || would_interrupt && self.is_edited(id))
    }

    fn is_edited(&self, id: &DocumentId) -> bool {
        match id {
            DocumentId::Graph(id) => self.tabs.get(*id).is_some_and(|tab| !tab.document.is_saved()),
            DocumentId::Scene(id) => self.scenes.get(id).is_some_and(|scene| scene.is_edited()),
        }
    }

    fn read_again(&mut self, id: DocumentId) {
        let known = self.disk_state(&id).and_then(|disk| disk.fingerprint);
        // A link on the way may lead elsewhere now.
        let Some(file) = self.file_of(&id).as_ref().and_then(Location::path).map(Location::new) else { return };
        match id.clone() {
            DocumentId::Graph(tab) => {
                self.follow_link(tab, &file);
                let read = move || Found::read(&file, Kind::Graph, known, |text| Graph::from_ron(text, &file));
                self.reload_with(id, read, move |session, graph, fingerprint| {
                    session.reload_graph(tab, graph, fingerprint)
                });
            }
            DocumentId::Scene(scene) => {
                let read = move || Found::read(&file, Kind::Scene, known, |text| Scene::from_ron(text, &file));
                self.reload_with(id, read, move |session, new, fingerprint| {
                    session.reload_scene(&scene, new, fingerprint)
                });
            }
        }
    }

    fn follow_link(&mut self, id: TabId, file: &Location) {
        if self.tabs.find(file).is_none()
            && let Some(tab) = self.tabs.get_mut(id)
        {
            self.files.forget(&std::mem::replace(&mut tab.file, file.clone()));
            tab.locate_scene();
            self.files.set_files_of(FileUser::Document(DocumentId::Graph(id)), vec![(file.clone(), Stamp::of(file))]);
        }
    }

    fn reload_with<T: Send + 'static>(
        &mut self,
        id: DocumentId,
        read: impl FnOnce() -> Found<T> + Send + 'static,
        reload: impl FnOnce(&mut Session, T, Fingerprint) + 'static,
    ) {
        self.file_jobs.start(
            "reloading",
            || Ok(read()),
            move |session, found| {
                let can_reload = session.can_reload(&id);
                let (Some(file), Some(disk)) = (session.file_of(&id), session.disk_state(&id)) else { return };
                *disk = DiskState { fingerprint: disk.fingerprint, ..DiskState::default() };
                match found.unwrap_or_else(Found::Unreadable) {
                    Found::Unchanged => {}
                    Found::Missing => disk.is_missing = disk.fingerprint.is_some(),
                    Found::Unreadable(problem) => {
                        disk.problem = Some(problem.clone());
                        session.warn(format!("Not reloaded: {problem}"));
                    }
                    Found::Changed(..) if !can_reload => _ = session.reloads.insert(id),
                    Found::Changed(contents, fingerprint) => {
                        let message = format!("Reloaded {file}");
                        let reload = move |session: &mut Session| {
                            reload(session, contents, fingerprint);
                            session.tell(message);
                        };
                        if session.is_edited(&id) { session.ask_to_reload(&file, reload) } else { reload(session) }
                    }
                }
            },
        );
    }

    fn ask_to_reload(&mut self, file: &Location, reload: impl FnOnce(&mut Session) + 'static) {
        let text =
            format!("Another program has changed {file}, and you have unsaved edits to it. A reload can be undone.");
        let question = Question::new("The file has changed on disk", text);
        self.ask(question.cancel("Keep my edits").answer("Reload", reload).cancel("Cancel"));
    }

    fn reload_graph(&mut self, id: TabId, graph: Graph, fingerprint: Fingerprint) {
        self.unfollow(id, |_| false);
        let Some(tab) = self.tabs.get_mut(id) else { return };
        edit::replace_graph(&mut tab.document, graph);
        tab.document.mark_saved();
        tab.disk = DiskState::holding(fingerprint);
        self.links.settle(&mut self.tabs);
        self.load_scenes();
    }

    fn reload_scene(&mut self, id: &SceneId, scene: Scene, fingerprint: Fingerprint) {
        self.end_step();
        if let Some((made_at, document)) = self.graph_state().zip(self.scenes.get_mut(id)) {
            document.reload(scene, fingerprint, made_at);
        }
    }
}
