struct RaySpan {
    enter: f32,
    exit: f32,
}

/// How far along a ray it enters and leaves a box. If the ray misses, `exit` is not above `enter`.
/// @title Ray Box
/// @alias intersect box, aabb, slab
/// @param origin = @camera_ray.origin
/// @param direction = @camera_ray.direction
/// @param box_min = @object_bounds.min
/// @param box_max = @object_bounds.max
/// @out enter  0 if the ray starts inside.
fn node_ray_box(origin: vec3f, direction: vec3f, box_min: vec3f, box_max: vec3f) -> RaySpan {
    let heading = select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let low = (box_min - origin) / heading;
    let high = (box_max - origin) / heading;
    let near = min(low, high);
    let far = max(low, high);
    return RaySpan(max(max(near.x, near.y), max(near.z, 0.0)), min(far.x, min(far.y, far.z)));
}

/// The column and row of the pixel that is being shaded.
fn shaded_pixel(screen_uv: vec2f, screen_size: vec2f) -> vec2u {
    return vec2u(max(screen_uv * screen_size, vec2f(0.0)));
}

/// A pixel's place along a Hilbert curve through its tile of 64 by 64.
fn hilbert_index(pixel: vec2u) -> u32 {
    var place = pixel;
    var index = 0u;
    for (var level = 0u; level < 6u; level++) {
        let quadrant = (place >> vec2u(5u - level)) & vec2u(1u);
        index = index * 4u + ((quadrant.x * 3u) ^ quadrant.y);
        place = select(place, place.yx ^ vec2u(quadrant.x * 63u), quadrant.y == 0u);
    }
    return index;
}

fn blue_noise(pixel: vec2u) -> f32 {
    // Steps of the golden ratio, in 32-bit fixed point. Along rows they would make a diagonal hatch.
    return f32((hilbert_index(pixel) * 2654435769u) >> 8u) / 16777216.0;
}

/// Blue noise from 0 to 1, spread evenly over any few neighbouring pixels: it turns bands into fine grain.
/// @alias screen noise, blue noise
fn node_pixel_jitter(in: Inputs) -> f32 { return blue_noise(shaded_pixel(in.screen_uv, in.screen_size)); }

/// 0 and 1 by turns, across and down.
fn pixel_parity(pixel: vec2u) -> f32 { return f32((pixel.x ^ pixel.y) & 1u); }

/// A jitter that differs by a half between neighbouring pixels, so that each samples between the other's samples.
/// Use it with March Resolve. It is Pixel Jitter where the pixels of a quad cannot read each other.
fn node_march_jitter(in: Inputs) -> f32 {
    let pixel = shaded_pixel(in.screen_uv, in.screen_size);
    let parity = pixel_parity(pixel);
    // Derivatives that are coarse, or not allowed here, give 0.
    let is_shared = dpdyFine(dpdxFine(parity)) != 0.0;
    let noise = blue_noise(select(pixel, pixel / 2u, is_shared));
    return select(noise, 0.5 * (noise + parity), is_shared);
}

/// Adds the light of one stretch to a march's sum, for March Resolve.
/// @param share  From March Stretch.
/// @param unevenness  From March Stretch. It is summed in `w`.
fn node_march_sum(sum: vec4f, color: Rgb, share: f32, unevenness: f32) -> vec4f {
    return sum + vec4f(color, unevenness) * share;
}

struct MarchTotal {
    light: vec3f,
    clear: f32,
}

/// Takes out what alternates between the four pixels of a quad. After March Jitter, that is about like doubling the steps.
/// It changes no more than the steps can be wrong by, and nothing on the edge of an object.
/// @param sum  From March Sum.
/// @param clear = 1  The share of light that gets through.
/// @param span = 1  The ray's length.
fn node_march_resolve(in: Inputs, sum: vec4f, clear: f32, span: f32) -> MarchTotal {
    let parity = pixel_parity(shaded_pixel(in.screen_uv, in.screen_size));
    let total = vec4f(sum.xyz, clear);
    // The parity's own derivative gives the sign, whichever way the target's rows run.
    let alternating = dpdyFine(dpdxFine(total)) * ((parity - 0.5) * dpdyFine(dpdxFine(parity)) * 0.25);

    let guides = vec2f(span, sum.w);
    let spread = abs(dpdxFine(guides)) + abs(dpdyFine(guides)) + abs(dpdyFine(dpdxFine(guides)));
    let allowed = select(0.0, abs(sum.w) + spread.y, spread.x < 0.25 * span);
    let size = max(abs(alternating.w), (1.0 - clear) * length(alternating.xyz) / max(length(sum.xyz), 1e-9));
    let resolved = total - alternating * min(allowed / max(size, 1e-9), 1.0);

    // The colour is the light over the alpha, so the alpha must not come near 0 by this.
    let keeps_alpha = 1.0 - resolved.w >= 0.25 * abs(resolved.w - clear);
    let kept = select(total, resolved, keeps_alpha && all(resolved.xyz >= min(sum.xyz, vec3f(0.0))));

    // One bright pixel must not leave a dark speck across the quad from it.
    let to_neighbours = vec2f(dpdxFine(parity), dpdyFine(parity)) * (1.0 - 2.0 * parity);
    let darkest = sum.xyz + min(min(dpdxFine(sum.xyz) * to_neighbours.x, dpdyFine(sum.xyz) * to_neighbours.y), vec3f(0.0));
    return MarchTotal(max(kept.xyz, darkest - 0.15 * abs(darkest)), max(kept.w, 0.0));
}

/// A mask less some noise, which goes on falling outside the mask.
fn unclamped_erosion(eroded: T, unclamped_mask: T) -> T { return eroded + min(unclamped_mask, T(0.0)); }

struct MarchStride {
    stride: f32,
    first: f32,
}

/// How far apart a march's samples are. Places run from 0 to 1 along the ray.
/// A ray that an object or a corner of the box cuts short gets fewer samples, down to 30% of `steps`.
/// @param span = 1  The ray's length in world units.
/// @param direction = @camera_ray.direction
/// @param box_min = @object_bounds.min
/// @param box_max = @object_bounds.max
/// @param steps = 48
/// @param jitter = @pixel_jitter
/// @out first  The place of the sample after the one at 0.
fn node_march_stride(span: f32, direction: vec3f, box_min: vec3f, box_max: vec3f, steps: f32, jitter: f32) -> MarchStride {
    // A share of the longest way through the box in this direction.
    let crossed = span * abs(direction) / max(box_max - box_min, vec3f(1e-20));
    let samples = floor(steps) * mix(0.3, 1.0, saturate(max(crossed.x, max(crossed.y, crossed.z))));
    let stride = select(1.0, 1.0 / max(samples - 1.0, 1.0), span > 0.0);
    return MarchStride(stride, select(1.0, stride * clamp(jitter, 0.001, 1.0), steps >= 2.0 && span > 0.0));
}

struct MarchStep {
    before: vec2f,
    last: vec4f,
    next: f32,
    pauses: f32,
}

/// Takes one sample of a march, and chooses the place of the next. It leaps over empty space.
/// @param density  At `place`.
/// @param unclamped  The density through Unclamp.
/// @param last  The sample before, from this node. At the start, 0.
/// @param stride = 0.02
/// @param first = 0.01  From March Stride.
/// @param tries  How many samples have been taken since the last pause. The fourth pauses in any case.
/// @out before  The place and density at the start of the stretch that ends at `last`.
/// @out last  The place, density and unclamped density of this sample, and the steepest recent change in a stride.
/// @out next  The place of the next sample.
/// @out pauses  1 if the stretch has density and so needs a colour, and at the end of the ray.
fn node_march_step(place: f32, density: f32, unclamped: f32, last: vec4f, stride: f32, first: f32, tries: f32) -> MarchStep {
    let sample = vec3f(place, clamp(density, 0.0, 1e30), clamp(unclamped, -1e9, 1e9));
    let strides = (place - last.x) / max(stride, 1e-9);
    let has_begun = place > 0.0;
    let slope = select(0.0, max(0.92 * last.w, abs(sample.z - last.z) / max(strides, 1e-9)), has_begun);

    // A leap that lands in density is taken again, shorter.
    let overshoots = sample.y > 0.0 && last.y <= 0.0 && strides > 1.5;
    let kept = select(sample, last.xyz, overshoots);
    let longest = select(min(2.0 * strides, 5.0), 0.5 * strides, overshoots);

    // A leap goes a share of the way to density, unless the slope is too slight to tell how far that is.
    let distance = -kept.z / max(slope, 1e-9);
    let leap = select(0.0, min(0.6 * distance, longest), kept.y <= 0.0 && distance * stride < 10.0);
    // Leaps are whole strides, so that neighbouring pixels stay half a stride apart.
    let next = select(first, kept.x + stride * max(floor(leap + 0.45), 1.0), has_begun);

    let is_dense = has_begun && kept.y + last.y > 0.0;
    return MarchStep(
        last.xy,
        vec4f(kept, slope),
        // The last stride reaches the end in spite of rounding.
        select(next, 1.0, next > 1.0 - 0.0005 * stride),
        f32(is_dense || kept.x >= 1.0 || tries >= 3.0),
    );
}

struct MarchStretch {
    share: f32,
    clear: f32,
    middle: f32,
    extent: vec2f,
    unevenness: f32,
    stride: f32,
    ends: f32,
}

/// What the density between two samples of a march does, if it changes evenly from one to the other.
/// @param before  From March Step.
/// @param last  From March Step.
/// @param clear = 1  The share of light that gets as far as the stretch.
/// @param span = 1  The ray's length in world units.
/// @param stride = 0.02  From March Stride.
/// @out share  The share of light that the stretch stops.
/// @out clear  The share that gets past it.
/// @out middle  The place where the light that it adds is centred.
/// @out extent  How far it reaches from there, back and onward, in world units.
/// @out unevenness  0 if its density is even, and 1 if one end is empty.
/// @out stride  For the next step. It grows behind thick density, where little is seen.
/// @out ends  1 at the end of the ray, or once almost no light gets through.
fn node_march_stretch(before: vec2f, last: vec4f, clear: f32, span: f32, stride: f32) -> MarchStretch {
    let width = last.x - before.x;
    let both = before.y + last.y;
    let depth = clamp(0.5 * both * width * span, 0.0, 1e9);
    let still_clear = clear * exp(-depth);
    let lean = (last.y - before.y) / max(abs(both), 1e-20);
    let centre = (1.5 + 0.5 * lean) / (3.0 + 0.5 * depth);
    return MarchStretch(
        clear - still_clear,
        still_clear,
        before.x + width * centre,
        vec2f(centre, 1.0 - centre) * (width * span),
        select(0.0, abs(lean), before.x > 0.0),
        stride * inverseSqrt(sqrt(max(still_clear, 0.0005))),
        f32(last.x >= 1.0 || still_clear <= 0.0005),
    );
}

/// How far the stretch of a march that is being coloured reaches from Position: toward the camera in `x`, and away
/// in `y`. It is 0 outside a march's colour. Use it to average what is finer than the steps, as Lit Volume does with lights.
/// @alias step length, march extent
fn node_stretch_extent() -> vec2f { return vec2f(0.0); }
