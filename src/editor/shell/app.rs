//! The editor's parts, and the order of things in one frame.

use super::dock::{self, DockContents, Panels};
use super::fonts::Fonts;
use super::launch::Launched;
use super::menu;
use super::preferences::Preferences;
use super::status::StatusBar;
use crate::base::{Problem, Problems};
use crate::editor::canvas::{Canvas, NodePreviews};
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::dialogs::bake::BakeDialog;
use crate::editor::dialogs::export::ExportDialog;
use crate::editor::dialogs::stack::{Dialog, Dialogs};
use crate::editor::panels::start_page::StartPage;
use crate::editor::panels::viewport::ViewportPanel;
use crate::editor::preview::display::Devices;
use crate::editor::preview::renderer::{PreviewRenderer, Wanted};
use crate::editor::session::compiler::request::PreviewOptions;
use crate::editor::session::graph_tab::TabId;
use crate::editor::session::state::{Event, Folders, Session};
use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::ImageThumbnails;
use crate::render::Viewport;
use crate::task::{TaskPool, Wake};
use egui::{Context, ViewportCommand};
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Past this many in one graph, one cause is repeating itself.
const MOST_PROBLEMS: usize = 1000;

/// The whole editor but for its window: anything that can run an egui context can run it.
pub struct Editor {
    pub session: Session,
    pub(super) ctx: Context,
    pub(super) preferences: Preferences,
    pub(super) state_folder: PathBuf,
    /// `None` unless it is to leave its tabs for the next launch.
    pub(super) launched: Option<Launched>,
    pub(super) canvases: FxHashMap<TabId, Canvas>,
    pub(super) panels: Panels,
    /// `None` without a GPU, which leaves the viewport black.
    pub(super) preview: Option<PreviewRenderer>,
    pub(super) commands: Commands,
    pub(super) dialogs: Dialogs,
    /// Whose picture is to be saved once it is at its best, and where.
    picture_to_save: Option<(TabId, PathBuf)>,
    problems: Vec<Problem>,
    start_page: StartPage,
    status: StatusBar,
    fonts: Fonts,
    pub(super) thumbnails: Arc<ImageThumbnails>,
    /// As of the last frame.
    title: String,
    pub(super) focused: Option<egui::Id>,
    shown_tab: Option<TabId>,
}

impl Editor {
    /// An editor at its start page, offering any work that an earlier one did not save.
    pub fn new(ctx: &Context, folders: Folders, devices: Option<Devices>) -> Editor {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let window = ctx.clone();
        let wake: Wake = Arc::new(move || window.request_repaint());
        let tasks = TaskPool::new("panels", 2, wake.clone());
        let preferences = Preferences::load(&folders.state);
        ctx.set_theme(preferences.theme);
        let state_folder = folders.state.clone();
        let mut session = Session::new(folders, wake.clone());
        session.offer_recovery();
        Editor {
            preview: devices.map(|devices| PreviewRenderer::new(devices, wake, session.recovery_store())),
            session,
            ctx: ctx.clone(),
            preferences,
            state_folder,
            launched: None,
            canvases: FxHashMap::default(),
            panels: Panels::new(&tasks),
            commands: Commands::default(),
            dialogs: Dialogs::new(&tasks),
            picture_to_save: None,
            problems: Vec::new(),
            start_page: StartPage::new(&tasks),
            status: StatusBar::default(),
            thumbnails: ImageThumbnails::install(ctx, &tasks),
            fonts: Fonts::install(ctx, &tasks),
            title: String::new(),
            focused: None,
            shown_tab: None,
        }
    }

    /// Runs one frame. It asks for another only while something is changing.
    pub fn show(&mut self) {
        let ctx = &self.ctx.clone();
        self.preferences.apply(ctx);
        self.session.update();
        self.serve_session();
        let takes_keys = !self.is_asking();
        let took_tab = takes_keys && self.take_tab();
        self.take_input(takes_keys);
        self.serve_session();

        let before = self.shown_state();
        self.supply_widgets();
        self.show_contents(takes_keys);
        self.close_unseen_popup();
        for request in std::mem::take(&mut self.commands.requests) {
            self.serve(request);
        }
        if took_tab {
            // egui has already given the focus to the File menu, where the next Space would go.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        self.serve_session();
        ctx.output_mut(|output| self.session.append_drafts(&mut output.copied_text));
        self.end_gesture();
        self.update_preview();
        let has_other_problems = self.gather_problems();
        self.session.keep_unsaved_work();
        self.serve_session();
        self.keep_workspace();
        self.keep_preferences();
        self.update_title();
        self.fonts.cover_painted_text(ctx);
        // Panels that were drawn before a change have not shown it yet.
        if self.shown_state() != before || has_other_problems {
            ctx.request_repaint();
        }
        // A field that a click opens shows in the next pass. Keys typed before then would be shortcuts as well.
        if ctx.input(|input| input.pointer.any_click()) {
            ctx.request_discard("a click may have opened a field");
        }
        if let Some(delay) = self.session.update_in() {
            ctx.request_repaint_after(delay);
        }
    }

    /// The active graph's.
    pub fn canvas(&self) -> Option<&Canvas> {
        self.canvases.get(&self.session.tabs.active_id()?)
    }

    pub fn canvas_mut(&mut self) -> Option<&mut Canvas> {
        self.canvases.get_mut(&self.session.tabs.active_id()?)
    }

    #[cfg(feature = "internals")]
    pub fn viewport_panel(&self) -> &ViewportPanel {
        &self.panels.viewport
    }

    #[cfg(feature = "internals")]
    pub fn preview(&self) -> Option<&PreviewRenderer> {
        self.preview.as_ref()
    }

    #[cfg(feature = "internals")]
    pub fn viewport_mut(&mut self) -> Option<&mut Viewport> {
        self.preview.as_mut()?.viewport_mut()
    }

    /// The renderer, once there is a GPU and a graph has been shown.
    pub fn viewport(&self) -> Option<&Viewport> {
        self.preview.as_ref()?.viewport()
    }

    /// What the canvas shows of the running graph: thumbnails, and values at the inspected pixel.
    #[cfg(feature = "internals")]
    pub fn node_previews(&self) -> NodePreviews<'_> {
        let shown = self.preview.as_ref().zip(self.session.tabs.active_id());
        shown.map(|(preview, id)| preview.node_previews(id)).unwrap_or_default()
    }

    /// Everything that the Problems panel lists.
    #[cfg(feature = "internals")]
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Whether a dialog is open.
    pub fn is_asking(&self) -> bool {
        !self.dialogs.is_empty() || !self.session.prompts.is_empty()
    }

    /// Whether work on another thread is still to show.
    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.session.doing().is_some()
            || self.session.is_outdated()
            || self.session.is_baking()
            || self.session.graph_baker.progress().is_some()
            || self.panels.is_working()
            || self.dialogs.is_working()
            || self.fonts.is_searching()
            || self.thumbnails.is_working()
            || self.preview.as_ref().is_some_and(|preview| !preview.is_settled())
    }

    fn show_contents(&mut self, takes_keys: bool) {
        let ctx = &self.ctx.clone();
        self.commands.enabled = Command::all().filter(|command| self.is_enabled(*command)).collect();
        self.commands.checked = Command::all().filter(|command| self.is_checked(*command)).collect();
        menu::show(ctx, &self.session, &self.preferences.recent, &mut self.commands);
        self.status.show(ctx, &self.session, &self.problems, self.panels.viewport.is_hovered, &mut self.commands);
        let is_on_tracks = self.panels.viewport.timeline.pointer_is_on_tracks;
        let canvas_takes_keys = takes_keys && !self.panels.pointer_is_on_scene && !is_on_tracks;
        if let Some(canvas) = self.canvas_mut().filter(|_| !takes_keys) {
            canvas.close_menus();
        }
        self.panels.begin_frame();
        let backdrop = egui::Frame::none().fill(ThemeColors::of(&ctx.style().visuals).backdrop);
        egui::CentralPanel::default().frame(backdrop).show(ctx, |ui| {
            let Some(canvas) = self.session.tabs.active_id().and_then(|id| self.canvases.get_mut(&id)) else {
                return self.start_page.show(ui, &self.preferences.recent, &mut self.commands);
            };
            let mut contents = DockContents {
                panels: &mut self.panels,
                session: &mut self.session,
                canvas,
                preview: self.preview.as_ref(),
                problems: &self.problems,
                commands: &mut self.commands,
                canvas_takes_keys,
            };
            dock::show(ui, &mut self.preferences.layout, &mut contents);
        });
        self.panels.viewport.timeline.advance(ctx, &mut self.session);
        self.show_drop_hint();
        self.dialogs.show(ctx, &mut self.session, &mut self.commands);
    }

    /// Does what the session has asked of the window.
    pub(super) fn serve_session(&mut self) {
        self.canvases.retain(|id, _| self.session.tabs.get(*id).is_some());
        let added = self.session.tabs.iter().map(|tab| tab.id).filter(|id| !self.canvases.contains_key(id));
        for id in added.collect::<Vec<_>>() {
            self.canvases.insert(id, Canvas::default());
            self.restore_recovered_views(id);
        }
        if self.shown_tab != self.session.tabs.active_id() {
            self.finish_typing();
            self.shown_tab = self.session.tabs.active_id();
        }
        for event in std::mem::take(&mut self.session.events) {
            match event {
                Event::Message(text) => self.status.tell(&text),
                Event::Warning(text) => self.status.warn(&text),
                Event::UsedFile(path) => {
                    self.preferences.remember(&path);
                    self.preferences.save(&self.state_folder);
                }
                Event::CopyText(text) => self.ctx.copy_text(text),
                Event::AddImage(id, file, purpose) if let Some(canvas) = self.canvases.get_mut(&id) => {
                    canvas.drop_image(file, purpose)
                }
                Event::Reveal(id, node) if let Some(canvas) = self.canvases.get_mut(&id) => canvas.reveal([node]),
                Event::AddImage(..) | Event::Reveal(..) => {}
                Event::ExportAgain(id, plan) => {
                    self.dialogs.open(&self.ctx, Dialog::Export(Box::new(ExportDialog::new(id, plan))))
                }
                Event::SavePicture(id, path) => self.picture_to_save = Some((id, path)),
                Event::OfferBake(offer) => {
                    self.dialogs.open(&self.ctx, Dialog::Bake(Box::new(BakeDialog::new(offer.0, offer.1))))
                }
                Event::Quit => self.ctx.send_viewport_cmd(ViewportCommand::Close),
            }
            self.ctx.request_repaint();
        }
        for prompt in std::mem::take(&mut self.session.prompts) {
            self.dialogs.open(&self.ctx, Dialog::of_prompt(&self.ctx, prompt));
        }
    }

    /// Closes the text field on the canvas that was last shown. What was typed there is in the document already.
    pub(super) fn finish_typing(&mut self) {
        if let Some(tab) = self.shown_tab.and_then(|id| self.session.tabs.get_mut(id))
            && let Some(canvas) = self.canvases.get_mut(&tab.id)
        {
            canvas.finish_typing(&mut tab.document, &tab.file, &mut self.session.files.imports);
        }
    }

    fn update_preview(&mut self) {
        let canvas = self.session.tabs.active_id().and_then(|id| self.canvases.get(&id));
        let panel = &self.panels.viewport;
        let has_gpu = self.preview.is_some();
        let thumbnails =
            canvas.filter(|_| has_gpu && self.preferences.thumbnails).map_or(&[][..], Canvas::wanted_thumbnails);
        let readings =
            canvas.filter(|_| has_gpu && panel.inspected().is_some()).map_or(&[][..], Canvas::wanted_readings);
        self.session.compile(PreviewOptions {
            pending_graph: canvas.and_then(Canvas::pending_graph).cloned(),
            solo: canvas.and_then(Canvas::solo).cloned(),
            wires: [thumbnails, readings].concat(),
        });
        let pixels_per_point = self.ctx.pixels_per_point();
        let wanted = Wanted {
            size: panel.is_shown.then(|| panel.picture_rect.size() * pixels_per_point),
            pixels_per_point,
            thumbnails,
            readings,
            inspected: panel.inspected(),
            layer: panel.layer,
            marks_non_finite: panel.highlights_non_finite,
            times_graph: canvas.is_some_and(Canvas::wants_costs),
        };
        match &mut self.preview {
            Some(preview) => {
                if let Some(delay) = preview.update(&mut self.session, wanted) {
                    self.ctx.request_repaint_after(delay);
                }
                let root = self.session.tabs.root().map(|root| root.id);
                if self.picture_to_save.take_if(|(id, _)| Some(*id) != root).is_some() {
                    self.session
                        .warn("The picture was not saved, since its graph left the viewport before it was finished");
                } else if preview.is_settled()
                    && !self.session.is_baking()
                    && let Some((_, path)) = self.picture_to_save.take()
                {
                    self.session.save_picture(preview.viewport().and_then(Viewport::read_picture), path);
                }
            }
            None => _ = self.session.files.take_forgotten(),
        }
        // While the adapter draws, its finishing wakes the window, and frames before then would only take its cores.
        let is_playing = self.session.tabs.root().is_some_and(|root| root.clock.is_playing);
        if is_playing && !self.viewport().is_some_and(Viewport::is_drawing) {
            self.ctx.request_repaint();
        }
    }

    /// Those of the session and of the renderer, errors first. Tells whether they have changed.
    fn gather_problems(&mut self) -> bool {
        let mut problems = self.session.problems(MOST_PROBLEMS);
        if self.session.compiler.preview(&self.session.tabs).is_some() {
            problems.extend(self.viewport().into_iter().flat_map(Viewport::problems));
        }
        problems.sort_by_key(|problem| !problem.is_error());
        let Problems(problems) = Problems::from_iter(problems);
        std::mem::replace(&mut self.problems, problems) != self.problems
    }

    /// Changes with anything that more than one panel shows.
    fn shown_state(&self) -> impl PartialEq + use<> {
        let tabs = self
            .session
            .tabs
            .iter()
            .map(|tab| (tab.id, tab.document.revision(), tab.is_saved(), tab.program.as_ref().map(Arc::as_ptr)));
        let scene = self.session.scene().map(|scene| (scene.revision(), scene.selected));
        let shown = self.session.shown_tab().map(|tab| (tab.preset.clone(), tab.comparison.clone()));
        let canvas = self.canvas().map(|canvas| (canvas.solo().cloned(), canvas.pending_graph().map(Arc::as_ptr)));
        (
            tabs.collect::<Vec<_>>(),
            self.session.tabs.active_id(),
            scene,
            shown,
            self.session.tabs.root().filter(|root| !root.clock.is_playing).map(|root| root.clock.time),
            canvas,
            self.session.doing(),
            self.session.activity.is_mid_gesture,
        )
    }

    fn update_title(&mut self) {
        let title = self.session.tabs.active().map_or("Fogwire".into(), |tab| {
            let name = tab.name().replace(char::is_control, " ");
            format!("{name}{} - Fogwire", if self.session.is_saved_with_scene(tab.id) { "" } else { "*" })
        });
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.preferences.save(&self.state_folder);
            self.keep_final_workspace();
        }
    }
}
