//! The entry points of a screen graph. `wgsl::expand` fills this in.
struct Varyings {
    clip: vec4f,
#if position
    position: vec3f,
#endif
#if to_eye
    to_eye: vec3f,
#endif
#if normal
    normal: vec3f,
#endif
#if uv
    uv: vec2f,
#endif
#if color
    color: vec4f,
#endif
#if tangent
    tangent: vec4f,
#endif
#if uv2
    uv2: vec2f,
#endif
#if particle
    particle: vec2f,
#endif
}

/// One triangle that covers the screen: draw three vertices, with no buffers.
@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    var v: Varyings;
    v.clip = clip;
#if position
    v.position = host_scene_position(clip.xy / view.size);
#endif
#if to_eye
    v.to_eye = view.world_from_view[3].xyz - v.position;
#endif
#if normal
    v.normal = view.world_from_view[2].xyz;
#endif
#if uv
    v.uv = clip.xy / view.size;
#endif
#if color
    v.color = vec4f(1.0);
#endif
#if tangent
    v.tangent = vec4f(view.world_from_view[0].xyz, 1.0);
#endif
#if uv2
    v.uv2 = clip.xy / view.size;
#endif
    $fragment_inputs
#if fragment_output
    let color = $fragment_call;
    return $fragment_output;
#else
    return $fragment_call;
#endif
}
