// `vertical_fog` by hand, under either lens.

struct Params {
    color: vec4f,
    threshold: f32,
}

@group(2) @binding(0) var<uniform> params: Params;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
}

@vertex
fn vs_main(@location(0) local: vec3f) -> Varyings {
    let world = world_position(local);
    return Varyings(view.clip_from_world * vec4f(world, 1.0), world - eye());
}

@fragment
fn fs_main(v: Varyings) -> @location(0) vec4f {
    let depth = textureLoad(scene_depth_texture, vec2i(v.clip.xy), 0).x;
    let behind = view.view_from_clip[2].zw * depth + view.view_from_clip[3].zw;
    let scene_depth = select(-behind.x / behind.y, 1e6, depth == view.sky_depth);
    let d = saturate(params.threshold * (scene_depth + dot(v.from_eye, view.world_from_view[2].xyz)));
    let alpha = params.color.a * d * d * d * (d * (6.0 * d - 15.0) + 10.0);
    return vec4f(through_fog(params.color.rgb, length(v.from_eye)), alpha);
}
