//! Where a preview evaluates each node: in the loop that evaluates it, if one does, also through an `at`.

use super::lowering::{Lowering, Site};
use super::scope::{ContextId, ScopeKind};
use crate::compile::checked::{Checked, Feed};
use crate::compile::instruction::{Id, Op};
use crate::compile::live::{LoopSource, March};
use crate::library::{Body, Primitive};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The nodes that lead from the graph being compiled into a subgraph, outermost first.
type CallPath = SmallVec<[u32; 2]>;

/// A context in which a loop evaluates a node. Of several, the least is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The graph's outputs do not need it.
    is_unused: bool,
    /// No loop moves its position.
    stands_still: bool,
    /// A point that is computed from another, as one toward the sun is from a step's, comes after that.
    position: Option<Id>,
    loops: usize,
    context: ContextId,
}

#[derive(Clone, Copy, PartialEq)]
enum Placement {
    Outside,
    /// Outside, and computed from a loop's result.
    AfterLoop,
    Inside(Candidate),
}

pub(super) struct ShownSites {
    placements: FxHashMap<(CallPath, u32), Placement>,
    /// The nodes of the graph being compiled that its outputs need.
    used: FxHashSet<u32>,
    /// Those that are subgraphs with a loop.
    looping: FxHashSet<u32>,
}

impl Lowering<'_> {
    /// `None` if the graph has no loop. The outputs were lowered in the first `used_contexts` contexts.
    pub(super) fn shown_sites(&self, used_contexts: ContextId) -> Option<ShownSites> {
        let finished: FxHashSet<u32> = self.finished_loops().map(|(number, _)| number).collect();
        if finished.is_empty() {
            return None;
        }
        let mut best: FxHashMap<(CallPath, u32), Candidate> = FxHashMap::default();
        let mut offer = |Site { context, node }: Site| {
            let loops = self.loops_around(context);
            // The first body of a loop that had to be built again belongs to no loop.
            if loops.iter().all(|number| finished.contains(number)) {
                let position = self.scopes.context(context).position;
                let stands_still = position.is_none_or(|position| self.builder[position].loops.is_empty());
                let is_unused = context >= used_contexts;
                let candidate = Candidate { is_unused, stands_still, position, loops: loops.len(), context };
                let known = best.entry((self.call_path(context), node)).or_insert(candidate);
                *known = candidate.min(*known);
            }
        };
        for (&(site, _), _) in self.values.iter().filter(|(_, value)| !self.builder[**value].loops.is_empty()) {
            offer(site);
        }
        let mut looping = FxHashSet::default();
        for &number in &finished {
            let context = self.loops[number as usize].body;
            if let ScopeKind::Loop { start, .. } = self.scopes.scope(context).kind {
                offer(Site { context, node: start });
            }
            looping.extend(self.scopes.scope(context).origin);
        }
        let mut used = FxHashSet::default();
        let mut stack: Vec<u32> = self.root.output.into_iter().chain(self.root.result).collect();
        while let Some(node) = stack.pop() {
            if used.insert(node) {
                stack.extend(self.root.sources(node));
            }
        }
        let placements = best.into_iter().map(|(node, candidate)| (node, Placement::Inside(candidate))).collect();
        Some(ShownSites { placements, used, looping })
    }

    /// The output to evaluate for one of the graph being compiled, if a loop changes that. A subgraph's output is
    /// followed inward, since the editor leads the wires inside a subgraph out as further outputs.
    pub(super) fn shown_site(&self, sites: &mut ShownSites, mut node: u32, mut output: u32) -> Option<(Site, u32)> {
        let mut graph = self.root;
        let mut path = CallPath::new();
        let mut found = None;
        loop {
            if let Placement::Inside(Candidate { context, .. }) = sites.placement(graph, &path, node) {
                found = Some((Site { context, node }, output));
            }
            let is_subgraph =
                graph.signature(node).is_some_and(|signature| matches!(signature.body, Body::Subgraph(_)));
            if !is_subgraph || graph.node(node).muted {
                return found;
            }
            path.push(node);
            graph = &self.graphs[graph.nodes[node as usize].subgraph as usize];
            match graph.result.and_then(|result| graph.feeds(result).get(output as usize)) {
                Some(&Feed::Wire { node: inner, output: port }) => (node, output) = (inner, port),
                _ => return found,
            }
        }
    }

    /// A finished loop cannot carry what a gradient in its body asks for later. That gradient becomes 0.
    pub(super) fn drop_late_shifts(&mut self) {
        let carried: FxHashMap<u32, usize> =
            self.finished_loops().map(|(number, id)| (number, self.builder[id].loop_parts().first.len())).collect();
        for instruction in &mut self.builder.instructions {
            if let Op::Carried { of_loop, index } = &mut instruction.op
                && carried.get(of_loop).is_some_and(|count| *index as usize >= *count)
            {
                let own = &self.loops[*of_loop as usize];
                *index = own.shifted[*index as usize - own.types.len()].index as u32;
            }
        }
    }

    /// By each finished loop's number.
    pub(super) fn loop_sources(&self) -> FxHashMap<u32, LoopSource> {
        let marches = self.marches();
        let source = |number: u32| {
            let scopes: Vec<_> = self.scopes.outward(self.loops[number as usize].body).collect();
            let nodes = scopes.windows(2).enumerate().rev().filter_map(|(depth, pair)| match pair[0].kind {
                ScopeKind::Call { node } => Some((pair[1].graph, node)),
                ScopeKind::Loop { start, .. } if depth == 0 => Some((pair[1].graph, start)),
                _ => None,
            });
            let path = nodes.map(|(graph, node)| self.graphs[graph as usize].id(node).clone()).collect();
            LoopSource { path, march: marches.get(&number).copied() }
        };
        self.finished_loops().map(|(number, _)| (number, source(number))).collect()
    }

    /// The loops that move the position of an `at`, by number.
    fn marches(&self) -> FxHashMap<u32, March> {
        let mut marches = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut stack: Vec<Id> = self.scopes.positions().collect();
        while let Some(id) = stack.pop() {
            match self.builder[id].op {
                Op::Index(number) => _ = marches.entry(number).or_insert(March::Even),
                Op::Carried { of_loop, .. } => _ = marches.insert(of_loop, March::Uneven),
                _ if !self.builder[id].loops.is_empty() && seen.insert(id) => stack.extend(&self.builder[id].args),
                _ => {}
            }
        }
        marches
    }

    fn finished_loops(&self) -> impl Iterator<Item = (u32, Id)> {
        self.loop_sites.iter().filter_map(|site| match self.builder[site.id].op {
            Op::Loop(number) => Some((number, site.id)),
            _ => None,
        })
    }

    /// The loops that a context is in, or that move its position.
    fn loops_around(&self, context: ContextId) -> SmallVec<[u32; 2]> {
        let position = self.scopes.context(context).position;
        let mut loops = position.map(|position| self.builder[position].loops.clone()).unwrap_or_default();
        for scope in self.scopes.outward(context) {
            if let ScopeKind::Loop { number, .. } = scope.kind
                && !loops.contains(&number)
            {
                loops.push(number);
            }
        }
        loops
    }

    fn call_path(&self, context: ContextId) -> CallPath {
        let mut path: CallPath = self.scopes.calls(context).map(|(_, node)| node).collect();
        path.reverse();
        path
    }
}

impl ShownSites {
    fn placement(&mut self, graph: &Checked, path: &CallPath, node: u32) -> Placement {
        let mut stack = vec![node];
        while let Some(&top) = stack.last() {
            if self.placements.contains_key(&(path.clone(), top)) {
                stack.pop();
                continue;
            }
            let depth = stack.len();
            stack.extend(graph.sources(top).filter(|source| !self.placements.contains_key(&(path.clone(), *source))));
            if stack.len() == depth {
                self.placements.insert((path.clone(), top), self.placement_from_sources(graph, path, top));
            }
        }
        self.placements[&(path.clone(), node)]
    }

    /// A node that is not wired onward yet is shown where its inputs are.
    fn placement_from_sources(&self, graph: &Checked, path: &CallPath, node: u32) -> Placement {
        let of = |source: u32| self.placements[&(path.clone(), source)];
        let is_in_zone = |node: u32| graph.zones.get(node as usize).is_some_and(|zones| !zones.is_empty());
        let ends_loop =
            graph.primitive(node) == Some(Primitive::RepeatEnd) || path.is_empty() && self.looping.contains(&node);
        if !is_in_zone(node) && (ends_loop || graph.sources(node).any(|source| of(source) == Placement::AfterLoop)) {
            return Placement::AfterLoop;
        }
        let is_loose = path.is_empty() && !self.used.contains(&node);
        let is_followed = |source: &u32| if is_in_zone(node) { is_in_zone(*source) && !ends_loop } else { is_loose };
        let inside = graph.sources(node).filter(is_followed).filter_map(|source| match of(source) {
            Placement::Inside(candidate) => Some(candidate),
            _ => None,
        });
        inside.max_by_key(|candidate| candidate.loops).map_or(Placement::Outside, Placement::Inside)
    }
}
