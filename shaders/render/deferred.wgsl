//! The entry points of an interpreter that shades one item's pixels of a G-buffer. `wgsl::expand` fills this in.

@group(3) @binding(0) var g_buffer_depth: texture_2d<f32>;
@group(3) @binding(1) var g_buffer_common_first: texture_2d<u32>;
@group(3) @binding(2) var g_buffer_common_second: texture_2d<u32>;
@group(3) @binding(3) var g_buffer_other_first: texture_2d<u32>;
@group(3) @binding(4) var g_buffer_other_second: texture_2d<u32>;

struct Varyings {
    clip: vec4f,
    position: vec3f,
    to_eye: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    tangent: vec4f,
    uv2: vec2f,
    particle: vec2f,
}

struct ItemRectangle {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) item: u32,
}

struct ShadedPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Two triangles over the object's box: draw six vertices, with the item's number as the instance.
@vertex
fn vs_main(@builtin(vertex_index) index: u32, @builtin(instance_index) item: u32) -> ItemRectangle {
    var low = vec2f(1.0);
    var high = vec2f(-1.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let point = select(object.bounds_min, object.bounds_max, (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        let clip = view.clip_from_world * vec4f(point, 1.0);
        // A box that reaches behind the camera may cover anything.
        low = min(low, select(vec2f(-1.0), clip.xy / clip.w, clip.w > 0.0));
        high = max(high, select(vec2f(1.0), clip.xy / clip.w, clip.w > 0.0));
    }
    let margin = 2.0 / view.size;
    let is_high = (vec2u(index / 3u + index % 3u) & vec2u(1u, 2u)) != vec2u(0u);
    return ItemRectangle(vec4f(clamp(select(low - margin, high + margin, is_high), vec2f(-1.0), vec2f(1.0)), 0.0, 1.0), item);
}

fn shows_item(pixel: vec2u, item: u32) -> bool {
    return all(pixel < vec2u(view.size)) && textureLoad(g_buffer_common_second, pixel, 0).w == item;
}

@fragment
fn fs_main(rectangle: ItemRectangle) -> ShadedPixel {
    // At the item's edge, a pixel that does not show it copies one of its quad that does, to keep derivatives small.
    let pixel = vec2u(rectangle.clip.xy);
    var texel = pixel ^ vec2u(1u, 1u);
    texel = select(texel, pixel ^ vec2u(0u, 1u), shows_item(pixel ^ vec2u(0u, 1u), rectangle.item));
    texel = select(texel, pixel ^ vec2u(1u, 0u), shows_item(pixel ^ vec2u(1u, 0u), rectangle.item));
    let is_shown = shows_item(pixel, rectangle.item);
    texel = select(texel, pixel, is_shown);
    let is_wanted = shows_item(texel, rectangle.item);

    var v = unpack_inputs(
        SurfaceTexels(textureLoad(g_buffer_common_first, texel, 0), textureLoad(g_buffer_common_second, texel, 0)),
        SurfaceTexels(textureLoad(g_buffer_other_first, texel, 0), textureLoad(g_buffer_other_second, texel, 0)),
    );
    v.clip = vec4f(rectangle.clip.xy, textureLoad(g_buffer_depth, texel, 0).x, 1.0);
    // From the depth, which keeps the digits that a far position loses.
    let seen = unproject(v.clip.xy / view.size, v.clip.z);
    v.to_eye = -(view.world_from_view * vec4f(seen.xyz / seen.w, 0.0)).xyz;
    $fragment_inputs
    $fragment_color
    if !is_shown {
        discard;
    }
#if fragment_output
    return ShadedPixel($fragment_output, v.clip.z);
#else
    return ShadedPixel(color, v.clip.z);
#endif
}
