//! Marched volumes beside a march of even steps, at no more error.

mod case;
mod reduced;

use crate::measure::{gpu, report, wanted};
use case::{Case, TUNED, UNTUNED};

/// Gives our time for a density, and the baseline's.
type Benchmark = fn(&str, &mut Case) -> [f64; 2];

pub fn run() {
    let benchmarks: [(&str, Benchmark); 2] = [("volume_single_pass", single_pass), ("volume_reduced", reduced::run)];
    let benchmarks = Vec::from_iter(benchmarks.into_iter().filter(|(name, _)| wanted(name)));
    if benchmarks.is_empty() {
        return;
    }
    // Each case is made once, since its converged picture takes longest.
    let run_on = |density: &str| {
        let case = &mut Case::new(density);
        Vec::from_iter(benchmarks.iter().map(|(_, benchmark)| benchmark(density, case)))
    };
    let (tuned, untuned) = (TUNED.map(run_on), UNTUNED.map(run_on));
    for (index, (name, _)) in benchmarks.iter().enumerate() {
        for (suffix, set, cases) in [("_tuned", "tuned", &tuned[..]), ("", "untuned", &untuned)] {
            let times = geometric_means(&Vec::from_iter(cases.iter().map(|times| times[index])));
            report(
                &format!("{name}{suffix}"),
                times,
                &format!("the geometric mean of the {set} densities"),
                Some(gpu()),
            );
        }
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
