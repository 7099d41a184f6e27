//! Measures a volume's time and error in the background, on a device of its own so that the window waits for nothing.

use super::budget::{self, Trial};
use crate::base::Problem;
use crate::compile::MAX_ITERATIONS;
use crate::document::{Document, Resolution};
use crate::edit::{Quality, StepCounts};
use crate::project::Project;
use crate::render::{CompiledScene, Gpu, SceneRenderer, View};
use crate::scene::BakedVolume;
use crate::task::{Task, TaskPool, Wake};
use image::Rgba32FImage;
use std::sync::{Arc, OnceLock, Weak};

/// The converged march has this many steps, or four times the graph's own if that is more.
const CONVERGED_STEPS: u32 = 512;
/// A time is the least of this many frames. A software driver's first includes compiling.
const FRAMES: usize = 3;

/// A graph as the viewport shows it.
pub struct Subject {
    pub project: Project,
    pub counts: StepCounts,
    pub scene: CompiledScene,
    pub light_volume: Option<Arc<BakedVolume>>,
    pub view: View,
}

pub struct Meter {
    pool: TaskPool,
    gpu: Arc<OnceLock<Result<Gpu, Problem>>>,
    task: Option<Task<Vec<Trial>>>,
    /// The work stops once nothing else holds this.
    is_wanted: Arc<()>,
}

impl Meter {
    pub fn new(wake: Wake) -> Meter {
        Meter { pool: TaskPool::new("meter", 1, wake), gpu: Arc::default(), task: None, is_wanted: Arc::default() }
    }

    pub fn is_working(&self) -> bool {
        self.task.is_some()
    }

    pub fn stop(&mut self) {
        self.task = None;
        self.is_wanted = Arc::default();
    }

    /// Measures the graph as it is, or with a budget in milliseconds, the qualities that might suit that.
    pub fn start(&mut self, subject: Subject, budget: Option<f64>) {
        self.stop();
        let (gpu, is_wanted) = (self.gpu.clone(), Arc::downgrade(&self.is_wanted));
        self.task = Some(self.pool.spawn("measuring a volume", move || {
            let mut bench = Bench::new(&gpu.get_or_init(Gpu::new).clone()?, subject, is_wanted);
            let own = bench.subject.counts.quality(&bench.subject.project.graph);
            let steps = own.steps.map(|steps| steps.saturating_mul(4).clamp(CONVERGED_STEPS, MAX_ITERATIONS));
            let (converged, _) = bench.draw(Quality { steps, resolution: Resolution::FULL }, 1)?;
            let mut measure = |quality| {
                let (picture, milliseconds) = bench.draw(quality, FRAMES)?;
                Ok(Trial { quality, milliseconds, error: rms_difference(&picture, &converged) })
            };
            match budget {
                Some(budget) => budget::search(budget, own, measure),
                None => Ok(vec![measure(own)?]),
            }
        }));
    }

    pub fn take_result(&mut self) -> Option<Result<Vec<Trial>, Problem>> {
        Task::take_result(&mut self.task)
    }
}

struct Bench {
    renderer: SceneRenderer,
    subject: Subject,
    is_wanted: Weak<()>,
}

impl Bench {
    fn new(gpu: &Gpu, subject: Subject, is_wanted: Weak<()>) -> Bench {
        let mut renderer = SceneRenderer::with_compiled(gpu, subject.scene.clone(), None);
        if let Some(volume) = &subject.light_volume {
            renderer.set_light_volume(volume);
        }
        Bench { renderer, subject, is_wanted }
    }

    /// The picture, and the graph's least time in milliseconds.
    fn draw(&mut self, quality: Quality, frames: usize) -> Result<(Rgba32FImage, f64), Problem> {
        let Subject { project, counts, view, .. } = &self.subject;
        let mut document = Document::new((*project.graph).clone());
        counts.set(&mut document, quality);
        self.renderer.show_live(Project { graph: Arc::new(document.graph().clone()), ..project.clone() })?;
        let is_wanted = || self.is_wanted.strong_count() > 0;
        let mut measured = self.renderer.measure(view, is_wanted)?;
        for _ in 1..frames {
            measured.time = measured.time.min(self.renderer.measure(view, is_wanted)?.time);
        }
        Ok((measured.picture, measured.time.as_secs_f64() * 1e3))
    }
}

/// Over red, green and blue, where both are finite.
fn rms_difference(a: &Rgba32FImage, b: &Rgba32FImage) -> f64 {
    let differences = a.pixels().zip(b.pixels()).flat_map(|(a, b)| [0, 1, 2].map(|at| f64::from(a[at] - b[at])));
    let squares: f64 =
        differences.filter(|difference| difference.is_finite()).map(|difference| difference.powi(2)).sum();
    (squares / (3.0 * f64::from(a.width()) * f64::from(a.height()))).sqrt()
}
