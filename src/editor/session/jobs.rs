//! Background tasks whose results are then applied, on the window's thread, to an `S`.

use super::prompt::Then;
use crate::base::Problem;
use crate::task::{Task, TaskPool, Wake};

/// One thread, so that files are written in the order asked.
pub struct Jobs<S> {
    pool: TaskPool,
    running: Vec<Job<S>>,
}

struct Job<S> {
    doing: &'static str,
    /// Gives what is left to do, once the task has ended.
    poll: Box<dyn FnMut() -> Option<Then<S>>>,
}

impl<S: 'static> Jobs<S> {
    pub fn new(name: &'static str, wake: Wake) -> Self {
        Jobs { pool: TaskPool::new(name, 1, wake), running: Vec::new() }
    }

    /// `doing` is such as "exporting".
    pub fn start<T: Send + 'static>(
        &mut self,
        doing: &'static str,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
        done: impl FnOnce(&mut S, Result<T, Problem>) + 'static,
    ) {
        let mut task = Some(self.pool.spawn(doing, work));
        let mut done = Some(done);
        let poll = move || -> Option<Then<S>> {
            let result = Task::take_result(&mut task)?;
            let done = done.take()?;
            Some(Box::new(move |state| done(state, result)))
        };
        self.running.push(Job { doing, poll: Box::new(poll) });
    }

    /// What is left to do of the oldest job, if its task has ended.
    pub fn take_finished(&mut self) -> Option<Then<S>> {
        let then = (self.running.first_mut()?.poll)()?;
        self.running.remove(0);
        Some(then)
    }

    pub fn doing(&self) -> Option<&'static str> {
        self.running.first().map(|job| job.doing)
    }

    /// Waits for every task, so that files that are being written get written.
    pub fn wait(&self) {
        self.pool.spawn("finishing", || Ok(())).wait();
    }
}
