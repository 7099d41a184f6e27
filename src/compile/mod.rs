//! Turns a graph into a checked program in SSA form.
//!
//! `check` resolves names and reports what is wrong, `lower` expands subgraphs, loops and `at` while it merges equal
//! instructions, and `schedule` drops the dead ones and puts each where it runs least often.

mod check;
mod cost;
mod lower;
mod order;
mod program;
mod schedule;

pub use cost::Cost;
pub use program::{Callee, Id, Instruction, LoopParts, Op, Outputs, Program, Slot};
pub use schedule::{Schedule, ShaderStage};

use crate::document::Wire;
use crate::project::Source;

/// The most passes of one loop.
pub const MAX_PASSES: u32 = 1024;
/// The most passes of nested loops together, for one pixel.
pub const MAX_NESTED_PASSES: u32 = 65_536;
/// How deep loops may nest.
pub const MAX_LOOP_DEPTH: usize = 8;
/// The most nodes once subgraphs, loops and `at` are expanded.
pub const MAX_EXPANDED: usize = 1_000_000;
/// The most operations for one pixel, loops counted.
pub const MAX_OPERATIONS: u64 = 20_000_000;
/// The most textures and volumes that one graph reads: WebGPU's 16, less those of the scene.
pub const MAX_TEXTURES: usize = 10;
/// The most `per_vertex` values.
pub const MAX_VARYINGS: usize = 8;

/// What the program draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Goal {
    /// The graph's output node.
    #[default]
    Output,
    /// One node's value as an opaque colour.
    Show(Wire),
    /// One node's value, with every lane untouched.
    Probe(Wire),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Keeps the values that a user can drag out of the code, so that changing one leaves the shader as it is.
    pub live: bool,
    /// Further values to compute, for thumbnails and the pixel inspector. See [`Program::watched`].
    pub watch: Vec<Wire>,
}

/// Always gives a program that runs: whatever has a problem gives its default, or 0.
pub fn compile(source: Source, options: &Options) -> Program {
    let (graphs, problems) = check::check(source);
    let mut program = lower::lower(&graphs, options, problems);
    program.enforce_limits(source.file);
    program
}
