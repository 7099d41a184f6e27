//! The instructions of a program, in SSA form.

use crate::base::Name;
use crate::library::{Function, Type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::sync::Arc;

/// An instruction, and so its value. An instruction's arguments all come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter or a constant: an index into the program's slots.
    Slot(u32),
    /// Its argument at another width: a float fills the components, and a vector is cut, or padded with 0 and 1 for `w`.
    Convert,
    /// One output of a function in the program's callees, with an argument for each of its inputs.
    Call { callee: u32, output: u32 },
    /// A whole loop, with this number. See [`Instruction::loop_parts`].
    Loop(u32),
    /// The iteration of a loop, counted from 0.
    Index(u32),
    /// A carried value at the start of an iteration.
    Carried { of_loop: u32, index: u32 },
    /// A carried value of the loop that is its argument, after the last iteration.
    LoopResult(u32),
    /// Condition, value if it is not 0, value if it is.
    Branch,
    /// Its argument, computed per vertex and interpolated.
    PerVertex,
    /// A call of the [`Part`](super::Part) with this index. Only [`Program::outline`](super::Program::outline) makes one.
    Part { index: u32, derivatives: bool },
    /// Inside a part, its argument with this index.
    Parameter(u32),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub args: SmallVec<[Id; 4]>,
    /// Never `Any`, `Rgb` or `Color`.
    pub ty: Type,
    /// The index of the node in the compiled graph that it came from, directly or through a subgraph.
    pub origin: u32,
    /// What to name its variable after. Empty for the reading of an unwired input.
    pub label: Name,
    /// Whether the label says more than what kind of node it is.
    pub is_named: bool,
    /// The loops whose iterations change it, outermost first.
    pub loops: SmallVec<[u32; 2]>,
}

pub struct LoopParts<'a> {
    pub count: Id,
    pub first: &'a [Id],
    /// Computed in each iteration, for the next.
    pub next: &'a [Id],
    /// Computed in each iteration: anything but 0 makes it the last.
    pub stop: Id,
}

impl Instruction {
    /// The components of a number; 0 for a gradient, curve, texture or volume.
    pub fn width(&self) -> u8 {
        self.ty.width().unwrap_or(0)
    }

    /// Which output of its function it is; 0 unless it is an [`Op::Call`].
    pub fn output(&self) -> usize {
        if let Op::Call { output, .. } = self.op { output as usize } else { 0 }
    }

    /// Whether it takes derivatives where it may. `derivative_loops` has the numbers of the loops that do.
    pub(super) fn takes_derivatives(&self, callees: &[Callee], derivative_loops: &FxHashSet<u32>) -> bool {
        match self.op {
            Op::Call { callee, .. } => callees[callee as usize].function.derivatives,
            Op::Loop(number) => derivative_loops.contains(&number),
            Op::Part { derivatives, .. } => derivatives,
            _ => false,
        }
    }

    /// The arguments of an [`Op::Loop`].
    pub fn loop_parts(&self) -> LoopParts<'_> {
        let [count, carried @ .., stop] = &self.args[..] else { unreachable!("a loop has a count and a stop") };
        let (first, next) = carried.split_at(carried.len() / 2);
        LoopParts { count: *count, first, next, stop: *stop }
    }
}

/// A function at the width that `T` has in it.
#[derive(Clone, Debug)]
pub struct Callee {
    pub function: Arc<Function>,
    pub width: u8,
}
