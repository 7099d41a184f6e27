//! What each command does, when it can be done, and whether it is on.

use super::Editor;
use super::command::Command;
use super::command_palette::CommandPalette;
use super::dock::{self, Panel};
use super::file_chooser::{FileChooser, FileType};
use super::files::Work;
use super::panels::Tool;
use crate::base::Location;
use crate::scene::Lens;
use egui::ThemePreference;

impl Editor {
    pub fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let sheet = self.workspace.active();
        match command {
            New | Open | Import | Quit | Commands | StartPage | LightTheme | Larger | Smaller | AutomaticScale => true,
            SaveAll => !self.unsaved_work().is_empty(),
            Undo | Redo => self.can_step(command == Redo) && !self.is_dragging(),
            NextTab | PreviousTab => !self.workspace.sheets.is_empty(),
            LeaveSubgraph => sheet.is_some_and(|sheet| sheet.parent.is_some()),
            SaveScene => self.stage().is_some_and(|stage| !stage.is_saved()),
            RemoveFromScene => self.stage().is_some_and(|stage| stage.selected.is_some()),
            Bake => self.stage().is_some_and(|stage| stage.scene().light_volume.is_some()),
            SaveBake => self.stage().is_some_and(|stage| stage.baker.result.is_some()),
            SavePicture => sheet.is_some() && self.preview.is_some(),
            Canvas(command) => sheet.is_some_and(|sheet| sheet.canvas.is_enabled(command)),
            _ => sheet.is_some(),
        }
    }

    pub fn is_checked(&self, command: Command) -> bool {
        match command {
            Command::StartPage => self.workspace.active().is_none(),
            Command::Thumbnails => self.preferences.thumbnails,
            Command::Play => self.view.playing,
            Command::Orthographic => {
                self.stage().is_some_and(|stage| matches!(stage.camera.lens, Lens::Orthographic(_)))
            }
            Command::Inspect => self.view.inspecting,
            Command::HighlightNonFinite => self.view.highlight_non_finite,
            Command::MoveTool => self.view.tool == Tool::Move,
            Command::RotateTool => self.view.tool == Tool::Rotate,
            Command::ScaleTool => self.view.tool == Tool::Scale,
            Command::LightTheme => self.preferences.theme == ThemePreference::Light,
            Command::AutomaticScale => self.preferences.scale.is_none(),
            Command::Canvas(command) => {
                self.workspace.active().and_then(|sheet| sheet.canvas.is_checked(command)) == Some(true)
            }
            _ => false,
        }
    }

    /// Does nothing if the command is not enabled.
    pub fn run(&mut self, command: Command) {
        if self.is_enabled(command) {
            self.perform(command);
            if matches!(command, Command::LightTheme | Command::Larger | Command::Smaller | Command::AutomaticScale) {
                self.preferences.save(&self.folders.state);
            }
            self.ctx.request_repaint();
        }
    }

    fn perform(&mut self, command: Command) -> Option<()> {
        let active = self.workspace.active_id();
        let nothing = Box::new(|_: &mut Editor| {});
        match command {
            Command::New => self.new_graph(),
            Command::Open => self.choose("Open a graph", FileType::GRAPH, |editor, file| editor.open(&file)),
            Command::Import => self.choose("Import from Unity", FileType::UNITY, |editor, file| editor.import(&file)),
            Command::Save => self.save_active(),
            Command::SaveAs => {
                active.map(|id| self.after_subgraphs(id, move |editor| editor.save_as(Work::Graph(id), nothing)))?
            }
            Command::SaveAll => self.save_all(nothing),
            Command::Export => self.ask_to_export()?,
            Command::ExportAgain => self.export_again()?,
            Command::CopyCode => self.copy_code()?,
            Command::Close => self.close(active?),
            Command::Quit => self.quit(),
            Command::Undo | Command::Redo => self.step(command == Command::Redo),
            Command::Commands => self.open_dialog(CommandPalette::new(self)),
            Command::StartPage => self.workspace.activate(None),
            Command::NextTab | Command::PreviousTab => self.workspace.cycle(command == Command::NextTab),
            Command::LeaveSubgraph => self.workspace.leave_to(self.workspace.active()?.parent?),
            Command::Thumbnails => self.preferences.thumbnails ^= true,
            Command::Play => self.view.playing ^= true,
            Command::Rewind => self.view.time = 0.0,
            Command::Orthographic => self.stage_mut()?.camera.switch_lens(),
            Command::ResetCamera => self.stage_mut().map(|stage| stage.camera = stage.scene().camera)?,
            Command::Inspect => (self.view.inspecting, self.view.inspected) = (!self.view.inspecting, None),
            Command::HighlightNonFinite => self.view.highlight_non_finite ^= true,
            Command::MoveTool => self.view.tool = Tool::Move,
            Command::RotateTool => self.view.tool = Tool::Rotate,
            Command::ScaleTool => self.view.tool = Tool::Scale,
            Command::SavePicture => self.ask_to_save_picture()?,
            Command::OpenScene => {
                self.choose("Open a scene", FileType::SCENE, |editor, file| _ = editor.open_scene(&file))
            }
            Command::AddModel => self.choose("Add a model", FileType::MODEL, |editor, file| _ = editor.add_model(file)),
            Command::RemoveFromScene => self.stage_mut()?.remove_selected()?,
            Command::SaveScene => self.save(Work::Scene(self.stage()?.file.clone()), nothing),
            Command::SaveSceneAs => self.save_as(Work::Scene(self.stage()?.file.clone()), nothing),
            Command::Bake => {
                let (ctx, stage) = (self.ctx.clone(), self.stage_mut()?);
                let scene = stage.scene().clone();
                stage.baker.start(&ctx, &scene, &stage.file);
            }
            Command::SaveBake => self.ask_to_save_bake()?,
            Command::LightTheme => {
                self.preferences.theme =
                    if self.is_checked(command) { ThemePreference::Dark } else { ThemePreference::Light };
            }
            Command::Larger | Command::Smaller => {
                self.preferences.step_scale(self.ctx.zoom_factor(), command == Command::Larger)
            }
            Command::AutomaticScale => self.preferences.scale = None,
            Command::ResetLayout => self.preferences.layout = dock::default_layout(),
            Command::Show(panel) => dock::reveal(&mut self.preferences.layout, panel),
            Command::Canvas(command) => {
                dock::reveal(&mut self.preferences.layout, Panel::Graph);
                self.workspace.active_mut()?.canvas.run(command);
            }
        }
        Some(())
    }

    /// Asks for a file to read.
    pub(super) fn choose(&mut self, title: &str, kind: FileType, then: impl FnOnce(&mut Editor, Location) + 'static) {
        self.open_dialog(FileChooser::open(title, kind, self.folder(), |editor, path| {
            then(editor, Location::new(path))
        }));
    }

    fn ask_to_save_bake(&mut self) -> Option<()> {
        let stage = self.stage()?;
        let (bake, suggested) =
            (stage.baker.result.clone()?, self.folder().join(format!("{}_light.exr", stage.name())));
        self.open_dialog(FileChooser::save(
            "Save the baked light",
            FileType::STRIP,
            &suggested,
            move |editor, path| {
                editor.in_background(
                    "Saving the baked light",
                    move || bake.save(&path).map(|warning| (warning, path)),
                    |editor, saved| match saved {
                        (Some(warning), _) => editor.status.warn(warning.to_string()),
                        (None, path) => editor.status.tell(format!("Saved {}", Location::new(path))),
                    },
                );
            },
        ));
        Some(())
    }
}
