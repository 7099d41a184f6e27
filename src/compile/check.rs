//! Resolves every op, port, wire and parameter to an index, and reports those that lead nowhere.

use super::checked::{Checked, CheckedNode, Feed, no_such_port};
use super::limits::MAX_EXPANDED;
use super::order;
use crate::base::discrete::choices_fault;
use crate::base::{Kind, Location, Name, Problem, Value, closest};
use crate::document::{Blend, Domain, Input, Material, Node, Resolution};
use crate::library::{Body, Library, Primitive, SURFACE_PORTS, Signature, Type};
use crate::project::{MAX_NESTING, Source};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Suggesting a name reads every id, so only the first problems get one.
const MOST_SUGGESTIONS: usize = 30;

/// Checks a graph and the subgraphs it uses. The graph itself comes last.
pub fn check(source: Source<'_>) -> (Vec<Checked<'_>>, Vec<Problem>) {
    let mut checker = Checker {
        domain: source.graph.settings.material.domain,
        graphs: Vec::new(),
        indices: FxHashMap::default(),
        open: Vec::new(),
        problems: Vec::new(),
    };
    let root = checker.graph(source);
    checker.check_material(&root);
    checker.graphs.push(root);
    (checker.graphs, checker.problems)
}

/// By op. Looking up a file or suggesting an op is slow, so it is done once for each.
type Imported<'a> = FxHashMap<&'a Name, Result<Arc<Signature>, Problem>>;

struct Checker<'a> {
    domain: Domain,
    graphs: Vec<Checked<'a>>,
    indices: FxHashMap<&'a Location, u32>,
    /// The files being checked, each using the next.
    open: Vec<&'a Location>,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn graph(&mut self, source: Source<'a>) -> Checked<'a> {
        let Source { graph, file, .. } = source;
        let known_problems = self.problems.len();
        self.open.push(file);
        let mut checked = Checked {
            graph,
            file,
            nodes: Vec::with_capacity(graph.nodes.len()),
            feeds: Vec::new(),
            output_count: 0,
            output: None,
            result: None,
            params: self.params(source),
            zones: Vec::new(),
            expanded_size: graph.nodes.len(),
            nesting: 0,
            first_error: None,
        };
        self.nodes(source, &mut checked);
        for (index, node) in graph.nodes.values().enumerate() {
            self.inputs(&mut checked, index as u32, node);
        }
        order::break_cycles_and_find_zones(&mut checked, &mut self.problems);
        self.open.pop();
        let own = self.problems[known_problems..].iter().filter(|problem| problem.file.as_ref() == Some(file));
        checked.first_error = own.into_iter().find(|problem| problem.is_error()).cloned();
        checked
    }

    fn params(&mut self, Source { graph, file, .. }: Source) -> Vec<Value> {
        let mut values = Vec::new();
        for (name, param) in &graph.params {
            let mut report =
                |problem: Problem, field| self.problems.push(problem.in_file(file).at(["params", name, field]));
            let value = value_fault(&param.value, file).map_or_else(|| param.value.for_shader(&param.choices), Err);
            values.push(value.unwrap_or_else(|problem| {
                report(problem, "value");
                Type::of(&param.value).zero()
            }));
            match &param.value {
                Value::Choice(_) if param.choices.is_empty() => {}
                Value::Choice(_) if let Some(fault) = choices_fault(&param.choices) => {
                    report(Problem::error(fault), "choices")
                }
                Value::Choice(_) => {}
                _ if let Some(first) = param.choices.first() => {
                    let problem = Problem::error("a parameter with `choices` has one of them as its value");
                    report(problem.with_help(format!("such as `Choice({first:?})`")), "value");
                }
                _ => {}
            }
            if param.is_fixed {
                let differs = |value: &Value| param.fit(value).is_ok_and(|value| value != param.value);
                for (preset, _) in graph.presets.iter().filter(|(_, values)| values.get(name).is_some_and(differs)) {
                    let message = format!("`{name}` is fixed, so the preset `{preset}` cannot give it another value");
                    report(Problem::warning(message), "value");
                }
            }
            if param.range.is_some_and(|(low, high)| !(low.is_finite() && high.is_finite() && low <= high)) {
                report(Problem::error("a range is two finite numbers, the lower first"), "range");
            }
            let unwired = param.unwired.as_deref().map(crate::library::Unwired::parse);
            if let Some(unwired) = unwired.filter(|unwired| Library::builtin().unwired_source(unwired).is_none()) {
                report(
                    Problem::error(format!("`{}` is not a library output that an input can read", unwired.op)),
                    "unwired",
                );
            }
        }
        values
    }

    fn nodes(&mut self, source: Source<'a>, checked: &mut Checked<'a>) {
        let library = Library::builtin();
        let mut imported = Imported::default();
        let mut input_count = 0;
        for (index, (id, node)) in source.graph.nodes.iter().enumerate() {
            let (signature, subgraph) = match library.signature(&node.op) {
                Some(signature) if matches!(signature.body, Body::Function(_)) && !signature.screen_only => {
                    (Some(signature.clone()), 0)
                }
                _ => self.special_node(source, checked, index as u32, &mut imported),
            };
            if id.bytes().any(|byte| byte == b'.') {
                let problem = Problem::error("a node's id cannot have a dot, which a wire would read as `id.port`");
                self.problems.push(checked.at_node(problem, index as u32));
            }
            let (inputs, outputs) = signature.as_ref().map_or((0, 0), |own| (own.inputs.len(), own.outputs.len()));
            let inputs = input_count..input_count + inputs as u32;
            input_count = inputs.end;
            checked.nodes.push(CheckedNode { signature, inputs, first_output: checked.output_count, subgraph });
            checked.output_count += outputs as u32;
        }
        checked.feeds = vec![Feed::Default; input_count as usize];
    }

    /// For a node that is more than a function of the library: its signature if it can run, and its subgraph's index.
    #[cold]
    fn special_node(
        &mut self,
        source: Source<'a>,
        checked: &mut Checked<'a>,
        index: u32,
        imported: &mut Imported<'a>,
    ) -> (Option<Arc<Signature>>, u32) {
        let (id, node) = (checked.id(index), checked.node(index));
        let signature = match Library::builtin().signature(&node.op) {
            Some(_) => source.signature(node),
            None => imported.entry(&node.op).or_insert_with(|| source.signature(node)).clone(),
        };
        let mut subgraph = 0;
        let usable = signature.map_err(|problem| self.cause(problem, source.file)).and_then(|signature| {
            if let Body::Subgraph(location) = &signature.body {
                subgraph = self.subgraph(source, location, checked, id)?;
            } else if signature.screen_only && self.domain != Domain::Screen {
                let message = format!("`{}` reads the finished picture, so it works only in a screen graph", node.op);
                return Err(Problem::error(message).with_help("set the material's domain to Screen"));
            }
            Ok(signature)
        });
        let mut report = |problem: Problem| self.problems.push(problem.in_file(source.file).at_node(id));
        let signature = usable.map_err(&mut report).ok();
        let sink = match signature.as_ref().and_then(|signature| signature.primitive()) {
            Some(Primitive::Output) => Some(&mut checked.output),
            Some(Primitive::Result) => Some(&mut checked.result),
            Some(Primitive::Unsupported) => {
                let what = node.text.lines().next().unwrap_or_default();
                report(Problem::warning(format!("this is only a placeholder for an unsupported node: {what}")));
                None
            }
            _ => None,
        };
        if let Some(sink) = sink {
            let other = sink.and_then(|other| source.graph.nodes.get_index(other as usize)).map(|other| other.0);
            if let Some(other) = other {
                report(Problem::error(format!("a graph has one `{}` node, and `{other}` is another", node.op)));
            }
            // The choice must not depend on the order of the nodes, which edits change.
            if other.is_none_or(|other| id < other) {
                *sink = Some(index);
            }
        }
        (signature, subgraph)
    }

    /// Reports a fault inside a file that a node uses, with its own line, and restates it for the node.
    fn cause(&mut self, problem: Problem, user: &Location) -> Problem {
        if problem.place != crate::base::Place::File {
            self.problems.push(problem.clone());
        }
        problem.seen_from(user)
    }

    fn subgraph(&mut self, user: Source<'a>, file: &Location, checked: &mut Checked, id: &str) -> Result<u32, Problem> {
        if let Some(start) = self.open.iter().position(|open| *open == file) {
            let files: Vec<_> = self.open[start..].iter().chain([&file]).map(|file| file.to_string()).collect();
            return Err(Problem::error(format!("the subgraphs form a cycle: {}", files.join(" uses "))));
        }
        let too_deep = || Problem::error(format!("subgraphs are nested deeper than the limit of {MAX_NESTING}"));
        let index = match self.indices.get(file) {
            Some(&index) => index,
            None if self.open.len() > MAX_NESTING => return Err(too_deep()),
            None => {
                let (file, graph) = user.imports.graph(file).ok_or_else(too_deep)?;
                let inner = self.graph(Source { graph, file, imports: user.imports });
                self.indices.insert(file, self.graphs.len() as u32);
                self.graphs.push(inner);
                self.graphs.len() as u32 - 1
            }
        };
        let inner = &self.graphs[index as usize];
        if inner.result.is_none() {
            let problem = Problem::error(format!("{file} has no `result` node, so it gives nothing as a subgraph"));
            return Err(problem.with_help("add a `result` node there: each of its inputs becomes an output"));
        }
        if self.open.len() + inner.nesting > MAX_NESTING {
            return Err(too_deep());
        }
        if checked.expanded_size + inner.expanded_size > MAX_EXPANDED {
            return Err(Problem::error(format!("the subgraphs expand to more than the limit of {MAX_EXPANDED} nodes")));
        }
        if let Some(error) = &inner.first_error {
            // The innermost cause is reported where it is; repeating the whole chain at each level would bury it.
            let cause = error.message.rsplit_once("has an error: ").map_or(error.message.as_str(), |split| split.1);
            let problem = Problem::error(format!("the subgraph {file} has an error: {cause}"));
            self.problems.push(problem.in_file(user.file).at_node(id));
        }
        checked.expanded_size += inner.expanded_size;
        checked.nesting = checked.nesting.max(inner.nesting + 1);
        Ok(index)
    }

    fn inputs(&mut self, checked: &mut Checked<'a>, index: u32, node: &'a Node) {
        for (name, input) in node.inputs.iter() {
            if let Err(problem) = connect(checked, index, name, input, self.problems.len() < MOST_SUGGESTIONS) {
                self.problems.push(problem.in_file(checked.file).at_port(checked.id(index), name));
            }
        }
    }

    /// The checks that apply only to the graph being drawn, not to its subgraphs.
    fn check_material(&mut self, root: &Checked) {
        let settings = &root.graph.settings;
        let file = root.file;
        if let Some(Err(problem)) = settings.scene.as_ref().map(|scene| file.join(scene).check(Kind::Scene)) {
            self.problems.push(problem.seen_from(file).at(["scene"]));
        }
        for (id, frame) in &root.graph.frames {
            if let Some(missing) = frame.nodes.iter().find(|node| !root.graph.nodes.contains_key(*node)) {
                let problem = Problem::warning(format!("the frame `{id}` lists `{missing}`, which is not a node"));
                self.problems.push(problem.in_file(file).at(["frames", id]));
            }
        }
        self.problems.extend(resolution_problem(settings.material).map(|problem| problem.in_file(file)));
        let Some(output) = root.output else { return };
        let Some(Signature { inputs: ports, .. }) = root.signature(output) else { return };
        let feed =
            |name: &str| ports.iter().position(|port| port.name == name).map(|port| (port, root.feeds(output)[port]));
        let mut warn = |name: &str, message: &str, help: &str| {
            if let Some((port, Feed::Wire { .. } | Feed::Param(_))) = feed(name) {
                self.problems.push(root.at_port(Problem::warning(message).with_help(help), output, port));
            }
        };
        let material = settings.material;
        if material.blend == Blend::Opaque && matches!(feed("alpha_clip"), Some((_, Feed::Default))) {
            warn(
                "alpha",
                "an Opaque material ignores alpha",
                "set the material's blend to Alpha or Additive, or set `alpha_clip`",
            );
        }
        if !material.lit || material.domain == Domain::Screen {
            for name in SURFACE_PORTS {
                warn(name, "only a lit surface uses this input", "turn on `lit` in the material");
            }
        }
        if material.domain == Domain::Screen {
            warn("offset", "a screen graph has no vertices to move", "set the material's domain to Surface");
        }
    }
}

/// Records what feeds one input of a node.
fn connect<'a>(
    checked: &mut Checked<'a>,
    node: u32,
    name: &Name,
    input: &'a Input,
    suggests: bool,
) -> Result<(), Problem> {
    let feed = match input {
        Input::Wire(wire) => checked.resolve(wire, suggests)?.map(|(node, output)| Feed::Wire { node, output }),
        Input::Param(param) if let Some(at) = checked.graph.params.get_index_of(param.as_str()) => {
            Some(Feed::Param(at as u32))
        }
        Input::Param(param) => {
            let meant = suggests.then(|| closest(param, checked.graph.params.keys().map(Name::as_str))).flatten();
            return Err(Problem::error(format!("there is no parameter `{param}`")).suggest(meant));
        }
        Input::Value(value) if let Some(problem) = value_fault(value, checked.file) => return Err(problem),
        Input::Value(value) => Some(Feed::Value(value)),
    };
    let CheckedNode { signature: Some(signature), inputs, .. } = &checked.nodes[node as usize] else { return Ok(()) };
    let Some(port) = signature.input(name) else {
        return Err(no_such_port(&checked.node(node).op, "input", name, &signature.inputs));
    };
    let place = &mut checked.feeds[inputs.start as usize + port];
    if !matches!(place, Feed::Default) {
        return Err(Problem::error("this input is given twice, in different letter case"));
    }
    if let Some(Feed::Value(choice @ Value::Choice(_))) = feed {
        choice.for_shader(&signature.inputs[port].choices)?;
    }
    *place = match feed {
        Some(feed) => feed,
        // The 0 that stands in for a broken node's value must not add a problem of its own.
        None if signature.inputs[port].ty.is_number() => Feed::Value(&Value::Float(0.0)),
        None => Feed::Default,
    };
    Ok(())
}

fn resolution_problem(Material { resolution, blend, .. }: Material) -> Option<Problem> {
    let problem = if !resolution.is_valid() {
        Problem::error(format!("the resolution is {}, and must be above 0 and at most 1", resolution.0))
            .with_help("it is a share of the picture's width and height, such as 0.5")
    } else if blend == Blend::Opaque && resolution != Resolution::FULL {
        Problem::warning("an Opaque material is always shaded in full, whatever its resolution")
            .with_help("set the material's blend to Alpha or Additive, or its resolution to 1")
    } else {
        return None;
    };
    Some(problem.at(["material", "resolution"]))
}

fn value_fault(value: &Value, file: &Location) -> Option<Problem> {
    let missing = || file.join(value.path()?).check(Kind::Texture).err().map(|problem| problem.seen_from(file));
    value.fault().map(Problem::error).or_else(missing)
}
