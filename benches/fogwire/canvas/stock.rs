//! The same graph in egui_node_graph2's own editor, with a label and one number on each unwired input.

use egui::{Color32, Context, Pos2, Ui};
use egui_node_graph2::*;
use fogwire::library::Library;
use std::borrow::Cow;
use std::collections::HashMap;

/// Stands for every kind of thing that the editor is generic over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Plain;

type PlainGraph = Graph<Plain, Plain, Plain>;

pub struct Stock(GraphEditorState<Plain, Plain, Plain, Plain, ()>);

impl Stock {
    /// With the title of the node `shown` at `at` on the screen.
    pub fn new(graph: &fogwire::document::Graph, shown: &str, at: Pos2, zoom: f32) -> Stock {
        let mut state = GraphEditorState::<Plain, Plain, Plain, Plain, ()>::new(zoom);
        let offset = at - Pos2::from(graph.layout[shown]) * zoom - egui::vec2(8.0, 8.0);
        let mut ids = HashMap::new();
        for (id, node) in &graph.nodes {
            let added = state.graph.add_node(node.op.to_string(), Plain, |graph, added| {
                for port in &Library::builtin().signature(&node.op).unwrap().inputs {
                    graph.add_input_param(
                        added,
                        port.name.to_string(),
                        Plain,
                        Plain,
                        InputParamKind::ConnectionOrConstant,
                        true,
                    );
                }
                graph.add_output_param(added, "out".into(), Plain);
            });
            state.node_positions.insert(added, Pos2::from(graph.layout[id]) * zoom + offset);
            state.node_order.push(added);
            ids.insert(id, added);
        }
        for (id, node) in &graph.nodes {
            for (port, wire) in node.inputs.wires() {
                let output = state.graph[ids[&wire.node]].get_output("out").unwrap();
                state.graph.add_connection(output, state.graph[ids[id]].get_input(port).unwrap(), 0);
            }
        }
        Stock(state)
    }

    pub fn show(&mut self, context: &Context) {
        egui::CentralPanel::default().show(context, |ui| self.0.draw_graph_editor(ui, Plain, &mut (), Vec::new()));
    }
}

impl UserResponseTrait for Plain {}

impl DataTypeTrait<()> for Plain {
    fn data_type_color(&self, _: &mut ()) -> Color32 {
        Color32::GOLD
    }

    fn name(&self) -> Cow<'_, str> {
        "number".into()
    }
}

impl WidgetValueTrait for Plain {
    type Response = Plain;
    type UserState = ();
    type NodeData = Plain;

    fn value_widget(&mut self, name: &str, _: NodeId, ui: &mut Ui, _: &mut (), _: &Plain) -> Vec<Plain> {
        ui.horizontal(|ui| (ui.label(name), ui.add(egui::DragValue::new(&mut 0.5))));
        Vec::new()
    }
}

impl NodeDataTrait for Plain {
    type Response = Plain;
    type UserState = ();
    type DataType = Plain;
    type ValueType = Plain;

    fn bottom_ui(&self, _: &mut Ui, _: NodeId, _: &PlainGraph, _: &mut ()) -> Vec<NodeResponse<Plain, Plain>> {
        Vec::new()
    }
}

impl NodeTemplateIter for Plain {
    type Item = Plain;

    fn all_kinds(&self) -> Vec<Plain> {
        Vec::new()
    }
}

impl NodeTemplateTrait for Plain {
    type NodeData = Plain;
    type DataType = Plain;
    type ValueType = Plain;
    type UserState = ();
    type CategoryType = ();

    fn node_finder_label(&self, _: &mut ()) -> Cow<'_, str> {
        Cow::default()
    }

    fn node_graph_label(&self, _: &mut ()) -> String {
        String::new()
    }

    fn user_data(&self, _: &mut ()) -> Plain {
        Plain
    }

    fn build_node(&self, _: &mut PlainGraph, _: &mut (), _: NodeId) {}
}
