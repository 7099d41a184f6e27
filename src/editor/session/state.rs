//! What a session holds, and what can be asked of it without changing it.

use super::compiler::scheduler::Compiler;
use super::files::disk_state::DiskState;
use super::files::file_type::FileType;
use super::files::store::FileStore;
use super::graph_baker::{BakeOffer, BakeSource, GraphBaker};
use super::graph_tab::{DocumentId, ExportPlan, GraphTab, SceneId, TabId};
use super::jobs::Jobs;
use super::links::{Documents, Links};
use super::prompt::{Access, FileRequest, Prompt, Question, Then};
use super::recorder::Recorder;
use super::recovery::store::Recovery;
use super::scene_document::SceneDocument;
use super::tabs::Tabs;
use crate::base::{Location, Name, Problem, Problems};
use crate::document::Graph;
use crate::task::{TaskPool, Wake};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Where the editor keeps and looks for things.
#[derive(Clone)]
pub struct Folders {
    /// Holds the preferences and the copies of unsaved work.
    pub state: PathBuf,
    /// Where a new graph would be saved, when no open graph suggests a place.
    pub start: PathBuf,
}

/// Who needs a file watched.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum FileUser {
    /// For its own file.
    Document(DocumentId),
    /// For all that is drawn while this graph is in the viewport.
    Preview(TabId),
}

/// What only the window can do.
pub enum Event {
    Message(String),
    Warning(String),
    /// For the list of recent files.
    UsedFile(PathBuf),
    CopyText(String),
    /// An image or a file of nodes was dropped on this graph.
    AddImage(TabId, Location, crate::scene::ImagePurpose),
    /// This node is to be selected and brought into view.
    Reveal(TabId, Name),
    /// An export was refused, and another name or target may do.
    ExportAgain(TabId, ExportPlan),
    /// This graph's picture is to be saved here, once it is at its best.
    SavePicture(TabId, PathBuf),
    /// The user is to be asked how to bake this.
    OfferBake(Box<(BakeSource, BakeOffer)>),
    Quit,
}

/// What the user is in the middle of.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// A drag, or a menu on the canvas, which a reload would pull the graph from under.
    pub is_mid_gesture: bool,
    pub is_typing: bool,
    pub is_asked: bool,
}

pub struct Session {
    pub tabs: Tabs,
    /// The scenes of the open graphs, and any others that hold unsaved edits.
    pub scenes: BTreeMap<SceneId, SceneDocument>,
    pub files: FileStore<FileUser>,
    pub compiler: Compiler,
    pub graph_baker: GraphBaker,
    pub recorder: Recorder,
    /// For the window to take. The last is to be shown first.
    pub prompts: Vec<Prompt<Session>>,
    /// For the window to take.
    pub events: Vec<Event>,
    /// For the window to set.
    pub activity: Activity,
    pub(super) folders: Folders,
    pub(super) links: Links,
    /// Opening, saving and reloading.
    pub(super) file_jobs: Jobs<Session>,
    /// What waits for those to end.
    pub(super) after_file_jobs: Vec<Then<Session>>,
    /// Exports, and whatever else may take seconds and must not hold up a save.
    pub(super) long_jobs: Jobs<Session>,
    pub(super) bakes: TaskPool,
    /// Open documents whose files have changed, until they can be read again.
    pub(super) reloads: FxHashSet<DocumentId>,
    /// Written since the exports that follow saves were last repeated.
    pub(super) saved_files: Vec<Location>,
    /// Where each draft that has been saved was, and is. The clipboard may still name the first.
    pub(super) saved_drafts: Vec<(Location, Location)>,
    pub(super) recovery: Recovery,
    /// Set once the user has saved or given up all their work.
    pub(super) is_quitting: bool,
}

impl Session {
    /// `wake` is called from other threads when [`Session::update`] has something to do.
    pub fn new(folders: Folders, wake: Wake) -> Session {
        Session {
            tabs: Tabs::default(),
            scenes: BTreeMap::new(),
            files: FileStore::new(wake.clone()),
            compiler: Compiler::new(wake.clone()),
            recorder: Recorder::new(wake.clone()),
            graph_baker: GraphBaker::new("baking", wake.clone()),
            prompts: Vec::new(),
            events: Vec::new(),
            activity: Activity::default(),
            links: Links::default(),
            file_jobs: Jobs::new("files", wake.clone()),
            after_file_jobs: Vec::new(),
            long_jobs: Jobs::new("exports", wake.clone()),
            bakes: TaskPool::new("bakes", 0, wake.clone()),
            reloads: FxHashSet::default(),
            saved_files: Vec::new(),
            saved_drafts: Vec::new(),
            recovery: Recovery::new(&folders.state, wake),
            folders,
            is_quitting: false,
        }
    }

    /// The scene in the viewport.
    pub fn scene(&self) -> Option<&SceneDocument> {
        self.scenes.get(self.tabs.root()?.scene())
    }

    pub fn scene_mut(&mut self) -> Option<&mut SceneDocument> {
        self.scenes.get_mut(self.tabs.root()?.scene())
    }

    /// The open graph that was read from, or would be saved as, this file.
    pub fn graph_in(&self, file: &Location) -> Option<&Graph> {
        self.tabs.iter().find(|tab| tab.file == *file).map(GraphTab::graph)
    }

    /// Whether a graph, and the scene that it is shown in, are as their files have them.
    pub fn is_saved_with_scene(&self, id: TabId) -> bool {
        let scene = self.tabs.ancestry(id).last().and_then(|root| self.scenes.get(root.scene()));
        self.tabs.get(id).is_none_or(GraphTab::is_saved) && scene.is_none_or(SceneDocument::is_saved)
    }

    /// Everything with edits that no file holds. A subgraph comes before the graph that it was entered from,
    /// but a draft after it, since that saves its drafts.
    pub fn unsaved_documents(&self) -> Vec<DocumentId> {
        let mut graphs: Vec<_> = self.tabs.listed().rev().filter(|tab| !tab.is_saved()).collect();
        graphs.sort_by_key(|tab| tab.is_draft);
        let graphs = graphs.into_iter().map(|tab| DocumentId::Graph(tab.id));
        let scenes = self.scenes.iter().filter(|(_, scene)| !scene.is_saved());
        graphs.chain(scenes.map(|(id, _)| DocumentId::Scene(id.clone()))).collect()
    }

    /// Where file choosers start: beside the active graph, or else where the editor was started.
    pub fn folder(&self) -> PathBuf {
        let inner_first = self.tabs.breadcrumb().into_iter().rev();
        let beside = inner_first.filter(|tab| !tab.is_draft).find_map(|tab| tab.file.folder());
        beside.unwrap_or(&self.folders.start).to_owned()
    }

    /// What a job that the user asked for is doing, such as "exporting".
    pub fn doing(&self) -> Option<&'static str> {
        self.file_jobs.doing().or(self.long_jobs.doing())
    }

    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    pub fn remove_param(&mut self, id: TabId, name: &str) {
        if let Some(GraphTab { document, file, .. }) = self.tabs.get_mut(id) {
            crate::edit::Editing { document, file, imports: &mut self.files.imports }.remove_param(name);
        }
    }

    pub fn tell(&mut self, message: impl Into<String>) {
        self.events.push(Event::Message(message.into()));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.events.push(Event::Warning(message.into()));
    }

    /// Says why something that the user asked for did not happen.
    pub fn report(&mut self, title: &str, problems: impl Into<Problems>) {
        self.ask(Question::report(title, problems));
    }

    /// Asks for a file to read.
    pub fn choose_file(
        &mut self,
        title: &'static str,
        file_type: FileType,
        then: impl FnOnce(&mut Session, Location) + 'static,
    ) {
        let then = Box::new(|session: &mut Session, path: PathBuf| then(session, Location::new(path)));
        let access = Access::Read { folder: self.folder() };
        self.prompts.push(Prompt::File(FileRequest { title, file_type, access, then }));
    }

    /// Asks where to write a file. `then` gets a name with the type's extension, which the user is willing to replace.
    pub fn choose_destination(
        &mut self,
        title: &'static str,
        file_type: FileType,
        suggested: PathBuf,
        then: impl FnOnce(&mut Session, PathBuf) + 'static,
    ) {
        let then = Box::new(move |session: &mut Session, path: PathBuf| {
            if file_type.matches(&path) {
                return then(session, path);
            }
            // The chooser asked only about the name as it was typed.
            let path = path.with_added_extension(file_type.extensions[0]);
            session.ask_before_replacing(&path.clone(), move |session| then(session, path));
        });
        self.prompts.push(Prompt::File(FileRequest { title, file_type, access: Access::Write { suggested }, then }));
    }

    /// For a file that the user has named.
    pub(super) fn ask_before_replacing(&mut self, path: &Path, then: impl FnOnce(&mut Session) + 'static) {
        if !path.exists() {
            return then(self);
        }
        let question = Question::new("Replace the file?", format!("{} already exists.", path.display()));
        self.ask(question.answer("Replace", then).cancel("Cancel"));
    }

    pub(super) fn ask(&mut self, question: Question<Session>) {
        self.prompts.push(Prompt::Question(question));
    }

    /// Runs `work` in the background, and then `done` here. A failure is reported under `failure` instead.
    pub fn in_background<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        failure: &'static str,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
        done: impl FnOnce(&mut Session, T) + 'static,
    ) {
        self.long_jobs.start(doing, work, move |session, result| match result {
            Ok(result) => done(session, result),
            Err(problem) => session.report(failure, problem),
        });
    }

    /// Until then it is not known what is saved, or what a file holds.
    pub(super) fn when_files_are_idle(&mut self, then: impl FnOnce(&mut Session) + 'static) {
        match self.file_jobs.doing() {
            Some(_) => self.after_file_jobs.push(Box::new(then)),
            None => then(self),
        }
    }

    pub(super) fn name_of(&self, id: &DocumentId) -> String {
        match id {
            DocumentId::Graph(id) => self.tabs.get(*id).map(GraphTab::name).unwrap_or_default(),
            DocumentId::Scene(id) => match id.owner.and_then(|owner| self.tabs.get(owner)) {
                Some(owner) => format!("the scene of {}", owner.name()),
                None => format!("the scene {}", self.scenes.get(id).map(SceneDocument::name).unwrap_or_default()),
            },
        }
    }

    pub(super) fn file_of(&self, id: &DocumentId) -> Option<Location> {
        match id {
            DocumentId::Graph(id) => self.tabs.get(*id).map(|tab| tab.file.clone()),
            DocumentId::Scene(id) => Some(id.file.clone()),
        }
    }

    pub(super) fn disk_state(&mut self, id: &DocumentId) -> Option<&mut DiskState> {
        match id {
            DocumentId::Graph(id) => self.tabs.get_mut(*id).map(|tab| &mut tab.disk),
            DocumentId::Scene(id) => self.scenes.get_mut(id).map(|scene| &mut scene.disk),
        }
    }

    pub(super) fn linked_documents(&mut self) -> (&mut Links, Documents<'_>) {
        (
            &mut self.links,
            Documents { tabs: &mut self.tabs, scenes: &mut self.scenes, imports: &mut self.files.imports },
        )
    }
}
