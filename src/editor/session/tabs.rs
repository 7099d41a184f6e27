//! The open graphs, and which of them is in front.

use super::files::disk_state::DiskState;
use super::graph_tab::{GraphTab, TabId};
use crate::base::Location;
use crate::document::Document;
use crate::edit::Ids;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Tabs {
    tabs: Vec<GraphTab>,
    /// `None` while the start page shows.
    active: Option<TabId>,
    last_id: u64,
}

/// The tabs in their order.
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
        self.tabs.iter().find(|tab| tab.has_file() && tab.file == *file).map(|tab| tab.id)
    }

    pub fn cycle(&mut self, forward: bool) {
        let count = self.tabs.len();
        let index = self.tabs.iter().position(|tab| Some(tab.id) == self.active);
        let next = index.map_or(0, |index| (index + if forward { 1 } else { count - 1 }) % count);
        self.active = self.tabs.get(next).map(|tab| tab.id);
    }

    /// `STEM.ENDING` in `folder`, with a number after the stem if a tab or a file has that name.
    pub fn free_path(&self, folder: &Path, stem: &str, ending: &str) -> PathBuf {
        let name = |number| if number == 1 { format!("{stem}.{ending}") } else { format!("{stem}_{number}.{ending}") };
        let is_free = |path: &PathBuf| {
            let file = Location::new(path);
            !path.exists() && !path.is_symlink() && self.tabs.iter().all(|tab| tab.file != file)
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

    pub(super) fn remove(&mut self, id: TabId) -> Option<GraphTab> {
        let index = self.tabs.iter().position(|tab| tab.id == id)?;
        let closed = self.tabs.remove(index);
        for child in self.tabs.iter_mut().filter(|tab| tab.parent == Some(id)) {
            child.parent = None;
        }
        if self.active == Some(id) {
            let neighbour = self.tabs.get(index).or(self.tabs.last());
            self.active = closed.parent.or(neighbour.map(|tab| tab.id));
        }
        Some(closed)
    }

    /// Makes a graph a subgraph of `parent`, unless it is on the way there: files can use each other.
    pub(super) fn set_parent(&mut self, child: TabId, parent: TabId, entered_by: Ids) {
        let is_possible = self.get(parent).is_some() && self.ancestry(parent).all(|tab| tab.id != child);
        if let Some(tab) = self.get_mut(child).filter(|_| is_possible) {
            tab.parent = Some(parent);
            tab.entered_by = entered_by;
        }
    }
}
