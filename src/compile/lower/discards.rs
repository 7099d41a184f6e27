//! Makes a `discard` count only where its node's value is used: on the side of a branch that is chosen, and in the
//! iterations that a loop makes.
//!
//! Where a call runs does not settle that, since derivatives lift it out of branches. So the node is called
//! without its `discard`, a flag follows its value to the output, and that clips.

use super::builder::Builder;
use crate::base::{Name, Value};
use crate::compile::checked::Checked;
use crate::compile::instruction::{Id, Instruction, Op};
use crate::compile::options::{Goal, Options};
use crate::compile::program::Outputs;
use crate::library::{Function, Library, Primitive, Type};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use std::cell::OnceCell;
use std::sync::Arc;

/// A clip threshold that no alpha reaches.
const CLIP_ALL: f32 = 1e30;

pub struct Discards<'a> {
    graphs: &'a [Checked<'a>],
    /// Other values than the output's are shown, and one node's `discard` must not hide them.
    shows_nodes: bool,
    has_control_flow: OnceCell<bool>,
    /// For each deferred function that has been called, by name, the one that tells whether it discards.
    tests: FxHashMap<Name, Arc<Function>>,
    /// For each value that may discard, the instruction that is not 0 where it does.
    flags: FxHashMap<Id, Id>,
    /// For a loop whose body may discard, the result that tells whether it did.
    loop_flags: FxHashMap<Id, Id>,
    /// The instructions before this one have their flags.
    next: usize,
}

impl<'a> Discards<'a> {
    pub fn new(graphs: &'a [Checked<'a>], options: &Options) -> Discards<'a> {
        Discards {
            graphs,
            shows_nodes: options.live || options.goal != Goal::Output || !options.watch.is_empty(),
            has_control_flow: OnceCell::new(),
            tests: FxHashMap::default(),
            flags: FxHashMap::default(),
            loop_flags: FxHashMap::default(),
            next: 0,
        }
    }

    /// The function to call for a node. With no branch or loop in any graph, it can discard by itself.
    #[inline]
    pub fn callable<'f>(&mut self, function: &'f Arc<Function>) -> &'f Arc<Function> {
        match &function.deferred {
            Some(deferred) if self.shows_nodes || self.has_control_flow() => {
                self.tests.insert(deferred.value.name.clone(), deferred.test.clone());
                &deferred.value
            }
            _ => function,
        }
    }

    fn has_control_flow(&self) -> bool {
        let in_graph = |graph: &Checked| {
            let mut primitives = (0..graph.nodes.len() as u32).filter_map(|node| graph.signature(node)?.primitive());
            primitives.any(|primitive| matches!(primitive, Primitive::Branch | Primitive::Switch | Primitive::Repeat))
        };
        *self.has_control_flow.get_or_init(|| self.graphs.iter().any(in_graph))
    }

    /// Makes the outputs clip the pixels that their nodes discard.
    pub fn clip(&mut self, builder: &mut Builder, outputs: &mut Outputs) {
        let Some(flag) = self.flag_of(builder, &outputs.fragment_roots()) else { return };
        let all = builder.number(&Value::Float(CLIP_ALL));
        let otherwise = outputs.alpha_clip.unwrap_or_else(|| builder.number(&Value::Float(-CLIP_ALL)));
        let label = || Name::new_static("clip_below");
        outputs.alpha_clip = Some(builder.emit(Op::Branch, smallvec![flag, all, otherwise], Type::Float, label));
    }

    /// If an iteration's `values` may discard, the next value of a flag that the loop carries at `index`, from 0.
    pub fn carry(&mut self, builder: &mut Builder, of_loop: u32, index: u32, values: &[Id]) -> Option<Id> {
        let flag = self.flag_of(builder, values)?;
        let so_far = builder.emit(Op::Carried { of_loop, index }, smallvec![], Type::Float, label);
        either(builder, [so_far, flag])
    }

    /// Notes that the finished loop carries a flag at `index`.
    pub fn finish_loop(&mut self, builder: &mut Builder, whole: Id, index: u32) {
        let flag = builder.emit(Op::LoopResult(index), smallvec![whole], Type::Float, label);
        self.loop_flags.insert(whole, flag);
    }

    /// What is not 0 where any of the values discards; `None` if none can.
    fn flag_of(&mut self, builder: &mut Builder, values: &[Id]) -> Option<Id> {
        if self.tests.is_empty() {
            return None;
        }
        let origin = builder.origin;
        for id in (self.next as u32..builder.instructions.len() as u32).map(Id) {
            if let Some(flag) = self.new_flag(builder, id) {
                self.flags.insert(id, flag);
            }
        }
        builder.origin = origin;
        let flag = either(builder, values.iter().filter_map(|value| self.flags.get(value).copied()));
        self.next = builder.instructions.len();
        flag
    }

    /// From the flags of the instruction's arguments.
    fn new_flag(&self, builder: &mut Builder, id: Id) -> Option<Id> {
        let instruction = builder.instructions[id.index()].clone();
        let Instruction { op, args, origin, .. } = &instruction;
        let flag = |arg: &Id| self.flags.get(arg).copied();
        builder.origin = *origin;
        let (always_used, own) = match *op {
            Op::Call { callee, .. } => {
                let callee = builder.callees[callee as usize].clone();
                let test = self.tests.get(&callee.function.name);
                (&args[..], test.map(|test| builder.call(test, callee.width, 0, args.clone(), label)))
            }
            Op::Branch if args[1..].iter().any(|side| flag(side).is_some()) => {
                let zero = builder.zero();
                let chosen = smallvec![args[0], flag(&args[1]).unwrap_or(zero), flag(&args[2]).unwrap_or(zero)];
                (&args[..1], Some(builder.emit(Op::Branch, chosen, Type::Float, label)))
            }
            Op::Loop(_) => (&args[..=instruction.loop_parts().first.len()], self.loop_flags.get(&id).copied()),
            _ => (&args[..], None),
        };
        either(builder, always_used.iter().filter_map(flag).chain(own))
    }
}

fn either(builder: &mut Builder, flags: impl IntoIterator<Item = Id>) -> Option<Id> {
    let max = Library::builtin().function("max");
    flags.into_iter().reduce(|a, b| if a == b { a } else { builder.call(max, 1, 0, smallvec![a, b], label) })
}

fn label() -> Name {
    Name::new_static("discarded")
}
