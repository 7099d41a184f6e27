//! Noise comes from integer hashes, so that every GPU gives the same pattern.

/// Scrambles four lattice keys into values from 0 to 1.
fn hash_lanes(key: vec4u) -> vec4f {
    var bits = (key ^ (key >> vec4u(15u))) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> vec4u(13u))) * 0x297a2d39u;
    return vec4f(bits >> vec4u(8u)) / 16777215.0;
}

/// Smooth 3D value noise from 0 to 1, with about one bump per unit.
/// @alias value noise 3d
fn node_noise(position: vec3f) -> f32 {
    let strides = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    let cell = floor(position);
    let t = position - cell;
    let ease = t * t * (3.0 - 2.0 * t);
    let keys = bitcast<vec3u>(vec3i(cell)) * strides;
    let square = keys.x + keys.y + keys.z + vec4u(0u, 0x9e3779b1u, 0x85ebca77u, 0x24234428u) + 0x68e31da4u;
    let face = mix(hash_lanes(square), hash_lanes(square + strides.z), ease.z);
    let edge = mix(face.xy, face.zw, ease.y);
    return mix(edge.x, edge.y, ease.x);
}
