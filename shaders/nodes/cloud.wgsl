/// How many cells of a noise fit in a tile; 0 if it does not repeat.
fn tile_period(scale: f32, tile: f32) -> f32 { return select(0.0, max(round(abs(scale) * tile), 1.0), tile > 0.0); }

/// The scale at which they fit.
fn tiled_scale(scale: f32, tile: f32) -> f32 { return select(scale, tile_period(scale, tile) / max(tile, 1e-6), tile > 0.0); }

struct CubeKeys {
    near: vec4u,
    far: vec4u,
}

/// The keys of a cell's eight corners, on a lattice that repeats after `period` cells if that is above 0.
fn cube_keys(cell: vec3f, period: f32) -> CubeKeys {
    let low = cell - period * floor((cell + 0.5) / max(period, 1.0));
    let high = select(low + 1.0, vec3f(0.0), low + 1.0 == vec3f(period));
    let first = bitcast<vec3u>(vec3i(low)) * LATTICE_STRIDES;
    let second = bitcast<vec3u>(vec3i(high)) * LATTICE_STRIDES;
    let face = vec4u(first.x, second.x, first.x, second.x) + vec4u(first.y, first.y, second.y, second.y) + 0x68e31da4u;
    return CubeKeys(face + first.z, face + second.z);
}

/// A random vector for each of four corners, with components from -0.5 to 0.5.
struct CornerVectors {
    x: vec4f,
    y: vec4f,
    z: vec4f,
}

fn corner_vectors(keys: vec4u) -> CornerVectors {
    let bits = hash_keys(keys);
    return CornerVectors(centered(bits), centered(bits << vec4u(8u)), centered(bits << vec4u(16u)));
}

/// Each vector's dot product with the way from its corner to `t`.
fn corner_heights(vectors: CornerVectors, t: vec3f) -> vec4f {
    return vectors.x * (t.x - vec4f(0.0, 1.0, 0.0, 1.0)) + vectors.y * (t.y - vec4f(0.0, 0.0, 1.0, 1.0)) + vectors.z * t.z;
}

/// The squared distance from `t` to each corner, once its vector has moved it.
fn corner_distances(vectors: CornerVectors, t: vec3f) -> vec4f {
    let x = t.x - vec4f(0.0, 1.0, 0.0, 1.0) - 0.5 * vectors.z;
    let y = t.y - vec4f(0.0, 0.0, 1.0, 1.0) - 0.5 * vectors.x;
    let z = t.z - 0.5 * vectors.y;
    return x * x + y * y + z * z;
}

/// Perlin noise in `x` and Worley noise in `y`, from the same eight hashes.
/// @continuous
fn perlin_and_worley(point: vec3f, period: f32) -> vec2f {
    let cell = floor(point);
    let t = saturate(point - cell);
    let beyond = t - vec3f(0.0, 0.0, 1.0);
    let keys = cube_keys(cell, period);
    let near = corner_vectors(keys.near);
    let far = corner_vectors(keys.far);
    let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let perlin = blend_corners(mix(corner_heights(near, t), corner_heights(far, beyond), ease.z), ease.xy) * 1.4 + 0.5;
    // Points move at most a quarter of a cell, so none but these eight is nearer than three quarters.
    let squared = min(corner_distances(near, t), corner_distances(far, beyond));
    let nearest = min(min(squared.x, squared.y), min(squared.z, squared.w));
    return saturate(vec2f(perlin, 1.0 - nearest / 0.5625));
}

struct PerlinWorley {
    out: f32,
    perlin: f32,
    worley: f32,
}

/// The noise of clouds, from 0 to 1: Perlin's connected shapes, swollen by Worley's round billows. It can tile.
/// @title Perlin-Worley Noise
/// @alias cloud noise, billows, cauliflower, tileable 3d noise
/// @param scale = 4  Billows per unit in the first layer. If it tiles, this is rounded so that whole billows fit.
/// @param octaves = 3 in 1..6  How many layers, each twice as fine as the one before. A fraction fades the last one in.
/// @param roughness = 0.5 in 0..1  Each layer's strength against the one before.
/// @param tile in 0..8  It repeats after this many units along each axis, or at 0 never. Use 1 to bake a texture.
/// @out perlin  The Perlin noise alone.
/// @out worley  The billows alone, 1 at their centres: the usual noise to erode edges with.
/// @continuous
fn node_perlin_worley_noise(position: vec3f, scale: f32, octaves: f32, roughness: f32, tile: f32) -> PerlinWorley {
    var period = tile_period(scale, tile);
    var point = position * tiled_scale(scale, tile);
    var strength = 1.0;
    var sum = vec3f(0.0);
    for (var octave = 0.0; octave < clamp(octaves, 1.0, 6.0); octave += 1.0) {
        sum += vec3f(perlin_and_worley(point, period), 1.0) * (strength * saturate(max(octaves, 1.0) - octave));
        // The shift keeps the layers' lattices from lining up.
        point = point * 2.0 + vec3f(17.31, 5.73, 11.57);
        period *= 2.0;
        strength *= saturate(roughness);
    }
    let both = sum.xy / sum.z;
    return PerlinWorley(mix(both.y, 1.0, both.x), both.x, both.y);
}

/// @continuous
fn perlin_gradient(point: vec3f, period: f32) -> vec3f {
    let cell = floor(point);
    let t = saturate(point - cell);
    let keys = cube_keys(cell, period);
    let near = corner_vectors(keys.near);
    let far = corner_vectors(keys.far);
    let ease = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let near_heights = corner_heights(near, t);
    let far_heights = corner_heights(far, t - vec3f(0.0, 0.0, 1.0));
    let face = mix(near_heights, far_heights, ease.z);
    let rises = vec3f(
        mix(face.y - face.x, face.w - face.z, ease.y),
        mix(face.z - face.x, face.w - face.y, ease.x),
        blend_corners(far_heights - near_heights, ease.xy),
    );
    let slopes = vec3f(
        blend_corners(mix(near.x, far.x, ease.z), ease.xy),
        blend_corners(mix(near.y, far.y, ease.z), ease.xy),
        blend_corners(mix(near.z, far.z, ease.z), ease.xy),
    );
    return slopes + rises * 30.0 * t * t * (1.0 - t) * (1.0 - t);
}

/// A swirling flow that neither gathers nor spreads, of length about 1. Add it to a position to draw out wisps.
/// @alias divergence-free noise, turbulence field, vortex
/// @param scale = 4  Swirls per unit. If it tiles, this is rounded so that whole swirls fit.
/// @param tile in 0..8  It repeats after this many units along each axis, or at 0 never.
/// @continuous
fn node_curl_noise(position: vec3f, scale: f32, tile: f32) -> vec3f {
    let period = tile_period(scale, tile);
    let point = position * tiled_scale(scale, tile);
    let x = perlin_gradient(point, period);
    let y = perlin_gradient(point + 31.37, period);
    let z = perlin_gradient(point - 57.71, period);
    return vec3f(z.y - y.z, x.z - z.x, y.x - x.y);
}

/// How much cloud there is at each height of a layer, from 0 to 1. Multiply a cover by it before noise erodes that.
/// @alias density height gradient, cloud type, stratus, cumulus
/// @param height = 0.5 in 0..1  From 0 at the layer's base to 1 at its top.
/// @param kind = 1 in 0..1  0 for flat stratus, 0.5 for stratocumulus, 1 for cumulus with a flat base and a round top.
fn node_height_profile(height: f32, kind: f32) -> f32 {
    let top = mix(0.2, 1.0, saturate(kind));
    let base = mix(0.06, 0.1, saturate(kind));
    let rise = saturate(height / base);
    let fall = saturate((height - base) / (top - base));
    return rise * (2.0 - rise) * (1.0 - fall * fall);
}
