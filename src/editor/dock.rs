//! The panels, and how they are arranged.

use super::{Editor, theme};
use egui::{Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use egui_phosphor::regular as icon;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Graph,
    Viewport,
    Parameters,
    Material,
    Scene,
    Code,
    Problems,
}

impl Panel {
    pub const ALL: [Panel; 7] =
        [Self::Graph, Self::Viewport, Self::Parameters, Self::Material, Self::Scene, Self::Code, Self::Problems];

    /// The name of the command that brings the panel to the front.
    pub fn show_label(self) -> &'static str {
        match self {
            Panel::Graph => "Show Graph",
            Panel::Viewport => "Show Viewport",
            Panel::Parameters => "Show Parameters",
            Panel::Material => "Show Material",
            Panel::Scene => "Show Scene",
            Panel::Code => "Show Code",
            Panel::Problems => "Show Problems",
        }
    }

    fn title(self) -> &'static str {
        self.show_label().trim_start_matches("Show ")
    }
}

pub fn default_layout() -> DockState<Panel> {
    let mut layout = DockState::new(vec![Panel::Graph]);
    let tree = layout.main_surface_mut();
    let [_, right] = tree.split_right(NodeIndex::root(), 0.63, vec![Panel::Viewport]);
    tree.split_below(right, 0.56, Panel::ALL[2..].to_vec());
    layout
}

/// Brings a panel to the front, opening it if it was closed.
pub fn reveal(layout: &mut DockState<Panel>, panel: Panel) {
    if layout.find_tab(&panel).is_none() {
        let beside = Panel::ALL[2..].iter().find_map(|other| layout.find_tab(other));
        match beside {
            Some((surface, node, _)) => layout[surface][node].append_tab(panel),
            None => drop(layout.add_window(vec![panel])),
        }
    }
    if let Some(place) = layout.find_tab(&panel) {
        layout.set_active_tab(place);
    }
}

impl Editor {
    pub(super) fn show_panels(&mut self, ui: &mut Ui) {
        let mut layout = std::mem::replace(&mut self.preferences.layout, DockState::new(Vec::new()));
        let area = DockArea::new(&mut layout).style(theme::dock_style(ui.style())).show_close_buttons(false);
        area.show_inside(ui, &mut Panels(self));
        self.preferences.layout = layout;
    }
}

struct Panels<'a>(&'a mut Editor);

impl TabViewer for Panels<'_> {
    type Tab = Panel;

    fn title(&mut self, panel: &mut Panel) -> WidgetText {
        match self.0.problems.len() {
            count @ 1.. if *panel == Panel::Problems => format!("{} {} ({count})", icon::WARNING, panel.title()).into(),
            _ => panel.title().into(),
        }
    }

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::new(*panel)
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let editor = &mut *self.0;
        match panel {
            Panel::Graph => editor.graph_panel(ui),
            Panel::Viewport => editor.viewport_panel(ui),
            Panel::Parameters => editor.parameters_panel(ui),
            Panel::Material => editor.material_panel(ui),
            Panel::Scene => editor.scene_panel(ui),
            Panel::Code => editor.code_panel(ui),
            Panel::Problems => editor.problems_panel(ui),
        };
    }

    fn closeable(&mut self, panel: &mut Panel) -> bool {
        *panel != Panel::Graph
    }

    /// The canvas draws on a layer of its own, which a floating window would cover.
    fn allowed_in_windows(&self, panel: &mut Panel) -> bool {
        *panel != Panel::Graph
    }

    fn scroll_bars(&self, _: &Panel) -> [bool; 2] {
        [false; 2]
    }
}
