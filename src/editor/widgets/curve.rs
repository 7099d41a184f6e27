//! The curve editor: points to drag, add and remove.

use super::field::{Field, popup};
use super::hints::Hints;
use super::number::vector;
use crate::base::Curve;
use crate::base::value::MAX_STOPS;
use egui::emath::RectTransform;
use egui::{Id, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

const PRESETS: [(&str, &[[f32; 2]]); 4] = [
    ("Line", &[[0.0, 0.0], [1.0, 1.0]]),
    ("Ease", &[[0.0, 0.0], [0.2, 0.08], [0.8, 0.92], [1.0, 1.0]]),
    ("Bell", &[[0.0, 0.0], [0.5, 1.0], [1.0, 0.0]]),
    ("Fall", &[[0.0, 1.0], [0.3, 0.25], [1.0, 0.0]]),
];

/// Shows the unit square and every point, with y up.
fn screen_from_curve(curve: &Curve, rect: Rect) -> RectTransform {
    let mut bounds = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    for point in curve.points.iter().map(Pos2::from).filter(|point| point.is_finite()) {
        bounds.extend_with(point);
    }
    RectTransform::from_to(bounds, Rect::from_min_max(rect.left_bottom(), rect.right_top()))
}

fn paint_line(ui: &Ui, curve: &Curve, to_screen: RectTransform) {
    let xs = (0..=96).map(|step| egui::lerp(to_screen.from().x_range(), step as f32 / 96.0));
    let points = xs.map(|x| to_screen * pos2(x, curve.value_at(x))).filter(|point| point.is_finite());
    ui.painter().add(Shape::line(points.collect(), Stroke::new(1.5_f32, ui.visuals().selection.stroke.color)));
}

pub(super) fn button(ui: &mut Ui, field: Field, curve: &mut Curve) {
    let response = field.interact(ui, Sense::click());
    paint_line(ui, curve, screen_from_curve(curve, field.rect.shrink(field.rect.height() * 0.15)));
    popup(ui, &response, |ui| editor(ui, field.id.with("curve"), curve));
}

fn editor(ui: &mut Ui, id: Id, curve: &mut Curve) {
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0);
    let area = Field::row(ui, id.with("plot"), 200.0);
    let response = ui.interact(area.rect, area.id, Sense::click_and_drag());
    ui.small("Click to add, drag to move, right-click to remove");
    let to_screen = screen_from_curve(curve, area.rect.shrink(8.0));
    if let Some(pointer) = response.interact_pointer_pos() {
        let at = to_screen.inverse().transform_pos_clamped(pointer);
        let at = [at.x, at.y].map(|x| (x * 1000.0).round() / 1000.0);
        let under = curve.points.iter().position(|point| (to_screen * Pos2::from(point)).distance(pointer) < 9.0);
        match (under, ui.input(|input| input.pointer.primary_pressed())) {
            (Some(point), true) => chosen = point,
            (None, true) if curve.points.len() < MAX_STOPS => {
                chosen = curve.points.iter().take_while(|point| point[0] <= at[0]).count();
                curve.points.insert(chosen, at);
            }
            (Some(point), _) if response.secondary_clicked() && curve.points.len() > 1 => {
                curve.points.remove(point);
            }
            _ if response.dragged() && chosen < curve.points.len() => curve.points[chosen] = at,
            _ => {}
        }
    }

    let painter = ui.painter();
    let visuals = ui.visuals();
    painter.rect_filled(area.rect, 4.0, visuals.extreme_bg_color);
    for line in [0.0, 0.25, 0.5, 0.75, 1.0] {
        for ends in [[pos2(line, 0.0), pos2(line, 1.0)], [pos2(0.0, line), pos2(1.0, line)]] {
            painter.line_segment(ends.map(|end| to_screen * end), visuals.widgets.noninteractive.bg_stroke);
        }
    }
    paint_line(ui, curve, to_screen);
    chosen = chosen.min(curve.points.len().saturating_sub(1));
    for (index, point) in curve.points.iter().enumerate() {
        let fill = if index == chosen { visuals.selection.stroke.color } else { visuals.extreme_bg_color };
        painter.circle(to_screen * Pos2::from(point), 4.5, fill, Stroke::new(1.0_f32, visuals.strong_text_color()));
    }

    let row = Field::row(ui, id.with("point"), ui.spacing().interact_size.y);
    if let Some(point) = curve.points.get_mut(chosen) {
        vector(ui, row, point, Hints { label: "Point", ..Hints::default() });
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        for (name, points) in PRESETS {
            if ui.button(name).clicked() {
                curve.points = points.into();
            }
        }
    });
    ui.data_mut(|data| data.insert_temp(id, chosen));
}
