//! Moves the view with the wheel and the trackpad.

use crate::editor::canvas::geometry::view::ZOOM_STEP;
use crate::editor::canvas::state::Canvas;
use egui::{Event, MouseWheelUnit, Ui, Vec2};

/// How far one notch of the wheel pans, in points.
const NOTCH: f32 = 60.0;

impl Canvas {
    /// A wheel or a pinch zooms, and two fingers pan.
    pub(super) fn navigate(&mut self, ui: &Ui) {
        let Some(pointer) = self.pointer else { return };
        let mut factor = 1.0;
        let mut pan = Vec2::ZERO;
        ui.input(|input| {
            for event in &input.events {
                match *event {
                    Event::Zoom(pinch) => factor *= pinch,
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers } if modifiers.command => {
                        factor *= (delta.y / 200.0).exp();
                    }
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => pan += delta,
                    Event::MouseWheel { delta, modifiers, .. } if modifiers.shift => {
                        pan.x += NOTCH * (delta.x + delta.y)
                    }
                    Event::MouseWheel { delta, .. } => {
                        factor *= ZOOM_STEP.powf(delta.y);
                        pan.x += NOTCH * delta.x;
                    }
                    _ => {}
                }
            }
        });
        if factor != 1.0 || pan != Vec2::ZERO {
            self.view.zoom_about(pointer, factor, self.geometry.bounds());
            self.view.pan(pan);
            ui.memory_mut(|memory| memory.close_popup());
        }
    }
}
