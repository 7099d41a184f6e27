//! Builds a live program's index of outputs and values.

use super::builder::ConstantKey;
use super::lowering::{Lowering, Site};
use super::scope::{ContextId, ROOT};
use crate::compile::checked::Feed;
use crate::compile::instruction::{Id, Op};
use crate::compile::live::{GraphValues, LiveIndex};
use crate::document::{ValueKey, Wire};
use crate::library::{Body, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

impl Lowering<'_> {
    /// Call last. A node that only an `at` outside all loops evaluates is evaluated once more, as seen from outside.
    /// The outputs were lowered in the first `used_contexts` contexts.
    pub(super) fn live_index(&mut self, used_contexts: ContextId) -> LiveIndex {
        let mut sites = self.shown_sites(used_contexts);
        // What is found only for a thumbnail's sake must not change the graph's types or problems.
        let ports = self.ports.clone();
        let problems = self.problems.len();
        let mut index = LiveIndex::default();
        index.outputs.reserve(self.root.nodes.len());
        for node in 0..self.root.nodes.len() as u32 {
            let Some(signature) = self.root.signature(node) else { continue };
            let id = self.root.id(node);
            let mut outputs = SmallVec::new();
            for (output, port) in (0..).zip(&signature.outputs) {
                let in_loop = sites.as_mut().and_then(|sites| self.shown_site(sites, node, output));
                let (site, output) = in_loop.unwrap_or((Site { context: ROOT, node }, output));
                let value = (port.ty != Type::Zone).then(|| self.run(|lowering| lowering.demand(site, output)));
                outputs.push((port.name.clone(), value.filter(|value| self.builder.ty(*value).is_number())));
            }
            // The output node has no outputs, and is asked about by the names of its inputs.
            for port in signature.inputs.iter().filter(|_| self.root.output == Some(node)) {
                let wire = Wire { node: id.clone(), port: Some(port.name.clone()) };
                outputs.push((port.name.clone(), self.number_at(&wire).ok()));
            }
            index.outputs.insert(id.clone(), outputs);
        }
        self.ports = ports;
        self.problems.truncate(problems);
        if sites.is_some() {
            self.drop_late_shifts();
            index.loops = self.loop_sources();
        }

        let root = self.graphs.len() - 1;
        for (number, (graph, slots)) in self.graphs.iter().zip(self.value_slots()).enumerate() {
            let is_in_code = number != root && graph.file.path().is_none();
            let values = if is_in_code { GraphValues::InCode } else { GraphValues::InSlots(slots) };
            index.graphs.insert(graph.file.clone(), values);
        }
        index
    }

    /// For each of the graphs.
    fn value_slots(&self) -> Vec<FxHashMap<ValueKey, SmallVec<[u32; 1]>>> {
        let mut slots = vec![FxHashMap::<ValueKey, SmallVec<[u32; 1]>>::default(); self.graphs.len()];
        let mut add = |graph: usize, key, id: Id| {
            if let Op::Slot(slot) = self.builder.instructions[id.index()].op {
                slots[graph].entry(key).or_default().push(slot);
            }
        };
        for (name, id) in self.root.graph.params.keys().zip(&self.params) {
            add(self.graphs.len() - 1, ValueKey::Param(name.clone()), *id);
        }
        for (key, id) in self.builder.constants() {
            let ConstantKey::Port(number, node, input) = *key else { continue };
            let graph = &self.graphs[number as usize];
            let Some(signature) = graph.signature(node) else { continue };
            let port = signature.inputs[input as usize].name.clone();
            let is_unset = matches!(graph.feeds(node)[input as usize], Feed::Default);
            if is_unset && matches!(signature.body, Body::Subgraph(_)) {
                add(graph.nodes[node as usize].subgraph as usize, ValueKey::Param(port.clone()), *id);
            }
            // Giving the output node an input that it lacked changes the code.
            if !(is_unset && graph.output == Some(node)) {
                add(number as usize, ValueKey::Input { node: graph.id(node).clone(), port }, *id);
            }
        }
        slots
    }
}
