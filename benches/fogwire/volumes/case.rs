//! One density in the scene with towers, drawn by either march, and its error from a converged picture.

use crate::measure::{gpu, rms_difference, side_by_side, time};
use fogwire::base::{Location, Value};
use fogwire::document::Graph;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::Scene;
use image::Rgba32FImage;
use std::sync::Arc;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fogwire/volumes");
const CONVERGED_STEPS: u32 = 900;
const ROUNDS: usize = 9;

/// The files of `densities` that the march and the enlarging were tuned on.
pub const TUNED: [&str; 12] = [
    "cloud_bank",
    "cumulus",
    "explosion",
    "ground_fog",
    "nebula",
    "smoke_ring",
    "column",
    "broken_cloud",
    "stratus",
    "haze",
    "puffs",
    "wisps",
];
/// The others. One that leads to a change belongs above, with a new one in its place.
pub const UNTUNED: [&str; 6] = ["cirrus", "fire_wall", "funnel", "steam", "storm", "valley_mist"];

pub struct Case {
    /// With today's Raymarch.
    pub graph: Graph,
    file: Location,
    converged: Rgba32FImage,
    /// The even march, at the file's own steps.
    baseline: SceneRenderer,
    pub baseline_steps: u32,
    pub baseline_error: f64,
}

impl Case {
    pub fn new(density: &str) -> Case {
        let file = Location::new(format!("{FOLDER}/densities/{density}.ron"));
        let graph = Graph::load(&file).unwrap();
        let mut even = graph.clone();
        even.nodes.get_mut("march").unwrap().op = "../even_march.ron".into();
        let baseline_steps = graph.params["steps"].value.components()[0] as u32;
        let converged = picture(&mut renderer(&even, &file, CONVERGED_STEPS));
        let mut baseline = renderer(&even, &file, baseline_steps);
        let baseline_error = rms_difference(&picture(&mut baseline), &converged);
        Case { graph, file, converged, baseline, baseline_steps, baseline_error }
    }

    pub fn error(&self, graph: &Graph, steps: u32) -> f64 {
        rms_difference(&picture(&mut renderer(graph, &self.file, steps)), &self.converged)
    }

    /// The fewest steps with which a graph has no more error than the baseline. `None` if 256 are too few.
    pub fn steps_for_equal_error(&self, graph: &Graph) -> Option<u32> {
        let counts = Vec::from_iter(4..=256);
        counts.get(counts.partition_point(|steps| self.error(graph, *steps) > self.baseline_error)).copied()
    }

    /// A frame's milliseconds with this graph, and with the baseline.
    pub fn times(&mut self, graph: &Graph, steps: u32) -> [f64; 2] {
        let mut ours = renderer(graph, &self.file, steps);
        let view = ours.view(size(), 0.0);
        let [ours, baseline] = [&mut ours, &mut self.baseline].map(|renderer| renderer.frame_drawer(&view));
        side_by_side(ROUNDS, || time(&ours), || time(&baseline))
    }
}

/// A GPU needs a large picture before the shader outweighs the cost of a submission.
fn size() -> [u32; 2] {
    if gpu().is_software() { [960, 540] } else { [3840, 2160] }
}

fn renderer(graph: &Graph, file: &Location, steps: u32) -> SceneRenderer {
    let mut graph = graph.clone();
    graph.params.get_mut("steps").unwrap().value = Value::Float(steps as f32);
    let scene_file = Location::new(format!("{FOLDER}/towers.scene.ron"));
    let scene = Arc::new(Scene::load(&scene_file).unwrap());
    let project = Project::new(graph, file.clone());
    let mut renderer = SceneRenderer::new(gpu(), project, scene, scene_file);
    renderer.finish_loading().unwrap();
    renderer
}

fn picture(renderer: &mut SceneRenderer) -> Rgba32FImage {
    renderer.linear_picture(&renderer.view(size(), 0.0), Evaluator::Compiled).unwrap()
}
