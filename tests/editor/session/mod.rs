//! Documents, files and undo, driven with no egui at all.

mod baking;
mod compiling;
mod disk;
mod drafts;
mod following;
mod saving;
mod slots;

use crate::samples::{DOUBLE, USES_DOUBLE};
use fogwire::base::{Location, Value};
use fogwire::document::{Graph, Input};
use fogwire::edit::Editing;
use fogwire::editor::session::compiler::request::PreviewOptions;
use fogwire::editor::session::graph_tab::{ExportPlan, GraphTab, TabId};
use fogwire::editor::session::prompt::Body;
use fogwire::editor::session::state::Folders;
use fogwire::editor::session::{Prompt, Session};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub struct Desk {
    pub session: Session,
    folder: Arc<TempDir>,
}

impl Desk {
    fn new(files: &[(&str, &str)]) -> Desk {
        let desk = Desk::in_folder(Arc::new(TempDir::new().unwrap()));
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn in_folder(folder: Arc<TempDir>) -> Desk {
        let folders = Folders { state: folder.path().join("state"), start: folder.path().to_owned() };
        let mut session = Session::new(folders, Arc::new(|| {}));
        session.offer_recovery();
        Desk { session, folder }
    }

    /// `graph.ron` is open, and `double.ron` has been entered from it.
    fn inside_subgraph() -> (Desk, TabId, TabId) {
        let mut desk = Desk::new(&[("graph.ron", USES_DOUBLE), ("double.ron", DOUBLE)]);
        let outer = desk.open("graph.ron");
        let inner = desk.enter("double.ron");
        (desk, outer, inner)
    }

    /// Ends the session without a word, and starts another.
    fn restart(self) -> Desk {
        let folder = self.folder.clone();
        drop(self);
        Desk::in_folder(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn file(&self, name: &str) -> Location {
        Location::new(self.path("_")).join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs frames until something has happened.
    #[track_caller]
    fn wait_until(&mut self, what: &str, done: impl Fn(&Desk) -> bool) {
        let start = Instant::now();
        loop {
            self.session.update();
            self.session.end_step();
            self.session.compile(PreviewOptions::default());
            self.session.keep_unsaved_work();
            if !self.session.is_busy() && self.session.doing().is_none() && done(self) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn settle(&mut self) {
        self.wait_until("the session is idle", |_| true);
    }

    fn run(&mut self, action: impl FnOnce(&mut Session)) {
        action(&mut self.session);
        self.settle();
    }

    fn open(&mut self, name: &str) -> TabId {
        let file = self.file(name);
        self.run(|session| session.open(&file));
        self.active()
    }

    fn enter(&mut self, name: &str) -> TabId {
        let (parent, file) = (self.active(), self.file(name));
        self.run(|session| session.enter(parent, &file, Default::default()));
        self.active()
    }

    fn active(&self) -> TabId {
        self.session.tabs.active_id().expect("no graph is open")
    }

    fn tab(&self, id: TabId) -> &GraphTab {
        self.session.tabs.get(id).expect("the graph is closed")
    }

    fn graph(&self, id: TabId) -> &Graph {
        self.tab(id).graph()
    }

    fn input(&self, id: TabId, node: &str, port: &str) -> Option<Input> {
        self.graph(id).nodes[node].inputs.get(port).cloned()
    }

    /// Brings a graph to the front and makes one step in it.
    fn edit(&mut self, id: TabId, change: impl FnOnce(&mut Editing)) {
        self.session.tabs.activate(Some(id));
        let tab = self.session.tabs.get_mut(id).unwrap();
        change(&mut Editing { document: &mut tab.document, file: &tab.file, imports: &mut self.session.files.imports });
        self.settle();
    }

    fn set(&mut self, id: TabId, node: &str, port: &str, value: f32) {
        self.edit(id, |editing| editing.set_input(node, port, Value::Float(value).into()));
    }

    /// The title and the text of the question that is being asked.
    fn question(&self) -> String {
        let Some(Prompt::Question(question)) = self.session.prompts.last() else { return String::new() };
        let (Body::Text(text) | Body::List(text) | Body::Report(text)) = &question.body;
        format!("{} {text}", question.title)
    }

    #[track_caller]
    fn answer(&mut self, label: &str) {
        let Some(Prompt::Question(question)) = self.session.prompts.pop() else { panic!("nothing is being asked") };
        let answer = question.answers.into_iter().find(|answer| answer.label == label);
        self.run(answer.unwrap_or_else(|| panic!("`{}` has no answer `{label}`", question.title)).then);
    }

    #[track_caller]
    fn choose(&mut self, name: &str) {
        let Some(Prompt::File(request)) = self.session.prompts.pop() else { panic!("no file is being asked for") };
        let path = self.path(name);
        self.run(|session| (request.then)(session, path));
    }

    fn export(&mut self, name: &str) {
        let (id, plan) = (
            self.active(),
            ExportPlan { path: self.path(name), options: Default::default(), fixed: Vec::new(), on_save: false },
        );
        self.run(|session| session.export(id, plan));
    }

    /// The numbers that the viewport is given to draw with.
    fn drawn_values(&self) -> Vec<f32> {
        let scene = self.session.compiler.preview(&self.session.tabs).expect("nothing is compiled").scene;
        let slots = scene.this.program.slots.iter().enumerate();
        slots.flat_map(|(index, slot)| scene.values.get(&index).unwrap_or(&slot.value).components().to_vec()).collect()
    }
}
