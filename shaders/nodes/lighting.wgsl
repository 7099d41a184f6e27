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

/// The share of light from a direction that a six-way texel sends on. The columns of `sides` are right, top and back.
fn six_way_share(positive: vec3f, negative: vec3f, sides: mat3x3f, direction: vec3f) -> f32 {
    let toward = direction * sides;
    let weights = toward * toward;
    return dot(weights, select(negative, positive, toward > vec3f(0.0))) / max(dot(weights, vec3f(1.0)), 1e-12);
}

/// Lights a sprite of smoke that was baked from six sides, by the scene's suns, lamps and surrounding light.
/// @title Six-Way Light
/// @alias 6 way lighting, six point lightmap, smoke lit, directional lightmap, lit flipbook
/// @param positive = 0.25  How bright the smoke is under a white sun from the right, the top and the back.
/// @param negative = 0.25  The same from the left, the bottom and the front.
/// @param tangent = @tangents.tangent  To the right in the texture, so that the sprite may turn.
/// @param bitangent = @tangents.bitangent  Upward in the texture.
/// @param softness = 0.5 in 0..4  Lamps fall off as if they were this wide, so that one inside a sprite makes no hot spot.
fn node_six_way_light(
    in: Inputs,
    positive: Rgb,
    negative: Rgb,
    position: vec3f,
    tangent: vec3f,
    bitangent: vec3f,
    softness: f32,
) -> Rgb {
    let right = node_normalize_vec3(tangent - in.view_dir * dot(tangent, in.view_dir));
    let top = node_normalize_vec3(bitangent - in.view_dir * dot(bitangent, in.view_dir));
    let sides = mat3x3f(right, top, -in.view_dir);
    var around = vec3f(0.0);
    for (var side = 0; side < 3; side++) {
        let axis = select(vec3f(0.0), vec3f(1.0), vec3i(side) == vec3i(0, 1, 2));
        around += host_environment(sides * axis, 1.0, in.ambient) * dot(positive, axis);
        around += host_environment(-(sides * axis), 1.0, in.ambient) * dot(negative, axis);
    }
    // A sun of 1 has an irradiance of pi, and each side stands for a sixth of 4 pi.
    var color = around * (4.0 / 6.0);
    let light_count = host_light_count(in.position);
    for (var index = 0u; index < light_count; index++) {
        let light = host_light(index);
        let incoming = light_at(light, position);
        let squared = max(dot(light.position - position, light.position - position), 0.01);
        let spread = select(1.0, squared / (squared + softness * softness), light.local > 0.0);
        let arriving = incoming.color * (spread * host_light_shadow(index, position, vec3f(0.0)));
        // Close to a wide lamp, its light comes from every side.
        let even = dot(positive + negative, vec3f(1.0 / 6.0));
        color += arriving * mix(even, six_way_share(positive, negative, sides, incoming.direction), spread);
    }
    return color;
}
