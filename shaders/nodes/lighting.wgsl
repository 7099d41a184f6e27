/// 0 where a surface faces the camera, rising to 1 at its outline: rim light, force fields, ghosts.
/// @alias fresnel effect, rim, layer weight, facing
/// @param normal = @normal
/// @param view_dir = @view_dir
/// @param power = 3 in 0..10  Higher makes the rim thinner.
/// @param back_faces of like_front|all_rim
fn node_fresnel(normal: vec3f, view_dir: vec3f, power: f32, back_faces: f32) -> f32 {
    let facing = dot(node_normalize_vec3(normal), node_normalize_vec3(view_dir));
    return node_power_f32(1.0 - saturate(select(abs(facing), facing, back_faces > 0.5)), power);
}

/// The share of light that glass or water reflects, by Schlick's formula.
/// @alias fresnel equation, schlick, dielectric specular, ior
/// @param normal = @normal  Unit length.
/// @param view_dir = @view_dir  Unit length.
/// @param ior = 1.5 in 1..2.5  The index of refraction: 1.33 for water, 1.5 for glass.
fn node_reflectance(normal: vec3f, view_dir: vec3f, ior: f32) -> f32 {
    let ratio = (abs(ior) - 1.0) / (abs(ior) + 1.0);
    let away = 1.0 - saturate(abs(dot(normal, view_dir)));
    return mix(ratio * ratio, 1.0, away * away * away * away * away);
}

/// The normal of the side that is seen: on a back face, one that points to the front is reversed.
/// @title Two-Sided Normal
/// @alias flip normal, back face normal, double sided
/// @param normal = @normal
fn node_two_sided_normal(in: Inputs, normal: vec3f) -> vec3f {
    // The margin keeps a normal that lies along the surface, as on a blade of grass, from flickering.
    return select(normal, -normal, in.front_face == 0.0 && dot(normal, in.normal) > 1e-3 * length(normal));
}

/// How squarely a surface faces a light, from 0 to 1.
/// @two_sided
/// @alias lambert, n dot l, half lambert
/// @param normal = @normal  Unit length.
/// @param light_dir = @main_light.direction  Unit vector toward the light.
/// @param wrap in 0..1  Lets the light creep round the back, as on skin or leaves.
fn node_diffuse(normal: vec3f, light_dir: vec3f, wrap: f32) -> f32 {
    return unit_ramp_f32(-wrap, 1.0, dot(normal, light_dir));
}

/// A light's Blinn-Phong highlight, from 0 to 1.
/// @two_sided
/// @alias blinn phong, gloss, shine
/// @param normal = @normal  Unit length.
/// @param light_dir = @main_light.direction  Unit vector toward the light.
/// @param view_dir = @view_dir  Unit length.
/// @param shininess = 50 in 1..500  Higher makes the highlight smaller.
fn node_specular(normal: vec3f, light_dir: vec3f, view_dir: vec3f, shininess: f32) -> f32 {
    let aligned = saturate(dot(normal, node_normalize_vec3(light_dir + view_dir)));
    return select(0.0, node_power_f32(aligned, shininess), dot(normal, light_dir) > 0.0);
}

/// How much light mist scatters toward the camera, against 1 for the same in every direction.
/// @alias henyey greenstein, phase function, silver lining, god rays
/// @param light_dir = @main_light.direction  Unit vector toward the light.
/// @param view_dir = @view_dir  Unit length.
/// @param anisotropy = 0.5 in -0.95..0.95  Above 0 it is brightest when looking into the light.
fn node_scattering(light_dir: vec3f, view_dir: vec3f, anisotropy: f32) -> f32 {
    let g = clamp(anisotropy, -0.99, 0.99);
    let spread = 1.0 + g * g + 2.0 * g * clamp(dot(light_dir, view_dir), -1.0, 1.0);
    return (1.0 - g * g) * inverseSqrt(spread) / spread;
}

/// The share of light that gets through fog, smoke or water. A colour for `density` tints it.
/// @alias beer lambert, absorption, exponential fog
/// @param density = 1 in 0..10  Extinction per world unit.
/// @param thickness = 1  In world units.
fn node_transmittance(density: T, thickness: T) -> T { return exp(-max(density, T(0.0)) * max(thickness, T(0.0))); }
