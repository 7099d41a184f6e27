//! Cuts a picture's passes into bands of rows, so that no submission keeps the adapter long.
//!
//! A band is recorded only when it is about to be submitted. Its height can then follow the time that the last one
//! took, and few command buffers exist at once: Metal blocks for ever at the 2,049th that is not submitted.

use super::gpu::Gpu;
use super::pacing::{Pacer, Work};
use super::timer::Timer;
use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

/// Rows that were quick say little about those below them, so bands grow slowly, and never far past the prediction.
const MOST_GROWTH: f64 = 2.0;
const LEAST_CORRECTION: f64 = 1.0 / 4.0;

/// A pass that can be drawn some rows at a time.
pub trait BandedPass: Send {
    fn rows(&self) -> u32;
    /// For one of the rows that have the most.
    fn work(&self) -> Work;
    /// Called with rows in order, from the first.
    fn record(&self, rows: Range<u32>, encoder: &mut wgpu::CommandEncoder, timer: Option<&mut Timer>);
}

pub enum Step {
    Recorded(wgpu::CommandBuffer),
    Banded(Box<dyn BandedPass>),
}

/// What is left to submit of a picture.
pub struct Bands {
    steps: VecDeque<Step>,
    /// How many of the first step's rows have been recorded.
    done: u32,
    /// Its times are read back by the last commands.
    pub timer: Option<Timer>,
    triangles: usize,
    /// The time that the last commands were predicted to take, before the correction.
    predicted_seconds: f64,
    /// Measured time over predicted time.
    correction: f64,
}

impl Bands {
    /// Every band goes through the `triangles` again.
    pub fn new(steps: Vec<Step>, timer: Option<Timer>, triangles: usize) -> Bands {
        Bands { steps: steps.into(), done: 0, timer, triangles, predicted_seconds: 0.0, correction: 1.0 }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Records the commands of the next submission, which should take about `seconds`.
    pub fn next(&mut self, gpu: &Gpu, pacer: &Pacer, seconds: f64) -> Vec<wgpu::CommandBuffer> {
        let mut commands = Vec::new();
        self.predicted_seconds = 0.0;
        while let Some(step) = self.steps.pop_front() {
            let pass = match step {
                Step::Recorded(recorded) => {
                    commands.push(recorded);
                    continue;
                }
                Step::Banded(pass) => pass,
            };
            let row_seconds = pacer.seconds(pass.work());
            let rows_in = |seconds: f64| ((seconds / self.correction - self.predicted_seconds) / row_seconds) as u32;
            let thinnest = pass.rows().div_ceil(pacer.most_bands(self.triangles)).min(rows_in(pacer.safe_seconds()));
            let least = if self.predicted_seconds == 0.0 { thinnest.max(1) } else { 0 };
            let rows = rows_in(seconds).max(least).min(pass.rows() - self.done);
            let is_last = self.done + rows == pass.rows();
            if is_last || rows >= thinnest.max(1) {
                let mut encoder = gpu.encoder("band");
                pass.record(self.done..self.done + rows, &mut encoder, self.timer.as_mut());
                commands.push(encoder.finish());
                self.predicted_seconds += f64::from(rows) * row_seconds;
                self.done = if is_last { 0 } else { self.done + rows };
            }
            if !is_last {
                self.steps.push_front(Step::Banded(pass));
                return commands;
            }
        }
        if let Some(timer) = &self.timer {
            let mut encoder = gpu.encoder("timestamps");
            timer.resolve(&mut encoder);
            commands.push(encoder.finish());
        }
        commands
    }

    /// Tells how long the commands from [`Bands::next`] took.
    pub fn learn(&mut self, took: Duration) {
        if self.predicted_seconds > 0.0 {
            let least = LEAST_CORRECTION.max(self.correction / MOST_GROWTH);
            self.correction = (took.as_secs_f64() / self.predicted_seconds).max(least);
        }
    }

    /// Submits the next commands, and waits for them.
    pub fn draw_next(&mut self, gpu: &Gpu, pacer: &Pacer, seconds: f64) {
        let commands = self.next(gpu, pacer, seconds);
        let start = std::time::Instant::now();
        gpu.queue.submit(commands);
        gpu.finish();
        self.learn(start.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::{Arc, Mutex};

    const ROWS: u32 = 1440;
    const BUDGET: f64 = 0.2;

    /// Notes the rows that it is asked for.
    struct Logged(Work, Arc<Mutex<Vec<Range<u32>>>>);

    impl BandedPass for Logged {
        fn rows(&self) -> u32 {
            ROWS
        }

        fn work(&self) -> Work {
            self.0
        }

        fn record(&self, rows: Range<u32>, _: &mut wgpu::CommandEncoder, _: Option<&mut Timer>) {
            self.1.lock().unwrap().push(rows);
        }
    }

    /// Each submission's seconds on a made-up GPU, for passes that are each predicted to take `predicted` seconds.
    fn submissions(passes: usize, predicted: f64, seconds_of: impl Fn(Range<u32>) -> f64) -> Vec<f64> {
        let gpu = Gpu::new().unwrap();
        let info = wgpu::AdapterInfo { device_type: wgpu::DeviceType::IntegratedGpu, ..(*gpu.info).clone() };
        let pacer = Pacer::new(&Gpu { info: info.into(), ..gpu.clone() });
        let one = Work { compiled: 1.0, ..Work::default() };
        let work = Work { compiled: predicted / f64::from(ROWS) / pacer.seconds(one), ..one };
        let log = Arc::new(Mutex::new(Vec::new()));
        let steps = (0..passes).map(|_| Step::Banded(Box::new(Logged(work, log.clone()))));
        let mut bands = Bands::new(steps.collect(), None, 2);
        let (mut times, mut drawn) = (Vec::new(), Vec::new());
        while !bands.is_empty() {
            let commands = bands.next(&gpu, &pacer, BUDGET);
            let recorded = std::mem::take(&mut *log.lock().unwrap());
            assert_eq!(recorded.len(), commands.len(), "a band was recorded before its turn");
            drawn.extend(recorded.iter().cloned().flatten());
            let took = recorded.into_iter().map(&seconds_of).sum();
            bands.learn(Duration::from_secs_f64(took));
            times.push(took);
        }
        assert_eq!(drawn, Vec::from_iter((0..passes).flat_map(|_| 0..ROWS)));
        times
    }

    fn evenly(seconds: f64) -> impl Fn(Range<u32>) -> f64 {
        move |rows| seconds * rows.len() as f64 / f64::from(ROWS)
    }

    #[test]
    fn a_quick_picture_is_one_submission() {
        assert_eq!(submissions(11, 0.005, evenly(0.005)).len(), 1);
    }

    #[test]
    fn after_one_slow_band_the_rest_keep_to_the_budget() {
        let times = submissions(11, 4.0, evenly(40.0));
        assert!(times[1..].iter().all(|seconds| *seconds <= BUDGET * 1.001), "{times:?}");
    }

    #[test]
    fn quick_rows_do_not_lead_to_a_band_that_trips_the_watchdog() {
        let below_the_sky = |rows: Range<u32>| evenly(20.0)(rows.start.max(1000)..rows.end.max(1000));
        let times = submissions(1, 20.0, below_the_sky);
        assert!(times.iter().all(|seconds| *seconds < 1.0), "{times:?}");
    }

    #[test]
    fn bands_grow_on_an_adapter_that_is_quicker_than_predicted() {
        // Five seconds at the budget's pace is 25 submissions, where the prediction alone would make 100.
        assert!(submissions(1, 20.0, evenly(5.0)).len() < 30);
    }
}
