//! The entry points of a screen graph in Bevy.
struct Varyings {
    clip: vec4f,
    position: vec3f,
    to_eye: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    tangent: vec4f,
    uv2: vec2f,
    particle: vec2f,
}

/// One triangle that covers the camera's viewport.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn bevy_screen_color() -> vec4f {
    var v: Varyings;
    v.clip = bevy_pixel - vec4f(bevy_view.viewport.xy, 0.0, 0.0);
#if position
    v.position = host_scene_position(v.clip.xy / view.size);
#endif
#if to_eye
    v.to_eye = view.world_from_view[3].xyz - v.position;
#endif
#if normal
    v.normal = view.world_from_view[2].xyz;
#endif
#if uv
    v.uv = v.clip.xy / view.size;
#endif
#if color
    v.color = vec4f(1.0);
#endif
#if tangent
    v.tangent = vec4f(view.world_from_view[0].xyz, 1.0);
#endif
#if uv2
    v.uv2 = v.clip.xy / view.size;
#endif
    $fragment_inputs
    return $fragment_call;
}

@fragment
fn fragment(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    read_bevy(0u);
    bevy_pixel = clip;
    var sum = vec4f(0.0);
    for (var index = 0u; index < bevy_depth_samples(); index++) {
        depth_sample = index;
        sum += finish(bevy_screen_color(), vec3f(0.0));
    }
    return sum / f32(bevy_depth_samples());
}
