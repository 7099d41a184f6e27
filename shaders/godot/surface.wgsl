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
#else
#if additive
    ALBEDO = to_output(result.rgb * result.a);
#else
    ALBEDO = to_output(result.rgb);
#endif
#endif
#if covers
    ALPHA = $alpha;
#endif
#if own_fog
#if fog
    let visibility = exp(-distance_fog.w * length(VERTEX));
#endif
#if additive
    FOG = vec4f(vec3f(0.0), 1.0 - $alpha$through_fog);
#endif
#if premultiplied
    FOG = vec4f(distance_fog.rgb * ALPHA, 1.0 - visibility);
#endif
#if multiply
    FOG = vec4f(vec3f(1.0), 1.0 - $alpha$through_fog);
#endif
#endif
}
