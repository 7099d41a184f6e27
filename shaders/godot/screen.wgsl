//! The stages of a screen graph. `wgsl::expand` fills this in.
//!
//! `screen_pass.gd` runs `fragment()` too, so it may use only the built-ins that are declared there.
fn vertex() {
    // Any quad covers the screen.
    POSITION = vec4f(UV * 2.0 - 1.0, 1.0, 1.0);
}

fn fragment() {
    $fragment_inputs
    let result = $fragment_call;
#if opaque
    ALBEDO = to_output(result.rgb);
#else
    let behind = host_scene_color(SCREEN_UV);
#endif
#if alpha
    ALBEDO = to_output(mix(behind, result.rgb, result.a));
#endif
#if additive
    ALBEDO = to_output(behind + result.rgb * result.a);
#endif
#if premultiplied
    ALBEDO = to_output(result.rgb + behind * (1.0 - result.a));
#endif
#if multiply
    ALBEDO = to_output(behind * mix(vec3f(1.0), result.rgb, result.a));
#endif
}
