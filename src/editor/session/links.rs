//! Keeps the open graphs and scenes in step with the ports of the graphs that they use.
//!
//! A step that changes a graph's ports is *linked* to the steps that it causes elsewhere, so that undo, redo and
//! Don't save take all of them back together.

use super::graph_tab::{DocumentId, SceneId, TabId};
use super::ports::{LostInput, LostValue, PortChange, Ports, uses_of};
use super::scene_document::{GraphState, SceneDocument};
use super::tabs::Tabs;
use crate::edit::Editing;
use crate::project::Imports;
use crate::scene::Material;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_LINKS: usize = 1000;

/// Everything that a link can change.
pub struct Documents<'a> {
    pub tabs: &'a mut Tabs,
    pub scenes: &'a mut BTreeMap<SceneId, SceneDocument>,
    pub imports: &'a mut Imports,
}

/// A document's states before and after a step, an undo or a redo.
#[derive(Clone, Copy, PartialEq)]
pub struct Transition {
    pub from: u64,
    pub to: u64,
}

impl Transition {
    fn reversed(self) -> Transition {
        Transition { from: self.to, to: self.from }
    }
}

/// Each field describes what was last done: the step, or its undoing.
struct Link {
    graph: TabId,
    transition: Transition,
    change: PortChange,
    followers: Vec<Follower>,
    /// Whether the graph's file has its ports as they were before this.
    is_unsaved: bool,
    /// Orders the links by when they were last done or undone.
    serial: u64,
}

struct Follower {
    id: DocumentId,
    transition: Transition,
    lost_inputs: Vec<LostInput>,
    lost_values: Vec<LostValue>,
}

/// A graph's ports when its last step ended.
struct Settled {
    ports: Ports,
    state: u64,
    /// The structure revision that has been followed.
    revision: u64,
}

#[derive(Default)]
pub struct Links {
    finished: Vec<Link>,
    /// Those of steps that are still open, as while a name is typed. Their followers' steps are open too.
    open: Vec<Link>,
    settled: FxHashMap<TabId, Settled>,
    serial: u64,
}

impl Links {
    /// Has the users of each graph follow what its open step has done so far.
    pub fn follow(&mut self, documents: &mut Documents) {
        for id in documents.tabs.iter().map(|tab| tab.id).collect::<Vec<_>>() {
            let Some(document) = documents.tabs.get(id).map(|tab| &tab.document) else { continue };
            let Some(settled) = self.settled.get_mut(&id) else { continue };
            if std::mem::replace(&mut settled.revision, document.structure_revision()) == document.structure_revision()
            {
                continue;
            }
            let after = Ports::of(document.graph());
            let change = PortChange { before: settled.ports.clone(), after, renames: document.renames().to_vec() };
            for link in self.open.extract_if(.., |link| link.graph == id) {
                link.followers.iter().for_each(|follower| documents.cancel_step(&follower.id));
            }
            if change.before != change.after || !change.renames.is_empty() {
                let users = documents.users_of(id);
                let followers = users.into_iter().map(|user| documents.follow(id, &change, user, None)).collect();
                let transition = Transition { from: settled.state, to: settled.state };
                self.open.push(Link { graph: id, transition, change, followers, is_unsaved: true, serial: 0 });
            }
        }
    }

    /// Ends the open step of every document.
    pub fn end_step(&mut self, documents: &mut Documents) {
        self.follow(documents);
        documents.end_step();
        for mut link in std::mem::take(&mut self.open) {
            link.transition.to = documents.state(&DocumentId::Graph(link.graph)).unwrap_or_default();
            for follower in &mut link.followers {
                follower.transition.to = documents.state(&follower.id).unwrap_or_default();
            }
            self.serial += 1;
            self.finished.push(Link { serial: self.serial, ..link });
        }
        self.finished.drain(..self.finished.len().saturating_sub(MOST_LINKS));
        self.settle(documents.tabs);
    }

    /// Takes every graph's ports as they are, after a change that others must not follow, such as a reload.
    pub fn settle(&mut self, tabs: &mut Tabs) {
        if self.settled.keys().any(|id| tabs.get(*id).is_none()) {
            self.settled.retain(|id, _| tabs.get(*id).is_some());
            self.finished.retain(|link| tabs.get(link.graph).is_some());
        }
        for tab in tabs.iter_mut() {
            let state = tab.document.state();
            let revision = tab.document.structure_revision();
            if self.settled.get(&tab.id).is_none_or(|settled| settled.state != state || settled.revision != revision) {
                self.settled.insert(tab.id, Settled { ports: Ports::of(tab.graph()), state, revision });
            }
            tab.document.clear_renames();
        }
    }

    /// Call after one document has been undone or redone. The documents that are linked to that step go with it.
    pub fn stepped(&mut self, documents: &mut Documents, id: &DocumentId, step: Transition) {
        let takes_back = |link: &Link| match link.followers.iter().find(|follower| follower.id == *id) {
            Some(follower) => follower.transition == step.reversed(),
            None => DocumentId::Graph(link.graph) == *id && link.transition == step.reversed(),
        };
        if let Some(index) = self.finished.iter().position(takes_back) {
            let Link { graph, transition, .. } = self.finished[index];
            let source = DocumentId::Graph(graph);
            // A follower cannot take the graph along if that has been edited since.
            if source == *id || documents.step_back(&source, transition) {
                self.reverse(documents, index, |user| user == id);
            }
        }
        self.settle(documents.tabs);
    }

    /// Takes back all that a graph's unsaved edits did to other documents, but for those that are to `keep` it.
    pub fn discard(&mut self, documents: &mut Documents, graph: TabId, keep: impl Fn(&DocumentId) -> bool) {
        let is_unsaved = |index: &usize| self.finished[*index].graph == graph && self.finished[*index].is_unsaved;
        let mut unsaved: Vec<usize> = (0..self.finished.len()).filter(is_unsaved).collect();
        unsaved.sort_by_key(|index| std::cmp::Reverse(self.finished[*index].serial));
        for index in unsaved {
            self.reverse(documents, index, &keep);
            for follower in self.finished[index].followers.iter().filter(|follower| !keep(&follower.id)) {
                if follower.transition.to < follower.transition.from {
                    documents.clear_redo(&follower.id);
                }
            }
            // The graph itself has not gone back.
            let link = &mut self.finished[index];
            link.transition = link.transition.reversed();
            link.change = link.change.reversed();
            for follower in &mut link.followers {
                follower.transition = follower.transition.reversed();
            }
        }
        // The graph's own undo still takes along those that kept their part.
        for link in self.finished.iter_mut().filter(|link| link.graph == graph) {
            link.followers.retain(|follower| keep(&follower.id));
        }
        self.settle(documents.tabs);
    }

    /// Names this moment, for [`Links::mark_saved`].
    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn mark_saved(&mut self, graph: TabId, serial: u64) {
        for link in self.finished.iter_mut().filter(|link| link.graph == graph && link.serial <= serial) {
            link.is_unsaved = false;
        }
    }

    pub fn rename_scene(&mut self, from: &SceneId, to: &SceneId) {
        let followers = self.finished.iter_mut().flat_map(|link| &mut link.followers);
        for follower in followers.filter(|follower| follower.id == DocumentId::Scene(from.clone())) {
            follower.id = DocumentId::Scene(to.clone());
        }
    }

    /// A user that has not been edited since is undone or redone. Any other gets a new step, which keeps its edits.
    fn reverse(&mut self, documents: &mut Documents, index: usize, is_left_alone: impl Fn(&DocumentId) -> bool) {
        self.serial += 1;
        let link = &mut self.finished[index];
        link.serial = self.serial;
        link.is_unsaved = !link.is_unsaved;
        link.transition = link.transition.reversed();
        link.change = link.change.reversed();
        let mut earlier = std::mem::take(&mut link.followers);
        for user in documents.users_of(link.graph) {
            let known = earlier.iter().position(|follower| follower.id == user).map(|at| earlier.swap_remove(at));
            match known {
                Some(follower) if is_left_alone(&user) || documents.step_back(&user, follower.transition) => {
                    link.followers.push(Follower { transition: follower.transition.reversed(), ..follower });
                }
                _ if is_left_alone(&user) => {}
                known => {
                    let mut follower = documents.follow(link.graph, &link.change, user, known);
                    documents.end_step();
                    follower.transition.to = documents.state(&follower.id).unwrap_or_default();
                    link.followers.push(follower);
                }
            }
        }
    }
}

impl Documents<'_> {
    pub fn state(&self, id: &DocumentId) -> Option<u64> {
        match id {
            DocumentId::Graph(id) => self.tabs.get(*id).map(|tab| tab.document.state()),
            DocumentId::Scene(id) => self.scenes.get(id).map(SceneDocument::state),
        }
    }

    fn end_step(&mut self) {
        for tab in self.tabs.iter_mut() {
            tab.document.end_step();
        }
        if let Some(tab) = self.tabs.active().or(self.tabs.first()) {
            let made_at = GraphState { tab: tab.id, state: tab.document.state() };
            self.scenes.values_mut().for_each(|scene| scene.end_step(made_at));
        }
    }

    fn cancel_step(&mut self, id: &DocumentId) {
        match id {
            DocumentId::Graph(id) if let Some(tab) = self.tabs.get_mut(*id) => tab.document.cancel_step(),
            DocumentId::Scene(id) if let Some(scene) = self.scenes.get_mut(id) => scene.cancel_step(),
            _ => {}
        }
    }

    fn clear_redo(&mut self, id: &DocumentId) {
        match id {
            DocumentId::Graph(id) if let Some(tab) = self.tabs.get_mut(*id) => tab.document.clear_redo(),
            DocumentId::Scene(id) if let Some(scene) = self.scenes.get_mut(id) => scene.clear_redo(),
            _ => {}
        }
    }

    /// Reverses a transition by undo or redo, if nothing has happened to the document since.
    fn step_back(&mut self, id: &DocumentId, transition: Transition) -> bool {
        if self.state(id) != Some(transition.to) {
            return false;
        }
        match id {
            DocumentId::Graph(id) => self.tabs.get_mut(*id).is_some_and(|tab| tab.document.step_to(transition.from)),
            DocumentId::Scene(id) => self.scenes.get_mut(id).is_some_and(|scene| scene.step_to(transition.from)),
        }
    }

    /// The other open graphs that have this one as a node, and every open scene.
    fn users_of(&self, id: TabId) -> Vec<DocumentId> {
        let Some(used) = self.tabs.get(id) else { return Vec::new() };
        // Edits to a library node apply only once a copy of it is saved, and then only where it was entered.
        let may_follow = |user: TabId| user != id && (used.file.path().is_some() || used.parent == Some(user));
        let graphs = self.tabs.iter().filter(|user| used.stands_for_file() && may_follow(user.id));
        let graphs = graphs.filter(|user| !uses_of(user.graph(), &user.file, &used.file).is_empty());
        graphs
            .map(|user| DocumentId::Graph(user.id))
            .chain(self.scenes.keys().cloned().map(DocumentId::Scene))
            .collect()
    }

    /// Edits one user of `graph`, and leaves its step open. `earlier` holds what the opposite change took away.
    fn follow(&mut self, graph: TabId, change: &PortChange, id: DocumentId, earlier: Option<Follower>) -> Follower {
        let state = self.state(&id).unwrap_or_default();
        let (mut lost_inputs, mut lost_values) =
            earlier.map(|earlier| (earlier.lost_inputs, earlier.lost_values)).unwrap_or_default();
        if let Some((used, own_scene)) = self.tabs.get(graph).map(|tab| (tab.file.clone(), tab.scene().clone())) {
            match &id {
                DocumentId::Graph(user) if let Some(tab) = self.tabs.get_mut(*user) => {
                    let editing = &mut Editing { document: &mut tab.document, file: &tab.file, imports: self.imports };
                    lost_inputs = change.apply_to_graph(editing, &used, lost_inputs);
                }
                DocumentId::Scene(user) if let Some(document) = self.scenes.get_mut(user) => {
                    let is_use = |material: &Material| match material {
                        Material::This => *user == own_scene,
                        Material::Graph(written) => user.file.join(written) == used,
                        _ => false,
                    };
                    let others = self.tabs.iter().filter(|tab| tab.id != graph && tab.scene() == user);
                    let others = Vec::from_iter(others.map(|tab| tab.graph()));
                    let lost = std::mem::take(&mut lost_values);
                    let edited =
                        document.edit(|scene| lost_values = change.apply_to_scene(scene, is_use, &others, lost));
                    edited.expect("a scene is as valid under any names");
                }
                _ => {}
            }
        }
        Follower { id, transition: Transition { from: state, to: state }, lost_inputs, lost_values }
    }
}
