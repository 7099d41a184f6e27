//! Follows files that other programs change. Unsaved edits are never replaced without asking.

use super::Editor;
use super::dialogs::Question;
use super::sheet::{Opened, SheetId};
use crate::base::Location;
use crate::edit;

impl Editor {
    pub(super) fn follow_files(&mut self) {
        let files = self
            .workspace
            .files()
            .chain(self.stages.keys())
            .cloned()
            .chain(self.viewport().into_iter().flat_map(|viewport| viewport.renderer().files()));
        self.watcher.watch(files.filter_map(|file| file.path().map(ToOwned::to_owned)).collect());
        // Changes wait in the watcher until the user has finished what they are doing.
        if self.is_mid_gesture() || self.is_asking() {
            return;
        }
        for file in self.watcher.take_changed(&self.ctx).into_iter().map(Location::new) {
            match self.workspace.find(&file) {
                Some(id) => self.graph_changed(id),
                None if self.stages.contains_key(&file) => self.scene_changed(file),
                None => {
                    self.workspace.forget(&file);
                    self.status.tell(format!("Reloaded {file}"));
                }
            }
            self.ctx.request_repaint();
        }
    }

    fn graph_changed(&mut self, id: SheetId) {
        let Some(sheet) = self.workspace.get_mut(id) else { return };
        if sheet.file.path().is_some_and(|path| !path.exists()) {
            // This is now the only copy.
            sheet.document.mark_unsaved();
        } else if sheet.changed_on_disk() {
            let (file, is_saved) = (sheet.file.clone(), sheet.document.is_saved());
            self.reload_or_ask(&file, is_saved, move |editor| editor.reload_graph(id));
        }
    }

    fn reload_graph(&mut self, id: SheetId) {
        let Some(sheet) = self.workspace.get_mut(id) else { return };
        match Opened::read(&sheet.file) {
            Ok(opened) => {
                edit::replace_graph(&mut sheet.document, opened.graph);
                sheet.document.mark_saved();
                sheet.fingerprint = opened.fingerprint;
                self.status.tell(format!("Reloaded {}", opened.file));
                self.forget_ports();
            }
            Err(problem) => self.status.warn(format!("Not reloaded: {problem}")),
        }
    }

    fn scene_changed(&mut self, file: Location) {
        let Some(stage) = self.stages.get(&file).filter(|stage| stage.changed_on_disk()) else { return };
        self.reload_or_ask(&file.clone(), stage.is_saved(), move |editor| {
            editor.stages.get_mut(&file).into_iter().for_each(|stage| stage.reload());
        });
    }

    fn reload_or_ask(&mut self, file: &Location, is_saved: bool, reload: impl FnOnce(&mut Editor) + 'static) {
        if is_saved {
            return reload(self);
        }
        let text =
            format!("Another program has changed {file}, and you have unsaved edits to it. A reload can be undone.");
        let question = Question::new("The file has changed on disk", text);
        self.open_dialog(question.answer("Keep my edits", |_| {}).answer("Reload", reload).cancel("Cancel"));
    }
}
