//! What has been placed so far, as seen from the left: at each height, the leftmost column that is taken.

use std::collections::BTreeMap;
use std::ops::Range;

/// After this many places that do not fit, a search goes past everything.
const MOST_TRIES: usize = 48;

/// Room that something needs, from its own top: no column from `column` leftward may be taken at these heights.
pub struct Need {
    pub heights: Range<i64>,
    pub column: usize,
}

#[derive(Default)]
pub struct Skyline {
    /// From each height to the next. The last is `None`.
    steps: BTreeMap<i64, Option<usize>>,
}

impl Skyline {
    fn at(&self, height: i64) -> Option<usize> {
        *self.steps.range(..=height).next_back()?.1
    }

    /// Nothing further left may be at these heights yet.
    pub fn take(&mut self, heights: Range<i64>, column: usize) {
        let below = self.at(heights.end);
        while let Some((&covered, _)) = self.steps.range(heights.start..=heights.end).next() {
            self.steps.remove(&covered);
        }
        if self.at(heights.start) != Some(column) {
            self.steps.insert(heights.start, Some(column));
        }
        if below != Some(column) {
            self.steps.insert(heights.end, below);
        }
    }

    /// The heights of a step that is in the way of a need, for something at `top`.
    fn obstacle(&self, need: &Need, top: i64) -> Option<Range<i64>> {
        let start = top + need.heights.start;
        let first = self.steps.range(..=start).next_back();
        let mut met = first.into_iter().chain(self.steps.range(start + 1..top + need.heights.end));
        let (&from, _) = met.find(|(_, taken)| **taken >= Some(need.column))?;
        Some(from..*self.steps.range(from + 1..).next()?.0)
    }

    pub fn fits(&self, needs: &[Need], top: i64) -> bool {
        needs.iter().all(|need| self.obstacle(need, top).is_none())
    }

    /// The top nearest to `wish` at which all the needs are met. The first need's heights hold the others'.
    pub fn nearest_fit(&self, needs: &[Need], wish: i64) -> i64 {
        let below = self.search(needs, wish, |need, obstacle| obstacle.end - need.heights.start);
        let above = self.search(needs, wish, |need, obstacle| obstacle.start - need.heights.end);
        let below = below.unwrap_or_else(|| self.extent().end - needs[0].heights.start);
        let above = above.unwrap_or_else(|| self.extent().start - needs[0].heights.end);
        if wish - above < below - wish { above } else { below }
    }

    fn search(&self, needs: &[Need], mut top: i64, past: impl Fn(&Need, Range<i64>) -> i64) -> Option<i64> {
        for _ in 0..MOST_TRIES {
            match needs.iter().find_map(|need| Some(past(need, self.obstacle(need, top)?))) {
                Some(further) => top = further,
                None => return Some(top),
            }
        }
        None
    }

    /// From the top of all that is taken to the bottom.
    pub fn extent(&self) -> Range<i64> {
        let mut heights = self.steps.keys().copied();
        let first = heights.next().unwrap_or(0);
        first..heights.next_back().unwrap_or(first)
    }
}
