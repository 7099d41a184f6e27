//! Hands unsaved work to the recovery folder, and offers back what another editor left there.

use super::store::{Leftovers, Origin, Store, Unsaved};
use crate::base::{Location, Problem, Stamp};
use crate::document::{Document, Graph};
use crate::edit;
use crate::editor::session::files::disk_state::DiskState;
use crate::editor::session::graph_tab::{DocumentId, SceneId, TabId};
use crate::editor::session::prompt::Question;
use crate::editor::session::scene_document::SceneDocument;
use crate::editor::session::state::{FileUser, Session};
use crate::scene::Scene;
use rustc_hash::FxHashMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

impl Session {
    /// Call at the end of every frame.
    pub fn keep_unsaved_work(&mut self) {
        let mut version = rustc_hash::FxHasher::default();
        for tab in self.tabs.iter().filter(|tab| self.needs_copy(tab.id)) {
            (tab.id, &tab.file, tab.is_hidden, tab.document.revision(), tab.disk.fingerprint).hash(&mut version);
        }
        for (id, scene) in self.scenes.iter().filter(|(_, scene)| !scene.is_saved()) {
            (id, scene.revision(), scene.disk.fingerprint).hash(&mut version);
        }
        if self.recovery.is_due(version.finish(), self.activity.is_mid_gesture) {
            let copies = self.unsaved_copies();
            self.recovery.keep(copies);
        }
        if let Err(problem) = self.recovery.update() {
            self.warn(format!("Unsaved edits would not survive a crash: {problem}"));
        }
    }

    /// For whoever may have to keep the work from another thread.
    pub fn recovery_store(&self) -> Arc<Store> {
        self.recovery.store.clone()
    }

    pub fn offer_recovery(&mut self) {
        for leftovers in Leftovers::find(&self.folders.state) {
            let origins = leftovers.copies().flatten().map(|(origin, _)| origin);
            let name =
                |origin: Origin| if origin.is_draft { "a new subgraph".into() } else { origin.file().to_string() };
            let mut names: Vec<_> = origins.filter(|origin| origin.owner().is_none()).map(name).collect();
            names.sort();
            names.dedup();
            let text = format!("Fogwire stopped without saving the changes to:\n\n{}", names.join("\n"));
            let leftovers = Rc::new(leftovers);
            let unwanted = leftovers.clone();
            let question = Question::new("Recover unsaved work?", text)
                .answer("Recover", move |session: &mut Session| session.recover(&leftovers))
                .answer("Discard", move |_| unwanted.discard());
            self.ask(question.cancel("Later"));
        }
    }

    pub(in crate::editor::session) fn unsaved_copies(&mut self) -> Vec<Unsaved> {
        let mut copies = Vec::new();
        for id in self.tabs_in_use().into_iter().filter(|id| self.needs_copy(*id)).collect::<Vec<_>>() {
            let Some(tab) = self.tabs.get_mut(id) else { continue };
            let snapshot = tab.document.snapshot();
            let origin = Origin::of_graph(&tab.file, tab.disk.fingerprint, tab.is_draft);
            copies.push(Unsaved { origin, text: Box::new(move || snapshot.graph().to_ron()) });
        }
        for (id, document) in self.scenes.iter().filter(|(_, scene)| !scene.is_saved()) {
            let scene = document.scene().clone();
            let owner = id.owner.and_then(|owner| self.tabs.get(owner)).map(|owner| &owner.file);
            let origin = Origin::of_scene(&id.file, document.disk.fingerprint, owner);
            copies.push(Unsaved { origin, text: Box::new(move || scene.to_ron()) });
        }
        copies
    }

    /// A copy of a built-in scene can come back only with its graph.
    fn needs_copy(&self, id: TabId) -> bool {
        let owns_unsaved_scene =
            self.scenes.iter().any(|(scene, document)| scene.owner == Some(id) && !document.is_saved());
        owns_unsaved_scene || self.tabs.get(id).is_some_and(|tab| !tab.is_saved())
    }

    fn recover(&mut self, leftovers: &Leftovers) {
        let mut copies: Vec<_> = leftovers.copies().collect();
        copies.sort_by_key(|copy| copy.as_ref().is_ok_and(|(origin, _)| origin.is_scene));
        let active = self.tabs.active_id();
        let mut graphs = FxHashMap::default();
        let mut failures = Vec::new();
        for copy in copies {
            let restored = copy.and_then(|(origin, text)| match origin.is_scene {
                true => self.restore_scene(&origin, &text, &graphs),
                false => self.restore_graph(&origin, &text).map(|id| _ = graphs.insert(origin.file(), id)),
            });
            failures.extend(restored.err());
        }
        // A draft that nothing uses was on show.
        for id in graphs.values() {
            if !self.tabs_in_use().contains(id) {
                self.tabs.activate(Some(*id));
            }
        }
        if graphs.values().any(|id| Some(*id) == active) {
            self.tabs.activate(active);
        }
        self.end_step();
        // The old copies go only once this editor's own are on disk.
        let copies = self.unsaved_copies();
        failures.extend(self.recovery.keep_now(copies).err());
        match failures.into_iter().next() {
            Some(problem) => self.report("Not all of the work was recovered", problem),
            None => leftovers.discard(),
        }
    }

    fn restore_graph(&mut self, origin: &Origin, text: &str) -> Result<TabId, Problem> {
        let file = origin.file();
        let graph = Graph::from_ron(text, &file)?;
        if origin.is_draft && self.tabs.find(&file).is_none() {
            return Ok(self.add_draft(file, graph));
        }
        let disk = DiskState { fingerprint: origin.fingerprint, ..DiskState::default() };
        self.end_step();
        let id = match self.tabs.find(&file).and_then(|id| self.tabs.get_mut(id)) {
            Some(tab) if tab.is_saved() && origin.fingerprint.is_some() => {
                edit::replace_graph(&mut tab.document, graph);
                tab.document.end_step();
                tab.disk = disk;
                tab.id
            }
            None if origin.fingerprint.is_some() => {
                let id = self.tabs.add(file.clone(), Document::new(graph), disk).id;
                self.files
                    .set_files_of(FileUser::Document(DocumentId::Graph(id)), vec![(file.clone(), Stamp::of(&file))]);
                id
            }
            // It never had a file, or two editors were both changing one.
            _ => self.add_untitled(graph, file.folder().unwrap_or(&self.folders.start.clone()), &file.stem()),
        };
        if let Some(tab) = self.tabs.get_mut(id) {
            tab.document.mark_unsaved();
        }
        self.links.settle(&mut self.tabs);
        self.tabs.activate(Some(id));
        self.load_scenes();
        Ok(id)
    }

    fn restore_scene(
        &mut self,
        origin: &Origin,
        text: &str,
        graphs: &FxHashMap<Location, TabId>,
    ) -> Result<(), Problem> {
        let file = origin.file();
        let scene = Scene::from_ron(text, &file)?;
        let owner = origin.owner().and_then(|owner| graphs.get(&owner).copied());
        let recovered_user =
            || graphs.values().copied().find(|id| self.tabs.get(*id).is_some_and(|tab| tab.scene().file == file));
        let id = match owner.or_else(recovered_user) {
            Some(user) => SceneId::new(file.clone(), user),
            None if file.path().is_some() => SceneId { file: file.clone(), owner: None },
            None => {
                let user = self.new_graph();
                self.set_scene(user, &file);
                SceneId::new(file.clone(), user)
            }
        };
        self.add_scene(id.clone(), || SceneDocument::load(&file));
        let Some(document) = self.scenes.get_mut(&id).filter(|document| document.is_saved()) else {
            let problem = Problem::error("the scene already has other unsaved changes").in_file(&file);
            return Err(problem.with_help("save those, and this copy is offered again at the next start"));
        };
        document.disk.fingerprint = origin.fingerprint;
        document.edit(|old| *old = scene)
    }
}
