//! Searches for the steps and the resolution that give the least error in a given time.

use crate::base::Problem;
use crate::document::Resolution;
use crate::edit::Quality;

const RESOLUTIONS: [f32; 7] = [0.15, 0.2, 0.25, 0.33, 0.5, 0.7, 1.0];
const FEWEST_STEPS: u32 = 4;
const MOST_STEPS: u32 = 256;
/// How many counts of steps are tried at one resolution.
const TRIES: usize = 4;
/// A time that takes this share of the budget is near enough to it.
const FULL_SHARE: f64 = 0.88;
/// An error that is at most this many times the least is as good, and then the quicker is chosen.
const SAME_ERROR: f64 = 1.03;

/// A graph as it was measured at some quality.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub quality: Quality,
    pub milliseconds: f64,
    /// The root mean square difference from the converged picture, in linear light.
    pub error: f64,
}

/// Tries each resolution with as many steps as fit, from the lowest up. Gives every trial.
pub fn search(
    budget: f64,
    start: Quality,
    mut measure: impl FnMut(Quality) -> Result<Trial, Problem>,
) -> Result<Vec<Trial>, Problem> {
    let mut trials: Vec<Trial> = Vec::new();
    let mut steps = start.steps.map(|steps| steps.clamp(FEWEST_STEPS, MOST_STEPS));
    for (index, share) in RESOLUTIONS.into_iter().enumerate() {
        let first = trials.len();
        for _ in 0..TRIES {
            let trial = measure(Quality { steps, resolution: Resolution(share) })?;
            trials.push(trial);
            let next = steps.map(|_| steps_for(budget, &trials[first..]));
            let is_near = (FULL_SHARE * budget..=budget).contains(&trial.milliseconds);
            if is_near || trials[first..].iter().any(|tried| tried.quality.steps == next) {
                break;
            }
            steps = next;
        }
        let Some(higher) = RESOLUTIONS.get(index + 1) else { break };
        let is_hopeless = |trial: &Trial| trial.milliseconds > budget && trial.quality.steps <= Some(FEWEST_STEPS);
        // Enlarging has a cost of its own, so a cheap graph may fit in full and not reduced.
        if trials[first..].iter().any(is_hopeless) && *higher < 1.0 {
            trials.push(measure(Quality { steps, resolution: Resolution::FULL })?);
            break;
        }
        steps = steps.map(|steps| ((steps as f32 * (share / higher).powi(2)) as u32).max(FEWEST_STEPS));
    }
    Ok(trials)
}

/// By the line through the last two trials, or through the last and zero. It aims a little under the budget.
fn steps_for(budget: f64, trials: &[Trial]) -> u32 {
    let point = |trial: &Trial| (f64::from(trial.quality.steps.unwrap_or_default()), trial.milliseconds);
    let (steps, time) = trials.last().map(point).unwrap_or_default();
    let between = trials.iter().rev().nth(1).map(point).map(|before| (time - before.1) / (steps - before.0));
    let per_step = between.filter(|slope| *slope > 0.0).unwrap_or(time / steps);
    ((steps + (budget * (1.0 + FULL_SHARE) / 2.0 - time) / per_step) as u32).clamp(FEWEST_STEPS, MOST_STEPS)
}

/// The trial with the least error within the budget, or else the quickest.
pub fn best(budget: f64, trials: &[Trial]) -> Option<Trial> {
    let fitting = || trials.iter().filter(|trial| trial.milliseconds <= budget);
    let least = fitting().map(|trial| trial.error).reduce(f64::min);
    let is_candidate =
        |trial: &&Trial| least.is_none_or(|least| trial.milliseconds <= budget && trial.error <= least * SAME_ERROR);
    trials.iter().filter(is_candidate).min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Grain falls with the steps, and blur with the resolution.
    fn modelled(quality: Quality) -> Trial {
        let (steps, share) = (f64::from(quality.steps.unwrap_or(50)), f64::from(quality.resolution.0));
        let enlarging = if share < 1.0 { 0.3 } else { 0.0 };
        let milliseconds = enlarging + share * share * (0.2 + 0.2 * steps);
        Trial { quality, milliseconds, error: (0.2 / steps).hypot(0.001 * (1.0 / share - 1.0)) }
    }

    fn chosen(budget: f64, steps: Option<u32>) -> Trial {
        let trials = search(budget, Quality { steps, resolution: Resolution::FULL }, |quality| Ok(modelled(quality)));
        best(budget, &trials.unwrap()).unwrap()
    }

    #[test]
    fn the_choice_is_near_the_best_of_all_that_fit() {
        for budget in [0.5, 1.0, 2.0, 5.0, 20.0, 500.0] {
            let all = RESOLUTIONS.into_iter().flat_map(|share| {
                (FEWEST_STEPS..=MOST_STEPS)
                    .map(move |steps| Quality { steps: Some(steps), resolution: Resolution(share) })
            });
            let least = all.map(modelled).filter(|trial| trial.milliseconds <= budget).map(|trial| trial.error);
            let (least, choice) = (least.reduce(f64::min).unwrap(), chosen(budget, Some(48)));
            assert!(choice.milliseconds <= budget && choice.error <= 1.2 * least, "{budget}: {choice:?}, not {least}");
        }
    }

    #[test]
    fn the_quickest_is_chosen_if_none_fits() {
        assert_eq!(chosen(0.01, Some(48)).quality, Quality { steps: Some(4), resolution: Resolution(0.15) });
    }

    #[test]
    fn a_graph_with_no_march_gets_a_resolution() {
        assert_eq!(chosen(3.0, None).quality, Quality { steps: None, resolution: Resolution(0.5) });
    }
}
