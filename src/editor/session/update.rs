//! What a session does by itself: it takes in finished work, follows the disk, and starts what is due.

use super::compiler::request::PreviewOptions;
use super::state::{FileUser, Session};
use crate::base::{Problem, Problems};
use std::time::Duration;

/// How often a bake's progress is shown anew.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

impl Session {
    /// Call at the start of every frame.
    pub fn update(&mut self) {
        while let Some(then) = self.file_jobs.take_finished().or_else(|| self.long_jobs.take_finished()) {
            then(self);
        }
        while self.file_jobs.doing().is_none() && !self.after_file_jobs.is_empty() {
            self.after_file_jobs.remove(0)(self);
        }
        if self.file_jobs.doing().is_none() {
            self.export_after_saves();
        }
        self.collect_recording();
        self.collect_graph_bake();
        self.follow_files();
        self.load_scenes();
        self.scenes.values_mut().for_each(|scene| scene.baker.collect());
    }

    /// Brings [`Session::compiler`] up to date with the edits so far, or starts to. It costs little if there are none.
    pub fn compile(&mut self, options: PreviewOptions) {
        let (links, mut documents) = self.linked_documents();
        links.follow(&mut documents);
        self.load_scenes();
        let Some(scene) = self.tabs.root().and_then(|root| self.scenes.get(root.scene())) else { return };
        let revision = self.files.revision();
        if let Some(used) = self.compiler.update(&mut self.tabs, scene, &mut self.files.imports, revision, options) {
            self.files.set_files_of(FileUser::Preview(used.root), used.files);
        }
        let reads_baked_light =
            self.compiler.preview(&self.tabs).is_some_and(|preview| preview.scene.requirements().light_volume);
        // A bake that is under way may finish first, so that a long drag shows its light as it goes.
        if let Some(document) = self.scene()
            && reads_baked_light
            && document.scene().light_volume.is_some()
            && document.baker.is_stale(document.scene())
            && (document.baker.progress().is_none() || !self.activity.is_mid_gesture)
        {
            self.bake();
        }
    }

    /// Bakes the light of the scene in the viewport.
    pub fn bake(&mut self) {
        if let Some(document) = self.tabs.root().and_then(|root| self.scenes.get_mut(root.scene())) {
            let scene = document.scene().clone();
            document.baker.start(&self.bakes, scene, document.file.clone());
        }
    }

    /// When to call [`Session::update`] again even if nothing wakes the window.
    pub fn update_in(&self) -> Option<Duration> {
        let progress = self.is_baking().then_some(PROGRESS_INTERVAL);
        [self.files.changes_in(), self.recovery.update_in(), progress].into_iter().flatten().min()
    }

    /// Whether what is compiled is older than the last edit, or than the disk.
    pub fn is_outdated(&self) -> bool {
        let is_reloading = self.file_jobs.doing() == Some("reloading") || !self.reloads.is_empty();
        self.tabs.active().is_some()
            && (!self.compiler.is_current() || is_reloading || self.files.changes_in().is_some())
    }

    /// Whether a file is being read or written, or the graph compiled.
    #[cfg(feature = "internals")]
    pub fn is_busy(&self) -> bool {
        let is_compiling =
            self.tabs.active().is_some() && !self.compiler.is_current() && self.compiler.failure().is_none();
        self.file_jobs.doing().is_some() || is_compiling
    }

    pub fn is_baking(&self) -> bool {
        self.scene().is_some_and(|scene| scene.baker.progress().is_some())
    }

    /// Those of the graphs on the breadcrumb, of the files that could not be reloaded, and of the bake.
    pub fn problems(&self, most: usize) -> Vec<Problem> {
        let ends = [self.tabs.active(), self.tabs.root()];
        let programs = ends.into_iter().flatten().filter_map(|tab| tab.program.as_ref());
        let compiled = programs.flat_map(|program| program.problems.0.iter().take(most));
        let graphs = self.tabs.iter().filter(|tab| self.compiler.uses(tab.id));
        let scene = self.scene().into_iter().flat_map(|scene| [&scene.disk.problem, &scene.baker.problem]);
        let others = graphs.map(|tab| &tab.disk.problem).chain(scene).flatten().chain(self.compiler.failure());
        Problems::from_iter(compiled.chain(others).cloned()).0
    }
}

/// However the editor ends, by a panic too, the recovery folder is left holding exactly what was not saved or given up.
impl Drop for Session {
    fn drop(&mut self) {
        let work = if self.is_quitting { Vec::new() } else { self.unsaved_copies() };
        if let Err(problem) = self.recovery.keep_now(work) {
            eprintln!("unsaved work could not be kept: {problem}");
        }
        if !std::thread::panicking() {
            self.file_jobs.wait();
            self.long_jobs.wait();
        }
    }
}
