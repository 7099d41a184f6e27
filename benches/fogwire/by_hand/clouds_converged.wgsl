// The reference: every octave, in steps so short that halving them changes nothing visible.

const STRETCH = 0.01;

fn march(ray: Ray) -> vec4f {
    var seen = vec4f(0.0);
    for (var t = ray.enter + STRETCH / 2.0; t < ray.exit && seen.a < 0.9995; t += STRETCH) {
        let density = cloud(eye() + ray.direction * t, 5u);
        if density > 0.0 {
            seen = behind(seen, ray, t, STRETCH, density, 5u);
        }
    }
    return seen;
}
