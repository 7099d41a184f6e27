//! `volume_reduced`: each density at the resolution and steps that are quickest for no more error than the even march.

use super::case::Case;
use crate::measure::{gpu, report};
use fogwire::document::{Graph, Resolution};

/// The last is tried only if all the others blur too much.
const RESOLUTIONS: [f32; 5] = [0.25, 0.33, 0.4, 0.5, 1.0];

pub fn run(density: &str, case: &mut Case) -> [f64; 2] {
    let mut tried = Vec::new();
    for share in RESOLUTIONS {
        if share == 1.0 && !tried.is_empty() {
            break;
        }
        let mut graph = case.graph.clone();
        graph.settings.material.resolution = Resolution(share);
        if let Some(steps) = case.steps_for_equal_error(&graph) {
            let [ours, baseline] = case.times(&graph, steps);
            tried.push((ours / baseline, graph, steps));
        }
    }
    let (_, graph, steps): (f64, Graph, u32) =
        tried.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("one resolution is fine enough");
    // Timed again, so that the choice does not favour a lucky round.
    let times = case.times(&graph, steps);
    let baseline = format!(
        "{} even steps, with an RMS error of {:.5}; ours has {steps} at a resolution of {}, and {:.5}",
        case.baseline_steps,
        case.baseline_error,
        graph.settings.material.resolution.0,
        case.error(&graph, steps)
    );
    report(&format!("volume_reduced_{density}"), times, &baseline, Some(gpu()));
    times
}
