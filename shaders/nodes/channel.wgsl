struct Lanes {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

/// Takes a vector or a colour apart. A lane that is not there gives 0.
/// @alias separate xyz, separate color, break, components, rgba
fn node_split(x: T) -> Lanes { return Lanes(x.x, x.y, x.z, x.w); }

fn node_split_f32(x: f32) -> Lanes { return Lanes(x, 0.0, 0.0, 0.0); }

fn node_split_vec2(x: vec2f) -> Lanes { return Lanes(x.x, x.y, 0.0, 0.0); }

fn node_split_vec3(x: vec3f) -> Lanes { return Lanes(x.x, x.y, x.z, 0.0); }

struct Combined {
    vec4: vec4f,
    vec3: vec3f,
    vec2: vec2f,
}

/// Makes a vector or a colour from numbers.
/// @alias combine xyz, combine color, make vector, append
fn node_combine(x: f32, y: f32, z: f32, w: f32) -> Combined {
    return Combined(vec4f(x, y, z, w), vec3f(x, y, z), vec2f(x, y));
}
