//! Predicts how long a frame will take, so that none holds up the window or trips the driver's watchdog.

use super::gpu::Gpu;
use std::time::Duration;

/// Drivers reset a GPU that spends about two seconds on one submission.
const SAFE_SECONDS: f64 = 0.2;
/// Each band processes all the vertices again.
const MOST_BANDS: usize = 96;
/// Over all the bands of a picture, on a software adapter.
const MOST_REPEATED_TRIANGLES: usize = 2_000_000;

/// Estimated operations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub compiled: f64,
    pub interpreted: f64,
}

impl Work {
    /// From the work for one pixel to that for a picture.
    pub fn over(self, [width, height]: [u32; 2]) -> Work {
        let pixels = f64::from(width) * f64::from(height);
        Work { compiled: self.compiled * pixels, interpreted: self.interpreted * pixels }
    }
}

impl std::ops::Add for Work {
    type Output = Work;

    fn add(self, other: Work) -> Work {
        Work { compiled: self.compiled + other.compiled, interpreted: self.interpreted + other.interpreted }
    }
}

/// Some work, and the time that it was allowed.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub work: Work,
    pub budget_seconds: f64,
}

pub struct Pacer {
    /// For one operation, as last measured.
    compiled_seconds: f64,
    interpreted_seconds: f64,
    /// What a frame may take while things move.
    pub frame_seconds: f64,
    has_watchdog: bool,
}

impl Pacer {
    /// Starts from the speed of a slow adapter of its kind.
    pub fn new(gpu: &Gpu) -> Pacer {
        let (compiled_seconds, interpreted_seconds, frame_seconds) = match gpu.info.device_type {
            wgpu::DeviceType::Cpu => (3e-10, 4e-11, 0.045),
            wgpu::DeviceType::DiscreteGpu => (1e-12, 4e-12, 0.012),
            _ => (5e-12, 2e-11, 0.014),
        };
        Pacer { compiled_seconds, interpreted_seconds, frame_seconds, has_watchdog: !gpu.is_software() }
    }

    pub fn seconds(&self, work: Work) -> f64 {
        work.compiled * self.compiled_seconds + work.interpreted * self.interpreted_seconds
    }

    /// Corrects the time of the kind of operation that made up most of some work.
    pub fn learn(&mut self, Estimate { work, budget_seconds }: Estimate, took: Duration) {
        let error = took.as_secs_f64() / self.seconds(work);
        // Within its budget, a frame may be mostly fixed costs, and says only that operations are no dearer than this.
        if !error.is_finite() || error >= 1.0 && took.as_secs_f64() <= budget_seconds {
            return;
        }
        let correction = error.clamp(0.1, 100.0).powf(0.7);
        if work.interpreted * self.interpreted_seconds > work.compiled * self.compiled_seconds {
            self.interpreted_seconds *= correction;
        } else {
            self.compiled_seconds *= correction;
        }
    }

    /// What a frame may take at a quarter of the resolution, below which the picture suffers more than the rate gains.
    pub fn coarse_frame_seconds(&self) -> f64 {
        self.frame_seconds * 6.0
    }

    /// Whether a picture of this size, with this work for each pixel, is drawn in time at an eighth of its width.
    pub fn can_afford(&self, work: Work, size: [u32; 2]) -> bool {
        self.seconds(work.over(size.map(|side| side / 8))) <= self.coarse_frame_seconds()
    }

    /// Into how many bands a pass may be cut, short of the watchdog. A software adapter's time for many triangles
    /// passes for the pixels' time, and every band would spend it again.
    pub fn most_bands(&self, triangles: usize) -> u32 {
        let repeats = if self.has_watchdog { MOST_BANDS } else { MOST_REPEATED_TRIANGLES / triangles.max(1) };
        repeats.clamp(1, MOST_BANDS) as u32
    }

    /// What no submission should be expected to pass.
    pub fn safe_seconds(&self) -> f64 {
        if self.has_watchdog { SAFE_SECONDS } else { f64::INFINITY }
    }

    /// What one submission may take once nothing moves. The next edit's picture waits behind it.
    pub fn idle_seconds(&self) -> f64 {
        if self.has_watchdog { SAFE_SECONDS } else { 1.0 }
    }
}
