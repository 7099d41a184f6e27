// The classic schedule: four runs of 30 steps, with 5, 4, 3 and 2 octaves.

struct Progress {
    t: f32,
    seen: vec4f,
}

fn run(ray: Ray, start: Progress, octaves: u32) -> Progress {
    var t = start.t;
    var seen = start.seen;
    for (var i = 0; i < 30 && t < ray.exit && seen.a <= 0.99; i++) {
        let stretch = max(0.1, 0.02 * t);
        let density = cloud(eye() + ray.direction * t, octaves);
        if density > 0.01 {
            seen = behind(seen, ray, t, stretch, density, octaves);
        }
        t += stretch;
    }
    return Progress(t, seen);
}

fn march(ray: Ray) -> vec4f {
    return run(ray, run(ray, run(ray, run(ray, Progress(ray.enter, vec4f(0.0)), 5u), 4u), 3u), 2u).seen;
}
