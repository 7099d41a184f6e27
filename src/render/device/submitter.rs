//! Submits work, and notices when it ends without anyone waiting for it.

use super::gpu::{Gpu, Readback};
use super::pacing::{Pacer, Work};
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

/// Set when a submission has ended.
pub type Fence = Arc<OnceLock<Instant>>;

struct Submission {
    commands: Vec<wgpu::CommandBuffer>,
    readbacks: Vec<Readback>,
    done: Fence,
}

impl Submission {
    fn send(self, gpu: &Gpu) {
        gpu.queue.submit(self.commands);
        self.readbacks.iter().for_each(Readback::request);
        gpu.queue.on_submitted_work_done(move || _ = self.done.set(Instant::now()));
    }
}

struct InFlight {
    submitted: Instant,
    done: Fence,
    /// The work and its budget in seconds, if this submission's time is typical.
    work: Option<(Work, f64)>,
}

pub struct Submitter {
    gpu: Gpu,
    flights: VecDeque<InFlight>,
    last_done: Instant,
    /// How long the submission that ended last took.
    pub last_took: Duration,
    /// Takes each fence, with its submission if that has yet to be sent.
    watcher: mpsc::Sender<(Fence, Option<Submission>)>,
}

impl Submitter {
    pub fn new(gpu: &Gpu, wake: Arc<dyn Fn() + Send + Sync>) -> Submitter {
        let (watcher, watched) = mpsc::channel::<(Fence, Option<Submission>)>();
        let watched_gpu = gpu.clone();
        std::thread::spawn(move || {
            for (done, held) in watched {
                held.into_iter().for_each(|submission| submission.send(&watched_gpu));
                // Polling, since in wgpu 22 a thread that waits keeps all others from submitting.
                while done.get().is_none() {
                    std::thread::sleep(Duration::from_micros(500));
                    watched_gpu.device.poll(wgpu::Maintain::Poll);
                }
                wake();
            }
        });
        Submitter {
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

    /// That of the submission made last.
    pub fn last_fence(&self) -> Option<Fence> {
        self.flights.back().map(|flight| flight.done.clone())
    }

    /// When the oldest submission that has not ended was made.
    pub fn busy_since(&self) -> Option<Instant> {
        self.flights.iter().find(|flight| flight.done.get().is_none()).map(|flight| flight.submitted)
    }

    /// `readbacks` are those that the commands fill.
    pub(crate) fn submit(
        &mut self,
        commands: Vec<wgpu::CommandBuffer>,
        work: Option<(Work, f64)>,
        readbacks: Vec<Readback>,
    ) {
        let (submitted, done) = (Instant::now(), Fence::default());
        let submission = Submission { commands, readbacks, done: done.clone() };
        // llvmpipe makes whoever submits wait for the submission before, which may be compiling for a minute.
        let held = if self.gpu.is_software() && self.busy_since().is_some() {
            Some(submission)
        } else {
            submission.send(&self.gpu);
            None
        };
        _ = self.watcher.send((done.clone(), held));
        self.flights.push_back(InFlight { submitted, done, work });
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
