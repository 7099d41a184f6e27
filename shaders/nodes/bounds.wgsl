//! What users' files of nodes are rewritten to use: to keep loops of unknown length finite, and to defer a `discard`.

/// Set in place of a `discard`, by the copies that `src/library/deferred.rs` makes.
var<private> wants_to_discard: bool;

var<private> loop_iterations_left: i32;
var<private> runaway_nodes: u32;

/// Gives the next node iterations of its own, unless many have used all of theirs, which would hang the GPU.
fn restart_loops() {
    runaway_nodes += u32(loop_iterations_left < 0);
    loop_iterations_left = select(0, 65536, runaway_nodes < 16u);
}

/// A loop's condition, or false once the node has no iterations left.
fn keep_looping(condition: bool, iterations: i32) -> bool {
    loop_iterations_left = max(loop_iterations_left - select(0, iterations, condition), -1);
    return condition && loop_iterations_left >= 0;
}
