// What the hand-written shaders share. The host's bindings are put before this.

struct Stop {
    color: vec4f,
    position: f32,
}

struct Gradient {
    count: u32,
    stops: array<Stop, 16>,
}

// The pattern of the `noise` node, so that the pictures can be compared.
fn value_noise_3d(point: vec3f) -> f32 {
    let cell = floor(point);
    let t = point - cell;
    let ease = t * t * (3.0 - 2.0 * t);
    let key = dot(bitcast<vec3u>(vec3i(cell)), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du)) + 0x68e31da4u;
    let near = key + vec4u(0u, 0x9e3779b1u, 0x85ebca77u, 0x24234428u);
    let face = mix(hashed(near), hashed(near + 0xc2b2ae3du), ease.z);
    let edge = mix(face.xy, face.zw, ease.y);
    return mix(edge.x, edge.y, ease.x) / 4294967296.0 + 0.5;
}

fn hashed(keys: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>((keys ^ (keys >> vec4u(15u))) * (keys | vec4u(1u))));
}

fn eye() -> vec3f {
    return view.world_from_view[3].xyz;
}

fn world_position(local: vec3f) -> vec3f {
    return (object.world_from_local * vec4f(local, 1.0)).xyz;
}

fn through_fog(color: vec3f, range: f32) -> vec3f {
    return mix(view.fog_color, color, exp(-view.fog_density * range));
}
