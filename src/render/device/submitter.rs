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
    /// How long the submission that ended last took.
    pub last_took: Duration,
}

impl Submitter {
    /// `wake` is called when a submission has ended.
    pub fn new(gpu: &Gpu, wake: Wake) -> Submitter {
        Submitter {
            gpu: gpu.clone(),
            pool: TaskPool::new("submitter", 1, wake),
            in_flight: VecDeque::new(),
            last_ended_at: Instant::now(),
            last_took: Duration::ZERO,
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
        self.in_flight.push_back(InFlight { submitted_at, fence: fence.clone(), estimate, poller });
        fence
    }

    /// Learns from what has ended, and gives how many submissions have not.
    pub fn in_flight(&mut self, pacer: &mut Pacer) -> usize {
        self.gpu.device.poll(wgpu::Maintain::Poll);
        while let Some(work) = self.in_flight.pop_front_if(|work| work.has_ended()) {
            let ended_at = *work.fence.get_or_init(Instant::now);
            self.last_took = ended_at.saturating_duration_since(work.submitted_at.max(self.last_ended_at));
            self.last_ended_at = ended_at;
            if let Some(estimate) = work.estimate {
                pacer.learn(estimate, self.last_took);
            }
        }
        self.in_flight.len()
    }
}
