//! How menus, panels and dialogs ask for what is not theirs to do. It is done at the end of the frame.

use super::command::Command;
use crate::base::{Location, Name};
use crate::editor::session::graph_tab::TabId;
use crate::editor::theme;
use egui::Ui;

#[derive(Clone)]
pub enum Request {
    Run(Command),
    Open(Location),
    Activate(TabId),
    /// Goes back along the breadcrumb.
    LeaveTo(TabId),
    Close(TabId),
    /// Selects a node and brings it into view, entering its graph if that is not on the breadcrumb.
    Reveal {
        file: Location,
        node: Name,
    },
}

#[derive(Default)]
pub struct Commands {
    /// As of the start of the frame.
    pub enabled: Vec<Command>,
    pub checked: Vec<Command>,
    pub requests: Vec<Request>,
}

impl Commands {
    pub fn is_enabled(&self, command: Command) -> bool {
        self.enabled.contains(&command)
    }

    pub fn is_checked(&self, command: Command) -> bool {
        self.checked.contains(&command)
    }

    pub fn run(&mut self, command: Command) {
        self.requests.push(Request::Run(command));
    }

    pub fn open(&mut self, file: Location) {
        self.requests.push(Request::Open(file));
    }

    /// A command as an icon, lit while it is on.
    pub fn icon_button(&mut self, ui: &mut Ui, icon: &str, command: Command) {
        let button =
            ui.add_enabled_ui(self.is_enabled(command), |ui| theme::icon_button(ui, icon, self.is_checked(command)));
        let tip = |ui: &mut Ui| _ = ui.label(command.tooltip(ui.ctx()));
        if button.inner.on_hover_ui(tip).on_disabled_hover_ui(tip).clicked() {
            self.run(command);
        }
    }
}
