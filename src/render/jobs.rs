//! Slow work that runs in the background, or at once for whoever cannot go on without it.

use std::sync::{Arc, OnceLock};

/// Two, so that a slow job, such as the interpreter's pipeline, does not hold up a quick one.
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
}

impl Jobs {
    pub fn new(wake: Option<Arc<dyn Fn() + Send + Sync>>) -> Jobs {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).stack_size(STACK_BYTES).build();
        Jobs { pool: Arc::new(pool.expect("two threads can be started")), wake }
    }

    pub fn start<T: Send + Sync + 'static>(&self, work: impl Fn() -> T + Send + Sync + 'static) -> Arc<Job<T>> {
        let job = Arc::new(Job { result: OnceLock::new(), work: Box::new(work) });
        let (wanted, wake) = (Arc::downgrade(&job), self.wake.clone());
        self.pool.spawn_fifo(move || {
            if let Some(job) = wanted.upgrade() {
                job.result.get_or_init(&job.work);
                wake.inspect(|wake| wake());
            }
        });
        job
    }

    pub fn waits(&self) -> bool {
        self.wake.is_none()
    }

    /// The result, if it is there or these jobs are waited for.
    pub fn get<'a, T>(&self, job: &'a Job<T>) -> Option<&'a T> {
        if self.waits() { Some(job.result.wait()) } else { job.peek() }
    }
}
