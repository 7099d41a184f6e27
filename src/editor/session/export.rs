//! Exports from the editor. They hold the unsaved edits, and read everything else from disk as the command does.

use super::graph_tab::{ExportPlan, TabId};
use super::prompt::Question;
use super::sources::{InputList, Sources};
use super::state::{Event, Session};
use crate::base::{Location, Problem, Problems};
use crate::export::{self, Files, Options, Shader, ShaderOptions};
use crate::project::Project;
use std::path::PathBuf;

/// What the user has agreed to lose.
#[derive(Clone, Copy, PartialEq)]
enum Consent {
    Nothing,
    /// The file that they named.
    MainFile,
    Everything,
}

enum Outcome {
    Written {
        count: usize,
        warnings: Problems,
    },
    /// Nothing was written, since these files are not as Fogwire left them.
    Conflicts(Vec<PathBuf>),
    Refused(Problems),
    /// The graph does not use the file that was saved.
    NotAffected,
}

impl Session {
    /// The graph that Export and the code panel are about: the active one, unless it is only a part of another.
    pub fn exported_tab(&self) -> Option<TabId> {
        let tabs = self.tabs.breadcrumb();
        let has_output = |id: &TabId| {
            self.tabs.get(*id).is_some_and(|tab| tab.graph().nodes.values().any(|node| node.op == "output"))
        };
        let mut inner_first = tabs.iter().rev().map(|tab| tab.id);
        inner_first.find(|id| tabs.len() == 1 || has_output(id)).or(self.tabs.active_id())
    }

    /// Asks first if the user has named a file that exists, and that this graph was not last exported to.
    pub fn export(&mut self, id: TabId, plan: ExportPlan) {
        let last = self.tabs.get(id).and_then(|tab| tab.export.as_ref());
        if last.is_some_and(|last| last.path == plan.path) || !plan.path.is_file() {
            return self.start_export(id, plan, Consent::Nothing, None);
        }
        self.ask_before_replacing(&plan.path.clone(), move |session| {
            session.start_export(id, plan, Consent::MainFile, None)
        });
    }

    pub fn copy_code(&mut self) {
        let Some(sources) = self.exported_tab().and_then(|id| self.sources(id)) else { return };
        let write = move || {
            let project = sources.project()?;
            let options =
                ShaderOptions { faces_camera: Some(sources.faces_camera(&project)), ..ShaderOptions::default() };
            Ok(Shader::new(&project, &options))
        };
        self.in_background("copying the WGSL", "Copying the WGSL failed", write, |session, shader| match shader {
            Ok(shader) => {
                session.events.push(Event::CopyText(shader.text));
                session.tell("Copied the WGSL");
            }
            Err(problems) => session.report("Copying the WGSL failed", problems),
        });
    }

    /// Repeats the exports that asked for it, if they use a file that has been saved.
    pub(super) fn export_after_saves(&mut self) {
        let saved = std::mem::take(&mut self.saved_files);
        let plans = self.tabs.iter().filter_map(|tab| Some((tab.id, tab.export.clone()?)));
        for (id, plan) in plans.filter(|(_, plan)| plan.on_save && !saved.is_empty()).collect::<Vec<_>>() {
            self.start_export(id, plan, Consent::Nothing, Some(saved.clone()));
        }
    }

    fn start_export(&mut self, id: TabId, plan: ExportPlan, consent: Consent, only_if_using: Option<Vec<Location>>) {
        let Some(sources) = self.sources(id) else { return };
        let theirs = plan.clone();
        let is_after_save = only_if_using.is_some();
        let work = move || {
            if only_if_using
                .is_some_and(|saved| !sources.input_files(InputList::All).iter().any(|file| saved.contains(file)))
            {
                return Ok(Outcome::NotAffected);
            }
            Ok(write(&sources, &theirs, consent).unwrap_or_else(Outcome::Refused))
        };
        self.in_background("exporting", "Exporting failed", work, move |session, outcome| {
            session.exported(id, plan, outcome, is_after_save)
        });
    }

    fn exported(&mut self, id: TabId, plan: ExportPlan, outcome: Outcome, is_after_save: bool) {
        match outcome {
            Outcome::Written { count, warnings } => {
                let file = Location::new(&plan.path);
                match warnings.0.first() {
                    Some(warning) => self.warn(format!("Exported {file}, but {}", warning.headline())),
                    None if count == 1 => self.tell(format!("Exported {file}")),
                    None => self.tell(format!("Exported {file} ({count} files)")),
                }
                // After a save the tab has the plan already, and the user may have changed it since.
                if !is_after_save && let Some(tab) = self.tabs.get_mut(id) {
                    tab.export = Some(plan);
                }
            }
            Outcome::Conflicts(paths) => {
                let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
                let text =
                    format!("These are not from Fogwire, or were changed since it wrote them:\n\n{}", names.join("\n"));
                let again = plan.clone();
                let question = Question::new("Replace your files?", text)
                    .answer("Another name…", move |session: &mut Session| {
                        session.events.push(Event::ExportAgain(id, again))
                    })
                    .answer("Replace", move |session| session.start_export(id, plan, Consent::Everything, None));
                self.ask(question.cancel("Cancel"));
            }
            // Saving half-done work is usual, and must not bring up a dialog each time.
            Outcome::Refused(problems) if is_after_save => {
                let cause = problems.0.iter().find(|problem| problem.is_error()).map(Problem::headline);
                self.warn(format!("Saved, but not exported: {}", cause.unwrap_or_default()));
            }
            Outcome::Refused(problems) => {
                // Another name or target may do, unless it is the graph that needs mending.
                let program = self.tabs.get(id).and_then(|tab| tab.program.as_ref());
                if program.is_some_and(|program| !program.problems.0.iter().any(Problem::is_error)) {
                    self.events.push(Event::ExportAgain(id, plan));
                }
                self.report("Exporting failed", problems);
            }
            Outcome::NotAffected => {}
        }
    }
}

impl ExportPlan {
    /// The graph as it is exported.
    pub fn project(&self, sources: &Sources) -> Result<Project, Problem> {
        let mut project = sources.project()?;
        for name in &self.fixed {
            project.fix(name, None)?;
        }
        Ok(project)
    }
}

fn write(sources: &Sources, plan: &ExportPlan, consent: Consent) -> Result<Outcome, Problems> {
    let project = plan.project(sources)?;
    let options = Options { scene: sources.unsaved_scene(&project), ..plan.options.clone() };
    let files: Files = export::files(&project, &options, &plan.path)?;
    if consent == Consent::Everything {
        files.overwrite()?;
    } else {
        let mut conflicts = files.conflicts();
        if consent == Consent::Nothing && files.main_file_changed() {
            conflicts.insert(0, plan.path.clone());
        }
        if !conflicts.is_empty() {
            return Ok(Outcome::Conflicts(conflicts));
        }
        files.write()?;
    }
    Ok(Outcome::Written { count: files.files.len(), warnings: files.warnings })
}
