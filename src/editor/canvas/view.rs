//! Which part of the board is on the screen, and how the wheel and the trackpad move it.

use super::Canvas;
use super::board::Board;
use egui::{Event, MouseWheelUnit, Pos2, Rect, Ui, Vec2, vec2};

const MOST_ZOOM: f32 = 2.5;
/// A graph that does not fit at this zoom can be seen from further out.
const LEAST_ZOOM: f32 = 0.1;
/// The room left around what is framed, in points.
const MARGIN: f32 = 24.0;
/// The zoom of one notch of the wheel.
pub const ZOOM_STEP: f32 = 1.12;

pub struct View {
    /// The canvas on the screen.
    pub rect: Rect,
    /// The point of the board in the middle of it.
    pub center: Pos2,
    pub zoom: f32,
    /// Until the user does anything, the view keeps the whole graph framed as its panel settles or is resized.
    pub is_untouched: bool,
}

impl Default for View {
    fn default() -> Self {
        View { rect: Rect::ZERO, center: Pos2::ZERO, zoom: 1.0, is_untouched: true }
    }
}

impl View {
    pub fn screen(&self, point: Pos2) -> Pos2 {
        self.rect.center() + (point - self.center) * self.zoom
    }

    pub fn screen_rect(&self, rect: Rect) -> Rect {
        Rect::from_min_size(self.screen(rect.min), rect.size() * self.zoom)
    }

    pub fn board(&self, point: Pos2) -> Pos2 {
        self.center + (point - self.rect.center()) / self.zoom
    }

    pub fn visible(&self) -> Rect {
        Rect::from_center_size(self.center, self.rect.size() / self.zoom)
    }

    pub fn resize(&mut self, rect: Rect, board: &Board) {
        if std::mem::replace(&mut self.rect, rect) != rect && self.is_untouched {
            self.frame(board.bounds);
            // A lone output stands on the right, where the graph will end.
            if board.nodes.len() == 1 {
                self.center.x -= (self.visible().right() - board.bounds.right() - 2.0 * MARGIN).max(0.0);
            }
        }
    }

    pub fn pan(&mut self, points: Vec2) {
        self.center -= points / self.zoom;
        self.is_untouched = false;
    }

    /// Keeps what is under `anchor` there.
    pub fn zoom_about(&mut self, anchor: Pos2, factor: f32, bounds: Rect) {
        let under = self.board(anchor);
        let least = LEAST_ZOOM.min(self.fitting_zoom(bounds) / 2.0).min(self.zoom);
        self.zoom = (self.zoom * factor).clamp(least, MOST_ZOOM);
        self.pan(anchor - self.screen(under));
    }

    fn fitting_zoom(&self, rect: Rect) -> f32 {
        let room = (self.rect.size() - Vec2::splat(2.0 * MARGIN)).max(Vec2::splat(MARGIN));
        (room / rect.size().max(Vec2::splat(1.0))).min_elem().min(1.0)
    }

    pub fn frame(&mut self, rect: Rect) {
        if rect.is_positive() {
            (self.center, self.zoom) = (rect.center(), self.fitting_zoom(rect));
        }
    }

    /// Pans as little as will show `rect`, if it can be shown whole.
    pub fn follow(&mut self, rect: Rect) {
        let (shown, room) = (self.screen_rect(rect), self.rect);
        if rect.is_positive() && shown.width() < room.width() && shown.height() < room.height() {
            self.pan((room.min - shown.min).max(Vec2::ZERO) + (room.max - shown.max).min(Vec2::ZERO));
        }
    }

    /// Moves only if `rect` is out of sight or too small to read.
    pub fn reveal(&mut self, rect: Rect) {
        if self.zoom < 0.5 || !self.visible().contains_rect(rect) {
            self.frame(rect);
            self.is_untouched = false;
        }
    }
}

impl Canvas {
    /// A wheel or a pinch zooms, and two fingers pan.
    pub(super) fn navigate(&mut self, ui: &Ui) {
        let Some(pointer) = self.pointer else { return };
        let (mut factor, mut pan) = (1.0, Vec2::ZERO);
        ui.input(|input| {
            for event in &input.events {
                match *event {
                    Event::Zoom(pinch) => factor *= pinch,
                    Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers } => match modifiers.command {
                        true => factor *= (delta.y / 200.0).exp(),
                        false => pan += delta,
                    },
                    Event::MouseWheel { delta, modifiers, .. } if modifiers.shift => {
                        pan.x += 60.0 * (delta.x + delta.y)
                    }
                    Event::MouseWheel { delta, .. } => {
                        factor *= ZOOM_STEP.powf(delta.y);
                        pan += vec2(60.0 * delta.x, 0.0);
                    }
                    _ => {}
                }
            }
        });
        if factor != 1.0 || pan != Vec2::ZERO {
            self.view.zoom_about(pointer, factor, self.board.bounds);
            self.view.pan(pan);
            ui.memory_mut(|memory| memory.close_popup());
        }
    }
}
