//! New, Open, Save, Save As and Close, for graphs and for scenes.

use super::Editor;
use super::dialogs::{Question, Then};
use super::file_chooser::{FileChooser, FileType};
use super::sheet::{Fingerprint, Opened, SheetId};
use super::stage::Stage;
use super::undo::edit_uses;
use crate::base::{Location, write_atomic};
use crate::document::{Edit, Graph, Settings};
use crate::scene::{DEFAULT_SCENE, Scene};
use std::path::{Path, PathBuf};

const LOST_UNLESS_SAVED: &str = "Its changes are lost unless you save them.";

/// Something that can be saved.
#[derive(Clone, PartialEq)]
pub enum Work {
    Graph(SheetId),
    Scene(Location),
}

impl Editor {
    /// Where file choosers start: beside the active graph, or else where the editor was started.
    pub(super) fn folder(&self) -> PathBuf {
        let beside = self.workspace.trail().into_iter().rev().find_map(|sheet| sheet.file.path()?.parent());
        beside.unwrap_or(&self.folders.start).to_owned()
    }

    pub(super) fn new_graph(&mut self) {
        let folder = self.folder();
        self.workspace.add_untitled(Graph::blank(), &folder, "untitled");
    }

    /// Brings a graph to the front, reading it unless it is open already.
    pub fn open(&mut self, file: &Location) {
        if let Some(id) = self.workspace.find(file) {
            self.workspace.activate(Some(id));
        } else if let Some(opened) = self.attempt("The graph cannot be opened", Opened::read(file)) {
            self.adopt(opened);
        }
    }

    pub(super) fn adopt(&mut self, opened: Opened) {
        self.remember(&opened.file);
        self.workspace.add(opened);
    }

    /// Opens a graph that `parent` uses. The viewport goes on showing the outermost one.
    pub(super) fn enter(&mut self, parent: SheetId, file: &Location) {
        self.open(file);
        if self.workspace.active_id() == self.workspace.find(file) {
            self.workspace.set_parent(parent);
        }
    }

    fn remember(&mut self, file: &Location) {
        if let Some(path) = file.path() {
            self.preferences.remember(path);
            self.preferences.save(&self.folders.state);
        }
    }

    /// Everything with edits that no file holds. Scenes come first, since saving one anew edits its graphs.
    pub(super) fn unsaved_work(&self) -> Vec<Work> {
        let scenes =
            self.stages.values().filter(|stage| !stage.is_saved()).map(|stage| Work::Scene(stage.file.clone()));
        // A subgraph comes before the graph that it was entered from, for the same reason.
        let graphs = self.workspace.sheets.iter().rev().filter(|sheet| !sheet.document.is_saved());
        scenes.chain(graphs.map(|sheet| Work::Graph(sheet.id))).collect()
    }

    pub(super) fn name_of(&self, work: &Work) -> String {
        match work {
            Work::Graph(id) => self.workspace.get(*id).map(|sheet| sheet.name()).unwrap_or_default(),
            Work::Scene(file) => format!("the scene {}", file.stem()),
        }
    }

    /// Saves in place, or asks where if there is no place. `then` runs only once the file is written.
    pub(super) fn save(&mut self, work: Work, then: Then) {
        let place = match &work {
            Work::Graph(id) => {
                let sheet = self.workspace.get(*id).filter(|sheet| sheet.has_file());
                sheet.and_then(|sheet| Some((sheet.file.path()?.to_owned(), sheet.changed_on_disk())))
            }
            Work::Scene(file) => {
                // A file that could not be read is not replaced with the scene that stands in for it.
                let stage = self.stages.get(file).filter(|stage| stage.problem.is_none());
                stage.and_then(|stage| Some((file.path()?.to_owned(), stage.changed_on_disk())))
            }
        };
        match place {
            None => self.save_as(work, then),
            Some((path, false)) => self.write(&work, &path, then),
            Some((path, true)) => {
                let text = format!("Another program has changed {} since it was opened here.", path.display());
                let copy = work.clone();
                let question = Question::new("Replace the newer file?", text)
                    .answer("Save As…", move |editor| editor.save_as(copy, Box::new(|_| {})))
                    .answer("Replace", move |editor| editor.write(&work, &path, then));
                self.open_dialog(question.cancel("Cancel"));
            }
        }
    }

    pub(super) fn save_as(&mut self, work: Work, then: Then) {
        let (title, kind, file) = match &work {
            Work::Graph(id) => ("Save graph", FileType::GRAPH, self.workspace.get(*id).map(|sheet| &sheet.file)),
            Work::Scene(file) => ("Save scene", FileType::SCENE, Some(file)),
        };
        let Some(file) = file else { return };
        let suffix = if matches!(work, Work::Scene(_)) { "_scene" } else { "" };
        let elsewhere = || self.folder().join(format!("{}{suffix}.ron", file.stem()));
        let suggested = file.path().map_or_else(elsewhere, Path::to_owned);
        self.open_dialog(FileChooser::save(title, kind, &suggested, move |editor, path| {
            editor.write(&work, &path, then)
        }));
    }

    /// Saves each piece of unsaved work in turn.
    pub(super) fn save_all(&mut self, then: Then) {
        self.end_step();
        match self.unsaved_work().into_iter().next() {
            Some(work) => self.save(work, Box::new(|editor| editor.save_all(then))),
            None => then(self),
        }
    }

    /// Saves the active graph, and with it the edits to its subgraphs, and to its scene if that has a file.
    pub(super) fn save_active(&mut self) {
        let Some(id) = self.workspace.active_id() else { return };
        let scene = self.stage().filter(|stage| !stage.is_saved()).map(|stage| stage.file.clone());
        let then = move |editor: &mut Editor| match scene {
            Some(file @ Location::File(_)) => editor.save(Work::Scene(file), Box::new(|_| {})),
            Some(_) => {
                editor.status.warn("The graph is saved. To keep the changes to its scene, use Scene > Save Scene As.")
            }
            None => {}
        };
        self.after_subgraphs(id, move |editor| editor.save(Work::Graph(id), Box::new(then)));
    }

    /// Saves the edited subgraphs that a graph uses, without which its own file could name ports that theirs lack.
    pub(super) fn after_subgraphs(&mut self, id: SheetId, then: impl FnOnce(&mut Editor) + 'static) {
        self.end_step();
        self.workspace.program(id);
        let uses = self.workspace.get(id).and_then(|sheet| sheet.compiled.as_ref()).map(|compiled| &compiled.uses);
        let open = uses.into_iter().flatten().filter_map(|file| self.workspace.get(self.workspace.find(file)?));
        let edited =
            open.filter(|sheet| sheet.id != id && !sheet.document.is_saved()).map(|sheet| Work::Graph(sheet.id));
        // The deepest are found last, and so are saved first.
        let save_first = |then: Then, work| -> Then { Box::new(move |editor| editor.save(work, then)) };
        let all = edited.fold(Box::new(then) as Then, save_first);
        all(self);
    }

    fn write(&mut self, work: &Work, path: &Path, then: Then) {
        self.end_step();
        let to = Location::new(path);
        let displaced = self.unsaved_work().into_iter().any(|other| {
            other != *work
                && (other == Work::Scene(to.clone()) || self.workspace.find(&to).map(Work::Graph) == Some(other))
        });
        if displaced {
            let text = format!("{to} is open with unsaved changes. Save or close it first, or choose another name.");
            return self.open_dialog(Question::new("The file is in use", text).cancel("OK"));
        }
        let written = match work {
            Work::Graph(id) => self.write_graph(*id, path, &to),
            Work::Scene(file) => self.write_scene(file, path, &to),
        };
        if written.is_some() {
            self.status.tell(format!("Saved {to}"));
            if let Work::Graph(id) = work {
                self.export_after_save(*id);
            }
            then(self);
        }
    }

    fn write_text(&mut self, path: &Path, text: &str) -> Option<Fingerprint> {
        let help = "your edits are still open: make room, or use Save As to choose another place";
        let written = write_atomic(path, text.as_bytes()).map_err(|problem| problem.with_help(help));
        self.attempt("The file was not saved", written).map(|()| Fingerprint::of(text))
    }

    fn write_graph(&mut self, id: SheetId, path: &Path, to: &Location) -> Option<()> {
        let sheet = self.workspace.get(id)?;
        let (from, parent) = (sheet.file.clone(), sheet.parent);
        // Paths stay as they were typed unless the folder changes.
        let moves = from.path().and_then(Path::parent) != path.parent();
        let text = if moves {
            let mut moved = sheet.graph().clone();
            moved.relocate(&from, to);
            moved.to_ron()
        } else {
            sheet.graph().to_ron()
        };
        let fingerprint = self.write_text(path, &text)?;
        if let Some(replaced) = self.workspace.find(to).filter(|&other| other != id) {
            self.workspace.remove(replaced);
        }
        let sheet = self.workspace.get_mut(id)?;
        if moves {
            sheet.document.relocate(&from, to);
        }
        sheet.document.mark_saved();
        let had_file = sheet.fingerprint.replace(fingerprint).is_some();
        if from != *to || !had_file {
            sheet.file = to.clone();
            self.workspace.forget(&from);
            self.workspace.forget(to);
            // The copy was made to be used where the original was entered.
            if let Some(parent) = parent.and_then(|parent| self.workspace.get_mut(parent)) {
                let op = parent.file.refer_to(to);
                edit_uses(&mut parent.document, &parent.file, &from, |node| node.op = op.as_str().into());
            }
        }
        self.remember(to);
        Some(())
    }

    fn write_scene(&mut self, from: &Location, path: &Path, to: &Location) -> Option<()> {
        let mut scene = Scene::clone(self.stages.get(from)?.scene());
        if from != to {
            scene.relocate(from, to);
        }
        let fingerprint = self.write_text(path, &scene.to_ron())?;
        if from == to {
            return self.stages.get_mut(from).map(|stage| stage.mark_saved(fingerprint));
        }
        let old = self.stages.remove(from)?;
        let mut stage = Stage::load(to);
        (stage.camera, stage.selected, stage.baker) = (old.camera, old.selected, old.baker);
        self.stages.insert(to.clone(), stage);
        let root = self.workspace.root().filter(|root| Stage::file_for(root) == *from).map(|root| root.id);
        root.into_iter().for_each(|id| self.set_scene(id, to));
        Some(())
    }

    /// Has a graph shown in another scene.
    pub(super) fn set_scene(&mut self, id: SheetId, scene: &Location) {
        let Some(sheet) = self.workspace.get_mut(id) else { return };
        let scene = Some(sheet.file.refer_to(scene)).filter(|written| written != DEFAULT_SCENE);
        sheet.document.apply(Edit::Settings(Settings { scene, ..sheet.graph().settings.clone() }));
    }

    /// Asks first about the graph's scene, if no other open graph is in it, and then about the graph.
    pub(super) fn close(&mut self, id: SheetId) {
        self.end_step();
        let Some(file) = self.workspace.get(id).map(Stage::file_for) else { return };
        let is_shared = self.workspace.sheets.iter().any(|other| other.id != id && Stage::file_for(other) == file);
        if is_shared || self.stages.get(&file).is_none_or(Stage::is_saved) {
            return self.close_graph(id);
        }
        // Saving a scene anew makes the graph in front name it.
        self.workspace.activate(Some(id));
        let work = Work::Scene(file.clone());
        let question = Question::new(format!("Save {}?", self.name_of(&work)), LOST_UNLESS_SAVED)
            .answer("Save", move |editor| editor.save(work, Box::new(move |editor| editor.close_graph(id))))
            .answer("Don't save", move |editor| {
                editor.stages.remove(&file);
                editor.close_graph(id);
            });
        self.open_dialog(question.cancel("Cancel"));
    }

    fn close_graph(&mut self, id: SheetId) {
        self.end_step();
        let Some(sheet) = self.workspace.get(id) else { return };
        if sheet.document.is_saved() {
            return self.workspace.remove(id);
        }
        let remove = move |editor: &mut Editor| editor.workspace.remove(id);
        let question = Question::new(format!("Save {}?", sheet.name()), LOST_UNLESS_SAVED)
            .answer("Save", move |editor| {
                editor.after_subgraphs(id, move |editor| editor.save(Work::Graph(id), Box::new(remove)))
            })
            .answer("Don't save", remove);
        self.open_dialog(question.cancel("Cancel"));
    }

    pub(super) fn quit(&mut self) {
        self.end_step();
        let leave = |editor: &mut Editor| {
            editor.quitting = true;
            editor.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        };
        let names: Vec<_> = self.unsaved_work().iter().map(|work| self.name_of(work)).collect();
        if names.is_empty() {
            return leave(self);
        }
        let question =
            Question::new("Save before closing?", format!("There are unsaved changes to:\n\n{}", names.join("\n")))
                .answer("Save", move |editor| editor.save_all(Box::new(leave)))
                .answer("Don't save", leave);
        self.open_dialog(question.cancel("Cancel"));
    }
}
