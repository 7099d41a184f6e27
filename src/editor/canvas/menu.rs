//! The menus that a right click opens.

use super::hit::Hit;
use super::palette::Purpose;
use super::regions::frame_color;
use super::typing::{RenameTarget, TextTarget};
use super::{Canvas, CanvasCommand};
use crate::base::Name;
use crate::document::{Edit, Frame, Input};
use crate::edit::{self, Editing};
use crate::editor::keys::shortcut_text;
use crate::library::Type;
use egui::{Align, Area, Button, Id, Key, Layout, Modifiers, Order, Pos2, Rect, ScrollArea, Ui, vec2};

const FRAME_COLORS: [Option<[f32; 3]>; 7] = [
    None,
    Some([0.85, 0.35, 0.35]),
    Some([0.9, 0.6, 0.25]),
    Some([0.4, 0.75, 0.4]),
    Some([0.25, 0.72, 0.75]),
    Some([0.35, 0.55, 0.95]),
    Some([0.7, 0.45, 0.9]),
];

enum Target {
    Nodes,
    Input(Name, Name),
    Wire(Name, Name),
    Frame(Name),
}

pub struct Menu {
    at: Pos2,
    target: Target,
    is_new: bool,
}

/// Whether Escape, or a press outside `rect`, closes a popup.
pub fn is_dismissed(ui: &Ui, rect: Rect) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        || super::gesture::press(ui).is_some_and(|(at, _)| !rect.contains(at))
}

impl Canvas {
    pub(super) fn open_menu(&mut self, editing: &mut Editing, at: Pos2) {
        let hit = self.hit(at);
        let target = match hit {
            Hit::Nothing => return self.open_palette(editing, at, Purpose::Add),
            Hit::FrameTitle(frame) => Target::Frame(self.board.frames[frame].id.clone()),
            Hit::Wire(node, row) => {
                let (id, port) = self.board.input(node, row);
                Target::Wire(id, port)
            }
            Hit::Input(node, row) | Hit::Row(node, row) if row < self.board.nodes[node].inputs.len() => {
                let (id, port) = self.board.input(node, row);
                Target::Input(id, port)
            }
            _ => {
                let held = self.nodes_at(hit);
                if !held.is_subset(&self.selection) {
                    self.selection = held;
                }
                Target::Nodes
            }
        };
        self.menu = Some(Menu { at, target, is_new: true });
    }

    pub(super) fn show_menu(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(mut menu) = self.menu.take() else { return };
        let area = Area::new(Id::new("canvas menu")).order(Order::Foreground).fixed_pos(menu.at);
        let items = |ui: &mut Ui| {
            ui.set_width(230.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            match &menu.target {
                Target::Nodes => self.node_items(ui),
                Target::Input(id, port) => self.input_items(ui, editing, id, port).unwrap_or(true),
                Target::Wire(id, port) => self.wire_items(ui, editing, menu.at, id, port),
                Target::Frame(id) => self.frame_items(ui, editing, id),
            }
        };
        let column = |ui: &mut Ui| ui.with_layout(Layout::top_down_justified(Align::LEFT), items).inner;
        let shown = area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, column).inner);
        if shown.inner || !std::mem::take(&mut menu.is_new) && is_dismissed(ui, shown.response.rect) {
            editing.document.end_step();
            ui.ctx().request_repaint();
        } else {
            self.menu = Some(menu);
        }
    }

    /// Each list of items gives whether one was chosen.
    fn node_items(&mut self, ui: &mut Ui) -> bool {
        use CanvasCommand::*;
        let groups: [&[_]; 3] = [
            &[Enter, Solo, Mute, Rename],
            &[Frame, Unframe, MakeSubgraph, Tidy],
            &[Cut, Copy, Duplicate, Dissolve, Delete],
        ];
        let mut chosen = None;
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in group.iter().filter(|&&command| self.is_enabled(command)) {
                let keys = shortcut_text(ui.ctx(), command.shortcut());
                chosen =
                    chosen.or(ui.add(Button::new(command.label()).shortcut_text(keys)).clicked().then_some(command));
            }
        }
        chosen.inspect(|&command| self.run(command)).is_some()
    }

    fn input_items(&mut self, ui: &mut Ui, editing: &mut Editing, id: &Name, port: &Name) -> Option<bool> {
        let (index, _, node) = self.board.nodes.get_full(id)?;
        let row = node.shape.row_of(port)?;
        let (declared, written) =
            (node.shape.port(row).clone(), self.board.written(editing.graph(), index, row).cloned());
        let value = match &written {
            Some(Input::Value(value)) => value.clone(),
            Some(Input::Param(name)) => {
                editing.graph().params.get(name).map_or(&declared.default, |param| &param.value).clone()
            }
            _ => edit::default_value(&node.shape.signature, &declared, editing.file),
        };
        let mut is_chosen = false;
        let mut item = |ui: &mut Ui, is_shown: bool, label: &str| {
            let is_clicked = is_shown && ui.button(label).clicked();
            is_chosen |= is_clicked;
            is_clicked
        };
        let (is_wired, is_param) = (matches!(written, Some(Input::Wire(_))), matches!(written, Some(Input::Param(_))));
        if item(ui, editing.plain_value(id, port).is_some(), "Expose as Parameter") {
            let name = editing.expose(id, port)?;
            self.start_renaming(editing, RenameTarget::Param { node: id.clone(), port: port.clone() }, &name);
        }
        if let Some(Input::Param(name)) = written.clone()
            && item(ui, true, "Rename Parameter")
        {
            self.start_renaming(editing, RenameTarget::Param { node: id.clone(), port: port.clone() }, &name);
        }
        if item(ui, is_param || written.is_none() && declared.unwired.is_some(), "Use a Plain Value") {
            editing.set_value(id, port, value.clone());
        }
        if item(ui, written.is_some(), if is_wired { "Disconnect" } else { "Reset to Default" }) {
            editing.disconnect(id, port);
        }
        if item(ui, editing.is_named_input(id, port), "Rename Input") {
            self.start_renaming(editing, RenameTarget::Port(id.clone()), port);
        }
        if item(ui, editing.is_named_input(id, port), "Remove Input") {
            editing.remove_port(id, port);
        }
        if declared.ty == Type::Any && !is_wired && !is_param {
            ui.separator();
            let kinds = [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4, Type::Color];
            for ty in kinds.into_iter().filter(|&ty| ty != Type::of(&value)) {
                if item(ui, true, &format!("Change to {}", ty.name())) {
                    editing.set_value(id, port, ty.zero().replaced_by(&value).unwrap_or(ty.zero()));
                }
            }
        }
        let suits = |ty: Type| declared.ty.accepts(ty) && (declared.ty != Type::Float || ty == Type::Float);
        let fitting = editing.graph().params.iter().filter(|(_, param)| suits(Type::of(&param.value)));
        let params: Vec<_> = fitting.map(|(name, _)| name.clone()).collect();
        if !params.is_empty() {
            ui.separator();
            ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
                for name in params {
                    if item(ui, written != Some(Input::Param(name.clone())), &format!("Use “{name}”")) {
                        editing.set_input(id, port, Input::Param(name));
                    }
                }
            });
        }
        Some(is_chosen)
    }

    fn wire_items(&mut self, ui: &mut Ui, editing: &mut Editing, at: Pos2, id: &Name, port: &Name) -> bool {
        match ["Insert Node…", "Add Reroute", "Disconnect"].map(|label| ui.button(label).clicked()) {
            [true, ..] => self.open_palette(editing, at, Purpose::Splice(id.clone(), port.clone())),
            [_, true, _] => self.add_reroute(editing, (id.clone(), port.clone()), self.view.board(at)),
            [.., true] => editing.disconnect(id, port),
            _ => return false,
        }
        true
    }

    fn frame_items(&mut self, ui: &mut Ui, editing: &mut Editing, id: &Name) -> bool {
        let swatch = |ui: &mut Ui, color| {
            let fill = frame_color(&Frame { color, ..Frame::default() });
            ui.add(Button::new("").fill(fill).min_size(vec2(24.0, 20.0))).clicked().then_some(color)
        };
        let color = ui.horizontal(|ui| FRAME_COLORS.map(|color| swatch(ui, color))).inner.into_iter().flatten().next();
        ui.separator();
        match (["Rename Frame", "Remove Frame, Keep Nodes"].map(|label| ui.button(label).clicked()), color) {
            ([true, _], _) => self.start_text(editing, TextTarget::FrameTitle(id.clone())),
            ([_, true], _) => editing.document.apply(Edit::Frame(id.clone(), None)),
            (_, Some(color)) => edit::update_frame(editing.document, id, |frame| frame.color = color),
            _ => return false,
        }
        true
    }
}
