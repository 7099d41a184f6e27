// `lit_particles` by hand.

struct Params {
    tint: vec4f,
    scale: vec3f,
    offset: vec3f,
}

@group(2) @binding(0) var<uniform> params: Params;
@group(2) @binding(1) var sprite: texture_2d<f32>;
@group(2) @binding(2) var sprite_sampler: sampler;
@group(2) @binding(3) var volume: texture_3d<f32>;
@group(2) @binding(4) var volume_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
}

@vertex
fn vs_main(
    @location(0) centre: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) corner: vec3f,
) -> Varyings {
    let scale = vec2f(length(object.world_from_local[0]), length(object.world_from_local[1]));
    let world = world_position(centre) + (view.world_from_view * vec4f(corner.xy * scale, 0.0, 0.0)).xyz;
    return Varyings(view.clip_from_world * vec4f(world, 1.0), world, uv, color * params.tint);
}

@fragment
fn fs_main(v: Varyings) -> @location(0) vec4f {
    let smoke = textureSample(sprite, sprite_sampler, v.uv) * v.color;
    let light = textureSampleLevel(volume, volume_sampler, (v.world * params.scale + params.offset).xzy, 0.0).rgb;
    return vec4f(through_fog(smoke.rgb * light, distance(v.world, eye())), smoke.a);
}
