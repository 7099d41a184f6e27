//! The open graphs, and which of them is in front.

use super::files::disk_state::DiskState;
use super::graph_tab::{GraphTab, TabId};
use crate::base::Location;
use crate::document::{Document, Graph};
use crate::edit::Ids;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Tabs {
    tabs: Vec<GraphTab>,
    /// `None` while the start page shows.
    active: Option<TabId>,
    last_id: u64,
}

/// The tabs in their order, hidden drafts included.
impl std::ops::Deref for Tabs {
    type Target = [GraphTab];

    fn deref(&self) -> &[GraphTab] {
        &self.tabs
    }
}

impl std::ops::DerefMut for Tabs {
    fn deref_mut(&mut self) -> &mut [GraphTab] {
        &mut self.tabs
    }
}

impl Tabs {
    /// Those that the user sees as tabs.
    pub fn listed(&self) -> impl DoubleEndedIterator<Item = &GraphTab> {
        self.tabs.iter().filter(|tab| !tab.is_hidden)
    }

    pub fn get(&self, id: TabId) -> Option<&GraphTab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn get_mut(&mut self, id: TabId) -> Option<&mut GraphTab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// The graph on the canvas.
    pub fn active(&self) -> Option<&GraphTab> {
        self.get(self.active?)
    }

    pub fn active_mut(&mut self) -> Option<&mut GraphTab> {
        self.get_mut(self.active?)
    }

    pub fn active_id(&self) -> Option<TabId> {
        self.active
    }

    pub fn activate(&mut self, id: Option<TabId>) {
        self.active = id.filter(|&id| self.get(id).is_some());
        if let Some(tab) = self.active_mut() {
            tab.is_hidden = false;
        }
    }

    /// A graph, the one that it was entered from, and so on.
    pub fn ancestry(&self, id: TabId) -> impl Iterator<Item = &GraphTab> {
        std::iter::successors(self.get(id), |tab| self.get(tab.parent?))
    }

    /// The graphs that were entered to reach the active one, outermost first and itself last.
    pub fn breadcrumb(&self) -> Vec<&GraphTab> {
        let mut tabs: Vec<_> = self.active.into_iter().flat_map(|id| self.ancestry(id)).collect();
        tabs.reverse();
        tabs
    }

    /// The graph in the viewport: a subgraph is seen through the graph that it was entered from.
    pub fn root(&self) -> Option<&GraphTab> {
        self.ancestry(self.active?).last()
    }

    pub fn root_mut(&mut self) -> Option<&mut GraphTab> {
        self.get_mut(self.root()?.id)
    }

    pub fn find(&self, file: &Location) -> Option<TabId> {
        self.tabs.iter().find(|tab| tab.stands_for_file() && tab.file == *file).map(|tab| tab.id)
    }

    pub fn cycle(&mut self, forward: bool) {
        let listed: Vec<TabId> = self.listed().map(|tab| tab.id).collect();
        let count = listed.len();
        let index = listed.iter().position(|id| Some(*id) == self.active);
        let next = index.map_or(0, |index| (index + if forward { 1 } else { count - 1 }) % count);
        self.active = listed.get(next).copied();
    }

    /// `STEM.ENDING` in `folder`, with a number after the stem if a tab or a file has that name.
    pub fn free_path(&self, folder: &Path, stem: &str, ending: &str) -> PathBuf {
        self.free_path_but(folder, stem, ending, |_| false)
    }

    pub(super) fn free_path_but(
        &self,
        folder: &Path,
        stem: &str,
        ending: &str,
        is_taken: impl Fn(&Path) -> bool,
    ) -> PathBuf {
        let name = |number| if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}_{number}.{ending}") };
        let is_free = |path: &PathBuf| {
            let file = Location::new(path);
            !path.exists() && !path.is_symlink() && !is_taken(path) && self.tabs.iter().all(|tab| tab.file != file)
        };
        (1..).map(|number| folder.join(name(number))).find(is_free).expect("names never run out")
    }

    /// Adds a tab and brings it to the front.
    pub(super) fn add(&mut self, file: Location, document: Document, disk: DiskState) -> &mut GraphTab {
        self.last_id += 1;
        let id = TabId(self.last_id);
        self.active = Some(id);
        self.tabs.push_mut(GraphTab::new(id, file, document, disk))
    }

    /// Adds a hidden tab.
    pub(super) fn add_draft(&mut self, file: Location, graph: Graph) -> TabId {
        let active = self.active;
        let tab = self.add(file, Document::new(graph), DiskState::default());
        tab.document.mark_unsaved();
        tab.is_draft = true;
        tab.is_hidden = true;
        let id = tab.id;
        self.active = active;
        id
    }

    /// Closes a tab. Gives its file, unless it is a draft. That is only hidden while any graph is open, since undo may
    /// need it.
    pub(super) fn remove(&mut self, id: TabId) -> Option<Location> {
        let index = self.tabs.iter().position(|tab| tab.id == id)?;
        let parent = self.tabs[index].parent.take();
        self.tabs[index].is_hidden = true;
        for child in self.tabs.iter_mut().filter(|tab| tab.parent == Some(id)) {
            child.parent = None;
        }
        if self.active == Some(id) {
            let neighbour = self.tabs[index..].iter().find(|tab| !tab.is_hidden).or(self.listed().next_back());
            self.active = parent.or(neighbour.map(|tab| tab.id));
        }
        let closed = (!self.tabs[index].is_draft).then(|| self.tabs.remove(index).file);
        if self.listed().next().is_none() {
            self.tabs.clear();
        }
        closed
    }

    /// Makes a graph a subgraph of `parent`, unless it is on the way there: files can use each other.
    pub fn set_parent(&mut self, child: TabId, parent: TabId, entered_by: Ids) {
        let is_possible = self.get(parent).is_some() && self.ancestry(parent).all(|tab| tab.id != child);
        if let Some(tab) = self.get_mut(child).filter(|_| is_possible) {
            tab.parent = Some(parent);
            tab.entered_by = entered_by;
        }
    }
}
