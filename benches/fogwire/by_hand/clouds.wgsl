// The cloud, light and sky of `raymarched_clouds` by hand. A second file supplies `march`.

struct Params {
    cover: f32,
    extinction: f32,
    wind: vec3f,
    sunlit: vec4f,
    shade: vec4f,
    skylit: vec4f,
    sky: Gradient,
}

@group(2) @binding(0) var<uniform> params: Params;

const BOTTOM = -3.0;
const TOP = 2.0;
const FARTHEST = 20.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

struct Ray {
    direction: vec3f,
    enter: f32,
    exit: f32,
    sky: vec3f,
}

@vertex
fn vs_main(@location(0) local: vec3f) -> Varyings {
    let world = world_position(local);
    return Varyings(view.clip_from_world * vec4f(world, 1.0), world);
}

// `octaves` is a constant at every call, so the tests fold away. An octave that is left out counts as its mean.
fn cloud(point: vec3f, octaves: u32) -> f32 {
    let p = point + params.wind * view.time;
    var sum = 3.0 * value_noise_3d(p * 0.55) + 1.5 * value_noise_3d(p * 1.17);
    if octaves > 2u { sum += 0.75 * value_noise_3d(p * 2.45); } else { sum += 0.375; }
    if octaves > 3u { sum += 0.375 * value_noise_3d(p * 5.1); } else { sum += 0.1875; }
    if octaves > 4u { sum += 0.1875 * value_noise_3d(p * 10.7); } else { sum += 0.09375; }
    return sum + params.cover - 2.9 - point.y;
}

// Puts a stretch of cloud behind what is seen so far, which is premultiplied.
fn behind(seen: vec4f, ray: Ray, t: f32, stretch: f32, density: f32, octaves: u32) -> vec4f {
    let point = eye() + ray.direction * t;
    let sunlight = saturate((density - cloud(point - 0.3 * lights.list[0].direction, octaves)) / 0.6);
    let ambient = mix(params.shade.rgb, params.skylit.rgb, saturate((point.y + 1.2) / 2.2));
    let color = mix(params.sunlit.rgb * sunlight + ambient, ray.sky, smoothstep(5.0, FARTHEST, t));
    return seen + vec4f(color, 1.0) * (1.0 - seen.a) * (1.0 - exp(-saturate(density) * params.extinction * stretch));
}

fn sky(direction: vec3f) -> vec3f {
    var color = params.sky.stops[0].color.rgb;
    for (var i = 1u; i < params.sky.count; i++) {
        let low = params.sky.stops[i - 1u].position;
        color = mix(color, params.sky.stops[i].color.rgb, saturate((direction.y - low) / (params.sky.stops[i].position - low)));
    }
    let halo_width = 0.3 + 10.0 * distance(direction, -lights.list[0].direction);
    return color + params.sunlit.rgb / (halo_width * halo_width);
}

@fragment
fn fs_main(v: Varyings) -> @location(0) vec4f {
    let direction = normalize(v.world - eye());
    let faces = (vec2f(BOTTOM, TOP) - eye().y) / direction.y;
    let ray = Ray(direction, max(min(faces.x, faces.y), 0.0), min(max(faces.x, faces.y), FARTHEST), sky(direction));
    let seen = march(ray);
    return vec4f(seen.rgb + ray.sky * (1.0 - seen.a), 1.0);
}
