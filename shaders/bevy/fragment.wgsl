//! The fragment stage of a Bevy material in the main pass.
@fragment
fn fragment(varyings: Varyings, @builtin(front_facing) front: bool$sample_index) -> @location(0) vec4f {
    read_bevy(varyings.instance);
    bevy_pixel = varyings.clip;
    is_front_face = front;
#if sample_index
    depth_sample = index;
#endif
    var v = varyings;
    v.clip -= vec4f(bevy_view.viewport.xy, 0.0, 0.0);
#if reduced
#ifdef SMALL_TARGET
    v.clip = varyings.clip;
    bevy_pixel = vec4f(bevy_view.viewport.xy + pixel_at(v.clip.xy / view.size) + 0.5, v.clip.zw);
#endif // SMALL_TARGET
#endif
    $fragment_inputs
#if lit
    let surface = $fragment_call;
    return finish(vec4f(shade(surface, v.position), surface.alpha), v.position);
#else
    return finish($fragment_call, v.position);
#endif
}
