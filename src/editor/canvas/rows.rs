//! The controls on a node: its values and its code.

use super::card::Drawing;
use super::{Canvas, CanvasRequest};
use crate::base::{Name, Place, Value};
use crate::document::{Input, Material, Node, Wire};
use crate::edit::metrics::{PADDING, ROW};
use crate::edit::{self, Editing};
use crate::editor::widgets::{Edited, Field, Hints, value_editor_in};
use crate::library::{Type, expression_function};
use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, FontId, Margin, Rect, Sense, Stroke, TextEdit, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use std::ops::Range;

/// An edit that a control asked for while the graph was being drawn.
pub enum Change {
    Value {
        node: Name,
        port: Name,
        value: Value,
        edited: Edited,
    },
    Code {
        node: Name,
        text: String,
    },
    AddPort(Name),
    /// An offer under this node.
    Material(Name, Material),
    EndStep,
}

impl Canvas {
    pub(super) fn apply(&mut self, editing: &mut Editing, change: Change) {
        let mut is_finished = true;
        match change {
            Change::Value { node, port, value, edited } => {
                if edited.cancelled {
                    editing.document.cancel_step();
                } else if edited.finished {
                    editing.set_value(&node, &port, value);
                } else if edited.changed {
                    // Written even if it is the default, since removing the input would be a change of structure.
                    editing.set_input(&node, &port, value.into());
                }
                self.requests.extend(edited.browse.then_some(CanvasRequest::PickImage { node, port }));
                is_finished = edited.finished;
            }
            Change::Code { node, text } => {
                edit::set_text(editing.document, &node, &text);
                is_finished = false;
            }
            Change::AddPort(node) => drop(editing.add_port(&node)),
            Change::Material(node, material) => {
                edit::set_material(editing.document, material);
                if editing.graph().nodes[&node].op == "raymarch" {
                    wire_to_output(editing, &node);
                }
            }
            Change::EndStep => {}
        }
        if is_finished {
            editing.document.end_step();
        }
    }
}

/// Wires a volume's colour and alpha to the output, unless something feeds it already.
fn wire_to_output(editing: &mut Editing, volume: &Name) {
    let is_free = |node: &Node| node.op == "output" && node.inputs.wires().next().is_none();
    let output = editing.graph().nodes.iter().find(|(_, node)| is_free(node)).map(|(id, _)| id.clone());
    for (output, port) in output.iter().flat_map(|output| [(output, "color"), (output, "alpha")]) {
        editing.set_input(output, port, Input::Wire(Wire { node: volume.clone(), port: Some(port.into()) }));
    }
}

impl Drawing<'_> {
    pub fn claim(&mut self, rect: Rect) {
        self.is_claimed |= self.pointer.is_some_and(|pointer| rect.contains(pointer));
    }

    pub fn row(&mut self, ui: &mut Ui, index: usize, row: usize) {
        let board = &self.canvas.board;
        let (id, shape) = (board.id(index), &board.nodes[index].shape);
        let rect = self.part(index, vec2(10.0, shape.row_top(row) + 2.0), vec2(shape.size.x - 20.0, ROW - 4.0));
        if row == shape.rows.len() {
            let field = Field { id: self.id.with((id, "add")), rect: rect.with_max_x(rect.center().x) };
            let response = ui.interact(field.rect, field.id, Sense::click());
            let color = if response.hovered() { self.ink.strong } else { self.ink.weak };
            field.text(ui, Align2::LEFT_CENTER, &format!("{} add", icon::PLUS), color);
            self.changes.extend(response.clicked().then(|| Change::AddPort(id.clone())));
            return self.claim(field.rect);
        }
        let port = shape.port(row);
        let (field, label) = (Field { id: self.id.with((id, &port.name)), rect }, port.name.replace('_', " "));
        let color = self.port_problem(index, row).map_or(self.ink.text, |problem| self.problem_color(problem));
        let mut value = match (board.written(self.graph, index, row), &port.unwired) {
            (Some(Input::Value(value)), _) => value.clone(),
            (None, None) if port.ty != Type::Zone => edit::default_value(&shape.signature, port, self.file),
            (written, unwired) => {
                let used = field.text(ui, Align2::LEFT_CENTER, &label, color);
                let rest = Field { rect: rect.with_min_x(rect.left() + used + rect.height() * 0.6), ..field };
                if let Some(Input::Param(name)) = written {
                    self.param_chip(ui, rest, name);
                } else if let (None, Some(unwired)) = (written, unwired) {
                    let source = unwired.port.as_ref().unwrap_or(&unwired.op).replace('_', " ");
                    let text = if label.contains(&source) { "auto".into() } else { source };
                    rest.text(ui, Align2::RIGHT_CENTER, &text, self.ink.weak);
                }
                return;
            }
        };
        // A colour port's value is a colour, however the file spells it.
        if matches!(port.ty, Type::Rgb | Type::Color) && !matches!(value, Value::Color(_)) {
            let is_grey = value.lanes().len() == 1 && port.ty == Type::Rgb;
            value = port.ty.zero().replaced_by(&value).unwrap_or(value);
            value.lanes_mut().last_mut().filter(|_| is_grey).into_iter().for_each(|alpha| *alpha = 1.0);
        }
        let label =
            if shape.rows.len() == 1 && label == "value" && !shape.signature.has_open_inputs() { "" } else { &label };
        let hints = Hints { label, range: port.range, choices: &port.choices, opaque: port.ty == Type::Rgb };
        let edited = value_editor_in(ui, field, &mut value, hints);
        if edited != Edited::default() {
            self.changes.push(Change::Value { node: id.clone(), port: port.name.clone(), value, edited });
        }
        self.claim(rect);
    }

    fn param_chip(&self, ui: &Ui, room: Field, name: &str) {
        let plate = ui.painter().add(egui::Shape::Noop);
        let used = room.text(ui, Align2::RIGHT_CENTER, name, self.ink.strong);
        let rect = room.rect.with_min_x(2.0 * room.inner().right() - room.rect.right() - used);
        let (fill, edge) = (self.ink.accent.gamma_multiply(0.22), self.ink.accent.gamma_multiply(0.7));
        ui.painter()
            .set(plate, egui::epaint::RectShape::new(rect, rect.height() / 2.0, fill, Stroke::new(1.0_f32, edge)));
    }

    /// An expression's code, with its error underlined.
    pub fn code(&mut self, ui: &mut Ui, index: usize) {
        let (board, zoom) = (&self.canvas.board, self.canvas.view.zoom);
        let (id, shape) = (board.id(index), &board.nodes[index].shape);
        let offset = vec2(10.0, shape.size.y - shape.code_height - PADDING);
        let rect = self.part(index, offset, vec2(shape.size.x - 20.0, shape.code_height - PADDING));
        let (written, fault) = (&self.graph.nodes[index].text, self.code_fault(ui, index));
        let plain = TextFormat::simple(FontId::monospace((12.0 * zoom).floor()), self.ink.strong);
        let wrong =
            TextFormat { underline: Stroke::new(1.5_f32, self.ink.error), color: self.ink.error, ..plain.clone() };
        let mut layouter = |ui: &Ui, text: &str, width: f32| {
            let Range { start, end } = fault.clone().filter(|_| text == written).unwrap_or_default();
            let mut job = LayoutJob::default();
            for (part, format) in [(&text[..start], &plain), (&text[start..end], &wrong), (&text[end..], &plain)] {
                job.append(part, 0.0, format.clone());
            }
            job.wrap.max_width = width;
            ui.fonts(|fonts| fonts.layout_job(job))
        };
        let mut text = written.clone();
        ui.painter().rect_filled(rect, 4.0 * zoom, self.ink.field);
        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect));
        inside.shrink_clip_rect(rect);
        let editor = TextEdit::multiline(&mut text).id(self.id.with((id, "code"))).layouter(&mut layouter).frame(false);
        let response = inside.add_sized(rect.size(), editor.desired_rows(1).margin(Margin::same(3.0 * zoom)));
        self.changes.extend(response.changed().then(|| Change::Code { node: id.clone(), text }));
        self.changes.extend(response.lost_focus().then_some(Change::EndStep));
        self.claim(rect);
    }

    /// The bytes of the code that are wrong. Finding them parses it, so the answer is remembered.
    fn code_fault(&self, ui: &Ui, index: usize) -> Option<Range<usize>> {
        let (board, node) = (&self.canvas.board, &self.graph.nodes[index]);
        self.worst_problem(index).filter(|problem| problem.is_error() && node.op == "expression")?;
        let width = |input: &Input| match input {
            Input::Wire(wire) => board.type_of(wire).width(),
            Input::Value(value) => Type::of(value).width(),
            Input::Param(name) => Type::of(&self.graph.params.get(name)?.value).width(),
        };
        let inputs: Vec<_> =
            node.inputs.iter().map(|(name, input)| (name.as_str(), width(input).unwrap_or(1))).collect();
        let (slot, key) = (self.id.with((board.id(index), "fault")), egui::Id::new((&node.text, &inputs)));
        let known = ui.data(|data| data.get_temp::<(egui::Id, Option<Range<usize>>)>(slot));
        let (_, fault) = known.filter(|known| known.0 == key).unwrap_or_else(|| {
            let place = expression_function(&node.text, &inputs).err().map(|problem| problem.place);
            // Something missing at the end has no bytes of its own, so the last character stands for it.
            let last = node.text.trim_end().char_indices().last().map_or(0, |(at, _)| at);
            let span = if let Some(Place::Span(span)) = place { Some(span.start.min(last)..span.end) } else { None };
            (key, span.filter(|span| node.text.get(span.clone()).is_some()))
        });
        ui.data_mut(|data| data.insert_temp(slot, (key, fault.clone())));
        fault
    }
}
