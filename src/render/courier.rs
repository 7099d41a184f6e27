//! Submits work, and notices when it ends without anyone waiting for it.

use super::Gpu;
use super::pacing::{Pacer, Work};
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

struct Flight {
    submitted: Instant,
    done: Arc<OnceLock<Instant>>,
    /// The work and its budget in seconds, if this submission's time is typical.
    work: Option<(Work, f64)>,
}

pub struct Courier {
    gpu: Gpu,
    flights: VecDeque<Flight>,
    last_done: Instant,
    /// How long the submission that ended last took.
    pub last_took: Duration,
    watcher: mpsc::Sender<Arc<OnceLock<Instant>>>,
}

impl Courier {
    pub fn new(gpu: &Gpu, wake: Arc<dyn Fn() + Send + Sync>) -> Courier {
        let (watcher, watched) = mpsc::channel::<Arc<OnceLock<Instant>>>();
        let device = gpu.device.clone();
        std::thread::spawn(move || {
            for done in watched {
                // Polling, since in wgpu 22 a thread that waits keeps all others from submitting.
                while done.get().is_none() {
                    std::thread::sleep(Duration::from_micros(500));
                    device.poll(wgpu::Maintain::Poll);
                }
                wake();
            }
        });
        Courier {
            gpu: gpu.clone(),
            flights: VecDeque::new(),
            last_done: Instant::now(),
            last_took: Duration::ZERO,
            watcher,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Set once the submission made last has ended.
    pub fn last_receipt(&self) -> Option<Arc<OnceLock<Instant>>> {
        self.flights.back().map(|flight| flight.done.clone())
    }

    /// `after` runs once the commands are in the queue: the place to ask for buffers to be mapped.
    pub fn submit(
        &mut self,
        commands: impl IntoIterator<Item = wgpu::CommandBuffer>,
        work: Option<(Work, f64)>,
        after: impl FnOnce(),
    ) {
        let (submitted, done) = (Instant::now(), Arc::new(OnceLock::new()));
        self.gpu.queue.submit(commands);
        after();
        let report = done.clone();
        self.gpu.queue.on_submitted_work_done(move || _ = report.set(Instant::now()));
        _ = self.watcher.send(done.clone());
        self.flights.push_back(Flight { submitted, done, work });
    }

    /// Learns from what has ended, and gives how many submissions have not.
    pub fn in_flight(&mut self, pacer: &mut Pacer) -> usize {
        self.gpu.device.poll(wgpu::Maintain::Poll);
        while let Some(flight) = self.flights.pop_front_if(|flight| flight.done.get().is_some()) {
            let done = *flight.done.wait();
            self.last_took = done.saturating_duration_since(flight.submitted.max(self.last_done));
            flight.work.inspect(|work| pacer.learn(*work, self.last_took));
            self.last_done = done;
        }
        self.flights.len()
    }
}
