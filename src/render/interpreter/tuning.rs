//! The numbers by which the interpreter differs between adapters. Nothing else does.

use super::shader::MOST_STEPS;
use crate::render::device::gpu::Gpu;
use crate::render::device::mesa;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How many of the commonest nodes it has beside the graph's own.
    pub everyday_nodes: usize,
    /// The share of its operations that a case of a `switch` costs when another is chosen.
    pub unchosen_cost: f64,
    /// For one pixel.
    pub most_steps: u64,
}

impl Tuning {
    /// A software driver runs every case of a `switch`, so each opcode slows every step. The nodes' own loops need some
    /// of its iterations.
    pub const SOFTWARE: Tuning =
        Tuning { everyday_nodes: 17, unchosen_cost: 1.0, most_steps: mesa::MOST_ITERATIONS - 5_000 };
    /// Direct3D's FXC takes longer for each opcode.
    pub const HARDWARE: Tuning = Tuning { everyday_nodes: 24, unchosen_cost: 0.0, most_steps: MOST_STEPS };

    pub fn of(gpu: &Gpu) -> Tuning {
        if gpu.is_software() { Tuning::SOFTWARE } else { Tuning::HARDWARE }
    }
}
