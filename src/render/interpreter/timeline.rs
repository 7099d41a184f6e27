//! The steps at which all pixels stop together, and how long the slowest may take to get to each.

use super::shader::MOST_STEPS;
use crate::compile::Id;

pub enum Event {
    /// A step that a pixel runs by itself, or skips.
    Step,
    /// The step with this index takes derivatives, or is the last.
    Stop(usize),
    Loop(Id, Vec<Event>),
}

pub struct Stop {
    pub step: usize,
    /// The most that a pixel runs after the stop before.
    pub steps_before: u64,
}

/// In order, given each loop's most iterations. The list ends early if they would take more than [`MOST_STEPS`].
pub fn stops(events: &[Event], iterations: &dyn Fn(Id) -> u64) -> Vec<Stop> {
    let mut walk = Walk { iterations, stops: Vec::new(), since_stop: 0, left: MOST_STEPS };
    walk.through(events);
    walk.stops
}

struct Walk<'a> {
    iterations: &'a dyn Fn(Id) -> u64,
    stops: Vec<Stop>,
    since_stop: u64,
    left: u64,
}

impl Walk<'_> {
    fn through(&mut self, events: &[Event]) {
        for event in events {
            match event {
                _ if self.left == 0 => return,
                Event::Step => self.since_stop = self.since_stop.saturating_add(1),
                Event::Stop(step) => {
                    let steps_before = std::mem::take(&mut self.since_stop).min(self.left);
                    self.left = (self.left - steps_before).saturating_sub(1);
                    self.stops.push(Stop { step: *step, steps_before });
                }
                Event::Loop(id, body) => self.repeat(body, (self.iterations)(*id)),
            }
        }
    }

    fn repeat(&mut self, body: &[Event], count: u64) {
        let (stops, before) = (self.stops.len(), self.since_stop);
        for _ in 0..count {
            self.through(body);
            if self.stops.len() == stops {
                return self.since_stop = (self.since_stop - before).saturating_mul(count).saturating_add(before);
            }
        }
    }
}
