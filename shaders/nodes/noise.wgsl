//! Noise comes from integer hashes, so that every GPU gives the same pattern.
//!
//! A lattice point's key is a sum of strides, so its neighbours' keys cost one addition each.

/// What one step along X, Y or Z adds to a lattice key.
const LATTICE_STRIDES = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);

fn lattice_key(cell: vec3f) -> u32 {
    let keys = bitcast<vec3u>(vec3i(cell)) * LATTICE_STRIDES;
    return keys.x + keys.y + keys.z + 0x68e31da4u;
}

/// The keys of a cell's four corners in the XY plane. The strides' sum is written out, since WGSL refuses a constant
/// expression that wraps.
fn corner_keys(cell: vec3f) -> vec4u {
    return lattice_key(cell) + vec4u(0u, 0x9e3779b1u, 0x85ebca77u, 0x24234428u);
}

/// Scrambles four keys at once.
fn hash_keys(keys: vec4u) -> vec4u {
    return (keys ^ (keys >> vec4u(15u))) * (keys | vec4u(1u));
}

/// Hashed bits as numbers from -0.5 to 0.5.
fn centered(bits: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(bits)) * (1.0 / 4294967296.0);
}

/// Four numbers from -0.5 to 0.5 for one key.
fn centered_four(key: u32) -> vec4f {
    return centered(hash_keys(vec4u(key) ^ vec4u(0u, 0x3c6ef372u, 0xa54ff53au, 0x510e527fu)));
}

fn blend_corners(corners: vec4f, ease: vec2f) -> f32 {
    let edge = mix(corners.xy, corners.zw, ease.y);
    return mix(edge.x, edge.y, ease.x);
}

/// @continuous
fn value_noise_3d(point: vec3f) -> f32 {
    let cell = floor(point);
    let t = saturate(point - cell);
    let ease = t * t * (3.0 - 2.0 * t);
    let keys = corner_keys(cell);
    let face = mix(centered(hash_keys(keys)), centered(hash_keys(keys + LATTICE_STRIDES.z)), ease.z);
    return blend_corners(face, ease.xy) + 0.5;
}

/// @continuous
fn value_noise_2d(point: vec2f) -> f32 {
    let cell = floor(point);
    let t = saturate(point - cell);
    return blend_corners(centered(hash_keys(corner_keys(vec3f(cell, 0.0)))), t * t * (3.0 - 2.0 * t)) + 0.5;
}

/// Smooth 3D value noise from 0 to 1: the cheapest noise.
/// @alias value noise 3d
/// @param scale = 1  Bumps per unit.
fn node_noise(position: vec3f, scale: f32) -> f32 { return value_noise_3d(position * scale); }

/// Smooth 2D value noise from 0 to 1.
/// @title Noise 2D
/// @alias value noise 2d
/// @param scale = 8  Bumps per unit.
fn node_noise_2d(uv: vec2f, scale: f32) -> f32 { return value_noise_2d(uv * scale); }

/// The height at `t` of each corner's random slope.
fn corner_slopes(keys: vec4u, t: vec3f) -> vec4f {
    let bits = hash_keys(keys);
    let across = centered(bits) * (t.x - vec4f(0.0, 1.0, 0.0, 1.0));
    let down = centered(bits << vec4u(8u)) * (t.y - vec4f(0.0, 0.0, 1.0, 1.0));
    return across + down + centered(bits << vec4u(16u)) * t.z;
}

/// 3D Perlin noise from 0 to 1: rounder than value noise, at about twice the cost.
/// @alias perlin 3d, simplex
/// @param scale = 4  Bumps per unit.
/// @continuous
fn node_gradient_noise(position: vec3f, scale: f32) -> f32 {
    let cell = floor(position * scale);
    let t = saturate(position * scale - cell);
    let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let keys = corner_keys(cell);
    let face = mix(corner_slopes(keys, t), corner_slopes(keys + LATTICE_STRIDES.z, t - vec3f(0.0, 0.0, 1.0)), ease.z);
    return saturate(blend_corners(face, ease.xy) * 1.4 + 0.5);
}

/// 2D Perlin noise from 0 to 1: rounder than value noise.
/// @title Gradient Noise 2D
/// @alias perlin 2d
/// @param scale = 8  Bumps per unit.
/// @continuous
fn node_gradient_noise_2d(uv: vec2f, scale: f32) -> f32 {
    let cell = floor(uv * scale);
    let t = saturate(uv * scale - cell);
    let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let bits = hash_keys(corner_keys(vec3f(cell, 0.0)));
    let across = centered(bits);
    let down = centered(bits << vec4u(8u));
    let heights = across * (t.x - vec4f(0.0, 1.0, 0.0, 1.0)) + down * (t.y - vec4f(0.0, 0.0, 1.0, 1.0));
    // Slopes of this length reach exactly 0 and 1 at most.
    return blend_corners(heights * inverseSqrt((across * across + down * down) * 2.0 + 1e-12), ease) + 0.5;
}

/// One octave as it is, folded into billows, or folded into ridges.
fn fold_octave(value: f32, style: f32) -> f32 {
    let billow = abs(value * 2.0 - 1.0);
    return select(value, select(billow, 1.0 - billow, style > 1.5), style > 0.5);
}

/// The shift keeps the layers' lattices from lining up.
fn next_octave(point: vec3f, lacunarity: f32) -> vec3f {
    return point * lacunarity + vec3f(17.31, 5.73, 11.57);
}

fn two_octaves(point: vec3f, roughness: f32, lacunarity: f32) -> f32 {
    return value_noise_3d(point) + roughness * value_noise_3d(next_octave(point, lacunarity));
}

fn three_octaves(point: vec3f, roughness: f32, lacunarity: f32) -> f32 {
    return value_noise_3d(point) + roughness * two_octaves(next_octave(point, lacunarity), roughness, lacunarity);
}

fn four_octaves(point: vec3f, roughness: f32, lacunarity: f32) -> f32 {
    return value_noise_3d(point) + roughness * three_octaves(next_octave(point, lacunarity), roughness, lacunarity);
}

/// Layers of ever finer 3D value noise, from 0 to 1: clouds, rock, smoke.
/// @alias fbm 3d, noise texture, musgrave, turbulence, ridged, billow
/// @param scale = 4  Bumps per unit in the first layer.
/// @param octaves = 4 in 1..8  How many layers. A fraction fades the last one in.
/// @param roughness = 0.5 in 0..1  Each layer's strength against the one before.
/// @param lacunarity = 2 in 1..4  Each layer's scale against the one before.
/// @param style of smooth|billows|ridges
/// @continuous
fn node_fractal_noise(position: vec3f, scale: f32, octaves: f32, roughness: f32, lacunarity: f32, style: f32) -> f32 {
    var point = position * scale;
    var strength = 1.0;
    var sum = vec2f(0.0);
    for (var octave = 0.0; octave < clamp(octaves, 1.0, 8.0); octave += 1.0) {
        let weight = strength * saturate(max(octaves, 1.0) - octave);
        sum += vec2f(fold_octave(value_noise_3d(point), style), 1.0) * weight;
        point = next_octave(point, lacunarity);
        strength *= saturate(roughness);
    }
    return sum.x / sum.y;
}

/// Layers of ever finer 2D value noise, from 0 to 1.
/// @title Fractal Noise 2D
/// @alias simple noise, fbm 2d
/// @param scale = 8  Bumps per unit in the first layer.
/// @param octaves = 4 in 1..8  How many layers. A fraction fades the last one in.
/// @param roughness = 0.5 in 0..1  Each layer's strength against the one before.
/// @param lacunarity = 2 in 1..4  Each layer's scale against the one before.
/// @param style of smooth|billows|ridges
/// @continuous
fn node_fractal_noise_2d(uv: vec2f, scale: f32, octaves: f32, roughness: f32, lacunarity: f32, style: f32) -> f32 {
    var point = uv * scale;
    var strength = 1.0;
    var sum = vec2f(0.0);
    for (var octave = 0.0; octave < clamp(octaves, 1.0, 8.0); octave += 1.0) {
        let weight = strength * saturate(max(octaves, 1.0) - octave);
        sum += vec2f(fold_octave(value_noise_2d(point), style), 1.0) * weight;
        // Turning each layer hides the lattice.
        point = mat2x2f(0.8, 0.6, -0.6, 0.8) * point * lacunarity + vec2f(17.31, 5.73);
        strength *= saturate(roughness);
    }
    return sum.x / sum.y;
}

struct Cells {
    distance: f32,
    edge: f32,
    cell: f32,
}

/// Keeps the two smallest squared distances, and the nearest point's random number.
fn keep_nearest(found: vec3f, squared: f32, random: f32) -> vec3f {
    return select(vec3f(found.x, min(found.y, squared), found.z), vec3f(squared, found.x, random), squared < found.x);
}

fn cells_from(found: vec3f) -> Cells {
    return Cells(sqrt(found.x), sqrt(found.y) - sqrt(found.x), found.z + 0.5);
}

/// 3D cells around scattered points: bubbles, scales, billowing cloud.
/// @alias voronoi 3d, voronoi texture, cellular
/// @param scale = 4  Cells per unit.
/// @param jitter = 1 in 0..1  0 puts the points on a grid.
/// @out distance  To the nearest point, in cells: 0 to about 1.
/// @out edge  How much farther the second nearest is: 0 on the borders.
/// @out cell  A number from 0 to 1 for each cell.
fn node_worley_noise(position: vec3f, scale: f32, jitter: f32) -> Cells {
    let cell = floor(position * scale);
    let t = saturate(position * scale - cell);
    var found = vec3f(16.0, 16.0, 0.0);
    for (var z = -1.0; z < 2.0; z += 1.0) {
        for (var y = -1.0; y < 2.0; y += 1.0) {
            for (var x = -1.0; x < 2.0; x += 1.0) {
                let random = centered_four(lattice_key(cell + vec3f(x, y, z)));
                let offset = vec3f(x, y, z) + 0.5 + random.xyz * saturate(jitter) - t;
                found = keep_nearest(found, dot(offset, offset), random.w);
            }
        }
    }
    return cells_from(found);
}

/// 2D cells around scattered points: caustics, cracks, cobbles.
/// @title Worley Noise 2D
/// @alias voronoi, cellular 2d
/// @param scale = 8  Cells per unit.
/// @param jitter = 1 in 0..1  0 puts the points on a grid.
/// @param phase  Wire Time here to make the points wander.
/// @out distance  To the nearest point, in cells: 0 to about 1.
/// @out edge  How much farther the second nearest is: 0 on the borders.
/// @out cell  A number from 0 to 1 for each cell.
fn node_worley_noise_2d(uv: vec2f, scale: f32, jitter: f32, phase: f32) -> Cells {
    let cell = floor(uv * scale);
    let t = saturate(uv * scale - cell);
    var found = vec3f(16.0, 16.0, 0.0);
    for (var y = -1.0; y < 2.0; y += 1.0) {
        for (var x = -1.0; x < 2.0; x += 1.0) {
            let random = centered_four(lattice_key(vec3f(cell + vec2f(x, y), 0.0)));
            let swing = sin(random.xy * TAU + phase * (0.6 + random.z * 0.8));
            let offset = vec2f(x, y) + 0.5 + swing * 0.45 * saturate(jitter) - t;
            found = keep_nearest(found, dot(offset, offset), random.w);
        }
    }
    return cells_from(found);
}

/// Three smooth noises from -1 to 1. Add it to a position or a UV to make that wobble.
/// @alias noise color, domain warp, distortion
/// @param scale = 4  Bumps per unit.
/// @continuous
fn node_vector_noise(position: vec3f, scale: f32) -> vec3f {
    let point = position * scale;
    return vec3f(value_noise_3d(point), value_noise_3d(point + 31.37), value_noise_3d(point - 57.71)) * 2.0 - 1.0;
}

struct Random {
    value: f32,
    vector: vec3f,
}

/// Unrelated numbers for each different seed. Floor the seed to get one per cell.
/// @alias white noise, hash, random range, rand
/// @param seed = @uv
/// @param high = 1
fn node_random(seed: vec3f, low: f32, high: f32) -> Random {
    // Negative zero is the same seed as zero.
    let bits = select(bitcast<vec3u>(seed), vec3u(0u), seed == vec3f(0.0));
    let keys = bits * LATTICE_STRIDES + vec3u(0x68e31da4u, 0x3c6ef372u, 0xa54ff53au);
    let mixed = hash_keys(hash_keys(vec4u(keys, 0u)));
    let share = centered_four(mixed.x + mixed.y * 3u + mixed.z * 5u) + 0.5;
    let scaled = low * (1.0 - share) + high * share;
    return Random(scaled.w, scaled.xyz);
}
