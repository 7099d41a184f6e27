//! Hands unsaved work to the recovery folder, and offers back what another editor left there.

use super::Editor;
use super::dialogs::Question;
use super::recovery::{Leftovers, Origin, Unsaved};
use super::sheet::Opened;
use super::stage::{Stage, Stages};
use super::workspace::Workspace;
use crate::base::Problem;
use crate::document::Graph;
use crate::edit;
use crate::scene::Scene;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

fn unsaved(workspace: &Workspace, stages: &Stages) -> Vec<Unsaved> {
    let graphs = workspace.sheets.iter().filter(|sheet| !sheet.document.is_saved()).map(|sheet| -> Unsaved {
        let graph = sheet.graph().clone();
        (Origin::new(false, &sheet.file, sheet.fingerprint), Box::new(move || graph.to_ron()))
    });
    let scenes = stages.values().filter(|stage| !stage.is_saved()).map(|stage| -> Unsaved {
        let scene = stage.scene().clone();
        (Origin::new(true, &stage.file, stage.fingerprint), Box::new(move || scene.to_ron()))
    });
    graphs.chain(scenes).collect()
}

impl Editor {
    pub(super) fn keep_unsaved_work(&mut self) {
        let mut stamp = rustc_hash::FxHasher::default();
        for sheet in self.workspace.sheets.iter().filter(|sheet| !sheet.document.is_saved()) {
            (sheet.id, sheet.document.revision()).hash(&mut stamp);
        }
        for stage in self.stages.values().filter(|stage| !stage.is_saved()) {
            (&stage.file, stage.revision()).hash(&mut stamp);
        }
        let (is_mid_gesture, unsaved) = (self.is_mid_gesture(), || unsaved(&self.workspace, &self.stages));
        if let Err(problem) = self.recovery.keep(&self.ctx, stamp.finish(), is_mid_gesture, unsaved) {
            self.status.warn(format!("Unsaved edits would not survive a crash: {problem}"));
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        for leftovers in Leftovers::find(&self.folders.state) {
            let name = |(origin, _): (Origin, _)| origin.file().to_string();
            let names: Vec<_> = leftovers.copies().flatten().map(name).collect();
            let text = format!("Fogwire stopped without saving the changes to:\n\n{}", names.join("\n"));
            let leftovers = Rc::new(leftovers);
            let unwanted = leftovers.clone();
            let question = Question::new("Recover unsaved work?", text)
                .answer("Recover", move |editor| editor.recover(&leftovers))
                .answer("Discard", move |_| unwanted.discard());
            self.open_dialog(question.cancel("Later"));
        }
    }

    fn recover(&mut self, leftovers: &Leftovers) {
        let restored: Vec<_> =
            leftovers.copies().map(|copy| copy.and_then(|(origin, text)| self.restore(&origin, &text))).collect();
        // The old copies go only once this editor's own are on disk.
        let kept = self.recovery.keep_now(unsaved(&self.workspace, &self.stages));
        if self
            .attempt("Not all of the work was recovered", restored.into_iter().chain([kept]).collect::<Result<(), _>>())
            .is_some()
        {
            leftovers.discard();
        }
    }

    fn restore(&mut self, origin: &Origin, text: &str) -> Result<(), Problem> {
        let file = origin.file();
        if origin.is_scene {
            let scene = Scene::from_ron(text, &file)?;
            let stage = self.stages.entry(file).or_insert_with_key(Stage::load);
            if !stage.is_saved() {
                let problem = Problem::error("the scene already has other unsaved changes").in_file(&stage.file);
                return Err(problem.with_help("save those, and this copy is offered again at the next start"));
            }
            stage.fingerprint = origin.fingerprint;
            return stage.edit(|old| *old = scene);
        }
        let graph = Graph::from_ron(text, &file)?;
        let open = self.workspace.find(&file).and_then(|id| self.workspace.get_mut(id));
        let sheet = match open {
            Some(sheet) if sheet.document.is_saved() && origin.fingerprint.is_some() => {
                edit::replace_graph(&mut sheet.document, graph);
                sheet.fingerprint = origin.fingerprint;
                sheet
            }
            None if origin.fingerprint.is_some() => {
                self.workspace.add(Opened { graph, file, fingerprint: origin.fingerprint })
            }
            // It never had a file, or two editors were both changing one.
            _ => {
                let folder = file.path().and_then(|path| path.parent()).unwrap_or(&self.folders.start);
                self.workspace.add_untitled(graph, folder, &file.stem())
            }
        };
        sheet.document.mark_unsaved();
        let id = sheet.id;
        self.workspace.activate(Some(id));
        self.forget_ports();
        Ok(())
    }
}

/// However the editor ends, by a panic too, the recovery folder is left holding exactly what was not saved or given up.
impl Drop for Editor {
    fn drop(&mut self) {
        let work = if self.quitting { Vec::new() } else { unsaved(&self.workspace, &self.stages) };
        if let Err(problem) = self.recovery.keep_now(work) {
            eprintln!("unsaved work could not be kept: {problem}");
        }
        if !std::thread::panicking() {
            self.preferences.save(&self.folders.state);
            self.wait_for_jobs();
        }
    }
}
