//! The one way to run work in the background.

use crate::base::Problem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// naga and the drivers recurse on long chains of expressions. Only the pages that are used take memory.
const STACK_BYTES: usize = 64 << 20;

/// Called from another thread when there is something new to show.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Threads that start tasks in the order given.
#[derive(Clone)]
pub struct TaskPool {
    threads: Arc<rayon::ThreadPool>,
    wake: Wake,
    paused_until: Arc<Mutex<Instant>>,
}

/// Work on its way to a result. Dropping a task that has not started cancels it.
pub struct Task<T> {
    receiver: Mutex<Receiver<Result<T, Problem>>>,
    result: OnceLock<Result<T, Problem>>,
    _is_wanted: Arc<()>,
}

impl TaskPool {
    /// With 0 `threads` there is one for each core. `wake` is called after each task.
    pub fn new(name: &'static str, threads: usize, wake: Wake) -> TaskPool {
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let threads = builder.thread_name(move |_| name.to_owned()).build().expect("a thread can be started");
        TaskPool { threads: Arc::new(threads), wake, paused_until: Arc::new(Mutex::new(Instant::now())) }
    }

    pub fn wake(&self) -> &Wake {
        &self.wake
    }

    /// `doing` is such as "building a pipeline". A panic becomes the task's problem, so that it is shown and the
    /// process lives to keep the user's work.
    pub fn spawn<T: Send + 'static>(
        &self,
        doing: &'static str,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
    ) -> Task<T> {
        let (sender, receiver) = mpsc::channel();
        let is_wanted = Arc::new(());
        let wanted = Arc::downgrade(&is_wanted);
        let wake = self.wake.clone();
        let paused_until = self.paused_until.clone();
        self.threads.spawn_fifo(move || {
            while paused_until.lock().is_ok_and(|until| Instant::now() < *until) {
                std::thread::sleep(Duration::from_millis(1));
            }
            if wanted.strong_count() == 0 {
                return;
            }
            let start = Instant::now();
            let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(panicked(doing, &*panic)));
            log::debug!("{doing} took {:.1?}", start.elapsed());
            if sender.send(result).is_ok() {
                wake();
            }
        });
        Task { receiver: Mutex::new(receiver), result: OnceLock::new(), _is_wanted: is_wanted }
    }

    /// Starts no task for this long from now, whatever was asked before.
    pub fn pause(&self, duration: Duration) {
        *self.paused_until.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now() + duration;
    }
}

pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    message.unwrap_or("no cause was given")
}

fn panicked(doing: &str, panic: &(dyn std::any::Any + Send)) -> Problem {
    let problem = Problem::error(format!("Fogwire failed while {doing}: {}", panic_message(panic)));
    log::error!("{problem}");
    problem
}

impl<T> Task<T> {
    /// The result, if the task has ended.
    pub fn peek(&self) -> Option<&Result<T, Problem>> {
        self.wait_for(Duration::ZERO)
    }

    /// The result, if the task ends within this time.
    pub fn wait_for(&self, patience: Duration) -> Option<&Result<T, Problem>> {
        if self.result.get().is_none() {
            let receiver = self.receiver.lock().unwrap_or_else(PoisonError::into_inner);
            if let Ok(result) = receiver.recv_timeout(patience) {
                self.result.get_or_init(|| result);
            }
        }
        self.result.get()
    }

    pub fn wait(&self) -> &Result<T, Problem> {
        self.wait_for(Duration::MAX).expect("a task that is held always runs")
    }

    /// Empties the slot if its task has ended, and gives the result.
    pub fn take_result(slot: &mut Option<Task<T>>) -> Option<Result<T, Problem>> {
        slot.take_if(|task| task.peek().is_some())?.result.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pool() -> TaskPool {
        TaskPool::new("test", 1, Arc::new(|| {}))
    }

    #[test]
    fn a_panic_becomes_a_problem_that_says_what_was_being_done() {
        let pool = pool();
        let task: Task<()> = pool.spawn("counting", || panic!("{} is too many", 3));
        assert_eq!(task.wait().as_ref().unwrap_err().message, "Fogwire failed while counting: 3 is too many");
        assert_eq!(pool.spawn("counting again", || Ok(1)).wait(), &Ok(1));
    }

    #[test]
    fn a_dropped_task_does_not_start() {
        let pool = pool();
        let (release, released) = mpsc::channel();
        let (report, reported) = mpsc::channel();
        let _first = pool.spawn("waiting", move || Ok(released.recv()));
        drop(pool.spawn("reporting", move || Ok(report.send(()))));
        release.send(()).unwrap();
        assert!(reported.recv().is_err());
    }
}
