//! A long piece of drawing in the background, which tells how far it has got and can be stopped.

use crate::base::Problems;
use crate::task::{Task, TaskPool, Wake};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Runs one at a time. `About` is what the window's thread needs of it once it has given a `T`.
pub struct Stoppable<About, T> {
    doing: &'static str,
    /// Its own, so that it holds up no export.
    pool: TaskPool,
    task: Option<Task<Result<T, Problems>>>,
    running: Option<(About, Arc<Progress>)>,
}

#[derive(Default)]
struct Progress {
    /// The bits of a float.
    done: AtomicU32,
    is_stopped: AtomicBool,
}

pub(super) struct Ended<About, T> {
    pub about: About,
    pub result: Result<T, Problems>,
    pub was_stopped: bool,
}

impl<About, T> Stoppable<About, T> {
    /// `doing` is such as "recording".
    pub(super) fn new(doing: &'static str, wake: Wake) -> Self {
        Stoppable { doing, pool: TaskPool::new(doing, 1, wake), task: None, running: None }
    }

    /// `None` unless it is running.
    pub(super) fn about(&self) -> Option<&About> {
        self.running.as_ref().map(|(about, _)| about)
    }

    /// What the work last reported, while it runs.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|(_, progress)| f32::from_bits(progress.done.load(Ordering::Relaxed)))
    }

    /// It ends with the picture that is being drawn.
    pub fn stop(&self) {
        if let Some((_, progress)) = &self.running {
            progress.is_stopped.store(true, Ordering::Relaxed);
        }
    }

    /// `work` reports its progress to a function, which tells whether to go on.
    pub(super) fn start(
        &mut self,
        about: About,
        work: impl FnOnce(&mut dyn FnMut(f32) -> bool) -> Result<T, Problems> + Send + 'static,
    ) where
        T: Send + 'static,
    {
        let progress = Arc::new(Progress::default());
        self.running = Some((about, progress.clone()));
        let wake = self.pool.wake().clone();
        let mut goes_on = move |done: f32| {
            progress.done.store(done.to_bits(), Ordering::Relaxed);
            wake();
            !progress.is_stopped.load(Ordering::Relaxed)
        };
        self.task = Some(self.pool.spawn(self.doing, move || Ok(work(&mut goes_on))));
    }

    pub(super) fn take_ended(&mut self) -> Option<Ended<About, T>> {
        let result = Task::take_result(&mut self.task)?.map_err(Problems::from).flatten();
        let (about, progress) = self.running.take()?;
        Some(Ended { about, result, was_stopped: progress.is_stopped.load(Ordering::Relaxed) })
    }
}

/// The process must not end while the driver is drawing.
impl<About, T> Drop for Stoppable<About, T> {
    fn drop(&mut self) {
        self.stop();
        if let Some(task) = self.task.as_ref().filter(|_| !std::thread::panicking()) {
            task.wait();
        }
    }
}
