//! Fills a G-buffer, in place of the fragment stage of `shaders/host/surface.wgsl`. `wgsl::expand` fills this in.

// A draw's order is twice its item's number, and one more in the second pass.
@fragment
fn fs_main(v: Varyings, @builtin(front_facing) front: bool) -> SurfaceTexels {
    is_front_face = front;
    $fragment_inputs
    // It only discards.
    $fragment_call;
    let common_inputs = pack_common_inputs(v, v.order.x / 2u);
    let other_inputs = pack_other_inputs(v);
    let is_second = v.order.x % 2u == 1u;
    return SurfaceTexels(
        select(common_inputs.first, other_inputs.first, is_second),
        select(common_inputs.second, other_inputs.second, is_second),
    );
}
