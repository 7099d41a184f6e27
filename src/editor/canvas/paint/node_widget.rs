//! Shows nodes through egui_node_graph2's widget, which lays out their rows and draws their ports.
//!
//! Only the nodes in view are copied into its graph, afresh each frame. Presses and drops are tested against the
//! geometry instead of taken from the widget, since they must also work on nodes too small or too far off to have one.

use super::drawing::Drawing;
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
pub const LEAST_ROW: f32 = 15.0;
/// The widget's own margin, beside and above its contents.
const MARGIN: egui::Vec2 = vec2(15.0, 5.0);
/// The height of its title line, so that its rows start where the metrics say.
pub const TITLE_LINE: f32 = TITLE + PADDING - 2.0 * MARGIN.y;

pub type WidgetGraph<'a> = Graph<WidgetNode<'a>, PortColor, Row<'a>>;
type Responses<'a> = Vec<NodeResponse<NoResponse, WidgetNode<'a>>>;

/// A node's index in the geometry.
pub struct WidgetNode<'a>(usize, PhantomData<Drawing<'a>>);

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

impl WidgetNode<'_> {
    fn allocate(&self, ui: &mut Ui, drawing: &Drawing, height: f32) {
        let width = drawing.geometry.nodes[self.0].rect.width() - 2.0 * MARGIN.x;
        ui.allocate_space(vec2(width, height) * drawing.view.zoom);
    }
}

impl<'a> WidgetValueTrait for Row<'a> {
    type Response = NoResponse;
    type UserState = Drawing<'a>;
    type NodeData = WidgetNode<'a>;

    fn value_widget(
        &mut self,
        _: &str,
        _: NodeId,
        ui: &mut Ui,
        drawing: &mut Drawing<'a>,
        node: &WidgetNode,
    ) -> Vec<NoResponse> {
        node.allocate(ui, drawing, ROW);
        drawing.row(ui, node.0, self.0);
        Vec::new()
    }
}

impl<'a> NodeDataTrait for WidgetNode<'a> {
    type Response = NoResponse;
    type UserState = Drawing<'a>;
    type DataType = PortColor;
    type ValueType = Row<'a>;

    fn output_ui(
        &self,
        ui: &mut Ui,
        _: NodeId,
        _: &WidgetGraph<'a>,
        drawing: &mut Drawing<'a>,
        _: &str,
    ) -> Responses<'a> {
        self.allocate(ui, drawing, drawing.geometry.nodes[self.0].metrics.output_height());
        Vec::new()
    }

    fn bottom_ui(&self, ui: &mut Ui, _: NodeId, _: &WidgetGraph<'a>, drawing: &mut Drawing<'a>) -> Responses<'a> {
        self.allocate(ui, drawing, drawing.geometry.nodes[self.0].metrics.code_height);
        drawing.outputs(ui, self.0);
        Vec::new()
    }

    fn can_delete(&self, _: NodeId, _: &WidgetGraph<'a>, _: &mut Drawing<'a>) -> bool {
        false
    }
}

impl<'a> Drawing<'a> {
    pub fn widget(&mut self, ui: &mut Ui, widgets: &mut WidgetGraph<'a>, index: usize) {
        let node = &self.geometry.nodes[index];
        let view = self.view;
        let node_id = widgets.add_node(String::new(), WidgetNode(index, PhantomData), |widgets, id| {
            for row in 0..node.row_count() {
                let color = PortColor(self.input_color(index, row));
                let kind = InputParamKind::ConnectionOrConstant;
                widgets.add_input_param(id, String::new(), color, Row(row, PhantomData), kind, true);
            }
            for output in 0..node.outputs.len() {
                widgets.add_output_param(id, String::new(), PortColor(self.output_color(index, output)));
            }
        });
        let widget = GraphNodeWidget {
            position: &mut view.to_screen(node.rect.min),
            graph: widgets,
            port_locations: &mut Default::default(),
            conn_locations: &mut Default::default(),
            node_rects: &mut Default::default(),
            node_id,
            ongoing_drag: None,
            selected: false,
            pan: egui::Vec2::ZERO,
        };
        let pan_zoom = PanZoom {
            pan: egui::Vec2::ZERO,
            zoom: view.zoom,
            clip_rect: view.rect,
            zoomed_style: ui.style().clone(),
            started: true,
        };
        let ShapeIdx(before) = ui.painter().add(Shape::Noop);
        widget.show(&pan_zoom, ui, self);
        // The widget's second shape is a background in fixed greys, which would hide the themed one.
        ui.painter().set(ShapeIdx(before + 2), Shape::Noop);
    }
}
