//! On the picture, the layers of the inspected pixel: a bar for each one's share, to pick the one that wires show.

use crate::editor::theme::{self, ThemeColors};
use crate::editor::widgets::{display_color, fit_text, short_number};
use crate::render::{Layer, Layers};
use crate::scene::Scene;
use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;

pub const SIZE: egui::Vec2 = vec2(300.0, 58.0);
const ROW: f32 = 22.0;
const WIDEST_BAR: f32 = 24.0;
/// Under each bar, in the layer's colour.
const SWATCH: f32 = 5.0;
const TIP: &str = "Each surface of this graph at the pixel, from the front to the back, with its share of the light \
    that they add there. Click one to see its values on the wires.";

/// Shows nothing unless there are several. With no `picked` to change, the pointer goes through to the picture.
pub fn show(ui: &mut Ui, plate: Rect, layers: &Layers, scene: &Scene, picked: Option<&mut Option<usize>>) {
    let Some(layer) = layers.list.get(layers.shown).filter(|_| layers.list.len() > 1) else { return };
    let colors = ThemeColors::of(ui.visuals());
    ui.painter().rect_filled(plate, 6.0, colors.panel.gamma_multiply(0.92));
    let inner = plate.shrink2(vec2(6.0, 2.0));
    let (mut words, bars) = inner.with_max_y(inner.bottom() - 3.0).split_top_bottom_at_y(inner.top() + ROW);
    paint_bars(ui, bars, layers);
    if let Some(picked) = picked {
        // Keeps the pointer from the picture underneath.
        ui.interact(plate, ui.id().with("layers"), Sense::click_and_drag());
        let buttons;
        (words, buttons) = words.split_left_right_at_x(words.right() - 2.0 * ROW);
        if let Some(chosen) = choose(ui, buttons, bars, layers) {
            *picked = Some(chosen).filter(|chosen| *chosen != layers.strongest);
            ui.ctx().request_repaint();
        }
    }
    let font = FontId::proportional(12.0);
    let used =
        fit_text(ui.painter(), words, Align2::LEFT_CENTER, &describe(layers, layer), font.clone(), colors.strong);
    if layers.list.iter().any(|other| other.object != layer.object)
        && let Some(object) = scene.objects.get(layer.object)
    {
        words.min.x += used + 8.0;
        fit_text(ui.painter(), words, Align2::LEFT_CENTER, &object.name, font, colors.weak);
    }
}

/// The layer that the user has stepped to or pressed.
fn choose(ui: &mut Ui, buttons: Rect, bars: Rect, layers: &Layers) -> Option<usize> {
    let response = ui.interact(bars, ui.id().with("layer bars"), Sense::click_and_drag()).on_hover_text(TIP);
    let mut chosen =
        response.interact_pointer_pos().map(|at| ((at.x - bars.left()) / bar_width(bars, layers)) as usize);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(buttons).layout(layout));
    ui.spacing_mut().item_spacing.x = 0.0;
    if theme::icon_button(ui, icon::CARET_LEFT, false).on_hover_text("The layer in front").clicked() {
        chosen = Some(layers.shown.saturating_sub(1));
    }
    if theme::icon_button(ui, icon::CARET_RIGHT, false).on_hover_text("The layer behind").clicked() {
        chosen = Some(layers.shown + 1);
    }
    chosen.map(|chosen| chosen.min(layers.list.len() - 1))
}

fn describe(layers: &Layers, layer: &Layer) -> String {
    let what = match layer {
        Layer { is_hidden: true, .. } => "behind another object".into(),
        Layer { color: None, .. } => "NaN or infinite".into(),
        Layer { share: 0.0, opacity: 0.0, .. } => "clear here".into(),
        Layer { share, opacity, .. } => {
            // Additive light hides nothing, and an opacity of 0 would read as no effect.
            let cover = if *opacity > 0.0 { format!("opacity {}", short_number(*opacity, 4)) } else { "added".into() };
            format!("{:.*}%, {cover}", usize::from(*share < 0.1), share * 100.0)
        }
    };
    format!("Layer {} of {}: {what}", layers.shown + 1, layers.list.len() + layers.left_out)
}

fn bar_width(rect: Rect, layers: &Layers) -> f32 {
    (rect.width() / layers.list.len() as f32).min(WIDEST_BAR)
}

fn paint_bars(ui: &Ui, rect: Rect, layers: &Layers) {
    let colors = ThemeColors::of(ui.visuals());
    let width = bar_width(rect, layers);
    let largest = layers.list.iter().map(|layer| layer.share).fold(f32::MIN_POSITIVE, f32::max);
    let floor = rect.bottom() - SWATCH - 1.0;
    for (index, layer) in layers.list.iter().enumerate() {
        let left = rect.left() + index as f32 * width;
        let column = Rect::from_x_y_ranges(left..=left + width - (width * 0.15).min(2.0), rect.y_range());
        let top = floor - ((floor - rect.top()) * layer.share / largest).max(1.0);
        let is_shown = index == layers.shown;
        if is_shown {
            ui.painter().rect(column, 0.0, colors.accent.gamma_multiply(0.2), Stroke::new(1.0_f32, colors.accent));
        }
        let fill = if is_shown { colors.accent } else { colors.weak };
        ui.painter().rect_filled(Rect::from_min_max(pos2(left, top), pos2(column.right(), floor)), 0.0, fill);
        let color = layer.color.map_or(Color32::from_rgb(255, 0, 255), |[r, g, b]| display_color([r, g, b, 1.0]));
        if !layer.is_hidden {
            ui.painter().rect_filled(column.with_min_y(floor + 1.0), 0.0, color);
        }
    }
}
