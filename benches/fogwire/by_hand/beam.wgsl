// `lighthouse_beam` by hand, under a perspective lens.

struct Params {
    color: vec4f,
    brightness: f32,
    edge: Gradient,
    fade_in: f32,
    flare: f32,
    mist: f32,
}

@group(2) @binding(0) var<uniform> params: Params;
@group(2) @binding(1) var length_texture: texture_2d<f32>;
@group(2) @binding(2) var length_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vs_main(@location(0) local: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Varyings {
    let world = world_position(local);
    return Varyings(view.clip_from_world * vec4f(world, 1.0), world, (vec4f(normal, 0.0) * object.local_from_world).xyz, uv);
}

fn edge_fade(t: f32) -> f32 {
    var last = params.edge.stops[0];
    var value = last.color.r;
    for (var i = 1u; i < params.edge.count; i++) {
        let next = params.edge.stops[i];
        value = mix(value, next.color.r, saturate((t - last.position) / (next.position - last.position)));
        last = next;
    }
    return value;
}

@fragment
fn fs_main(v: Varyings) -> @location(0) vec4f {
    let range = distance(eye(), v.world);
    let to_eye = (eye() - v.world) / range;
    let first = (v.world + view.time * vec3f(-2.5, -0.4, 0.8)) * 0.11;
    let second = first * 2.0 + vec3f(17.31, 5.73, 11.57);
    let third = second * 2.0 + vec3f(17.31, 5.73, 11.57);
    let wisps = (4.0 * value_noise_3d(first) + 2.0 * value_noise_3d(second) + value_noise_3d(third)) / 7.0;
    let air = mix(1.0, smoothstep(0.15, 0.7, wisps), params.mist);
    let reach = textureSample(length_texture, length_sampler, v.uv).r * smoothstep(0.0, params.fade_in, v.uv.y);
    let end_on = 0.1 + 0.9 * dot(normalize(object.world_from_local[1].xyz), to_eye);
    let squared = end_on * end_on;
    let strength = params.brightness * exp(params.flare * squared * squared - view.fog_density * range);
    let alpha = saturate(edge_fade(abs(dot(normalize(v.normal), to_eye))) * reach * air);
    return vec4f(params.color.rgb * (strength * alpha), 1.0);
}
