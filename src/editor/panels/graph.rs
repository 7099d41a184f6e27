//! The canvas, under the breadcrumb of graphs that leads to it.

use crate::base::Name;
use crate::edit;
use crate::editor::canvas::{Canvas, CanvasCommand, CanvasInput, CanvasRequest, NodePreviews, cost_text};
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::{Commands, Request};
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::session::tabs::Tabs;
use crate::editor::theme;
use egui::{Align, Label, Layout, RichText, Ui};
use egui_phosphor::regular as icon;
use std::sync::Arc;

pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    canvas: &mut Canvas,
    previews: NodePreviews,
    takes_keys: bool,
    commands: &mut Commands,
) {
    ui.spacing_mut().item_spacing.y = 0.0;
    theme::toolbar(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.icon_button(ui, icon::MAP_TRIFOLD, Command::Canvas(CanvasCommand::Minimap));
            commands.icon_button(ui, icon::FIRE, Command::Canvas(CanvasCommand::Heat));
            commands.icon_button(ui, icon::IMAGE_SQUARE, Command::Thumbnails);
            ui.separator();
            commands.icon_button(ui, icon::CORNERS_OUT, Command::Canvas(CanvasCommand::FrameAll));
            commands.icon_button(ui, icon::TREE_STRUCTURE, Command::Canvas(CanvasCommand::Tidy));
            let add = Command::Canvas(CanvasCommand::AddNode);
            if ui.button(format!("{} Add node", icon::PLUS)).on_hover_text(add.tooltip(ui.ctx())).clicked() {
                commands.run(add);
            }
            if let Some(total) = canvas.total_cost() {
                let tip = "The operations and texture reads of all the nodes for one pixel of one surface. \
                    Both sides of each branch count, and no loop ends early.";
                ui.add_space(6.0);
                ui.label(RichText::new(format!("Total {}", cost_text(total))).strong()).on_hover_text(tip);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| breadcrumb(ui, &session.tabs, commands));
        });
    });
    ui.spacing_mut().item_spacing = ui.ctx().style().spacing.item_spacing;
    let Some(tab) = session.tabs.active_mut() else { return };
    let id = tab.id;
    let input = CanvasInput {
        document: &mut tab.document,
        file: &tab.file,
        imports: &mut session.files.imports,
        program: tab.program.as_ref(),
        previews,
        keys: takes_keys,
    };
    for request in ui.push_id(id, |ui| canvas.show(ui, input)).inner {
        match request {
            CanvasRequest::Enter(file) => session.enter(id, &file, canvas.selection().clone()),
            CanvasRequest::BakeTexture(node) => session.offer_texture_bake(id, node),
            CanvasRequest::BakeFlipbook(selected) => session.offer_flipbook_bake(id, selected),
            CanvasRequest::Tell(message) => session.warn(message),
            CanvasRequest::PickImage { node, port } => pick_image(session, id, node, port),
            CanvasRequest::KeepDraft(file, graph) => _ = session.add_draft(file, Arc::unwrap_or_clone(graph)),
        }
    }
}

fn breadcrumb(ui: &mut Ui, tabs: &Tabs, commands: &mut Commands) {
    ui.add_space(4.0);
    let breadcrumb = tabs.breadcrumb();
    let Some((active, outer)) = breadcrumb.split_last() else { return };
    let name = |tab: &GraphTab| {
        Some(tab.graph().settings.name.clone()).filter(|name| !name.is_empty()).unwrap_or_else(|| tab.name())
    };
    for tab in outer {
        if ui.link(name(tab)).on_hover_text("Go back to this graph").clicked() {
            commands.requests.push(Request::LeaveTo(tab.id));
        }
        ui.label(theme::weak(ui, icon::CARET_RIGHT));
    }
    ui.add(Label::new(RichText::new(name(active)).strong()).truncate());
    if active.is_draft {
        let tip = "Saving the graph that uses this subgraph asks for its file.";
        ui.add_space(4.0);
        ui.add(Label::new(theme::weak(ui, "no file yet").small()).truncate()).on_hover_text(tip);
    } else if active.file.path().is_none() {
        let tip = "This graph is part of Fogwire. Change it freely: saving makes a copy of your own.";
        ui.add_space(4.0);
        ui.add(Label::new(theme::weak(ui, "built in").small()).truncate()).on_hover_text(tip);
        if !outer.is_empty() && !active.is_saved() && active.file.to_string().starts_with("builtin:nodes/") {
            let advice = RichText::new("Save a copy to use these edits").color(ui.visuals().warn_fg_color);
            ui.add(Label::new(advice).truncate());
        }
    }
}

fn pick_image(session: &mut Session, id: TabId, node: Name, port: Name) {
    session.choose_file("Choose an image", FileType::IMAGE, move |session, image| {
        if let Some(tab) = session.tabs.get_mut(id) {
            edit::set_image(&mut tab.document, &tab.file, &node, &port, &image);
        }
    });
}
