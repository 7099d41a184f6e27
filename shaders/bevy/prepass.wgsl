//! The fragment stage in Bevy's prepass and shadow passes, for a graph that moves vertices or discards pixels.
//! It ends with a declaration, since the linker drops an `#endif` that has none after it.
#ifndef PREPASS_FRAGMENT
@fragment
fn fragment(v: Varyings, @builtin(front_facing) front: bool) {
    clip_pixel(v, front);
}
#endif // PREPASS_FRAGMENT
#ifdef PREPASS_FRAGMENT
@fragment
fn fragment(v: Varyings, @builtin(front_facing) front: bool) -> bevy_prepass::FragmentOutput {
    clip_pixel(v, front);
    var out: bevy_prepass::FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4f(normalize(select(-v.normal, v.normal, front)) * 0.5 + 0.5, 1.0);
#endif // NORMAL_PREPASS
#ifdef MOTION_VECTOR_PREPASS
    let now = bevy_view.unjittered_clip_from_world * vec4f(v.position, 1.0);
    let before = bevy_previous_clip_from_world() * vec4f(v.position - v.bevy_motion, 1.0);
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2f(0.5, -0.5);
#endif // MOTION_VECTOR_PREPASS
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = v.clip.z;
#endif // UNCLIPPED_DEPTH_ORTHO_EMULATION
    return out;
}
#endif // PREPASS_FRAGMENT

/// Discards the pixels that the graph does.
fn clip_pixel(varyings: Varyings, front: bool) {
    read_bevy(varyings.instance);
    is_front_face = front;
    var v = varyings;
    v.clip -= vec4f(bevy_view.viewport.xy, 0.0, 0.0);
    $fragment_inputs
    let unused = $fragment_call;
}
