//! Shows nodes through egui_node_graph2's widget, which lays out their rows and draws their ports.
//!
//! Only the nodes in view are mirrored into its graph, afresh each frame. Presses and drops are tested against the
//! board instead of taken from the widget, since they must also work on nodes too small or too far off to have one.

use super::card::Drawing;
use crate::edit::metrics::{PADDING, ROW, TITLE};
use egui::layers::ShapeIdx;
use egui::{Color32, Shape, Ui, vec2};
use egui_node_graph2::{
    DataTypeTrait, Graph, GraphNodeWidget, InputParamKind, NodeDataTrait, NodeId, NodeResponse, PanZoom,
    UserResponseTrait, WidgetValueTrait,
};
use std::borrow::Cow;
use std::marker::PhantomData;

/// The widget's rows are at least 15 points high, however far out the view is.
pub const LEAST_ZOOM: f32 = 15.0 / ROW;
/// The widget's own margin, beside and above its contents.
const MARGIN: egui::Vec2 = vec2(15.0, 5.0);
/// The height of its title line, so that its rows start where the metrics say.
pub const TITLE_LINE: f32 = TITLE + PADDING - 2.0 * MARGIN.y;

pub type Mirror<'a> = Graph<MirroredNode<'a>, PortColor, Row<'a>>;
type Responses<'a> = Vec<NodeResponse<NoResponse, MirroredNode<'a>>>;

/// A node's index on the board.
pub struct MirroredNode<'a>(usize, PhantomData<Drawing<'a>>);

#[derive(Default)]
pub struct Row<'a>(usize, PhantomData<Drawing<'a>>);

#[derive(PartialEq, Eq)]
pub struct PortColor(Color32);

/// Edits gather in the [`Drawing`].
#[derive(Clone, Debug)]
pub struct NoResponse;

impl UserResponseTrait for NoResponse {}

impl DataTypeTrait<Drawing<'_>> for PortColor {
    fn data_type_color(&self, _: &mut Drawing) -> Color32 {
        self.0
    }

    fn name(&self) -> Cow<'_, str> {
        Cow::default()
    }
}

impl MirroredNode<'_> {
    fn allocate(&self, ui: &mut Ui, drawing: &Drawing, height: f32) {
        let width = drawing.canvas.board.nodes[self.0].rect.width() - 2.0 * MARGIN.x;
        ui.allocate_space(vec2(width, height) * drawing.canvas.view.zoom);
    }
}

impl<'a> WidgetValueTrait for Row<'a> {
    type Response = NoResponse;
    type UserState = Drawing<'a>;
    type NodeData = MirroredNode<'a>;

    fn value_widget(
        &mut self,
        _: &str,
        _: NodeId,
        ui: &mut Ui,
        drawing: &mut Drawing<'a>,
        node: &MirroredNode,
    ) -> Vec<NoResponse> {
        node.allocate(ui, drawing, ROW);
        drawing.row(ui, node.0, self.0);
        Vec::new()
    }
}

impl<'a> NodeDataTrait for MirroredNode<'a> {
    type Response = NoResponse;
    type UserState = Drawing<'a>;
    type DataType = PortColor;
    type ValueType = Row<'a>;

    fn output_ui(&self, ui: &mut Ui, _: NodeId, _: &Mirror<'a>, drawing: &mut Drawing<'a>, _: &str) -> Responses<'a> {
        self.allocate(ui, drawing, drawing.canvas.board.nodes[self.0].shape.output_height());
        Vec::new()
    }

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &Mirror<'a>, drawing: &mut Drawing<'a>) -> Responses<'a> {
        self.allocate(ui, drawing, drawing.canvas.board.nodes[self.0].shape.code_height);
        drawing.foot(ui, self.0);
        Vec::new()
    }

    fn can_delete(&self, _: NodeId, _: &Mirror<'a>, _: &mut Drawing<'a>) -> bool {
        false
    }
}

impl<'a> Drawing<'a> {
    pub fn widget(&mut self, ui: &mut Ui, mirror: &mut Mirror<'a>, index: usize) {
        let (node, view) = (&self.canvas.board.nodes[index], &self.canvas.view);
        let node_id = mirror.add_node(String::new(), MirroredNode(index, PhantomData), |mirror, id| {
            for row in 0..node.row_count() {
                let (color, kind) = (PortColor(self.input_color(index, row)), InputParamKind::ConnectionOrConstant);
                mirror.add_input_param(id, String::new(), color, Row(row, PhantomData), kind, true);
            }
            for output in 0..node.outputs.len() {
                mirror.add_output_param(id, String::new(), PortColor(self.output_color(index, output)));
            }
        });
        let widget = GraphNodeWidget {
            position: &mut view.screen(node.rect.min),
            graph: mirror,
            port_locations: &mut Default::default(),
            conn_locations: &mut Default::default(),
            node_rects: &mut Default::default(),
            node_id,
            ongoing_drag: None,
            selected: false,
            pan: egui::Vec2::ZERO,
        };
        let (pan, clip_rect, zoomed_style) = (egui::Vec2::ZERO, view.rect, ui.style().clone());
        let pan_zoom = PanZoom { pan, zoom: view.zoom, clip_rect, zoomed_style, started: true };
        let ShapeIdx(before) = ui.painter().add(Shape::Noop);
        widget.show(&pan_zoom, ui, self);
        // The widget's second shape is a background in fixed greys, which would hide the themed card.
        ui.painter().set(ShapeIdx(before + 2), Shape::Noop);
    }
}
