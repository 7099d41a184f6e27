// Anisotropic filtering from an ordinary sampler, for Mesa's software driver. No name from a graph has a capital.

fn Anisotropic_Sample(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f {
    return Anisotropic_Grad(t, s, uv, dpdx(uv), dpdy(uv));
}

// Averages samples along the longer side of the pixel's footprint, each as wide as the shorter side or as a texel.
fn Anisotropic_Grad(t: texture_2d<f32>, s: sampler, uv: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(t));
    let reach = vec2f(length(dx * size), length(dy * size));
    let is_wide = reach.x > reach.y;
    let ratio = max(reach.x, reach.y) / max(min(reach.x, reach.y), 1.0);
    // As `Image::max_anisotropy` decides for other drivers.
    let has_every_level = max(size.x, size.y) < f32(1u << textureNumLevels(t));
    let count = clamp(i32(ratio + 0.5), 1, select(1, 16, has_every_level));
    let stride = select(dy, dx, is_wide) / f32(count);
    let across = select(dx, dy, is_wide);
    var at = select(uv, uv - stride * (f32(count - 1) * 0.5), count > 1);
    var sum = vec4f(0.0);
    var taken = 0;
    loop {
        sum += textureSampleGrad(t, s, at, stride, across);
        continuing {
            at += stride;
            taken += 1;
            break if taken >= count;
        }
    }
    return sum / f32(count);
}
