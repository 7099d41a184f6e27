//! The gradient editor: a bar with stops to drag, add and remove.

use super::color::{display_color, with_alpha};
use super::color_picker::picker;
use super::field::{Field, popup, segments};
use super::hints::Hints;
use super::number::number;
use crate::base::value::MAX_STOPS;
use crate::base::{Gradient, GradientBlend};
use egui::color_picker::show_color_at;
use egui::{Button, Color32, Id, Mesh, Painter, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use egui_phosphor::regular as icon;

const HANDLE: egui::Vec2 = vec2(13.0, 16.0);

fn paint_bar(painter: &Painter, rect: Rect, gradient: &Gradient) {
    if gradient.stops.iter().any(|stop| stop.1[3] < 1.0) {
        show_color_at(painter, Color32::TRANSPARENT, rect);
    }
    let mut mesh = Mesh::default();
    let slices = (rect.width() / 2.0).max(1.0) as u32;
    for slice in 0..=slices {
        let t = slice as f32 / slices as f32;
        let color = with_alpha(gradient.color_at(t));
        mesh.colored_vertex(rect.lerp_inside(vec2(t, 0.0)), color);
        mesh.colored_vertex(rect.lerp_inside(vec2(t, 1.0)), color);
    }
    for first in 0..2 * slices {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    painter.add(Shape::mesh(mesh));
}

pub(super) fn button(ui: &mut Ui, field: Field, gradient: &mut Gradient) {
    let response = field.interact(ui, Sense::click());
    paint_bar(ui.painter(), field.rect.shrink(field.rect.height() * 0.1), gradient);
    popup(ui, &response, |ui| editor(ui, field.id.with("gradient"), gradient));
}

fn editor(ui: &mut Ui, id: Id, gradient: &mut Gradient) {
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).unwrap_or(0);
    stops(ui, id, gradient, &mut chosen);
    chosen = chosen.min(gradient.stops.len().saturating_sub(1));
    let row = Field::row(ui, id.with("position"), ui.spacing().interact_size.y);
    let (left, right) = row.rect.split_left_right_at_fraction(0.72);
    let (flip, remove) = right.split_left_right_at_fraction(0.5);
    if let Some((t, color)) = gradient.stops.get_mut(chosen) {
        let hints = Hints { label: "Position", range: Some((0.0, 1.0)), ..Hints::default() };
        number(ui, Field { rect: left, ..row }, t, hints);
        picker(ui, id.with(chosen), color, false);
    }
    segments(ui, "Blend", &mut gradient.blend, &GradientBlend::ALL);
    let clicked = |ui: &mut Ui, rect: Rect, glyph: &str, tip: &str| {
        let rect = rect.with_min_x(rect.left() + 4.0);
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        inside.put(rect, Button::new(glyph)).on_hover_text(tip).clicked()
    };
    if clicked(ui, flip, icon::ARROWS_LEFT_RIGHT, "Reverse the gradient") {
        gradient.stops.reverse();
        for (t, _) in &mut gradient.stops {
            *t = rounded(1.0 - *t);
        }
    }
    if clicked(ui, remove, icon::TRASH, "Remove this stop") && gradient.stops.len() > 1 {
        gradient.stops.remove(chosen);
    }
    ui.data_mut(|data| data.insert_temp(id, chosen));
}

fn rounded(t: f32) -> f32 {
    (t * 1000.0).round() / 1000.0
}

/// A press takes the stop under it or adds one, a drag moves it, and a right click removes it.
fn stops(ui: &mut Ui, id: Id, gradient: &mut Gradient, chosen: &mut usize) {
    let area = Field::row(ui, id.with("stops"), 34.0 + HANDLE.y);
    let bar = area.rect.shrink2(vec2(HANDLE.x / 2.0, 0.0)).with_max_y(area.rect.bottom() - HANDLE.y);
    let response = ui.interact(area.rect, area.id, Sense::click_and_drag());
    ui.small("Click to add, drag to move, right-click to remove");
    let x_of = |t: f32| bar.lerp_inside(vec2(t.clamp(0.0, 1.0), 0.0)).x;
    if let Some(pointer) = response.interact_pointer_pos() {
        let t = rounded(((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0));
        let distance = |&stop: &usize| (x_of(gradient.stops[stop].0) - pointer.x).abs();
        let nearest = (0..gradient.stops.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let under = nearest.filter(|stop| distance(stop) <= HANDLE.x * 0.7);
        match (under, ui.input(|input| input.pointer.primary_pressed())) {
            (Some(stop), true) => *chosen = stop,
            (None, true) if gradient.stops.len() < MAX_STOPS => {
                *chosen = gradient.stops.iter().take_while(|stop| stop.0 <= t).count();
                gradient.stops.insert(*chosen, (t, gradient.color_at(t)));
            }
            (Some(stop), _) if response.secondary_clicked() && gradient.stops.len() > 1 => {
                gradient.stops.remove(stop);
            }
            _ if response.dragged() && *chosen < gradient.stops.len() => gradient.stops[*chosen].0 = t,
            _ => {}
        }
    }
    paint_bar(ui.painter(), bar, gradient);
    let others = (0..gradient.stops.len()).filter(|stop| stop != chosen);
    for (stop, &(t, color)) in others.chain([*chosen]).filter_map(|stop| Some((stop, gradient.stops.get(stop)?))) {
        let stroke = if stop == *chosen {
            Stroke::new(2.0_f32, ui.visuals().selection.stroke.color)
        } else {
            Stroke::new(1.0_f32, ui.visuals().text_color())
        };
        let corners = [(0.0, -0.25), (0.5, 0.2), (0.5, 0.9), (-0.5, 0.9), (-0.5, 0.2)];
        let points = corners.map(|(x, y)| pos2(x_of(t), bar.bottom()) + vec2(x, y) * HANDLE);
        ui.painter().add(Shape::convex_polygon(points.into(), display_color(color), stroke));
    }
}
