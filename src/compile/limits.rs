//! The limits on a graph, which `docs/limits.md` lists.

/// The most iterations of one loop.
pub const MAX_ITERATIONS: u32 = 1024;
/// The most iterations of a loop for one pixel, over all those of the loops around it.
pub const MAX_NESTED_ITERATIONS: u32 = 65_536;
/// How deep loops may nest.
pub const MAX_LOOP_DEPTH: usize = 8;
/// The most nodes once subgraphs, loops and `at` are expanded.
pub const MAX_EXPANDED: usize = 1_000_000;
/// The most operations for one pixel, loops counted.
pub const MAX_OPERATIONS: u64 = 20_000_000;
/// The most textures and volumes that one graph reads: WebGPU's 16, less those of the scene.
pub const MAX_TEXTURES: usize = 10;
/// The most bytes of a graph's parameters: every adapter's uniform buffer, less one float, since a struct can have
/// no more fields than that.
pub const MAX_PARAM_BYTES: usize = (1 << 16) - 4;
/// The most `per_vertex` values.
pub const MAX_VARYINGS: usize = 8;
