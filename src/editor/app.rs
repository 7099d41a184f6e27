//! The editor's state, and the order of things in one frame.

use super::canvas::CanvasCommand;
use super::command::Command;
use super::dialogs::Dialog;
use super::display::Devices;
use super::fonts::Fonts;
use super::jobs::Job;
use super::panels::{code::CodePanel, parameters::ParametersPanel, viewport::View};
use super::preferences::Preferences;
use super::preview::Preview;
use super::recovery::Recovery;
use super::stage::{Stage, Stages};
use super::start::StartPage;
use super::status::Status;
use super::theme::{self, Palette};
use super::undo::Links;
use super::watch::Watcher;
use super::workspace::Workspace;
use crate::base::Problem;
use crate::render::Viewport;
use egui::{Context, Key, Modifiers, ViewportCommand};
use std::path::PathBuf;

pub struct Folders {
    /// Holds the preferences and the copies of unsaved work.
    pub state: PathBuf,
    /// Where a new graph would be saved, when no open graph suggests a place.
    pub start: PathBuf,
}

/// The whole editor but for its window: anything that can run an egui context can run it.
pub struct Editor {
    pub workspace: Workspace,
    pub view: View,
    pub(super) ctx: Context,
    pub(super) folders: Folders,
    pub(super) preferences: Preferences,
    pub(super) stages: Stages,
    /// `None` without a GPU, which leaves the viewport black.
    pub(super) preview: Option<Preview>,
    pub(super) problems: Vec<Problem>,
    pub(super) parameters: ParametersPanel,
    pub(super) code: CodePanel,
    pub(super) start_page: StartPage,
    pub(super) status: Status,
    /// The last is the one that shows.
    pub(super) dialogs: Vec<Box<dyn Dialog>>,
    /// What menus and buttons have asked for in this frame.
    pub(super) queue: Vec<Command>,
    pub(super) jobs: Vec<Job>,
    pub(super) links: Links,
    pub(super) recovery: Recovery,
    pub(super) watcher: Watcher,
    /// Whether shortcuts apply in this frame, which they do not under a dialog.
    pub(super) takes_keys: bool,
    /// Set once the user has saved or given up all their work.
    pub(super) quitting: bool,
    pub(super) fonts: Fonts,
    title: String,
    focused: Option<egui::Id>,
}

impl Editor {
    /// An editor at its start page, offering any work that an earlier one did not save.
    pub fn new(ctx: &Context, folders: Folders, devices: Option<Devices>) -> Editor {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let recovery = Recovery::new(&folders.state);
        let mut editor = Editor {
            workspace: Workspace::default(),
            view: View::default(),
            ctx: ctx.clone(),
            preferences: Preferences::load(&folders.state),
            folders,
            stages: Stages::new(),
            preview: devices.map(|devices| Preview::new(devices, recovery.store.clone())),
            problems: Vec::new(),
            parameters: ParametersPanel::default(),
            code: CodePanel::default(),
            start_page: StartPage::default(),
            status: Status::default(),
            dialogs: Vec::new(),
            queue: Vec::new(),
            jobs: Vec::new(),
            links: Links::default(),
            recovery,
            watcher: Watcher::new(ctx),
            takes_keys: true,
            quitting: false,
            fonts: Fonts::install(ctx),
            title: String::new(),
            focused: None,
        };
        ctx.set_theme(editor.preferences.theme);
        editor.offer_recovery();
        editor
    }

    /// Runs one frame. It asks for another only while something is changing.
    pub fn show(&mut self) {
        let ctx = &self.ctx.clone();
        self.preferences.apply(ctx);
        self.takes_keys = !self.is_asking();
        self.load_stages();
        self.finish_jobs();
        let took_tab = self.take_tab(ctx);
        self.take_input(ctx);
        self.load_stages();
        self.gather_problems();

        let before = self.stamp();
        self.menu_bar(ctx);
        self.status_bar(ctx);
        let backdrop = egui::Frame::none().fill(Palette::of(&ctx.style().visuals).backdrop);
        egui::CentralPanel::default().frame(backdrop).show(ctx, |ui| match self.workspace.active() {
            Some(_) => self.show_panels(ui),
            None => self.show_start_page(ui),
        });
        self.drop_hint(ctx);
        self.show_dialog();
        for command in std::mem::take(&mut self.queue) {
            self.run(command);
        }

        if took_tab {
            // egui has already given the focus to the File menu, where the next Space would go.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        let focused = ctx.memory(|memory| memory.focused());
        let has_left_field = std::mem::replace(&mut self.focused, focused) != focused;
        if !self.is_dragging() && !self.is_canvas_busy() && (has_left_field || !self.is_typing()) {
            self.end_step();
        }
        self.update_preview();
        // While the adapter draws, its finishing wakes the window, and frames before then would only take its cores.
        if self.view.playing && self.workspace.active().is_some() && !self.viewport().is_some_and(Viewport::is_drawing)
        {
            ctx.request_repaint();
        }
        self.follow_files();
        self.keep_unsaved_work();
        self.update_title(ctx);
        self.fonts.cover_painted_text(ctx);
        // Panels that were drawn before a change have not shown it yet.
        if self.stamp() != before {
            ctx.request_repaint();
        }
    }

    fn take_input(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.quitting {
            self.request_quit();
        }
        // Over the scene, the keys that delete must not reach the nodes that are selected on the canvas.
        if std::mem::take(&mut self.view.points_at_scene) && self.takes_keys && !self.is_mid_gesture() {
            let pressed = |key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            if [Key::Delete, Key::Backspace, Key::X].map(pressed).contains(&true) {
                self.run(Command::RemoveFromScene);
            }
        }
        if self.takes_keys {
            while let Some(command) = Command::take_pressed(ctx, self.is_typing()) {
                // A field that is being typed in hands over its text as it loses the focus, later in this frame.
                if self.is_typing() {
                    ctx.memory_mut(|memory| memory.stop_text_input());
                    self.queue.push(command);
                    break;
                }
                self.run(command);
            }
            for path in ctx.input(|input| input.raw.dropped_files.clone()).into_iter().filter_map(|file| file.path) {
                self.receive(&path);
            }
        }
    }

    /// Over the canvas, Tab enters the selected subgraph or leaves this one. Elsewhere it moves the focus.
    fn take_tab(&mut self, ctx: &Context) -> bool {
        let is_on_canvas = ctx.pointer_hover_pos().is_some_and(|at| self.view.canvas_rect.contains(at));
        let is_free = self.takes_keys && self.workspace.active().is_some() && !self.is_mid_gesture();
        let is_pressed = is_on_canvas && is_free && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        if is_pressed {
            let enter = Command::Canvas(CanvasCommand::Enter);
            self.run(if self.is_enabled(enter) { enter } else { Command::LeaveSubgraph });
        }
        is_pressed
    }

    fn request_quit(&mut self) {
        self.dialogs.clear();
        self.quit();
        if !self.quitting {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
    }

    /// Changes with anything that more than one panel shows.
    fn stamp(&self) -> impl PartialEq + use<> {
        let sheets =
            self.workspace.sheets.iter().map(|sheet| (sheet.id, sheet.document.revision(), sheet.document.is_saved()));
        let stage = self.stage().map(|stage| (stage.revision(), stage.selected));
        let canvas = self.workspace.active().map(|sheet| {
            (sheet.id, sheet.canvas.solo().cloned(), sheet.canvas.pending_graph().map(std::sync::Arc::as_ptr))
        });
        (sheets.collect::<Vec<_>>(), stage, canvas)
    }

    fn is_typing(&self) -> bool {
        self.ctx.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(&self.ctx, id).is_some())
    }

    pub(super) fn is_dragging(&self) -> bool {
        self.ctx.input(|input| input.pointer.any_down())
    }

    pub(super) fn is_mid_gesture(&self) -> bool {
        self.is_dragging() || self.is_typing() || self.is_canvas_busy()
    }

    pub(super) fn is_canvas_busy(&self) -> bool {
        self.workspace.active().is_some_and(|sheet| sheet.canvas.is_busy())
    }

    /// The scene in the viewport.
    pub fn stage(&self) -> Option<&Stage> {
        self.stages.get(&Stage::file_for(self.workspace.root()?))
    }

    pub(super) fn stage_mut(&mut self) -> Option<&mut Stage> {
        self.stages.get_mut(&Stage::file_for(self.workspace.root()?))
    }

    pub(super) fn load_stages(&mut self) {
        let wanted: Vec<_> = self.workspace.sheets.iter().map(Stage::file_for).collect();
        self.stages.retain(|file, stage| wanted.contains(file) || !stage.is_saved());
        if let Some(root) = self.workspace.root() {
            self.stages.entry(Stage::file_for(root)).or_insert_with_key(Stage::load);
        }
    }

    /// Everything that the Problems panel lists.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = self.workspace.active().map_or("Fogwire".into(), |sheet| {
            let is_saved = sheet.document.is_saved() && self.stage().is_none_or(Stage::is_saved);
            let name = sheet.name().replace(char::is_control, " ");
            format!("{name}{} - Fogwire", if is_saved { "" } else { "*" })
        });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
