//! How the editor shows a node's value, in thumbnails and alone in the viewport. None of these is a node.

/// The colour for a value. `range` has the lowest and the highest value that are told apart, and the value's width.
/// Where `is_reached` is 0, a loop has ended before the iteration that is shown. `point` is in pixels, for stripes.
fn preview_color(value: vec3f, range: vec3f, is_reached: f32, point: vec2f) -> vec3f {
    let low = range.x;
    let high = range.y;
    var color = saturate((value - low) / (high - low));
    if low < 0.0 && range.z == 1.0 {
        let top = min(high, 0.0);
        let negative = vec3f(1.0, 0.2, 0.02) * mix(0.04, 1.0, saturate((value.x - top) / (low - top)));
        color = select(vec3f(saturate(value.x / max(high, 1.0))), negative, value.x < 0.0);
    } else if low < 0.0 {
        // Squared, so that 0 looks halfway between black and white.
        color *= color * vec3f(1.0, 1.0, step(3.0, range.z));
    }
    // By the bits, since a compiler may assume that no float is NaN.
    if any((bitcast<vec3u>(value) & vec3u(0x7f800000u)) == vec3u(0x7f800000u)) {
        color = vec3f(1.0, 0.0, 1.0);
    }
    if is_reached == 0.0 && fract((point.x + point.y) / 10.0) < 0.3 {
        color = mix(color, vec3f(0.02, 0.07, 0.22), 0.85);
    }
    return color;
}

/// A point for `preview_color` whose stripes keep their width at any resolution.
fn preview_point(screen_uv: vec2f, size: vec2f) -> vec2f { return screen_uv * size * (400.0 / size.y); }

/// The size of a colour's largest component.
fn preview_peak(color: vec3f) -> f32 { return max(abs(color.r), max(abs(color.g), abs(color.b))); }
