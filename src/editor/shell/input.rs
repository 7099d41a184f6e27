//! The keys, pastes and drops that go to the editor as a whole, and where a gesture ends.

use super::app::Editor;
use crate::base::Location;
use crate::editor::canvas::CanvasCommand;
use crate::editor::commands::command::Command;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::state::Activity;
use crate::editor::theme::ThemeColors;
use egui::{Key, Modifiers, ViewportCommand};

impl Editor {
    pub(super) fn take_input(&mut self, takes_keys: bool) {
        let ctx = self.ctx.clone();
        if ctx.input(|input| input.viewport().close_requested()) && !self.session.is_quitting() {
            self.dialogs.clear();
            self.run(Command::Quit);
            if !self.session.is_quitting() {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        if ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.session.files.check_all();
            self.thumbnails.outdate();
        }
        if !takes_keys {
            return;
        }
        self.take_pasted_drafts();
        let is_on_scene = self.panels.pointer_is_on_scene && !self.is_mid_gesture();
        while let Some(command) = Command::take_pressed(&ctx, self.is_typing(), is_on_scene) {
            // A field that is being typed in takes this frame's letters before the command runs.
            if self.is_typing() {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.commands.run(command);
                break;
            }
            self.run(command);
        }
        for path in ctx.input(|input| input.raw.dropped_files.clone()).into_iter().filter_map(|file| file.path) {
            if self.panels.viewport.is_hovered && FileType::HIGH_RANGE.matches(&path) {
                self.session.set_panorama(Location::new(path));
            } else {
                self.session.receive(&path);
            }
        }
    }

    fn take_pasted_drafts(&mut self) {
        if self.is_typing() || self.canvas().is_none() {
            return;
        }
        // The session may wake the window, which it cannot while the input is locked.
        let mut events = self.ctx.input_mut(|input| std::mem::take(&mut input.events));
        for event in &mut events {
            if let egui::Event::Paste(text) = event {
                self.session.take_drafts(text);
            }
        }
        self.ctx.input_mut(|input| input.events = events);
    }

    /// Over the canvas, Tab enters the selected subgraph or leaves this one. Elsewhere it moves the focus.
    pub(super) fn take_tab(&mut self) -> bool {
        let pointer = self.ctx.pointer_hover_pos();
        let is_on_canvas = self.canvas().zip(pointer).is_some_and(|(canvas, at)| canvas.rect().contains(at));
        let is_free = is_on_canvas && !self.is_mid_gesture() && !self.is_typing();
        let is_pressed = is_free && self.ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        if is_pressed {
            let enter = Command::Canvas(CanvasCommand::Enter);
            self.run(if self.is_enabled(enter) { enter } else { Command::LeaveSubgraph });
        }
        is_pressed
    }

    /// A drag is one undo step, and so is all that is typed into one field.
    pub(super) fn end_gesture(&mut self) {
        let focused = self.ctx.memory(|memory| memory.focused());
        let has_left_field = self.focused.is_some() && self.focused != focused;
        self.focused = focused;
        if !self.is_mid_gesture() && (has_left_field || !self.is_typing()) {
            self.session.end_step();
        }
        self.session.activity =
            Activity { is_mid_gesture: self.is_mid_gesture(), is_typing: self.is_typing(), is_asked: self.is_asking() };
    }

    /// egui counts a popup as open even once its button is no longer drawn, and the canvas would then take no keys.
    pub(super) fn close_unseen_popup(&self) {
        self.ctx.memory_mut(|memory| {
            if memory.any_popup_open()
                && !memory.areas().visible_layer_ids().iter().any(|layer| memory.is_popup_open(layer.id))
            {
                memory.close_popup();
            }
        });
    }

    fn is_typing(&self) -> bool {
        self.ctx.memory(|memory| memory.focused()).is_some_and(|id| egui::TextEdit::load_state(&self.ctx, id).is_some())
    }

    /// A drag, or a menu or text field on the canvas.
    pub(super) fn is_mid_gesture(&self) -> bool {
        self.ctx.input(|input| input.pointer.any_down()) || self.canvas().is_some_and(|canvas| canvas.is_busy())
    }

    /// Says what dropping would do, while a file is held over the window.
    pub(super) fn show_drop_hint(&self) {
        let ctx = &self.ctx;
        if ctx.input(|input| input.raw.hovered_files.is_empty()) {
            return;
        }
        let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::new("drop")));
        let screen = ctx.screen_rect();
        let colors = ThemeColors::of(&ctx.style().visuals);
        painter.rect(screen.shrink(12.0), 10.0, colors.backdrop.gamma_multiply(0.8), (2.0, colors.accent));
        let text = "Drop a graph, scene, image, model, or Unity graph or material";
        painter.text(
            screen.center(),
            egui::Align2::CENTER_CENTER,
            text,
            egui::FontId::proportional(20.0),
            colors.strong,
        );
    }
}
