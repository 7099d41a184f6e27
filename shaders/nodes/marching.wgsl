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

/// A stretch's colour, and in `w` how uneven its density is, from 0 to 1. Add these up for March Resolve.
/// @param before  March Step's `last` at the start of the stretch.
/// @param after  The same at its end.
fn node_march_stretch(color: Rgb, before: vec4f, after: vec4f) -> vec4f {
    let change = abs(after.y - before.y) / max(abs(after.y) + abs(before.y), 1e-20);
    return vec4f(color, select(0.0, change, before.x > 0.0));
}

struct MarchTotal {
    light: vec3f,
    clear: f32,
}

/// Takes out what alternates between the four pixels of a quad. After March Jitter, that is about like doubling the steps.
/// It changes no more than the steps can be wrong by, and nothing on the edge of an object.
/// @param sum  Each March Stretch times the share of light that it stops, added up.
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
    return MarchTotal(kept.xyz, max(kept.w, 0.0));
}

/// A mask less some noise, which goes on falling outside the mask.
fn unclamped_erosion(eroded: T, unclamped_mask: T) -> T { return eroded + min(unclamped_mask, T(0.0)); }

struct MarchStep {
    last: vec4f,
    next: f32,
    clear: f32,
    middle: f32,
    pauses: f32,
    ends: f32,
}

/// Takes one sample of a march, and chooses the place of the next. Places run from 0 to 1 along the ray.
/// @param density  At `place`.
/// @param unclamped  The density through Unclamp.
/// @param last  The sample before, from this node. At the start, 0.
/// @param clear = 1  The share of light that gets as far as the last sample.
/// @param span = 1  The ray's length in world units.
/// @param steps = 48
/// @param jitter = @pixel_jitter
/// @param tries  How many samples have been taken since the last pause. The fourth pauses in any case.
/// @out last  The place, optical depth and unclamped density of this sample, and the steepest recent slope.
/// @out next  The place of the next sample.
/// @out middle  Where the light that this stretch adds is centred.
/// @out pauses  1 if this stretch has density and so needs a colour, or if the march ends.
/// @out ends  1 at the end of the ray, or once almost no light gets through.
fn node_march_step(
    place: f32,
    density: f32,
    unclamped: f32,
    last: vec4f,
    clear: f32,
    span: f32,
    steps: f32,
    jitter: f32,
    tries: f32,
) -> MarchStep {
    let stride = 1.0 / max(floor(steps) - 1.0, 1.0);
    let stretch = max(place - last.x, 0.0);
    let extinction = clamp(density * span, 0.0, 1e9);
    let rise = clamp(unclamped, -1e9, 1e9) - last.z;
    let slope = select(0.0, max(last.w * 0.95, abs(rise) / max(stretch, 1e-9)), stretch > 0.0);
    let empty_share = select(0.0, saturate(-last.z / max(rise, 1e-9)), extinction > 0.0 && last.y <= 0.0);

    // A trapezoid, less what the unclamped density shows to be empty.
    let depth = max((last.y + extinction) * stretch * (0.5 - 0.2 * empty_share), 0.0);
    let centre = (last.y + 2.0 * extinction) / max((last.y + extinction) * (3.0 + 0.5 * depth), 1e-20);
    let still_clear = clear * exp(-depth);

    // What is seen through much density matters less. Empty space is crossed by a share of the distance to density,
    // unless the slope is too slight to tell that.
    let usual = stride * inverseSqrt(sqrt(max(still_clear, 0.0005)));
    let distance = -unclamped / max(slope, 1e-9);
    let leap = select(0.0, min(0.6 * distance, min(6.0 * stride, 2.0 * stretch)), extinction <= 0.0 && distance < 10.0);
    let first = select(1.0, stride * max(jitter, 0.001), steps >= 2.0);
    // Leaps are whole strides, so that neighbouring pixels stay half a stride apart.
    let ahead = select(first, usual * max(floor(leap / usual + 0.3), 1.0), place > 0.0);

    // A leap that lands in density is taken again, shorter.
    let overshoots = empty_share > 0.0 && stretch > 1.5 * usual;
    let shorter = last.x + usual * max(floor(stretch * min(empty_share, 0.5) / usual + 0.01), 1.0);
    let ends = !overshoots && (place >= 1.0 || still_clear <= 0.0005 || span <= 0.0);
    // The last stride reaches the end in spite of rounding.
    let next = select(place + ahead, 1.0, place + ahead > 1.0 - 0.0005 * stride);
    return MarchStep(
        select(vec4f(place, extinction, last.z + rise, slope), vec4f(last.xyz, slope), overshoots),
        select(next, shorter, overshoots),
        select(still_clear, clear, overshoots),
        last.x + stretch * centre,
        f32(ends || tries >= 3.0 || (depth > 0.0 && !overshoots)),
        f32(ends),
    );
}
