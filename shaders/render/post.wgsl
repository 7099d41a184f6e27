//! The passes that work on whole pictures: bloom and tone mapping. `thumbnails.wgsl` follows this file.

struct Settings {
    // The size of the target in pixels, or of one thumbnail.
    size: vec2u,
    // 0 for none, 1 for Reinhard, 2 for ACES, 3 for neutral. For thumbnails, how many tiles or blocks make a row.
    mode: u32,
    exposure: f32,
    bloom_threshold: f32,
    // Where the thumbnails' ranges are in `results`.
    first_range: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var source_sampler: sampler;
// The thumbnails' pixels; or, for `mark`, where to note a pixel that is not finite.
@group(0) @binding(3) var<storage, read_write> results: array<vec4f>;

const LARGEST_HALF = 65504.0;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

// By the bits, since a compiler may assume that no float is NaN.
fn is_finite(color: vec3f) -> bool {
    return all((bitcast<vec3u>(color) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

// NaN and negative light become 0, and infinity the largest value that a picture holds.
fn tamed(color: vec3f) -> vec3f {
    let is_nan = (bitcast<vec3u>(color) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u);
    return select(clamp(color, vec3f(0.0), vec3f(LARGEST_HALF)), vec3f(0.0), is_nan);
}

fn texel(at: vec2u) -> vec4f {
    return textureLoad(source, min(at, textureDimensions(source) - 1u), 0);
}

fn corner(index: u32) -> vec2u {
    return vec2u(index % 2u, index / 2u);
}

// Keeps what is above the threshold, at half size.
@fragment
fn bright(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let color = tamed(texel(vec2u(pixel.xy) * 2u + corner(i)).rgb);
        let peak = max(color.r, max(color.g, color.b));
        sum += color * (max(peak - settings.bloom_threshold, 0.0) / max(peak, 1e-6));
    }
    return vec4f(sum * 0.25, 1.0);
}

// A tent filter, `spread` texels of the source wide on each side.
fn blurred(pixel: vec2f, spread: f32) -> vec3f {
    let step = spread / vec2f(textureDimensions(source));
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let uv = pixel / vec2f(settings.size) + (vec2f(corner(i)) * 2.0 - 1.0) * step;
        sum += textureSampleLevel(source, source_sampler, uv, 0.0).rgb;
    }
    return sum * 0.25;
}

@fragment
fn shrink(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(blurred(pixel.xy, 1.0), 1.0);
}

// Blended over the next finer level: alpha is the share of light that goes to the wider blur.
@fragment
fn grow(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(blurred(pixel.xy, 0.6), 0.72);
}

fn tone_map(light: vec3f) -> vec3f {
    let x = tamed(light) * settings.exposure;
    switch settings.mode {
        case 1u: {
            return x / (1.0 + x);
        }
        case 2u: {
            // Narkowicz's fit of the ACES curve.
            return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
        }
        case 3u: {
            // Colours stay as they are up to a knee. Above it the peak nears 1, and the colour nears white.
            let knee = 0.76;
            let peak = max(max(x.r, x.g), max(x.b, knee));
            let mapped = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
            return mix(vec3f(mapped), x * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
        }
        default: {
            return saturate(x);
        }
    }
}

// Rounds to one of the two nearest 8-bit sRGB codes, so that an area averages to the colour. `dithered_srgb` in
// `src/base/color.rs` is the same for the CPU.
fn dithered(color: vec3f, pixel: vec2f) -> vec4f {
    // Roberts' R2 sequence in 32-bit fixed point, which every GPU computes alike.
    let noise = f32((u32(pixel.x) * 3242174889u + u32(pixel.y) * 2447445414u) >> 8u) / 16777216.0;
    let code = 255.0 * select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    // A colour this near a code is that code, which the picture's 16-bit floats have rounded.
    let margin = 0.02 + 0.0004 * code;
    let encoded = floor(code + mix(margin, 1.0 - margin, noise)) / 255.0;
    return vec4f(select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045)), 1.0);
}

// For a source drawn at a lower resolution.
@fragment
fn display(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let light = textureSampleLevel(source, source_sampler, pixel.xy / vec2f(settings.size), 0.0).rgb;
    return dithered(tone_map(light), pixel.xy);
}

@fragment
fn display_exact(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return dithered(tone_map(texel(vec2u(pixel.xy)).rgb), pixel.xy);
}

// Tone mapping each sample first keeps the edges of very bright things smooth.
@fragment
fn display_supersampled(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        sum += tone_map(texel(vec2u(pixel.xy) * 2u + corner(i)).rgb);
    }
    return dithered(sum * 0.25, pixel.xy);
}

// Drawn over the picture: stripes where it is infinite or NaN.
@fragment
fn mark(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let uv = pixel.xy / vec2f(settings.size);
    if is_finite(texel(vec2u(uv * vec2f(textureDimensions(source)))).rgb) {
        discard;
    }
    results[0] = vec4f(pixel.xy, 0.0, 1.0);
    return select(vec4f(1.0, 0.0, 1.0, 1.0), vec4f(0.0, 1.0, 0.3, 1.0), u32(pixel.x + pixel.y) % 12u < 4u);
}

// The linear picture, averaged if it is supersampled.
@fragment
fn average(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    if all(textureDimensions(source) == settings.size) {
        return texel(vec2u(pixel.xy));
    }
    let at = vec2u(pixel.xy) * 2u;
    return (texel(at) + texel(at + corner(1u)) + texel(at + corner(2u)) + texel(at + corner(3u))) * 0.25;
}
