//! What is wrong with the graph and its scene. A click leads to the cause.

use super::text::node_title;
use crate::base::Problem;
use crate::editor::commands::command::Command;
use crate::editor::commands::panel::Panel;
use crate::editor::commands::queue::{Commands, Request};
use crate::editor::session::state::Session;
use crate::editor::theme::{self, ThemeColors};
use egui::{RichText, TextStyle, Ui};
use egui_phosphor::regular as icon;

/// Past this, one cause is repeating itself.
const MOST_SHOWN: usize = 100;

pub fn show(ui: &mut Ui, problems: &[Problem], session: &Session, commands: &mut Commands) {
    let Some(own_file) = session.tabs.active().map(|tab| &tab.file) else { return };
    theme::body(ui, |ui| {
        if problems.is_empty() {
            ui.label(theme::weak(ui, format!("{} Nothing is wrong with this graph.", icon::CHECK_CIRCLE)));
        }
        for problem in problems.iter().take(MOST_SHOWN) {
            let file = problem.file.as_ref().unwrap_or(own_file);
            let title = problem.node().map(|id| node_title(session, file, id));
            if !row(ui, problem, title, file != own_file).clicked() {
                continue;
            }
            if problem.param().is_some() {
                commands.run(Command::Show(Panel::Parameters));
            }
            if let Some(node) = problem.node() {
                commands.requests.push(Request::Reveal { file: file.clone(), node: node.clone() });
            }
        }
        if problems.len() > MOST_SHOWN {
            ui.label(theme::weak(ui, "And more, which show as these are mended."));
        }
    });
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

pub fn row(ui: &mut Ui, problem: &Problem, node: Option<String>, name_file: bool) -> egui::Response {
    let colors = ThemeColors::of(ui.visuals());
    let highlight = ui.painter().add(egui::Shape::Noop);
    let (sign, color) =
        if problem.is_error() { (icon::X_CIRCLE, colors.error) } else { (icon::WARNING, colors.warning) };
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
            ui.label(with_names(ui, &problem.message, colors.text));
            if let Some(help) = &problem.help {
                ui.label(with_names(ui, help, colors.weak));
            }
        });
    });
    let response = contents.response.interact(egui::Sense::click());
    if response.hovered() && problem.node().is_some() {
        ui.painter().set(highlight, egui::Shape::rect_filled(response.rect.expand(3.0), 4.0, colors.control));
    }
    ui.add_space(3.0);
    response
}
