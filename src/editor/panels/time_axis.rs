//! Where the timeline puts each time, and its ruler.

use crate::edit::key_time;
use crate::editor::theme::ThemeColors;
use egui::{Align2, FontId, Rangef, Rect, Ui, pos2};

#[derive(Clone, Copy)]
pub struct TimeAxis {
    /// From the x of time 0 to that of `seconds`.
    pub span: Rangef,
    pub seconds: f32,
}

impl TimeAxis {
    pub fn x_of(self, time: f32) -> f32 {
        egui::lerp(self.span, time / self.seconds)
    }

    pub fn time_at(self, x: f32) -> f32 {
        ((x - self.span.min) / self.span.span()).clamp(0.0, 1.0) * self.seconds
    }

    /// The nearest round time, or with Shift the nearest at which a key can be.
    pub fn snapped_time_at(self, x: f32, ui: &Ui) -> f32 {
        let step = if ui.input(|input| input.modifiers.shift) { 0.01 } else { self.round_step(4.0) };
        key_time((self.time_at(x) / step).round() * step)
    }

    /// A line with its seconds marked, and a knob at `now`.
    pub fn paint_ruler(self, ui: &Ui, rect: Rect, now: f32) {
        let colors = ThemeColors::of(ui.visuals());
        let painter = ui.painter();
        let y = rect.top() + 7.0;
        let knob = pos2(self.x_of(now.min(self.seconds)), y);
        painter.hline(self.span, y, (4.0, colors.control));
        painter.hline(self.span.min..=knob.x, y, (4.0, colors.accent_fill));
        let step = self.round_step(34.0);
        for time in (0..=(self.seconds / step + 0.01) as u32).map(|index| index as f32 * step) {
            let text = format!("{}", (time * 100.0).round() / 100.0);
            painter.vline(self.x_of(time), y + 2.0..=y + 5.0, (1.0, colors.weak.gamma_multiply(0.6)));
            painter.text(
                pos2(self.x_of(time), y + 5.0),
                Align2::CENTER_TOP,
                text,
                FontId::proportional(9.5),
                colors.weak,
            );
        }
        painter.circle(knob, 5.5, colors.accent, (1.5, colors.panel));
    }

    /// The least of 1, 2 and 5 times a power of ten, in seconds, that is at least this many points wide.
    fn round_step(self, points: f32) -> f32 {
        let least = (points * self.seconds / self.span.span()).max(0.01);
        let power = 10_f32.powf(least.log10().floor());
        [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
    }
}
