//! What is written around a node: its problem, a suggested material, and its tooltips.

use super::drawing::{Drawing, TEXT_SIZE};
use crate::edit::metrics::TITLE;
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::PortGeometry;
use crate::editor::canvas::geometry::view::Detail;
use crate::library::Port;
use egui::text::LayoutJob;
use egui::{FontId, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

impl Drawing<'_> {
    /// Below a node, its problem and any suggestion.
    pub fn annotations(&mut self, ui: &mut Ui, index: usize) {
        let geometry = self.geometry;
        let view = self.view;
        let rect = view.screen_rect(geometry.nodes[index].rect);
        let font = FontId::proportional(self.font(12.0).size.max(9.0));
        let non_finite = (self.previews.first_non_finite == Some(geometry.id(index)))
            .then_some(("first NaN or infinity", self.colors.error));
        let problem = self.worst_problem(index).map(|problem| (problem.message.as_str(), self.problem_color(problem)));
        let mut corner = rect.left_bottom() + vec2(0.0, 5.0);
        if let Some((message, color)) = non_finite.or(problem.filter(|_| self.detail == Detail::Rows)) {
            let mut job =
                LayoutJob::simple(format!("{} {message}", icon::WARNING), font.clone(), color, rect.width() - 8.0);
            job.wrap.max_rows = 3;
            let galley = ui.painter().layout_job(job);
            let panel = Rect::from_min_size(corner, vec2(rect.width(), galley.size().y + 6.0));
            ui.painter().rect_filled(panel, 4.0, self.colors.background.lerp_to_gamma(color, 0.14));
            ui.painter().galley(corner + vec2(4.0, 3.0), galley, color);
            corner.y = panel.bottom() + 4.0;
        }
        self.suggestions(ui, index, Rect::from_min_size(corner, rect.size()), font);
    }

    /// Explains the title or the port under the pointer.
    pub fn tooltip(&self, ui: &Ui) {
        let Some(pointer) = self.canvas.pointer else { return };
        let geometry = self.geometry;
        let typed = |port: &Port, shown: &PortGeometry| {
            let portal = shown.portal.map(|portal| &geometry.portals[portal as usize].name);
            let portal = portal.map(|name| format!("Portal “{name}”: double-click to go to its other end."));
            let doc = [Some(port.doc.as_str()), shown.why_unused, portal.as_deref()].into_iter().flatten();
            let doc: Vec<_> = doc.filter(|sentence| !sentence.is_empty()).collect();
            (format!("{} ({})", port.name, shown.ty.name()), doc.join("\n"))
        };
        let (index, (heading, doc)) = match self.hover {
            Hit::Input(index, row) | Hit::Row(index, row) if row < geometry.nodes[index].inputs.len() => {
                (index, typed(geometry.nodes[index].metrics.port(row), &geometry.nodes[index].inputs[row]))
            }
            Hit::Output(index, output) | Hit::PortalStart(index, output) => (
                index,
                typed(&geometry.nodes[index].metrics.signature.outputs[output], &geometry.nodes[index].outputs[output]),
            ),
            Hit::Node(index) if self.part(index, egui::Vec2::ZERO, vec2(1e3, 2.0 * TITLE)).contains(pointer) => {
                let signature = &geometry.nodes[index].metrics.signature;
                (index, (signature.title.clone(), signature.doc.clone()))
            }
            _ => return,
        };
        let is_row = matches!(self.hover, Hit::Row(..));
        if is_row && doc.is_empty()
            || self.canvas.is_busy()
            || self.canvas.edited_at == Some(pointer)
            || ui.memory(|m| m.any_popup_open() || m.focused().is_some())
        {
            return;
        }
        let spot = Rect::from_center_size(pointer, vec2(TEXT_SIZE, 2.0 * TEXT_SIZE));
        ui.interact(spot, self.id.with("tooltip"), Sense::hover()).on_hover_ui(|ui| {
            ui.set_max_width(300.0);
            ui.strong(heading);
            if !doc.is_empty() {
                ui.label(doc.replace('`', ""));
            }
            for problem in self.problems(index).iter().take(4).filter(|_| !is_row) {
                let help = problem.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
                ui.colored_label(self.problem_color(problem), format!("{}{help}", problem.message));
            }
        });
    }
}
