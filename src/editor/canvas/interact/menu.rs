//! The menus that a right click opens.

use crate::base::{Name, Value};
use crate::document::{Edit, Input};
use crate::edit::{self, Editing};
use crate::editor::canvas::colors::frame_color;
use crate::editor::canvas::command::CanvasCommand;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::tools::gesture::is_dismissed;
use crate::editor::canvas::tools::menu::{Menu, MenuTarget};
use crate::editor::canvas::tools::palette::PaletteMode;
use crate::editor::canvas::tools::typing::{RenameTarget, TextTarget};
use crate::editor::canvas::tools::wire_drag::WireEnd;
use crate::editor::keys::shortcut_text;
use crate::library::{Port, Type};
use egui::{Align, Area, Button, Id, Layout, Order, Pos2, ScrollArea, Ui, vec2};

const LIST_HEIGHT: f32 = 200.0;
const FRAME_COLORS: [Option<[f32; 3]>; 7] = [
    None,
    Some([0.85, 0.35, 0.35]),
    Some([0.9, 0.6, 0.25]),
    Some([0.4, 0.75, 0.4]),
    Some([0.25, 0.72, 0.75]),
    Some([0.35, 0.55, 0.95]),
    Some([0.7, 0.45, 0.9]),
];

/// Remembers whether any item was clicked, which closes the menu.
#[derive(Default)]
pub(super) struct Items {
    is_chosen: bool,
}

impl Items {
    fn add(&mut self, ui: &mut Ui, button: Button) -> bool {
        let is_clicked = ui.add(button).clicked();
        self.is_chosen |= is_clicked;
        is_clicked
    }

    /// For a menu whose subject is gone.
    pub fn close(&mut self) {
        self.is_chosen = true;
    }

    pub fn clicked(&mut self, ui: &mut Ui, label: &str) -> bool {
        self.add(ui, Button::new(label))
    }
}

impl Canvas {
    pub(super) fn open_menu(&mut self, editing: &mut Editing, at: Pos2) {
        let target = match self.hit(at) {
            Hit::Nothing => return self.open_palette(editing, at, PaletteMode::Add),
            Hit::FrameTitle(frame) => MenuTarget::Frame(self.geometry.frames[frame].id.clone()),
            Hit::Wire(node, row) => MenuTarget::Wire(self.geometry.input(node, row)),
            Hit::Input(node, row) | Hit::Row(node, row) if row < self.geometry.nodes[node].inputs.len() => {
                MenuTarget::Input(self.geometry.input(node, row))
            }
            Hit::Output(node, output) | Hit::PortalStart(node, output) => {
                MenuTarget::Output(self.geometry.wire(node, output))
            }
            hit => {
                let pressed = hit.nodes(&self.geometry);
                if !pressed.is_subset(&self.selection) {
                    self.selection = pressed;
                }
                MenuTarget::Nodes
            }
        };
        self.menu = Some(Menu { at, target, is_new: true });
    }

    pub(super) fn show_menu(&mut self, ui: &Ui, editing: &mut Editing) {
        let Some(menu) = self.menu.take() else { return };
        let mut items = Items::default();
        let contents = |ui: &mut Ui| {
            ui.set_width(230.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            match &menu.target {
                MenuTarget::Nodes => self.node_items(ui, &mut items),
                MenuTarget::Input(input) => self.input_items(ui, &mut items, editing, input),
                MenuTarget::Output(from) => self.output_items(ui, &mut items, editing, from),
                MenuTarget::Wire(input) => self.wire_items(ui, &mut items, editing, input, menu.at),
                MenuTarget::Frame(id) => self.frame_items(ui, &mut items, editing, id),
            }
        };
        let column = |ui: &mut Ui| ui.with_layout(Layout::top_down_justified(Align::LEFT), contents);
        let area = Area::new(Id::new("canvas menu")).order(Order::Foreground).fixed_pos(menu.at);
        let rect = area.show(ui.ctx(), |ui| egui::Frame::menu(ui.style()).show(ui, column)).response.rect;
        if items.is_chosen || !menu.is_new && is_dismissed(ui, rect) {
            editing.document.end_step();
            ui.ctx().request_repaint();
        } else {
            self.menu = Some(Menu { is_new: false, ..menu });
        }
    }

    fn node_items(&mut self, ui: &mut Ui, items: &mut Items) {
        use CanvasCommand::*;
        let groups: [&[_]; 3] = [
            &[Enter, FollowPortal, Solo, Mute, Rename],
            &[Frame, Unframe, MakeSubgraph, Tidy, BakeTexture, BakeFlipbook],
            &[Cut, Copy, Duplicate, Dissolve, Delete],
        ];
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            // Raymarch and Lit Volume are subgraphs, as is whatever holds one.
            let may_march = self.selected_subgraph().is_some();
            for &command in group.iter().filter(|command| **command != BakeFlipbook || may_march) {
                let keys = shortcut_text(ui.ctx(), command.shortcut());
                if self.is_enabled(command) && items.add(ui, Button::new(command.label()).shortcut_text(keys)) {
                    self.run(command);
                }
            }
        }
    }

    fn input_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, input: &InputId) {
        let Some((index, row)) = self.geometry.row_of(input) else { return items.close() };
        self.portal_end_items(ui, items, editing, input);
        let InputId { node, port } = input;
        let metrics = &self.geometry.nodes[index].metrics;
        let declared = metrics.port(row).clone();
        let written = self.geometry.written(editing.graph(), index, row).cloned();
        let held = match &written {
            Some(Input::Value(value)) => Some(value),
            Some(Input::Param(name)) => editing.graph().params.get(name).map(|param| &param.value),
            Some(Input::Wire(_)) | None => None,
        };
        let value = held.cloned().unwrap_or_else(|| edit::default_value(&metrics.signature, &declared, editing.file));
        let is_wired = matches!(written, Some(Input::Wire(_)));
        let is_param = matches!(written, Some(Input::Param(_)));

        if editing.plain_value(node, port).is_some()
            && items.clicked(ui, "Expose as Parameter")
            && let Some(name) = editing.expose(node, port)
        {
            self.start_renaming(editing, RenameTarget::Param(input.clone()), &name);
        }
        if let Some(Input::Param(name)) = &written
            && items.clicked(ui, "Rename Parameter")
        {
            self.start_renaming(editing, RenameTarget::Param(input.clone()), name);
        }
        if (is_param || written.is_none() && declared.unwired.is_some()) && items.clicked(ui, "Use a Plain Value") {
            editing.set_value(node, port, value.clone());
        }
        if written.is_some() && items.clicked(ui, if is_wired { "Disconnect" } else { "Reset to Default" }) {
            editing.disconnect(node, port);
        }
        if editing.is_named_input(node, port) {
            if items.clicked(ui, "Rename Input") {
                self.start_renaming(editing, RenameTarget::Port(node.clone()), port);
            }
            if items.clicked(ui, "Remove Input") {
                editing.remove_port(node, port);
            }
        }
        if declared.ty == Type::Any && !is_wired && !is_param {
            type_items(ui, items, editing, input, &value);
        }
        self.component_items(ui, items, editing, input);
        let params = suitable_params(editing, &declared, written.as_ref());
        let portals = self.suitable_portals(editing, input, written.as_ref());
        if params.is_empty() && portals.is_empty() {
            return;
        }
        list(ui, |ui| {
            for (name, from) in portals {
                if items.clicked(ui, &format!("Use Portal “{name}”"))
                    && let Err(problem) =
                        WireEnd::Input(input.clone()).connect_through(editing, &WireEnd::Output(from), true)
                {
                    self.tell(problem);
                }
            }
            for name in params {
                if items.clicked(ui, &format!("Use “{name}”")) {
                    editing.set_input(node, port, Input::Param(name));
                }
            }
        });
    }

    /// Offers a vector's other components to an input that takes only its first.
    fn component_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, input: &InputId) {
        let Some((node, row)) = self.geometry.row_of(input) else { return };
        let Some(Input::Wire(from)) = self.geometry.written(editing.graph(), node, row) else { return };
        let (Some(given @ 2..), Some(1)) =
            (self.geometry.type_of(from).width(), self.geometry.nodes[node].inputs[row].ty.width())
        else {
            return;
        };
        ui.separator();
        for (component, channel) in
            [("y", "green"), ("z", "blue"), ("w", "alpha")].into_iter().take(usize::from(given) - 1)
        {
            if items.clicked(ui, &format!("Take {component} ({channel})")) {
                self.take_component(editing, input, component);
            }
        }
    }

    fn wire_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, input: &InputId, at: Pos2) {
        if items.clicked(ui, "Insert Node…") {
            self.open_palette(editing, at, PaletteMode::Splice(input.clone()));
        }
        if items.clicked(ui, "Add Reroute") {
            self.add_reroute(editing, input, self.view.to_graph(at));
        }
        if items.clicked(ui, "Make Portal") {
            self.make_portal_of_wire(editing, input);
        }
        if items.clicked(ui, "Disconnect") {
            editing.disconnect(&input.node, &input.port);
        }
        self.component_items(ui, items, editing, input);
    }

    fn frame_items(&mut self, ui: &mut Ui, items: &mut Items, editing: &mut Editing, id: &Name) {
        ui.horizontal(|ui| {
            for color in FRAME_COLORS {
                if items.add(ui, Button::new("").fill(frame_color(color)).min_size(vec2(24.0, 20.0))) {
                    edit::update_frame(editing.document, id, |frame| frame.color = color);
                }
            }
        });
        ui.separator();
        if items.clicked(ui, "Rename Frame") {
            self.start_text(editing, TextTarget::FrameTitle(id.clone()));
        }
        if items.clicked(ui, "Remove Frame, Keep Nodes") {
            editing.document.apply(Edit::Frame(id.clone(), None));
        }
    }
}

/// Offers the other kinds of number for an input that takes any.
fn type_items(ui: &mut Ui, items: &mut Items, editing: &mut Editing, input: &InputId, value: &Value) {
    ui.separator();
    for ty in [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4, Type::Color] {
        if (ty != Type::of(value) || value.is_discrete()) && items.clicked(ui, &format!("Change to {}", ty.name())) {
            editing.set_value(&input.node, &input.port, ty.zero().fit(value, &[]).unwrap_or(ty.zero()));
        }
    }
}

/// The parameters that an input could use and does not.
fn suitable_params(editing: &Editing, declared: &Port, written: Option<&Input>) -> Vec<Name> {
    let suits = |ty: Type| declared.ty.accepts(ty) && (declared.ty != Type::Float || ty == Type::Float);
    let fitting = editing.graph().params.iter().filter(|(_, param)| suits(Type::of(&param.value)));
    fitting.map(|(name, _)| name.clone()).filter(|name| written != Some(&Input::Param(name.clone()))).collect()
}

/// The end of a menu, which scrolls if it is long.
pub(super) fn list(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    // Without a least height it would keep to the size of the menu that was open before.
    ScrollArea::vertical().min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT).show(ui, contents);
}
