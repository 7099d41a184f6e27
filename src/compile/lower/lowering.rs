//! The state of a lowering, and the stack that drives it.

use super::builder::Builder;
use super::discards::Discards;
use super::displacement::Displacement;
use super::scope::{ContextId, ROOT, ScopeKind, Scopes};
use super::shift::{Shift, ShiftedCarried};
use super::variation::Variation;
use crate::base::{Location, Name, Place, Problem, Problems, Value};
use crate::compile::checked::{Checked, Feed};
use crate::compile::images::infer_image_uses;
use crate::compile::instruction::Id;
use crate::compile::limits::MAX_EXPANDED;
use crate::compile::live::{DrawnOutputs, LiveIndex};
use crate::compile::options::{Goal, Options};
use crate::compile::program::{LoopSite, PortTypes, Program, TypesByNode};
use crate::compile::schedule::Schedule;
use crate::document::display_name;
use crate::library::{Body, MeshInput, Signature, Type};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

/// A node in a context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub context: ContextId,
    pub node: u32,
}

/// An output that is waited for.
#[derive(Clone, Copy)]
struct Demand {
    site: Site,
    output: u32,
    /// Whether what is wired to its node has been asked for.
    has_asked: bool,
}

pub struct Loop {
    pub body: ContextId,
    /// The type of each carried value.
    pub types: Vec<Type>,
    /// Each carried value in the first iteration.
    pub first: Vec<Id>,
    /// The values that it carries after the graph's own, for the gradients that are taken in its body.
    pub shifted: Vec<ShiftedCarried>,
}

pub struct Lowering<'a> {
    pub graphs: &'a [Checked<'a>],
    pub root: &'a Checked<'a>,
    /// How many nodes use each of the graphs.
    graph_uses: Vec<u32>,
    pub live: bool,
    pub builder: Builder,
    pub scopes: Scopes,
    pub discards: Discards<'a>,
    /// The instruction of each parameter of the graph being compiled.
    pub params: Vec<Id>,
    /// The same for the parameters of `mesh_material`.
    pub mesh_inputs: Vec<(MeshInput, Id)>,
    /// The outputs that are known in the root context, where nearly all are, and those known in others.
    root_values: Vec<Option<Id>>,
    pub values: FxHashMap<(Site, u32), Id>,
    stack: Vec<Demand>,
    pub loops: Vec<Loop>,
    /// The loop being built for each `repeat_end`.
    pub open_loops: FxHashMap<Site, u32>,
    /// The loops that have been finished.
    pub loop_sites: Vec<LoopSite>,
    /// For the first so many instructions: they are worked out only once a gradient needs them.
    pub variations: Vec<Variation>,
    pub shifted: FxHashMap<(Id, Shift), Id>,
    /// By a value, and how many nodes back its clamp may be sought.
    pub unclamped: FxHashMap<(Id, u32), Option<Id>>,
    pub displacement: Displacement,
    pub ports: PortTypes,
    pub problems: Vec<Problem>,
    is_too_large: bool,
}

fn count_uses(graphs: &[Checked]) -> Vec<u32> {
    let mut uses = vec![0; graphs.len()];
    for node in graphs.iter().filter(|graph| graph.nesting > 0).flat_map(|graph| &graph.nodes) {
        if node.signature.as_ref().is_some_and(|signature| matches!(signature.body, Body::Subgraph(_))) {
            uses[node.subgraph as usize] += 1;
        }
    }
    uses
}

pub fn lower<'a>(graphs: &'a [Checked<'a>], options: &Options, problems: Vec<Problem>) -> Program {
    let root = graphs.last().expect("the graph itself is checked last");
    let mut lowering = Lowering {
        graphs,
        root,
        graph_uses: count_uses(graphs),
        live: options.live,
        builder: Builder::with_capacity(root.nodes.len()),
        scopes: Scopes::new(graphs.len() as u32 - 1),
        discards: Discards::new(graphs, options),
        params: Vec::new(),
        mesh_inputs: Vec::new(),
        root_values: vec![None; root.output_count as usize],
        values: FxHashMap::default(),
        stack: Vec::new(),
        loops: Vec::new(),
        open_loops: FxHashMap::default(),
        loop_sites: Vec::new(),
        variations: Vec::new(),
        shifted: FxHashMap::default(),
        unclamped: FxHashMap::default(),
        displacement: Displacement::None,
        ports: PortTypes {
            inputs: TypesByNode::new(root.nodes.iter().map(|node| node.inputs.start), root.feeds.len() as u32),
            outputs: TypesByNode::new(root.nodes.iter().map(|node| node.first_output), root.output_count),
        },
        problems,
        is_too_large: false,
    };
    lowering.declare_params();
    lowering.declare_mesh_inputs(options);
    lowering.declare_fixed_params();
    let mut lower_goal = |goal: &Goal| {
        let (mut outputs, material, probe_width) = lowering.outputs(goal);
        if probe_width.is_none() {
            lowering.discards.clip(&mut lowering.builder, &mut outputs);
        }
        (outputs, material, probe_width, lowering.scopes.context_count())
    };
    // Previews are of the graph as it is drawn, so that comes first even if one node is shown.
    let is_drawn = options.live && root.output.is_some();
    let own = (is_drawn && options.goal != Goal::Output).then(|| lower_goal(&Goal::Output));
    let of_goal = lower_goal(&options.goal);
    let (own_outputs, own_material, _, used_contexts) = own.as_ref().unwrap_or(&of_goal);
    let drawn = is_drawn.then(|| DrawnOutputs::new(own_outputs, *own_material));
    let used_contexts = *used_contexts;
    let (outputs, material, probe_width, _) = of_goal;
    let watched = options.watch.iter().map(|wire| lowering.number_at(wire).ok()).collect();
    if !options.live {
        // The rest is only checked, so a normal need not be worked out for it.
        lowering.displacement = Displacement::None;
    }
    lowering.visit_the_rest();
    lowering.warn_of_color_as_normal();
    let output_ports = lowering.output_ports();
    let live =
        if options.live { LiveIndex { drawn, ..lowering.live_index(used_contexts) } } else { Default::default() };

    let Lowering { builder, ports, problems, loop_sites, scopes, .. } = lowering;
    let name = &root.graph.settings.name;
    let mut program = Program {
        name: if name.is_empty() { root.file.stem().into_owned() } else { name.clone() },
        material,
        problems: Problems::from_iter(problems),
        instructions: builder.instructions,
        slots: builder.slots,
        presets: Default::default(),
        callees: builder.callees,
        outputs,
        watched,
        probe_width,
        is_preview: options.goal != Goal::Output,
        is_live: options.live,
        previews: Default::default(),
        has_environment: options.environment,
        node_ids: Vec::from_iter(root.graph.nodes.keys().cloned()).into(),
        fragment: Schedule::default(),
        vertex: Schedule::default(),
        has_at: scopes.has_at(),
        ports,
        live,
        loops: loop_sites,
        derivative_loops: Default::default(),
        counts: FxHashMap::default(),
    };
    if let Some(ports) = output_ports {
        infer_image_uses(&mut program, &ports);
    }
    program.fold_fixed();
    program.schedule_outputs(|_| true);
    program
}

impl<'a> Lowering<'a> {
    #[inline]
    pub fn graph(&self, site: Site) -> &'a Checked<'a> {
        if site.context == ROOT { self.root } else { &self.graphs[self.scopes.scope(site.context).graph as usize] }
    }

    /// Inside a subgraph, the node of the graph being compiled that leads there.
    #[inline]
    pub fn origin(&self, site: Site) -> Option<u32> {
        if site.context == ROOT { None } else { self.scopes.scope(site.context).origin }
    }

    /// An output's value if it is known. If not, it is put on the stack.
    #[inline(always)]
    pub fn demand(&mut self, site: Site, output: u32) -> Option<Id> {
        let site = if site.context == ROOT { site } else { self.outside_loops(site) };
        let known = self.known(site, output);
        if known.is_none() {
            self.stack.push(Demand { site, output, has_asked: false });
        }
        known
    }

    /// A node that a loop does not change is evaluated outside it, so that it is expanded only once.
    fn outside_loops(&mut self, mut site: Site) -> Site {
        while let ScopeKind::Loop { start, .. } = self.scopes.scope(site.context).kind
            && !self.graph(site).zones[site.node as usize].contains(&start)
        {
            site.context = self.scopes.leave(site.context);
        }
        site
    }

    #[inline(always)]
    pub fn known(&self, site: Site, output: u32) -> Option<Id> {
        match site.context {
            ROOT => self.root_values[(self.root.nodes[site.node as usize].first_output + output) as usize],
            _ => self.known_elsewhere(site, output),
        }
    }

    #[inline(never)]
    fn known_elsewhere(&self, site: Site, output: u32) -> Option<Id> {
        self.values.get(&(site, output)).copied()
    }

    #[inline]
    pub fn learn(&mut self, site: Site, output: u32, value: Id) {
        if self.origin(site).is_none() {
            let index = (self.root.nodes[site.node as usize].first_output + output) as usize;
            self.ports.outputs.types[index] = self.builder.ty(value);
            if site.context == ROOT {
                self.root_values[index] = Some(value);
                return;
            }
        }
        self.values.insert((site, output), value);
    }

    /// Asks for all that is wired to a function in the root context. That is much cheaper than finding out while fitting
    /// each input to its port.
    fn demand_wires(&mut self, site: Site) {
        let root = self.root;
        let is_function = |signature: &Signature| matches!(signature.body, Body::Function(_));
        if site.context != ROOT || !root.signature(site.node).is_some_and(is_function) || root.node(site.node).muted {
            return;
        }
        let depth = self.stack.len();
        for feed in root.feeds(site.node) {
            match *feed {
                Feed::Wire { node, output } => _ = self.demand(Site { context: ROOT, node }, output),
                // Images are numbered as they are met, and a node's own come before those upstream.
                Feed::Default | Feed::Value(Value::Texture(_) | Value::Volume(_)) => return self.stack.truncate(depth),
                Feed::Param(_) | Feed::Value(_) => {}
            }
        }
    }

    /// Runs `step` until it has all that it asks for.
    pub fn run<T>(&mut self, step: impl Fn(&mut Self) -> Option<T>) -> T {
        loop {
            match step(self) {
                Some(value) => return value,
                None => self.meet_demands(),
            }
        }
    }

    fn meet_demands(&mut self) {
        while let Some(top) = self.stack.last_mut() {
            let Demand { site, output, has_asked } = *top;
            top.has_asked = true;
            let depth = self.stack.len();
            if self.known(site, output).is_some() {
                self.stack.pop();
                continue;
            }
            if !has_asked {
                self.demand_wires(site);
            }
            if self.stack.len() == depth
                && let Some(value) = self.step(site, output)
            {
                self.learn(site, output, value);
                self.stack.truncate(depth - 1);
            } else {
                // The first input should be computed, and so written, first.
                self.stack[depth..].reverse();
            }
        }
    }

    fn step(&mut self, site: Site, output: u32) -> Option<Id> {
        self.builder.origin = self.origin(site).unwrap_or(site.node);
        if site.context != ROOT && self.values.len() + self.stack.len() >= MAX_EXPANDED {
            if !std::mem::replace(&mut self.is_too_large, true) {
                let message =
                    format!("subgraphs, loops and `at` expand to more than the limit of {MAX_EXPANDED} nodes");
                self.problems.push(self.root.at_node(Problem::error(message), self.builder.origin));
            }
            return Some(self.builder.zero());
        }
        let known = self.builder.instructions.len();
        let value = self.node(site, output)?;
        let (id, node) = self.graph(site).graph.nodes.get_index(site.node as usize).expect("a checked index");
        // Only the library's nodes nest, and their ids start as their ops do until they are named.
        let starts_as_op = id.len() >= node.op.len() && id.bytes().zip(node.op.bytes()).all(|(a, b)| a == b);
        if value.index() >= known && starts_as_op && !node.is_named_by(id) {
            self.builder.instructions[value.index()].is_named = false;
        }
        Some(value)
    }

    /// Evaluates what the goal did not reach, for its types and its problems.
    fn visit_the_rest(&mut self) {
        for node in 0..self.root.nodes.len() as u32 {
            let (site, Some(signature)) = (Site { context: ROOT, node }, self.root.signature(node)) else { continue };
            let first = self.root.nodes[node as usize].first_output as usize;
            for (output, port) in signature.outputs.iter().enumerate() {
                if port.ty == Type::Zone {
                    self.ports.outputs.types[first + output] = Type::Zone;
                } else if self.ports.outputs.types[first + output] == Type::Any {
                    self.run(|lowering| lowering.demand(site, output as u32));
                }
            }
            if signature.outputs.is_empty() {
                for port in (0..signature.inputs.len()).filter(|&port| signature.inputs[port].ty != Type::Zone) {
                    self.run(|lowering| lowering.input(site, port));
                }
            }
        }
    }

    /// Where a problem with a node belongs: there, and at the node that uses its subgraph.
    pub fn places(&self, site: Site, port: Option<usize>) -> Vec<(Location, Place)> {
        let graph = self.graph(site);
        let mut places = Vec::new();
        if let Some(origin) = self.origin(site) {
            places.push((self.root.file.clone(), self.root.place(origin, None)));
        }
        // Nobody can edit the inside of a built-in subgraph.
        if places.is_empty() || graph.file.path().is_some() {
            places.push((graph.file.clone(), graph.place(site.node, port)));
        }
        places
    }

    pub fn report(&mut self, site: Site, port: Option<usize>, problem: Problem) {
        for (file, place) in self.places(site, port) {
            self.problems.push(Problem { file: Some(file), place, ..problem.clone() });
        }
    }

    /// The outermost node on the way here that is the library's, or one of several uses of its subgraph. Other
    /// subgraphs only tidy a graph, so their variables keep the names that they would have in it.
    fn name_prefix(&self, site: Site) -> Option<&'a Name> {
        let calls = self.scopes.calls(site.context).map(|(graph, node)| (&self.graphs[graph as usize], node));
        let is_shared = |graph: &Checked, node: u32| self.graph_uses[graph.nodes[node as usize].subgraph as usize] > 1;
        let prefixes = calls.filter(|&(graph, node)| graph.node(node).subgraph().is_none() || is_shared(graph, node));
        prefixes.last().map(|(graph, node)| graph.id(node))
    }

    /// Gives the name for a variable of this node. It is worked out only if a new instruction needs it.
    #[inline]
    pub fn label(&self, site: Site, port: Option<&'a str>) -> impl FnOnce() -> Name + use<'a> {
        let id = self.graph(site).id(site.node);
        let caller = self.origin(site).and_then(|_| self.name_prefix(site));
        move || {
            let own = display_name(id);
            match (caller.map(|caller| display_name(caller)), port) {
                (None, None) if own.is_empty() => "value".into(),
                (None, None) if own.len() == id.len() => id.clone(),
                (None, None) => own.into(),
                (None, Some(port)) => format_smolstr!("{own}_{port}"),
                (Some(caller), None) => format_smolstr!("{caller}_{own}"),
                (Some(caller), Some(port)) => format_smolstr!("{caller}_{own}_{port}"),
            }
        }
    }
}
