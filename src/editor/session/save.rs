//! Save, Save As and Save All: which documents are saved, in what order, and where they may go.

use super::files::file_type::FileType;
use super::graph_tab::{DocumentId, TabId};
use super::prompt::{Question, Then};
use super::sources::InputList;
use super::state::Session;
use super::write::{NOT_SAVED, Replace};
use crate::base::{Location, Problem, refuse_inputs};
use std::path::{Path, PathBuf};

impl Session {
    /// Saves what is on screen: the active graph, the edited subgraphs that it uses, and the scene.
    pub fn save_active(&mut self) {
        let (Some(active), Some(root)) = (self.tabs.active_id(), self.tabs.root().map(|root| root.id)) else { return };
        // A draft is saved with the graph that it was made in, unless that no longer uses it.
        let first = self.tabs.ancestry(active).find(|tab| !tab.is_draft).map_or(active, |tab| tab.id);
        let left = Vec::from_iter((first != active).then_some(DocumentId::Graph(active)));
        let save_scene = Box::new(move |session: &mut Session| session.save_scene_of(root, Box::new(|_| {})));
        self.save(DocumentId::Graph(first), Box::new(move |session| session.save_each(left, save_scene)));
    }

    pub fn save_active_as(&mut self) {
        let Some(id) = self.tabs.active_id() else { return };
        let then = Box::new(move |session: &mut Session| session.save_scene_of(id, Box::new(|_| {})));
        self.after_subgraphs(id, Box::new(move |session| session.save_as(DocumentId::Graph(id), then)));
    }

    /// Saves each document that has unsaved edits, in turn.
    pub fn save_all(&mut self) {
        self.save_each(self.unsaved_documents(), Box::new(|_| {}));
    }

    /// Saves in place, or asks where if there is no place. A graph's edited subgraphs go first.
    pub fn save(&mut self, id: DocumentId, then: Then<Session>) {
        match &id {
            DocumentId::Graph(tab) => self.after_subgraphs(*tab, Box::new(|session| session.save_in_place(id, then))),
            DocumentId::Scene(scene) => match self.owner_showing(scene) {
                // Its file goes beside the graph, which then names it.
                Some(owner) => self.save(DocumentId::Graph(owner), then),
                None => self.when_files_are_idle(|session| session.save_in_place(id, then)),
            },
        }
    }

    pub fn save_as(&mut self, id: DocumentId, then: Then<Session>) {
        let Some(file) = self.file_of(&id) else { return };
        let (title, file_type, ending) = match id {
            DocumentId::Graph(_) => ("Save graph", FileType::GRAPH, "ron"),
            DocumentId::Scene(_) => ("Save scene", FileType::SCENE, "scene.ron"),
        };
        if let DocumentId::Graph(draft) = id
            && self.tabs.get(draft).is_some_and(|tab| tab.is_draft)
        {
            let suggested = self.tabs.free_path(&self.folder(), &self.draft_stem(draft), ending);
            return self.choose_destination(title, file_type, suggested, move |session, path| {
                let checked = path.clone();
                let write = move |session: &mut Session| session.write(id, path, Replace::Anything, then);
                session.unless_needed(draft, checked, Box::new(write));
            });
        }
        let elsewhere = || self.tabs.free_path(&self.folder(), &file.stem(), ending);
        let suggested = file.path().map_or_else(elsewhere, Path::to_owned);
        self.choose_destination(title, file_type, suggested, move |session, path| {
            session.unless_in_use(
                id.clone(),
                path.clone(),
                Box::new(move |session| session.write(id, path, Replace::Anything, then)),
            )
        });
    }

    /// Goes on only if `path` is no file that the graph or its scene uses.
    pub fn unless_input(&mut self, id: TabId, path: PathBuf, list: InputList, then: Then<Session>) {
        self.unless_input_but(id, path, list, None, then);
    }

    pub(super) fn save_each(&mut self, mut documents: Vec<DocumentId>, then: Then<Session>) {
        self.when_files_are_idle(move |session| {
            session.end_step();
            let unsaved = session.unsaved_documents();
            documents.retain(|id| unsaved.contains(id));
            if documents.is_empty() {
                return then(session);
            }
            let first = documents.remove(0);
            session.save(first, Box::new(|session| session.save_each(documents, then)));
        });
    }

    fn save_scene_of(&mut self, id: TabId, then: Then<Session>) {
        let scene = self.tabs.get(id).map(|tab| DocumentId::Scene(tab.scene().clone()));
        self.save_each(scene.into_iter().collect(), then);
    }

    /// Saves the edited subgraphs that a graph uses, without which its own file could name ports that theirs lack.
    fn after_subgraphs(&mut self, id: TabId, then: Then<Session>) {
        self.when_files_are_idle(move |session| {
            session.end_step();
            if session.tabs.iter().all(|tab| tab.id == id || tab.is_saved()) {
                return then(session);
            }
            let Some(sources) = session.sources(id) else { return };
            let save_first = move |session: &mut Session, used: Result<Vec<Location>, Problem>| {
                let open = used.iter().flatten().filter_map(|file| session.tabs.get(session.tabs.find(file)?));
                let edited = open.filter(|tab| tab.id != id && !tab.is_saved() && !tab.is_draft);
                let edited = edited.map(|tab| DocumentId::Graph(tab.id));
                // The deepest are found last, and so are saved first.
                let before =
                    |then: Then<Session>, id| -> Then<Session> { Box::new(|session| session.save_in_place(id, then)) };
                edited.fold(then, before)(session);
            };
            session.file_jobs.start("saving", move || Ok(sources.imported_files()), save_first);
        });
    }

    fn save_in_place(&mut self, id: DocumentId, then: Then<Session>) {
        let has_place = self.disk_state(&id).is_some_and(|disk| disk.fingerprint.is_some());
        match self.file_of(&id).as_ref().and_then(Location::path).filter(|_| has_place) {
            Some(path) => self.write(id, path.to_owned(), Replace::Own, then),
            None => self.save_as(id, then),
        }
    }

    /// Refuses a place whose loss would break the document, or lose someone's edits.
    fn unless_in_use(&mut self, id: DocumentId, path: PathBuf, then: Then<Session>) {
        let own_file = self.file_of(&id);
        let to = Location::new(&path);
        let graph_there = self.tabs.find(&to).map(DocumentId::Graph);
        let scene_there = self.scenes.keys().find(|scene| scene.file == to && path.exists()).cloned();
        let user = match &id {
            DocumentId::Graph(tab) => Some(*tab),
            DocumentId::Scene(scene) => self.tabs.iter().find(|tab| tab.scene() == scene).map(|tab| tab.id),
        };
        if let Some(other) = graph_there.or(scene_there.map(DocumentId::Scene)).filter(|other| *other != id) {
            let is_entered_from =
                |other: TabId| user.is_some_and(|user| self.tabs.ancestry(user).any(|tab| tab.id == other));
            let is_replaceable = match (&id, &other) {
                (DocumentId::Graph(_), DocumentId::Graph(other)) => !is_entered_from(*other),
                (DocumentId::Scene(_), DocumentId::Scene(_)) => true,
                _ => false,
            };
            if !is_replaceable || self.unsaved_documents().contains(&other) {
                let text = format!("{to} is open, and in use or edited. Close it first, or choose another name.");
                return self.ask(Question::new("The file is in use", text).cancel("OK"));
            }
        }
        match user {
            Some(user) => self.unless_input_but(user, path, InputList::All, own_file, then),
            None => then(self),
        }
    }

    fn unless_input_but(
        &mut self,
        id: TabId,
        path: PathBuf,
        list: InputList,
        own: Option<Location>,
        then: Then<Session>,
    ) {
        let Some(sources) = self.sources(id) else { return };
        let check = move || {
            let mut inputs = sources.input_files(list);
            inputs.retain(|input| Some(input) != own.as_ref());
            refuse_inputs([&path], &inputs).map_err(|refusal| Problem {
                message: "the graph or its scene uses this file".into(),
                ..refusal.with_help("choose another name")
            })
        };
        self.file_jobs.start("saving", check, |session, checked| match checked {
            Ok(()) => then(session),
            Err(problem) => session.report(NOT_SAVED, problem),
        });
    }
}
