//! The parts of `graphs/nodes/lit_volume.ron`.
//!
//! The constants of multiple scattering are a least-squares fit to path-traced pictures of boxes, single clouds and
//! layers, thin to thick, with anisotropy from 0 to 0.8 and the sun ahead, aside and behind.

/// A part of a line, from `x` to `y`, that holds nothing.
const NO_SPAN = vec2f(1.0, -1.0);

/// The part of a line that a lamp reaches. `beside` is its point nearest to the lamp, from which distances count.
fn lamp_span(lamp: Light, beside: vec3f, heading: vec3f) -> vec2f {
    let half_chord = sqrt(max(lamp.range * lamp.range - dot(beside, beside), 0.0));
    var span = vec2f(-half_chord, half_chord);
    if lamp.cone.x > 0.01 {
        // The cone's surface is where a * t * t + 2 * b * t + c is 0.
        let along = dot(heading, lamp.direction);
        let ahead = dot(beside, lamp.direction);
        let squared = lamp.cone.x * lamp.cone.x;
        let a = along * along - squared;
        let b = along * ahead;
        let c = ahead * ahead - squared * dot(beside, beside);
        let root = sqrt(max(b * b - a * c, 0.0)) + 1e-12;
        let q = -b - select(-root, root, b >= 0.0);
        let crossings = vec2f(q / select(a, -1e-9, abs(a) < 1e-9), c / q);
        var inside = vec2f(min(crossings.x, crossings.y), max(crossings.x, crossings.y));
        if a >= 1e-9 {
            inside = select(vec2f(span.x, inside.x), vec2f(inside.y, span.y), along > 0.0);
        } else if ahead <= 0.0 || b * b <= a * c {
            inside = NO_SPAN;
        }
        span = vec2f(max(span.x, inside.x), min(span.y, inside.y));
    }
    return span;
}

/// A stretch of the view ray, as distances from its origin.
struct RayStretch {
    origin: vec3f,
    heading: vec3f,
    // All that is marched.
    whole: vec2f,
    middle: f32,
    // How far it reaches from the middle, back and onward.
    extent: vec2f,
    // Shifts a lamp's samples, from 0 to 1.
    jitter: f32,
}

/// Sums over samples of light, each weighted by its brightness.
struct GatheredLight {
    color: vec3f,
    weight: f32,
    phase: f32,
    // Along the ray.
    place: f32,
    direction: vec3f,
    distance: f32,
}

/// Adds one light's mean over a stretch, from its share of the `samples` of the whole ray.
fn gather_light(so_far: GatheredLight, index: u32, ray: RayStretch, samples: f32, anisotropy: f32) -> GatheredLight {
    let light = host_light(index);
    let is_lamp = light.local > 0.0;
    var whole = ray.whole;
    // A sun's samples lie about the middle. A lamp's cover the stretch, so that a march meets its peak just once.
    let extent = select(vec2f(min(ray.extent.x, ray.extent.y)), ray.extent, is_lamp);
    let stretch = max(extent.x + extent.y, 1e-20);
    var part = ray.middle + vec2f(-extent.x, extent.y);
    // The tilt of weights that are centred on the middle.
    let tilt = clamp(6.0 * (extent.x - extent.y) / stretch, -2.0, 2.0) / stretch;
    let halfway = 0.5 * (part.x + part.y);
    var nearest = 0.0;
    var width = 0.0;
    if is_lamp {
        nearest = dot(light.position - ray.origin, ray.heading);
        let beside = ray.origin - light.position + ray.heading * nearest;
        let span = lamp_span(light, beside, ray.heading);
        whole = vec2f(max(whole.x - nearest, span.x), min(whole.y - nearest, span.y));
        part = vec2f(max(part.x - nearest, span.x), min(part.y - nearest, span.y));
        // Even steps in t / (width + |t|) crowd near the lamp, about as its light does.
        width = max(length(beside), max(0.1, 0.5 * max(whole.x, -whole.y)));
        whole /= width + abs(whole);
        part /= width + abs(part);
    }
    var sum = so_far;
    let covered = max(part.y - part.x, 0.0);
    let count = ceil(min(covered / max(whole.y - whole.x, 1e-20), 1.0) * clamp(samples, 1.0, 256.0) * 0.999);
    for (var taken = 0.0; taken < count; taken += 1.0) {
        var place = part.x + covered * (taken + select(0.5, ray.jitter, is_lamp && count > 1.0)) / count;
        var share = covered / (count * stretch);
        if is_lamp {
            let slack = max(1.0 - abs(place), 1e-6);
            place = nearest + width * place / slack;
            share *= (1.0 + tilt * (place - halfway)) * width / (slack * slack);
        }
        let point = ray.origin + ray.heading * place;
        let incoming = light_at(light, point);
        let toward = node_normalize_vec3(incoming.direction);
        let color = incoming.color * (share * host_light_shadow(index, point, vec3f(0.0)));
        let weight = dot(abs(color), vec3f(1.0));
        sum.color += color;
        sum.weight += weight;
        sum.phase += weight * node_scattering(toward, -ray.heading, anisotropy);
        sum.place += weight * select(ray.middle, place, is_lamp);
        sum.direction += weight * toward;
        sum.distance += weight * select(1e9, distance(light.position, point), is_lamp);
    }
    return sum;
}

struct NextLight {
    color: Rgb,
    phase: f32,
    position: vec3f,
    direction: vec3f,
    distance: f32,
    is_found: f32,
    next: f32,
    is_last: f32,
}

/// The next of the scene's lights that reaches a step of a march, averaged over that step, with the shadows of objects.
/// @alias lights loop, additional lights, lamps in fog
/// @param position  The middle of the step, on the view ray.
/// @param extent = @stretch_extent  How far the step reaches from there, back and onward.
/// @param first in 0..16  The number of the light to start looking from.
/// @param adds_rest = false  Gives the sum of all the lights that are left.
/// @param enter  How far along the view ray the march starts.
/// @param exit = 100  Where it ends.
/// @param samples = Int(32) in 1..256  How often each light is looked at along the whole ray; at least once in each step.
/// @param anisotropy in -0.95..0.95
/// @param jitter = @pixel_jitter
/// @out phase  What Scattering gives for it.
/// @out position  Where in the step the light is brightest.
/// @out direction  Unit vector toward the light.
/// @out distance  To a lamp; very large for a sun.
/// @out next  Give this to `first` to go on.
fn node_next_light(
    in: Inputs,
    position: vec3f,
    extent: vec2f,
    first: f32,
    adds_rest: f32,
    enter: f32,
    exit: f32,
    samples: f32,
    anisotropy: f32,
    jitter: f32,
) -> NextLight {
    let middle = dot(in.ray_origin - position, in.view_dir);
    // Outside a march there is no stretch, and rounding would lose one that is any shorter.
    let reach = max(extent, vec2f(1e-4 * max(abs(middle), exit - enter) + 1e-9));
    let ray = RayStretch(in.ray_origin, -in.view_dir, vec2f(enter, exit), middle, reach, saturate(jitter));

    let light_count = host_light_count(in.position);
    var sum = GatheredLight(vec3f(0.0), 0.0, 0.0, 0.0, vec3f(0.0), 0.0);
    var next = 0u;
    for (next = u32(clamp(first, 0.0, 64.0)); next < light_count && (sum.weight == 0.0 || adds_rest != 0.0); next++) {
        sum = gather_light(sum, next, ray, samples, anisotropy);
    }
    let weight = max(sum.weight, 1e-30);
    return NextLight(
        sum.color,
        sum.phase / weight,
        ray.origin + ray.heading * (sum.place / weight),
        node_normalize_vec3(sum.direction / weight),
        sum.distance / weight,
        f32(sum.weight > 0.0),
        f32(next),
        f32(next >= light_count),
    );
}

struct ShadowStep {
    distance: f32,
    length: f32,
}

/// One of a few steps toward a light. Each is longer than the one before, and together they cover the whole way.
/// @alias light march, self shadow
/// @param index in 0..16  Which step, from 0.
/// @param count = Int(5) in 1..16
/// @param reach = 1 in 0..10  The whole way.
/// @param spacing = 0.25 in 0..4  Steps stay about even over this distance, and then grow.
/// @out distance  To the step's sample.
fn node_shadow_step(index: f32, count: f32, reach: f32, spacing: f32) -> ShadowStep {
    let near = max(spacing, max(reach * 1e-6, 1e-20));
    let steps = max(floor(count), 1.0);
    let half_growth = log2(1.0 + max(reach, 0.0) / near) * 0.5 / steps;
    let middle = near * exp2(half_growth * (2.0 * clamp(index, 0.0, steps) + 1.0));
    let ratio = exp2(half_growth);
    return ShadowStep(middle - near, middle * (ratio - 1.0 / ratio));
}

struct VolumeProbes {
    above: vec3f,
    below: vec3f,
    spacing: f32,
}

/// Where to look at a volume's density to learn what surrounds a point. The denser it is there, the nearer they are.
/// @param density = 1 in 0..10  At Position.
/// @param box_min = @object_bounds.min
/// @param box_max = @object_bounds.max
/// @out spacing  For Shadow Step.
fn node_volume_probes(position: vec3f, density: f32, box_min: vec3f, box_max: vec3f) -> VolumeProbes {
    let rise = probe_distances(position, density, box_min, box_max);
    let size = max(box_max - box_min, vec3f(0.0));
    // If this followed the density, far shadow steps would jump about at a cloud's edge, and speckle it.
    let spacing = 0.06 * min(size.x, min(size.y, size.z));
    return VolumeProbes(position + vec3f(0.0, rise.x, 0.0), position - vec3f(0.0, rise.y, 0.0), spacing);
}

/// Up in `x`, and down in `y`.
fn probe_distances(position: vec3f, density: f32, box_min: vec3f, box_max: vec3f) -> vec2f {
    let gaps = max(vec2f(box_max.y - position.y, position.y - box_min.y), vec2f(0.0));
    return gaps / (2.0 + 0.5 * max(density, 0.0) * gaps);
}

struct Surroundings {
    openness: f32,
    direction: vec3f,
    focus: f32,
    enclosure: f32,
}

/// How much of the sky a point in a volume sees, over eight directions, from its density there and at the Volume Probes.
/// @title Volume Surroundings
/// @alias ambient occlusion of clouds, sky visibility
/// @param density = 1 in 0..10  At Position.
/// @param above = 1 in 0..10  The density at the upper probe.
/// @param below = 1 in 0..10  The density at the lower probe.
/// @param box_min = @object_bounds.min
/// @param box_max = @object_bounds.max
/// @param anisotropy in -0.95..0.95
/// @out openness  The share of even light from outside that arrives without scattering.
/// @out direction  Where most of that comes from.
/// @out focus  0 if it comes from all around, 1 if from that side alone.
/// @out enclosure  0 in thin mist, and near 1 where scattered light is sure to scatter again.
fn node_volume_surroundings(
    in: Inputs,
    position: vec3f,
    density: f32,
    above: f32,
    below: f32,
    box_min: vec3f,
    box_max: vec3f,
    anisotropy: f32,
) -> Surroundings {
    // The directions are the diagonals of a cube: four up, and four down.
    let east = vec4f(1.0, -1.0, 1.0, -1.0);
    let south = vec4f(1.0, 1.0, -1.0, -1.0);
    let high = max(box_max - position, vec3f(0.0));
    let low = max(position - box_min, vec3f(0.0));
    let sideways = min(vec4f(high.x, low.x, high.x, low.x), vec4f(high.z, high.z, low.z, low.z));
    let near = 0.5 * probe_distances(position, density, box_min, box_max);
    let upward = diagonal_depths(min(sideways, vec4f(high.y)), near.x, density, above);
    let downward = diagonal_depths(min(sideways, vec4f(low.y)), near.y, density, below);

    let g = clamp(anisotropy, -0.99, 0.99);
    // Eight directions are too few for the whole of a narrow peak.
    let lobe = in.view_dir * (2.0 * 0.9 * g / SQRT_3);
    let level = 1.0 + 0.81 * g * g + lobe.x * east + lobe.z * south;
    let up_weights = inverseSqrt(level + lobe.y) / (level + lobe.y);
    let down_weights = inverseSqrt(level - lobe.y) / (level - lobe.y);
    let up = up_weights * exp(-upward);
    let down = down_weights * exp(-downward);
    let ones = vec4f(1.0);
    let seen = dot(up + down, ones);
    let mean = vec3f(dot(up + down, east), dot(up - down, ones), dot(up + down, south)) / (SQRT_3 * max(seen, 1e-30));
    let escapes = 1.0 / (1.0 + 2.0 * (1.0 - g) * upward) + 1.0 / (1.0 + 2.0 * (1.0 - g) * downward);
    return Surroundings(
        seen / dot(up_weights + down_weights, ones),
        node_normalize_vec3(mean),
        saturate(1.5 * length(mean)),
        1.0 - dot(escapes, ones) / 8.0,
    );
}

const SQRT_3 = 1.7320508;

/// The optical depths along four diagonals that each go this far along an axis, and change density at `near`.
fn diagonal_depths(reach: vec4f, near: f32, own: f32, beyond: f32) -> vec4f {
    let first = min(reach, vec4f(near));
    return SQRT_3 * (first * max(own, 0.0) + (reach - first) * max(beyond, 0.0));
}

/// The share of a sun's or lamp's colour that a point in a volume sends toward the camera.
/// @alias multiple scattering, in-scattering
/// @param optical_depth in 0..20  Density times distance, summed toward the light.
/// @param phase = 1 in 0..10  From Scattering or Next Light.
/// @param light_dir = @main_light.direction  Unit vector toward the light.
/// @param albedo = 1
/// @param anisotropy in -0.95..0.95
/// @param enclosure = 0.5 in 0..1  From Volume Surroundings.
/// @param multiple_scattering = 1 in 0..2  0 counts only light that scatters once.
fn node_scattered_light(
    in: Inputs,
    optical_depth: f32,
    phase: f32,
    light_dir: vec3f,
    albedo: Rgb,
    anisotropy: f32,
    enclosure: f32,
    multiple_scattering: f32,
) -> Rgb {
    let depth = max(optical_depth, 0.0);
    let g = clamp(anisotropy, -0.99, 0.99);
    let kept = saturate(albedo);
    let direct = exp(-depth);
    // Light that has scattered only forward is still a beam, which goes deeper and is wider.
    let forward = kept * max(g, 0.0);
    let beam = (1.0 + 0.6 * saturate(enclosure)) * exp(-depth * (1.0 - forward)) - direct;
    let glow = forward * beam * node_scattering(light_dir, in.view_dir, 0.8 * g);
    // The rest diffuses. It builds up as the sum of its bounces, and with depth it leaks away or is absorbed.
    let bounce = kept * saturate(enclosure);
    let leak = 1.0 + 0.16 * (1.0 - g) * depth;
    let absorbed = exp(-1.2 * depth * sqrt((1.0 - kept) * (1.0 - kept * g)));
    let lean = max(1.0 - 1.3 * g * (1.0 - saturate(enclosure)) * clamp(dot(light_dir, in.view_dir), -1.0, 1.0), 0.0);
    let diffused = bounce / (1.0 - 0.85 * bounce) * absorbed * (0.48 * lean / (leak * leak));
    // A light of 1 has an irradiance of pi, and scatters into 4 pi.
    return 0.25 * albedo * (phase * direct + max(multiple_scattering, 0.0) * (glow + diffused));
}

/// The share of the light from all around that a point in a volume sends toward the camera.
/// @param openness = 0.5 in 0..1  From Volume Surroundings.
/// @param enclosure = 0.5 in 0..1  From Volume Surroundings.
/// @param albedo = 1
/// @param anisotropy in -0.95..0.95
/// @param multiple_scattering = 1 in 0..2  At 1, a white volume in even light is as bright as that light.
fn node_scattered_ambient(openness: f32, enclosure: f32, albedo: Rgb, anisotropy: f32, multiple_scattering: f32) -> Rgb {
    let kept = saturate(albedo);
    // Light that cannot leave at once scatters again, and each time it leaves with this chance.
    let chance = min(1.2 * (1.0 - 0.95 * saturate(enclosure)) * (1.0 - clamp(anisotropy, 0.0, 0.95)), 1.0);
    let survives = kept * chance / (1.0 - kept * (1.0 - chance));
    return albedo * (openness + saturate(multiple_scattering) * (1.0 - openness) * survives);
}
