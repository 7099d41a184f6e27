struct Params {
    color: vec4f,
    brightness: f32,
    fade_in: f32,
    flare: f32,
    mist: f32,
}

@group(3) @binding(0) var<uniform> params: Params;
@group(3) @binding(1) var length_fade: texture_2d<f32>;
@group(3) @binding(2) var length_sampler: sampler;

const STRIDES = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

fn hashed(keys: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>((keys ^ (keys >> vec4u(15u))) * (keys | vec4u(1u)))) * (1.0 / 4294967296.0);
}

fn noise(point: vec3f) -> f32 {
    let cell = floor(point);
    let t = point - cell;
    let ease = t * t * (3.0 - 2.0 * t);
    let parts = bitcast<vec3u>(vec3i(cell)) * STRIDES;
    let keys = parts.x + parts.y + parts.z + 0x68e31da4u + vec4u(0u, 0x9e3779b1u, 0x85ebca77u, 0x24234428u);
    let face = mix(hashed(keys), hashed(keys + STRIDES.z), ease.z);
    let edge = mix(face.xy, face.zw, ease.y);
    return mix(edge.x, edge.y, ease.x) + 0.5;
}

fn edge_ramp(t: f32) -> f32 {
    let upper = select(mix(0.33, 1.0, (t - 0.85) / 0.15), mix(0.035, 0.33, (t - 0.55) / 0.3), t < 0.85);
    return select(upper, t / 0.55 * 0.035, t < 0.55);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let place = in.world_position.xyz;
    let to_eye = normalize(view.world_position - place);
    var aimed = dot(normalize(get_world_from_local(in.instance_index)[1].xyz), to_eye) * 0.9 + 0.1;
    aimed *= aimed;
    aimed *= aimed;
    var point = (place + globals.time * vec3f(-2.5, -0.4, 0.8)) * 0.11;
    var sum = 0.0;
    var weight = 1.0;
    for (var i = 0; i < 3; i++) {
        sum += noise(point) * weight;
        point = point * 2.0 + vec3f(17.31, 5.73, 11.57);
        weight *= 0.5;
    }
    let reach = textureSample(length_fade, length_sampler, in.uv).r * smoothstep(0.0, params.fade_in, in.uv.y);
    let air = mix(1.0, smoothstep(0.15, 0.7, sum / 1.75), params.mist);
    let alpha = saturate(edge_ramp(abs(dot(to_eye, normalize(in.world_normal)))) * reach * air);
    let light = params.color.rgb * params.brightness * exp(aimed * params.flare);
    var dark = fog;
    dark.base_color = vec4f(0.0, 0.0, 0.0, dark.base_color.a);
    dark.directional_light_color = vec4f(0.0);
    return vec4f(apply_fog(dark, vec4f(light, 1.0), place, view.world_position, in.position.xy).rgb * alpha, 0.0);
}
