//! What each command does, when it can be done, and whether it is on.

use super::app::Editor;
use super::dock;
use crate::base::{Location, Name};
use crate::editor::commands::command::Command;
use crate::editor::commands::panel::Panel;
use crate::editor::commands::queue::Request;
use crate::editor::dialogs::command_palette::CommandPalette;
use crate::editor::dialogs::export::ExportDialog;
use crate::editor::dialogs::record::RecordDialog;
use crate::editor::dialogs::stack::Dialog;
use crate::editor::panels::gizmo::Tool;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::graph_tab::{DocumentId, ExportPlan};
use crate::editor::session::scene_document::{Direction, SceneDocument, SceneItem};
use crate::editor::session::state::{Event, Session};
use crate::scene::{Lens, Material, Object, transformed_box};
use egui::ThemePreference;
use glam::Vec3;

impl Editor {
    pub fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let tab = self.session.tabs.active();
        let scene = self.session.scene();
        match command {
            New | NewFrom(_) | Open | Import | Quit | CommandPalette | StartPage | LightTheme | Larger | Smaller
            | AutomaticScale => true,
            SaveAll => !self.session.unsaved_documents().is_empty(),
            Undo => !self.is_mid_gesture() && self.session.can_step(Direction::Undo),
            Redo => !self.is_mid_gesture() && self.session.can_step(Direction::Redo),
            NextTab | PreviousTab => !self.session.tabs.is_empty(),
            LeaveSubgraph => tab.is_some_and(|tab| tab.parent.is_some()),
            SaveScene => scene.is_some_and(|scene| !scene.is_saved()),
            GraphFromMaterial => self.session.chosen_model().is_some(),
            DuplicateInScene | RemoveFromScene => scene.is_some_and(|scene| scene.selected.is_some()),
            Bake => scene.is_some_and(|scene| scene.scene().light_volume.is_some()),
            StopBaking => self.session.graph_baker.progress().is_some(),
            SaveBake => scene.is_some_and(|scene| scene.baker.result.is_some()),
            SavePicture => tab.is_some() && self.preview.is_some(),
            Record => tab.is_some() && self.preview.is_some() && self.session.recorder.progress().is_none(),
            StopRecording => self.session.recorder.progress().is_some(),
            NextPreset | PreviousPreset | ComparePresets => {
                self.session.shown_tab().is_some_and(|tab| !tab.graph().presets.is_empty())
            }
            Canvas(command) => self.canvas().is_some_and(|canvas| canvas.is_enabled(command)),
            _ => tab.is_some(),
        }
    }

    pub fn is_checked(&self, command: Command) -> bool {
        let viewport = &self.panels.viewport;
        match command {
            Command::StartPage => self.session.tabs.active().is_none(),
            Command::Thumbnails => self.preferences.thumbnails,
            Command::Play => self.session.tabs.root().is_some_and(|root| root.clock.is_playing),
            Command::Orthographic => {
                self.session.scene().is_some_and(|scene| matches!(scene.camera.lens, Lens::Orthographic(_)))
            }
            Command::Bloom => self.session.scene().is_some_and(SceneDocument::has_bloom),
            Command::ComparePresets => self.session.shown_tab().is_some_and(|tab| tab.is_comparing()),
            Command::Inspect => viewport.is_inspecting(),
            Command::HighlightNonFinite => viewport.highlights_non_finite,
            Command::MoveTool => viewport.tool == Tool::Move,
            Command::RotateTool => viewport.tool == Tool::Rotate,
            Command::ScaleTool => viewport.tool == Tool::Scale,
            Command::LightTheme => self.preferences.theme == ThemePreference::Light,
            Command::AutomaticScale => self.preferences.scale.is_none(),
            Command::Canvas(command) => self.canvas().and_then(|canvas| canvas.is_checked(command)) == Some(true),
            _ => false,
        }
    }

    /// Does nothing if the command is not enabled.
    pub fn run(&mut self, command: Command) {
        if self.is_enabled(command) {
            self.finish_typing();
            self.perform(command);
            self.serve_session();
            self.ctx.request_repaint();
        }
    }

    pub(super) fn serve(&mut self, request: Request) {
        self.finish_typing();
        match request {
            Request::Run(command) => self.run(command),
            Request::Open(file) => self.session.open(&file),
            Request::Activate(id) => self.session.tabs.activate(Some(id)),
            Request::LeaveTo(id) => self.session.leave_to(id),
            Request::Close(id) => self.session.close(id),
            Request::Reveal { file, node } => self.reveal(&file, node),
        }
    }

    fn perform(&mut self, command: Command) {
        let session = &mut self.session;
        let active = session.tabs.active_id();
        let scene_id = session.tabs.root().map(|root| DocumentId::Scene(root.scene().clone()));
        match command {
            Command::New => _ = session.new_graph(),
            Command::NewFrom(starter) => _ = session.new_graph_from(starter),
            Command::Open => session.choose_file("Open a graph", FileType::OPENED, |session, file| session.open(&file)),
            Command::Import => {
                session.choose_file("Import from Unity", FileType::UNITY, |session, file| session.import(&file))
            }
            Command::AddImage => session.choose_file("Add an image", FileType::IMAGE, Session::add_image),
            Command::Save => session.save_active(),
            Command::SaveAs => session.save_active_as(),
            Command::SaveAll => session.save_all(),
            Command::Export | Command::ExportAgain => self.export(command == Command::ExportAgain),
            Command::CopyCode => session.copy_code(),
            Command::Close if let Some(id) = active => session.close(id),
            Command::Quit => session.quit(),
            Command::Undo => session.step(Direction::Undo),
            Command::Redo => session.step(Direction::Redo),
            Command::CommandPalette => {
                let enabled: Vec<_> = Command::all().filter(|command| self.is_enabled(*command)).collect();
                let palette = CommandPalette::new(&self.ctx, &enabled, &self.preferences.recent);
                self.dialogs.open(&self.ctx, Dialog::CommandPalette(palette));
            }
            Command::StartPage => session.tabs.activate(None),
            Command::NextTab | Command::PreviousTab => session.tabs.cycle(command == Command::NextTab),
            Command::LeaveSubgraph if let Some(parent) = session.tabs.active().and_then(|tab| tab.parent) => {
                session.leave_to(parent)
            }
            Command::Thumbnails => self.preferences.thumbnails ^= true,
            Command::Play if let Some(root) = session.tabs.root_mut() => root.clock.is_playing ^= true,
            Command::Rewind if let Some(root) = session.tabs.root_mut() => root.clock.time = 0.0,
            Command::Orthographic if let Some(scene) = session.scene_mut() => scene.camera.switch_lens(),
            Command::ResetCamera if let Some(scene) = session.scene_mut() => scene.camera = scene.scene().camera,
            Command::Bloom => session.toggle_bloom(),
            Command::Inspect => self.panels.viewport.toggle_inspector(),
            Command::HighlightNonFinite => self.panels.viewport.highlights_non_finite ^= true,
            Command::MoveTool => self.panels.viewport.tool = Tool::Move,
            Command::RotateTool => self.panels.viewport.tool = Tool::Rotate,
            Command::ScaleTool => self.panels.viewport.tool = Tool::Scale,
            Command::SavePicture => {
                dock::reveal(&mut self.preferences.layout, Panel::Viewport);
                session.choose_picture_file();
            }
            Command::Record => {
                let picture = self.panels.viewport.picture_rect;
                let aspect = if picture.is_positive() { picture.aspect_ratio() } else { 16.0 / 9.0 };
                self.dialogs.open(&self.ctx, Dialog::Record(RecordDialog::new(session, aspect)));
            }
            Command::StopRecording => session.recorder.stop(),
            Command::NextPreset | Command::PreviousPreset if let Some(tab) = session.shown_tab_mut() => {
                tab.cycle_preset(command == Command::NextPreset)
            }
            Command::ComparePresets if let Some(tab) = session.shown_tab_mut() => {
                tab.toggle_comparison();
                if self.panels.viewport.is_inspecting() {
                    self.panels.viewport.toggle_inspector();
                }
            }
            Command::OpenScene => {
                session.choose_file("Open a scene", FileType::SCENE, |session, file| session.open_scene(&file))
            }
            Command::OpenPanorama => session.choose_file("Open a panorama", FileType::IMAGE, Session::set_panorama),
            Command::AddModel => session.choose_file("Add a model", FileType::MODEL, Session::add_model),
            Command::GraphFromMaterial if let Some(object) = session.chosen_model() => {
                session.make_graph_from_slot(object, None)
            }
            Command::RemoveFromScene => {
                if let Some(Err(problem)) = session.scene_mut().map(SceneDocument::remove_selected) {
                    session.warn(problem.message);
                }
            }
            Command::DuplicateInScene => self.duplicate_in_scene(),
            Command::FrameInScene | Command::FrameScene => self.frame_scene(command == Command::FrameScene),
            Command::SaveScene if let Some(id) = scene_id => session.save(id, Box::new(|_| {})),
            Command::SaveSceneAs if let Some(id) = scene_id => session.save_as(id, Box::new(|_| {})),
            Command::Bake => session.bake(),
            Command::StopBaking => session.graph_baker.stop(),
            Command::SaveBake => session.save_bake(),
            Command::LightTheme | Command::Larger | Command::Smaller | Command::AutomaticScale => {
                self.change_look(command)
            }
            Command::ResetLayout => self.preferences.layout = dock::default_layout(),
            Command::Show(panel) => dock::reveal(&mut self.preferences.layout, panel),
            Command::Canvas(command) => {
                dock::reveal(&mut self.preferences.layout, Panel::Graph);
                if let Some(canvas) = self.canvas_mut() {
                    canvas.run(command);
                }
            }
            // With no graph open, these are not enabled.
            Command::Close
            | Command::LeaveSubgraph
            | Command::Play
            | Command::Rewind
            | Command::NextPreset
            | Command::PreviousPreset
            | Command::ComparePresets
            | Command::Orthographic
            | Command::ResetCamera
            | Command::GraphFromMaterial
            | Command::SaveScene
            | Command::SaveSceneAs => {}
        }
    }

    /// The box in world space around those of the scene's objects that pass a test and have loaded.
    fn box_around(&self, test: impl Fn(usize, &Object) -> bool) -> Option<[Vec3; 2]> {
        let (scene, time) = (self.session.scene()?.scene(), self.session.tabs.root()?.clock.time);
        let chosen = scene.objects.iter().enumerate().filter(|(index, object)| test(*index, object));
        let boxes = chosen.filter_map(|(index, object)| {
            let (low, high) = object.geometry_at(self.preview.as_ref()?.model(scene, index)?, time).bounds();
            Some(transformed_box(object.world_from_local(time), low, high))
        });
        boxes.reduce(|[low, high], [other_low, other_high]| [low.min(other_low), high.max(other_high)])
    }

    /// With nothing selected, the selection's place is taken by the objects that use the graph.
    fn frame_scene(&mut self, all: bool) {
        let Some(document) = self.session.scene() else { return };
        let framed = match document.selected {
            _ if all => self.box_around(|_, _| true),
            Some(SceneItem::Object(selected)) => self.box_around(|index, _| index == selected),
            Some(SceneItem::Light(index)) => {
                let reach = document.camera.view_height() * 0.25;
                document.scene().lights[index].position().map(|at| [at - reach, at + reach])
            }
            None => self.box_around(|_, object| object.materials().any(|material| *material == Material::This)),
        };
        let picture = self.panels.viewport.picture_rect;
        if let Some((framed, document)) = framed.zip(self.session.scene_mut()) {
            document.camera.frame(framed, if picture.is_positive() { picture.aspect_ratio() } else { 1.0 });
        }
    }

    fn duplicate_in_scene(&mut self) {
        let selected = self.session.scene().and_then(|document| document.selected);
        let around = self.box_around(|index, _| selected == Some(SceneItem::Object(index)));
        let Some(document) = self.session.scene_mut() else { return };
        let width = around.map(|[low, high]| (high - low).dot(document.camera.axes()[0].abs()));
        if let Err(problem) = document.duplicate_selected(width) {
            self.session.warn(problem.message);
        }
    }

    fn change_look(&mut self, command: Command) {
        match command {
            Command::LightTheme if self.is_checked(command) => self.preferences.theme = ThemePreference::Dark,
            Command::LightTheme => self.preferences.theme = ThemePreference::Light,
            Command::AutomaticScale => self.preferences.scale = None,
            _ => self.preferences.step_scale(self.ctx.zoom_factor(), command == Command::Larger),
        }
        self.preferences.save(&self.state_folder);
    }

    /// With `again`, it asks nothing if the graph has been exported before.
    fn export(&mut self, again: bool) {
        let Some(tab) = self.session.exported_tab().and_then(|id| self.session.tabs.get(id)) else { return };
        let first = || ExportPlan {
            path: self.session.folder().join(format!("{}.wgsl", tab.file.stem())),
            options: Default::default(),
            fixed: Vec::new(),
            on_save: true,
        };
        match tab.export.clone() {
            Some(plan) if again => self.session.export(tab.id, plan),
            last => {
                let dialog = ExportDialog::new(tab.id, last.unwrap_or_else(first));
                self.dialogs.open(&self.ctx, Dialog::Export(Box::new(dialog)));
            }
        }
    }

    fn reveal(&mut self, file: &Location, node: Name) {
        let Some(active) = self.session.tabs.active_id() else { return };
        let on_breadcrumb = self.session.tabs.ancestry(active).find(|tab| tab.file == *file).map(|tab| tab.id);
        let select = move |session: &mut Session, id| session.events.push(Event::Reveal(id, node));
        match on_breadcrumb {
            Some(id) => {
                self.session.tabs.activate(Some(id));
                select(&mut self.session, id);
            }
            None => self.session.enter_then(active, file, Default::default(), select),
        }
    }
}
