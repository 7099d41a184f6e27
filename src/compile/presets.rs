//! Checks the values that stand in for a graph's defaults: its presets and its keys.

use super::program::Program;
use crate::base::{GradientBlend, Kind, Name, Problem, Value};
use crate::document::{MAX_PRESETS, Preset, Presets};
use crate::project::Source;

impl Program {
    pub(super) fn check_presets_and_keys(&mut self, source: Source) {
        let Source { graph, file, .. } = source;
        let mut problems = Vec::new();
        if graph.presets.len() > MAX_PRESETS {
            let message = format!("the graph has {} presets, and the limit is {MAX_PRESETS}", graph.presets.len());
            problems.push(Problem::error(message).at(["presets"]));
        }
        for (name, preset) in graph.presets.iter().take(MAX_PRESETS) {
            if name.trim().is_empty() {
                problems.push(Problem::error("a preset needs a name").at(["presets", name]));
            }
            for (param, value) in preset {
                problems
                    .extend(value_problem(source, param, value).map(|problem| problem.at(["presets", name, param])));
            }
            let fitted = graph.fitted(preset);
            problems.extend(self.problem_with(&fitted).map(|(param, problem)| problem.at(["presets", name, param])));
            self.presets.insert(name.clone(), fitted);
        }
        for (name, param) in graph.animated_params() {
            let past_limit = || {
                let with_key = |(_, value): &(f32, Value)| Preset::from_iter([(name.clone(), value.clone())]);
                param.animation.keys.iter().find_map(|key| Some(self.problem_with(&with_key(key))?.1))
            };
            let problem = param.animation_problem().or_else(past_limit);
            problems.extend(problem.map(|problem| problem.at(["params", name, "animation"])));
        }
        self.problems.0.extend(problems.into_iter().map(|problem| problem.in_file(file)));
    }

    /// Whether two versions of the same presets differ in a value that its problems depend on, such as a loop's count.
    pub fn must_check(&self, presets: &Presets, before: &Presets) -> bool {
        let differs = |name: &Name| presets.values().zip(before.values()).any(|(a, b)| a.get(name) != b.get(name));
        self.params().iter().any(|param| param.affects_checks && differs(&param.name))
    }

    /// What the presets give the parameter in a slot.
    pub fn preset_values(&self, slot: usize) -> impl Iterator<Item = &Value> {
        let param = self.slots[slot].param();
        self.presets.values().filter_map(move |preset| preset.get(param?))
    }
}

fn value_problem(Source { graph, file, .. }: Source, name: &Name, value: &Value) -> Option<Problem> {
    let Some(param) = graph.params.get(name) else {
        let problem = Problem::error("the graph has no such parameter");
        return Some(problem.offer(name, graph.params.keys().map(Name::as_str)));
    };
    match (param.preset_value(value), value) {
        (Err(problem), _) => Some(problem),
        (Ok(Value::Gradient(taken)), Value::Gradient(given))
            if given.blend != taken.blend && given.blend != GradientBlend::default() =>
        {
            let message =
                format!("a preset gives only a gradient's stops, and the parameter's blend is {:?}", taken.blend);
            Some(Problem::warning(message).with_help("leave `blend` out, or give it to the parameter"))
        }
        _ => file.join(value.path()?).check(Kind::Texture).err().map(|problem| problem.seen_from(file)),
    }
}
