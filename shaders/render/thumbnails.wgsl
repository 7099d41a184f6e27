//! The passes that make thumbnails of what `capture.wgsl` has stored. They use the bindings of `post.wgsl`.

// In the place of `results`. `capture.wgsl` gives the entries' meaning.
@group(0) @binding(3) var<storage, read_write> layers: array<vec4u>;

// Chooses the layer with the largest share of each pixel.
@fragment
fn choose_layers(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let head = 1u + u32(pixel.y) * settings.size.x + u32(pixel.x);
    let last = layers[head].x;
    var largest = 0.0;
    var chosen = vec2u();
    for (var entry = last; entry != 0u; entry = layers[entry].w) {
        let layer = layers[entry];
        var share = unpack2x16float(layer.z).x;
        for (var later = last; later != 0u && share > largest; later = layers[later].w) {
            let other = layers[later];
            if other.x > layer.x || (other.x == layer.x && other.y > layer.y) {
                share *= 1.0 - unpack2x16float(other.z).y;
            }
        }
        if share > largest {
            largest = share;
            chosen = layer.xy;
        }
    }
    layers[head] = vec4u(last, chosen, 0u);
    return vec4f(0.0);
}

// Where the graph's objects are not, `w` is 0.
fn stored(tile: u32, within: vec2u) -> vec4f {
    return results[(tile * settings.size.y + within.y) * settings.size.x + within.x];
}

// For one block of one tile: the least and the greatest finite component, and 1 if another is not finite. The least is
// above the greatest if there is none.
@fragment
fn measure(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let block = vec2u(u32(pixel.x) % settings.mode, u32(pixel.x) / settings.mode);
    let start = block * settings.size / settings.mode;
    let end = (block + 1u) * settings.size / settings.mode;
    var found = vec4f(3e38, -3e38, 0.0, 0.0);
    for (var y = start.y; y < end.y; y++) {
        for (var x = start.x; x < end.x; x++) {
            let value = stored(u32(pixel.y), vec2u(x, y));
            if !is_finite(value.rgb) {
                found.z = 1.0;
            } else if value.w != 0.0 {
                found.x = min(min(found.x, value.r), min(value.g, value.b));
                found.y = max(max(found.y, value.r), max(value.g, value.b));
            }
        }
    }
    return found;
}

// Thumbnails in rows.
@fragment
fn tiles(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let place = vec2u(pixel.xy) / settings.size;
    let tile = place.y * settings.mode + place.x;
    let within = vec2u(pixel.xy) % settings.size;
    let value = stored(tile, within);
    let backdrop = vec3f(select(0.012, 0.02, (within.x / 6u + within.y / 6u) % 2u == 0u));
    let point = vec2f(within) * (80.0 / f32(settings.size.y));
    let color = preview_color(value.rgb, results[settings.first_range + tile].xyz, 2.0 - value.w, point);
    return select(dithered(color, vec2f(within)), vec4f(backdrop, 1.0), value.w == 0.0);
}
