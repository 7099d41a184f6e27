//! Shows the panorama where nothing has been drawn.

/// One triangle that covers the screen at the sky's depth: draw three vertices, with no buffers.
@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, view.sky_depth, 1.0);
}

@fragment
fn fs_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let near = unproject(clip.xy / view.size, 1.0 - view.sky_depth);
    let ray = select(near.xyz / near.w, vec3f(0.0, 0.0, -1.0), is_orthographic());
    let place = panorama_place((view.world_from_view * vec4f(ray, 0.0)).xyz);
    let light = smooth_environment_tile(environment_light.background_level, place) * environment_light.scale;
    return vec4f(min(light, vec3f(6e4)), 1.0);
}

/// A cubic B-spline from four linear samples, since a background is magnified enough to show its texels.
fn smooth_environment_tile(tile: u32, place: vec2f) -> vec3f {
    let size = environment_light.tiles[tile].zw * vec2f(textureDimensions(environment_atlas));
    let texel = floor(place * size - 0.5);
    let t = place * size - 0.5 - texel;
    let s = 1.0 - t;
    let first = s * s * s / 6.0;
    let last = t * t * t / 6.0;
    let later = last + 2.0 / 3.0 - s * s * (1.0 - 0.5 * s);
    let low = (texel + 0.5 - first / (1.0 - later)) / size;
    let high = (texel + 1.5 + last / later) / size;
    let upper = mix(environment_tile(tile, low), environment_tile(tile, vec2f(high.x, low.y)), later.x);
    let lower = mix(environment_tile(tile, vec2f(low.x, high.y)), environment_tile(tile, high), later.x);
    return mix(upper, lower, later.y).rgb;
}
