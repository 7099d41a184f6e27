//! Paints the whole canvas, from the back to the front.

use super::drawing::{ControlEdit, Drawing};
use crate::document::Wire;
use crate::editor::canvas::api::NodePreviews;
use crate::editor::canvas::state::Canvas;
use crate::project::Source;
use egui::Ui;

pub struct Painted {
    pub edits: Vec<ControlEdit>,
    /// Whether a control is under the pointer, so that a press there is not the canvas's.
    pub is_over_control: bool,
    /// The outputs whose thumbnails, and whose numbers at the inspected pixel, would be shown.
    pub wanted_thumbnails: Vec<Wire>,
    pub wanted_readings: Vec<Wire>,
}

pub fn paint(canvas: &Canvas, ui: &mut Ui, source: Source, previews: NodePreviews) -> Painted {
    let mut drawing = Drawing::new(canvas, ui, source, previews);
    drawing.backdrop(ui);
    let wires = drawing.wires(ui);
    let wanted_thumbnails = drawing.nodes(ui);
    drawing.portal_traces(ui);
    drawing.frame_titles(ui);
    let wanted_readings = drawing.wire_labels(ui, &wires);
    drawing.gesture(ui);
    Painted { edits: drawing.edits, is_over_control: drawing.is_over_control, wanted_thumbnails, wanted_readings }
}
