//! The numbers by which the interpreter differs between adapters. Nothing else does.

use super::shader::MOST_STEPS;
use crate::render::device::gpu::Gpu;
use crate::render::device::mesa;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How many of the commonest nodes it has beside the graph's own.
    pub everyday_nodes: usize,
    /// The fewest that it has.
    pub registers: u32,
    /// The share of its operations that a case of a `switch` costs when another is chosen.
    pub unchosen_cost: f64,
    /// For one pixel.
    pub most_steps: u64,
}

impl Tuning {
    /// Each opcode slows every step here, and the nodes' own loops need some of the driver's iterations.
    pub const SOFTWARE: Tuning =
        Tuning { everyday_nodes: 17, registers: 8, unchosen_cost: 1.0, most_steps: mesa::MOST_ITERATIONS - 5_000 };
    /// As large as Direct3D's FXC compiles in about a second.
    pub const HARDWARE: Tuning =
        Tuning { everyday_nodes: 38, registers: 8, unchosen_cost: 0.0, most_steps: MOST_STEPS };

    pub fn of(gpu: &Gpu) -> Tuning {
        if gpu.is_software() { Tuning::SOFTWARE } else { Tuning::HARDWARE }
    }
}
