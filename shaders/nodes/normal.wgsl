//! Normal maps are in tangent space with green up, as glTF, Blender and Unity store them.

/// The world-space normal that a normal map gives this surface, ready for the output's normal.
/// @alias bump map, sample normal
/// @param texture = Texture(path: "builtin:normal", srgb: false)
/// @param strength = 1 in 0..2
fn node_normal_map(in: Inputs, texture: Texture, texture_sampler: sampler, uv: vec2f, strength: f32) -> vec3f {
    return mapped_normal(textureSample(texture, texture_sampler, uv), strength, texture_frame(in, in.normal, uv));
}

fn normal_map_grad(
    texture: Texture,
    texture_sampler: sampler,
    uv: vec2f,
    strength: f32,
    uv_dx: vec2f,
    uv_dy: vec2f,
    surface_dx: vec3f,
    surface_dy: vec3f,
    mesh_uv_dx: vec2f,
    mesh_uv_dy: vec2f,
    base_normal: vec3f,
) -> vec3f {
    let frame = texture_frame_grad(base_normal, uv_dx, uv_dy, surface_dx, surface_dy, mesh_uv_dx, mesh_uv_dy);
    return mapped_normal(textureSampleGrad(texture, texture_sampler, uv, uv_dx, uv_dy), strength, frame);
}

fn mapped_normal(texel: vec4f, strength: f32, frame: mat3x3f) -> vec3f {
    return node_normalize_vec3(frame * node_normal_strength(node_normal_unpack(texel.rgb), strength));
}

/// The world-space normal of this surface with bumps of any height, such as a noise.
/// @alias bump, height to normal
/// @param strength = 0.02 in 0..0.2  World units for a height of 1.
/// @param normal = @normal  Unit length, before the bumps.
fn node_normal_from_height(in: Inputs, height: f32, strength: f32, normal: vec3f) -> vec3f {
    let surface = -in.to_eye;
    return normal_from_height_grad(height, strength, normal, dpdx(height), dpdy(height), dpdx(surface), dpdy(surface));
}

fn normal_from_height_grad(
    height: f32,
    strength: f32,
    normal: vec3f,
    height_dx: f32,
    height_dy: f32,
    surface_dx: vec3f,
    surface_dy: vec3f,
) -> vec3f {
    let across_x = cross(surface_dy, normal);
    let across_y = cross(normal, surface_dx);
    let slope = (across_x * height_dx + across_y * height_dy) * node_reciprocal_f32(dot(surface_dx, across_x));
    return node_normalize_vec3(normal - slope * strength);
}

/// A tangent-space normal from the red channel of a height map. It is smoother than Normal From Height.
/// @alias height map to normal
/// @param offset = 0.01 in 0..0.05  How far apart in UV the heights are read.
/// @param strength = 8 in 0..20
fn node_normal_from_texture(
    texture: Texture,
    texture_sampler: sampler,
    uv: vec2f,
    offset: f32,
    strength: f32,
) -> vec3f {
    let here = textureSample(texture, texture_sampler, uv).r;
    let right = textureSample(texture, texture_sampler, uv + vec2f(offset, 0.0)).r;
    let above = textureSample(texture, texture_sampler, uv - vec2f(0.0, offset)).r;
    return node_normalize_vec3(vec3f((here - vec2f(right, above)) * strength, 1.0));
}

fn normal_from_texture_grad(
    texture: Texture,
    texture_sampler: sampler,
    uv: vec2f,
    offset: f32,
    strength: f32,
    uv_dx: vec2f,
    uv_dy: vec2f,
) -> vec3f {
    let here = textureSampleGrad(texture, texture_sampler, uv, uv_dx, uv_dy).r;
    let right = textureSampleGrad(texture, texture_sampler, uv + vec2f(offset, 0.0), uv_dx, uv_dy).r;
    let above = textureSampleGrad(texture, texture_sampler, uv - vec2f(0.0, offset), uv_dx, uv_dy).r;
    return node_normalize_vec3(vec3f((here - vec2f(right, above)) * strength, 1.0));
}

/// The tangent-space normal that a normal map's colour stands for.
/// @alias decode normal, unpacknormal
/// @param color = (0.5, 0.5, 1)
fn node_normal_unpack(color: vec3f) -> vec3f {
    return color * 2.0 - 1.0;
}

/// Makes a tangent-space normal flatter or steeper. The result is not unit length.
/// @alias flatten normal, bump scale
/// @param normal = (0, 0, 1)
/// @param strength = 1 in 0..2
fn node_normal_strength(normal: vec3f, strength: f32) -> vec3f {
    return vec3f(normal.xy * strength, mix(1.0, normal.z, saturate(strength)));
}

/// Lays one tangent-space normal over another.
/// @alias detail normal, combine normals, rnm
/// @param base = (0, 0, 1)
/// @param detail = (0, 0, 1)
/// @param method of whiteout|reoriented  Reoriented turns the detail to follow the base.
/// @continuous
fn node_normal_blend(base: vec3f, detail: vec3f, method: f32) -> vec3f {
    let lifted = base + vec3f(0.0, 0.0, 1.0);
    let mirrored = detail * vec3f(-1.0, -1.0, 1.0);
    let reoriented = lifted * dot(lifted, mirrored) - mirrored * lifted.z;
    return node_normalize_vec3(select(vec3f(base.xy + detail.xy, base.z * detail.z), reoriented, method > 0.5));
}

/// A unit tangent-space normal from its X and Y alone.
/// @title Normal Reconstruct Z
/// @alias derive normal z, two channel normal
fn node_normal_reconstruct_z(xy: vec2f) -> vec3f {
    return node_normalize_vec3(vec3f(xy, sqrt(1.0 - saturate(dot(xy, xy)))));
}
