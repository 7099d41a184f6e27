//! Slow work that runs in the background, or at once for whoever cannot go on without it.

use crate::base::Problem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// Two, so that one slow job does not hold up a quick one.
const THREADS: usize = 2;
/// naga and the drivers recurse on long chains of expressions.
const STACK_BYTES: usize = 64 << 20;

/// Dropping every handle to a job that has not started cancels it.
pub struct Job<T> {
    result: OnceLock<T>,
    work: Box<dyn Fn() -> T + Send + Sync>,
}

impl<T> Job<T> {
    pub fn peek(&self) -> Option<&T> {
        self.result.get()
    }
}

#[derive(Clone)]
pub struct Jobs {
    pool: Arc<rayon::ThreadPool>,
    /// Called when a job ends. Without it, asking for a result waits for it.
    wake: Option<Arc<dyn Fn() + Send + Sync>>,
    held_until: Arc<Mutex<Instant>>,
}

impl Jobs {
    pub fn new(wake: Option<Arc<dyn Fn() + Send + Sync>>) -> Jobs {
        Jobs { pool: pool(THREADS), wake, held_until: Arc::new(Mutex::new(Instant::now())) }
    }

    /// The same on a thread of its own, for long work that no picture is waiting for.
    pub fn aside(&self) -> Jobs {
        Jobs { pool: pool(1), ..self.clone() }
    }

    /// A panic, which is how wgpu reports a lost device, becomes the job's problem. Left alone, it would end the
    /// process before the editor could keep the user's work.
    pub fn start<T: Send + Sync + 'static>(
        &self,
        work: impl Fn() -> Result<T, Problem> + Send + Sync + 'static,
    ) -> Arc<Job<Result<T, Problem>>> {
        let failed = |_| Err(Problem::error("the graphics adapter failed while loading this"));
        let work = Box::new(move || catch_unwind(AssertUnwindSafe(&work)).unwrap_or_else(failed));
        let job = Arc::new(Job { result: OnceLock::new(), work });
        let (wanted, wake, held_until) = (Arc::downgrade(&job), self.wake.clone(), self.held_until.clone());
        self.pool.spawn_fifo(move || {
            while held_until.lock().is_ok_and(|until| Instant::now() < *until) {
                std::thread::sleep(Duration::from_millis(1));
            }
            if let Some(job) = wanted.upgrade() {
                job.result.get_or_init(&job.work);
                wake.inspect(|wake| wake());
            }
        });
        job
    }

    /// Starts no job for this long from now, whatever was asked before.
    pub fn hold(&self, duration: Duration) {
        if let Ok(mut until) = self.held_until.lock() {
            *until = Instant::now() + duration;
        }
    }

    pub fn waits(&self) -> bool {
        self.wake.is_none()
    }

    /// The result, if it is there or these jobs are waited for.
    pub fn get<'a, T>(&self, job: &'a Job<T>) -> Option<&'a T> {
        if self.waits() { Some(job.result.wait()) } else { job.peek() }
    }
}

fn pool(threads: usize) -> Arc<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    Arc::new(pool.expect("a thread can be started"))
}
