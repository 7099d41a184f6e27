//! Predicts how long a frame will take, so that none holds up the window or trips the driver's watchdog.

use super::gpu::Gpu;
use crate::render::materials::variant::MaterialVariant;
use crate::render::scene::renderer::SceneRenderer;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use std::time::Duration;

/// Drivers reset a GPU that spends about two seconds on one submission.
const SAFE_SECONDS: f64 = 0.25;
/// Each band processes all the vertices again.
const MOST_BANDS: f64 = 96.0;
/// Clearing, copying and tone mapping, in operations for a pixel.
const FIXED_WORK: f64 = 60.0;

/// Estimated operations: compiled, and interpreted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work([f64; 2]);

impl Work {
    /// For one pixel, as if each graph covered the picture once.
    pub fn of<'a>(variants: impl IntoIterator<Item = &'a Arc<MaterialVariant>>) -> Work {
        let (mut work, mut seen) = (Work([FIXED_WORK, 0.0]), FxHashSet::default());
        for variant in variants.into_iter().filter(|variant| seen.insert(Arc::as_ptr(variant))) {
            work.0[usize::from(variant.is_interpreted())] += variant.work();
        }
        work
    }

    pub fn of_stage(renderer: &SceneRenderer) -> Work {
        Work::of(renderer.draws().map(|draw| &draw.instance.variant))
    }

    pub fn over(self, [width, height]: [u32; 2]) -> Work {
        self.times(f64::from(width) * f64::from(height))
    }

    pub fn times(self, factor: f64) -> Work {
        Work(self.0.map(|work| work * factor))
    }
}

pub struct Pacer {
    /// For compiled and for interpreted operations, as last measured.
    seconds_per_operation: [f64; 2],
    /// What a frame may take while things move.
    pub frame_seconds: f64,
}

impl Pacer {
    /// Starts from the speed of a slow adapter of its kind.
    pub fn new(gpu: &Gpu) -> Pacer {
        let (seconds_per_operation, frame_seconds) = match gpu.info.device_type {
            wgpu::DeviceType::Cpu => ([3e-10, 4e-11], 0.045),
            wgpu::DeviceType::DiscreteGpu => ([1e-12, 4e-12], 0.012),
            _ => ([5e-12, 2e-11], 0.014),
        };
        Pacer { seconds_per_operation, frame_seconds }
    }

    fn shares(&self, work: Work) -> [f64; 2] {
        [0, 1].map(|kind| work.0[kind] * self.seconds_per_operation[kind])
    }

    pub fn seconds(&self, work: Work) -> f64 {
        self.shares(work).iter().sum()
    }

    /// Corrects the kind of operation that made up most of some work, which was allowed `budget` seconds.
    pub fn learn(&mut self, (work, budget): (Work, f64), took: Duration) {
        let shares = self.shares(work);
        let error = took.as_secs_f64() / self.seconds(work);
        // Within its budget, a frame may be mostly fixed costs, and says only that operations are no dearer than this.
        if error.is_finite() && (error < 1.0 || took.as_secs_f64() > budget) {
            self.seconds_per_operation[usize::from(shares[1] > shares[0])] *= error.clamp(0.1, 100.0).powf(0.7);
        }
    }

    /// What a frame may take at a quarter of the resolution, below which the picture suffers more than the rate gains.
    pub fn coarse_frame_seconds(&self) -> f64 {
        self.frame_seconds * 6.0
    }

    /// Whether a variant can draw a picture of this size at a quarter of the resolution in time.
    pub fn can_afford(&self, variant: &Arc<MaterialVariant>, size: [u32; 2]) -> bool {
        self.seconds(Work::of([variant]).over(size.map(|side| side / 4))) <= self.coarse_frame_seconds()
    }

    /// Into how many pieces to cut this work so that each takes at most `seconds`.
    pub fn bands(&self, work: Work, seconds: f64) -> u32 {
        (self.seconds(work) / seconds).ceil().clamp(1.0, MOST_BANDS) as u32
    }

    /// For a picture that is waited for. A software adapter has no watchdog.
    pub fn safe_bands(&self, renderer: &SceneRenderer, size: [u32; 2]) -> u32 {
        if renderer.gpu().is_software() { 1 } else { self.bands(Work::of_stage(renderer).over(size), SAFE_SECONDS) }
    }
}
