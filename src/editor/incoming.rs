//! Files that are dropped on the window or brought in from a menu: graphs, scenes, models, images and Unity graphs.

use super::Editor;
use super::dialogs::Question;
use super::file_chooser::{FileChooser, FileType};
use super::theme::Palette;
use crate::base::{Location, Problem};
use crate::import::{self, Imported};
use crate::scene::{Mesh, Scene};
use std::path::Path;

impl Editor {
    /// Does with a dropped file what its kind suggests.
    pub(super) fn receive(&mut self, path: &Path) {
        let file = Location::new(path);
        if import::is_unity_file(path) {
            return self.import(&file);
        }
        if FileType::GRAPH.matches(path) && Scene::load(&file).is_err() {
            return self.open(&file);
        }
        if ![FileType::SCENE, FileType::MODEL, FileType::IMAGE].iter().any(|kind| kind.matches(path)) {
            let help = "drop a graph or scene (.ron), an image, a glTF model or a Unity Shader Graph";
            return self.report(
                "The file cannot be used",
                Problem::error("unknown kind of file").in_file(&file).with_help(help),
            );
        }
        if self.workspace.active().is_none() {
            self.new_graph();
            self.load_stages();
        }
        if FileType::SCENE.matches(path) {
            self.open_scene(&file);
        } else if FileType::MODEL.matches(path) {
            self.add_model(file);
        } else if let Some(sheet) = self.workspace.active_mut() {
            sheet.canvas.drop_file(file);
        }
    }

    pub(super) fn open_scene(&mut self, file: &Location) -> Option<()> {
        self.attempt("The scene cannot be opened", Scene::load(file))?;
        self.set_scene(self.workspace.root()?.id, file);
        Some(())
    }

    pub(super) fn add_model(&mut self, model: Location) -> Option<()> {
        let scene = self.stage()?.file.clone();
        let (mesh, within) = (Mesh::Gltf(scene.refer_to(&model)), scene.clone());
        self.in_background(
            "Reading the model",
            move || mesh.build(&within).map(|mesh| mesh.bounds()),
            move |editor, bounds| {
                let added = editor.stages.get_mut(&scene).map_or(Ok(()), |stage| stage.add_model(&model, bounds));
                editor.attempt("The model cannot be added", added);
            },
        );
        Some(())
    }

    /// Converts a Unity Shader Graph, once the user has said where to put it.
    pub(super) fn import(&mut self, file: &Location) {
        let (Some(source), stem) = (file.path().map(Path::to_owned), file.stem()) else { return };
        let suggested = self.folder().join(format!("{stem}.ron"));
        self.open_dialog(FileChooser::save("Save the imported graph", FileType::GRAPH, &suggested, |editor, path| {
            editor.in_background("Importing", move || import::unity(&source, &path), Editor::confirm_import);
        }));
    }

    /// The chooser has asked about the graph's own file, but not about those of its subgraphs.
    fn confirm_import(&mut self, imported: Imported) {
        let others = imported.conflicts().into_iter().filter(|path| *path != imported.destination);
        let others: Vec<_> = others.map(|path| path.display().to_string()).collect();
        if others.is_empty() {
            return self.write_import(imported);
        }
        let text = format!("Its subgraphs would replace these files:\n\n{}", others.join("\n"));
        let question =
            Question::new("Replace the files?", text).answer("Replace", |editor| editor.write_import(imported));
        self.open_dialog(question.cancel("Cancel"));
    }

    fn write_import(&mut self, imported: Imported) {
        self.in_background(
            "Importing",
            move || imported.write(true).map(|()| imported),
            |editor, imported| {
                let file = Location::new(&imported.destination);
                editor.open(&file);
                editor.status.tell(format!("Imported {file}"));
                if !imported.warnings.0.is_empty() {
                    editor.report("Imported, with differences", imported.warnings);
                }
            },
        );
    }

    /// Says what dropping would do, while a file is held over the window.
    pub(super) fn drop_hint(&self, ctx: &egui::Context) {
        if ctx.input(|input| input.raw.hovered_files.is_empty()) {
            return;
        }
        let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::new("drop")));
        let (screen, palette) = (ctx.screen_rect(), Palette::of(&ctx.style().visuals));
        painter.rect(screen.shrink(12.0), 10.0, palette.backdrop.gamma_multiply(0.8), (2.0, palette.accent));
        let text = "Drop a graph, scene, image, glTF model or Unity Shader Graph";
        painter.text(
            screen.center(),
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(20.0),
            palette.strong,
        );
    }
}
