//! The instructions of a program, in SSA form.

use crate::base::Name;
use crate::library::{Function, Type};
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
