//! Writes a graph or a scene to its file, in the background. What follows runs only if it was written.

use super::files::disk_state::{DiskState, Fingerprint, Found};
use super::graph_tab::{DocumentId, SceneId, TabId};
use super::ports::uses_of;
use super::prompt::{Question, Then};
use super::state::{Event, FileUser, Session};
use crate::base::{Kind, Location, Stamp, write_atomic};
use crate::document::{Edit, Graph};
use crate::scene::Scene;
use std::path::PathBuf;

pub(super) const NOT_SAVED: &str = "The file was not saved";

/// What may be in the place that a document is written to.
#[derive(Clone, Copy)]
pub(super) enum Replace {
    /// What was last read or written here, and nothing newer.
    Own,
    Anything,
}

impl Session {
    pub(super) fn write(&mut self, id: DocumentId, path: PathBuf, replace: Replace, then: Then<Session>) {
        self.end_step();
        match id {
            DocumentId::Graph(id) => {
                let destination = path.clone();
                let write = move |session: &mut Session| session.write_graph_with_scene(id, path, replace, then);
                self.after_drafts(id, destination, Box::new(write));
            }
            DocumentId::Scene(id) => self.write_scene(id, path, replace, then),
        }
    }

    /// The user has agreed to `path`. A draft that has no tab on show is from then on a file like any other.
    pub(super) fn write_draft(&mut self, id: TabId, path: PathBuf, then: Then<Session>) {
        let close_if_hidden = move |session: &mut Session| {
            if session.tabs.get(id).is_some_and(|tab| tab.is_hidden)
                && let Some(file) = session.tabs.remove(id)
            {
                session.load_scenes();
                // Its nodes would otherwise have no ports until the next compile.
                session.files.imports.load_subgraph(&file).ok();
            }
            then(session);
        };
        self.write_graph(id, path, Replace::Anything, Box::new(close_if_hidden));
    }

    /// An edited copy of a built-in scene first becomes a file beside the graph.
    fn write_graph_with_scene(&mut self, id: TabId, path: PathBuf, replace: Replace, then: Then<Session>) {
        let Some(scene) = self.tabs.get(id).map(|tab| tab.scene().clone()) else { return };
        if scene.owner.is_none() || self.scenes.get(&scene).is_none_or(|scene| scene.is_saved()) {
            return self.write_graph(id, path, replace, then);
        }
        let graph_file = Location::new(&path);
        let beside = self.tabs.free_path(graph_file.folder().unwrap_or(&path), &graph_file.stem(), "scene.ron");
        let then = Box::new(move |session: &mut Session| session.write_graph(id, path, replace, then));
        self.write_scene(scene, beside, Replace::Anything, then);
    }

    fn write_graph(&mut self, id: TabId, path: PathBuf, replace: Replace, then: Then<Session>) {
        self.end_step();
        // The user may have grouped more while the earlier files of this save were being written.
        let names_drafts = self.tabs.get(id).is_some_and(|tab| !self.drafts_in(tab.graph()).is_empty());
        let Some(tab) = self.tabs.get_mut(id) else { return };
        let snapshot = tab.document.snapshot();
        let state = tab.document.state();
        let serial = self.links.serial();
        let from = tab.file.clone();
        let to = Location::new(&path);
        // Paths stay as they were typed unless the folder changes.
        let changes_folder = from.folder() != to.folder();
        let text = {
            let (from, to) = (from.clone(), to.clone());
            move || {
                if !changes_folder {
                    return snapshot.graph().to_ron();
                }
                let mut moved = Graph::clone(snapshot.graph());
                moved.relocate(&from, &to);
                moved.to_ron()
            }
        };
        self.write_text(DocumentId::Graph(id), path, replace, text, then, move |session, fingerprint| {
            let Some(tab) = session.tabs.get(id) else { return };
            if from != to || !tab.has_file() {
                session.move_graph(id, &to, changes_folder);
            }
            session.links.mark_saved(id, serial);
            let Some(tab) = session.tabs.get_mut(id) else { return };
            tab.document.mark_saved_at(state);
            if names_drafts {
                tab.document.mark_unsaved();
            }
            tab.disk = DiskState::holding(fingerprint);
            let recent = to.path().filter(|_| !tab.is_hidden);
            session.events.extend(recent.map(|path| Event::UsedFile(path.to_owned())));
        });
    }

    fn move_graph(&mut self, id: TabId, to: &Location, changes_folder: bool) {
        let Some((parent, scene)) = self.tabs.get(id).map(|tab| (tab.parent, tab.scene().clone())) else { return };
        let is_draft = self.tabs.get(id).is_some_and(|tab| tab.is_draft);
        // The old file keeps its ports, and so must those who go on using it.
        self.unfollow(id, |user| match user {
            _ if is_draft => true,
            DocumentId::Graph(user) => Some(*user) == parent,
            DocumentId::Scene(user) => *user == scene,
        });
        if let Some(replaced) = self.tabs.find(to).filter(|&other| other != id) {
            self.tabs.remove(replaced);
        }
        let Some(tab) = self.tabs.get_mut(id) else { return };
        let from = std::mem::replace(&mut tab.file, to.clone());
        if changes_folder {
            tab.document.rewrite(|graph| graph.relocate(&from, to));
        }
        tab.locate_scene();
        tab.is_draft = false;
        if is_draft {
            self.follow_draft(&from, to);
        }
        self.files.forget(&from);
        self.files.forget(to);
        self.files.set_files_of(FileUser::Document(DocumentId::Graph(id)), vec![(to.clone(), Stamp::of(to))]);
        // The copy was made to be used where the original was entered.
        if let Some(parent) = parent.and_then(|parent| self.tabs.get_mut(parent)) {
            for node_id in uses_of(parent.graph(), &parent.file, &from) {
                let mut node = parent.graph().nodes[&node_id].clone();
                node.op = parent.file.refer_to(to).into();
                parent.document.apply(Edit::Node(node_id, Some(node)));
            }
        }
        self.end_step();
    }

    fn write_scene(&mut self, id: SceneId, path: PathBuf, replace: Replace, then: Then<Session>) {
        let Some(document) = self.scenes.get(&id) else { return };
        let state = document.state();
        let to = Location::new(&path);
        let text = {
            let (scene, from, to) = (document.scene().clone(), id.file.clone(), to.clone());
            move || {
                let mut scene = Scene::clone(&scene);
                if from != to {
                    scene.relocate(&from, &to);
                }
                scene.to_ron()
            }
        };
        self.write_text(DocumentId::Scene(id.clone()), path, replace, text, then, move |session, fingerprint| {
            if let Some(document) = session.scenes.get_mut(&id) {
                document.mark_saved_at(state, fingerprint);
            }
            if id.file != to {
                session.move_scene(&id, &to);
            }
            session.files.forget(&to);
        });
    }

    /// The graph that showed the scene names its new file from now on, in every step of its history.
    fn move_scene(&mut self, from: &SceneId, to: &Location) {
        self.end_step();
        let Some(mut document) = self.scenes.remove(from) else { return };
        let moved = SceneId { file: to.clone(), owner: None };
        document.relocate(to);
        document.stamp = Stamp::of(to);
        self.scenes.remove(&moved);
        self.add_scene(moved.clone(), || document);
        self.links.rename_scene(from, &moved);
        let shown_by =
            self.owner_showing(from).or(self.tabs.root().filter(|root| root.scene() == from).map(|root| root.id));
        if let Some(tab) = shown_by.and_then(|id| self.tabs.get_mut(id)) {
            let old = tab.graph().settings.scene.clone();
            let new = tab.file.refer_to(to);
            tab.document.rewrite(|graph| {
                if graph.settings.scene == old {
                    graph.settings.scene = Some(new.clone());
                }
            });
            tab.document.mark_unsaved();
        }
        self.load_scenes();
    }

    /// `written` runs once the file holds the text, and `then` after it.
    fn write_text(
        &mut self,
        id: DocumentId,
        path: PathBuf,
        replace: Replace,
        text: impl FnOnce() -> String + Send + 'static,
        then: Then<Session>,
        written: impl FnOnce(&mut Session, Fingerprint) + 'static,
    ) {
        let known = self.disk_state(&id).and_then(|disk| disk.fingerprint);
        let file = Location::new(&path);
        let write = {
            let (file, path) = (file.clone(), path.clone());
            move || {
                let is_newer =
                    || !matches!(Found::read(&file, Kind::Graph, known, |_| Ok(())), Found::Unchanged | Found::Missing);
                if matches!(replace, Replace::Own) && is_newer() {
                    return Ok(None);
                }
                let text = text();
                let help = "your edits are still open: make room, or use Save As to choose another place";
                write_atomic(&path, text.as_bytes()).map_err(|problem| problem.with_help(help))?;
                Ok(Some(Fingerprint::of(&text)))
            }
        };
        self.file_jobs.start("saving", write, move |session, result| match result {
            Ok(Some(fingerprint)) => {
                log::info!("saved {file}");
                written(session, fingerprint);
                session.tell(format!("Saved {file}"));
                session.saved_files.push(file);
                then(session);
            }
            Ok(None) => session.ask_about_newer_file(id, path, then),
            Err(problem) => session.report(NOT_SAVED, problem),
        });
    }

    fn ask_about_newer_file(&mut self, id: DocumentId, path: PathBuf, then: Then<Session>) {
        let text = format!("Another program has changed {} since it was opened here.", path.display());
        let copied = id.clone();
        let question = Question::new("Replace the newer file?", text)
            .answer("Save As…", move |session: &mut Session| session.save_as(copied, Box::new(|_| {})))
            .answer("Replace", move |session| session.write(id, path, Replace::Anything, then));
        self.ask(question.cancel("Cancel"));
    }

    /// The graph whose own copy of a built-in scene this is, if it is still shown in it.
    pub(super) fn owner_showing(&self, scene: &SceneId) -> Option<TabId> {
        scene.owner.filter(|owner| self.tabs.get(*owner).is_some_and(|tab| tab.scene() == scene))
    }
}
