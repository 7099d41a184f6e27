//! What is wrong with the graph and its scene. A click leads to the cause.

use crate::base::{Kind, Problem, Problems};
use crate::editor::Editor;
use crate::editor::command::Command;
use crate::editor::dock::Panel;
use crate::editor::theme::{self, Palette};
use egui::{RichText, TextStyle, Ui};
use egui_phosphor::regular as icon;

/// Past this, one cause is repeating itself.
const MOST_SHOWN: usize = 100;

impl Editor {
    /// Those of the graphs on the trail, the scene and the renderer, errors first.
    pub(in crate::editor) fn gather_problems(&mut self) {
        let mut problems = Vec::new();
        let ends = [self.workspace.active_id(), self.workspace.root().map(|root| root.id)];
        for program in ends.into_iter().flatten().filter_map(|id| self.workspace.program(id)) {
            problems.extend(program.problems.0.iter().take(MOST_SHOWN * 10).cloned());
        }
        problems.extend(
            // The compiler has reported a scene that is missing.
            self.stage()
                .filter(|stage| stage.fingerprint.is_some() || stage.file.check(Kind::Scene).is_ok())
                .into_iter()
                .flat_map(|stage| [&stage.problem, &stage.baker.problem])
                .flatten()
                .cloned(),
        );
        problems
            .extend(self.workspace.active().and(self.viewport()).into_iter().flat_map(|viewport| viewport.problems()));
        problems.sort_by_key(|problem| !problem.is_error());
        self.problems = Problems::from_iter(problems).0;
    }

    pub(in crate::editor) fn problems_panel(&mut self, ui: &mut Ui) -> Option<()> {
        let own_file = &self.workspace.active()?.file;
        let mut chosen = None;
        theme::body(ui, |ui| {
            if self.problems.is_empty() {
                ui.label(theme::weak(ui, format!("{} Nothing is wrong with this graph.", icon::CHECK_CIRCLE)));
            }
            for problem in self.problems.iter().take(MOST_SHOWN) {
                let node =
                    problem.node().map(|id| self.workspace.title_of(problem.file.as_ref().unwrap_or(own_file), id));
                if row(ui, problem, node, problem.file.as_ref().is_some_and(|file| file != own_file)).clicked() {
                    chosen = Some(problem.clone());
                }
            }
            if self.problems.len() > MOST_SHOWN {
                ui.label(theme::weak(ui, "And more, which show as these are mended."));
            }
        });
        self.go_to(&chosen?)
    }

    fn go_to(&mut self, problem: &Problem) -> Option<()> {
        if problem.param().is_some() {
            self.queue.push(Command::Show(Panel::Parameters));
        }
        let (node, file, active) = (problem.node()?, problem.file.as_ref()?, self.workspace.active_id()?);
        match self.workspace.trail().iter().find(|sheet| sheet.file == *file).map(|sheet| sheet.id) {
            Some(id) => self.workspace.activate(Some(id)),
            None => self.enter(active, file),
        }
        self.workspace.active_mut().map(|sheet| sheet.canvas.reveal([node.clone()]))
    }
}

/// Sets the names that a message has between backticks as code.
fn with_names(ui: &Ui, message: &str, color: egui::Color32) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    for (part, style) in message.split('`').zip([TextStyle::Body, TextStyle::Monospace].iter().cycle()) {
        job.append(
            part,
            0.0,
            egui::TextFormat {
                valign: egui::Align::Center,
                ..egui::TextFormat::simple(style.resolve(ui.style()), color)
            },
        );
    }
    job
}

fn row(ui: &mut Ui, problem: &Problem, node: Option<String>, name_file: bool) -> egui::Response {
    let palette = Palette::of(ui.visuals());
    let highlight = ui.painter().add(egui::Shape::Noop);
    let (sign, color) =
        if problem.is_error() { (icon::X_CIRCLE, palette.error) } else { (icon::WARNING, palette.warning) };
    let file = problem.file.as_ref().filter(|_| name_file).map(ToString::to_string);
    let owner = node.as_deref().or(problem.param().map(|param| param.as_str()));
    let place: Vec<_> =
        [file.as_deref(), owner, problem.port().map(|port| port.as_str())].into_iter().flatten().collect();
    let contents = ui.horizontal_top(|ui| {
        ui.label(RichText::new(sign).color(color).size(15.0));
        ui.vertical(|ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 1.0;
            if !place.is_empty() {
                ui.label(RichText::new(place.join(" · ")).color(color));
            }
            ui.label(with_names(ui, &problem.message, palette.text));
            problem.help.iter().for_each(|help| drop(ui.label(with_names(ui, help, palette.weak))));
        });
    });
    let response = contents.response.interact(egui::Sense::click());
    if response.hovered() && problem.node().is_some() {
        ui.painter().set(highlight, egui::Shape::rect_filled(response.rect.expand(3.0), 4.0, palette.control));
    }
    ui.add_space(3.0);
    response
}
