// What the hand-written shaders share. The host's bindings and the noise library are put before this.

struct Stop {
    color: vec4f,
    position: f32,
}

struct Gradient {
    count: u32,
    stops: array<Stop, 16>,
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
