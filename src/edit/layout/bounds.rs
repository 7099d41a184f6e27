//! Rectangles on the canvas.

use crate::edit::metrics::{FRAME_MARGIN, FRAME_TITLE};
use glam::{Vec2, vec2};

/// The room between nodes.
pub(super) const GAP: Vec2 = vec2(48.0, 24.0);

/// A rectangle on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec2,
    pub size: Vec2,
}

impl Bounds {
    pub fn max(self) -> Vec2 {
        self.min + self.size
    }

    pub fn union(self, other: Bounds) -> Bounds {
        let min = self.min.min(other.min);
        Bounds { min, size: self.max().max(other.max()) - min }
    }

    pub fn overlaps(self, other: Bounds) -> bool {
        self.min.cmplt(other.max()).all() && other.min.cmplt(self.max()).all()
    }

    /// This, moved along an axis, forward or back, until it overlaps none of the others.
    pub(super) fn slid_clear(mut self, others: &[Bounds], axis: usize, is_forward: bool) -> Bounds {
        let across = 1 - axis;
        let is_in_line =
            |other: &&Bounds| other.min[across] < self.max()[across] && self.min[across] < other.max()[across];
        let mut in_line: Vec<_> = others.iter().filter(is_in_line).collect();
        let met_at = |block: &Bounds| if is_forward { block.min[axis] } else { -block.max()[axis] };
        in_line.sort_by(|a, b| met_at(a).total_cmp(&met_at(b)));
        for other in in_line {
            if other.overlaps(self) {
                self.min[axis] = if is_forward {
                    other.max()[axis] + GAP[axis]
                } else {
                    other.min[axis] - GAP[axis] - self.size[axis]
                };
            }
        }
        self
    }

    /// The shortest step down, up, right or left after which this overlaps none of the others.
    pub fn way_out(self, others: &[Bounds]) -> Vec2 {
        let step = |(axis, is_forward)| self.slid_clear(others, axis, is_forward).min - self.min;
        let steps = [(1, true), (1, false), (0, true), (0, false)].map(step);
        steps.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }

    /// The frame around this.
    pub fn framed(self) -> Bounds {
        let before = vec2(FRAME_MARGIN, FRAME_MARGIN / 2.0 + FRAME_TITLE);
        Bounds { min: self.min - before, size: self.size + before + FRAME_MARGIN }
    }
}
