//! What the editor opens at launch, and what it notes for the next one.

use super::app::Editor;
use super::placement::Placement;
use super::workspace::{TabRecord, Workspace, WorkspaceWriter};
use crate::base::Location;
use crate::editor::examples;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::open::Opened;
use crate::scene::Scene;

/// More tabs than this do not come back.
const MOST_TABS: usize = 100;
/// A larger selection does not come back.
const MOST_SELECTED: usize = 100;

pub struct Launched {
    writer: WorkspaceWriter,
    window: Placement,
    /// Those of the graphs that could not be opened, which recovery may yet bring back.
    waiting: Vec<TabRecord>,
    /// Until then no tab is noted as active, so that a graph that crashes the driver does not do so at every launch.
    has_drawn: bool,
}

impl Editor {
    /// Opens the tabs of the last run, and the named graph in front of them. The first launch plays an example.
    pub fn launch(&mut self, named: Option<Opened>) {
        let mut writer = WorkspaceWriter::new(&self.state_folder);
        let last = Workspace::load(&self.state_folder);
        let is_first = last.is_none();
        let last = last.unwrap_or_default();
        let waiting = if writer.claim() { self.reopen(&last) } else { Vec::new() };
        if let Some(named) = named {
            self.session.add_opened(named);
        } else if is_first && let Ok(example) = Opened::read(&Location::new(examples::FIRST)) {
            self.session.restore(example);
            self.session.tabs.iter_mut().for_each(|tab| tab.clock.is_playing = true);
        }
        writer.keep_now(Workspace { active: None, ..self.workspace(last.window) });
        self.launched = Some(Launched { writer, window: last.window, waiting, has_drawn: false });
    }

    /// Gives the records of the tabs that did not open.
    fn reopen(&mut self, last: &Workspace) -> Vec<TabRecord> {
        let mut ids = Vec::new();
        let mut waiting = Vec::new();
        let mut failures = Vec::new();
        for record in last.tabs.iter().take(MOST_TABS) {
            let opened = record.has_file.then(|| Opened::read(&Location::new(&record.file)));
            let opened = opened.and_then(|opened| opened.map_err(|problem| failures.push(problem)).ok());
            let id = opened.map(|opened| self.session.restore(opened));
            match id {
                Some(id) => self.restore_views(id, record),
                None => waiting.push(record.clone()),
            }
            ids.push(id);
        }
        let id_at = |index: Option<usize>| *ids.get(index?)?;
        for (record, id) in last.tabs.iter().zip(&ids) {
            if let Some((id, parent)) = id.zip(id_at(record.parent)) {
                let selection = self.canvases[&parent].selection().clone();
                self.session.tabs.set_parent(id, parent, selection);
            }
        }
        // For an active tab that has gone, the one that it was entered from stands in, or else the last.
        let stand_in =
            last.active.and_then(|index| id_at(last.tabs.get(index)?.parent).or(self.session.tabs.active_id()));
        self.session.tabs.activate(id_at(last.active).or(stand_in));
        match &failures[..] {
            [] => {}
            [only] => self.session.warn(format!("Not opened again: {only}")),
            [first, rest @ ..] => self.session.warn(format!("Not opened again: {first}, and {} more", rest.len())),
        }
        waiting
    }

    fn restore_views(&mut self, id: TabId, record: &TabRecord) {
        let Some(tab) = self.session.tabs.get_mut(id) else { return };
        tab.clock.is_playing = record.paused_at.is_none();
        tab.clock.time = record.paused_at.filter(|time| (0.0..=1e6).contains(time)).unwrap_or_default();
        tab.preset.clone_from(&record.preset);
        let canvas = self.canvases.entry(id).or_default();
        canvas.select(record.selection.iter().filter(|node| tab.graph().nodes.contains_key(*node)).cloned());
        if let Some(viewpoint) = record.viewpoint {
            canvas.set_viewpoint(viewpoint);
        }
        if let Some((scene, camera)) = &record.camera
            && let Some(document) = self.session.scenes.get_mut(tab.scene())
            && document.file == Location::new(scene)
            && Scene::new(*camera, Vec::new()).check().is_ok()
        {
            document.camera = *camera;
        }
    }

    /// Call when a tab has been added. A recovered graph gets the views that it had.
    pub(super) fn restore_recovered_views(&mut self, id: TabId) {
        let tab = self.session.tabs.get(id).filter(|tab| !tab.is_saved());
        let Some((tab, launched)) = tab.zip(self.launched.as_mut()) else { return };
        let file = tab.file.full_name();
        let record = launched.waiting.extract_if(.., |record| record.file == file).next();
        if let Some(record) = record {
            self.restore_views(id, &record);
        }
    }

    /// Call at the end of every frame, so that a crash too leaves the tabs noted.
    pub(super) fn keep_workspace(&mut self) {
        let Some(mut launched) = self.launched.take() else { return };
        launched.has_drawn |= self.preview.as_ref().is_none_or(|preview| preview.pictured_graph().is_some());
        launched.window.follow(&self.ctx);
        if !self.is_mid_gesture() {
            let workspace = self.workspace(launched.window);
            launched.writer.keep(Workspace { active: workspace.active.filter(|_| launched.has_drawn), ..workspace });
        }
        self.launched = Some(launched);
    }

    pub(super) fn keep_final_workspace(&mut self) {
        if let Some(mut launched) = self.launched.take() {
            launched.writer.keep_now(self.workspace(launched.window));
        }
    }

    fn workspace(&self, window: Placement) -> Workspace {
        let tabs: Vec<&GraphTab> = self.session.tabs.listed().collect();
        let index_of = |id: Option<TabId>| tabs.iter().position(|tab| Some(tab.id) == id);
        let record = |tab: &&GraphTab| {
            let canvas = self.canvases.get(&tab.id);
            let selection = canvas.map(|canvas| canvas.selection()).filter(|nodes| nodes.len() <= MOST_SELECTED);
            let scene = self.session.scenes.get(tab.scene()).filter(|scene| scene.camera != scene.scene().camera);
            TabRecord {
                file: tab.file.full_name(),
                has_file: tab.has_file(),
                parent: index_of(tab.parent),
                viewpoint: canvas.and_then(|canvas| canvas.viewpoint()),
                camera: scene.map(|scene| (scene.file.full_name(), scene.camera)),
                paused_at: (!tab.clock.is_playing).then_some(tab.clock.time),
                selection: selection.into_iter().flatten().cloned().collect(),
                preset: tab.shown_preset().cloned(),
            }
        };
        Workspace { window, tabs: tabs.iter().map(record).collect(), active: index_of(self.session.tabs.active_id()) }
    }
}
