//! Files that are dropped on the window or brought in from a menu: graphs, scenes, models, images and Unity graphs.

use super::files::file_type::FileType;
use super::prompt::Question;
use super::state::{Event, Session};
use crate::base::{Location, Problem};
use crate::import::{self, Imported};
use crate::scene::{ImagePurpose, Mesh, Scene, has_panorama_shape};
use std::path::Path;

impl Session {
    /// Does with a dropped file what its kind suggests.
    pub fn receive(&mut self, path: &Path) {
        let file = Location::new(path);
        if import::is_unity_file(path) {
            self.import(&file);
        } else if FileType::GRAPH.matches(path) {
            let theirs = file.clone();
            self.file_jobs.start(
                "opening",
                move || Scene::load(&theirs),
                move |session, scene| match scene {
                    Ok(_) => session.open_scene(&file),
                    Err(_) => session.open(&file),
                },
            );
        } else if FileType::MODEL.matches(path) {
            self.add_model(file);
        } else if FileType::HIGH_RANGE.matches(path) {
            // While a file is dragged, most systems do not say where the pointer is, so its shape has to tell.
            let theirs = file.clone();
            let look = move || Ok(has_panorama_shape(&theirs));
            self.in_background("reading the image", "The image cannot be added", look, |session, is_panorama| {
                if is_panorama { session.set_panorama(file) } else { session.add_image(file) }
            });
        } else if FileType::IMAGE.matches(path) {
            self.add_image(file);
        } else {
            let help =
                "drop a graph or scene (.ron), an image, a model (glTF, FBX or OBJ) or a Unity graph or material";
            self.report(
                "The file cannot be used",
                Problem::error("unknown kind of file").in_file(&file).with_help(help),
            );
        }
    }

    pub fn add_image(&mut self, file: Location) {
        let id = self.tabs.active_id().unwrap_or_else(|| self.new_graph());
        let theirs = file.clone();
        let guess = move || Ok(ImagePurpose::guess(&theirs));
        self.in_background("reading the image", "The image cannot be added", guess, move |session, purpose| {
            session.events.push(Event::AddImage(id, file, purpose));
        });
    }

    /// Shows the graph in the viewport in this scene.
    pub fn open_scene(&mut self, file: &Location) {
        let root = self.tabs.root().map(|root| root.id).unwrap_or_else(|| self.new_graph());
        let (file, theirs) = (file.clone(), file.clone());
        self.file_jobs.start(
            "opening",
            move || Scene::load(&theirs),
            move |session, scene| match scene {
                Ok(_) => session.set_scene(root, &file),
                Err(problem) => session.report("The scene cannot be opened", problem),
            },
        );
    }

    pub fn add_model(&mut self, model: Location) {
        const FAILURE: &str = "The model cannot be added";
        let root = self.tabs.root().map(|root| root.id).unwrap_or_else(|| self.new_graph());
        let Some(scene_file) = self.scene().map(|scene| scene.file.clone()) else { return };
        let mesh = Mesh::Model(scene_file.refer_to(&model));
        let load = move || mesh.load(&scene_file);
        self.in_background("reading the model", FAILURE, load, move |session, loaded| {
            let Some(root) = session.tabs.get(root) else { return };
            let scene = session.scenes.get_mut(root.scene());
            if let Some(Err(problem)) = scene.map(|scene| scene.add_model(&model, loaded, root.graph())) {
                session.report(FAILURE, problem);
            }
        });
    }

    /// Converts a Unity graph or material, once the user has said where to put it.
    pub fn import(&mut self, file: &Location) {
        let Some(source) = file.path().map(Path::to_owned) else { return };
        let suggested = self.folder().join(format!("{}.ron", file.stem()));
        self.choose_destination("Save the imported graph", FileType::GRAPH, suggested, |session, path| {
            let convert = move || import::unity(&source, &path);
            session.in_background("importing", "Importing failed", convert, |session, imported| {
                session.save_import(imported, Session::open);
            });
        });
    }

    /// The chooser has asked about the graph's own file, but not about those beside it. `show` is given that file.
    pub(super) fn save_import(&mut self, imported: Imported, show: impl FnOnce(&mut Session, &Location) + 'static) {
        let others = imported.conflicts().into_iter().filter(|path| *path != imported.destination);
        let others: Vec<_> = others.map(|path| path.display().to_string()).collect();
        if others.is_empty() {
            return self.write_import(imported, show);
        }
        let text = format!("The files that go with it would replace these:\n\n{}", others.join("\n"));
        let question = Question::new("Replace the files?", text)
            .answer("Keep them", |session: &mut Session| session.warn("Nothing was imported"))
            .answer("Replace", |session| session.write_import(imported, show));
        self.ask(question.cancel("Cancel"));
    }

    fn write_import(&mut self, imported: Imported, show: impl FnOnce(&mut Session, &Location) + 'static) {
        let write = move || imported.write(true).map(|()| imported);
        self.in_background("importing", "Importing failed", write, |session, imported| {
            let file = Location::new(&imported.destination);
            show(session, &file);
            session.tell(format!("Imported {file}"));
            if !imported.warnings.0.is_empty() {
                session.report("Imported, with differences", imported.warnings);
            }
        });
    }
}
