//! On the picture, what is said of a node that is shown alone.

use super::text::node_title;
use crate::editor::canvas::{Canvas, range_text};
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::state::Session;
use crate::editor::theme;
use egui::Ui;
use egui_phosphor::regular as icon;

const COVERAGE_TIP: &str = "Follow the graph's coverage: draw the value as far as each surface shows in the graph's own \
    picture. Otherwise the nearest surface hides the rest.";
const RANGE_TIP: &str =
    "The values that the picture tells apart. A negative float is orange, and NaN or infinity magenta.";

pub fn show(ui: &mut Ui, session: &mut Session, canvas: &mut Canvas, preview: Option<&PreviewRenderer>) {
    let Some((solo, tab)) = canvas.solo().zip(session.tabs.active()) else { return };
    let text = format!("Showing only {}  {}", node_title(session, &tab.file, &solo.node), icon::X);
    if ui.button(text).on_hover_text("Show the whole graph again").clicked() {
        canvas.clear_solo();
    }
    let previews = session.compiler.preview(&session.tabs).map(|compiled| &compiled.scene.this.program.previews);
    if let Some(follows) = previews.filter(|it| it.coverage.is_some()).map(|previews| previews.follow_coverage)
        && theme::icon_button(ui, icon::STACK, follows).on_hover_text(COVERAGE_TIP).clicked()
        && let Some(root) = session.tabs.root_mut()
    {
        root.solo_follows_coverage = Some(!follows);
    }
    if let Some(range) = preview.and_then(PreviewRenderer::solo_caption).and_then(range_text) {
        ui.label(format!(" {range} ")).on_hover_text(RANGE_TIP);
    }
}
