//! The curve of a wire.

use egui::epaint::CubicBezierShape;
use egui::{Color32, Pos2, Rangef, Rect, Stroke, vec2};

/// How far a wire bends out past its ends, at most.
const MOST_BEND: f32 = 140.0;

/// From an output to an input, in the graph's coordinates.
#[derive(Clone, Copy, Default)]
pub struct WirePath {
    pub from: Pos2,
    pub to: Pos2,
    /// How far it runs level after `from`, and before `to`.
    runs: [f32; 2],
}

impl WirePath {
    /// One curve all the way.
    pub fn new(from: Pos2, to: Pos2) -> WirePath {
        WirePath { from, to, runs: [0.0; 2] }
    }

    /// The same wire, level outside this stretch of the x axis.
    pub fn bent_in(self, stretch: Rangef) -> WirePath {
        WirePath { runs: [stretch.min - self.from.x, self.to.x - stretch.max], ..self }
    }

    fn curve(self) -> CubicBezierShape {
        let from = self.from + vec2(self.runs[0], 0.0);
        let to = self.to - vec2(self.runs[1], 0.0);
        let span = to - from;
        let most = if span.x < 0.0 { MOST_BEND } else { 400.0 };
        let bend = vec2((span.x.abs() * 0.5).max(span.y.abs().min(90.0) * 0.4).min(most), 0.0);
        CubicBezierShape::from_points_stroke(
            [from, from + bend, to - bend, to],
            false,
            Color32::TRANSPARENT,
            Stroke::NONE,
        )
    }

    /// Fine enough to look smooth at this zoom.
    pub fn polyline(self, zoom: f32) -> impl Iterator<Item = Pos2> {
        let curve = self.curve();
        let pieces = (2.5 * (curve.points[0].distance(curve.points[3]) * zoom).sqrt()).clamp(8.0, 80.0) as u32;
        let [first, last] =
            [(self.from, self.runs[0]), (self.to, self.runs[1])].map(|(end, run)| (run > 0.0).then_some(end));
        first.into_iter().chain((0..=pieces).map(move |piece| curve.sample(piece as f32 / pieces as f32))).chain(last)
    }

    /// For a wire that runs to the right, and so only rises or only falls.
    pub fn enters(self, area: Rect) -> bool {
        let mut last = self.from;
        self.polyline(1.0).any(|point| Rect::from_two_pos(std::mem::replace(&mut last, point), point).intersects(area))
    }

    /// Tests only its bounding box.
    pub fn may_touch(self, area: Rect) -> bool {
        let bend = if self.to.x < self.from.x + 60.0 { MOST_BEND / 2.0 } else { 0.0 };
        Rect::from_two_pos(self.from, self.to).expand2(vec2(bend, 0.0)).intersects(area)
    }

    pub fn ends_in(self, area: Rect) -> bool {
        area.contains(self.from) || area.contains(self.to)
    }

    /// Whether the straight line through its ends has corners of `area` on both sides.
    pub fn line_crosses(self, area: Rect) -> bool {
        let normal = (self.to - self.from).rot90();
        normal.dot(area.center() - self.from).abs() <= normal.abs().dot(area.size() / 2.0)
    }

    pub fn distance_to(self, point: Pos2) -> f32 {
        let points: Vec<_> = self.polyline(1.0).collect();
        let to_piece = |piece: &[Pos2]| {
            let along = piece[1] - piece[0];
            let share = ((point - piece[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            point.distance(piece[0] + along * share)
        };
        points.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
    }

    pub fn is_cut_by(self, stroke: &[Pos2]) -> bool {
        let side = |line: &[Pos2], point: Pos2| (line[1] - line[0]).rot90().dot(point - line[0]) > 0.0;
        let separates = |a: &[Pos2], b: &[Pos2]| side(a, b[0]) != side(a, b[1]);
        let points: Vec<_> = self.polyline(1.0).collect();
        points.windows(2).any(|piece| stroke.windows(2).any(|cut| separates(piece, cut) && separates(cut, piece)))
    }
}
