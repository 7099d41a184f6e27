//! The canvas, under the trail of graphs that leads to it.

use crate::base::Location;
use crate::edit;
use crate::editor::canvas::{CanvasCommand, CanvasInput, CanvasRequest};
use crate::editor::command::Command;
use crate::editor::file_chooser::{FileChooser, FileType};
use crate::editor::sheet::SheetId;
use crate::editor::{Editor, theme};
use egui::{Align, Layout, RichText, Ui};
use egui_phosphor::regular as icon;

impl Editor {
    pub(in crate::editor) fn graph_panel(&mut self, ui: &mut Ui) -> Option<()> {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::toolbar(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.tool(ui, icon::MAP_TRIFOLD, Command::Canvas(CanvasCommand::Minimap));
                self.tool(ui, icon::FIRE, Command::Canvas(CanvasCommand::Heat));
                self.tool(ui, icon::IMAGE_SQUARE, Command::Thumbnails);
                ui.separator();
                self.tool(ui, icon::CORNERS_OUT, Command::Canvas(CanvasCommand::FrameAll));
                self.tool(ui, icon::TREE_STRUCTURE, Command::Canvas(CanvasCommand::Tidy));
                let add = Command::Canvas(CanvasCommand::AddNode);
                if ui.button(format!("{} Add node", icon::PLUS)).on_hover_text(add.tooltip(ui.ctx())).clicked() {
                    self.queue.push(add);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.breadcrumb(ui));
            });
        });
        ui.spacing_mut().item_spacing = ui.ctx().style().spacing.item_spacing;
        let id = self.workspace.active_id()?;
        let program = &self.workspace.program(id)?;
        let keys = self.takes_keys;
        let live = self.preview.as_ref().map(|preview| preview.live(id)).unwrap_or_default();
        let (sheet, imports) = self.workspace.with_imports(id)?;
        let input = CanvasInput {
            document: &mut sheet.document,
            file: &sheet.file,
            imports,
            program: Some(program),
            previews: live,
            keys,
        };
        self.view.canvas_rect = ui.available_rect_before_wrap();
        let requests = ui.push_id(id, |ui| sheet.canvas.show(ui, input)).inner;
        requests.into_iter().for_each(|request| self.answer_canvas(id, request));
        Some(())
    }

    fn breadcrumb(&mut self, ui: &mut Ui) {
        let mut chosen = None;
        ui.add_space(4.0);
        let trail = self.workspace.trail();
        for (depth, sheet) in trail.iter().enumerate() {
            let name = Some(sheet.graph().settings.name.clone())
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| sheet.name());
            if depth + 1 == trail.len() {
                ui.add(egui::Label::new(RichText::new(name).strong()).truncate());
                continue;
            }
            if ui.link(name).on_hover_text("Go back to this graph").clicked() {
                chosen = Some(sheet.id);
            }
            ui.label(theme::weak(ui, icon::CARET_RIGHT));
        }
        if let Some(sheet) = trail.last().filter(|sheet| sheet.file.path().is_none()) {
            let tip = "This graph is part of Fogwire. Change it freely: saving makes a copy of your own.";
            ui.add_space(4.0);
            ui.add(egui::Label::new(theme::weak(ui, "built in").small()).truncate()).on_hover_text(tip);
            if trail.len() > 1 && !sheet.document.is_saved() && sheet.file.to_string().starts_with("builtin:nodes/") {
                ui.add(
                    egui::Label::new(RichText::new("Save a copy to use these edits").color(ui.visuals().warn_fg_color))
                        .truncate(),
                );
            }
        }
        chosen.into_iter().for_each(|id| self.workspace.leave_to(id));
    }

    fn answer_canvas(&mut self, id: SheetId, request: CanvasRequest) {
        match request {
            CanvasRequest::Enter(file) => self.enter(id, &file),
            CanvasRequest::Tell(message) => self.status.warn(message),
            CanvasRequest::PickImage { node, port } => self.choose_image(move |editor, image| {
                if let Some(sheet) = editor.workspace.get_mut(id) {
                    edit::set_image(&mut sheet.document, &sheet.file, &node, &port, &image);
                }
            }),
            CanvasRequest::MakeSubgraph => {
                let suggested = self.workspace.free_path(&self.folder(), "subgraph");
                self.open_dialog(FileChooser::save(
                    "Save the subgraph",
                    FileType::GRAPH,
                    &suggested,
                    move |editor, path| {
                        editor.make_subgraph(id, &path);
                    },
                ));
            }
        }
    }

    fn make_subgraph(&mut self, id: SheetId, path: &std::path::Path) -> Option<()> {
        let file = Location::new(path);
        if self.workspace.sheets.iter().any(|sheet| sheet.file == file) {
            let problem = crate::base::Problem::error("that graph is open: choose another name").in_file(&file);
            return self.attempt("The subgraph was not made", Err(problem));
        }
        let (sheet, imports) = self.workspace.with_imports(id)?;
        let made = sheet.canvas.make_subgraph(&mut sheet.document, &sheet.file, imports, path);
        self.attempt("The subgraph was not made", made)
    }

    pub(in crate::editor) fn choose_image(&mut self, then: impl FnOnce(&mut Editor, Location) + 'static) {
        self.choose("Choose an image", FileType::IMAGE, then);
    }
}
