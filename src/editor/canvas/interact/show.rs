//! One frame of the canvas.

use crate::compile::Program;
use crate::edit::Editing;
use crate::editor::canvas::api::{CanvasInput, CanvasRequest, NodePreviews};
use crate::editor::canvas::paint::layers::paint;
use crate::editor::canvas::state::Canvas;
use egui::{Sense, Ui, UiBuilder};
use std::sync::Arc;

impl Canvas {
    /// Fills the rest of `ui`.
    pub fn show(&mut self, ui: &mut Ui, input: CanvasInput) -> Vec<CanvasRequest> {
        let CanvasInput { document, file, imports, program, previews, keys } = input;
        let editing = &mut Editing { document, file, imports };
        let rect = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::click_and_drag()).rect;
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
        ui.shrink_clip_rect(rect);
        let revision = editing.document.revision();

        // The geometry is refreshed after each stage that can edit, and costs nothing if that stage did not.
        self.refresh(editing, program);
        self.view.resize(rect, &self.geometry);
        self.pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(rect));
        self.navigate(ui);
        if keys {
            self.take_keys(ui, editing);
        }
        for action in std::mem::take(&mut self.deferred) {
            self.refresh(editing, program);
            self.run_deferred(ui.ctx(), editing, action);
        }
        self.refresh(editing, program);
        self.continue_gesture(ui, editing);
        self.refresh(editing, program);

        let mut is_over_control = self.paint(ui, editing, previews);
        is_over_control |= self.show_minimap(ui);
        is_over_control |= self.show_typing(ui, editing);
        self.begin_gesture(ui, is_over_control);
        self.take_dropped_param(ui, editing);
        self.show_menu(ui, editing);
        self.show_palette(ui, editing);

        let has_edited = editing.document.revision() != revision;
        if has_edited {
            self.edited_at = ui.input(|input| input.pointer.hover_pos());
        }
        if has_edited || !self.deferred.is_empty() {
            ui.ctx().request_repaint();
        }
        std::mem::take(&mut self.requests)
    }

    fn refresh(&mut self, editing: &Editing, program: Option<&Arc<Program>>) {
        if self.geometry.refresh(editing, program) {
            let nodes = &editing.graph().nodes;
            self.selection.retain(|id| nodes.contains_key(id));
            self.solo.take_if(|wire| !nodes.contains_key(&wire.node));
        }
    }

    /// Paints, and makes the edits that the controls on the nodes ask for. Gives whether one is under the pointer.
    fn paint(&mut self, ui: &mut Ui, editing: &mut Editing, previews: NodePreviews) -> bool {
        self.in_view.update(&self.geometry, self.view.visible());
        self.geometry.route_wires(self.in_view.curved_wires(self.view.detail()).into_iter().flatten());
        let painted = paint(self, ui, editing.source(), previews);
        self.wanted_thumbnails = painted.wanted_thumbnails;
        self.wanted_readings = painted.wanted_readings;
        for edit in painted.edits {
            self.apply_control_edit(editing, edit);
        }
        painted.is_over_control
    }
}
