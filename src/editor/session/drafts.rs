//! Drafts: subgraphs that grouping has made, and that get their files when a graph that uses them is saved.
//!
//! A draft is a tab, hidden until it is entered, at a location with a random part that no file has. It outlives its
//! nodes, since undo may bring them back. A save writes the drafts first, so that the graph can name their files.

use super::files::file_type::FileType;
use super::graph_tab::{GraphTab, TabId};
use super::prompt::{Question, Then};
use super::sources::InputList;
use super::state::Session;
use crate::base::{Location, ron_text};
use crate::document::{Graph, display_name};
use crate::edit::clipboard;
use heck::ToSnakeCase;
use std::path::{Path, PathBuf};

/// Starts a line that carries a draft on the clipboard. It is a comment, so the text is still a graph file.
const ON_CLIPBOARD: &str = "// Unsaved subgraph: ";

/// The files that the user has chosen for the drafts of one save.
struct Naming {
    /// Where the graph that is being saved will go.
    destination: PathBuf,
    /// The next is last.
    unnamed: Vec<TabId>,
    named: Vec<(TabId, PathBuf)>,
    then: Then<Session>,
}

impl Naming {
    fn has_taken(&self, path: &Path) -> bool {
        let mut taken = self.named.iter().map(|(_, path)| path).chain([&self.destination]);
        taken.any(|taken| Location::new(taken) == Location::new(path))
    }
}

impl Session {
    pub fn add_draft(&mut self, file: Location, graph: Graph) -> TabId {
        let id = self.tabs.add_draft(file, graph);
        self.load_scenes();
        self.end_step();
        id
    }

    /// The imports let go of what no graph uses, and a draft cannot be read again.
    pub(super) fn import_drafts(&mut self) {
        for tab in self.tabs.iter_mut().filter(|tab| tab.is_draft) {
            if self.files.imports.subgraph(&tab.file).is_err() {
                self.files.imports.replace(&tab.file, tab.document.snapshot().graph().clone());
            }
        }
    }

    /// The drafts that a graph uses, directly or through other drafts. Each comes after those that it uses.
    pub(super) fn drafts_in(&self, graph: &Graph) -> Vec<TabId> {
        let mut unseen: Vec<&GraphTab> = self.tabs.iter().filter(|tab| tab.is_draft).collect();
        let mut found = Vec::new();
        find_drafts(graph, &mut unseen, &mut found);
        found
    }

    /// The drafts that the other open graphs use, and so will save.
    pub(super) fn drafts_in_use(&self) -> Vec<TabId> {
        let users = self.tabs.iter().filter(|tab| !tab.is_draft);
        users.flat_map(|tab| self.drafts_in(tab.graph())).collect()
    }

    /// The tabs on show and the drafts that they use, each once.
    pub(super) fn tabs_in_use(&self) -> Vec<TabId> {
        let used: Vec<TabId> = self.tabs.listed().flat_map(|tab| self.drafts_in(tab.graph())).collect();
        self.tabs.iter().filter(|tab| !tab.is_hidden || used.contains(&tab.id)).map(|tab| tab.id).collect()
    }

    /// Asks for a file for each draft that a graph uses, and writes them once all are named.
    pub(super) fn after_drafts(&mut self, id: TabId, destination: PathBuf, then: Then<Session>) {
        let mut unnamed = self.tabs.get(id).map(|tab| self.drafts_in(tab.graph())).unwrap_or_default();
        unnamed.retain(|draft| *draft != id);
        unnamed.reverse();
        self.name_next_draft(Naming { destination, unnamed, named: Vec::new(), then });
    }

    fn name_next_draft(&mut self, mut naming: Naming) {
        let Some(id) = naming.unnamed.pop() else {
            let before = |then: Then<Session>, (id, path)| -> Then<Session> {
                Box::new(move |session: &mut Session| session.write_draft(id, path, then))
            };
            return naming.named.into_iter().rev().fold(naming.then, before)(self);
        };
        let folder = naming.destination.parent().unwrap_or(&self.folders.start);
        let suggested = self.tabs.free_path_but(folder, &self.draft_stem(id), "ron", |path| naming.has_taken(path));
        self.choose_destination("Save the new subgraph", FileType::GRAPH, suggested, move |session, path| {
            if naming.has_taken(&path) {
                return session.refuse_draft_file(&path);
            }
            naming.named.push((id, path.clone()));
            session.unless_needed(id, path, Box::new(|session| session.name_next_draft(naming)));
        });
    }

    /// Goes on only if `path` is neither open nor used by a graph that uses the draft.
    pub(super) fn unless_needed(&mut self, draft: TabId, path: PathBuf, then: Then<Session>) {
        if self.tabs.find(&Location::new(&path)).is_some() {
            return self.refuse_draft_file(&path);
        }
        let users = self.tabs.iter().filter(|tab| tab.id == draft || self.drafts_in(tab.graph()).contains(&draft));
        let users: Vec<TabId> = users.flat_map(|user| self.tabs.ancestry(user.id)).map(|tab| tab.id).collect();
        let after_check = |then: Then<Session>, user| -> Then<Session> {
            let path = path.clone();
            Box::new(move |session: &mut Session| session.unless_input(user, path, InputList::All, then))
        };
        users.into_iter().fold(then, after_check)(self);
    }

    fn refuse_draft_file(&mut self, path: &Path) {
        let text = format!("{} is another graph's name. Save again, and choose another.", Location::new(path));
        self.ask(Question::new("The file is in use", text).cancel("OK"));
    }

    /// What to call its file: as the user has called it, or else its node.
    pub(super) fn draft_stem(&self, id: TabId) -> String {
        let Some(draft) = self.tabs.get(id) else { return String::new() };
        let mut nodes = self.tabs.iter().flat_map(|tab| &tab.graph().nodes);
        let named = nodes.find(|(id, node)| is_path_of(&node.op, &draft.file) && node.is_named_by(id));
        let names = [draft.graph().settings.name.as_str(), named.map_or("", |(id, _)| display_name(id))];
        let mut stems = names.into_iter().map(|name| name.to_snake_case());
        stems.find(|stem| !stem.is_empty()).unwrap_or_else(|| draft.name())
    }

    /// Has every graph name the file that a draft has become, in every step of its history.
    pub(super) fn follow_draft(&mut self, from: &Location, to: &Location) {
        // Any other graph is as its file has it, and always was.
        for tab in self.tabs.iter_mut().filter(|tab| tab.document.revision() > 0 || !tab.is_saved()) {
            let new = tab.file.refer_to(to);
            let moved = |written: &str| if is_path_of(written, from) { new.clone() } else { written.to_owned() };
            tab.document.rewrite(|graph| graph.map_paths(moved));
        }
        self.saved_drafts.push((from.clone(), to.clone()));
    }

    /// Adds the drafts that copied nodes use to their text, so that they can be pasted in another editor.
    pub fn append_drafts(&self, copied: &mut String) {
        if copied.is_empty() || !self.tabs.iter().any(|tab| tab.is_draft) {
            return;
        }
        let Ok(part) = Graph::from_ron(copied, &clipboard()) else { return };
        for draft in self.drafts_in(&part).into_iter().filter_map(|id| self.tabs.get(id)) {
            let entry = (clipboard().refer_to(&draft.file), draft.graph().to_ron());
            *copied += &format!("{ON_CLIPBOARD}{}\n", ron_text::inline(&entry));
        }
    }

    /// Takes the drafts out of a text that is about to be pasted. Those saved since it was copied stay files.
    pub fn take_drafts(&mut self, pasted: &mut String) {
        if !pasted.lines().any(|line| line.starts_with(ON_CLIPBOARD)) {
            return;
        }
        let Ok(part) = Graph::from_ron(pasted, &clipboard()) else { return };
        for line in pasted.lines().filter_map(|line| line.strip_prefix(ON_CLIPBOARD)) {
            let Ok((path, text)) = ron_text::parse::<(String, String)>(line) else { continue };
            let file = Location::new(path);
            let is_known = self.tabs.find(&file).is_some() || self.saved_drafts.iter().any(|(from, _)| *from == file);
            let is_free = file.path().is_some_and(|path| !path.exists()) && file.stem().contains('~');
            if let Some(graph) = Graph::from_ron(&text, &file).ok().filter(|_| is_free && !is_known) {
                let graph = self.with_saved_drafts(graph, &file);
                self.add_draft(file, graph);
            }
        }
        *pasted = self.with_saved_drafts(part, &clipboard()).to_ron();
    }

    fn with_saved_drafts(&self, mut graph: Graph, file: &Location) -> Graph {
        graph.map_paths(|written| match self.saved_drafts.iter().find(|(from, _)| is_path_of(written, from)) {
            Some((_, to)) => file.refer_to(to),
            None => written.to_owned(),
        });
        graph
    }
}

/// A draft's name is unique, so this need not ask the disk where the path leads.
fn is_path_of(written: &str, draft: &Location) -> bool {
    Path::new(written).file_name() == draft.path().and_then(Path::file_name)
}

fn find_drafts(graph: &Graph, unseen: &mut Vec<&GraphTab>, found: &mut Vec<TabId>) {
    if unseen.is_empty() {
        return;
    }
    for written in graph.nodes.values().filter_map(|node| node.subgraph()) {
        if let Some(index) = unseen.iter().position(|draft| is_path_of(written, &draft.file)) {
            let draft = unseen.swap_remove(index);
            find_drafts(draft.graph(), unseen, found);
            found.push(draft.id);
        }
    }
}
