//! Repeat zones.

use super::builder::Args;
use super::lowering::{Loop, Lowering, Site};
use super::scope::ScopeKind;
use crate::compile::checked::Feed;
use crate::compile::instruction::{Id, Op};
use crate::compile::program::LoopSite;
use crate::library::Type;
use smallvec::smallvec;

/// `repeat` has `count` before its carried inputs, and `index` and `zone` before its carried outputs.
const START_INPUTS: usize = 1;
const COUNT: usize = 0;
const START_OUTPUTS: u32 = 2;
/// `repeat_end` has `zone` and `stop` before its carried inputs.
const END_INPUTS: usize = 2;
const STOP: usize = 1;

impl Lowering<'_> {
    pub(super) fn loop_start(&mut self, site: Site, output: u32) -> Option<Id> {
        let carried = output.checked_sub(START_OUTPUTS);
        // Seen from outside its loop, as by a probe, a value is that of the first iteration.
        let Some(of_loop) = self.scopes.enclosing_loop(site.context, site.node) else {
            return match carried {
                Some(index) => self.input(site, START_INPUTS + index as usize),
                None => Some(self.builder.zero()),
            };
        };
        let label = self.label(site, Some(&self.signature(site).outputs[output as usize].name));
        let (op, ty) = match carried {
            Some(index) => (Op::Carried { of_loop, index }, self.loops[of_loop as usize].types[index as usize]),
            None => (Op::Index(of_loop), Type::Float),
        };
        Some(self.builder.emit(op, Args::new(), ty, label))
    }

    pub(super) fn loop_end(&mut self, site: Site, output: u32) -> Option<Id> {
        let graph = self.graph(site);
        let signature = self.signature(site);
        let Some(start) = graph.zone_start(site.node).map(|node| Site { node, ..site }) else {
            return Some(self.builder.zero());
        };
        // Muting either end takes the whole loop out.
        if graph.node(start.node).muted || graph.node(site.node).muted {
            return self.input(start, START_INPUTS + output as usize);
        }
        let carried = signature.outputs.len();
        let opening = self.inputs(start, 0..START_INPUTS + carried)?;
        let count = opening[COUNT];
        let first = &opening[START_INPUTS..];
        let mut types: Vec<Type> = first.iter().map(|value| self.builder.ty(*value)).collect();
        let (number, next, stop) = loop {
            let number = match self.open_loops.get(&site) {
                Some(&number) => number,
                None => self.open_loop(site, start.node, types, first),
            };
            let body = Site { context: self.loops[number as usize].body, ..site };
            let stop = self.input(body, STOP);
            // A carried value with nothing wired at the end stays as it is.
            let next: Args = (0..carried)
                .filter_map(|index| match graph.feeds(site.node)[END_INPUTS + index] {
                    Feed::Default => self.demand(Site { node: start.node, ..body }, START_OUTPUTS + index as u32),
                    _ => self.input(body, END_INPUTS + index),
                })
                .collect();
            let stop = stop.filter(|_| next.len() == carried)?;
            self.open_loops.remove(&site);
            // A float that is given a vector for the next iteration was a vector all along, so the body is built again.
            let known = &self.loops[number as usize].types;
            types = known
                .iter()
                .zip(&next)
                .map(|(ty, next)| if *ty == Type::Float { self.builder.ty(*next) } else { *ty })
                .collect();
            if types == *known {
                break (number, next, stop);
            }
        };

        let per_iteration = [&next[..], &[stop]].concat();
        let mut first: Args =
            (0..carried).map(|index| self.fit(start, START_INPUTS + index, first[index], types[index])).collect();
        let mut next: Args =
            (0..carried).map(|index| self.fit(site, END_INPUTS + index, next[index], types[index])).collect();
        self.carry_shifted(number, &mut first, &mut next);
        let flag_index = first.len() as u32;
        let discarded = self.discards.carry(&mut self.builder, number, flag_index, &per_iteration);
        if let Some(flag) = discarded {
            first.push(self.builder.zero());
            next.push(flag);
        }
        let args = [count].into_iter().chain(first).chain(next).chain([stop]).collect();
        let whole = self.builder.emit(Op::Loop(number), args, Type::Zone, self.label(start, None));
        self.loop_sites.push(LoopSite { id: whole, places: self.places(start, Some(COUNT)) });
        for (index, port) in signature.outputs.iter().enumerate() {
            let label = self.label(start, Some(&port.name));
            let result = self.builder.emit(Op::LoopResult(index as u32), smallvec![whole], types[index], label);
            self.learn(site, index as u32, result);
        }
        for (index, shifted) in (carried as u32..).zip(&self.loops[number as usize].shifted) {
            let label = self.label(start, Some("shifted"));
            self.builder.emit(Op::LoopResult(index), smallvec![whole], types[shifted.index], label);
        }
        if discarded.is_some() {
            self.discards.finish_loop(&mut self.builder, whole, flag_index);
        }
        self.known(site, output)
    }

    fn open_loop(&mut self, end: Site, start: u32, types: Vec<Type>, first: &[Id]) -> u32 {
        let number = self.loops.len() as u32;
        let graph = self.scopes.scope(end.context).graph;
        let body = self.scopes.enter(end.context, ScopeKind::Loop { start, number }, graph);
        self.loops.push(Loop { body, types, first: first.into(), shifted: Vec::new() });
        self.open_loops.insert(end, number);
        number
    }
}
