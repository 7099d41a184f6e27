//! What keeps the loops in users' files of nodes finite.

var<private> loop_passes_left: i32 = 65536;

/// Joins the condition of each loop in a user's file of nodes, so that none can hang the GPU.
fn take_loop_pass() -> bool {
    loop_passes_left--;
    return loop_passes_left >= 0;
}
