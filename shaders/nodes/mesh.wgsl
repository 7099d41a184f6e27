struct MeshMaterial {
    color: Rgb,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    emission: Rgb,
    occlusion: f32,
}

/// The model's own material at this point, with its textures. A mesh that has none is light grey plastic.
/// @primitive MeshMaterial
/// @alias own material, model material, base color, albedo, pbr, gltf
/// @out alpha  1 for an opaque material, and 0 or 1 for a cut-out.
/// @out normal  World space, with the normal map.
fn node_mesh_material() -> MeshMaterial {}

// The compiler makes Mesh Material from these, in `src/compile/lower/mesh_material.rs`.

/// Where one of the mesh's textures is read. `offset.z` chooses the second UVs.
fn mesh_texture_uv(uv: vec2f, uv2: vec2f, axes: vec4f, offset: vec3f) -> vec2f {
    let chosen = mix(uv, uv2, offset.z);
    return axes.xy * chosen.x + axes.zw * chosen.y + offset.xy;
}

fn mesh_base_color(texel: Color, factor: Color, vertex_color: Color, vertex_share: f32) -> Color {
    return texel * factor * mix(vec4f(1.0), vertex_color, vertex_share);
}

/// `mode` is 0 for opaque, 1 for cut out and 2 for blended.
fn mesh_opacity(color: Color, mode: f32, cutoff: f32) -> f32 {
    return select(select(color.a, step(cutoff, color.a), mode < 1.5), 1.0, mode < 0.5);
}

struct MeshTangents {
    tangent: vec3f,
    bitangent: vec3f,
}

/// The mesh's own MikkTSpace tangents, as unit vectors in world space. They are smooth, and known per vertex too.
/// @title Mesh Tangent
/// @alias mikktspace, vertex tangent, anisotropy
/// @out tangent  To the right in the texture.
/// @out bitangent  Upward in the texture.
fn node_tangent(in: Inputs) -> MeshTangents {
    let bitangent = cross(in.normal, in.tangent.xyz) * in.tangent.w;
    return MeshTangents(node_normalize_vec3(in.tangent.xyz), node_normalize_vec3(bitangent));
}

/// The world-space normal that a normal map's colour stands for, through the mesh's own tangents. Use it for a map that
/// was baked for this mesh.
/// @alias mikktspace, baked normal map
/// @param color = (0.5, 0.5, 1)
/// @param strength = 1 in 0..2
/// @param normal = @normal  Unit length, before the map.
/// @continuous
fn node_normal_from_tangents(in: Inputs, color: vec3f, strength: f32, normal: vec3f) -> vec3f {
    let decoded = node_normal_unpack(color);
    // Eight bits have no middle, so the two values beside it mean flat.
    let bump = node_normal_strength(select(decoded, vec3f(0.0), abs(decoded) < vec3f(0.005)), strength);
    // The axes are not squared up again, since a baker does not do so either.
    let tangent = node_normalize_vec3(in.tangent.xyz);
    return node_normalize_vec3(tangent * bump.x + cross(normal, tangent) * (in.tangent.w * bump.y) + normal * bump.z);
}

/// The mesh's second texture coordinates, or its first if it has only those.
/// @title UV2
/// @alias second uv, uv1, texcoord1, lightmap uv
fn node_uv2(in: Inputs) -> vec2f { return in.uv2; }

struct Particle {
    age: f32,
    random: f32,
}

/// What tells one particle from another. Both are 0 on other meshes.
/// @alias particle info, lifetime, age percent, stable random
/// @out age  0 at birth and 1 at death.
/// @out random  0 to 1, and the same all its life.
fn node_particle(in: Inputs) -> Particle { return Particle(in.particle.x, in.particle.y); }
