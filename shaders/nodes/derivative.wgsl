/// How much a value changes from one pixel to the next on its right. 0 per vertex.
/// @title DDX
/// @alias dpdx, dfdx, derivative
fn node_ddx(x: T) -> T { return dpdx(x); }

/// How much a value changes from one pixel to the next below it. 0 per vertex.
/// @title DDY
/// @alias dpdy, dfdy, derivative
fn node_ddy(x: T) -> T { return dpdy(x); }

/// How much a value changes across a pixel: the sizes of DDX and DDY added. 0 per vertex.
/// @title Pixel Width
/// @alias ddxy, derivative
fn node_fwidth(x: T) -> T { return fwidth(x); }

/// Like Step, with an edge one pixel wide so that it does not look jagged.
/// @alias aastep, crisp edge
/// @param edge = 0.5
fn node_antialiased_step(edge: T, x: T) -> T {
    let half_pixel = fwidth(x - edge) * 0.5;
    return unit_ramp(-half_pixel, half_pixel, x - edge);
}

fn ddx_grad(x: T, x_dx: T, x_dy: T) -> T { return x_dx; }

fn ddy_grad(x: T, x_dx: T, x_dy: T) -> T { return x_dy; }

fn fwidth_grad(x: T, x_dx: T, x_dy: T) -> T { return abs(x_dx) + abs(x_dy); }

fn antialiased_step_grad(edge: T, x: T, x_dx: T, x_dy: T, edge_dx: T, edge_dy: T) -> T {
    let half_pixel = (abs(x_dx - edge_dx) + abs(x_dy - edge_dy)) * 0.5;
    return unit_ramp(-half_pixel, half_pixel, x - edge);
}

// The compiler calls the rest, from `src/compile/lower`. It takes no gradient of what a `pixel_` function gives.

fn pixel_dx(x: T) -> T { return dpdx(x); }

fn pixel_dy(x: T) -> T { return dpdy(x); }

/// A smooth value as it is some pixels away.
fn pixel_extrapolate(x: T, pixels: vec2f) -> T {
    return x + dpdx(x) * pixels.x + dpdy(x) * pixels.y;
}

/// The slope of a value, from the side where it changes less: a jump lies on the other.
fn pixel_slope(here: T, ahead: T, behind: T, step: f32) -> T {
    return select(ahead - here, here - behind, abs(here - behind) < abs(ahead - here)) / step;
}

/// A step in pixels that rounding does not take out of the position, however far that is from the origin.
fn pixel_step(in: Inputs, least: f32) -> f32 {
    let pixel = min(length(dpdx(in.to_eye)), length(dpdy(in.to_eye)));
    return clamp(length(in.position) * 1e-6 / max(pixel, 1e-12), least, 8.0);
}

fn pixel_offset(direction: vec2f, step: f32) -> vec2f { return direction * step; }

/// The shortest way that rounding changes by only a few percent here.
fn least_reach(position: vec3f) -> f32 { return length(position) * 2e-6; }

/// 1 if the way to the next pixel is shorter than that.
fn pixel_is_coarse(in: Inputs, pixel: vec3f) -> f32 { return f32(length(pixel) < least_reach(in.position)); }

fn pixel_stretched(in: Inputs, pixel: vec3f) -> vec3f { return node_normalize_vec3(pixel) * least_reach(in.position); }

/// One pixel's share of a value's change from `reach` behind to `reach` ahead.
fn pixel_share(ahead: f32, behind: f32, pixel: vec3f, reach: vec3f) -> f32 {
    return (ahead - behind) * 0.5 * node_divide_f32(length(pixel), length(reach));
}

/// `x`, moved as far as from `start` to `end`.
fn moved_alike(x: vec2f, start: vec2f, end: vec2f) -> vec2f { return x + (end - start); }

/// A step in world units that rounding does not take out of the position.
fn position_step(in: Inputs) -> f32 { return max(length(in.position) * 4e-6, 0.002); }

/// The slope of an offset: the mean of both sides, unless one is so much steeper that it must hold a jump.
fn vertex_slope(here: vec3f, ahead: vec3f, behind: vec3f, step: f32) -> vec3f {
    let front = (ahead - here) / step;
    let back = (here - behind) / step;
    let gentler = select(front, back, length(back) < length(front));
    return select((front + back) * 0.5, gentler, distance(front, back) > 2.0 + 2.0 * length(gentler));
}

/// The slope of a value along `uv_slope`, from its slopes along U and V.
fn chained_slope(by_u: vec3f, by_v: vec3f, uv_slope: vec2f) -> vec3f { return by_u * uv_slope.x + by_v * uv_slope.y; }

/// The normal of a surface after an offset, from two directions along it and the offset's slope in each.
fn displaced_normal(normal: vec3f, along: vec3f, across: vec3f, slope_along: vec3f, slope_across: vec3f) -> vec3f {
    let first = along - normal * dot(normal, along);
    let second = across - normal * dot(normal, across);
    let area = cross(first + slope_along, second + slope_across) * sign(dot(cross(first, second), normal));
    return select(node_normalize_vec3(area), normal, dot(area, area) == 0.0);
}

// A copy of a user's node calls `counted_sample` in place of `textureSample`. See `src/library/derived.rs`.

/// For each read, in the order in which they are made: its slope to the right in `xy`, and downward in `zw`.
var<private> read_gradients: array<vec4f, 9>;
var<private> read_uvs: array<vec2f, 9>;
var<private> reads_made: u32;

fn counted_sample(texture: Texture, texture_sampler: sampler, uv: vec2f) -> vec4f {
    let read = min(reads_made, 8u);
    reads_made++;
    read_uvs[read] = uv;
    return textureSampleGrad(texture, texture_sampler, uv, read_gradients[read].xy, read_gradients[read].zw);
}
