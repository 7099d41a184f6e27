//! The open graphs, which of them is in front, and the files that they share.

use super::canvas;
use super::sheet::{Opened, Sheet, SheetId};
use crate::base::Location;
use crate::compile::Program;
use crate::document::{Graph, display_name};
use crate::project::{Imports, Project, Source};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Workspace {
    /// In the order of their tabs.
    pub sheets: Vec<Sheet>,
    /// `None` while the start page shows.
    active: Option<SheetId>,
    /// Holds every open graph in place of its file, so that unsaved edits show wherever the graph is used.
    pub(super) imports: Imports,
    /// Grows whenever anything changes that a shader could depend on.
    generation: u64,
    /// Files that the renderer has yet to be told to read again.
    pub(super) forgotten: FxHashSet<Location>,
    ids: u64,
}

impl Workspace {
    pub fn get(&self, id: SheetId) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.id == id)
    }

    pub fn get_mut(&mut self, id: SheetId) -> Option<&mut Sheet> {
        self.sheets.iter_mut().find(|sheet| sheet.id == id)
    }

    /// A graph together with the imports, for edits that need both.
    pub(super) fn with_imports(&mut self, id: SheetId) -> Option<(&mut Sheet, &mut Imports)> {
        Some((self.sheets.iter_mut().find(|sheet| sheet.id == id)?, &mut self.imports))
    }

    /// The graph on the canvas.
    pub fn active(&self) -> Option<&Sheet> {
        self.get(self.active?)
    }

    pub fn active_mut(&mut self) -> Option<&mut Sheet> {
        self.get_mut(self.active?)
    }

    pub fn active_id(&self) -> Option<SheetId> {
        self.active
    }

    pub fn activate(&mut self, id: Option<SheetId>) {
        self.active = id.filter(|&id| self.get(id).is_some());
    }

    /// The graphs that were entered to reach the active one, outermost first and itself last.
    pub fn trail(&self) -> Vec<&Sheet> {
        let mut trail: Vec<_> = std::iter::successors(self.active(), |sheet| self.get(sheet.parent?)).collect();
        trail.reverse();
        trail
    }

    /// The graph in the viewport: a subgraph is seen through the graph that it was entered from.
    pub fn root(&self) -> Option<&Sheet> {
        self.trail().first().copied()
    }

    pub fn find(&self, file: &Location) -> Option<SheetId> {
        self.sheets.iter().find(|sheet| sheet.has_file() && sheet.file == *file).map(|sheet| sheet.id)
    }

    /// What the canvas calls a node of the graph in `file`.
    pub(super) fn title_of(&self, file: &Location, id: &str) -> String {
        let title = || {
            let graph = self.sheets.iter().find(|sheet| sheet.file == *file)?.graph();
            let node = graph.nodes.get(id)?;
            let signature = Source { graph, file, imports: &self.imports }.signature(node).ok()?;
            Some(canvas::title(id, node, &signature).to_owned())
        };
        title().unwrap_or_else(|| display_name(id).to_owned())
    }

    /// Adds a tab and brings it to the front.
    pub(super) fn add(&mut self, opened: Opened) -> &mut Sheet {
        self.ids += 1;
        self.active = Some(SheetId(self.ids));
        self.sheets.push_mut(Sheet::new(SheetId(self.ids), opened))
    }

    /// A place for a graph that no tab and no file has.
    pub(super) fn free_path(&self, folder: &Path, stem: &str) -> PathBuf {
        let names =
            (1..).map(|number| if number == 1 { format!("{stem}.ron") } else { format!("{stem}_{number}.ron") });
        let is_free =
            |path: &PathBuf| !path.exists() && self.sheets.iter().all(|sheet| sheet.file != Location::new(path));
        names.map(|name| folder.join(name)).find(is_free).expect("names never run out")
    }

    /// Adds a graph that has no file yet.
    pub(super) fn add_untitled(&mut self, graph: Graph, folder: &Path, stem: &str) -> &mut Sheet {
        let file = Location::new(self.free_path(folder, stem));
        self.add(Opened { graph, file, fingerprint: None })
    }

    pub(super) fn remove(&mut self, id: SheetId) {
        let Some(index) = self.sheets.iter().position(|sheet| sheet.id == id) else { return };
        let closed = self.sheets.remove(index);
        for child in self.sheets.iter_mut().filter(|sheet| sheet.parent == Some(id)) {
            child.parent = None;
        }
        if self.active == Some(id) {
            let neighbour = self.sheets.get(index).or(self.sheets.last());
            self.active = closed.parent.or(neighbour.map(|sheet| sheet.id));
        }
        self.forget(&closed.file);
    }

    /// Makes the active graph a subgraph of `parent`, unless it is on the way there: files can use each other.
    pub(super) fn set_parent(&mut self, parent: SheetId) {
        let mut ancestors = std::iter::successors(self.get(parent), |sheet| self.get(sheet.parent?));
        if !ancestors.any(|sheet| Some(sheet.id) == self.active)
            && let Some(sheet) = self.active_mut()
        {
            sheet.parent = Some(parent);
        }
    }

    /// Goes back along the trail. The tabs of subgraphs that were only looked at close on the way.
    pub(super) fn leave_to(&mut self, id: SheetId) {
        while let Some(sheet) = self.active().filter(|sheet| sheet.id != id && sheet.parent.is_some()) {
            if sheet.document.is_saved() && sheet.document.revision() == 0 {
                self.remove(sheet.id);
            } else {
                self.active = sheet.parent;
            }
        }
    }

    pub(super) fn cycle(&mut self, forward: bool) {
        let count = self.sheets.len();
        let index = self.sheets.iter().position(|sheet| Some(sheet.id) == self.active);
        let next = index.map_or(0, |index| (index + if forward { 1 } else { count - 1 }) % count);
        self.active = self.sheets.get(next).map(|sheet| sheet.id);
    }

    /// Has a file read again wherever it is used, unless it is open here.
    pub(super) fn forget(&mut self, file: &Location) {
        self.imports.forget(file);
        self.forgotten.insert(file.clone());
        self.generation += 1;
        for sheet in self.sheets.iter_mut().filter(|sheet| sheet.file == *file) {
            sheet.snapshot_revision = None;
        }
    }

    /// Shares each graph's latest edits with the others. Gives a number that changes with anything they compile to.
    pub(super) fn refresh(&mut self) -> u64 {
        for sheet in &mut self.sheets {
            let revision = Some(sheet.document.shader_revision());
            if sheet.snapshot_revision != revision {
                (sheet.snapshot, sheet.snapshot_revision) = (Arc::new(sheet.graph().clone()), revision);
                if sheet.has_file() {
                    self.imports.replace(&sheet.file, sheet.snapshot.clone());
                }
                self.generation += 1;
            }
        }
        self.generation
    }

    /// What a graph compiles to as it is now.
    pub fn program(&mut self, id: SheetId) -> Option<Arc<Program>> {
        let generation = self.refresh();
        let (sheet, imports) = self.with_imports(id)?;
        Some(sheet.compile(imports, generation).program.clone())
    }

    /// A graph as it is now, with all that it uses, to hand to another thread.
    pub(super) fn project(&mut self, id: SheetId) -> Option<Project> {
        self.program(id)?;
        let sheet = self.get(id)?;
        Some(Project { graph: sheet.snapshot.clone(), file: sheet.file.clone(), imports: self.imports.clone() })
    }

    /// The open graphs' files, and every file that one of them has used as a node.
    pub(super) fn files(&self) -> impl Iterator<Item = &Location> {
        let own = self.sheets.iter().filter(|sheet| sheet.has_file()).map(|sheet| &sheet.file);
        own.chain(self.sheets.iter().flat_map(|sheet| &sheet.compiled).flat_map(|compiled| &compiled.uses))
    }
}
