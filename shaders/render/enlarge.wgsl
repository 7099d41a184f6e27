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
/// Where alpha's slope changes by more at a texel, the graph has an edge of its own that enlarging would blur.
const SHARPEST_BEND = 0.15;
/// The weights of a texel's four nearest neighbours and of the four diagonal ones.
const SIDE_WEIGHT = 0.125;
const CORNER_WEIGHT = -0.1;

/// One triangle that covers the target, on the near plane.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index % 2u, index / 2u)) * 4.0 - 1.0, 1.0 - reduction.sky_depth, 1.0);
}

fn depth_at(pixel: vec2i, sample: u32) -> f32 {
    let inside = clamp(pixel, vec2i(0), vec2i(reduction.picture_size) - 1);
    return textureLoad(depth_texture, inside + vec2i(reduction.picture_origin), i32(sample)).x;
}

fn depth_slope(pixel: vec2i, depth: f32, axis: vec2i) -> f32 {
    return even_slope(depth_at(pixel - axis, 0u), depth, depth_at(pixel + axis, 0u), pixel_depth(depth));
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
    // Second differences, each smoothed along the other axis so that grain hardly moves them.
    let level = across[0].a + across[1].a - down[0].a - down[1].a;
    let bend = abs(0.25 * corners.a - own.a) + 0.5 * abs(level);
    return vec4f(color.rgb, select(color.a, -max(color.a, 0.001), bend > SHARPEST_BEND));
}

struct Tap {
    texel: vec2f,
    color: vec4f,
    // It has the same surface behind it as the pixel has.
    is_alike: bool,
    is_on_edge: bool,
}

/// A texel, for the pixel at `place` with this depth.
fn tap(wanted: vec2f, place: vec2f, depth: f32) -> Tap {
    let texel = clamp(wanted, vec2f(0.0), vec2f(reduction.size) - 1.0);
    let color = textureLoad(layer_texture, vec2i(texel), 0);
    let is_alike = is_on_plane(textureLoad(planes_texture, vec2i(texel), 0), place - texel, depth);
    return Tap(texel, vec4f(color.rgb, abs(color.a)), is_alike, color.a < 0.0);
}

/// Blends the four texels around a pixel into the picture. The depth that it writes keeps the graph from that pixel.
@fragment
fn enlarge(@builtin(position) position: vec4f$sample_parameter) -> @location(0) vec4f {
    let pixel = floor(position.xy) - vec2f(reduction.picture_origin);
    let depth = textureLoad(depth_texture, vec2i(position.xy), $sample_index).x;
    let place = (pixel + 0.5) * (vec2f(reduction.size) / vec2f(reduction.picture_size)) - 0.5;
    var sum = vec4f(0.0);
    var offsets = vec2f(0.0);
    var total = 0.0;
    var on_edges = 0.0;
    var nearest = Tap();
    var heaviest = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let found = tap(floor(place) + vec2f(vec2u(corner % 2u, corner / 2u)), place, depth);
        let offset = place - found.texel;
        // Never 0, since a far corner may be the only one on this surface.
        let nearness = 1.001 - abs(offset);
        let weight = select(0.0, nearness.x * nearness.y, found.is_alike);
        sum += found.color * weight;
        offsets += offset * weight;
        total += weight;
        on_edges += select(0.0, weight, found.is_on_edge);
        if weight > heaviest {
            nearest = found;
            heaviest = weight;
        }
    }
    // This also holds where no texel is alike.
    if on_edges >= 0.1 * total {
        discard;
    }

    // Beside an object's edge the texels all lie to one side, so their slope is carried on to the pixel.
    let mean = sum / total;
    let offset = offsets / total;
    let outward = round(offset / max(max(abs(offset.x), abs(offset.y)), 0.01));
    let inner = tap(nearest.texel - outward, place, depth);
    let change = (nearest.color - inner.color) * (dot(offset, outward) / max(dot(outward, outward), 1.0));
    let carried = mean + clamp(change, -abs(mean), vec4f(abs(mean.rgb), abs(1.0 - mean.a)));
    return select(mean, carried, inner.is_alike && !inner.is_on_edge && any(outward != vec2f(0.0)));
}
