//! Marched volumes beside a march of even steps, at no more error.

mod case;
mod reduced;

use crate::measure::{gpu, report, wanted};
use case::{Case, DENSITIES};

pub fn run() {
    if wanted("volume_single_pass") {
        let times = DENSITIES.map(|density| single_pass(density, &mut Case::new(density)));
        report("volume_single_pass", geometric_means(&times), "the geometric mean of the lines above", Some(gpu()));
    }
    if wanted("volume_reduced") {
        let times = DENSITIES.map(|density| reduced::run(density, &mut Case::new(density)));
        report("volume_reduced", geometric_means(&times), "the geometric mean of the lines above", Some(gpu()));
    }
}

fn single_pass(density: &str, case: &mut Case) -> [f64; 2] {
    let graph = case.graph.clone();
    let steps = case.steps_for_equal_error(&graph).expect("more steps give less error");
    let times = case.times(&graph, steps);
    let baseline = format!(
        "{} even steps, with an RMS error of {:.5}; ours has {steps} and {:.5}",
        case.baseline_steps,
        case.baseline_error,
        case.error(&graph, steps)
    );
    report(&format!("volume_single_pass_{density}"), times, &baseline, Some(gpu()));
    times
}

fn geometric_means(times: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|side| times.iter().map(|pair| pair[side]).product::<f64>().powf(1.0 / times.len() as f64))
}
