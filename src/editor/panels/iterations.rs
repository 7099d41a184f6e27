//! Under the canvas, a slider for each loop: the iteration that thumbnails, the inspector and a lone node show.

use super::text::count;
use crate::compile::PickedLoop;
use crate::document::display_name;
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::state::Session;
use crate::editor::theme;
use egui::{Color32, DragValue, Label, RichText, ScrollArea, Slider, TextStyle, Ui, vec2};
use egui_phosphor::regular as icon;

const ROW: f32 = 22.0;
/// More loops than this scroll.
const MOST_ROWS: usize = 3;
const TIP: &str = "The iteration that thumbnails, the pixel inspector and a node shown alone have, counted from 0. \
    Where the loop ends sooner, they have its last, and pictures are striped.";

/// Takes its room from the bottom of `ui`, unless no loop changes a node.
pub fn show(ui: &mut Ui, session: &mut Session, preview: &PreviewRenderer) {
    let Some(compiled) = session.compiler.preview(&session.tabs) else { return };
    let program = compiled.scene.this.program.clone();
    let loops = &program.previews.loops;
    let Some(root) = session.tabs.root_mut().filter(|_| !loops.is_empty()) else { return };
    let margin = egui::Margin::symmetric(10.0, 3.0);
    let height = loops.len().min(MOST_ROWS) as f32 * ROW + margin.sum().y;
    let panel = egui::TopBottomPanel::bottom(ui.id().with("iterations")).exact_height(height);
    panel.frame(egui::Frame::none().inner_margin(margin)).show_inside(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 0.0);
        ui.spacing_mut().interact_size.y = ROW - 2.0;
        let rows = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW);
        rows.show_rows(ui, ROW, loops.len(), |ui, shown| {
            for index in shown {
                let picked = &loops[index];
                let before = picked.iteration(&root.iterations);
                let mut iteration = before;
                ui.horizontal(|ui| row(ui, picked, &mut iteration, preview.iterations_made(index)));
                if iteration != before {
                    root.iterations.insert(picked.path.clone(), iteration);
                    ui.ctx().request_repaint();
                }
            }
        });
    });
}

/// `made` is how many iterations the loop makes at the inspected pixel, up to and with the picked one.
fn row(ui: &mut Ui, picked: &PickedLoop, iteration: &mut u32, made: Option<u32>) {
    let last = picked.count.saturating_sub(1);
    let width = ui.available_width();
    let names: Vec<_> = picked.path.iter().map(|id| display_name(id).replace('_', " ")).collect();
    let size = vec2((width * 0.32).min(300.0), ROW);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        ui.label(theme::weak(ui, "Iteration of")).on_hover_text(TIP);
        ui.add(Label::new(fitting_end(ui, &names)).truncate()).on_hover_text(names.join(" / "));
    });
    let ended = made.filter(|made| *made <= *iteration);
    if theme::icon_button(ui, icon::CARET_LEFT, false).on_hover_text("The iteration before").clicked() {
        *iteration = iteration.saturating_sub(1);
    }
    ui.spacing_mut().slider_width = (width - size.x - 290.0).clamp(50.0, 300.0);
    ui.add(Slider::new(iteration, 0..=last).show_value(false).smart_aim(false).trailing_fill(true));
    if theme::icon_button(ui, icon::CARET_RIGHT, false).on_hover_text("The next iteration").clicked() {
        *iteration = last.min(*iteration + 1);
    }
    ui.add(DragValue::new(iteration).range(0..=last).speed(0.2)).on_hover_text(TIP);
    let note = match ended {
        Some(made) => RichText::new(format!("ends after {} here", count(made as usize, "iteration")))
            .color(ui.visuals().warn_fg_color),
        None => theme::weak(ui, format!("0 to {last}")),
    };
    ui.add_space(4.0);
    ui.add(Label::new(note).truncate());
}

/// As many of a path's last names as fit, since loops in one subgraph differ only there.
fn fitting_end(ui: &Ui, names: &[String]) -> String {
    let end = |first: usize| format!("{}{}", if first > 0 { "… / " } else { "" }, names[first..].join(" / "));
    let font = TextStyle::Body.resolve(ui.style());
    let width = |text: &str| ui.painter().layout_no_wrap(text.into(), font.clone(), Color32::WHITE).size().x;
    let last = names.len().saturating_sub(1);
    (0..last).map(end).find(|text| width(text) <= ui.available_width()).unwrap_or_else(|| end(last))
}
