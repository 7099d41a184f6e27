//! How the panels are arranged, and what each is given.

use super::widget_data::set_image_context;
use crate::base::Problem;
use crate::editor::canvas::Canvas;
use crate::editor::commands::panel::Panel;
use crate::editor::commands::queue::Commands;
use crate::editor::panels::code::CodePanel;
use crate::editor::panels::graph;
use crate::editor::panels::parameters::ParametersPanel;
use crate::editor::panels::viewport::ViewportPanel;
use crate::editor::panels::volume_cost::VolumeCost;
use crate::editor::panels::{iterations, material, problems, scene};
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::state::Session;
use crate::editor::theme;
use crate::task::TaskPool;
use egui::{Ui, WidgetText};
use egui_dock::{DockArea, DockState, Node, NodeIndex, TabViewer};
use egui_phosphor::regular as icon;

/// The graph's share of the width and the viewport's of the height, in a small window and in a large one.
const SHARES: [[f32; 2]; 2] = [[0.63, 0.56], [0.58, 0.64]];
/// In points. From this height on, the panels under the viewport have room to spare.
const LARGE_WINDOW: f32 = 900.0;

pub fn default_layout() -> DockState<Panel> {
    let mut layout = DockState::new(vec![Panel::Graph]);
    let tree = layout.main_surface_mut();
    let [_, right] = tree.split_right(NodeIndex::root(), SHARES[0][0], vec![Panel::Viewport]);
    tree.split_below(right, SHARES[0][1], Panel::ALL[2..].to_vec());
    layout
}

/// Until the user drags a divider, the default layout follows the size of the window.
fn suit_window(layout: &mut DockState<Panel>, height: f32) {
    let mut nodes = layout.main_surface_mut().iter_mut();
    if let (Some(Node::Horizontal { fraction: across, .. }), Some(Node::Vertical { fraction: down, .. })) =
        (nodes.next(), nodes.nth(1))
        && SHARES.contains(&[*across, *down])
    {
        [*across, *down] = SHARES[usize::from(height >= LARGE_WINDOW)];
    }
}

/// Brings a panel to the front, opening it if it was closed.
pub fn reveal(layout: &mut DockState<Panel>, panel: Panel) {
    if layout.find_tab(&panel).is_none() {
        let beside = Panel::ALL[2..].iter().find_map(|other| layout.find_tab(other));
        match beside {
            Some((surface, node, _)) => layout[surface][node].append_tab(panel),
            None => _ = layout.add_window(vec![panel]),
        }
    }
    if let Some(place) = layout.find_tab(&panel) {
        layout.set_active_tab(place);
    }
}

pub fn show(ui: &mut Ui, layout: &mut DockState<Panel>, contents: &mut DockContents) {
    suit_window(layout, ui.ctx().screen_rect().height());
    DockArea::new(layout).style(theme::dock_style(ui.style())).show_close_buttons(false).show_inside(ui, contents);
}

/// What the panels keep from frame to frame.
pub struct Panels {
    pub viewport: ViewportPanel,
    parameters: ParametersPanel,
    code: CodePanel,
    volume_cost: VolumeCost,
    /// Whether the pointer is on the picture or the Scene panel.
    pub pointer_is_on_scene: bool,
}

impl Panels {
    pub fn new(tasks: &TaskPool) -> Panels {
        Panels {
            viewport: ViewportPanel::new(tasks),
            parameters: ParametersPanel::default(),
            code: CodePanel::new(tasks),
            volume_cost: VolumeCost::new(tasks),
            pointer_is_on_scene: false,
        }
    }

    /// A panel that is hidden is not called.
    pub fn begin_frame(&mut self) {
        self.pointer_is_on_scene = false;
        self.viewport.is_shown = false;
        self.viewport.is_hovered = false;
        self.viewport.timeline.pointer_is_on_tracks = false;
        self.code.collect();
        self.volume_cost.begin_frame();
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.code.is_working() || self.viewport.is_working()
    }
}

pub struct DockContents<'a> {
    pub panels: &'a mut Panels,
    pub session: &'a mut Session,
    /// The active graph's.
    pub canvas: &'a mut Canvas,
    pub preview: Option<&'a PreviewRenderer>,
    pub problems: &'a [Problem],
    pub commands: &'a mut Commands,
    /// Its shortcuts do not apply under a dialog, or while the pointer is on the scene.
    pub canvas_takes_keys: bool,
}

impl TabViewer for DockContents<'_> {
    type Tab = Panel;

    fn title(&mut self, panel: &mut Panel) -> WidgetText {
        match self.problems.len() {
            count @ 1.. if *panel == Panel::Problems => format!("{} {} ({count})", icon::WARNING, panel.title()).into(),
            _ => panel.title().into(),
        }
    }

    fn id(&mut self, panel: &mut Panel) -> egui::Id {
        egui::Id::new(*panel)
    }

    fn ui(&mut self, ui: &mut Ui, panel: &mut Panel) {
        let DockContents { panels, session, canvas, preview, commands, .. } = self;
        set_image_context(ui.ctx(), session, *panel);
        let Some(tab) = session.tabs.active_mut() else { return };
        match panel {
            Panel::Graph => {
                let previews = preview.map(|preview| preview.node_previews(tab.id)).unwrap_or_default();
                if let Some(preview) = preview {
                    iterations::show(ui, session, preview);
                }
                graph::show(ui, session, canvas, previews, self.canvas_takes_keys, commands);
            }
            Panel::Viewport => {
                panels.viewport.show(ui, session, canvas, *preview, commands);
                panels.pointer_is_on_scene |= ui.rect_contains_pointer(panels.viewport.picture_rect);
            }
            Panel::Parameters => panels.parameters.show(ui, session, canvas),
            Panel::Material => material::show(ui, session, &mut panels.volume_cost, *preview),
            Panel::Scene => {
                panels.pointer_is_on_scene |= ui.rect_contains_pointer(ui.max_rect());
                scene::show(ui, session, *preview, commands);
            }
            Panel::Code => panels.code.show(ui, session, canvas.selection(), commands),
            Panel::Problems => problems::show(ui, self.problems, session, commands),
        }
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
