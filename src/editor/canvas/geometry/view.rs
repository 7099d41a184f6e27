//! Which part of the graph is on the screen, and in how much detail.

use super::graph::CanvasGeometry;
use crate::edit::metrics::FRAME_MARGIN;
use egui::{Pos2, Rect, Vec2};

pub const MOST_ZOOM: f32 = 2.5;
/// A graph that does not fit at this zoom can be seen from further out.
const LEAST_ZOOM: f32 = 0.1;
/// A graph opens whole if it fits at the first zoom. If not, its end opens at the second, where text is 9 points high.
const LEAST_OPENING_ZOOM: f32 = 0.5;
const READABLE_ZOOM: f32 = 0.7;
/// The room left around what is framed, in points.
const MARGIN: f32 = 16.0;
/// The zoom of one notch of the wheel.
pub const ZOOM_STEP: f32 = 1.12;

/// How much of a node is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Boxes,
    /// A title and a large thumbnail.
    Pictures,
    Rows,
}

pub struct View {
    /// The canvas on the screen.
    pub rect: Rect,
    /// The point of the graph in the middle of it.
    pub center: Pos2,
    pub zoom: f32,
    /// Until the user does anything, the view keeps the graph framed as its panel settles or is resized.
    pub is_untouched: bool,
}

impl Default for View {
    fn default() -> Self {
        View { rect: Rect::ZERO, center: Pos2::ZERO, zoom: 1.0, is_untouched: true }
    }
}

impl View {
    pub fn detail(&self) -> Detail {
        match self.zoom {
            0.42.. => Detail::Rows,
            0.1.. => Detail::Pictures,
            _ => Detail::Boxes,
        }
    }

    pub fn to_screen(&self, point: Pos2) -> Pos2 {
        self.rect.center() + (point - self.center) * self.zoom
    }

    pub fn screen_rect(&self, rect: Rect) -> Rect {
        Rect::from_min_size(self.to_screen(rect.min), rect.size() * self.zoom)
    }

    pub fn to_graph(&self, point: Pos2) -> Pos2 {
        self.center + (point - self.rect.center()) / self.zoom
    }

    pub fn visible(&self) -> Rect {
        Rect::from_center_size(self.center, self.rect.size() / self.zoom)
    }

    pub fn resize(&mut self, rect: Rect, geometry: &CanvasGeometry) {
        let has_changed = self.rect != rect;
        self.rect = rect;
        if has_changed && self.is_untouched {
            self.frame(geometry.bounds());
            if self.zoom < LEAST_OPENING_ZOOM
                && let Some(last) = geometry.last_node()
            {
                self.show_end(last.rect, geometry.bounds());
            }
            // A lone output stands on the right, where the graph will end.
            if geometry.nodes.len() == 1 {
                self.center.x -= (self.visible().right() - geometry.bounds().right() - 3.0 * MARGIN).max(0.0);
            }
        }
    }

    /// Puts the graph's last node on the right, with what feeds it in view and as little empty canvas as can be.
    fn show_end(&mut self, last: Rect, bounds: Rect) {
        self.zoom = READABLE_ZOOM;
        let half = ((self.rect.size() / 2.0 - Vec2::splat(MARGIN)) / self.zoom).min(bounds.size() / 2.0);
        let center = egui::pos2(last.right() + FRAME_MARGIN - half.x, last.center().y);
        self.center = center.max(bounds.min + half).min(bounds.max - half);
    }

    pub fn pan(&mut self, points: Vec2) {
        self.center -= points / self.zoom;
        self.is_untouched = false;
    }

    /// Keeps what is under `anchor` there.
    pub fn zoom_about(&mut self, anchor: Pos2, factor: f32, bounds: Rect) {
        let under = self.to_graph(anchor);
        let least = LEAST_ZOOM.min(self.fitting_zoom(bounds) / 2.0).min(self.zoom);
        self.zoom = (self.zoom * factor).clamp(least, MOST_ZOOM);
        self.pan(anchor - self.to_screen(under));
    }

    fn fitting_zoom(&self, rect: Rect) -> f32 {
        let room = (self.rect.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(MARGIN));
        (room / rect.size().max(Vec2::splat(1.0))).min_elem().min(1.0)
    }

    pub fn frame(&mut self, rect: Rect) {
        if rect.is_positive() {
            self.center = rect.center();
            self.zoom = self.fitting_zoom(rect);
        }
    }

    /// Pans as little as will show `rect`, if it can be shown whole.
    pub fn follow(&mut self, rect: Rect) {
        let shown = self.screen_rect(rect);
        let room = self.rect;
        if rect.is_positive() && shown.width() < room.width() && shown.height() < room.height() {
            self.pan((room.min - shown.min).max(Vec2::ZERO) + (room.max - shown.max).min(Vec2::ZERO));
        }
    }

    /// Moves only if `rect` is out of sight or too small to read, and zooms only if it must.
    pub fn reveal(&mut self, rect: Rect) {
        if self.zoom < 0.5 || !self.visible().contains_rect(rect) {
            let most = if self.zoom < 0.5 { 1.0 } else { self.zoom };
            self.frame(rect);
            self.zoom = self.zoom.min(most);
            self.is_untouched = false;
        }
    }
}
