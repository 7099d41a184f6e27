/// A number.
/// @alias constant, value, scalar, slider, vector 1
fn node_float(value: f32) -> f32 { return value; }

/// Two numbers.
/// @title Vector 2
/// @alias float2
fn node_vec2(value: vec2f) -> vec2f { return value; }

/// Three numbers.
/// @title Vector 3
/// @alias float3
fn node_vec3(value: vec3f) -> vec3f { return value; }

/// Four numbers.
/// @title Vector 4
/// @alias float4
fn node_vec4(value: vec4f) -> vec4f { return value; }

/// A colour in linear light, with alpha.
/// @alias colour, rgb
/// @param value = 1
fn node_color(value: Color) -> Color { return value; }

/// A gradient that several nodes can share.
/// @primitive Pass
fn node_gradient(value: Gradient) -> Gradient {}

/// An image that several nodes can share.
/// @primitive Pass
/// @alias texture 2d asset, image
fn node_texture(value: Texture) -> Texture {}

/// Off or on, as 0 or 1.
/// @alias bool, toggle, checkbox
/// @param value = false
fn node_boolean(value: f32) -> f32 { return f32(value != 0.0); }

struct MathConstants {
    pi: f32,
    tau: f32,
    phi: f32,
    e: f32,
    sqrt2: f32,
}

/// π and its friends.
/// @alias pi, tau, golden ratio, euler
/// @out tau  2π, a whole turn.
/// @out phi  The golden ratio.
fn node_constants() -> MathConstants {
    return MathConstants(TAU / 2.0, TAU, 1.618033989, 2.718281828, 1.414213562);
}
