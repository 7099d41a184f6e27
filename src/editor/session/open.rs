//! New and Open, entering subgraphs, and keeping each open graph's scene loaded.

use super::files::disk_state::{DiskState, Fingerprint};
use super::graph_tab::{DocumentId, GraphTab, SceneId, TabId};
use super::scene_document::{SceneDocument, SceneItem};
use super::starter::Starter;
use super::state::{Event, FileUser, Session};
use crate::base::{Kind, Location, Problem, Stamp};
use crate::document::{Document, Edit, Graph, Settings};
use crate::edit::Ids;
use crate::project::Imports;
use crate::scene::{self, DEFAULT_SCENE, Material, Ray, scene_of};
use std::path::Path;
use std::sync::Arc;

/// A graph on its way into the editor, with all that its first frame needs.
pub struct Opened {
    file: Location,
    stamp: Stamp,
    fingerprint: Fingerprint,
    document: Document,
    imports: Imports,
    scene: SceneDocument,
}

impl Opened {
    pub fn read(file: &Location) -> Result<Opened, Problem> {
        let stamp = Stamp::of(file);
        let text = file.read_text(Kind::Graph)?;
        let mut document = Document::new(Graph::from_ron(&text, file)?);
        // The first snapshot copies the graph, which is better done here than on the window's thread.
        document.snapshot();
        let mut imports = Imports::default();
        imports.load_for(document.graph(), file);
        let scene = SceneDocument::load(&scene_of(document.graph(), file));
        Ok(Opened { file: file.clone(), stamp, fingerprint: Fingerprint::of(&text), document, imports, scene })
    }
}

impl Session {
    pub fn new_graph(&mut self) -> TabId {
        self.new_graph_from(Starter::Surface)
    }

    pub fn new_graph_from(&mut self, starter: Starter) -> TabId {
        self.add_untitled(starter.graph(), &self.folder(), "untitled")
    }

    /// Brings a graph to the front, reading it in the background unless it is open already.
    /// A Unity graph or material is imported first.
    pub fn open(&mut self, file: &Location) {
        if file.path().is_some_and(crate::import::is_unity_file) {
            return self.import(file);
        }
        self.open_then(file, |_, _| {});
    }

    /// Opens a graph that `parent` uses, by the selected nodes. The viewport goes on showing the outermost one.
    pub fn enter(&mut self, parent: TabId, file: &Location, selection: Ids) {
        self.enter_then(parent, file, selection, |_, _| {});
    }

    pub fn enter_then(
        &mut self,
        parent: TabId,
        file: &Location,
        selection: Ids,
        then: impl FnOnce(&mut Session, TabId) + 'static,
    ) {
        self.open_then(file, move |session, child| {
            session.tabs.set_parent(child, parent, selection);
            then(session, child);
        });
    }

    fn open_then(&mut self, file: &Location, then: impl FnOnce(&mut Session, TabId) + 'static) {
        if let Some(id) = self.tabs.find(file) {
            self.end_step();
            self.tabs.activate(Some(id));
            return then(self, id);
        }
        let file = file.clone();
        self.file_jobs.start(
            "opening",
            move || Opened::read(&file),
            |session, opened| match opened {
                Ok(opened) => {
                    let id = session.add_opened(opened);
                    then(session, id);
                }
                Err(problem) => session.report("The graph cannot be opened", problem),
            },
        );
    }

    pub fn add_opened(&mut self, opened: Opened) -> TabId {
        self.events.extend(opened.file.path().map(|path| Event::UsedFile(path.to_owned())));
        self.restore(opened)
    }

    /// Like [`Session::add_opened`], but the list of recent files stays as it is.
    pub fn restore(&mut self, opened: Opened) -> TabId {
        let Opened { file, stamp, fingerprint, document, imports, scene } = opened;
        self.end_step();
        if let Some(id) = self.tabs.find(&file) {
            self.tabs.activate(Some(id));
            return id;
        }
        log::info!("opened {file}");
        self.files.imports.add_missing(&imports);
        let id = self.tabs.add(file.clone(), document, DiskState::holding(fingerprint)).id;
        self.files.set_files_of(FileUser::Document(DocumentId::Graph(id)), vec![(file, stamp)]);
        self.add_scene(SceneId::new(scene.file.clone(), id), || scene);
        self.end_step();
        id
    }

    /// Brings the graph of one of the scene's materials to the canvas.
    pub fn open_material(&mut self, material: &Material) {
        let (Some(root), Some(scene)) = (self.tabs.root(), self.scene()) else { return };
        let root_id = root.id;
        let file = match material {
            Material::This => root.file.clone(),
            Material::Graph(written) => scene.file.join(written),
            Material::Own | Material::Flat(..) | Material::Matte(..) => return,
        };
        let is_root = file == root.file;
        if self.tabs.active().is_some_and(|active| active.file != file) {
            self.leave_to(root_id);
            if !is_root {
                self.enter(root_id, &file, Ids::default());
            }
        }
    }

    /// Selects the object that a ray meets, and opens the graph that it uses. That reads the scene's models.
    pub fn pick(&mut self, ray: Ray) {
        let (Some(root), Some(document)) = (self.tabs.root(), self.scene()) else { return };
        let (scene, file, time) = (document.scene().clone(), document.file.clone(), root.clock.time);
        let picked_in = scene.clone();
        let pick = move || Ok(scene::pick(&scene, &file, time, ray));
        self.file_jobs.start("picking", pick, move |session, picked| {
            let Some(document) = session.scene_mut().filter(|document| Arc::ptr_eq(document.scene(), &picked_in))
            else {
                return;
            };
            let index = picked.unwrap_or_default();
            document.selected = index.map(SceneItem::Object);
            if let Some(index) = index {
                session.open_material(&picked_in.objects[index].material);
            }
        });
    }

    /// Has a graph shown in another scene.
    pub fn set_scene(&mut self, id: TabId, scene: &Location) {
        let Some(tab) = self.tabs.get_mut(id) else { return };
        let scene = Some(tab.file.refer_to(scene)).filter(|written| written != DEFAULT_SCENE);
        tab.document.apply(Edit::Settings(Settings { scene, ..tab.graph().settings.clone() }));
        self.load_scenes();
    }

    /// Adds a graph that has no file yet.
    pub(super) fn add_untitled(&mut self, graph: Graph, folder: &Path, stem: &str) -> TabId {
        self.end_step();
        let file = Location::new(self.tabs.free_path(folder, stem, "ron"));
        let id = self.tabs.add(file, Document::new(graph), DiskState::default()).id;
        self.load_scenes();
        self.end_step();
        id
    }

    /// Loads the scenes that the open graphs name, and lets go of the files that nothing open needs.
    pub(super) fn load_scenes(&mut self) {
        for tab in self.tabs.iter_mut().filter(|tab| tab.has_named_another_scene()) {
            tab.locate_scene();
        }
        let wanted: Vec<SceneId> = self.tabs.iter().map(GraphTab::scene).cloned().collect();
        self.scenes.retain(|id, scene| wanted.contains(id) || scene.is_edited());
        for id in wanted {
            self.add_scene(id.clone(), || SceneDocument::load(&id.file));
        }
        self.files.retain_users(|user| match user {
            FileUser::Document(DocumentId::Graph(id)) | FileUser::Preview(id) => self.tabs.get(*id).is_some(),
            FileUser::Document(DocumentId::Scene(id)) => self.scenes.contains_key(id),
        });
        self.import_drafts();
    }

    /// Does nothing if the scene is open already.
    pub(super) fn add_scene(&mut self, id: SceneId, load: impl FnOnce() -> SceneDocument) {
        if !self.scenes.contains_key(&id) {
            let scene = load();
            let files = vec![(id.file.clone(), scene.stamp.clone())];
            self.files.set_files_of(FileUser::Document(DocumentId::Scene(id.clone())), files);
            self.scenes.insert(id, scene);
        }
    }
}
