//! Where the window is on the desktop.

use egui::{Pos2, Rect, Vec2, ViewportBuilder, ViewportCommand, vec2};
use serde::{Deserialize, Serialize};

const LEAST_SIZE: Vec2 = vec2(720.0, 440.0);

/// In the system's points, which the size of the interface does not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    pub is_maximized: bool,
    /// The size and the corner that it has while it is not maximised. Wayland tells no corner.
    size: Vec2,
    corner: Option<Pos2>,
    /// The size of the monitor that it was on then.
    monitor: Option<Vec2>,
}

impl Default for Placement {
    fn default() -> Self {
        Placement { is_maximized: true, size: vec2(1280.0, 720.0), corner: None, monitor: None }
    }
}

impl Placement {
    /// Takes in where the window is in this frame.
    pub fn follow(&mut self, ctx: &egui::Context) {
        let window = ctx.input(|input| input.viewport().clone());
        if window.minimized == Some(true) {
            return;
        }
        let zoom = ctx.zoom_factor();
        let size = (ctx.screen_rect().size() * zoom).round();
        let monitor = window.monitor_size.map(|monitor| (monitor * zoom).round());
        // On macOS the flag keeps its first value, and with no window manager it is never set.
        let is_flagged = !cfg!(target_os = "macos") && window.maximized == Some(true);
        self.is_maximized = is_flagged || monitor.is_some_and(|monitor| size.x >= monitor.x && size.y >= monitor.y);
        if !self.is_maximized {
            self.size = size;
            self.corner = window.outer_rect.map(|outer| (outer.min * zoom).round());
            self.monitor = monitor;
        }
    }

    pub fn apply_to(&self, window: ViewportBuilder) -> ViewportBuilder {
        let window = window.with_min_inner_size(LEAST_SIZE).with_maximized(self.is_maximized);
        let window = window.with_inner_size(self.size.max(LEAST_SIZE).min(Vec2::splat(8192.0)));
        // Other systems bring back a window whose monitor has gone. Windows would leave it out of sight.
        let is_in_sight =
            |corner: &Pos2| !cfg!(windows) || self.monitor.is_some_and(|size| self.overlaps(*corner, size));
        match self.corner.filter(|corner| corner.to_vec2().length() < 1e5).filter(is_in_sight) {
            Some(corner) => window.with_position(corner),
            None => window,
        }
    }

    fn overlaps(&self, corner: Pos2, first_monitor: Vec2) -> bool {
        Rect::from_min_size(Pos2::ZERO, first_monitor).contains(corner + self.size / 2.0)
    }

    /// Call in the first frame. Maximises a window that does not fit on what is now another monitor.
    pub fn fit_monitor(&mut self, ctx: &egui::Context) {
        let monitor = ctx.input(|input| input.viewport().monitor_size).map(Vec2::round);
        let Some(size) = monitor.filter(|_| monitor != self.monitor && !self.is_maximized) else { return };
        let window = Rect::from_min_size(self.corner.unwrap_or_default(), self.size);
        if !Rect::from_min_size(Pos2::ZERO, size).contains_rect(window) {
            self.is_maximized = true;
            ctx.send_viewport_cmd(ViewportCommand::OuterPosition(Pos2::ZERO));
            ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
        }
    }
}
