//! The stages of a material for a mesh. `wgsl::expand` fills this in.
#if vertex
fn vertex() {
#if world_tangent
    world_tangent = surface_tangent();
#endif
#if age_and_random
    age_and_random = particle_state();
#endif
#if corner
    // CUSTOM0 is an offset along the camera's axes. Other meshes do not have it, and stay as they are.
    let stretch = vec3f(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
    VERTEX += (INV_VIEW_MATRIX * vec4f(CUSTOM0.xyz * stretch, 0.0)).xyz;
    if any(CUSTOM0.xyz != vec3f(0.0)) {
        NORMAL = INV_VIEW_MATRIX[2].xyz;
#if world_tangent
        world_tangent = vec4f((INV_VIEW_MATRIX * vec4f(CUSTOM1.zw, 0.0, 0.0)).xyz, 1.0);
#endif
#if age_and_random
        age_and_random = CUSTOM1.xy;
#endif
    }
#endif
#if world_from_local
    world_from_local = MODEL_MATRIX;
#endif
#if local_from_world
    local_from_world = inverse(MODEL_MATRIX);
#endif
    $vertex_stage
}
#endif

fn fragment() {
#if two_passes
    if is_front() == draws_back_faces {
        discard;
    }
#endif
    $fragment_inputs
    let result = $fragment_call;
#if lit
    ALBEDO = to_output(result.color);
    $surface_outputs
#endif
#if opaque
#if unlit
    ALBEDO = to_output(result.rgb);
#endif
#endif
#if alpha
#if unlit
    ALBEDO = to_output(result.rgb);
#endif
    ALPHA = $alpha;
    // Multiplying here, and not in the blend, keeps bright colours in the Mobile renderer.
    PREMUL_ALPHA_FACTOR = ALPHA;
#endif
#if own_fog
#if fog
    let visibility = exp(-distance_fog.w * length(VERTEX));
#endif
#if additive
    FOG = vec4f(vec3f(0.0), 1.0 - $alpha$through_fog);
#endif
#if premultiplied
    ALPHA = $alpha;
    FOG = vec4f(distance_fog.rgb * ALPHA, 1.0 - visibility);
#endif
#if multiply
#if unlit
    ALBEDO = to_output(result.rgb);
#endif
    FOG = vec4f(vec3f(1.0), 1.0 - $alpha$through_fog);
    // The Mobile renderer halves what a shader gives, unless the viewport is HDR.
    PREMUL_ALPHA_FACTOR = select(1.0, 2.0, IS_MOBILE && !is_hdr_viewport);
#endif
#else
#if additive
#if gain
    ALBEDO = to_output(min(result.rgb * result.a, vec3f(BRIGHTEST)) * GAIN);
    PREMUL_ALPHA_FACTOR = 1.0 / GAIN;
#else
    ALBEDO = to_output(result.rgb * result.a);
#endif
#endif
#if premultiplied
    ALPHA = $alpha;
#if gain
    PREMUL_ALPHA_FACTOR = max(ALPHA, 1.0 / GAIN);
    ALBEDO = to_output(min(result.rgb, vec3f(BRIGHTEST)) / PREMUL_ALPHA_FACTOR);
#else
#if unlit
    ALBEDO = to_output(result.rgb);
#endif
#endif
#endif
#endif
}
