//! Turns a graph into a checked program in SSA form.
//!
//! `check` resolves names and reports what is wrong, `lower` expands subgraphs, loops and `at` while it merges equal
//! instructions, and `schedule` drops the dead ones and puts each where it runs least often.

mod check;
mod checked;
mod cost;
mod counts;
mod enforce;
mod fold;
mod images;
mod instruction;
mod limits;
mod live;
mod lower;
mod options;
mod order;
mod parts;
mod presets;
mod previews;
mod program;
mod schedule;
mod slot;
mod uniformity;

pub use cost::Cost;
pub use instruction::{Callee, Id, Instruction, LoopParts, Op};
pub use limits::*;
pub use options::{Goal, Options};
pub use parts::{Outlined, Part};
pub use previews::{Coverage, Iterated, IterationChoices, PickedLoop, Previews, ShownNode};
pub use program::{Outputs, Program};
pub use schedule::{Schedule, ShaderStage};
pub use slot::{Clip, GRADIENT_BYTES, ImageUse, Slot};

use crate::project::Source;

/// Always gives a program that runs: whatever has a problem gives its default, or 0.
pub fn compile(source: Source, options: &Options) -> Program {
    let (graphs, problems) = check::check(source);
    let mut program = lower::lower(&graphs, options, problems);
    program.enforce_rules(source.file);
    program.check_presets_and_keys(source);
    if options.live {
        program.add_previews(options);
    }
    program
}
