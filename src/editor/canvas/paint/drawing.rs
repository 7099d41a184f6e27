//! What the painters of nodes, wires and regions share.

use crate::base::{Location, Name, Problem, Value};
use crate::document::{Graph, Material};
use crate::editor::canvas::api::NodePreviews;
use crate::editor::canvas::colors::CanvasColors;
use crate::editor::canvas::geometry::graph::CanvasGeometry;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::{InputId, PortGeometry};
use crate::editor::canvas::geometry::view::{Detail, View};
use crate::editor::canvas::state::Canvas;
use crate::editor::canvas::tools::gesture::{Gesture, press};
use crate::editor::canvas::tools::wire_drag::WireEnd;
use crate::editor::widgets::{Edited, type_color};
use crate::library::Type;
use crate::project::{Imports, Source};
use egui::{Align2, Color32, DragAndDrop, FontId, Pos2, Rect, Stroke, Ui, Vec2, vec2};

/// The most thumbnails, and the most readings, that the renderer is asked for.
pub const MOST_WATCHED: usize = 256;
pub const TEXT_SIZE: f32 = 13.0;

/// An edit that a control asked for while the graph was being drawn.
pub enum ControlEdit {
    Value {
        input: InputId,
        value: Value,
        edited: Edited,
    },
    Code {
        node: Name,
        text: String,
    },
    AddPort(Name),
    /// Gives this input the alpha of the colour that is wired to it.
    TakeAlpha(InputId),
    /// The material that was suggested under a node.
    Material {
        node: Name,
        material: Material,
    },
    EndStep,
}

/// One frame's painting, and the edits that the controls on the nodes asked for meanwhile.
pub struct Drawing<'a> {
    pub canvas: &'a Canvas,
    pub geometry: &'a CanvasGeometry,
    pub view: &'a View,
    pub graph: &'a Graph,
    pub file: &'a Location,
    pub imports: &'a Imports,
    pub previews: NodePreviews<'a>,
    pub colors: CanvasColors,
    pub detail: Detail,
    pub hover: Hit,
    /// Where a button went down in this frame, or else where the pointer is.
    pub pointer: Option<Pos2>,
    /// Whether a control is at `pointer`.
    pub is_over_control: bool,
    pub edits: Vec<ControlEdit>,
    pub id: egui::Id,
}

impl<'a> Drawing<'a> {
    pub fn new(canvas: &'a Canvas, ui: &Ui, source: Source<'a>, previews: NodePreviews<'a>) -> Self {
        // Finding what is under the pointer reads the whole graph, and a value being dragged has no use for it.
        let is_dragging_control = ui.ctx().dragged_id().is_some() && !DragAndDrop::has_any_payload(ui.ctx());
        let is_idle = matches!(canvas.gesture, Gesture::None) && !is_dragging_control;
        Drawing {
            canvas,
            geometry: &canvas.geometry,
            view: &canvas.view,
            graph: source.graph,
            file: source.file,
            imports: source.imports,
            previews,
            colors: CanvasColors::of(ui.visuals()),
            detail: canvas.view.detail(),
            hover: canvas.pointer.filter(|_| is_idle).map_or(Hit::Nothing, |pointer| canvas.hit(pointer)),
            pointer: press(ui).map(|(at, _)| at).or(canvas.pointer),
            is_over_control: false,
            edits: Vec::new(),
            id: ui.id(),
        }
    }

    /// Whole sizes only, since each size takes room in the font atlas.
    pub fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.view.zoom).round().max(5.0))
    }

    /// A part of a node on the screen, given from the node's corner.
    pub fn part(&self, index: usize, offset: Vec2, size: Vec2) -> Rect {
        self.view.screen_rect(Rect::from_min_size(self.geometry.nodes[index].rect.min + offset, size))
    }

    pub fn has_pointer(&self, rect: Rect) -> bool {
        self.pointer.is_some_and(|pointer| rect.contains(pointer))
    }

    /// Leaves a press in `rect` to the control there.
    pub fn mark_control(&mut self, rect: Rect) {
        self.is_over_control |= self.has_pointer(rect);
    }

    pub fn problems(&self, index: usize) -> &'a [Problem] {
        self.geometry.problems.get(self.geometry.id(index)).map_or(&[], Vec::as_slice)
    }

    pub fn port_problem(&self, index: usize, row: usize) -> Option<&'a Problem> {
        let metrics = &self.geometry.nodes[index].metrics;
        self.problems(index).iter().find(|problem| problem.port().and_then(|port| metrics.row_of(port)) == Some(row))
    }

    pub fn worst_problem(&self, index: usize) -> Option<&'a Problem> {
        self.problems(index).iter().min_by_key(|problem| !problem.is_error())
    }

    pub fn problem_color(&self, problem: &Problem) -> Color32 {
        if problem.is_error() { self.colors.error } else { self.colors.warning }
    }

    pub fn input_color(&self, index: usize, row: usize) -> Color32 {
        let port = self.geometry.nodes[index].inputs.get(row);
        let is_unused = port.is_some_and(|port| port.why_unused.is_some());
        self.port_color(port.map(|port| port.ty), is_unused, || WireEnd::at_row(self.geometry, index, row))
    }

    pub fn output_color(&self, index: usize, output: usize) -> Color32 {
        let ty = self.geometry.nodes[index].outputs[output].ty;
        let is_unused = self.is_output_unused(index, output);
        self.port_color(Some(ty), is_unused, || WireEnd::Output(self.geometry.wire(index, output)))
    }

    /// A new node's outputs stay bright until one of them is wired.
    pub fn is_output_unused(&self, index: usize, output: usize) -> bool {
        let outputs = &self.geometry.nodes[index].outputs;
        let is_read = |port: &PortGeometry| port.is_wired || port.portal.is_some();
        outputs[output].why_unused.is_some() || !is_read(&outputs[output]) && outputs.iter().any(is_read)
    }

    /// While a wire is dragged, the ports that cannot take it fade, and the unused ones that can do not.
    fn port_color(&self, ty: Option<Type>, is_unused: bool, end: impl Fn() -> WireEnd) -> Color32 {
        let color = ty.map_or(self.colors.weak, |ty| type_color(ty, self.colors.dark));
        match &self.canvas.gesture {
            Gesture::Wire(drag) if drag.may_reach(self.geometry, &end()) => color,
            Gesture::Wire(_) => color.lerp_to_gamma(self.colors.node, 0.78),
            _ if is_unused => color.lerp_to_gamma(self.colors.node, 0.55),
            _ => color,
        }
    }

    /// Words on a patch that keeps them readable over wires.
    pub fn tag(&self, ui: &Ui, place: Pos2, anchor: Align2, text: &str, font: FontId, color: Color32) {
        let padding = vec2(0.3, 0.08) * font.size;
        let galley = ui.painter().layout_no_wrap(text.into(), font, color);
        let rect = anchor.anchor_size(place, galley.size() + 2.0 * padding);
        ui.painter().rect(rect, padding.x, self.colors.background, Stroke::new(1.0_f32, color.gamma_multiply(0.35)));
        ui.painter().galley(rect.min + padding, galley, color);
    }
}
