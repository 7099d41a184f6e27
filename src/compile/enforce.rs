//! The checks of a whole program: what would be cut short by a limit, or refused by a driver or a browser.

use super::cost::{Cost, held};
use super::counts::{Counts, Evaluation};
use super::instruction::{Id, Op};
use super::limits::*;
use super::program::Program;
use super::schedule::Schedule;
use crate::base::{Location, Name, OrderedMap, Place, Problem, Value};
use crate::library::MAX_NODE_ITERATIONS;
use crate::wgsl::Interval;
use rustc_hash::FxHashMap;

/// Every mix of the ends of this many ranges is tried. Of more, they are tried all low and all high.
const MOST_MIXED_RANGES: usize = 6;

/// An instruction that breaks a rule.
pub struct Breach {
    id: Id,
    problem: Problem,
    /// It is the count of the loop `id` that does.
    is_count: bool,
}

impl Breach {
    fn new(id: Id, message: String) -> Breach {
        Breach { id, problem: Problem::error(message), is_count: false }
    }
}

impl Program {
    /// Reports what breaks a rule. If no GPU should be given the program, it then draws nothing but a flat colour.
    pub(super) fn enforce_rules(&mut self, file: &Location) {
        let counts = Counts::of(self);
        let defaults = counts.evaluate(|_| None);
        let known = defaults.counts();
        let mut breaches = self.cut_loops(&counts, &defaults);
        let fatal = self.schedules().find_map(|schedule| self.breach_in(schedule, &known));
        let fatal = fatal.or_else(|| self.discard_per_vertex()).or_else(|| self.varying_derivative());
        if breaches.is_empty() && fatal.is_none() {
            breaches.extend(self.cut_within_ranges(&counts));
            breaches.extend(self.open_counts(&known));
        }
        for slot in counts.slots().collect::<Vec<_>>() {
            self.slots[slot].affects_checks = true;
        }
        self.counts = known;

        let is_fatal = fatal.is_some();
        for breach in breaches.into_iter().chain(fatal) {
            self.report(breach, file);
        }
        self.problems.0.extend(self.excess_param().map(|problem| problem.in_file(file)));
        if is_fatal {
            self.draw_flat();
        }
    }

    fn report(&mut self, Breach { id, problem, is_count }: Breach, file: &Location) {
        let placed = match self.loops.iter().find(|site| is_count && site.id == id) {
            Some(site) => {
                let at = |(file, place): &(Location, Place)| Problem {
                    place: place.clone(),
                    ..problem.clone().in_file(file)
                };
                site.places.iter().map(at).collect()
            }
            None => vec![problem.in_file(file).at_node(self.node_of(id))],
        };
        for problem in placed {
            if !self.problems.0.contains(&problem) {
                self.problems.0.push(problem);
            }
        }
    }

    /// The limit that an object's own values for the parameters would pass, if any, and the first of them that counts.
    pub fn problem_with(&self, set: &OrderedMap<Name, Value>) -> Option<(&Name, Problem)> {
        let param = self.params().iter().find(|param| param.affects_checks && param.overridden(set).is_some())?;
        let counts = Counts::of(self);
        let Breach { id, problem, .. } =
            self.cut_with(&counts, &counts.evaluate(|slot| self.slots[slot].overridden(set)))?;
        let message = format!("with this value, at the node `{}`, {}", self.node_of(id), problem.message);
        Some((&param.name, Problem::error(message)))
    }

    /// Whether a schedule other than the program's own is too much for a GPU.
    pub fn is_past_limit(&self, schedule: &Schedule) -> bool {
        self.breach_in(schedule, &self.counts).is_some()
    }

    fn schedules(&self) -> impl Iterator<Item = &Schedule> {
        [&self.fragment, &self.vertex].into_iter()
    }

    /// The loops that are sure to be asked for more iterations than they may make.
    fn cut_loops(&self, counts: &Counts, values: &Evaluation) -> Vec<Breach> {
        let known = values.counts();
        let mut breaches = Vec::new();
        for site in &self.loops {
            let count = known[&site.id];
            if count.low > MAX_ITERATIONS.into() {
                let amount = format!("{}{}", if count.exact().is_some() { "" } else { "at least " }, count.low as f32);
                let message = format!("the loop would make {amount} iterations, and the limit is {MAX_ITERATIONS}");
                breaches.push(Breach { is_count: true, ..Breach::new(site.id, message) });
            }
        }
        for &call in &counts.calls {
            let iterations = values.least_iterations(call);
            if iterations > MAX_NODE_ITERATIONS {
                let message =
                    format!("its loops would make {iterations} iterations, and the limit is {MAX_NODE_ITERATIONS}");
                breaches.push(Breach::new(call, message));
            }
        }
        breaches
    }

    fn cut_with(&self, counts: &Counts, values: &Evaluation) -> Option<Breach> {
        let known = values.counts();
        let single = self.cut_loops(counts, values).into_iter().next();
        single.or_else(|| self.schedules().find_map(|schedule| self.breach_in(schedule, &known)))
    }

    /// A loop that would be cut short with its parameters at the ends of their sliders.
    fn cut_within_ranges(&self, counts: &Counts) -> Option<Breach> {
        let ranged: Vec<usize> = counts.slots().filter(|slot| self.slots[*slot].range.is_some()).collect();
        // Bit N of a mix puts parameter N at the high end of its range.
        let mixes: Vec<u64> = match ranged.len() {
            0 => return None,
            count @ ..=MOST_MIXED_RANGES => (0..1 << count).rev().collect(),
            _ => vec![u64::MAX, 0],
        };
        mixes.into_iter().find_map(|mix| {
            let end = |index: usize| {
                let (low, high) = self.slots[ranged[index]].range?;
                Some(if mix.rotate_right(index as u32) & 1 == 1 { high } else { low })
            };
            let values = counts.evaluate(|slot| {
                let end = end(ranged.iter().position(|ranged| *ranged == slot)?).filter(|end| end.is_finite())?;
                self.slots[slot].value.replaced_by(&Value::Float(end))
            });
            let known = values.counts();
            let mut breach =
                self.cut_loops(counts, &values).into_iter().next().or_else(|| {
                    self.schedules().find_map(|schedule| self.cut_nest(schedule, |id| least(known[&id])))
                })?;
            let settings = (0..ranged.len())
                .filter_map(|index| Some(format!("`{}` at {}", self.slots[ranged[index]].name, end(index)?)));
            let message = format!("with {}, {}", settings.collect::<Vec<_>>().join(" and "), breach.problem.message);
            breach.problem = Problem::error(message).with_help("narrow the parameter's range");
            Some(breach)
        })
    }

    /// Warnings for the loops whose counts are known only as the shader runs, and might then pass a limit.
    fn open_counts(&self, known: &FxHashMap<Id, Interval>) -> Vec<Breach> {
        let mut warnings = Vec::new();
        if self.loops.is_empty() {
            return warnings;
        }
        let mut warn = |id, cause: String| {
            let problem = Problem::warning(format!("the count is computed as the shader runs, and {cause}"));
            let problem = problem.with_help("put the count through a `min` node, with the most that it should be");
            warnings.push(Breach { id, problem, is_count: true });
        };
        for schedule in self.schedules() {
            let is_open = |id: &Id| known.get(id).is_some_and(|count| count.high > MAX_ITERATIONS.into());
            let open: Vec<Id> = schedule.instructions().filter(is_open).collect();
            for &id in &open {
                warn(id, format!("the loop stops at {MAX_ITERATIONS} iterations if it is higher"));
            }
            if open.is_empty()
                && let Some(breach) = self.cut_nest(schedule, |id| held(known[&id].high))
            {
                warn(breach.id, format!("the nested loops stop at {MAX_NESTED_ITERATIONS} iterations if it is high"));
            }
        }
        warnings
    }

    /// The first loop that is nested too deep, or that makes too many iterations over those of the loops around it.
    fn cut_nest(&self, schedule: &Schedule, iterations: impl Fn(Id) -> u64) -> Option<Breach> {
        let mut found = None;
        if self.loops.is_empty() {
            return found;
        }
        self.each_run(schedule, &iterations, |run| {
            if found.is_some() || !matches!(self[run.id].op, Op::Loop(_)) {
                return;
            }
            let total = run.times.saturating_mul(iterations(run.id));
            if run.depth >= MAX_LOOP_DEPTH {
                found =
                    Some(Breach::new(run.id, format!("loops are nested deeper than the limit of {MAX_LOOP_DEPTH}")));
            } else if total > MAX_NESTED_ITERATIONS.into() {
                let message =
                    format!("the nested loops would make {total} iterations, and the limit is {MAX_NESTED_ITERATIONS}");
                found = Some(Breach::new(run.id, message));
            }
        });
        found
    }

    /// Where a schedule is too much for a GPU, given its loops' counts.
    fn breach_in(&self, schedule: &Schedule, known: &FxHashMap<Id, Interval>) -> Option<Breach> {
        if let Some(&extra) = schedule.varyings.get(MAX_VARYINGS) {
            return Some(Breach::new(extra, format!("a graph can have {MAX_VARYINGS} `per_vertex` values at most")));
        }
        let iterations = |id| least(known[&id]);
        if let Some(breach) = self.cut_nest(schedule, iterations) {
            return Some(breach);
        }
        let mut total = Cost::default();
        let mut culprit = None;
        let mut has_images = false;
        self.each_run(schedule, iterations, |run| {
            if total.operations <= MAX_OPERATIONS {
                culprit = Some(run.id);
            }
            total += self.cost_of(run);
            has_images |= self[run.id].width() == 0;
        });
        if total.operations > MAX_OPERATIONS {
            let message = format!("a pixel would take more than the limit of {MAX_OPERATIONS} operations");
            return Some(Breach::new(culprit?, message));
        }
        let extra = *has_images.then(|| self.image_slots([schedule, &self.vertex]))?.get(MAX_TEXTURES)?;
        let reads_it = |id: &Id| self[*id].args.iter().any(|arg| self[*arg].op == Op::Slot(extra as u32));
        let reader = schedule.instructions().chain(self.vertex.instructions()).find(reads_it)?;
        Some(Breach::new(reader, format!("a graph can read {MAX_TEXTURES} different textures and volumes at most")))
    }

    fn discard_per_vertex(&self) -> Option<Breach> {
        let id =
            self.vertex.instructions().find(|id| self.function_of(*id).is_some_and(|function| function.discards))?;
        let problem = Problem::error("this node can discard a pixel, so it cannot be computed per vertex");
        Some(Breach { id, problem: problem.with_help("keep it out of `per_vertex` and the offset"), is_count: false })
    }

    /// A derivative that only some pixels would take, because of what is wired to its node.
    fn varying_derivative(&self) -> Option<Breach> {
        if self.callees.iter().all(|callee| callee.function.uniform_inputs.is_empty()) {
            return None;
        }
        let uniform = self.uniform_values(|_| true);
        let id = self.fragment.instructions().filter(|id| !self.fragment.is_flat(&self[*id])).find(|&id| {
            let mut inputs = self.function_of(id).into_iter().flat_map(|function| &function.uniform_inputs);
            inputs.any(|input| !uniform.contains(&self[id].args[*input]))
        })?;
        let problem = Problem::error("an input that can differ between pixels decides whether this takes a derivative or samples a texture, which WGSL refuses")
            .with_help("take it outside the `if` or `&&`, use `textureSampleLevel`, or give that input a value or a parameter");
        Some(Breach { id, problem, is_count: false })
    }

    /// The first parameter that does not fit the uniform buffer.
    fn excess_param(&self) -> Option<Problem> {
        let mut end = 0;
        let excess = self.params().iter().find(|param| {
            end = param.bytes_after(end).map_or(end, |bytes| bytes.end);
            end > MAX_PARAM_BYTES
        })?;
        let problem = Problem::error("with this one, the parameters pass the limit of 64 KB, used or not")
            .with_help("a gradient or a curve takes 528 bytes as a parameter, and none as a value on a node");
        Some(problem.at(["params", &excess.name]))
    }
}

/// The iterations to reckon with where a count is not known: those that are sure, or else one.
fn least(count: Interval) -> u64 {
    held(count.low).max(held(count.high).min(1))
}
