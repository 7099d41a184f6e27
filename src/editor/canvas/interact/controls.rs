//! Makes the edits that the controls on the nodes ask for.

use crate::base::Name;
use crate::document::{Input, Node, Wire};
use crate::edit::{self, Editing};
use crate::editor::canvas::api::CanvasRequest;
use crate::editor::canvas::geometry::parts::InputId;
use crate::editor::canvas::paint::drawing::ControlEdit;
use crate::editor::canvas::state::Canvas;

impl Canvas {
    pub(super) fn apply_control_edit(&mut self, editing: &mut Editing, control_edit: ControlEdit) {
        match control_edit {
            ControlEdit::Value { input: InputId { node, port }, value, edited } => {
                if edited.cancelled {
                    editing.document.cancel_step();
                } else if edited.finished {
                    editing.set_value(&node, &port, value);
                    editing.document.end_step();
                } else if edited.changed {
                    // Written even if it is the default, since removing the input would be a change of structure.
                    editing.set_input(&node, &port, value.into());
                }
                if edited.browse {
                    self.requests.push(CanvasRequest::PickImage { node, port });
                }
            }
            ControlEdit::Code { node, text } => edit::set_text(editing.document, &node, &text),
            ControlEdit::AddPort(node) => {
                editing.add_port(&node);
                editing.document.end_step();
            }
            ControlEdit::TakeAlpha(input) => {
                self.take_component(editing, &input, "w");
                editing.document.end_step();
            }
            ControlEdit::Material { node, material } => {
                edit::set_material(editing.document, material);
                if editing.graph().nodes[&node].op == "raymarch" {
                    wire_to_output(editing, &node);
                }
                editing.document.end_step();
            }
            ControlEdit::EndStep => editing.document.end_step(),
        }
    }
}

/// Wires a volume's colour and alpha to the output, unless something feeds it already.
fn wire_to_output(editing: &mut Editing, volume: &Name) {
    let is_free = |node: &Node| node.op == "output" && node.inputs.wires().next().is_none();
    let output = editing.graph().nodes.iter().find(|(_, node)| is_free(node));
    let Some(output) = output.map(|(id, _)| id.clone()) else { return };
    for port in ["color", "alpha"] {
        editing.set_input(&output, port, Input::Wire(Wire { node: volume.clone(), port: Some(port.into()) }));
    }
}
