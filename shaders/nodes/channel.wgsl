struct Components {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

/// Takes a vector or a colour apart. A component that is not there gives 0.
/// @alias separate xyz, separate color, break, components, rgba
fn node_split(x: T) -> Components { return Components(x.x, x.y, x.z, x.w); }

fn node_split_f32(x: f32) -> Components { return Components(x, 0.0, 0.0, 0.0); }

fn node_split_vec2(x: vec2f) -> Components { return Components(x.x, x.y, 0.0, 0.0); }

fn node_split_vec3(x: vec3f) -> Components { return Components(x.x, x.y, x.z, 0.0); }

// An output drops the `_` that keeps its field from being a reserved word.
struct Combined {
    vec4_: vec4f,
    vec3_: vec3f,
    vec2_: vec2f,
}

/// Makes a vector or a colour from numbers.
/// @alias combine xyz, combine color, make vector, append
fn node_combine(x: f32, y: f32, z: f32, w: f32) -> Combined {
    return Combined(vec4f(x, y, z, w), vec3f(x, y, z), vec2f(x, y));
}

struct Swizzled {
    xyzw: vec4f,
    xyz: vec3f,
    xy: vec2f,
}

/// Reorders, repeats or blanks the components of a vector.
/// @alias shuffle, component mask, channel mask, reorder
/// @param x = x of x|y|z|w|0|1
/// @param y = y of x|y|z|w|0|1
/// @param z = z of x|y|z|w|0|1
/// @param w = w of x|y|z|w|0|1
/// @continuous
fn node_swizzle(value: vec4f, x: f32, y: f32, z: f32, w: f32) -> Swizzled {
    let choice = vec4f(x, y, z, w);
    let low = select(value.xxxx, value.yyyy, choice >= vec4f(1.0));
    let high = select(value.zzzz, value.wwww, choice >= vec4f(3.0));
    let components = select(select(low, high, choice >= vec4f(2.0)), step(vec4f(5.0), choice), choice >= vec4f(4.0));
    return Swizzled(components, components.xyz, components.xy);
}

struct ColorAndAlpha {
    rgb: Rgb,
    alpha: f32,
}

/// Takes a colour's alpha apart from its red, green and blue.
/// @alias separate alpha, opacity
/// @param color = 1
fn node_split_alpha(color: Color) -> ColorAndAlpha { return ColorAndAlpha(color.rgb, color.a); }

/// Gives a colour an alpha.
/// @alias append alpha, with alpha
/// @param rgb = 1
/// @param alpha = 1 in 0..1
fn node_set_alpha(rgb: Rgb, alpha: f32) -> Color { return vec4f(rgb, alpha); }

struct LaneRange {
    largest: f32,
    smallest: f32,
    average: f32,
}

/// The largest, the smallest and the average of three components.
/// @alias max component, min component, max3, all
/// @title Component Range
fn node_lane_range(x: vec3f) -> LaneRange {
    return LaneRange(max(x.x, max(x.y, x.z)), min(x.x, min(x.y, x.z)), dot(x, vec3f(1.0 / 3.0)));
}
