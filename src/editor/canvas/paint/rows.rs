//! What is inside a node: its values, its outputs, its thumbnail and its code.

use super::drawing::{ControlEdit, Drawing, TEXT_SIZE};
use crate::base::{Place, Value};
use crate::document::Input;
use crate::edit;
use crate::edit::metrics::{PADDING, ROW, THUMBNAIL};
use crate::editor::widgets::{Edited, Field, Hints, fit_text, value_editor_in};
use crate::library::{Type, expression_function};
use egui::epaint::RectShape;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, FontId, Margin, Sense, Stroke, TextEdit, Ui, UiBuilder, Vec2, vec2};
use egui_phosphor::regular as icon;
use std::ops::Range;

/// A name of more letters than this does not fit in a row twice.
const LONGEST_REPEATED: usize = 8;

impl Drawing<'_> {
    pub fn row(&mut self, ui: &mut Ui, index: usize, row: usize) {
        let geometry = self.geometry;
        let id = geometry.id(index);
        let metrics = &geometry.nodes[index].metrics;
        let rect = self.part(index, vec2(10.0, metrics.row_top(row) + 2.0), vec2(metrics.size.x - 20.0, ROW - 4.0));
        if row == metrics.rows.len() {
            let field = Field { id: self.id.with((id, "add")), rect: rect.with_max_x(rect.center().x) };
            let response = ui.interact(field.rect, field.id, Sense::click());
            let color = if response.hovered() { self.colors.strong } else { self.colors.weak };
            field.text(ui, Align2::LEFT_CENTER, &format!("{} add", icon::PLUS), color);
            if response.clicked() {
                self.edits.push(ControlEdit::AddPort(id.clone()));
            }
            return self.mark_control(field.rect);
        }
        let port = metrics.port(row);
        let field = Field { id: self.id.with((id, &port.name)), rect };
        let label = port.name.replace('_', " ");
        let color = self.port_problem(index, row).map_or(self.colors.text, |problem| self.problem_color(problem));
        let mut value = match (geometry.written(self.graph, index, row), &port.unwired) {
            (Some(Input::Value(value)), _) => port.shown(value),
            (None, None) if port.ty != Type::Zone => edit::default_value(&metrics.signature, port, self.file),
            (written, unwired) => {
                let source = match written {
                    Some(Input::Param(name)) => Some(name),
                    _ => geometry.portal_into(index, row).map(|portal| &portal.name),
                };
                // A long name that is also the port's is written once, so that it is not cut short.
                let is_repeated = label.len() > LONGEST_REPEATED && source == Some(&port.name);
                let used = if is_repeated { 0.0 } else { field.text(ui, Align2::LEFT_CENTER, &label, color) };
                let rest = Field { rect: rect.with_min_x(rect.left() + used + rect.height() * 0.6), ..field };
                if let Some(portal) = geometry.portal_into(index, row) {
                    self.portal_tag(ui, rest.rect, portal);
                } else if let Some(Input::Param(name)) = written {
                    self.param_chip(ui, rest, name);
                } else if let (None, Some(unwired)) = (written, unwired) {
                    let source = unwired.port.as_ref().unwrap_or(&unwired.op).replace('_', " ");
                    let text = if label.contains(&source) { "auto".into() } else { source };
                    rest.text(ui, Align2::RIGHT_CENTER, &text, self.colors.weak);
                }
                return;
            }
        };
        // A colour port's value is a colour, however the file spells it.
        if matches!(port.ty, Type::Rgb | Type::Color) && !matches!(value, Value::Color(_)) {
            let is_grey = value.components().len() == 1 && port.ty == Type::Rgb;
            value = port.ty.zero().replaced_by(&value).unwrap_or(value);
            if is_grey && let Value::Color([.., alpha]) = &mut value {
                *alpha = 1.0;
            }
        }
        let label = if metrics.rows.len() == 1 && label == "value" && !metrics.signature.has_open_inputs() {
            ""
        } else {
            &label
        };
        let hints = Hints { label, range: port.range, choices: &port.choices, opaque: port.ty == Type::Rgb };
        let edited = value_editor_in(ui, field, &mut value, hints);
        if edited != Edited::default() {
            self.edits.push(ControlEdit::Value { input: geometry.input(index, row), value, edited });
        }
        self.mark_control(rect);
    }

    fn param_chip(&self, ui: &Ui, room: Field, name: &str) {
        let panel = ui.painter().add(egui::Shape::Noop);
        let used = room.text(ui, Align2::RIGHT_CENTER, name, self.colors.strong);
        let rect = room.rect.with_min_x(2.0 * room.inner().right() - room.rect.right() - used);
        let fill = self.colors.accent.gamma_multiply(0.22);
        let edge = self.colors.accent.gamma_multiply(0.7);
        ui.painter().set(panel, RectShape::new(rect, rect.height() / 2.0, fill, Stroke::new(1.0_f32, edge)));
    }

    /// The thumbnail, the outputs' names and any code.
    pub fn outputs(&mut self, ui: &mut Ui, index: usize) {
        let metrics = &self.geometry.nodes[index].metrics;
        let top = metrics.outputs_top();
        let height = metrics.output_height();
        self.thumbnail(ui, index, self.part(index, vec2(10.0, top + 2.0), Vec2::splat(THUMBNAIL)));
        let left = if metrics.previewed().is_some() { THUMBNAIL + 14.0 } else { 10.0 };
        for (output, port) in metrics.signature.outputs.iter().enumerate() {
            if self.geometry.portal_out_of(index, output).is_some() {
                continue;
            }
            let rect =
                self.part(index, vec2(left, top + output as f32 * height), vec2(metrics.size.x - left - 12.0, height));
            // A lone output's type says more than the word "out".
            let (text, color) = match port.name.as_str() {
                "out" if metrics.signature.has_channels() => ("rgba", self.colors.text),
                "out" => (self.geometry.nodes[index].outputs[output].ty.name(), self.colors.weak),
                name => (name, self.colors.text),
            };
            let color =
                if self.is_output_unused(index, output) { self.colors.weak.gamma_multiply(0.75) } else { color };
            fit_text(ui.painter(), rect, Align2::RIGHT_CENTER, &text.replace('_', " "), self.font(TEXT_SIZE), color);
        }
        if metrics.code_height > 0.0 {
            self.code(ui, index);
        }
    }

    /// An expression's code, with its error underlined.
    pub fn code(&mut self, ui: &mut Ui, index: usize) {
        let geometry = self.geometry;
        let zoom = self.view.zoom;
        let id = geometry.id(index);
        let metrics = &geometry.nodes[index].metrics;
        let offset = vec2(10.0, metrics.size.y - metrics.code_height - PADDING);
        let rect = self.part(index, offset, vec2(metrics.size.x - 20.0, metrics.code_height - PADDING));
        let written = &self.graph.nodes[index].text;
        let fault = self.code_fault(ui, index);
        let plain = TextFormat::simple(FontId::monospace((12.0 * zoom).floor()), self.colors.strong);
        let wrong = TextFormat {
            underline: Stroke::new(1.5_f32, self.colors.error),
            color: self.colors.error,
            ..plain.clone()
        };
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
        ui.painter().rect_filled(rect, 4.0 * zoom, self.colors.field);
        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect));
        inside.shrink_clip_rect(rect);
        let editor = TextEdit::multiline(&mut text).id(self.id.with((id, "code"))).layouter(&mut layouter).frame(false);
        let response = inside.add_sized(rect.size(), editor.desired_rows(1).margin(Margin::same(3.0 * zoom)));
        if response.changed() {
            self.edits.push(ControlEdit::Code { node: id.clone(), text });
        }
        if response.lost_focus() {
            self.edits.push(ControlEdit::EndStep);
        }
        self.mark_control(rect);
    }

    /// The bytes of the code that are wrong. Finding them parses it, so the answer is remembered.
    fn code_fault(&self, ui: &Ui, index: usize) -> Option<Range<usize>> {
        let geometry = self.geometry;
        let node = &self.graph.nodes[index];
        self.worst_problem(index).filter(|problem| problem.is_error() && node.op == "expression")?;
        let width = |input: &Input| match input {
            Input::Wire(wire) => geometry.type_of(wire).width(),
            Input::Value(value) => Type::of(value).width(),
            Input::Param(name) => Type::of(&self.graph.params.get(name)?.value).width(),
        };
        let inputs: Vec<_> =
            node.inputs.iter().map(|(name, input)| (name.as_str(), width(input).unwrap_or(1))).collect();
        let slot = self.id.with((geometry.id(index), "fault"));
        let key = egui::Id::new((&node.text, &inputs));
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
