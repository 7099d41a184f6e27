struct Params {
    color: vec4f,
    threshold: f32,
}

@group(3) @binding(0) var<uniform> params: Params;

@fragment
fn fragment(in: VertexOutput, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    // Bevy's perspective depth is the near plane's distance over the point's.
    let near = view.clip_from_view[3][2];
    let gap = near / prepass_depth(in.position, sample) - near / in.position.z;
    let t = saturate(gap * params.threshold);
    let color = vec4f(params.color.rgb, params.color.a * t * t * t * (t * (t * 6.0 - 15.0) + 10.0));
    return apply_fog(fog, color, in.world_position.xyz, view.world_position, in.position.xy);
}
