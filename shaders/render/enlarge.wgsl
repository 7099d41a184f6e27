//! The passes around a graph that is shaded at a reduced resolution. `wgsl::expand` fills this in.
//!
//! A *texel* belongs to the small targets and a *pixel* to the picture. Two of them are mixed only if the same opaque
//! surface lies behind both. A pixel that has no such texel nearby, or lies on a hard edge of the graph's own, is left
//! for the graph to shade in full.

struct Reduction {
    // The inverse of the camera's projection.
    view_from_clip: mat4x4f,
    // The camera's part of the picture and of `depth_texture`, in pixels.
    picture_origin: vec2u,
    picture_size: vec2u,
    // Of the small targets.
    size: vec2u,
    // What the depth buffer is cleared to: 1 with standard depth, 0 with reversed.
    sky_depth: f32,
    // 1 if the graph tests depth, else 0.
    depth_test: u32,
}

@group(0) @binding(0) var<uniform> reduction: Reduction;
@group(0) @binding(1) var depth_texture: $depth_type;
// For each texel, the surface behind it: its depth at the centre, the change to the next texel across and down, and how
// far off this plane a depth may be. A flat surface's depth changes evenly across the screen under any lens.
@group(0) @binding(2) var planes_texture: texture_2d<f32>;
@group(0) @binding(3) var layer_texture: texture_2d<f32>;

/// Surfaces that are closer than one texel is wide, or than this many pixels are, count as one.
const WIDEST_GAP = 3.0;
/// Where alpha rises by more across a texel, the graph has an edge of its own that enlarging would blur.
const STEEPEST_ALPHA = 0.5;
/// The weights of a texel's four nearest neighbours and of the four diagonal ones.
const SIDE_WEIGHT = 0.2;
const CORNER_WEIGHT = -0.12;

/// One triangle that covers the target, on the near plane.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, 1.0 - reduction.sky_depth, 1.0);
}

fn depth_at(pixel: vec2i, sample: u32) -> f32 {
    let inside = clamp(pixel, vec2i(0), vec2i(reduction.picture_size) - 1);
    return textureLoad(depth_texture, inside + vec2i(reduction.picture_origin), i32(sample)).x;
}

/// The change of depth to the next pixel along `axis`. It is 0 if the two sides disagree, as they do at an edge.
fn depth_slope(pixel: vec2i, depth: f32, axis: vec2i) -> f32 {
    let ahead = depth_at(pixel + axis, 0u) - depth;
    let behind = depth - depth_at(pixel - axis, 0u);
    let slope = 0.5 * (ahead + behind);
    return select(0.0, slope, abs(ahead - behind) <= 0.1 * abs(slope) + pixel_depth(depth));
}

/// The change of depth over as long a way as a pixel is high there.
fn pixel_depth(depth: f32) -> f32 {
    let lens = reduction.view_from_clip;
    let w = lens[2].w * depth + lens[3].w;
    let height = 2.0 * lens[1].y / f32(reduction.picture_size.y);
    return abs(height * w / (lens[2].z * lens[3].w - lens[3].z * lens[2].w));
}

struct FittedPlane {
    @location(0) plane: vec4f,
    @builtin(frag_depth) depth: f32,
}

/// Makes `planes_texture`, and the depth that the graph is tested against at the small size.
@fragment
fn fit_planes(@builtin(position) texel: vec4f) -> FittedPlane {
    let pixels = vec2f(reduction.picture_size) / vec2f(reduction.size);
    let pixel = vec2i(pixel_under(vec2u(texel.xy), reduction.size, reduction.picture_size));
    let depth = depth_at(pixel, 0u);
    let slope = vec2f(depth_slope(pixel, depth, vec2i(1, 0)), depth_slope(pixel, depth, vec2i(0, 1)));
    let centre = depth + dot(slope, texel.xy * pixels - (vec2f(pixel) + 0.5));
    // It is not known where in its pixel a depth was taken, and the depth has been rounded.
    let doubt = 0.75 * (abs(slope.x) + abs(slope.y)) + 2e-6 * depth;
    let tolerance = doubt + pixel_depth(depth) * min(pixels.y, WIDEST_GAP);
    // A little farther, so that a graph that lies on an opaque surface passes the test.
    let tested = saturate(centre + doubt * (2.0 * reduction.sky_depth - 1.0));
    return FittedPlane(vec4f(centre, slope * pixels, tolerance), select(reduction.sky_depth, tested, reduction.depth_test == 1u));
}

/// Whether a depth that is `offset` texels from a plane's centre lies on it.
fn is_on_plane(plane: vec4f, offset: vec2f, depth: f32) -> bool {
    return abs(plane.x + dot(plane.yz, offset) - depth) <= plane.w;
}

struct Neighbour {
    color: vec4f,
    // It is inside the target, and has the same surface behind it.
    is_alike: bool,
}

fn neighbour(texel: vec2i, plane: vec4f, offset: vec2i) -> Neighbour {
    let at = clamp(texel + offset, vec2i(0), vec2i(reduction.size) - 1);
    let is_alike = all(at == texel + offset) && is_on_plane(plane, vec2f(offset), textureLoad(planes_texture, at, 0).x);
    return Neighbour(textureLoad(layer_texture, at, 0), is_alike);
}

/// The colours on either side of a texel. One stands in for the other if that is not alike.
fn opposites(texel: vec2i, plane: vec4f, own: vec4f, offset: vec2i) -> mat2x4f {
    let ahead = neighbour(texel, plane, offset);
    let behind = neighbour(texel, plane, -offset);
    let first = select(select(own, behind.color, behind.is_alike), ahead.color, ahead.is_alike);
    return mat2x4f(first, select(first, behind.color, behind.is_alike));
}

/// Removes what alternates from texel to texel, as a march's jitter does, and sharpens what `enlarge` will blur.
/// Alpha is made negative on a hard edge.
@fragment
fn denoise(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy);
    let plane = textureLoad(planes_texture, texel, 0);
    let own = textureLoad(layer_texture, texel, 0);
    let across = opposites(texel, plane, own, vec2i(1, 0));
    let down = opposites(texel, plane, own, vec2i(0, 1));
    let rising = opposites(texel, plane, own, vec2i(1, -1));
    let falling = opposites(texel, plane, own, vec2i(1, 1));
    let sides = across[0] + across[1] + down[0] + down[1];
    let corners = rising[0] + rising[1] + falling[0] + falling[1];
    let filtered = own + (sides - 4.0 * own) * SIDE_WEIGHT + (corners - 4.0 * own) * CORNER_WEIGHT;
    // Sharpening must not put a dark ring round something bright.
    let least = min(own, min(min(across[0], across[1]), min(down[0], down[1])));
    let most = max(own, max(max(across[0], across[1]), max(down[0], down[1])));
    let color = clamp(filtered, least, most);
    // Sobel's filter, which grain hardly moves.
    let diagonals = vec2f(falling[0].a - falling[1].a, rising[0].a - rising[1].a);
    let straight = vec2f(across[0].a - across[1].a, down[0].a - down[1].a);
    let rise = 0.5 * straight + 0.25 * vec2f(diagonals.x + diagonals.y, diagonals.x - diagonals.y);
    return vec4f(color.rgb, select(color.a, -max(color.a, 0.001), length(rise) > STEEPEST_ALPHA));
}

/// Blends the four texels around a pixel into the picture. The depth that it writes keeps the graph from that pixel.
@fragment
fn enlarge(@builtin(position) position: vec4f$sample_parameter) -> @location(0) vec4f {
    let pixel = floor(position.xy) - vec2f(reduction.picture_origin);
    let depth = textureLoad(depth_texture, vec2i(position.xy), $sample_index).x;
    let place = (pixel + 0.5) * (vec2f(reduction.size) / vec2f(reduction.picture_size)) - 0.5;
    let last = vec2f(reduction.size) - 1.0;
    var sum = vec4f(0.0);
    var total = 0.0;
    var on_edges = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = clamp(floor(place) + vec2f(vec2u(corner % 2u, corner / 2u)), vec2f(0.0), last);
        let offset = place - texel;
        // Never 0, since a far corner may be the only one on this surface.
        let nearness = 1.001 - abs(offset);
        let is_alike = is_on_plane(textureLoad(planes_texture, vec2i(texel), 0), offset, depth);
        let weight = select(0.0, nearness.x * nearness.y, is_alike);
        let color = textureLoad(layer_texture, vec2i(texel), 0);
        sum += vec4f(color.rgb, abs(color.a)) * weight;
        total += weight;
        on_edges += select(0.0, weight, color.a < 0.0);
    }
    // This also holds where no texel is alike.
    if on_edges >= 0.25 * total {
        discard;
    }
    return sum / total;
}
