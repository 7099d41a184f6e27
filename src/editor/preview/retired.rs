//! Leaves a software driver to finish a compile that is no longer wanted, and goes on with another device.

use super::display::Devices;
use crate::render::Viewport;
use crate::task::{Task, TaskPool, Wake};
use std::time::Duration;

/// About twice what it takes to load a scene on a new device. A shorter compile is better waited for.
const PATIENCE: Duration = Duration::from_secs(2);
/// Each keeps a core busy.
const MOST: usize = 4;

/// The viewports whose drivers are still at work.
pub struct RetiredViewports {
    pool: TaskPool,
    finishing: Vec<Task<()>>,
}

impl RetiredViewports {
    pub fn new(wake: Wake) -> RetiredViewports {
        RetiredViewports { pool: TaskPool::new("retired viewports", MOST, wake), finishing: Vec::new() }
    }

    /// How soon the viewport is to be retired, if it stays held up.
    pub fn due_in(&self, viewport: &Viewport, devices: &Devices) -> Option<Duration> {
        let has_room = self.finishing.iter().filter(|task| task.peek().is_none()).count() < MOST;
        Some(PATIENCE.saturating_sub(viewport.held_up_for().filter(|_| has_room && devices.is_apart())?))
    }

    /// Takes the viewport if it is due, and gives the renderer a new device. Tells whether it did.
    pub fn take_if_due(&mut self, viewport: &mut Option<Viewport>, devices: &mut Devices) -> bool {
        let Some(old) = viewport.take_if(|old| self.due_in(old, devices) == Some(Duration::ZERO)) else { return false };
        devices.renew_renderer();
        self.finishing.retain(|task| task.peek().is_none());
        self.finishing.push(self.pool.spawn("finishing an unwanted picture", move || {
            old.finish();
            Ok(())
        }));
        true
    }
}
