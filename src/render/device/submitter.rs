//! Submits work, and notices when it ends without anyone waiting for it.

use super::gpu::Gpu;
use super::pacing::{Estimate, Pacer};
use super::readback::Readback;
use crate::task::{Task, TaskPool, Wake};
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// Set, to the time, when a submission has ended.
pub type Fence = Arc<OnceLock<Instant>>;

/// Set, to how long a submission took, by the first [`Submitter::in_flight`] after its end.
pub type Took = Arc<OnceLock<Duration>>;

struct Submission {
    commands: Vec<wgpu::CommandBuffer>,
    readbacks: Vec<Readback>,
    fence: Fence,
}

impl Submission {
    fn submit(self, gpu: &Gpu) {
        gpu.queue.submit(self.commands);
        self.readbacks.iter().for_each(Readback::request);
        gpu.queue.on_submitted_work_done(move || _ = self.fence.set(Instant::now()));
    }
}

struct InFlight {
    submitted_at: Instant,
    fence: Fence,
    /// `None` unless this submission's time is typical of its work.
    estimate: Option<Estimate>,
    took: Took,
    /// Polls the device until the fence is set.
    poller: Task<()>,
}

impl InFlight {
    /// A poller that has panicked, as on a lost device, leaves the fence unset.
    fn has_ended(&self) -> bool {
        self.fence.get().is_some() || self.poller.peek().is_some()
    }
}

pub struct Submitter {
    gpu: Gpu,
    pool: TaskPool,
    in_flight: VecDeque<InFlight>,
    last_ended_at: Instant,
    /// All that was recorded before this has been drawn.
    drawn_until: Option<Instant>,
}

impl Submitter {
    /// `wake` is called when a submission has ended.
    pub fn new(gpu: &Gpu, wake: Wake) -> Submitter {
        Submitter {
            gpu: gpu.clone(),
            pool: TaskPool::new("submitter", 1, wake),
            in_flight: VecDeque::new(),
            last_ended_at: Instant::now(),
            drawn_until: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// When the oldest submission that has not ended was made.
    pub fn busy_since(&self) -> Option<Instant> {
        self.in_flight.iter().find(|work| !work.has_ended()).map(|work| work.submitted_at)
    }

    /// `readbacks` are those that the commands fill.
    pub fn submit(
        &mut self,
        commands: Vec<wgpu::CommandBuffer>,
        estimate: Option<Estimate>,
        readbacks: Vec<Readback>,
    ) -> Fence {
        let submitted_at = Instant::now();
        let fence = Fence::default();
        let mut submission = Some(Submission { commands, readbacks, fence: fence.clone() });
        // llvmpipe makes whoever submits wait for the submission before, which may be compiling for a minute.
        let would_wait = self.gpu.is_software() && self.busy_since().is_some();
        if let Some(submission) = submission.take_if(|_| !would_wait) {
            submission.submit(&self.gpu);
        }
        let (gpu, awaited) = (self.gpu.clone(), fence.clone());
        let poller = self.pool.spawn("drawing", move || {
            if let Some(submission) = submission {
                submission.submit(&gpu);
            }
            // Polling, since in wgpu 22 a thread that waits keeps all others from submitting.
            while awaited.get().is_none() {
                std::thread::sleep(Duration::from_micros(500));
                gpu.device.poll(wgpu::Maintain::Poll);
            }
            Ok(())
        });
        self.in_flight.push_back(InFlight {
            submitted_at,
            fence: fence.clone(),
            estimate,
            took: Took::default(),
            poller,
        });
        fence
    }

    /// For a part of some work, whose time says how much to submit next.
    pub fn submit_timed(&mut self, commands: Vec<wgpu::CommandBuffer>) -> Took {
        self.submit(commands, None, Vec::new());
        self.in_flight.back().expect("it has just been submitted").took.clone()
    }

    pub fn drawn_until(&self) -> Option<Instant> {
        self.drawn_until
    }

    /// Acts as if the driver were still compiling its first draws, until the sender is dropped.
    #[cfg(feature = "internals")]
    pub fn stall(&mut self) -> std::sync::mpsc::Sender<()> {
        let (sender, released) = std::sync::mpsc::channel();
        let poller = self.pool.spawn("stalling", move || Ok(_ = released.recv()));
        let (fence, took) = Default::default();
        self.drawn_until = None;
        self.in_flight.clear();
        self.in_flight.push_back(InFlight { submitted_at: Instant::now(), fence, estimate: None, took, poller });
        sender
    }

    /// Learns from what has ended, and gives how many submissions have not.
    pub fn in_flight(&mut self, pacer: &mut Pacer) -> usize {
        self.gpu.device.poll(wgpu::Maintain::Poll);
        while let Some(work) = self.in_flight.pop_front_if(|work| work.has_ended()) {
            let ended_at = *work.fence.get_or_init(Instant::now);
            let start = work.submitted_at.max(self.last_ended_at);
            let took = *work.took.get_or_init(|| ended_at.saturating_duration_since(start));
            self.drawn_until = Some(work.submitted_at);
            self.last_ended_at = ended_at;
            if let Some(estimate) = work.estimate {
                pacer.learn(estimate, took);
            }
        }
        self.in_flight.len()
    }
}
